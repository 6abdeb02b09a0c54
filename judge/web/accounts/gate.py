"""What stands between a request and its page: the login, and then a password of one's own."""

from collections.abc import Callable

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from judge.web.models import User

_View = Callable[[HttpRequest], HttpResponse]
_STILL_OPEN = ("password", "login", "logout", "language")


def viewer(request: HttpRequest) -> User:
    """For a view behind `login_required`."""
    assert isinstance(request.user, User)
    return request.user


def first_password(get_response: _View) -> _View:
    """Whoever was given their password chooses another before anything else."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (
            not request.path.startswith("/api/")
            and getattr(request.user, "must_change_password", False)
            and request.path not in map(reverse, _STILL_OPEN)
        ):
            return redirect_to_login(_way_back(request), reverse("password"))
        response = get_response(request)
        if request.method != "POST" or request.path == reverse("language"):
            return response
        if response.get("Location", "").startswith(reverse("login") + "?"):
            return redirect_to_login(_way_back(request))
        return response

    return middleware


def _way_back(request: HttpRequest) -> str:
    """A form's own address may take nothing but a POST, so go back to the page that held it."""
    if request.method != "POST":
        return request.get_full_path()
    site, page = request.build_absolute_uri("/"), request.headers.get("Referer", "")
    return "/" + page.removeprefix(site) if page.startswith(site) else reverse("home")
