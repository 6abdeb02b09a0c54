"""A course's name, the end of its term, and the start of the next."""

import re
from itertools import count

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify

from judge.i18n import _
from judge.web.models import Course, Member, Request
from judge.web.staff.access import STAFF
from judge.web.staff.forms import CourseForm, TermForm
from judge.web.staff.views.common import page


def course_settings(request: Request) -> HttpResponse:
    course = request.member.course
    form = CourseForm(request.POST or None, course)
    if not form.is_valid():
        return _page(request, form=form)
    Course.objects.filter(pk=course.pk).update(**form.cleaned_data)
    messages.success(request, _("The changes are saved."))
    return redirect("staff:course_settings")


@transaction.atomic
def new_term(request: Request) -> HttpResponse:
    old, form = (
        Course.objects.select_for_update().get(pk=request.member.course_id),
        TermForm(request.POST),
    )
    if Course.objects.filter(previous=old).exists():
        form.add_error(None, _("The next term has been started already."))
    if not form.is_valid():
        return _page(request, form=form, term_form=form)
    term = form.cleaned_data["name"]
    new = Course.objects.create(
        slug=_free_slug(old, term), title=old.title, term=term, folder=old.folder, previous=old
    )
    team = old.members.filter(role__in=STAFF, is_active=True)
    kept = team.values("account_id", "username", "name", "email", "role", "sections")
    Member.objects.bulk_create(Member(course=new, **each) for each in kept)
    messages.success(request, _("The new term has begun. Import its roster."))
    return redirect(new.address)


def _free_slug(course: Course, term: str) -> str:
    while course.previous:
        course = course.previous
    stem = re.sub("[_-]+", "-", slugify(f"{course.slug[:30]} {term[:20]}"))[:55]
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not Course.objects.filter(slug=name).exists())


def _page(request: Request, **sent: object) -> HttpResponse:
    course = request.member.course
    forms = {
        "course_form": sent["form"] if "term_form" not in sent else CourseForm(None, course),
        "term_form": None if Course.objects.filter(previous=course).exists() else TermForm(),
        "return_to": reverse("staff:course_settings"),
    }
    return page(request, "course", **forms | sent)
