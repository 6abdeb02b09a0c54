"""What the class page and the closing summary say about a class."""

import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from judge.batch.ledger import ScoreChange
from judge.results import ClassRun, Diagnosis
from judge.scores.sheet import LabColumn, Row, ScoreSheet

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


class LabStatistics(Struct, frozen=True):
    """How the class did in one lab, by raw scores."""

    lab: LabColumn
    graded: int
    mean: float
    median: float
    full: int
    spread: list[tuple[float, int]]
    """The least score of each bar, and how many have it."""
    passes: list[int]
    mistakes: list[tuple[Diagnosis, list[Row]]]
    undiagnosed: list[Row]


def lab_statistics(lab: LabColumn, rows: Sequence[Row]) -> LabStatistics:
    most, scores, passes, undiagnosed = lab.max_score, [], Counter[str](), []
    mistakes: dict[str, tuple[Diagnosis, list[Row]]] = {}
    for row in rows:
        raw, result = row.scores[lab.id].adjusted.raw, row.scores[lab.id].result
        if result.status != "graded":
            continue
        scores.append(raw or 0)
        passes.update(result.passed)
        if result.diagnosis:
            mistakes.setdefault(result.diagnosis.mistake, (result.diagnosis, []))[1].append(row)
        elif raw != most:
            undiagnosed.append(row)
    bars = int(most) if 1 <= most <= _BARS and most % 1 == 0 else _BARS
    counts = Counter(int(score * bars / (most or 1) + 1e-9) for score in scores)
    return LabStatistics(
        lab=lab,
        graded=len(scores),
        mean=round(statistics.fmean(scores or [0]), 1),
        median=statistics.median(scores or [0]),
        full=scores.count(most),
        spread=[(round(bar * most / bars, 1), counts[bar]) for bar in range(bars + 1)],
        passes=[passes[name] for name in lab.case_titles],
        mistakes=sorted(mistakes.values(), key=lambda group: -len(group[1])),
        undiagnosed=undiagnosed,
    )
