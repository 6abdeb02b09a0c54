"""From a raw score to a final one. The command line and the website both call `adjust`."""

from datetime import datetime, timedelta

from msgspec import Struct

from judge.results import Note, add_points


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
    score: float
    reason: str


class Adjusted(Struct, frozen=True):
    raw: float | None
    final: float | None
    why: Note | None = None


class NeedsTime(Exception):
    """The rule depends on when the work came in, and the receipt does not say."""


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
) -> Adjusted:
    """`raw` is None where the judge failed, and stays so unless it is overridden."""
    if override:
        return Adjusted(raw, override.score, Note("overridden", {"reason": override.reason}))
    deadline = due(rules, extension)
    if raw is None or deadline is None or receipt.time is None:
        return Adjusted(raw, raw)
    delay = receipt.time - deadline
    if delay <= rules.grace:
        return Adjusted(raw, raw)
    periods = -(-delay // rules.period)
    percent = min(rules.most_percent, rules.flat_percent + periods * rules.percent_each)
    why = Note("late", {"seconds": int(delay.total_seconds()), "percent": percent})
    return Adjusted(raw, add_points([raw * (1 - percent / 100)]), why)
