"""The pages of accounts: one at a time, and a whole class from its roster."""

import msgspec
from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from judge.errors import UsageError
from judge.gradebook.normalise import tidy
from judge.gradebook.roster import Roster, parse_roster
from judge.i18n import _
from judge.web.accounts.control import resettable_by
from judge.web.accounts.new_secrets import derive, is_fresh, new_key
from judge.web.accounts.throttle import forgive
from judge.web.models import Course, Member, Request, Role, User
from judge.web.once import is_script
from judge.web.openings import openings_for
from judge.web.site import LOOPBACK
from judge.web.staff import enrolment
from judge.web.staff.access import DUTIES, STAFF, may_reset
from judge.web.staff.forms import PersonForm, RosterForm
from judge.web.staff.roster_import import carry_out, plan_import
from judge.web.staff.views.common import matches_search, page, paged, search_text
from judge.web.standings import standing
from judge.web.versions import lab_of, readable

_UPLOAD = "labjudge.roster"


class _Upload(msgspec.Struct, frozen=True):
    """A roster that waits for a yes. The page carries it, so the server keeps nothing."""

    roster: Roster
    section: str
    file_name: str


def people(request: Request) -> HttpResponse:
    everyone = _people(request).filter(role=Role.STUDENT).order_by("-is_active", "username")
    section, text = request.GET.get("section", ""), search_text(request)
    chosen = [
        each for each in everyone if section in ("", each.section) and matches_search(each, text)
    ]
    return page(
        request,
        "people",
        shown=paged(request, chosen),
        sections=enrolment.sections(request.member),
        section=section,
        search=text,
        enrolled=sum(each.is_active for each in chosen),
        waiting=enrolment.without_password(request.member).count(),
    )


def team(request: Request) -> HttpResponse:
    members = _people(request).filter(role__in=STAFF).order_by("-is_active", "-role", "username")
    return page(request, "team", members=members, DUTIES=DUTIES)


def person(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(_people(request), pk=pk)
    theirs = Q(section__in=("", found.section)) | Q(pk__in=openings_for(found))
    openings = () if found.is_staff else openings_for(request.member).filter(theirs)
    return page(
        request,
        "person",
        person=found,
        rows=[(each, lab_of(each), standing(found, each)) for each in readable(openings)],
        resets=may_reset(request.member, found),
        moves=found.enrolment_changes.select_related("author").order_by("-at", "-pk"),
    )


@transaction.atomic
def add_person(request: Request) -> HttpResponse:
    role = Role.ASSISTANT if request.GET.get("role") == "assistant" else Role.STUDENT
    new = Member(course=request.member.course, role=role)
    form = PersonForm(request.POST or None, new, request.member)
    if not form.is_valid():
        return page(request, "edit", form=form, person=new, DUTIES=DUTIES)
    if form.save():
        return _new_password(request, new)
    messages.success(request, _("They have an account from another course, and log in as before."))
    return redirect("staff:person", new.pk)


@transaction.atomic
def edit_person(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(_people(request), pk=pk)
    form = PersonForm(request.POST or None, found, request.member)
    if not form.is_valid():
        return page(request, "edit", form=form, person=found, DUTIES=DUTIES)
    form.save()
    messages.success(request, _("The changes are saved."))
    return redirect("staff:person", pk)


def reset_password(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(_people(request), pk=pk)
    if not may_reset(request.member, found):
        raise PermissionDenied
    return _new_password(request, found)


@transaction.atomic
def remove(request: Request) -> HttpResponse:
    """Deactivate students. Their work stays, and a roster that names them brings them back."""
    wanted = set(request.POST.get("students", "").split())
    leaving = [each for each in enrolment.students(request.member) if str(each.pk) in wanted]
    enrolment.remove(leaving, request.member)
    messages.success(request, _("Students removed: {count}.").format(count=len(leaving)))
    return redirect("staff:people")


def roster(request: Request) -> HttpResponse:
    form = RosterForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            read = parse_roster(file.read(), file.name)
        except UsageError as error:
            form.add_error(None, str(error))
        else:
            return _preview(request, _Upload(read, form.cleaned_data["section"], file.name))
    return page(request, "roster", form=form)


@transaction.atomic
def confirm_roster(request: Request) -> HttpResponse:
    try:
        packed = signing.loads(request.POST.get("upload", ""), salt=_UPLOAD)
    except signing.BadSignature:
        return redirect("staff:roster")
    upload = msgspec.convert(packed, _Upload)
    course = Course.objects.select_for_update(no_key=True).get(pk=request.member.course_id)
    if plan_import(course, upload.roster, upload.section).digest != request.POST.get("confirmed"):
        messages.warning(request, _("The class has changed meanwhile. Check the list again."))
        return _preview(request, upload)
    plan = plan_import(course, upload.roster, upload.section, request.POST.getlist("same"))
    removed = carry_out(plan, request.POST.getlist("remove"), request.member)
    done = _("The roster is imported. Added: {added}. Changed: {changed}. Removed: {removed}.")
    counts = {"added": len(plan.added), "changed": len(plan.changes), "removed": removed}
    messages.success(request, done.format(**counts))
    return redirect("staff:people")


def _preview(request: Request, upload: _Upload) -> HttpResponse:
    plan = plan_import(request.member.course, upload.roster, upload.section)
    return page(
        request,
        "roster_preview",
        plan=plan,
        labs=[(each, lab_of(each.opening)) for each in plan.affected_labs()],
        file_name=upload.file_name,
        upload=signing.dumps(msgspec.to_builtins(upload), salt=_UPLOAD, compress=True),
        return_to=reverse("staff:roster"),
    )


def first_passwords(request: Request) -> HttpResponse:
    """Make first passwords. Whoever has chosen their own keeps it."""
    waiting = enrolment.without_password(request.member)
    unused = enrolment.students(request.member).filter(account__must_change_password=True)
    if request.method != "POST":
        counts = {"waiting": waiting.count(), "unused": unused.count()}
        return page(request, "passwords", sections=enrolment.sections(request.member), **counts)
    people, key = waiting | unused if "again" in request.POST else waiting, new_key()
    if section := tidy(request.POST.get("section", "")):
        people = people.filter(section=section)
    accounts = resettable_by(request.member).filter(pk__in=people.values("account"))
    if enrolment.give_passwords(accounts, _secrets(request, key)):
        return _to_slips(request, key)
    messages.warning(request, _("These students have their passwords already, so none was made."))
    return redirect("staff:first_passwords")


def slips(request: Request, key: str) -> HttpResponse:
    people = request.member.people() if is_fresh(key) else Member.objects.none()
    found = list(enrolment.unused_slips(people, _secrets(request, key)))
    address = settings.SITE.url or request.build_absolute_uri("/").rstrip("/")
    host = request.get_host().rpartition(":")[0].strip("[]") or request.get_host()
    local = not settings.SITE.url and host in LOOPBACK
    return page(request, "slips", slips=found, site=address, local=local)


def _new_password(request: Request, person: Member) -> HttpResponse:
    key = new_key()
    enrolment.give_passwords(User.objects.filter(pk=person.account_id), _secrets(request, key))
    forgive(person.account.username)
    return _to_slips(request, key)


def _to_slips(request: Request, key: str) -> HttpResponse:
    return slips(request, key) if is_script(request) else redirect("staff:slips", key)


def _people(request: Request) -> QuerySet[Member]:
    return request.member.people().select_related("account")


def _secrets(request: Request, key: str) -> enrolment.Entropy:
    return lambda account: derive(request, key, account.pk)
