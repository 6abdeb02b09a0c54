"""The class in brief: all that the CSV and the class page need of each result."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from sys import intern

from msgspec import Struct

from judge.bank.model import Lab
from judge.policy import Adjusted
from judge.results import ClassRun, Diagnosis, Move, Note, Result, Status, Ungraded, add_points

_BARS = 10


class Mark(Struct, frozen=True):
    """A result without its inputs and outputs, so that thousands fit in memory."""

    status: Status
    score: float | None
    passed: tuple[str, ...]
    """The names of the cases."""
    notes: list[Note]
    diagnosis: Diagnosis | None
    unrunnable: Note | None
    """Why some case could not be run at all."""
    trespass: Note | None


class Row(Struct, frozen=True):
    student: str
    page: str
    marks: dict[str, Mark]
    ungraded: list[Ungraded]
    name: str = ""
    adjusted: Mapping[str, Adjusted] = {}
    """By lab. A lab that is not here has its raw score."""
    notes: Sequence[tuple[str, Note]] = ()
    """For the instructor, each with its lab or an empty one."""

    def score(self, lab: str) -> Adjusted:
        raw = self.marks[lab].score
        return self.adjusted.get(lab) or Adjusted(raw, raw)

    @property
    def total(self) -> float | None:
        """None while any lab has no score."""
        scores = [self.score(lab).final for lab in self.marks]
        return None if None in scores else add_points(filter(None, scores))


class ClassReport(Struct, frozen=True, kw_only=True):
    course: str
    labs: list[Lab]
    rows: list[Row]
    run: ClassRun
    moves: Sequence[Move] = ()
    remarks: Sequence[str] = ()
    """About the run as a whole, for the instructor."""
    policies: Sequence[Path] = ()


class LabSummary(Struct, frozen=True):
    lab: Lab
    most: float
    graded: int
    mean: float
    median: float
    full: int
    spread: list[tuple[float, int]]
    """The least score of each bar, and how many have it."""
    passes: list[int]
    mistakes: list[tuple[Diagnosis, list[Row]]]
    undiagnosed: list[Row]


def row_of(
    student: str, name: str, results: Iterable[Result], adjusted: Mapping[str, Adjusted]
) -> Row:
    """For a student who has no page. It needs a result for each lab of the table."""
    return Row(student, "", {each.lab: mark_of(each) for each in results}, [], name, adjusted)


def mark_of(result: Result) -> Mark:
    problems = [(case.verdict, case.problem) for case in result.cases if case.problem]
    return Mark(
        result.status,
        result.score,
        tuple(intern(case.name) for case in result.cases if case.verdict == "accepted"),
        result.notes,
        result.diagnosis,
        next((problem for verdict, problem in problems if verdict == "compile_error"), None),
        next((note for _verdict, note in problems if note.type.topic == "trespass"), None),
    )


def summarise(lab: Lab, rows: Sequence[Row]) -> LabSummary:
    graded = [(row, row.marks[lab.id]) for row in rows if row.marks[lab.id].status == "graded"]
    scores = [mark.score or 0 for _row, mark in graded]
    most = lab.max_score
    bars = int(most) if 1 <= most <= _BARS and most % 1 == 0 else _BARS
    counts = Counter(int(score * bars / (most or 1) + 1e-9) for score in scores)
    passes = Counter(name for _row, mark in graded for name in mark.passed)
    groups: dict[str, tuple[Diagnosis, list[Row]]] = {}
    for row, mark in graded:
        if mark.diagnosis:
            groups.setdefault(mark.diagnosis.mistake, (mark.diagnosis, []))[1].append(row)
    return LabSummary(
        lab=lab,
        most=most,
        graded=len(graded),
        mean=round(statistics.fmean(scores or [0]), 1),
        median=statistics.median(scores or [0]),
        full=scores.count(most),
        spread=[(round(bar * most / bars, 1), counts[bar]) for bar in range(bars + 1)],
        passes=[passes[name] for name in lab.case_titles()],
        mistakes=sorted(groups.values(), key=lambda group: -len(group[1])),
        undiagnosed=[row for row, mark in graded if mark.score != most and not mark.diagnosis],
    )
