"""Limit how often a password may be guessed.

A whole room has one address, so no rule refuses an account that has had no failures of its own.
Ids that are nobody's count together, so that they cost the server little.
"""

import math
import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from msgspec import Struct

from judge.i18n import _, ngettext
from judge.web.addresses import client_address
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
MADE_UP = _Rule(50, timedelta(minutes=5), _HALF)
_NOBODY = "nobody"


class Throttled(Exception):
    def __init__(self, seconds: int, message: str) -> None:
        super().__init__(message)
        self.seconds = seconds


def begin_guess(request: HttpRequest, username: str) -> LoginFailure:
    """Count a guess as wrong until `guessed_right`, so that guesses sent together gain nothing."""
    now = timezone.now()
    guess = LoginFailure(username=_account(username), at=now)
    if known := request.get_signed_cookie(_COOKIE, "", salt=guess.username):
        guess.source, rules = _digest(known) * 2, [BROWSER]
    else:
        address = _digest(client_address(request))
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
    minutes = math.ceil(wait / 60)
    message = ngettext(
        "Too many wrong passwords for this account. Try again in {minutes} minute, "
        "or ask your instructor for a new password.",
        "Too many wrong passwords for this account. Try again in {minutes} minutes, "
        "or ask your instructor for a new password.",
        minutes,
    )
    raise Throttled(wait, message.format(minutes=minutes))


def count_made_up(request: HttpRequest) -> None:
    """Count a login with an id that is nobody's. Past the limit, no password is hashed for one."""
    now = timezone.now()
    guess = LoginFailure(username=_NOBODY, source=_digest(client_address(request)), at=now)
    if wait := _wait(guess, [MADE_UP], now):
        raise Throttled(wait, _("Too many unknown ids were tried from here. Check your id."))
    LoginFailure.objects.filter(at__lt=now - ANYWHERE.within).delete()
    guess.save()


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
    free = now
    for rule in rules:
        alike = earlier.filter(source__startswith=guess.source[: rule.shared]).order_by("-at")
        for at in alike.values_list("at", flat=True)[rule.most - 1 : rule.most]:
            free = max(free, at + rule.within)
    return math.ceil((free - now).total_seconds())


def _account(username: str) -> str:
    """A digest in place of the name: people type their password into that field by mistake."""
    return _digest(username.casefold())


def _digest(text: str) -> str:
    return salted_hmac("labjudge.throttle", text, algorithm="sha256").hexdigest()[:_HALF]
