"""What the class page and the closing summary say about a class."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from judge.batch.groups import BehaviourGroup
from judge.batch.ledger import ScoreChange
from judge.i18n import _
from judge.reports.wording import points
from judge.results import ClassRun, add_points
from judge.scores.sheet import GradebookItem, LabColumn, Row, ScoreSheet

_BARS = 10


class ClassReport(Struct, frozen=True, kw_only=True):
    """The score sheet, with what else a run has to tell the instructor."""

    course: str
    sheet: ScoreSheet
    run: ClassRun
    score_changes: Sequence[ScoreChange]
    remarks: Sequence[str]
    """About the run as a whole."""
    policies: Sequence[Path]
    groups: Mapping[str, Sequence[BehaviourGroup]] = {}
    """By lab."""


class Figures(Struct, frozen=True):
    """The final scores of those who handed in a lab, or any lab of an assignment."""

    graded: int
    mean: float
    median: float
    full: int
    spread: list[tuple[float, int]]
    """The least score of each bar, and how many have it."""
    raw_mean: float | None
    """None where the policy changed nobody's score."""

    @property
    def text(self) -> str:
        line = _("{graded} graded · mean {mean} · median {median} · {full} with full marks").format(
            graded=self.graded, mean=points(self.mean), median=points(self.median), full=self.full
        )
        if self.raw_mean is None:
            return line
        message = _("{figures} (final scores; the mean of the raw scores is {mean})")
        return message.format(figures=line, mean=points(self.raw_mean))


class LabStatistics(Struct, frozen=True):
    """How the class did in one lab."""

    lab: LabColumn
    figures: Figures
    graded: int
    passes: list[int]
    groups: Sequence[BehaviourGroup]
    ungrouped: list[Row]
    """The others who lost points."""


def figures(item: GradebookItem, rows: Sequence[Row]) -> Figures:
    most, scores, raws = item.max_score, [], []
    for row in rows:
        parts, total = [row.scores[lab] for lab in item.labs], row.total_of(item.labs)
        if total is not None and any(part.result.status == "graded" for part in parts):
            scores.append(total)
            raws.append(add_points((p.adjusted.raw or 0) + p.adjusted.marks for p in parts))
    bars = int(most) if 1 <= most <= _BARS and most % 1 == 0 else _BARS
    counts = Counter(int(score * bars / (most or 1) + 1e-9) for score in scores)
    return Figures(
        graded=len(scores),
        mean=round(statistics.fmean(scores or [0]), 1),
        median=statistics.median(scores or [0]),
        full=scores.count(most),
        spread=[(round(bar * most / bars, 1), counts[bar]) for bar in range(bars + 1)],
        raw_mean=None if raws == scores else round(statistics.fmean(raws), 1),
    )


def lab_statistics(
    lab: LabColumn, rows: Sequence[Row], groups: Sequence[BehaviourGroup]
) -> LabStatistics:
    graded = [row for row in rows if row.scores[lab.id].result.status == "graded"]
    passes = Counter(name for row in graded for name in row.scores[lab.id].result.passed)
    grouped = {row.student for group in groups for row in group.rows}
    lost = (row for row in graded if row.scores[lab.id].adjusted.raw != lab.max_score)
    return LabStatistics(
        lab=lab,
        figures=figures(GradebookItem.of(lab), rows),
        graded=len(graded),
        passes=[passes[name] for name in lab.case_titles],
        groups=groups,
        ungrouped=[row for row in lost if row.student not in grouped],
    )
