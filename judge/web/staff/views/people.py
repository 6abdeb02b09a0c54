"""The pages of accounts: one at a time, and a whole class from its roster."""

from collections.abc import Sequence

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from judge.errors import UsageError
from judge.gradebook.normalise import tidy
from judge.gradebook.roster import parse_roster
from judge.i18n import _
from judge.web.accounts.throttle import forgive
from judge.web.models import Opening, Request, Role, User
from judge.web.site import LOOPBACK
from judge.web.staff import enrolment
from judge.web.staff.access import DUTIES, STAFF, may_reset
from judge.web.staff.forms import PersonForm, RosterForm
from judge.web.staff.views.common import matches_search, page, paged, search_text
from judge.web.standings import standing
from judge.web.versions import lab_of, readable


def people(request: Request) -> HttpResponse:
    everyone = User.objects.filter(role=Role.STUDENT).order_by("-is_active", "username")
    section, text = request.GET.get("section", ""), search_text(request)
    chosen = [
        each for each in everyone if section in ("", each.section) and matches_search(each, text)
    ]
    return page(
        request,
        "people",
        shown=paged(request, chosen),
        sections=enrolment.sections(),
        section=section,
        search=text,
        waiting=enrolment.without_password().count(),
    )


def team(request: Request) -> HttpResponse:
    members = User.objects.filter(role__in=STAFF).order_by("-is_active", "-role", "username")
    return page(request, "team", members=members, DUTIES=DUTIES)


def person(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(User, pk=pk)
    theirs = Q(section__in=("", found.section)) | Q(pk__in=found.submissions.values("opening"))
    openings = () if found.is_staff else Opening.objects.filter(theirs).order_by("-start")
    rows = [(each, lab_of(each), standing(found, each)) for each in readable(openings)]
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
    """Deactivate students. Their work stays, and a roster that names them brings them back."""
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
    return _slips_page(request, slips, back=reverse("staff:person", args=[person.pk]))


def roster(request: Request) -> HttpResponse:
    form = RosterForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            done = enrolment.enrol(
                parse_roster(file.read(), file.name), form.cleaned_data["section"]
            )
        except UsageError as error:
            form.add_error(None, str(error))
        else:
            waiting = enrolment.without_password().count()
            return page(request, "enrolled", done=done, file_name=file.name, waiting=waiting)
    return page(request, "roster", form=form)


def first_passwords(request: Request) -> HttpResponse:
    """Make first passwords. Whoever has chosen their own keeps it."""
    waiting = enrolment.without_password()
    unused = enrolment.students().filter(must_change_password=True)
    if request.method != "POST":
        counts = {"waiting": waiting.count(), "unused": unused.count()}
        return page(request, "passwords", sections=enrolment.sections(), **counts)
    people = waiting | unused if "again" in request.POST else waiting
    if section := tidy(request.POST.get("section", "")):
        people = people.filter(section=section)
    if slips := enrolment.give_passwords(people):
        return _slips_page(request, slips, back=request.path)
    messages.warning(request, _("These students have their passwords already, so none was made."))
    return redirect("staff:first_passwords")


def _slips_page(request: Request, slips: Sequence[enrolment.Slip], back: str) -> HttpResponse:
    address = settings.SITE.url or request.build_absolute_uri("/").rstrip("/")
    host = request.get_host().rpartition(":")[0].strip("[]") or request.get_host()
    local = not settings.SITE.url and host in LOOPBACK
    return page(request, "slips", slips=slips, site=address, local=local, return_to=back)
