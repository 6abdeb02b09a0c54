"""One student's files as a submission for each lab, with every other file accounted for."""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.course.lab_files import solution_part
from judge.course.supplied import part_for, parts_of
from judge.intake import limits
from judge.intake.files import (
    File,
    Item,
    Location,
    OpenZip,
    is_archive,
    is_clutter,
    list_files,
    may_hide_work,
    on_disk,
    readable_name,
)
from judge.intake.helpers import find_helpers, helpers_for, without_other_programs
from judge.intake.lab_matching import match_labs, names_lab
from judge.intake.students import Student, is_called
from judge.intake.supplied import answer_language, changed_copies, name_among, provided_copies
from judge.languages.base import language
from judge.languages.model import Code, Source, Unusable
from judge.languages.registry import language_of
from judge.notes import Note
from judge.results import Ungraded
from judge.values import clip

_LIBRARY = sys.stdlib_module_names


class Submission(Struct, frozen=True):
    """The file that answers one lab, with its helpers, or why it cannot be run."""

    file: str
    language: str
    code: Code | Unusable
    notes: tuple[Note, ...] = ()


def read_student(
    student: Student, labs: Sequence[Lab], other_labs: Sequence[Lab]
) -> tuple[dict[str, Submission], list[Ungraded]]:
    """The submissions for `labs`. The course's `other_labs` claim their own files too."""
    with ExitStack() as stack:
        files, refused = list_files(
            student.handed_in(), _zip_opener(stack), partial(_is_likely, labs, student.assigned)
        )
        # After half a search, a file is not the answer just because no other was found.
        alone = len(labs) == 1 and not any(may_hide_work(reason) for _name, reason in refused)
        submissions, reasons = _sort_out(files, labs, other_labs, alone, student.assigned)
    refused += [(file.location.shown, note) for file, note in reasons.items()]
    return (
        {lab: replace(s, notes=(*student.notes, *s.notes)) for lab, s in submissions.items()},
        [Ungraded(student.id, *each) for each in sorted(refused, key=lambda each: each[0])],
    )


def cut_short(ungraded: Sequence[Ungraded]) -> Note | None:
    """Why a lab without a file may yet have been handed in, if a limit ended the search."""
    for each in ungraded:
        if may_hide_work(each.reason):
            return Note("search_cut_short", {"file": each.file} | each.reason.as_cause())
    return None


def _is_likely(labs: Sequence[Lab], assigned: Mapping[str, str], name: str) -> bool:
    wanted = (*assigned.values(), *(part for lab in labs for part in lab.hand_in), "src")
    return any(is_called(name, each) for each in wanted) or any(names_lab(name, e) for e in labs)


def _zip_opener(stack: ExitStack) -> OpenZip:
    @cache
    def zips() -> OpenZip:
        from judge.intake.zips import StudentZips  # Most classes need no zipfile.

        return StudentZips(stack).open

    return lambda item, nesting: zips()(item, nesting)


def _sort_out(
    everything: Sequence[File],
    labs: Sequence[Lab],
    other_labs: Sequence[Lab],
    alone: bool,
    assigned: Mapping[str, str],
) -> tuple[dict[str, Submission], dict[File, Note]]:
    newest = {file.name: file.location.age for file in reversed(everything)}
    files = [file for file in everything if file.location.age == newest[file.name]]
    placed = match_labs(files, [*labs, *other_labs], alone, assigned)
    chosen = {lab.id: lab for lab in labs}
    mains = {found[0] for found in placed.values()}
    # Another lab's `random.py` must not hide the library from this one.
    spare = [f for f in files if f not in mains or f.name.stem not in _LIBRARY]
    submissions, used = {}, set()
    reasons: dict[File, Note] = {}
    for lab, (main, *rivals) in placed.items():
        if lab in chosen:
            helpers = helpers_for(chosen[lab], main, spare)
            rivals = [rival for rival in rivals if rival not in helpers]
            changed = changed_copies(main, spare, chosen[lab])
            submissions[lab] = _submission(main, helpers, rivals, changed)
            used |= {main, *helpers, *provided_copies(main, spare, chosen[lab])}
            reasons |= dict.fromkeys(rivals, Note("rival", {"chosen": str(main.name)}))
        else:
            for file in (main, *rivals, *find_helpers(main, spare)):
                reasons.setdefault(file, Note("other_lab", {"lab": lab}))
    for file in files:
        if any(name_among(file, lab.provides) for lab in labs if lab.provides):
            reasons.setdefault(file, Note("provided_file", {"file": file.name.name}))
    unused = (file for file in everything if file not in used)
    return submissions, {file: reasons.get(file) or _why_unused(file) for file in unused}


def read_file(
    path: Path, labs: Sequence[Lab], secrets: Collection[Path], *, alone: bool | None = None
) -> dict[str, Submission]:
    """One file's submissions. Its helpers are looked for beside it, but never among `secrets`.

    `alone` says that the first lab takes any file, as it does by default when it is the only one.
    """
    alone = len(labs) == 1 if alone is None else alone
    main = _file(path, readable_name(path.name))
    for lab in (each for each in labs if each.hand_in):
        if path.resolve().is_relative_to(lab.folder.resolve()) and path.name not in lab.provides:
            return {lab.id: read_course_program(path, lab)}
        if path.resolve().parent.name == lab.id and name_among(main, lab.hand_in):
            labs = [lab]  # Other labs may ask for a file of this name too.
    matched = match_labs([main], labs, alone)
    near = _neighbours(main, secrets)
    return {
        lab.id: _submission(main, helpers_for(lab, main, near), [], changed_copies(main, near, lab))
        for lab in labs
        if lab.id in matched
    }


def read_course_program(
    path: Path, lab: Lab, listed: dict[Path, list[File]] | None = None
) -> Submission:
    """A solution or a known mistake, with the code that it uses from its folder and the lab's.

    `listed` keeps each folder's files for the next call, as a lab has dozens of mistakes.
    """
    listed, lab_folder = {} if listed is None else listed, lab.folder
    for folder in {lab_folder, path.parent} - listed.keys():
        listed[folder] = [f for f in _code_in(folder) if f.name.parts[0] != "mistakes"]
    main, files = _file(path, path.name), [*listed[lab_folder]]
    main.language = answer_language(path.name, [lab])
    if main.language and (parts := parts_of(lab, main.language)):
        # It stands for one part, and the solution has the rest.
        rest = {p: solution_part(lab, p) for p in parts if p != part_for(path.name, parts)}
        own = [_file(file, part) for part, file in rest.items() if file]
        shared = (f for f in files if _is_shared(f) and not name_among(f, parts))
        return _submission(main, helpers_for(lab, main, [*own, *shared]), [])
    if path.parent != lab_folder:
        # The known mistake `copy.py` must not hide the library from the others.
        files[:0] = [f for f in listed[path.parent] if f.name.stem not in _LIBRARY]
    helpers = find_helpers(main, without_other_programs(main, files))
    if path.parent != lab_folder and isinstance(main.content, Source):
        # The lab's helpers are put beside it, so a path to one no longer leads upwards.
        text = main.text
        for name in helpers.values():
            text = text.replace(f'"../{name}"', f'"{name}"')
        main.content = replace(main.content, text=text)
    return _submission(main, helpers, [])


def read_upload(name: str, data: bytes, language: str | None = None) -> Submission:
    """A file held in memory, which has no helpers. A header does not tell its `language`."""
    file = _in_memory(name, data)
    file.language = file.language or language
    return _submission(file, {}, [])


def read_uploads(files: Mapping[str, bytes], lab: Lab, main: str = "") -> Submission | None:
    """Files held in memory, as `grade` reads a student's folder. None if none answers the lab."""
    held = [_in_memory(name, data) for name, data in files.items()]
    found, unused = _sort_out(held, [lab], [], True, {lab.id: main})
    submission = found.get(lab.id)
    idle = [str(file.name) for file, why in unused.items() if why.code != "rival"]
    if not (submission and idle):
        return submission
    note = Note("files_unused", {"files": clip(", ".join(idle), 200)})
    return replace(submission, notes=(*submission.notes, note))


def _in_memory(name: str, data: bytes) -> File:
    return File(Item(name=name, size=len(data), member=lambda: data), Location(name))


def _is_shared(file: File) -> bool:
    return not file.name.parts[0].lower().startswith(("solution", "starter."))


def _code_in(top: Path, inside: str = "", above: Collection[Path] = ()) -> Iterator[File]:
    """The code in a folder of the course's own, where links are followed."""
    real = top.resolve()
    if real in above or not top.is_dir() or (top / "pyvenv.cfg").exists():
        return
    for path in sorted(top.iterdir()):
        if path.name.startswith(".") or is_clutter(path.name):
            continue
        if path.is_dir():
            yield from _code_in(path, f"{inside}{path.name}/", {*above, real})
        elif language_of(path.name, headers=True) and path.is_file():
            yield _file(path, inside + path.name)


def _file(path: Path, name: str) -> File:
    return File(Item(name=name, path=str(path), size=path.stat().st_size), Location(name))


def _neighbours(main: File, secrets: Collection[Path]) -> list[File]:
    """The files beside `main`, and in the folders that it names; not a whole home folder."""
    folder = Path(main.item.path).parent.resolve()
    if folder in secrets or not main.language:
        return []
    named = language(main.language).mentions(main.text)
    found = []
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.is_symlink():
            found.append(_file(path, readable_name(path.name)))
        elif path.name in named and path not in secrets:
            found += list_files([on_disk(path)])[0]
    return [file for file in found if file.name != main.name][: 5 * limits.MAX_FILES]


def _submission(
    main: File, helpers: Mapping[File, str], rivals: Sequence[File], remarks: Sequence[Note] = ()
) -> Submission:
    assert main.language is not None
    notes = [*remarks]
    if rivals:
        others = ", ".join(str(rival.name) for rival in rivals[:5])
        notes.append(Note("several_files", {"chosen": str(main.name), "others": others}))
    if main.location.age:
        notes.append(Note("earlier_file", {"file": str(main.name)}))
    code: Code | Unusable
    if isinstance(main.content, Source):
        sources = tuple(
            replace(file.content, name=name)
            for file, name in helpers.items()
            if isinstance(file.content, Source)
        )
        code = Code(main.language, main.content, sources)
    else:
        code = main.content
    return Submission(str(main.name), main.language, code, tuple(notes))


def _why_unused(file: File) -> Note:
    if file.location.age:
        return Note("superseded")
    if is_archive(file.name.name):
        return Note("archive")
    if not file.language:
        return Note("not_code")
    content = file.content
    return content.problem if isinstance(content, Unusable) else Note("no_lab")
