"""Students' submissions, and the exceptions made for one student."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from judge.i18n import _
from judge.reports.listing import listing
from judge.reports.pages import result_html
from judge.results import Result
from judge.web.models import Kind, Opening, Request, Role, Submission, User
from judge.web.openings import is_over, window
from judge.web.staff.forms import ExtraTimeForm, OverrideForm
from judge.web.staff.views.common import attachment, lab_page, paged, search_text
from judge.web.staff.views.labs import warn_of_reopening
from judge.web.standings import standing
from judge.web.versions import lab_of
from judge.web.viewing import source_of, stored_result

_HEAVY = ("content", "result")


def submissions(request: Request, pk: int) -> HttpResponse:
    opening, text = get_object_or_404(Opening, pk=pk), search_text(request)
    sent = opening.submissions.select_related("user").defer(*_HEAVY).order_by("-pk")
    if text:
        sent = sent.filter(Q(user__username__icontains=text) | Q(user__name__icontains=text))
    return lab_page(request, "submissions", opening, shown=paged(request, sent), search=text)


def submission(request: Request, pk: int) -> HttpResponse:
    sent = get_object_or_404(Submission.objects.select_related("user", "opening"), pk=pk)
    opening, result, source = sent.opening, stored_result(sent), source_of(sent)
    own = opening.submissions.filter(user=sent.user, kind=sent.kind).order_by("received_at", "pk")
    return lab_page(
        request,
        "submission",
        opening,
        sent=sent,
        result=result,
        code=source and listing(source, result or _unmarked(sent)),
        explained=result and result_html(result),
        attempts=list(own.values_list("pk", flat=True)),
        standing=standing(sent.user, opening),
        late=sent.kind == Kind.SCORED and sent.received_at > window(sent.user, opening).end,
    )


def submission_file(request: Request, pk: int) -> HttpResponse:
    sent = get_object_or_404(Submission, pk=pk)
    return attachment(sent.file_name, bytes(sent.content))


def student(request: Request, pk: int, student: int) -> HttpResponse:
    return _student_page(request, *_find(pk, student))


def extra_time(request: Request, pk: int, student: int) -> HttpResponse:
    opening, person = _find(pk, student)
    form, was_over = ExtraTimeForm(request.POST), is_over(opening)
    if form.is_valid() and opening.closed_at:
        form.add_error(None, _("This lab was ended by hand. Resume it in its settings first."))
    elif form.is_valid() and was_over and not request.user.is_instructor:
        form.add_error(None, _("This lab is over, so only an instructor can give more time."))
    if form.errors:
        return _student_page(request, opening, person, form=form, time_form=form)
    if minutes := form.cleaned_data["minutes"]:
        opening.extra_times.update_or_create(user=person, defaults={"minutes": minutes})
    else:
        opening.extra_times.filter(user=person).delete()
    messages.success(request, _("The extra time is saved."))
    if was_over and not is_over(opening):
        warn_of_reopening(request)
    return redirect("staff:student", pk, student)


def override(request: Request, pk: int, student: int) -> HttpResponse:
    opening, person = _find(pk, student)
    form = OverrideForm(request.POST, lab_of(opening).max_score)
    if not form.is_valid():
        return _student_page(request, opening, person, form=form, override_form=form)
    opening.overrides.create(user=person, author=request.user, **form.cleaned_data)
    done = _("The override is withdrawn.") if form.withdraws else _("The score is overridden.")
    messages.success(request, done)
    return redirect("staff:student", pk, student)


def _unmarked(sent: Submission) -> Result:
    return Result(
        student="", lab="", language=sent.language, status="graded", score=None, max_score=0
    )


def _find(opening: int, student: int) -> tuple[Opening, User]:
    person = get_object_or_404(User, pk=student, role=Role.STUDENT)
    return get_object_or_404(Opening, pk=opening), person


def _student_page(request: Request, opening: Opening, person: User, **sent: object) -> HttpResponse:
    """`sent` has the form that was refused, in place of a new one."""
    extra = opening.extra_times.filter(user=person).values_list("minutes", flat=True).first()
    own = opening.submissions.filter(user=person).defer(*_HEAVY).order_by("-pk")
    context = {
        "person": person,
        "standing": standing(person, opening),
        "window": window(person, opening),
        "shown": paged(request, own),
        "overrides": list(
            opening.overrides.filter(user=person).select_related("author").order_by("-pk")
        ),
        "time_form": ExtraTimeForm(initial={"minutes": extra}),
        "override_form": OverrideForm(None, lab_of(opening).max_score),
        "return_to": reverse("staff:student", args=[opening.pk, person.pk]),
    }
    return lab_page(request, "student", opening, **context | sent)
