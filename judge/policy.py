"""From a raw score to a final one. The command line and the website both call `adjust`."""

from collections.abc import Mapping
from datetime import datetime, timedelta, timezone, tzinfo
from math import ceil, inf
from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.notes import Note
from judge.results import add_points

BY_STUDENT = ("extensions", "overrides", "files")
"""The parts of a lab's policy that name students."""


class Rules(Struct, frozen=True, kw_only=True):
    """A lab's rules for late work. Every time in this module has a zone."""

    deadline: datetime | None = None
    grace: timedelta = timedelta()
    flat_percent: float = 0
    """Of the raw score, for being late at all."""
    percent_each: float = 0
    """Of the raw score, for each `period` begun."""
    period: timedelta = timedelta(days=1)
    most_percent: float = 100


class Receipt(Struct, frozen=True):
    """What the course system recorded: a time, only a flag, or neither."""

    time: datetime | None = None
    late: bool | None = None


class Extension(Struct, frozen=True):
    """A student's own deadline, or time added to the lab's. With neither, they are never late."""

    until: datetime | None = None
    extra: timedelta | None = None


class Override(Struct, frozen=True):
    """A final score that the instructor set, or points that they added to it."""

    score: float
    reason: str
    added: bool = False
    """`score` is added after any late penalty, and may be negative."""
    out_of: float | None = None
    """What the instructor said that `score` is out of."""


class Marks(Struct, frozen=True):
    """What staff gave one student's work by hand."""

    points: dict[str, float] = {}
    """By criterion. One that is yet to be marked is left out."""
    comment: str = ""

    @property
    def total(self) -> float:
        return add_points(self.points.values())

    def within(self, rubric: Mapping[str, float]) -> "Marks":
        """These marks, as far as a rubric that may have changed since allows them."""
        kept = {
            name: min(self.points[name], rubric[name]) for name in rubric if name in self.points
        }
        return Marks({name: add_points([each]) for name, each in kept.items()}, self.comment)


NO_MARKS = Marks()


class MarksFile(Struct, frozen=True):
    """A spreadsheet of marks, and the headers of any columns that are not named as usual."""

    path: Path
    columns: dict[str, str] = {}
    """By criterion."""
    comments: str = ""


class Assignment(Struct, frozen=True):
    """Labs that share one deadline, one total and one gradebook column."""

    id: str
    title: str
    labs: tuple[str, ...]


class LabPolicy(Struct, frozen=True, kw_only=True):
    """One lab's policy. As it is read, students are named as the file types them."""

    rules: Rules = Rules()
    zone: tzinfo | None = None
    """In which a course system's time is read, if it states none."""
    extensions: dict[str, Extension] = {}
    overrides: dict[str, Override] = {}
    files: dict[str, str] = {}
    """For each student, the file that answers this lab, whatever its name."""
    marks_file: MarksFile | None = None
    marks: dict[str, Marks] = {}
    """By student, once that file has been read."""
    assignment: Assignment | None = None
    places: dict[tuple[str, str], str] = {}
    """The file and line of each key, with a student or an empty one."""


class Adjusted(Struct, frozen=True):
    """A raw score, the final one, and why they differ."""

    raw: float | None
    final: float | None
    why: Note | None = None
    marks: float = 0
    """The points given by hand, which were added to `raw` before any penalty."""

    @property
    def change(self) -> float | None:
        if self.raw is None or self.final is None:
            return None
        return add_points([self.final, -self.raw, -self.marks])

    @property
    def by_hand(self) -> bool:
        return self.why is not None and self.why.code in ("overridden", "points_added")


class NeedsTime(Exception):
    """The rule depends on when the work came in, and the receipt says only whether it was late."""

    def __init__(self, rule: Literal["grace", "percent_each", "extension"]) -> None:
        super().__init__(rule)
        self.rule = rule


def due(rules: Rules, extension: Extension | None) -> datetime | None:
    """One student's deadline, before grace."""
    if extension is None:
        return rules.deadline
    if extension.extra is not None and rules.deadline:
        return rules.deadline + extension.extra
    return extension.until


def adjust(
    raw: float | None,
    rules: Rules,
    receipt: Receipt,
    extension: Extension | None = None,
    override: Override | None = None,
    most: float = inf,
    marks: float = 0,
) -> Adjusted:
    """The final score for a raw one and the `marks` by hand, in a lab that is out of `most`.

    `raw` is None where the judge failed, and stays so unless it is overridden.
    Whether NeedsTime is raised does not depend on `raw`, so a caller can ask before grading.
    """
    if override and not override.added:
        scale = most / override.out_of if override.out_of and most != inf else 1
        set_by_hand = Note("overridden", {"reason": override.reason})
        return Adjusted(raw, add_points([override.score * scale]), set_by_hand)
    why = _lateness(rules, receipt, extension)
    if raw is None:
        return Adjusted(raw, raw)
    final = add_points([raw, marks]) if marks else raw
    if why:
        final = add_points([final * (1 - why.params["percent"] / 100)])
    if override:
        final = add_points([min(max(final + override.score, 0), most)])
        params = {"points": f"{override.score:+g}", "reason": override.reason}
        why = Note("points_added", params | (why.as_cause() if why else {}))
    return Adjusted(raw, final, why, marks)


def _lateness(rules: Rules, receipt: Receipt, extension: Extension | None) -> Note | None:
    if extension == Extension():
        return None
    deadline = due(rules, extension)
    if deadline is None or receipt.time is None:
        return None if receipt.late is None else _flagged(rules, receipt.late, extension)
    # Within one zone Python would subtract the clocks' readings, and miss a change of the clocks.
    delay = receipt.time.astimezone(timezone.utc) - deadline.astimezone(timezone.utc)
    if delay <= rules.grace:
        return None
    periods = -(-delay // rules.period)
    percent = min(rules.most_percent, rules.flat_percent + periods * rules.percent_each)
    return Note("late", {"seconds": ceil(delay.total_seconds()), "percent": add_points([percent])})


def _flagged(rules: Rules, late: bool, extension: Extension | None) -> Note | None:
    if rules.percent_each:
        raise NeedsTime("percent_each")
    if rules.grace:
        raise NeedsTime("grace")
    if extension:
        raise NeedsTime("extension")
    percent = add_points([min(rules.most_percent, rules.flat_percent)])
    return Note("late_flag", {"percent": percent}) if late and percent else None
