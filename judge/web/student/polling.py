"""The server's half of live.js: a page asks its own address whether anything has changed.

A room asks all at once, so the usual answer is empty and renders no template.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any

from django.core.signing import BadSignature, Signer
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from msgspec import Struct

from judge.i18n import language
from judge.web.models import Request, State, Submission

IDLE_SECONDS = 20
_AT_THE_FRONT = 3
_LONGEST_PACE = 10
_FURTHEST = 100
_RESULTS_A_SECOND = 25
_SALT = "labjudge.poll"
_View = Callable[[HttpRequest], HttpResponse]


class Poll(Struct, frozen=True):
    """What a page needs for its next poll."""

    version: str
    pace: int = IDLE_SECONDS
    """The seconds after which to ask again."""
    awaiting: int | None = None
    """The submission whose score is next."""
    explaining: int | None = None
    """Or one that has its score, and whose hints are next."""


def stamp(*facts: object) -> str:
    return sha256(repr((language(), facts)).encode()).hexdigest()[:16]


def next_poll(request: Request, facts: object, shown: Sequence[Submission] = ()) -> Poll:
    """`facts` are all that the page's changing parts depend on. It has the results of `shown`."""
    # A new login has a new token for its forms, which pages that are still open must fetch.
    member = request.member.pk
    version = Signer(salt=_SALT).sign(f"{member}.{stamp(request.META.get('CSRF_COOKIE'), facts)}")
    for pk in [each.pk for each in shown if not each.graded_at][-1:]:
        return Poll(version, _pace(member, pk) or 1, awaiting=pk)
    if shown and shown[-1].awaits_hints:
        return Poll(version, _pace_of_hints(member, shown[-1].pk) or 1, explaining=shown[-1].pk)
    return Poll(version)


def answer_waiting_pages(get_response: _View) -> _View:
    """Middleware that answers "not yet" from one query: the signed version says who is asking."""

    def middleware(request: HttpRequest) -> HttpResponse:
        for name, pace_of in (("awaiting", _pace), ("explaining", _pace_of_hints)):
            if pk := number(request.GET.get(name, "")):
                with suppress(BadSignature):
                    member = Signer(salt=_SALT).unsign(request.GET.get("seen", "")).split(".")[0]
                    if pace := pace_of(int(member), pk):
                        return _nothing_new(pace)
        return get_response(request)

    return middleware


def unchanged(request: Request, poll: Poll) -> HttpResponse | None:
    return _nothing_new(poll.pace) if request.GET.get("seen") == poll.version else None


def respond(request: Request, name: str, poll: Poll, page: dict[str, Any]) -> HttpResponse:
    if "seen" in request.GET:
        return JsonResponse(update(request, name, poll, page))
    return render(request, f"student/{name}.html", page | {"poll": poll})


def update(request: Request, name: str, poll: Poll, page: dict[str, Any]) -> dict[str, Any]:
    return {
        "version": poll.version,
        "pace": poll.pace,
        "awaiting": poll.awaiting,
        "explaining": poll.explaining,
        "user": request.user.username,
        "csrf": get_token(request),
        "html": render_to_string(f"student/{name}_update.html", page, request),
    }


def number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 19 else None


def _pace(member: int, awaiting: int) -> int | None:
    """The seconds to the next poll, more the further back it waits; None if it is not waiting."""
    line = Submission.objects.filter(
        Q(pk=awaiting) | Q(pk__lt=awaiting, lane=Submission.Lane.QUICK),
        state__in=(State.QUEUED, State.RUNNING),
        graded_at=None,
    )
    ahead = list(line.order_by("-pk").values_list("pk", "member")[:_FURTHEST])
    if ahead[:1] != [(awaiting, member)]:
        return None
    return 1 + len(ahead) // _RESULTS_A_SECOND


def _pace_of_hints(member: int, pk: int) -> int | None:
    line = Submission.objects.filter(state=State.DONE, lane=Submission.Lane.FEEDBACK)
    own = Count("pk", filter=Q(pk=pk, member=member))
    counts = line.aggregate(own=own, all=Count("pk"))
    if not counts["own"]:
        return None
    return 1 if counts["all"] <= _AT_THE_FRONT else min(_LONGEST_PACE, 3 + counts["all"] // 10)


def _nothing_new(pace: int) -> HttpResponse:
    return HttpResponse(status=204, headers={"Retry-After": str(pace)})
