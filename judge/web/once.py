"""Middleware that does what a form asks for once, however often the form is sent.

Each page's forms carry a random key. The first request with that key and those values is carried
out, and any other gets the same redirect and messages.
"""

import secrets
import time
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.backends.utils import csrf_input
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.html import format_html
from django.utils.safestring import SafeString

from judge.web.lab_check import TRY_SECONDS
from judge.web.middleware import ACCOUNT_PAGES
from judge.web.models import SentForm

FIELD = "once"
_KEPT = timedelta(days=1)
_LOST_AFTER = timedelta(seconds=TRY_SECONDS + 30)
"""By then the first request has ended, or its process has."""
_View = Callable[[HttpRequest], HttpResponse]


def form_keys(request: HttpRequest) -> dict[str, Any]:
    """A context processor: the key goes with the CSRF token, so that no form can lack it."""

    def both() -> SafeString:
        hidden = '{}<input type="hidden" name="{}" value="{}">'
        return format_html(hidden, csrf_input(request), FIELD, secrets.token_hex(16))

    return {"csrf_input": lazy(both, SafeString)()}


def is_script(request: HttpRequest) -> bool:
    """Whether a form comes from no page of ours. A script reads the answer, and reloads nothing."""
    return FIELD not in request.POST


def send_once(get_response: _View) -> _View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not (key := _key(request)):
            return get_response(request)
        if first := _first_answer(key):
            for level, text in first.messages:
                messages.add_message(request, level, text)
            return HttpResponseRedirect(first.location)
        response, own = get_response(request), SentForm.objects.filter(key=key)
        if response.status_code != 302:  # It was refused or asked about, and may be sent again.
            own.delete()
            return response
        storage: Any = messages.get_messages(request)
        said = [(each.level, str(each)) for each in storage]
        storage.used = False
        own.update(location=response["Location"], messages=said)
        return response

    return middleware


def _key(request: HttpRequest) -> str:
    if request.method != "POST" or not request.user.is_authenticated:
        return ""
    # Those pages answer with cookies, which a second answer would lack.
    if is_script(request) or request.FILES or request.path in map(reverse, ACCOUNT_PAGES):
        return ""
    sent = request.user.pk, request.get_full_path(), sorted(request.POST.lists())
    return sha256(ascii(sent).encode()).hexdigest()


def _first_answer(key: str) -> SentForm | None:
    """The answer to an earlier request, which is waited for; or None, and the key is taken."""
    while True:
        now = timezone.now()
        lost = SentForm.objects.filter(location="", at__lt=now - _LOST_AFTER)
        (lost | SentForm.objects.filter(at__lt=now - _KEPT)).delete()
        first, new = SentForm.objects.get_or_create(key=key)
        if new or first.location:
            return None if new else first
        time.sleep(0.1)
