"""The accounts, one at a time."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from judge.i18n import _
from judge.web.accounts.throttle import forgive
from judge.web.models import Opening, Role, User
from judge.web.staff import enrolment
from judge.web.staff.access import DUTIES, STAFF, Request, may_reset
from judge.web.staff.forms.people import PersonForm
from judge.web.staff.views.common import is_sought, page, paged, slips_page, sought
from judge.web.standings import standing
from judge.web.versions import lab_of


def people(request: Request) -> HttpResponse:
    everyone = User.objects.filter(role=Role.STUDENT).order_by("-is_active", "username")
    section, text = request.GET.get("section", ""), sought(request)
    chosen = [each for each in everyone if section in ("", each.section) and is_sought(each, text)]
    return page(
        request,
        "people",
        shown=paged(request, chosen),
        sections=enrolment.sections(),
        section=section,
        sought=text,
        waiting=enrolment.without_password().count(),
    )


def team(request: Request) -> HttpResponse:
    members = User.objects.filter(role__in=STAFF).order_by("-is_active", "-role", "username")
    return page(request, "team", members=members, DUTIES=DUTIES)


def person(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(User, pk=pk)
    theirs = Q(section__in=("", found.section)) | Q(pk__in=found.submissions.values("opening"))
    openings = () if found.is_staff else Opening.objects.filter(theirs).order_by("-start")
    rows = [(each, lab_of(each), standing(found, each)) for each in openings]
    return page(request, "person", person=found, rows=rows, resets=may_reset(request.user, found))


@transaction.atomic
def add_person(request: Request) -> HttpResponse:
    new = User(role=Role.ASSISTANT if request.GET.get("role") == "assistant" else Role.STUDENT)
    form = PersonForm(request.POST or None, new, request.user)
    if not form.is_valid():
        return page(request, "edit", form=form, person=new, DUTIES=DUTIES)
    form.save()
    return _new_password(request, new)


def edit_person(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(User, pk=pk)
    form = PersonForm(request.POST or None, found, request.user)
    if not form.is_valid():
        return page(request, "edit", form=form, person=found, DUTIES=DUTIES)
    form.save()
    messages.success(request, _("The changes are saved."))
    return redirect("staff:person", pk)


def reset_password(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(User, pk=pk)
    if not may_reset(request.user, found):
        raise PermissionDenied
    return _new_password(request, found)


def remove(request: Request) -> HttpResponse:
    """Students who have left. Their work stays, and a roster that names them brings them back."""
    wanted = set(request.POST.get("students", "").split())
    leaving = [each for each in enrolment.students() if str(each.pk) in wanted]
    for each in leaving:
        each.is_active = False
    User.objects.bulk_update(leaving, ["is_active"], batch_size=200)
    messages.success(request, _("Students removed: {count}.").format(count=len(leaving)))
    return redirect("staff:people")


def _new_password(request: Request, person: User) -> HttpResponse:
    slips = enrolment.give_passwords(User.objects.filter(pk=person.pk))
    forgive(person.username)
    return slips_page(request, slips, back=reverse("staff:person", args=[person.pk]))
