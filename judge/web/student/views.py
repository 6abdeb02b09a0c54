"""A student's pages: the list of labs, a lab, a submission, and sending code."""

from io import BytesIO
from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import FileResponse, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.grading.own_input import OwnInput
from judge.i18n import _
from judge.languages.registry import is_notebook
from judge.web import limits
from judge.web.membership import member_required, memberships
from judge.web.models import Kind, Member, Request, Submission
from judge.web.openings import by_assignment, openings_for, window_with
from judge.web.standings import standing
from judge.web.student import polling
from judge.web.student.editor import starter_tabs
from judge.web.student.page_data import (
    AssignmentStatus,
    LabPage,
    result_stamp,
    shown_result,
    status_of,
)
from judge.web.submitting import receive
from judge.web.uploads import Refused, Upload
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
    times = [
        (each.pk, each.end, each.late_minutes, each.closed_at, each.marks_changed_at)
        for each in openings
    ]
    extra = dict(member.extra_times.order_by("pk").values_list("opening", "minutes"))
    work = member.submissions.aggregate(Max("pk"), Max("graded_at"))
    poll = replace(polling.next_poll(request, (times, extra, work)), pace=_WAITING_ROOM_SECONDS)
    if same := polling.unchanged(request, poll):
        return same
    groups = [
        AssignmentStatus([status_of(member, o, window_with(o, extra.get(o.pk, 0))) for o in group])
        for group in by_assignment(openings)
    ]
    return polling.respond(request, "home", poll, {"groups": groups})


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
    return get_object_or_404(own.exclude(kind=Kind.RUN).defer("content", "result"), pk=pk)


@member_required
@require_POST
def submit(request: Request, pk: int) -> HttpResponse:
    """Take code from the lab's page, which works with its script and without."""
    member, began = request.member, timezone.now()
    opening = get_object_or_404(openings_for(member), pk=pk)
    scripted = request.headers.get("Accept") == "application/json"
    kind = next((each for each in Kind if each == request.POST.get("kind")), Kind.SCORED)
    own_input = _own_input(request) if kind == Kind.RUN else None
    try:
        first, *more = _handed_in(request, lab_of(opening))
        sent = receive(member, opening, *first, kind, request.POST.get("key", ""), more, own_input)
    except Refused as refusal:
        if scripted:
            response: HttpResponse = JsonResponse({"refusal": str(refusal).replace("`", "")})
        else:
            response = _page_again(request, LabPage(request, opening), refusal)
        response.status_code = refusal.status
        if refusal.retry_seconds:
            response["Retry-After"] = str(refusal.retry_seconds)
        return response
    if kind == Kind.RUN:  # With this query, `answer_waiting_pages` says "not yet".
        query = {"awaiting": sent.pk, "seen": polling.next_poll(request, kind).version}
        return JsonResponse({"run": reverse("run", args=(pk, sent.pk), query=query)})
    repeated = kind == Kind.SCORED and sent.received_at < began
    notice = _("You had submitted this code already. It used no further attempt.") * repeated
    if not scripted:
        if notice:
            messages.info(request, notice)
        return redirect("submission", sent.pk)
    page = LabPage(request, opening)
    update = polling.update(request, "lab", page.poll, page.parts(sent))
    return JsonResponse(update | {"submission": sent.pk, "notice": notice})


def _handed_in(request: Request, lab: Lab) -> list[Upload]:
    if uploads := request.FILES.getlist("file"):
        return [(each.name or "", each.read(limits.FILE_BYTES + 1)) for each in uploads]
    if request.POST.get("language") not in lab.languages:
        raise Refused("file", _("Choose one of this lab's languages."))
    return [(name, text.encode()) for name, text in _typed(request, lab)]


def _typed(request: Request, lab: Lab) -> list[tuple[str, str]]:
    """The editor's files. A lone one needs no name."""
    texts = [*map(_with_plain_line_ends, request.POST.getlist("code"))] or [""]
    names = request.POST.getlist("name")
    if len(names) != len(texts):
        names = [name for name, _text in starter_tabs(lab)[request.POST.get("language", "")]]
    return [*zip(names, texts, strict=False)]


def _own_input(request: Request) -> OwnInput:
    fields = {name: _with_plain_line_ends(request.POST.get(name, "")) for name in request.POST}
    given = {name.partition(":")[2]: fields[name] for name in fields if name.startswith("given:")}
    return OwnInput(fields.get("input", ""), fields.get("argv"), given)


def _with_plain_line_ends(text: str) -> str:
    """A form sends every line's end as CR LF."""
    return text.replace("\r\n", "\n")


def _page_again(request: Request, page: LabPage, refusal: Refused) -> HttpResponse:
    """The lab's page with what was typed, since without a script there is no draft."""
    parts, form = page.parts(), page.form() | {"problem": str(refusal)}
    if (language := request.POST.get("language")) in form["editor"]:
        form |= {"current": language, "tabs": _typed(request, parts["status"].lab)}
    return render(request, "student/lab.html", parts | form | {"poll": page.poll})
