"""A student's pages: the list of labs, a lab, a submission, and sending code."""

from io import BytesIO
from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import FileResponse, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.i18n import _
from judge.languages.registry import is_notebook
from judge.web import limits
from judge.web.membership import member_required, memberships
from judge.web.models import Kind, Member, Request, Submission
from judge.web.openings import openings_for, window_with
from judge.web.standings import standing
from judge.web.student import polling
from judge.web.student.page_data import (
    LabPage,
    editor_files,
    result_stamp,
    shown_result,
    status_of,
)
from judge.web.submitting import receive
from judge.web.uploads import Refused
from judge.web.versions import lab_of, readable

_WAITING_ROOM_SECONDS = 8


@require_safe
def front(request: Any) -> HttpResponseBase:
    """The site's own address leads to a person's one running course, or to the list of them."""
    if request.course_slug or not request.user.is_authenticated:
        return home(request)
    if request.member and "seen" in request.GET:
        return home(request)
    own = list(memberships(request.user))
    chosen = [each for each in own if not each.course.ended] or own
    if chosen == [request.member]:
        return home(request)
    return redirect("courses" if chosen[1:] else chosen[0].course.address)


@member_required
def home(request: Request) -> HttpResponse:
    member = request.member
    if member.is_staff:
        return redirect("staff:home")
    openings = readable(openings_for(member))
    times = [(each.pk, each.end, each.late_minutes, each.closed_at) for each in openings]
    extra = dict(member.extra_times.order_by("pk").values_list("opening", "minutes"))
    work = member.submissions.aggregate(Max("pk"), Max("graded_at"))
    poll = replace(polling.next_poll(request, (times, extra, work)), pace=_WAITING_ROOM_SECONDS)
    if same := polling.unchanged(request, poll):
        return same
    statuses = [
        status_of(member, each, window_with(each, extra.get(each.pk, 0))) for each in openings
    ]
    return polling.respond(request, "home", poll, {"statuses": statuses})


@member_required
@require_safe
def lab(request: Request, pk: int) -> HttpResponse:
    page = LabPage(request, get_object_or_404(openings_for(request.member), pk=pk))
    if same := polling.unchanged(request, page.poll):
        return same
    form = {} if "seen" in request.GET else page.form()
    return polling.respond(request, "lab", page.poll, page.parts() | form)


@member_required
@require_safe
def submission(request: Request, pk: int) -> HttpResponse:
    member = request.member
    sent = _own(member, pk)
    stands = standing(member, sent.opening)
    poll = polling.next_poll(request, result_stamp(sent, stands), [sent])
    if same := polling.unchanged(request, poll):
        return same
    earlier = sent.opening.submissions.filter(member=member, kind=Kind.SCORED, pk__lte=pk)
    page = {
        "lab": lab_of(sent.opening),
        "shown": shown_result(member, sent, stands, with_code=True),
        "numbers": {pk: earlier.count()},
        "editable": not is_notebook(sent.file_name),
    }
    return polling.respond(request, "submission", poll, page)


@member_required
@require_safe
def download(request: Request, pk: int) -> FileResponse:
    sent = _own(request.member, pk)
    return FileResponse(
        BytesIO(sent.content),
        as_attachment=True,
        filename=sent.file_name,
        content_type="application/octet-stream",
    )


def _own(member: Member, pk: int) -> Submission:
    own = member.submissions.filter(opening__in=openings_for(member)).select_related("opening")
    return get_object_or_404(own.defer("content", "result"), pk=pk)


@member_required
@require_POST
def submit(request: Request, pk: int) -> HttpResponse:
    """Take code from the lab's page, which works with its script and without."""
    member, began = request.member, timezone.now()
    opening = get_object_or_404(openings_for(member), pk=pk)
    scripted = request.headers.get("Accept") == "application/json"
    kind = Kind.TRIAL if request.POST.get("kind") == Kind.TRIAL else Kind.SCORED
    try:
        name, content = _handed_in(request, lab_of(opening))
        key = request.POST.get("key", "")
        sent = receive(member, opening, name, content, kind, key)
    except Refused as refusal:
        if scripted:
            response: HttpResponse = JsonResponse({"refusal": str(refusal).replace("`", "")})
        else:
            response = _page_again(request, LabPage(request, opening), refusal)
        response.status_code = refusal.status
        if refusal.retry_seconds:
            response["Retry-After"] = str(refusal.retry_seconds)
        return response
    repeated = kind == Kind.SCORED and sent.received_at < began
    notice = _("You had submitted this code already. It used no further attempt.") * repeated
    if not scripted:
        if notice:
            messages.info(request, notice)
        return redirect("submission", sent.pk)
    page = LabPage(request, opening)
    update = polling.update(request, "lab", page.poll, page.parts(sent))
    return JsonResponse(update | {"submission": sent.pk, "notice": notice})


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
