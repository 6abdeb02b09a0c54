"""Read each student's answer to each lab, as `grade` would choose it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from judge.bank.alarm import TookTooLong, alarm
from judge.bank.model import Lab
from judge.intake.students import Student
from judge.intake.submission import Submission, read_student
from judge.languages.model import Code, Source
from judge.similarity.outline import Outline, outline
from judge.suffixes import HEADER_SUFFIXES, language_of

MAX_CHARACTERS = 200_000
MAX_SECONDS = 10
"""Some lexers take quadratic time on text that is not code."""


class Work(Struct, frozen=True):
    student: Student
    lab: str
    language: str
    sources: tuple[Source, ...]
    outline: Outline


class Skipped(Struct, frozen=True):
    student: Student
    lab: str
    file: str
    reason: Literal["unreadable", "too_large"]


class Reader(Struct, frozen=True):
    labs: Sequence[Lab]
    other_labs: Sequence[Lab]

    @contextmanager
    def open(self) -> Iterator[Callable[[Student], list[Work | Skipped]]]:
        yield self.read

    def read(self, student: Student) -> list[Work | Skipped]:
        try:
            submissions, _ungraded = read_student(student, self.labs, self.other_labs)
        except OSError:
            return [Skipped(student, lab.id, "", "unreadable") for lab in self.labs]
        return [_work(student, lab, submission) for lab, submission in submissions.items()]


def _work(student: Student, lab: str, submission: Submission) -> Work | Skipped:
    code = submission.code
    if not isinstance(code, Code):
        return Skipped(student, lab, submission.file, "unreadable")
    sources = (code.main, *filter(_is_code, code.helpers))
    if sum(len(source.text) for source in sources) <= MAX_CHARACTERS:
        try:
            with alarm(MAX_SECONDS):
                return Work(student, lab, code.language, sources, outline(code.language, sources))
        except TookTooLong:
            pass
    return Skipped(student, lab, submission.file, "too_large")


def _is_code(source: Source) -> bool:
    return bool(language_of(source.name)) or source.name.lower().endswith(HEADER_SUFFIXES)
