"""Middleware: what is done for every request."""

from collections.abc import Callable

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin

from judge.i18n import LANGUAGES, speaking
from judge.web import errors, limits
from judge.web.versions import UnreadableVersion

_View = Callable[[HttpRequest], HttpResponse]
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
ACCOUNT_PAGES = ("password", "login", "logout", "language")


def content_policy(get_response: _View) -> _View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
        # After a logout, the Back button must not show the next student anything.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def readers_language(get_response: _View) -> _View:
    """Answer in the account's language, else the cookie's, else the browser's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        code = getattr(request.user, "language", "")
        if code not in LANGUAGES:
            code = translation.get_language_from_request(request)
        with speaking(code), translation.override(code):
            return get_response(request)

    return middleware


def request_size(get_response: _View) -> _View:
    """Refuse a request that is too large. Django bounds a form's fields, but not its files."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = str(request.META.get("CONTENT_LENGTH") or "0")
        if not length.isdecimal() or int(length[:20]) <= limits.REQUEST_BYTES:
            return get_response(request)
        return errors.too_large(request)

    return middleware


def require_own_password(get_response: _View) -> _View:
    """Have whoever was given their password choose another before anything else."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (
            not request.path_info.startswith("/api/")
            and getattr(request.user, "must_change_password", False)
            and request.path not in map(reverse, ACCOUNT_PAGES)
        ):
            return redirect_to_login(way_back(request), reverse("password"))
        response = get_response(request)
        if request.method != "POST" or request.path == reverse("language"):
            return response
        if response.get("Location", "").startswith(reverse("login") + "?"):
            return redirect_to_login(way_back(request))
        return response

    return middleware


class UnreadableLabPage(MiddlewareMixin):
    """Answers with an error page where a view needs a stored version that cannot be read."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        unreadable = isinstance(error, UnreadableVersion)
        return errors.unreadable_lab(request, error) if unreadable else None


def way_back(request: HttpRequest) -> str:
    """The page to return to: for a form, the one that held it, as its own may take only a POST."""
    if request.method != "POST":
        return request.get_full_path()
    site, page = request.build_absolute_uri("/"), request.headers.get("Referer", "")
    return "/" + page.removeprefix(site) if page.startswith(site) else reverse("home")
