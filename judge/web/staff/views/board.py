"""The live board."""

from collections import Counter
from datetime import timedelta

from django.db.models import Min
from django.http import HttpResponse
from django.utils import timezone

from judge.web.course import is_stale
from judge.web.models import Opening, Request
from judge.web.staff.progress import STAGES, Troubles, board_rows
from judge.web.staff.views.common import find_opening, lab_page, matches_search, paged, search_text
from judge.web.versions import lab_of

_LONG_WAIT = timedelta(minutes=2)


def board(request: Request, pk: int) -> HttpResponse:
    return _board(request, "board", find_opening(request, pk))


def live(request: Request, pk: int) -> HttpResponse:
    return _board(request, "live", find_opening(request, pk))


def _board(request: Request, template: str, opening: Opening) -> HttpResponse:
    everyone = board_rows(opening, request.member)
    lines = [line for line in everyone if line.student.is_active]
    stage, trouble = request.GET.get("stage", ""), request.GET.get("trouble", "")
    text = search_text(request)
    chosen = [
        line
        for line in (lines if stage or trouble else everyone)
        if stage in ("", line.stage)
        and trouble in ("", line.trouble)
        and matches_search(line.student, text)
    ]
    waiting = opening.submissions.filter(graded_at=None)
    oldest = waiting.aggregate(oldest=Min("received_at"))["oldest"]
    return lab_page(
        request,
        template,
        opening,
        STAGES=STAGES,
        lines=lines,
        shown=paged(request, chosen),
        counts=Counter(line.stage for line in lines),
        stage=stage,
        trouble=trouble,
        commonest=Troubles(lab_of(opening)).commonest(opening, lines),
        search=text,
        stale=is_stale(opening),
        held_up=oldest if oldest and timezone.now() - oldest > _LONG_WAIT else None,
    )
