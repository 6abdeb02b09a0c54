"""Limit how often a password may be guessed.

A whole room has one address, so no rule refuses an account that has had no failures of its own.
"""

import math
import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from msgspec import Struct

from judge.i18n import ngettext
from judge.web.models import LoginFailure

_COOKIE = "labjudge_browser"
_HALF = 32
"""A record's `source` is a digest of the address, then one of the browser, each this long."""


class _Rule(Struct, frozen=True):
    most: int
    within: timedelta
    shared: int
    """How much of `source` two failures on an account have in common, to count together."""


# A classmate who tries someone's id is stopped by this, long before it costs the owner anything.
BROWSER = _Rule(5, timedelta(minutes=5), 2 * _HALF)
ADDRESS = _Rule(15, timedelta(minutes=5), _HALF)
# More than one address can reach, so nobody locks an account from a single place.
ANYWHERE = _Rule(60, timedelta(minutes=15), 0)
# Stands in for ADDRESS where one address is trying its way through the whole class.
SWEEPING = _Rule(3, timedelta(minutes=5), _HALF)
SWEEP_FAILURES = 300


class Throttled(Exception):
    def __init__(self, seconds: int) -> None:
        minutes = math.ceil(seconds / 60)
        message = ngettext(
            "Too many wrong passwords for this account. Try again in {minutes} minute, "
            "or ask your instructor for a new password.",
            "Too many wrong passwords for this account. Try again in {minutes} minutes, "
            "or ask your instructor for a new password.",
            minutes,
        )
        super().__init__(message.format(minutes=minutes))
        self.seconds = seconds


def begin_guess(request: HttpRequest, username: str) -> LoginFailure:
    """Count a guess as wrong until `guessed_right`, so that guesses sent together gain nothing."""
    now = timezone.now()
    guess = LoginFailure(username=_account(username), at=now)
    if known := request.get_signed_cookie(_COOKIE, "", salt=guess.username):
        guess.source, rules = _digest(known) * 2, [BROWSER]
    else:
        address = _digest(_client_address(request))
        guess.source = address + _digest(request.META.get("CSRF_COOKIE", ""))
        nearby = LoginFailure.objects.filter(
            at__gt=now - SWEEPING.within, source__startswith=address
        )
        rules = [BROWSER, SWEEPING if nearby.count() >= SWEEP_FAILURES else ADDRESS, ANYWHERE]
    if not (wait := _wait(guess, rules, now)):
        guess.save()
        if not (wait := _wait(guess, rules, now)):
            return guess
        guess.delete()
    raise Throttled(wait)


def guessed_right(guess: LoginFailure) -> None:
    """Forget this browser's failures on the account, and all that are too old to count."""
    own = LoginFailure.objects.filter(username=guess.username, source=guess.source)
    (own | LoginFailure.objects.filter(at__lt=guess.at - ANYWHERE.within)).delete()


def remember_browser(response: HttpResponse, username: str) -> None:
    """Mark this browser as the owner's, so that guesses from anywhere else do not lock it out."""
    response.set_signed_cookie(
        _COOKIE,
        secrets.token_hex(16),
        salt=_account(username),
        max_age=timedelta(days=180),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def forgive(username: str) -> None:
    LoginFailure.objects.filter(username=_account(username)).delete()


def _wait(guess: LoginFailure, rules: list[_Rule], now: datetime) -> int:
    earlier = LoginFailure.objects.filter(username=guess.username, at__gt=now - ANYWHERE.within)
    if guess.pk:
        earlier = earlier.filter(pk__lt=guess.pk)
    failures = list(earlier.order_by("-at").values_list("source", "at"))
    free = now
    for rule in rules:
        times = [at for source, at in failures if source.startswith(guess.source[: rule.shared])]
        if len(times) >= rule.most:
            free = max(free, times[rule.most - 1] + rule.within)
    return math.ceil((free - now).total_seconds())


def _account(username: str) -> str:
    """A digest in place of the name: people type their password into that field by mistake."""
    return _digest(username.casefold())


def _digest(text: str) -> str:
    return salted_hmac("labjudge.throttle", text, algorithm="sha256").hexdigest()[:_HALF]


def _client_address(request: HttpRequest) -> str:
    """Behind the HTTPS proxy, the address that it added: those before it are the client's words."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SITE.https else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR", ""))
