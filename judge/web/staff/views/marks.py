"""Mark a lab by hand: its rubric, each student's work, and the release."""

from collections import Counter
from contextlib import suppress

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from judge.bank.model import Criterion
from judge.errors import UsageError
from judge.i18n import _, ngettext
from judge.reports.pages import result_html
from judge.web.comments import carried, commented, comments_of, offered
from judge.web.course import labs_on_disk
from judge.web.history import recorded
from judge.web.models import Kind, Mark, Member, Opening, Request, Submission
from judge.web.rubrics import Rubric, replace_rubric, rubric_changed
from judge.web.staff.marking import (
    MARKING_STAGES,
    MarkingRow,
    Overtaken,
    alike,
    claim_next,
    marking_rows,
    save_mark,
)
from judge.web.staff.marking_forms import MarkForm, RubricForm
from judge.web.staff.views.common import find_opening, lab_page, matches_search, paged, search_text
from judge.web.student.polling import number
from judge.web.viewing import stored_result


def marking(request: Request, pk: int) -> HttpResponse:
    opening, stage, text = find_opening(request, pk), request.GET.get("stage"), search_text(request)
    rubric = Rubric(opening)
    rows = marking_rows(opening, request.member, rubric) if rubric.criteria else []
    ticked = number(request.GET.get("ticked", ""))
    shown = [
        row
        for row in rows
        if stage in (None, "", row.stage) and matches_search(row.student, text)
        if not ticked or (row.mark and ticked in row.mark.ticked)
    ]
    return lab_page(
        request,
        "marking",
        opening,
        rubric=rubric,
        rows=rows,
        shown=paged(request, shown),
        counts=Counter(row.stage for row in rows),
        uses=Counter(each for row in rows if row.mark for each in row.mark.ticked),
        stage=stage,
        ticked=ticked,
        search=text,
        STAGES=MARKING_STAGES,
    )


def mark_next(request: Request, pk: int) -> HttpResponse:
    return _to_next(request, find_opening(request, pk))


def mark(request: Request, pk: int, student: int) -> HttpResponse:
    opening = find_opening(request, pk)
    rubric = Rubric(opening)
    rows, row = _rows(request, opening, rubric, student)
    if not rubric.criteria:
        return redirect("staff:marking", pk)
    if request.method != "POST":
        comments = comments_of(row.mark)
        if row.mark and row.mark.submission and not row.mark.is_of(row.submission):
            comments = [*carried(comments, row.mark.submission, row.submission)]
        form = MarkForm(None, rubric, row.mark, comments)
        return _page(request, opening, rubric, student, row.submission, form)
    own = opening.submissions.filter(member=student, kind=Kind.SCORED)
    sent = get_object_or_404(own, pk=number(request.POST.get("submission", "")))
    form = MarkForm(request.POST, rubric, None, [])
    if not form.is_valid():
        return _page(request, opening, rubric, student, sent, form)
    try:
        _save(request, opening, row, sent, form, rows)
    except Overtaken:
        return _overtaken(request, opening, student, sent, form)
    if "stay" in request.POST:
        return redirect("staff:mark", pk, student)
    return _to_next(request, opening, row.student)


def _rows(
    request: Request, opening: Opening, rubric: Rubric, student: int
) -> tuple[list[MarkingRow], MarkingRow]:
    rows = marking_rows(opening, request.member, rubric)
    for row in (row for row in rows if row.student.pk == student):
        return rows, row
    raise Http404


def _save(
    request: Request,
    opening: Opening,
    row: MarkingRow,
    sent: Submission,
    form: MarkForm,
    rows: list[MarkingRow],
) -> None:
    """Save the student's marks, and give them to those who were ticked and still have none."""
    marker, look = request.member, number(request.POST.get("look", "")) or 0
    answer = form.cleaned_data["answer"] if look else ""
    chosen = set() if answer else set(map(number, request.POST.getlist("alike")))
    others = [each for each in alike(sent, rows) if each.submission.pk in chosen]
    given = 0
    with recorded(request, [opening], [each.student for each in (row, *others)], answer):
        found = form.findings()
        saved = save_mark(
            sent, marker, form.cleaned_data["revision"], comments=form.comments, **found
        )
        if answer:
            asked = saved.second_looks.filter(pk=look, answered_at=None)
            asked.update(answer=answer, answered_by=marker, answered_at=timezone.now())
        for other in others:
            comments = [c for c in carried(form.comments, sent, other.submission) if c.line]
            with suppress(Overtaken):
                save_mark(other.submission, marker, 0, comments=comments, **found)
                given += 1
    done = ngettext(
        "The marks of {name} are saved, and were given to {count} other.",
        "The marks of {name} are saved, and were given to {count} others.",
        given,
    )
    done = done if given else _("The marks of {name} are saved.")
    messages.success(request, done.format(name=row.student.display_name, count=given))
    if given < len(chosen):
        message = _("Left out, as they have another marker or other code by now: {count}.")
        messages.warning(request, message.format(count=len(chosen) - given))


def _overtaken(
    request: Request, opening: Opening, student: int, sent: Submission, mine: MarkForm
) -> HttpResponse:
    """The page again with both markers' work on it, from which this one can save knowingly."""
    theirs = opening.marks.get(member=student)
    data, rubric = request.POST.copy(), Rubric(opening)
    data["revision"] = str(theirs.revision)
    form = MarkForm(data, rubric, None, [])
    added = carried(comments_of(theirs), theirs.submission or sent, sent)
    form.comments = [*dict.fromkeys([*added, *mine.comments])]
    response = _page(request, opening, rubric, student, sent, form, theirs)
    response.status_code = 409
    return response


def _page(
    request: Request,
    opening: Opening,
    rubric: Rubric,
    student: int,
    sent: Submission,
    form: MarkForm,
    theirs: Mark | None = None,
) -> HttpResponse:
    rows, row = _rows(request, opening, rubric, student)
    place, result = rows.index(row), stored_result(sent)
    return lab_page(
        request,
        "mark",
        opening,
        rubric=rubric,
        row=row,
        sent=sent,
        form=form,
        theirs=theirs,
        files=commented(sent, form.comments),
        explained=result and result_html(result),
        offered=offered(opening, request.member.people()),
        looks=row.mark.second_looks.select_related("answered_by") if row.mark else (),
        alike=alike(sent, rows) if row.stage != "asked" else [],
        neighbours=[
            rows[at].student if 0 <= at < len(rows) else None for at in (place - 1, place + 1)
        ],
        done=sum(each.stage in ("marked", "asked") for each in rows),
        total=len(rows),
        STAGES=MARKING_STAGES,
    )


def _to_next(request: Request, opening: Opening, after: Member | None = None) -> HttpResponse:
    if student := claim_next(opening, request.member, after):
        return redirect("staff:mark", opening.pk, student.pk)
    messages.info(request, _("Nobody else is waiting for a marker."))
    return redirect("staff:marking", opening.pk)


def rubric(request: Request, pk: int) -> HttpResponse:
    opening = find_opening(request, pk)
    sharing = _sharing(opening)
    if request.method != "POST":
        form = RubricForm(None, Rubric(opening))
    else:
        with recorded(request, sharing):
            form = RubricForm(request.POST, Rubric(opening))
            if form.is_valid():
                form.save(opening)
    if form.is_valid():
        messages.success(request, _("The changes are saved."))
        return redirect("staff:rubric", pk)
    shown = {"rubric": Rubric(opening), "form": form, "shared": len(sharing) > 1}
    in_bank = () if _has_marks(sharing) else _in_bank(opening)
    return lab_page(request, "rubric", opening, in_bank=in_bank, **shown)


def rubric_from_bank(request: Request, pk: int) -> HttpResponse:
    opening = find_opening(request, pk)
    sharing, criteria = _sharing(opening), _in_bank(opening)
    with recorded(request, sharing):
        if taken := criteria and not _has_marks(sharing):
            replace_rubric(opening.course, opening.lab, criteria)
            rubric_changed(opening.course, opening.lab)
    if not taken:
        messages.warning(request, _("Nothing was changed: the lab had moved on since that page."))
    return redirect("staff:rubric", pk)


def _sharing(opening: Opening) -> list[Opening]:
    """The openings that have its rubric, with this very object among them."""
    return [opening, *opening.course.openings.filter(lab=opening.lab).exclude(pk=opening.pk)]


def _has_marks(openings: list[Opening]) -> bool:
    return Mark.objects.filter(opening__in=openings, revision__gt=0).exists()


def _in_bank(opening: Opening) -> tuple[Criterion, ...]:
    try:
        return labs_on_disk(opening.course)[0][opening.lab].rubric
    except (UsageError, KeyError):
        return ()


def release(request: Request, pk: int) -> HttpResponse:
    opening, shown = find_opening(request, pk), "hide" not in request.POST
    with recorded(request, [opening]):
        changed = {"marks_released": shown, "marks_changed_at": timezone.now()}
        Opening.objects.filter(pk=pk).update(**changed)
    done = _("The marks are released.") if shown else _("The marks are hidden from students.")
    messages.success(request, done)
    return redirect("staff:marking", pk)
