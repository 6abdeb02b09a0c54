"""Read the code to compare: each student's, as `grade` would choose it, and the starter code."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.authoring.starter import starters
from judge.bank.alarm import TookTooLong, alarm
from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.files import Item
from judge.intake.students import Student
from judge.intake.submission import Submission, read_student
from judge.intake.supplied import answer_language
from judge.languages.base import read_source
from judge.languages.model import Code, Source, Unusable
from judge.languages.registry import LANGUAGES, language_of
from judge.reports.wording import sentence
from judge.similarity.normalising import NormalForm, normalise

MAX_CHARACTERS = 200_000
MAX_SECONDS = 10
"""Some lexers take quadratic time on text that is not code."""


class StudentCode(Struct, frozen=True):
    """One student's code for one lab."""

    student: Student
    lab: str
    language: str
    sources: tuple[Source, ...]
    normal: NormalForm


class Skipped(Struct, frozen=True):
    """A submission that cannot be compared."""

    student: Student
    lab: str
    file: str
    reason: Literal["unreadable", "too_large"]


class Reader(Struct, frozen=True):
    """Reads students' code, in worker processes too."""

    labs: Sequence[Lab]
    other_labs: Sequence[Lab]

    @contextmanager
    def open(self) -> Iterator[Callable[[Student], list[StudentCode | Skipped]]]:
        yield self.read

    def read(self, student: Student) -> list[StudentCode | Skipped]:
        try:
            submissions, _ungraded = read_student(student, self.labs, self.other_labs)
        except OSError:
            return [Skipped(student, lab.id, "", "unreadable") for lab in self.labs]
        return [_student_code(student, lab, submission) for lab, submission in submissions.items()]


def _student_code(student: Student, lab: str, submission: Submission) -> StudentCode | Skipped:
    code = submission.code
    if not isinstance(code, Code):
        return Skipped(student, lab, submission.file, "unreadable")
    sources = (code.main, *filter(_is_code, code.helpers))
    if sum(len(source.text) for source in sources) <= MAX_CHARACTERS:
        try:
            with alarm(MAX_SECONDS):
                return StudentCode(
                    student, lab, code.language, sources, normalise(code.language, sources)
                )
        except TookTooLong:
            pass
    return Skipped(student, lab, submission.file, "too_large")


def _is_code(source: Source) -> bool:
    return bool(language_of(source.name, headers=True))


def starter_code(lab: Lab, ignored: Sequence[Path]) -> dict[str, list[str]]:
    """The normalised text of the lab's starter and provided files and of `ignored`, by language."""
    files = [(name, text.encode()) for name, text in starters(lab).items()]
    files += [(name, (lab.folder / name).read_bytes()) for name in lab.provides]
    texts: dict[str, list[str]] = {}
    for name, data in (*files, *map(_read, ignored)):
        language = answer_language(name, [lab])
        if not language:
            *others, last = (each.title for each in LANGUAGES.values())
            message = _("{file} is not {others} or {last}. Give --ignore a file of code.")
            raise UsageError(message.format(file=name, others=", ".join(others), last=last))
        try:
            source = read_source(name, data)
        except Unusable as unusable:
            raise UsageError(sentence(unusable.problem)) from None
        texts.setdefault(language, []).append(normalise(language, [source]).text)
    return texts


def _read(file: Path) -> tuple[str, bytes]:
    try:
        return str(file), file.read_bytes()
    except OSError as error:
        message = _("{file}: {reason}. Give --ignore a file of code.")
        raise UsageError(message.format(file=file, reason=error.strerror)) from error


def one_per_group(students: Iterable[Student]) -> list[Student]:
    """One student for each set of files handed in, since a group's work is no copy of itself."""
    by_files: dict[object, Student] = {}
    for student in sorted(students, key=lambda each: each.id):
        if files := tuple(_paths(student.handed_in())):
            by_files.setdefault(files, student)
    return list(by_files.values())


def _paths(entries: Sequence[Item]) -> Iterator[str]:
    for entry in entries:
        yield from (entry.path,) if entry.path else _paths(entry.inside or ())
