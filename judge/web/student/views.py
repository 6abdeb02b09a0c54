"""A student's pages: the list of labs, a lab, a submission, and sending code."""

from io import BytesIO

from django.contrib.auth.decorators import login_required
from django.db.models import Max
from django.http import FileResponse, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.i18n import _
from judge.languages.registry import is_notebook
from judge.web import limits
from judge.web.models import Kind, Request, Submission, User
from judge.web.openings import openings_for, window_with
from judge.web.student import polling
from judge.web.student.page_data import (
    LabPage,
    editor_files,
    result_stamp,
    shown_result,
    status_of,
)
from judge.web.submitting import Refused, receive
from judge.web.versions import lab_of, readable

_WAITING_ROOM_SECONDS = 8


@login_required
@require_safe
def home(request: Request) -> HttpResponse:
    user = request.user
    if user.is_staff:
        return redirect("staff:home")
    openings = readable(openings_for(user))
    times = [(each.pk, each.end, each.late_minutes, each.closed_at) for each in openings]
    extra = dict(user.extra_times.order_by("pk").values_list("opening", "minutes"))
    work = user.submissions.aggregate(Max("pk"), Max("graded_at"))
    poll = replace(polling.next_poll(request, (times, extra, work)), pace=_WAITING_ROOM_SECONDS)
    if same := polling.unchanged(request, poll):
        return same
    statuses = [
        status_of(user, each, window_with(each, extra.get(each.pk, 0))) for each in openings
    ]
    return polling.respond(request, "home", poll, {"statuses": statuses})


@login_required
@require_safe
def lab(request: Request, pk: int) -> HttpResponse:
    if waiting := polling.still_waiting(request):
        return waiting
    page = LabPage(request, get_object_or_404(openings_for(request.user), pk=pk))
    if same := polling.unchanged(request, page.poll):
        return same
    form = {} if "seen" in request.GET else page.form()
    return polling.respond(request, "lab", page.poll, page.parts() | form)


@login_required
@require_safe
def submission(request: Request, pk: int) -> HttpResponse:
    if waiting := polling.still_waiting(request):
        return waiting
    user = request.user
    sent = _own(user, pk)
    poll = polling.next_poll(request, result_stamp(sent), None if sent.graded_at else sent.pk)
    if same := polling.unchanged(request, poll):
        return same
    earlier = sent.opening.submissions.filter(user=user, kind=Kind.SCORED, pk__lte=pk)
    page = {
        "lab": lab_of(sent.opening),
        "shown": shown_result(user, sent, with_code=True),
        "numbers": {pk: earlier.count()},
        "editable": not is_notebook(sent.file_name),
    }
    return polling.respond(request, "submission", poll, page)


@login_required
@require_safe
def download(request: Request, pk: int) -> FileResponse:
    sent = _own(request.user, pk)
    return FileResponse(
        BytesIO(sent.content),
        as_attachment=True,
        filename=sent.file_name,
        content_type="application/octet-stream",
    )


def _own(user: User, pk: int) -> Submission:
    own = user.submissions.filter(opening__in=openings_for(user)).select_related("opening")
    return get_object_or_404(own.defer("content", "result"), pk=pk)


@login_required
@require_POST
def submit(request: Request, pk: int) -> HttpResponse:
    """Take code from the lab's page, which works with its script and without."""
    user = request.user
    opening = get_object_or_404(openings_for(user), pk=pk)
    scripted = request.headers.get("Accept") == "application/json"
    kind = Kind.TRIAL if request.POST.get("kind") == Kind.TRIAL else Kind.SCORED
    try:
        name, content = _handed_in(request, lab_of(opening))
        key = request.POST.get("key", "")
        sent = receive(user, opening, name, content, kind, key)
    except Refused as refusal:
        if scripted:
            response: HttpResponse = JsonResponse({"refusal": str(refusal).replace("`", "")})
        else:
            response = _page_again(request, LabPage(request, opening), refusal)
        response.status_code = refusal.status
        if refusal.retry_seconds:
            response["Retry-After"] = str(refusal.retry_seconds)
        return response
    if not scripted:
        return redirect("submission", sent.pk)
    page = LabPage(request, opening)
    update = polling.update(request, "lab", page.poll, page.parts())
    return JsonResponse(update | {"submission": sent.pk})


def _handed_in(request: Request, lab: Lab) -> tuple[str, bytes]:
    if upload := request.FILES.get("file"):
        return upload.name or "", upload.read(limits.FILE_BYTES + 1)
    file = editor_files(lab).get(request.POST.get("language", ""))
    if file is None:
        raise Refused("file", _("Choose one of this lab's languages."))
    return file.file_name, _typed(request).encode()


def _typed(request: Request) -> str:
    """The editor's text. A form sends every line's end as CR LF."""
    return request.POST.get("code", "").replace("\r\n", "\n")


def _page_again(request: Request, page: LabPage, refusal: Refused) -> HttpResponse:
    """The lab's page with what was typed, since without a script there is no draft."""
    form = page.form()
    chosen = [each for each in form["files"] if each.language == request.POST.get("language")]
    form |= {"current": chosen[0]} if chosen else {}
    form |= {"code": _typed(request), "problem": str(refusal)}
    return render(request, "student/lab.html", page.parts() | form | {"poll": page.poll})
