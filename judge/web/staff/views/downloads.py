"""Scores, gradebooks and submissions to take away."""

import re
import tempfile
from base64 import b64encode
from collections.abc import Iterable

from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.utils import timezone

from judge.errors import UsageError
from judge.gradebook import summary
from judge.gradebook.roster import parse_roster
from judge.scores.files import fill_gradebook, sheet_csv, sheet_xlsx
from judge.scores.sheet import GradebookItem, ScoreSheet
from judge.web.models import Opening, Request
from judge.web.openings import is_over, openings_for
from judge.web.staff.exports import ClassWork
from judge.web.staff.forms import GradebookForm
from judge.web.staff.views.common import attachment, find_opening, lab_page, worded

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_ZIPS = {"submissions.zip": ClassWork.write_counting, "attempts.zip": ClassWork.write_attempts}


def downloads(request: Request, pk: int) -> HttpResponse:
    """The page of downloads. A filled gradebook comes inside a page of who was left out."""
    opening = find_opening(request, pk)
    work = ClassWork(_chosen(request, opening))
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = GradebookForm(*sent)
    if form.is_valid():
        file, column = form.cleaned_data["file"], form.cleaned_data["column"] or None
        zero, listed = form.cleaned_data["zero_missing"], form.cleaned_data["groups"]
        try:
            groups = (parse_roster(listed.read(), listed.name), listed.name) if listed else None
            sheet = work.score_sheet(with_notes=False)
            item = _item(sheet, opening)
            filled = fill_gradebook(sheet, item, file.read(), file.name, column, zero, groups)
        except UsageError as error:
            form.add_error(None, worded(error))
        else:
            made = {
                "filled": filled,
                "item": item,
                "file_name": file.name,
                "data": b64encode(filled.data).decode(),
            }
            made |= {"account": summary, "pending": work.pending()}
            made["over"] = all(map(is_over, _chosen(request, opening)))
            return lab_page(request, "filled", opening, **made)
    return lab_page(
        request,
        "downloads",
        opening,
        form=form,
        pending=work.pending(),
        siblings=_started(request).filter(lab=opening.lab).exclude(pk=pk).count(),
        every="every" in request.GET,
        over=all(map(is_over, _chosen(request, opening))),
    )


def download(request: Request, pk: int, name: str) -> HttpResponseBase:
    opening = find_opening(request, pk)
    section = "" if "every" in request.GET else opening.section
    # Two labs may ask for files of one name, so a zip has one lab.
    whole = None if name in _ZIPS else opening.assignment
    parts = filter(None, (whole.name if whole else opening.lab, section))
    stem = re.sub(r'[\s\\/:*?"<>|]+', "_", "-".join(parts))[:80]
    work = ClassWork(each for each in _chosen(request, opening) if whole or each.lab == opening.lab)
    if name not in _ZIPS:
        return _scores(work, name, f"{stem}-{name}")
    file = tempfile.TemporaryFile()  # noqa: SIM115 - The response closes it.
    _ZIPS[name](work, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{stem}-{name}")


def course_scores(request: Request, kind: str) -> HttpResponse:
    return _scores(ClassWork(_started(request)), f"scores.{kind}", f"scores.{kind}")


def _scores(work: ClassWork, name: str, saved_as: str) -> HttpResponse:
    if name == "scores.csv":
        return attachment(saved_as, sheet_csv(work.score_sheet()), "text/csv; charset=utf-8")
    if name == "scores.xlsx":
        return attachment(saved_as, sheet_xlsx(work.score_sheet()), _XLSX)
    raise Http404


def _started(request: Request) -> QuerySet[Opening]:
    return openings_for(request.member).filter(start__lte=timezone.now())


def _chosen(request: Request, opening: Opening) -> Iterable[Opening]:
    own = opening.with_siblings()
    others = _started(request).filter(lab__in=[each.lab for each in own])
    return {*own, *others} if "every" in request.GET else own


def _item(sheet: ScoreSheet, opening: Opening) -> GradebookItem:
    """What takes the gradebook's column: the opening's assignment, or else its lab."""
    name = opening.assignment.name if opening.assignment else opening.lab
    return next(i for i in (*map(GradebookItem.of, sheet.labs), *sheet.assignments) if i.id == name)
