"""What holds for every request."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import translation

from judge.i18n import LANGUAGES, _, speaking
from judge.web import limits

_View = Callable[[HttpRequest], HttpResponse]
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_MOST_DRAINED_MB = 200


def content_policy(get_response: _View) -> _View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
        # After a logout, the Back button must not show the next student anything.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def readers_language(get_response: _View) -> _View:
    """The account's choice, else the cookie's, else the browser's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        code = getattr(request.user, "language", "")
        if code not in LANGUAGES:
            code = translation.get_language_from_request(request)
        with speaking(code), translation.override(code):
            return get_response(request)

    return middleware


def request_size(get_response: _View) -> _View:
    """Django bounds a form's fields, but not its files."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = str(request.META.get("CONTENT_LENGTH") or "0")
        if not length.isdecimal() or int(length[:20]) <= limits.REQUEST_BYTES:
            return get_response(request)
        # A browser that is cut off while it sends shows its own error in place of ours.
        for _each in range(_MOST_DRAINED_MB):
            if not request.read(limits.MB):
                break
        text = _("A submission may be {file} MB, and any other upload {other} MB.").format(
            file=limits.FILE_BYTES // limits.MB, other=10
        )
        if request.path.startswith("/api/"):
            return JsonResponse({"error": "size", "message": text}, status=413)
        page = {"status": 413, "title": _("That is too large"), "text": text, "return_to": "/"}
        return render(request, "web/error.html", page, status=413)

    return middleware
