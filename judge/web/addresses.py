"""Where a request comes from, and the labs that only a room's computers may use."""

import re
from collections.abc import Callable
from ipaddress import (
    IPv4Network,
    IPv6Network,
    ip_address,
    ip_network,
    summarize_address_range,
)
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from judge.errors import UsageError
from judge.i18n import _
from judge.web import errors
from judge.web.membership import memberships
from judge.web.models import Opening, Role, User
from judge.web.openings import is_over, openings_for

_OF_A_LAB = re.compile(r"/(?:api/v1/)?(labs|submissions)/0*([0-9]{1,18})(?:/|$)")
_View = Callable[[HttpRequest], HttpResponse]


def client_address(request: HttpRequest) -> str:
    """Behind the HTTPS proxy, the address that it added: those before it are the client's words."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SITE.https else ""
    address = forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR", ""))
    return address.removeprefix("::ffff:")


def networks(text: str) -> list[IPv4Network | IPv6Network]:
    """Read addresses, networks and ranges, with any usual separator between them."""
    found: list[IPv4Network | IPv6Network] = []
    for word in re.findall(r"[^\s,;]+", re.sub(r"\s*[-\N{EN DASH}]\s*", "-", text)):
        first, dash, last = word.partition("-")
        try:
            if dash:
                found += summarize_address_range(ip_address(first), ip_address(last))
            else:
                found.append(ip_network(word, strict=False))
        except (ValueError, TypeError):
            message = _("`{word}` is no address. Write 10.1.2.3, 10.1.2.0/24 or 10.1.2.3-10.1.2.9.")
            raise UsageError(message.format(word=word[:60])) from None
    return found


def outside_room(request: HttpRequest, account: User) -> HttpResponse | None:
    """The refusal for a student who asks for anything of a running lab from outside its room."""
    if not (route := _OF_A_LAB.match(request.path_info)):
        return None
    which = {"pk" if route[1] == "labs" else "submissions": int(route[2])}
    for opening in Opening.objects.filter(**which, addresses__gt=""):
        address = client_address(request)
        if _is_in(address, opening.addresses) or is_over(opening):
            return None
        own = memberships(account).filter(course=opening.course_id, role=Role.STUDENT)
        if any(openings_for(member).contains(opening) for member in own):
            return errors.wrong_room(request, address)
    return None


def _is_in(address: str, allowed: str) -> bool:
    try:
        return any(ip_address(address) in each for each in networks(allowed))
    except ValueError:
        return False


def keep_to_room(get_response: _View) -> _View:
    """Middleware, so that no page of a lab can lack the check. The API checks a token's owner."""

    def middleware(request: Any) -> HttpResponse:
        return (request.member and outside_room(request, request.user)) or get_response(request)

    return middleware
