"""Who may open a staff page. urls.py gives every route one of these."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed
from django.urls import reverse

from judge.i18n import N_
from judge.web.models import Role, User

View = Callable[..., HttpResponseBase]
STAFF = (Role.ASSISTANT, Role.INSTRUCTOR)
INSTRUCTORS = (Role.INSTRUCTOR,)

ROLES = {
    Role.STUDENT: N_("Student"),
    Role.ASSISTANT: N_("Assistant"),
    Role.INSTRUCTOR: N_("Instructor"),
}
DUTIES = (
    (N_("Watch the board and read any submission, with its hidden inputs"), STAFF),
    (N_("Try a lab before it starts"), STAFF),
    (N_("Give a student extra time before the lab is over"), STAFF),
    (N_("Reset a student's password"), STAFF),
    (N_("Open, change or end a lab"), INSTRUCTORS),
    (N_("Override a score, or rejudge"), INSTRUCTORS),
    (N_("Download scores and submissions"), INSTRUCTORS),
    (N_("Import a roster, print first passwords, add or change people"), INSTRUCTORS),
)


def guarded(view: View, roles: tuple[Role, ...], methods: tuple[str, ...]) -> View:
    @wraps(view)
    def guard(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if not isinstance(request.user, User):
            # A login cannot send the form again, and its address may have no page.
            return redirect_to_login(
                request.get_full_path() if "GET" in methods else reverse("staff:home")
            )
        if request.user.role not in roles:
            raise PermissionDenied
        if request.method not in methods:
            return HttpResponseNotAllowed(methods)
        return view(request, **parts)

    return guard


def may_reset(viewer: User, person: User) -> bool:
    """Whether `viewer` may reset this password. One's own is changed by giving the old one."""
    return person.is_active and person != viewer and (viewer.is_instructor or not person.is_staff)
