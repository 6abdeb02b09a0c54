"""The routes of docs/operating.md."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from judge.i18n import _
from judge.web.api import shapes
from judge.web.models import Kind, Submission, User
from judge.web.openings import openings_for
from judge.web.receiving import Refused, receive
from judge.web.tokens import owner_of

_View = Callable[..., HttpResponse]


def _route(*methods: str) -> Callable[[_View], _View]:
    """A session never opens these, so no other site can make a browser use them."""

    def decorate(view: _View) -> _View:
        @csrf_exempt
        @wraps(view)
        def checked(request: HttpRequest, **parts: int) -> HttpResponse:
            scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
            user = owner_of(token.strip()) if scheme.lower() == "bearer" else None
            if user is None:
                message = _("The token is missing, wrong or revoked. Make one on the website.")
                return _error(401, "token", message, {"WWW-Authenticate": "Bearer"})
            if request.method not in methods:
                allowed = ", ".join(methods)
                message = _("This address takes only {methods}.").format(methods=allowed)
                return _error(405, "method", message, {"Allow": allowed})
            return view(request, user, **parts)

        return checked

    return decorate


@_route("GET")
def labs(request: HttpRequest, user: User) -> HttpResponse:
    now = timezone.now()
    found = [shapes.lab(user, opening, now) for opening in openings_for(user, now)]
    return _json({"user": user.username, "now": now, "labs": found})


@_route("GET", "POST")
def submissions(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    opening = get_object_or_404(openings_for(user), pk=pk)
    if request.method == "GET":
        own = opening.submissions.filter(user=user).defer("content", "result").order_by("pk")
        return _json({"submissions": [shapes.brief(each) for each in own]})
    files, kind = request.FILES.getlist("file"), request.POST.get("kind", Kind.SCORED)
    if len(files) != 1 or kind not in Kind.values:
        message = _("Send a multipart form with one `file`. Its `kind` may be scored or trial.")
        return _error(400, "form", message)
    name, key = files[0].name or "", request.POST.get("key", "")
    try:
        stored = receive(user, opening, name, files[0].read(), kind, key)
    except Refused as refused:
        wait = {"Retry-After": str(refused.retry_seconds)} if refused.retry_seconds else None
        return _error(refused.status, refused.code, str(refused), wait)
    return _json(shapes.whole(user, stored), 201)


@_route("GET")
def submission(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    own = Submission.objects.filter(user=user).select_related("opening").defer("content")
    return _json(shapes.whole(user, get_object_or_404(own, pk=pk)))


def _error(
    status: int, code: str, message: str, headers: dict[str, str] | None = None
) -> HttpResponse:
    return _json({"error": code, "message": message}, status, headers)


def _json(body: Any, status: int = 200, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(body), "application/json", status, headers=headers)
