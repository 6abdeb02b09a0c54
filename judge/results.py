"""The record of a run: what happened, without the sentences that reports say about it."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from judge.errors import JudgeFault
from judge.i18n import Text
from judge.notes import Note as Note  # moved

FORMAT = 1
MOST_KEPT = 64 * 1024
"""Of each value and each stream of output."""
Status = Literal["graded", "missing", "judge_error"]
Verdict = Literal[
    "accepted",
    "wrong_answer",
    "time_limit",
    "memory_limit",
    "output_limit",
    "runtime_error",
    "compile_error",
    "judge_error",
]


class Observation(Struct, frozen=True, kw_only=True):
    """What a program did with one input."""

    verdict: Verdict
    function: str = ""
    args: list[Any] | None = None
    expected: Any = None
    actual: Any = None
    actual_text: str | None = None
    """The answer as Python shows it, where it is too long or of a wrong type for `actual`."""
    printed: str = ""
    printed_bytes: int = 0
    stderr: str = ""
    problem: Note | None = None
    raises: str | None = None
    """The exception that is the right answer, by its name in the program's language."""


class CaseResult(Observation, frozen=True, kw_only=True):
    name: str
    points: float
    max_points: float
    hidden: bool = False


class Diagnosis(Struct, frozen=True):
    mistake: str
    hint: Text
    label: Text


class Result(Struct, frozen=True, kw_only=True):
    """One student's work on one lab."""

    student: str
    lab: str
    file: str | None = None
    language: str | None = None
    status: Status
    score: float | None
    max_score: float
    notes: list[Note] = []
    cases: list[CaseResult] = []
    counterexample: Observation | None = None
    diagnosis: Diagnosis | None = None

    @property
    def full_marks(self) -> bool:
        return self.score == self.max_score

    @property
    def has_fault(self) -> bool:
        """A program may fail a case that is worth nothing, and still have full marks."""
        return not self.full_marks or any(case.verdict != "accepted" for case in self.cases)


class Ungraded(Struct, frozen=True):
    """A file that was handed in and not used, and why."""

    student: str
    file: str
    reason: Note


class Move(Struct, frozen=True):
    """A final score that is not what the run before gave."""

    student: str
    lab: str
    before: float | None
    after: float | None
    causes: tuple[str, ...]


class Run(Struct, frozen=True, kw_only=True):
    """The results document, but for its `results`, which are written one at a time."""

    format: int = FORMAT
    seed: int
    sandbox: bool = True
    ungraded: list[Ungraded] = []


class Adjustment(Struct, frozen=True):
    """What the course's policy made of one result's score."""

    student: str
    lab: str
    raw: float | None
    final: float | None
    why: Note


class ClassRun(Run, frozen=True, kw_only=True):
    """What the document of `grade` has beyond that of `check`."""

    seeds: dict[str, int] = {}
    """Of the labs that were not graded on `seed`."""
    adjustments: list[Adjustment] = []


def lost_extra(fault: JudgeFault) -> Note:
    """For a fault that cost some feedback, and no score."""
    return Note("extra_lost", Note.of(fault).as_cause())


def add_points(points: Iterable[float]) -> float:
    """Without the noise of binary fractions, and whole where it can be."""
    total = round(sum(points), 6)
    return int(total) if total == int(total) else total


def for_student(result: Result) -> Result:
    """Without what only the instructor may see."""
    notes = [note for note in result.notes if note.type.for_students]
    return msgspec.structs.replace(without_hidden(result), notes=notes)


def without_hidden(result: Result) -> Result:
    """A hidden case keeps its name, verdict and points, and no note can quote it."""
    secretive = any(case.hidden for case in result.cases)
    notes = [
        Note("course_failed", {"file": note.params["file"]})
        if secretive and note.has("quotes_input")
        else note
        for note in result.notes
    ]
    cases = [
        CaseResult(
            name=case.name,
            verdict=case.verdict,
            points=case.points,
            max_points=case.max_points,
            hidden=True,
        )
        if case.hidden
        else case
        for case in result.cases
    ]
    return msgspec.structs.replace(result, notes=notes, cases=cases)


def encode(result: Result | CaseResult) -> bytes:
    return msgspec.json.encode(result)


def document(run: Run, encoded_results: Iterable[bytes]) -> Iterator[bytes]:
    """The pieces of results.json, with a line for each result."""
    yield msgspec.json.encode(run)[:-1] + b',"results":['
    for index, result in enumerate(encoded_results):
        yield (b",\n" if index else b"\n") + result
    yield b"\n]}\n"
