"""Who may open a staff page. urls.py gives every route one of these."""

from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed
from django.urls import reverse

from judge.i18n import N_
from judge.web import errors
from judge.web.accounts.control import resettable_by
from judge.web.membership import View, member_required
from judge.web.models import Member, Request, Role

_AFTER_THE_TERM = ("downloads", "course_settings", "new_term")
"""The forms that still work then."""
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
    (N_("Mark by hand, add a deduction, and answer a second look"), STAFF),
    (N_("Change a rubric, or release its marks"), INSTRUCTORS),
    (N_("Open, change or end a lab"), INSTRUCTORS),
    (N_("Override a score, or rejudge"), INSTRUCTORS),
    (N_("Download scores and submissions"), INSTRUCTORS),
    (N_("Import a roster, print first passwords, add or change people"), INSTRUCTORS),
)


def guarded(view: View, roles: tuple[Role, ...], methods: tuple[str, ...]) -> View:
    @member_required
    def inside(request: Request, **parts: Any) -> HttpResponseBase:
        if request.member.role not in roles:
            raise PermissionDenied
        if request.method not in methods:
            return HttpResponseNotAllowed(methods)
        changes = request.method == "POST" and view.__name__ not in _AFTER_THE_TERM
        if changes and request.member.course.ended:
            return errors.term_over(request)
        return view(request, **parts)

    @wraps(view)
    def guard(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if request.user.is_authenticated or "GET" in methods:
            return inside(request, **parts)
        # A login cannot send the form again, and its address has no page.
        return redirect_to_login(reverse("staff:home"))

    return guard


def may_reset(viewer: Member, person: Member) -> bool:
    """Whether `viewer` may reset this password. One's own is changed by giving the old one."""
    return person.is_active and resettable_by(viewer).filter(pk=person.account_id).exists()
