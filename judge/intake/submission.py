"""One student's files as a submission for each lab, with every other file accounted for."""

import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.course.model import Lab
from judge.intake.files import MAX_FILES, File, is_archive, list_files, readable_name
from judge.intake.helpers import find_helpers
from judge.intake.placing import place
from judge.intake.students import Student
from judge.languages.model import Code, Source, Unusable
from judge.languages.registry import language
from judge.results import Note, Ungraded


class Submission(Struct, frozen=True):
    file: str
    language: str
    code: Code | Unusable
    notes: tuple[Note, ...] = ()


def read_student(
    student: Student, labs: Sequence[Lab], other_labs: Sequence[Lab]
) -> tuple[dict[str, Submission], list[Ungraded]]:
    """The submissions for `labs`. The course's `other_labs` claim their own files too."""
    files, reasons = list_files(student.paths)
    placed = place(files, [*labs, *other_labs], alone=len(labs) == 1)
    chosen = {lab.id for lab in labs}
    mains = {found[0] for found in placed.values()}
    # Another lab's `random.py` must not hide the library from this one.
    spare = [f for f in files if f not in mains or f.name.stem not in sys.stdlib_module_names]
    submissions = {}
    used = set()
    for lab, (main, *rivals) in placed.items():
        if lab in chosen:
            helpers = find_helpers(main, spare)
            rivals = [rival for rival in rivals if rival not in helpers]
            submissions[lab] = _submission(main, helpers, rivals)
            used |= {main, *helpers}
            for rival in rivals:
                reasons[str(rival.name)] = Note("rival", {"chosen": str(main.name)})
        else:
            for file in (main, *rivals, *find_helpers(main, spare)):
                reasons.setdefault(str(file.name), Note("other_lab", {"lab": lab}))
    for file in files:
        if file in used:
            reasons.pop(str(file.name), None)
        else:
            reasons.setdefault(str(file.name), _why_unused(file))
    return submissions, [Ungraded(student.id, name, note) for name, note in sorted(reasons.items())]


def read_file(path: Path, labs: Sequence[Lab], secrets: Collection[Path]) -> dict[str, Submission]:
    """One file's submissions. Its helpers are looked for beside it, but never among `secrets`."""
    main = _file(path, readable_name(path.name))
    submission = _submission(main, find_helpers(main, _neighbours(main, secrets)), [])
    return dict.fromkeys(place([main], labs, alone=len(labs) == 1), submission)


def read_alone(path: Path) -> Submission:
    """A file of the course's own, such as a solution."""
    return _submission(_file(path, path.name), {}, [])


def _file(path: Path, name: str) -> File:
    return File(path, name, path.stat().st_size)


def _neighbours(main: File, secrets: Collection[Path]) -> list[File]:
    """The files beside `main`, and in the folders that it names; not a whole home folder."""
    folder = main.path.parent.resolve()
    if folder in secrets or not main.language:
        return []
    named = language(main.language).mentions(main.text)
    found = []
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.is_symlink():
            found.append(_file(path, readable_name(path.name)))
        elif path.name in named and path not in secrets:
            found += [File(f.path, f"{path.name}/{f.name}", f.size) for f in list_files([path])[0]]
    return [file for file in found if file.name != main.name][: 5 * MAX_FILES]


def _submission(main: File, helpers: Mapping[File, str], rivals: Sequence[File]) -> Submission:
    assert main.language is not None
    notes = []
    if rivals:
        others = ", ".join(str(rival.name) for rival in rivals[:5])
        notes.append(Note("several_files", {"chosen": str(main.name), "others": others}))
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
    if is_archive(file.name.name):
        return Note("archive")
    if not file.language:
        return Note("not_code")
    content = file.content
    return content.problem if isinstance(content, Unusable) else Note("no_lab")
