"""What the API answers. Clients rely on these keys: add to them, and change none."""

from datetime import datetime
from typing import Any

from judge.i18n import _
from judge.reports import terminal
from judge.web.models import Kind, Opening, Submission, User
from judge.web.openings import window
from judge.web.standings import standing
from judge.web.versions import lab_of
from judge.web.viewing import result_for


def lab(user: User, opening: Opening, now: datetime) -> dict[str, Any]:
    given, time, stands = lab_of(opening), window(user, opening, now), standing(user, opening)
    return {
        "id": opening.pk,
        "lab": given.id,
        "title": given.title,
        "file": given.file,
        "languages": given.languages,
        "state": time.state,
        "start": time.start,
        "end": time.end,
        "attempt_limit": opening.attempt_limit,
        "attempts_used": stands.attempts,
        "counts": opening.counts,
        "score": stands.adjusted.final,
        "max_score": given.max_score,
    }


def brief(submission: Submission) -> dict[str, Any]:
    return {
        "id": submission.pk,
        "lab_id": submission.opening_id,
        "kind": submission.kind,
        "file": submission.file_name,
        "received_at": submission.received_at,
        "state": submission.state,
        "score": submission.score,
        "fails_unscored": submission.fails_unscored,
    }


def whole(viewer: User, submission: Submission) -> dict[str, Any]:
    """With the result, and the text that `check` would print for it."""
    result = result_for(viewer, submission)
    if result is None:
        return brief(submission) | {"result": None, "report": None}
    lines = list(terminal.report(result, terminal.Ink()))
    if submission.kind == Kind.TRIAL and result.score is not None:
        lines[-1] = _("The examples give no score. Submit your code to get one.")
    return brief(submission) | {"result": result, "report": "\n".join(lines)}
