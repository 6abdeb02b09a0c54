"""The course's labs: open one, change it, and run its clock."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, F, Max
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.web.course import course, labs_on_disk
from judge.web.models import ExtraTime, Kind, Opening, Request, Role, Submission
from judge.web.models.openings import secret_seed
from judge.web.openings import is_over, open_lab, window_with
from judge.web.staff import enrolment
from judge.web.staff.forms import OpeningForm
from judge.web.staff.progress import clock_with
from judge.web.staff.views.common import lab_page, page
from judge.web.versions import lab_of, store_version, version_fault

MORE_MINUTES = 5


def home(request: Request) -> HttpResponse:
    labs: dict[str, Lab] = {}
    faults: dict[str, str] = {}
    problem = ""
    try:
        labs, faults = labs_on_disk()
    except UsageError as error:
        problem = str(error)
    openings = Opening.objects.order_by("-start", "-pk")
    unreadable = {each: fault for each in openings if (fault := version_fault(each))}
    extra = dict(ExtraTime.objects.values_list("opening").annotate(Max("minutes")))
    scored = Submission.objects.filter(kind=Kind.SCORED, user__role=Role.STUDENT)
    senders = dict(scored.values_list("opening").annotate(Count("user", distinct=True)))
    sizes = dict(enrolment.students().values_list("section").annotate(Count("pk")))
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
        waiting=enrolment.without_password().count(),
    )


def open_new(request: Request) -> HttpResponse:
    name = request.GET.get("lab", "")
    try:
        labs, faults = labs_on_disk()
    except UsageError:
        return redirect("staff:home")
    if name in faults:
        return redirect("staff:home")
    if name not in labs:
        raise Http404
    form, seed = OpeningForm(request.POST or None, labs[name]), secret_seed()
    try:
        if form.is_valid():
            version = store_version(course(), name, try_on=seed)
            with transaction.atomic():
                form.full_clean()  # Meanwhile a second click may have opened it.
                if form.is_valid():
                    fields = {**form.cleaned_data, "created_by": request.user, "seed": seed}
                    return redirect("staff:board", open_lab(name, version, **fields).pk)
    except UsageError as error:
        form.add_error(None, str(error))
    return page(request, "open", lab=labs[name], form=form)


def lab_settings(request: Request, pk: int) -> HttpResponse:
    opening = get_object_or_404(Opening, pk=pk)
    form = OpeningForm(request.POST or None, lab_of(opening), opening)
    if not form.is_valid():
        unused = not _has_record(opening)
        return lab_page(request, "settings", opening, form=form, unused=unused)
    _change(request, opening, _("The changes are saved."), **form.cleaned_data)
    return redirect("staff:board", pk)


def clock(request: Request, pk: int) -> HttpResponse:
    """Start, extend, end or resume. Each holds only in its own phase, as the page may be old."""
    opening = get_object_or_404(Opening, pk=pk)
    action, state, now = request.POST.get("action"), window_with(opening, 0).state, timezone.now()
    if action == "start" and state == "upcoming":
        _change(request, opening, _("The lab has started."), start=now)
    elif action == "more" and state == "open":
        done = _("Everyone has {minutes} more minutes.").format(minutes=MORE_MINUTES)
        _change(request, opening, done, minutes=F("minutes") + MORE_MINUTES)
    elif action == "end" and state != "upcoming" and not is_over(opening):
        _change(request, opening, _("The lab has ended for everyone."), closed_at=now)
    elif action == "resume" and opening.closed_at:
        _change(request, opening, _("The lab keeps to its own times again."), closed_at=None)
    else:
        messages.warning(request, _("Nothing was changed: the lab had moved on since that page."))
    return redirect("staff:board", pk)


@transaction.atomic
def delete(request: Request, pk: int) -> HttpResponse:
    opening = get_object_or_404(Opening.objects.select_for_update(), pk=pk)
    if _has_record(opening):
        messages.error(request, _("Students have work or scores in this lab, so it is kept."))
        return redirect("staff:board", pk)
    opening.submissions.all().delete()
    opening.delete()
    messages.success(request, _("The lab is no longer open, and is off the list."))
    return redirect("staff:home")


def warn_of_reopening(request: Request) -> None:
    message = _(
        "This lab was over, so students may have seen its scoring inputs. "
        "For new inputs, open the lab again from the list of labs."
    )
    messages.warning(request, message)


def _change(request: Request, opening: Opening, done: str, **fields: object) -> None:
    was_over = is_over(opening)
    Opening.objects.filter(pk=opening.pk).update(**fields)
    opening.refresh_from_db()
    messages.success(request, done)
    if was_over and not is_over(opening):
        warn_of_reopening(request)


def _has_record(opening: Opening) -> bool:
    sent = opening.submissions.filter(user__role=Role.STUDENT)
    return sent.exists() or opening.overrides.exists()
