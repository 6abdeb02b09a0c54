"""Whoever logs in with a password that was given to them chooses their own before anything else."""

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
    def middleware(request: HttpRequest) -> HttpResponse:
        if (
            not request.path.startswith("/api/")
            and getattr(request.user, "must_change_password", False)
            and request.path not in map(reverse, _STILL_OPEN)
        ):
            return redirect_to_login(request.get_full_path(), reverse("password"))
        return get_response(request)

    return middleware
