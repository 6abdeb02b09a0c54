"""The course's labs: open one, change it, and run its clock."""

import math
from datetime import timedelta

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Max
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.web.course import assignments_on_disk, folder_of, labs_on_disk
from judge.web.history import history, recorded
from judge.web.models import (
    Assignment,
    ExtraTime,
    Kind,
    Opening,
    Request,
    Role,
    SecondLook,
    Submission,
)
from judge.web.models.openings import secret_seed
from judge.web.openings import by_assignment, check_no_clash, open_lab, openings_for
from judge.web.staff import enrolment
from judge.web.staff.forms import AssignmentForm, OpeningForm
from judge.web.staff.progress import clock_of, clock_with
from judge.web.staff.views.common import find_opening, lab_page, page, paged
from judge.web.versions import lab_of, store_version, version_fault

MORE_MINUTES = 5
_MOST_TOGETHER = 30


def home(request: Request) -> HttpResponse:
    labs: dict[str, Lab] = {}
    faults: dict[str, str] = {}
    problem = ""
    try:
        labs, faults = labs_on_disk(request.member.course)
    except UsageError as error:
        problem = str(error)
    declared, policy_fault = assignments_on_disk(request.member.course)
    openings = openings_for(request.member).select_related("assignment")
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
        (
            first,
            {each: lab_of(each) for each in (first, *others)},
            clock_with(first, extra.get(first.pk, 0)),
            max(senders.get(each.pk, 0) for each in (first, *others)),
        )
        for first, *others in by_assignment(each for each in openings if each not in unreadable)
    ]
    asking = SecondLook.objects.filter(mark__member__in=request.member.people(), answered_at=None)
    rows.sort(key=lambda row: {"upcoming": 1, "closed": 2}.get(row[2].phase, 0))
    return page(
        request,
        "home",
        labs=labs.values(),
        declared=[each for each in declared if each.labs[1:] and labs.keys() >= {*each.labs}],
        policy_fault=policy_fault,
        asking=dict(asking.values_list("mark__opening").annotate(Count("pk")).order_by()),
        faults=faults,
        problem=problem,
        unreadable=unreadable,
        rows=rows,
        sizes=sizes,
        waiting=enrolment.without_password(request.member).count(),
    )


def open_new(request: Request) -> HttpResponse:
    """Open a lab, or several as one assignment."""
    names, course = [*dict.fromkeys(request.GET.getlist("lab"))], request.member.course
    try:
        on_disk, faults = labs_on_disk(course)
    except UsageError:
        return redirect("staff:home")
    if ("together" in request.GET and not names[1:]) or names[_MOST_TOGETHER:]:
        messages.warning(request, _("Tick 2 to {count} labs.").format(count=_MOST_TOGETHER))
        return redirect("staff:home")
    if faults.keys() & names:
        return redirect("staff:home")
    if not names or set(names) - on_disk.keys():
        raise Http404
    labs, seeds = [on_disk[name] for name in names], {name: secret_seed() for name in names}
    form = (AssignmentForm if labs[1:] else OpeningForm)(request.POST or None, request.member, labs)
    try:
        if form.is_valid():
            versions = {n: store_version(folder_of(course), n, try_on=seeds[n]) for n in names}
            with transaction.atomic():
                form.full_clean()  # Meanwhile a second click may have opened it.
                if form.is_valid():
                    fields = {**form.cleaned_data, "created_by": request.member}
                    if isinstance(form, AssignmentForm):
                        fields["assignment"] = Assignment.objects.create(**form.assignment)
                    made = [
                        open_lab(course, n, versions[n], seed=seeds[n], **fields) for n in names
                    ]
                    return redirect("staff:board", made[0].pk)
    except UsageError as error:
        form.add_error(None, str(error))
    return page(request, "open", labs=labs, form=form)


def lab_settings(request: Request, pk: int) -> HttpResponse:
    opening = find_opening(request, pk)
    openings, kind = opening.with_siblings(), AssignmentForm if opening.assignment else OpeningForm
    labs = [lab_of(each) for each in openings]
    if request.method != "POST":
        form = kind(None, request.member, labs, opening)
    else:
        with recorded(request, openings):
            form = kind(request.POST, request.member, labs, opening)
            if form.is_valid():
                Opening.objects.filter(pk__in=[o.pk for o in openings]).update(**form.cleaned_data)
                if isinstance(form, AssignmentForm):
                    Assignment.objects.filter(openings=pk).update(**form.assignment)
    if not form.is_valid():
        unused = not any(map(_has_record, openings))
        return lab_page(request, "settings", opening, form=form, unused=unused)
    messages.success(request, _("The changes are saved."))
    return redirect("staff:board", pk)


def clock(request: Request, pk: int) -> HttpResponse:
    opening, action = find_opening(request, pk), request.POST.get("action", "")
    try:
        with recorded(request, openings := opening.with_siblings(), moves_clock=True):
            done = _move_clock(opening, action)
            for each in openings:
                each.start, each.minutes, each.closed_at = (
                    opening.start,
                    opening.minutes,
                    opening.closed_at,
                )
                if action != "end":
                    check_no_clash(each)
                each.save()
        messages.success(request, done)
    except UsageError as error:
        messages.warning(request, str(error))
    return redirect("staff:board", pk)


def _move_clock(opening: Opening, action: str) -> str:
    """Start, extend, end or resume. Each holds only in its own phase, as the page may be old."""
    now, clock = timezone.now(), clock_of(opening)
    if action == "start" and clock.phase == "upcoming":
        if opening.assignment_id:  # Its deadline stays.
            earlier = math.ceil((opening.start - now).total_seconds() / 60)
            now = opening.start - timedelta(minutes=earlier)
            opening.minutes += earlier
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
    opening = find_opening(request, pk)
    own = Opening.objects.filter(pk__in=[each.pk for each in opening.with_siblings()])
    if any(map(_has_record, own.select_for_update().order_by("pk"))):
        messages.error(request, _("Students have work or scores in this lab, so it is kept."))
        return redirect("staff:board", pk)
    Submission.objects.filter(opening__in=own).delete()
    own.delete()
    Assignment.objects.filter(pk=opening.assignment_id or 0).delete()
    messages.success(request, _("The lab is no longer open, and is off the list."))
    return redirect("staff:home")


def _has_record(opening: Opening) -> bool:
    sent = opening.submissions.filter(member__role=Role.STUDENT)
    return sent.exists() or opening.overrides.exists()
