"""Among a student's files, find the parts that a lab asks for and the copies of those it gives."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from judge.bank.model import Lab
from judge.bank.supplied import written_in
from judge.course.supplied import parts_of, provided_sources
from judge.intake.files import COPY_MARK, UPLOAD_MARK, File
from judge.kinds import kinds_in
from judge.languages.base import language
from judge.languages.registry import is_header, language_of
from judge.notes import Note


def answer_language(file_name: str, labs: Sequence[Lab]) -> str | None:
    """The language of a file that is handed in by itself, which for a header the labs decide."""
    if not is_header(file_name):
        return language_of(file_name)
    asking = sorted(labs, key=lambda lab: not any(map(is_header, lab.hand_in)))
    usual = language_of(file_name, headers=True)
    fitting = [n for lab in asking[:1] for n in lab.languages if written_in(n, [file_name])]
    return usual if usual in fitting or not fitting else fitting[0]


def admit_headers(files: Sequence[File], labs: Sequence[Lab]) -> None:
    """Let headers be answers where a lab asks for one, or where they stand alone."""
    every = any(is_header(part) for lab in labs for part in lab.hand_in) or _only_headers(files)
    for file in files:
        if every or any(_answers_alone(file, lab, files) for lab in labs):
            file.language = answer_language(file.name.name, labs)


def may_answer(file: File, lab: Lab, files: Sequence[File]) -> bool:
    if lab.provides and name_among(file, lab.provides):
        return False
    if lab.suite and not name_among(file, lab.hand_in):
        # A copy of the suite's own file is never the answer, nor is a copy of what it tests.
        whole = lab.suite.whole
        if name_among(file, (*whole.code, *whole.subjects, "conftest.py")):
            return False
    if lab.hand_in:
        return any(is_header(part) == is_header(file.name.name) for part in lab.hand_in)
    return not is_header(file.name.name) or _only_headers(files) or _answers_alone(file, lab, files)


def _answers_alone(header: File, lab: Lab, files: Sequence[File]) -> bool:
    """Whether it is a header that defines what the lab asks for, unknown to the other code."""
    name = answer_language(header.name.name, [lab]) if is_header(header.name.name) else None
    required = {each for kind in kinds_in(lab) for each in kind.required_names(lab)} if name else ()
    if not name or language(name).definitions(header.text).isdisjoint(required):
        return False
    words = (re.findall(r"\w+", file.text) for file in files if language_of(file.name.name))
    return all({*required}.isdisjoint(each) for each in words)


def _only_headers(files: Sequence[File]) -> bool:
    return not any(language_of(file.name.name) for file in files)


def name_among(file: File, names: Collection[str]) -> str | None:
    """The one of these names that the file has, as `Student (1).h` has `student.h`."""
    stem = re.sub(f"(?:{COPY_MARK}|{UPLOAD_MARK})$", "", file.name.stem)
    by_name = {PurePosixPath(name).name.lower(): name for name in names}
    return by_name.get(file.name.name.lower()) or by_name.get((stem + file.name.suffix).lower())


def fit(file: File, lab: Lab) -> int:
    """How many of the names that a file defines the lab uses, as many labs ask for `student.h`."""
    assert file.language is not None
    text = " ".join(source.text for source in provided_sources(lab, file.language))
    used = {*re.findall(r"\w+", text)}.union(*(k.required_names(lab) for k in kinds_in(lab)))
    return len(language(file.language).definitions(file.text) & used)


def other_parts(main: File, others: Sequence[File], lab: Lab) -> dict[File, str]:
    """The rest of the lab's parts, each with its name. Those nearest to `main` are taken."""
    assert main.language is not None
    parts = parts_of(lab, main.language)
    found = {name_among(main, parts): main}
    for file in sorted(others, key=lambda f: (f.name.parent != main.name.parent, len(f.name.name))):
        near = file.name.is_relative_to(main.name.parent) or _side_by_side(file, main)
        if near and (name := name_among(file, parts)):
            found.setdefault(name, file)
    return {file: name for name, file in found.items() if name and file is not main}


def _side_by_side(one: File, other: File) -> bool:
    """Whether they are in two folders of one project, such as `src` and `include`."""
    folders = {one.name.parent.name.lower(), other.name.parent.name.lower()}
    return one.name.parent.parent == other.name.parent.parent and "include" in folders


def provided_copies(main: File, others: Sequence[File], lab: Lab) -> dict[File, str]:
    """The student's own copies of provided files, each with that file's name."""
    near = (f for f in others if lab.provides and f.name.is_relative_to(main.name.parent))
    return {file: name for file in near if (name := name_among(file, lab.provides))}


def changed_copies(main: File, others: Sequence[File], lab: Lab) -> list[Note]:
    """A note for each copy that differs in more than its spaces."""
    assert main.language is not None
    given = {source.name: source.text.split() for source in provided_sources(lab, main.language)}
    copies = provided_copies(main, others, lab).items()
    changed = {name for file, name in copies if name in given and file.text.split() != given[name]}
    return [Note("provided_changed", {"file": name}) for name in sorted(changed)]
