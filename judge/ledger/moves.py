"""Whose final score is not what it was, and why."""

from collections.abc import Iterator

from msgspec.structs import replace

from judge.ledger.model import Filing, Person, takes_part
from judge.policy import Adjusted
from judge.results import Move


def moves_of(before: Person, after: Person, labs: list[str]) -> Iterator[Move]:
    for lab in labs:
        old, new = before.filings.get(lab, Filing()), after.filings.get(lab, Filing())
        if old.source is not None and new.source is None and not takes_part(after, labs):
            yield Move(after.id, lab, old.score.final, None, ("withdrawn",))
        elif old.source is not None and old.score.final != new.score.final:
            causes = [*_of_raw(old, new), *_of_adjustment(old, new)]
            yield Move(after.id, lab, old.score.final, new.score.final, tuple(causes or ["policy"]))


def _of_raw(old: Filing, new: Filing) -> list[str]:
    """All that changed. Which of several things moved the score is not known."""
    if old.score.raw == new.score.raw:
        return []
    if old.basis is None or new.basis is None:
        return ["arrived" if new.basis else "withdrawn"]
    was, now = old.basis, new.basis
    if not was.submission:  # Of a result from before the ledger, only the seed is known.
        return ["seed"] * (was.seed != now.seed) + ["unknown"]
    now = replace(now, judge=now.judge if now.sandbox == was.sandbox else "")
    parts = ("submission", "bank", "reference", "seed", "judge")
    changed = [part for part in parts if getattr(was, part) != getattr(now, part)]
    return changed or ["retried" if old.score.raw is None else "repeated"]


def _of_adjustment(old: Filing, new: Filing) -> list[str]:
    was, now = _effect(old.score), _effect(new.score)
    if was == now:
        return []
    if "overridden" in (was[0], now[0]):
        return ["policy"]
    if None in (old.basis, new.basis, old.score.raw, new.score.raw):
        return []
    return ["policy" if old.receipt == new.receipt else "receipt"]


def _effect(score: Adjusted) -> tuple[str, float | None]:
    if score.why is None:
        return "late", 0
    if score.why.code == "overridden":
        return "overridden", score.final
    return "late", score.why.params["percent"]
