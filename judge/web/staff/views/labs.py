"""The course's labs: open one, change it, and run its clock."""

import math

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Max
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.web.course import folder_of, labs_on_disk
from judge.web.history import history, recorded
from judge.web.models import ExtraTime, Kind, Opening, Request, Role, Submission
from judge.web.models.openings import secret_seed
from judge.web.openings import check_no_clash, open_lab, openings_for
from judge.web.staff import enrolment
from judge.web.staff.forms import OpeningForm
from judge.web.staff.progress import clock_of, clock_with
from judge.web.staff.views.common import find_opening, lab_page, page, paged
from judge.web.versions import lab_of, store_version, version_fault

MORE_MINUTES = 5


def home(request: Request) -> HttpResponse:
    labs: dict[str, Lab] = {}
    faults: dict[str, str] = {}
    problem = ""
    try:
        labs, faults = labs_on_disk(request.member.course)
    except UsageError as error:
        problem = str(error)
    openings = openings_for(request.member)
    unreadable = {each: fault for each in openings if (fault := version_fault(each))}
    extra = dict(
        ExtraTime.objects.filter(opening__in=openings)
        .values_list("opening")
        .annotate(Max("minutes"))
    )
    students = enrolment.students(request.member)
    scored = Submission.objects.filter(kind=Kind.SCORED, member__in=students)
    senders = dict(scored.values_list("opening").annotate(Count("member", distinct=True)))
    sizes = dict(students.values_list("section").annotate(Count("pk")))
    sizes[""] = sum(sizes.values())
    rows = [
        (each, lab_of(each), clock_with(each, extra.get(each.pk, 0)), senders.get(each.pk, 0))
        for each in openings
        if each not in unreadable
    ]
    rows.sort(key=lambda row: {"upcoming": 1, "closed": 2}.get(row[2].phase, 0))
    return page(
        request,
        "home",
        labs=labs.values(),
        faults=faults,
        problem=problem,
        unreadable=unreadable,
        rows=rows,
        sizes=sizes,
        waiting=enrolment.without_password(request.member).count(),
    )


def open_new(request: Request) -> HttpResponse:
    name = request.GET.get("lab", "")
    try:
        labs, faults = labs_on_disk(request.member.course)
    except UsageError:
        return redirect("staff:home")
    if name in faults:
        return redirect("staff:home")
    if name not in labs:
        raise Http404
    form, seed = OpeningForm(request.POST or None, request.member, labs[name]), secret_seed()
    try:
        if form.is_valid():
            version = store_version(folder_of(request.member.course), name, try_on=seed)
            with transaction.atomic():
                form.full_clean()  # Meanwhile a second click may have opened it.
                if form.is_valid():
                    fields = {**form.cleaned_data, "created_by": request.member, "seed": seed}
                    made = open_lab(request.member.course, name, version, **fields)
                    return redirect("staff:board", made.pk)
    except UsageError as error:
        form.add_error(None, str(error))
    return page(request, "open", lab=labs[name], form=form)


def lab_settings(request: Request, pk: int) -> HttpResponse:
    opening = find_opening(request, pk)
    if request.method != "POST":
        form = OpeningForm(None, request.member, lab_of(opening), opening)
    else:
        with recorded(request, opening):
            form = OpeningForm(request.POST, request.member, lab_of(opening), opening)
            if form.is_valid():
                Opening.objects.filter(pk=pk).update(**form.cleaned_data)
    if not form.is_valid():
        return lab_page(request, "settings", opening, form=form, unused=not _has_record(opening))
    messages.success(request, _("The changes are saved."))
    return redirect("staff:board", pk)


def clock(request: Request, pk: int) -> HttpResponse:
    opening = find_opening(request, pk)
    try:
        with recorded(request, opening, moves_clock=True):
            done = _move_clock(opening, request.POST.get("action", ""))
            if request.POST.get("action") != "end":
                check_no_clash(opening)
            opening.save()
        messages.success(request, done)
    except UsageError as error:
        messages.warning(request, str(error))
    return redirect("staff:board", pk)


def _move_clock(opening: Opening, action: str) -> str:
    """Start, extend, end or resume. Each holds only in its own phase, as the page may be old."""
    now, clock = timezone.now(), clock_of(opening)
    if action == "start" and clock.phase == "upcoming":
        opening.start = now
        return _("The lab has started.")
    if action == "more" and clock.extendable:
        gone = math.ceil((now - opening.start).total_seconds() / 60)
        opening.minutes = max(opening.minutes, gone) + MORE_MINUTES
        return _("Everyone has {minutes} more minutes.").format(minutes=MORE_MINUTES)
    if action == "end" and clock.phase not in ("upcoming", "closed"):
        opening.closed_at = now
        return _("The lab has ended for everyone.")
    if action == "resume" and opening.closed_at:
        opening.closed_at = None
        return _("The lab keeps to its own times again.")
    raise UsageError(_("Nothing was changed: the lab had moved on since that page."))


def changes(request: Request, pk: int) -> HttpResponse:
    opening = find_opening(request, pk)
    shown = paged(request, history(opening, request.member.people()))
    return lab_page(request, "changes", opening, shown=shown)


@transaction.atomic
def delete(request: Request, pk: int) -> HttpResponse:
    opening = get_object_or_404(openings_for(request.member).select_for_update(), pk=pk)
    if _has_record(opening):
        messages.error(request, _("Students have work or scores in this lab, so it is kept."))
        return redirect("staff:board", pk)
    opening.submissions.all().delete()
    opening.delete()
    messages.success(request, _("The lab is no longer open, and is off the list."))
    return redirect("staff:home")


def _has_record(opening: Opening) -> bool:
    sent = opening.submissions.filter(member__role=Role.STUDENT)
    return sent.exists() or opening.overrides.exists()
