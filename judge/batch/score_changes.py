"""Find whose final score is not what it was, and say why."""

from collections.abc import Iterator

from msgspec.structs import replace

from judge.batch.ledger import LabWork, ScoreChange, StoredPerson
from judge.i18n import N_, _
from judge.policy import Adjusted

_CAUSES = {
    "submission": N_("the submission changed"),
    "arrived": N_("handed in since"),
    "withdrawn": N_("no longer among the submissions"),
    "bank": N_("the bank changed"),
    "reference": N_("the reference changed"),
    "seed": N_("the seed changed"),
    "judge": N_("the judge changed"),
    "compiler": N_("the compiler or interpreter changed"),
    "retried": N_("the judge had failed"),
    "repeated": N_("graded again, with nothing changed"),
    "unknown": N_("first graded by an earlier release"),
    "receipt": N_("the course system's record changed"),
    "marks": N_("the marks by hand changed"),
    "policy": N_("the policy changed"),
}


def score_changes(
    before: StoredPerson, after: StoredPerson, labs: list[str]
) -> Iterator[ScoreChange]:
    for lab in labs:
        old, new = before.work_in(lab), after.work_in(lab)
        was, now = old.score.final, new.score.final
        if old.source is not None and new.source is None and not after.takes_part(labs):
            yield ScoreChange(after.id, lab, was, None, ("withdrawn",))
        elif old.source is not None and was != now:
            causes = [*_of_raw(old, new), *_of_adjustment(old, new)]
            causes += ["marks"] if old.marks.total != new.marks.total else []
            yield ScoreChange(after.id, lab, was, now, tuple(causes or ["policy"]))


def causes_text(change: ScoreChange) -> str:
    return ", ".join(_(_CAUSES[cause]) for cause in change.causes)


def _of_raw(old: LabWork, new: LabWork) -> list[str]:
    """All that changed. Which of several things moved the score is not known."""
    if old.score.raw == new.score.raw:
        return []
    if old.fingerprint is None or new.fingerprint is None:
        return ["arrived" if new.fingerprint else "withdrawn"]
    was, now = old.fingerprint, new.fingerprint
    if not was.submission:  # Of a result from before the ledger, only the seed is known.
        return ["seed"] * (was.seed != now.seed) + ["unknown"]
    now = replace(now, judge=now.judge if now.sandbox_name == was.sandbox_name else "")
    parts = ("submission", "bank", "reference", "seed", "judge", "compiler")
    if not (was.compiler and was.submission == now.submission):
        was = replace(was, compiler=now.compiler)  # It was missing, or for another language.
    changed = [part for part in parts if getattr(was, part) != getattr(now, part)]
    return changed or ["retried" if old.score.raw is None else "repeated"]


def _of_adjustment(old: LabWork, new: LabWork) -> list[str]:
    was, now = _effect(old.score), _effect(new.score)
    if was == now:
        return []
    if "overridden" in (was[0], now[0]) or was[0] != now[0]:
        return ["policy"]
    if None in (old.fingerprint, new.fingerprint, old.score.raw, new.score.raw):
        return []
    return ["policy" if old.receipt == new.receipt else "receipt"]


def _effect(score: Adjusted) -> tuple[str, float | None]:
    if score.why is None:
        return "late", 0
    if score.why.code == "overridden":
        return "overridden", score.final
    if score.why.code == "points_added":
        params = score.why.params
        return params["points"], params.get("cause_params", {}).get("percent", 0)
    return "late", score.why.params["percent"]
