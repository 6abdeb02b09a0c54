"""Which course a request is for, and who the person is in it.

Every route is also under `/courses/<slug>/`. Without that, it is the first course's.
"""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import auth
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import get_script_prefix, set_script_prefix

from judge.web.models import FIRST_COURSE, Member, User

View = Callable[..., HttpResponseBase]
_PREFIX = re.compile(r"/courses/([a-z0-9-]{1,60})/")


def find_member(get_response: Callable[[HttpRequest], HttpResponse]) -> View:
    """Middleware that sets `request.member`, or None. Addresses keep the course's prefix."""

    def middleware(request: Any) -> HttpResponse:
        named, outer = _PREFIX.match(request.path_info), get_script_prefix()
        request.course_slug, request.member = named[1] if named else None, None
        if request.user.is_authenticated:
            own = memberships(request.user)
            request.member = own.filter(course__slug=request.course_slug or FIRST_COURSE).first()
            if request.member:
                request.member.account = request.user
            elif not own.exists():
                auth.logout(request)
        if named:
            request.path_info = request.path_info[named.end() - 1 :]
            set_script_prefix(named[0])
        try:
            return get_response(request)
        finally:
            set_script_prefix(outer)

    return middleware


def memberships(account: User) -> QuerySet[Member]:
    return account.memberships.filter(is_active=True).select_related("course")


def member_required(view: View) -> View:
    """To an outsider, a course looks the same as one that does not exist."""

    @wraps(view)
    def checked(request: Any, **parts: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        if request.member:
            return view(request, **parts)
        if request.path_info in ("/", "/staff/"):
            return redirect("/")
        raise Http404

    return checked
