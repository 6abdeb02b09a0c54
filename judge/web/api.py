"""The JSON API of docs/operating.md, which `labjudge submit` uses.

Clients rely on the keys of its answers: add to them, and change none.
"""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from judge import results
from judge.i18n import _
from judge.policy import Adjusted
from judge.reports import terminal
from judge.reports.adjustments import reason, score_text
from judge.web.addresses import outside_room
from judge.web.membership import memberships
from judge.web.models import Kind, Member, Opening, State, Submission, User
from judge.web.openings import openings_for, window
from judge.web.standings import standing
from judge.web.submitting import receive
from judge.web.tokens import owner_of
from judge.web.uploads import Refused
from judge.web.versions import lab_of, readable
from judge.web.viewing import result_for

_View = Callable[..., HttpResponse]


def _route(*methods: str) -> Callable[[_View], _View]:
    """Require a token. A session will not do, so no other site can make a browser call these.

    The view is given the owner's memberships: all, or the one in the course that the address names.
    """

    def decorate(view: _View) -> _View:
        @csrf_exempt
        @wraps(view)
        def checked(request: HttpRequest, **parts: int) -> HttpResponse:
            scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
            account = owner_of(token.strip()) if scheme.lower() == "bearer" else None
            if account is None:
                message = _("The token is missing, wrong or revoked. Make one on the website.")
                return _error(401, "token", message, {"WWW-Authenticate": "Bearer"})
            if request.method not in methods:
                allowed = ", ".join(methods)
                message = _("This address takes only {methods}.").format(methods=allowed)
                return _error(405, "method", message, {"Allow": allowed})
            if refusal := outside_room(request, account):
                return refusal
            own, slug = memberships(account), getattr(request, "course_slug", None)
            return view(request, account, own.filter(course__slug=slug) if slug else own, **parts)

        return checked

    return decorate


@_route("GET")
def labs(request: HttpRequest, account: User, own: QuerySet[Member]) -> HttpResponse:
    now = timezone.now()
    found = [
        _lab_json(member, opening, now)
        for member in own.order_by("course__ended", "-course")
        for opening in readable(openings_for(member, now))
    ]
    return _json({"user": account.username, "now": now, "labs": found})


@_route("GET", "POST")
def submissions(
    request: HttpRequest, _account: User, own: QuerySet[Member], pk: int
) -> HttpResponse:
    member = get_object_or_404(own, course__openings=pk)
    opening = get_object_or_404(openings_for(member), pk=pk)
    if request.method == "GET":
        theirs = opening.submissions.filter(member=member).exclude(kind=Kind.RUN)
        sent = theirs.defer("content", "result").order_by("pk")
        worth = standing(member, opening).worth
        return _json({"submissions": [_summary_json(each, worth.get(each)) for each in sent]})
    files, kind = request.FILES.getlist("file"), request.POST.get("kind", Kind.SCORED)
    if not files or kind not in (Kind.SCORED, Kind.TRIAL):
        message = _("Send a multipart form with a `file`. Its `kind` may be scored or trial.")
        return _error(400, "form", message)
    first, *more = ((file.name or "", file.read()) for file in files)
    try:
        stored = receive(member, opening, *first, kind, request.POST.get("key", ""), more)
    except Refused as refused:
        wait = {"Retry-After": str(refused.retry_seconds)} if refused.retry_seconds else None
        return _error(refused.status, refused.code, str(refused), wait)
    return _json(_submission_json(member, stored), 201)


@_route("GET")
def submission(
    request: HttpRequest, _account: User, own: QuerySet[Member], pk: int
) -> HttpResponse:
    theirs = Submission.objects.filter(member__in=own).select_related("opening", "member")
    sent = get_object_or_404(theirs.exclude(kind=Kind.RUN).defer("content"), pk=pk)
    return _json(_submission_json(sent.member, sent))


def _error(
    status: int, code: str, message: str, headers: dict[str, str] | None = None
) -> HttpResponse:
    return _json({"error": code, "message": message}, status, headers)


def _json(body: Any, status: int = 200, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(body), "application/json", status, headers=headers)


def _lab_json(member: Member, opening: Opening, now: datetime) -> dict[str, Any]:
    given, time, stands = lab_of(opening), window(member, opening, now), standing(member, opening)
    return {
        "id": opening.pk,
        "course": member.course.slug,
        "lab": given.id,
        "title": given.title,
        "file": given.file,
        "languages": given.languages,
        "hand_in": given.hand_in,
        "state": time.state,
        "start": time.start,
        "end": time.end,
        "attempt_limit": opening.attempt_limit,
        "attempts_used": stands.attempts,
        "counts": opening.counts,
        "score": stands.adjusted.final,
        "max_score": stands.out_of(given),
    }


def _summary_json(submission: Submission, worth: Adjusted | None = None) -> dict[str, Any]:
    return {
        "id": submission.pk,
        "lab_id": submission.opening_id,
        "kind": submission.kind,
        "file": submission.file_name,
        "received_at": submission.received_at,
        "state": State.RUNNING.value if submission.awaits_hints else submission.state,
        "score": submission.score,
        "final_score": worth and worth.final,
        "fails_unscored": submission.fails_unscored,
    }


def _submission_json(viewer: Member, submission: Submission) -> dict[str, Any]:
    """A submission with its result, and the text that `check` would print for it."""
    result = result_for(viewer, submission)
    if result is None:
        return _summary_json(submission) | {"result": None, "report": None}
    lines = list(terminal.report(result, terminal.Colours()))
    if submission.kind == Kind.TRIAL and result.score is not None:
        lines[-1] = _("The examples give no score. Submit your code to get one.")
    worth = standing(viewer, submission.opening).worth.get(submission)
    if worth and worth.why:
        final = _("It is worth {score}.").format(score=score_text(worth.final))
        lines.append(f"{reason(worth.why)} {final}")
    encoded = msgspec.Raw(results.encode(result))
    return _summary_json(submission, worth) | {"result": encoded, "report": "\n".join(lines)}


app_name = "api"
urlpatterns = [
    path("labs", labs, name="labs"),
    path("labs/<int:pk>/submissions", submissions, name="submissions"),
    path("submissions/<int:pk>", submission, name="submission"),
]
