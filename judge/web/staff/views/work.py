"""Students' submissions, and the exceptions made for one student."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from judge.i18n import _
from judge.reports.listing import listings
from judge.reports.pages import result_html
from judge.results import add_points
from judge.web.history import history, recorded
from judge.web.models import Kind, Member, Opening, Request, Role, Submission
from judge.web.openings import is_over, openings_for, window
from judge.web.staff.forms import ExtraTimeForm, OverrideForm
from judge.web.staff.views.common import attachment, find_opening, lab_page, paged, search_text
from judge.web.standings import standing
from judge.web.versions import lab_of
from judge.web.viewing import sources_of, stored_result, ungraded_result

_HEAVY = ("content", "result")


def submissions(request: Request, pk: int) -> HttpResponse:
    opening, text = find_opening(request, pk), search_text(request)
    seen = opening.submissions.filter(member__in=request.member.people()).exclude(kind=Kind.RUN)
    sent = seen.select_related("member").defer(*_HEAVY).order_by("-pk")
    if text:
        sent = sent.filter(Q(member__username__icontains=text) | Q(member__name__icontains=text))
    return lab_page(request, "submissions", opening, shown=paged(request, sent), search=text)


def submission(request: Request, pk: int) -> HttpResponse:
    sent = find_submission(request, pk)
    opening, result = sent.opening, stored_result(sent)
    own = opening.submissions.filter(member=sent.member, kind=sent.kind).order_by(
        "received_at", "pk"
    )
    return lab_page(
        request,
        "submission",
        opening,
        sent=sent,
        result=result,
        listings=listings(sources_of(sent), result or ungraded_result(sent)),
        explained=result and result_html(result),
        attempts=list(own.values_list("pk", flat=True)),
        standing=standing(sent.member, opening),
        late=sent.kind == Kind.SCORED and sent.received_at > window(sent.member, opening).end,
    )


def submission_file(request: Request, pk: int) -> HttpResponse:
    sent = find_submission(request, pk)
    return attachment(sent.file_name, bytes(sent.content))


def student(request: Request, pk: int, student: int) -> HttpResponse:
    return _student_page(request, *_find(request, pk, student))


def extra_time(request: Request, pk: int, student: int) -> HttpResponse:
    opening, person = _find(request, pk, student)
    form, was_over = ExtraTimeForm(request.POST), is_over(opening)
    if form.is_valid() and opening.closed_at:
        form.add_error(None, _("This lab was ended by hand. Resume it in its settings first."))
    elif form.is_valid() and was_over and not request.member.is_instructor:
        form.add_error(None, _("This lab is over, so only an instructor can give more time."))
    if form.errors:
        return _student_page(request, opening, person, form=form, time_form=form)
    with recorded(request, openings := opening.with_siblings(), [person]):
        for each in openings:
            if minutes := form.cleaned_data["minutes"]:
                each.extra_times.update_or_create(member=person, defaults={"minutes": minutes})
            else:
                each.extra_times.filter(member=person).delete()
    messages.success(request, _("The extra time is saved."))
    return redirect("staff:student", pk, student)


def override(request: Request, pk: int, student: int) -> HttpResponse:
    opening, person = _find(request, pk, student)
    form = OverrideForm(request.POST, _most(opening))
    if not form.is_valid():
        return _student_page(request, opening, person, form=form, override_form=form)
    with recorded(request, [opening], [person], form.cleaned_data["reason"]):
        opening.overrides.create(member=person, author=request.member, **form.cleaned_data)
    done = _("The override is withdrawn.") if form.withdraws else _("The score is overridden.")
    messages.success(request, done)
    return redirect("staff:student", pk, student)


def _most(opening: Opening) -> float:
    return add_points([lab_of(opening).max_score, opening.rubric_points])


def find_submission(request: Request, pk: int) -> Submission:
    viewer = request.member
    seen = Submission.objects.filter(opening__in=openings_for(viewer), member__in=viewer.people())
    return get_object_or_404(seen.exclude(kind=Kind.RUN).select_related("member", "opening"), pk=pk)


def _find(request: Request, opening: int, student: int) -> tuple[Opening, Member]:
    person = get_object_or_404(request.member.people(), pk=student, role=Role.STUDENT)
    return find_opening(request, opening), person


def _student_page(
    request: Request, opening: Opening, person: Member, **sent: object
) -> HttpResponse:
    """`sent` has the form that was refused, in place of a new one."""
    extra = opening.extra_times.filter(member=person).values_list("minutes", flat=True).first()
    own = opening.submissions.filter(member=person).exclude(kind=Kind.RUN).defer(*_HEAVY)
    context = {
        "person": person,
        "standing": standing(person, opening),
        "window": window(person, opening),
        "shown": paged(request, own.order_by("-pk")),
        "changes": history(opening, Member.objects.filter(pk=person.pk)),
        "time_form": ExtraTimeForm(initial={"minutes": extra}),
        "override_form": OverrideForm(None, _most(opening)),
        "return_to": reverse("staff:student", args=[opening.pk, person.pk]),
    }
    return lab_page(request, "student", opening, **context | sent)
