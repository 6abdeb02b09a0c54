"""Words for what the course's policy did to a score, and for a score that moved."""

from judge.i18n import N_, _, ngettext
from judge.policy import Adjusted
from judge.reports.wording import Dress, points, sentence
from judge.results import Move, Note

CAUSES = {
    "submission": N_("the submission changed"),
    "arrived": N_("handed in since"),
    "withdrawn": N_("no longer among the submissions"),
    "bank": N_("the bank changed"),
    "reference": N_("the reference changed"),
    "seed": N_("the seed changed"),
    "judge": N_("the judge changed"),
    "retried": N_("the judge had failed"),
    "repeated": N_("graded again, with nothing changed"),
    "unknown": N_("first graded by an earlier release"),
    "receipt": N_("the course system's record changed"),
    "policy": N_("the policy changed"),
}


def score_text(score: float | None) -> str:
    return "-" if score is None else points(score)


def change_text(adjusted: Adjusted) -> str:
    change = adjusted.change
    return f"+{points(change)}" if change and change > 0 else score_text(change)


def reason(why: Note, dress: Dress = str) -> str:
    if why.code == "late":
        why = Note(why.code, why.params | {"delay": _span(why.params["seconds"])})
    return sentence(why, dress)


def account(adjusted: Adjusted, dress: Dress = str) -> str:
    """All of it on one line."""
    assert adjusted.why is not None
    return dress(_("raw {raw}, adjustment {change}, final {final}. {reason}")).format(
        raw=score_text(adjusted.raw),
        change=change_text(adjusted),
        final=score_text(adjusted.final),
        reason=reason(adjusted.why, dress),
    )


def causes(move: Move) -> str:
    return ", ".join(_(CAUSES[cause]) for cause in move.causes)


def _span(seconds: int) -> str:
    """A minute that has begun counts, so that a day and a second does not read as a day."""
    hours, minutes = divmod(-(-seconds // 60), 60)
    days, hours = divmod(hours, 24)
    parts = (
        (days, ngettext("{count} day", "{count} days", days)),
        (hours, _("{count} h")),
        (minutes, _("{count} min")),
    )
    return " ".join(words.format(count=count) for count, words in parts if count)
