"""A student's marks by hand, once they are released, and asking for a second look at them."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from judge.i18n import _
from judge.web import errors, limits
from judge.web.comments import Writing, commented, comments_of
from judge.web.membership import member_required
from judge.web.models import Mark, Request
from judge.web.openings import openings_for, window
from judge.web.rubrics import Rubric
from judge.web.student.page_data import status_of


@member_required
@require_http_methods(["GET", "HEAD", "POST"])
def marks(request: Request, pk: int) -> HttpResponse:
    member = request.member
    released = openings_for(member).filter(marks_released=True, rubric_points__gt=0)
    opening = get_object_or_404(released, pk=pk)
    own = opening.marks.filter(member=member, revision__gt=0)
    form = forms.Form(request.POST if request.method == "POST" else None)
    form.fields["question"] = Writing(_("What should be looked at again, and why?"), required=True)
    if form.is_bound and member.course.ended:
        return errors.term_over(request)
    if form.is_valid():
        with transaction.atomic():
            locked = get_object_or_404(own.select_for_update())
            if refusal := _refusal(locked):
                form.add_error(None, refusal)
            else:
                locked.second_looks.create(**form.cleaned_data)
                messages.success(request, _("Your request is sent. The answer will be here."))
                return redirect("marks", pk)
    mark = own.first()
    page = {
        "status": status_of(member, opening, window(member, opening)),
        "rubric": Rubric(opening),
        "mark": mark,
        "files": commented(mark.submission, comments_of(mark)) if mark and mark.submission else {},
        "looks": mark.second_looks.select_related("answered_by") if mark else (),
        "refusal": mark and _refusal(mark),
        "form": form,
    }
    return render(request, "student/marks.html", page, status=400 if form.errors else 200)


def _refusal(mark: Mark) -> str:
    """Why no second look can be asked for now."""
    answered = [*mark.second_looks.values_list("answered_at", flat=True)]
    if None in answered:
        return _("Your request is waiting for its answer.")
    if len(answered) >= limits.SECOND_LOOKS:
        return _("You have asked {count} times, which is the limit.").format(count=len(answered))
    return ""
