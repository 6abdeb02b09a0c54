"""Words for what the course's policy did to a score."""

from judge.i18n import _, ngettext
from judge.notes import Note
from judge.policy import Adjusted
from judge.reports.wording import Dress, points, sentence


def score_text(score: float | None) -> str:
    return "-" if score is None else points(score)


def earned_text(adjusted: Adjusted) -> str:
    """The raw score, with the marks by hand if there are any."""
    return score_text(adjusted.raw) + (f" + {points(adjusted.marks)}" if adjusted.marks else "")


def change_text(adjusted: Adjusted) -> str:
    change = adjusted.change
    return f"+{points(change)}" if change and change > 0 else score_text(change)


def reason(why: Note, dress: Dress = str) -> str:
    if why.code == "points_added" and "cause" in why.params:
        late = Note(why.params["cause"], why.params["cause_params"])
        return dress(" ").join((reason(late, dress), sentence(why, dress)))
    if why.code == "late":
        why = Note(why.code, why.params | {"delay": _span(why.params["seconds"])})
    return sentence(why, dress)


def account(adjusted: Adjusted, dress: Dress = str) -> str:
    """The raw score, the adjustment, the final score and the reason, on one line."""
    assert adjusted.why is not None
    return dress(_("raw {raw}, adjustment {change}, final {final}. {reason}")).format(
        raw=earned_text(adjusted),
        change=change_text(adjusted),
        final=score_text(adjusted.final),
        reason=reason(adjusted.why, dress),
    )


def _span(seconds: int) -> str:
    """A delay in words. A minute that has begun counts, or a day and a second would be a day."""
    hours, minutes = divmod(-(-seconds // 60), 60)
    days, hours = divmod(hours, 24)
    parts = (
        (days, ngettext("{count} day", "{count} days", days)),
        (hours, _("{count} h")),
        (minutes, _("{count} min")),
    )
    return " ".join(words.format(count=count) for count, words in parts if count)
