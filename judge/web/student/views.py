"""The list of labs, a lab, and one submission."""

from io import BytesIO

from django.contrib.auth.decorators import login_required
from django.db.models import Max
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe
from msgspec.structs import replace

from judge.web.accounts.gate import viewer
from judge.web.models import Kind, Submission, User
from judge.web.openings import openings_for, window_with
from judge.web.student import desk, editing, live
from judge.web.student.lab_page import LabPage
from judge.web.versions import lab_of

_WAITING_ROOM_SECONDS = 8


@login_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = viewer(request)
    if user.is_staff:
        return redirect("staff:home")
    openings = list(openings_for(user))
    times = [(each.pk, each.end, each.late_minutes, each.closed_at) for each in openings]
    extra = dict(user.extra_times.order_by("pk").values_list("opening", "minutes"))
    work = user.submissions.aggregate(Max("pk"), Max("graded_at"))
    pulse = replace(live.pulse_of(request, (times, extra, work)), pace=_WAITING_ROOM_SECONDS)
    if same := live.unchanged(request, pulse):
        return same
    desks = [
        desk.desk_of(user, each, window_with(each, extra.get(each.pk, 0))) for each in openings
    ]
    return live.respond(request, "home", pulse, {"desks": desks})


@login_required
@require_safe
def lab(request: HttpRequest, pk: int) -> HttpResponse:
    if waiting := live.still_waiting(request):
        return waiting
    page = LabPage(request, get_object_or_404(openings_for(viewer(request)), pk=pk))
    if same := live.unchanged(request, page.pulse):
        return same
    form = {} if "seen" in request.GET else page.form()
    return live.respond(request, "lab", page.pulse, page.parts() | form)


@login_required
@require_safe
def submission(request: HttpRequest, pk: int) -> HttpResponse:
    if waiting := live.still_waiting(request):
        return waiting
    user = viewer(request)
    sent = _own(user, pk)
    pulse = live.pulse_of(request, desk.result_stamp(sent), None if sent.graded_at else sent.pk)
    if same := live.unchanged(request, pulse):
        return same
    earlier = sent.opening.submissions.filter(user=user, kind=Kind.SCORED, pk__lte=pk)
    page = {
        "lab": lab_of(sent.opening),
        "outcome": desk.outcome_of(user, sent, with_code=True),
        "numbers": {pk: earlier.count()},
        "editable": editing.is_editable(sent.file_name),
    }
    return live.respond(request, "submission", pulse, page)


@login_required
@require_safe
def download(request: HttpRequest, pk: int) -> FileResponse:
    sent = _own(viewer(request), pk)
    return FileResponse(
        BytesIO(sent.content),
        as_attachment=True,
        filename=sent.file_name,
        content_type="application/octet-stream",
    )


def _own(user: User, pk: int) -> Submission:
    own = user.submissions.filter(opening__in=openings_for(user)).select_related("opening")
    return get_object_or_404(own.defer("content", "result"), pk=pk)
