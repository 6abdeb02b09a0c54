"""The class in brief: all that the CSV and the class page need of each result."""

import statistics
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from judge.course.model import Lab
from judge.results import Diagnosis, Note, Result, Status, Ungraded, add_points

_WORTH_A_LOOK = ("error_forbidden", "include_outside", "garbled")
_BARS = 10


class Mark(Struct, frozen=True):
    """A result without its inputs and outputs, so that thousands fit in memory."""

    status: Status
    score: float | None
    passed: tuple[bool, ...]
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

    @property
    def total(self) -> float | None:
        """None while any lab has no score."""
        scores = [mark.score for mark in self.marks.values()]
        return None if None in scores else add_points(filter(None, scores))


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


def mark_of(result: Result) -> Mark:
    problems = [(case.verdict, case.problem) for case in result.cases if case.problem]
    return Mark(
        result.status,
        result.score,
        tuple(case.verdict == "accepted" for case in result.cases),
        result.notes,
        result.diagnosis,
        next((problem for verdict, problem in problems if verdict == "compile_error"), None),
        next((problem for _verdict, problem in problems if problem.code in _WORTH_A_LOOK), None),
    )


def summarise(lab: Lab, rows: Sequence[Row]) -> LabSummary:
    graded = [(row, row.marks[lab.id]) for row in rows if row.marks[lab.id].status == "graded"]
    scores = [mark.score or 0 for _row, mark in graded]
    most = lab.max_score
    bars = int(most) if 1 <= most <= _BARS and most % 1 == 0 else _BARS
    counts = Counter(int(score * bars / (most or 1) + 1e-9) for score in scores)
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
        passes=[
            sum(column) for column in zip(*(mark.passed for _row, mark in graded), strict=True)
        ],
        mistakes=sorted(groups.values(), key=lambda group: -len(group[1])),
        undiagnosed=[row for row, mark in graded if mark.score != most and not mark.diagnosis],
    )
