"""Grade an opening again after a fix, and show what that changed."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from judge.errors import UsageError
from judge.web import course
from judge.web.models import Rejudge, Request, Role
from judge.web.openings import rejudge
from judge.web.staff.views.common import find_opening, lab_page, paged


def rejudges(request: Request, pk: int) -> HttpResponse:
    opening = find_opening(request, pk)
    if request.method == "POST":
        try:
            rejudge(opening, request.member)
        except UsageError as error:
            messages.error(request, str(error)[:1000])
        return redirect("staff:rejudges", pk)
    past = list(opening.rejudges.select_related("author").order_by("-pk"))
    wanted = (each for each in past if str(each.pk) == request.GET.get("show"))
    chosen = next(wanted, past[0] if past else None)
    changes = _changes(request, chosen) if chosen else {}
    stale = course.is_stale(opening)
    return lab_page(request, "rejudge", opening, past=past, chosen=chosen, stale=stale, **changes)


def _changes(request: Request, chosen: Rejudge) -> dict[str, Any]:
    own = chosen.rows.filter(submission__member__role=Role.STUDENT).select_related(
        "submission__member"
    )
    rows = list(own.defer("submission__content", "submission__result").order_by("submission"))
    done = [row for row in rows if row.done]
    # Where the judge failed there is no new score, and the earlier one stands.
    kept = [
        row for row in done if row.after is None and None not in (row.before, row.submission.score)
    ]
    for row in kept:
        row.after = row.before
    moved = chosen.change.scores.select_related("member").order_by("member__username")
    changed = [row for row in done if row.before != row.after]
    return {
        "total": len(rows),
        "done": len(done),
        "kept": kept,
        "moved": list(moved),
        "shown": paged(request, changed),
    }
