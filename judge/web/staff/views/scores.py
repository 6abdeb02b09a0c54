"""A term's scores in one table."""

from statistics import fmean

from django.http import HttpResponse
from django.utils import timezone

from judge.scores.sheet import GradebookItem, ScoreSheet
from judge.web.models import Opening, Request
from judge.web.openings import openings_for
from judge.web.staff.enrolment import sections
from judge.web.staff.exports import ClassWork
from judge.web.staff.views.common import matches_search, page, paged, search_text


def scores(request: Request) -> HttpResponse:
    viewer, text, section = request.member, search_text(request), request.GET.get("section", "")
    # A student may have taken a lab in another section than an assistant's own.
    started = viewer.course.openings.filter(start__lte=timezone.now())
    work = ClassWork(started, viewer)
    sheet, each_lab = work.score_sheet(with_notes=False), "labs" in request.GET
    items = _columns(sheet, work.openings, each_lab)
    lines = [
        (student, row)
        for student, row in zip(work.students, sheet.rows, strict=True)
        if matches_search(student, text) and section in ("", student.section)
    ]
    columns = {item.id: item.labs for item in items} | {"total": tuple(c.id for c in sheet.labs)}
    if order := columns.get(request.GET.get("sort", "")):
        lines.sort(key=lambda line: -(line[1].total_of(order) or 0))
    totals = {
        name: [total for _student, row in lines if (total := row.total_of(labs)) is not None]
        for name, labs in columns.items()
    }
    return page(
        request,
        "scores",
        sheet=sheet,
        items=items,
        shown=paged(request, lines),
        means={name: round(fmean(each), 1) if each else None for name, each in totals.items()},
        work=work,
        linked=set(openings_for(viewer).values_list("pk", flat=True)),
        sections=sections(viewer),
        section=section,
        search=text,
        each_lab=each_lab,
    )


def _columns(sheet: ScoreSheet, openings: list[Opening], each_lab: bool) -> list[GradebookItem]:
    """In the order of the term, with an assignment after its labs or in their place."""
    first = {lab: at for at, lab in enumerate(dict.fromkeys(each.lab for each in openings))}
    joined = set() if each_lab else {lab for each in sheet.assignments for lab in each.labs}
    items = [GradebookItem.of(lab) for lab in sheet.labs if lab.id not in joined]
    return sorted(
        [*items, *sheet.assignments], key=lambda item: max(map(first.__getitem__, item.labs))
    )
