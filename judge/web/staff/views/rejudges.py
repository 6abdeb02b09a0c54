"""Grade an opening again after a fix, and show what that changed."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from judge.errors import UsageError
from judge.web import course
from judge.web.models import Opening, Rejudge, Request, Role
from judge.web.openings import rejudge
from judge.web.staff.progress import participants
from judge.web.staff.views.common import lab_page, paged
from judge.web.standings import standings


def rejudges(request: Request, pk: int) -> HttpResponse:
    opening = get_object_or_404(Opening, pk=pk)
    if request.method == "POST":
        try:
            rejudge(opening, request.user)
        except UsageError as error:
            messages.error(request, str(error)[:1000])
        return redirect("staff:rejudges", pk)
    past = list(opening.rejudges.select_related("author").order_by("-pk"))
    wanted = (each for each in past if str(each.pk) == request.GET.get("show"))
    chosen = next(wanted, past[0] if past else None)
    changes = _changes(request, opening, chosen) if chosen else {}
    stale = course.is_stale(opening)
    return lab_page(request, "rejudge", opening, past=past, chosen=chosen, stale=stale, **changes)


def _changes(request: Request, opening: Opening, chosen: Rejudge) -> dict[str, Any]:
    own = chosen.rows.filter(submission__user__role=Role.STUDENT).select_related("submission")
    rows = list(own.defer("submission__content", "submission__result").order_by("submission"))
    done = [row for row in rows if row.done]
    # Where the judge failed there is no new score, and the earlier one stands.
    kept = [
        row for row in done if row.after is None and None not in (row.before, row.submission.score)
    ]
    for row in kept:
        row.after = row.before
    before = standings(opening, {row.submission_id: row.before for row in done})
    after = standings(opening, {row.submission_id: row.after for row in done})
    people = participants(opening)
    moved = [
        (people[pk], before[pk].adjusted.final, after[pk].adjusted.final)
        for pk in before.keys() & after.keys() & people.keys()
        if before[pk].adjusted.final != after[pk].adjusted.final
    ]
    changed = [row for row in done if row.before != row.after]
    return {
        "total": len(rows),
        "done": len(done),
        "kept": kept,
        "people": people,
        "moved": sorted(moved, key=lambda move: move[0].username),
        "shown": paged(request, changed),
    }
