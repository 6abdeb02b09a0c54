"""What a lab's page gives beside its text: the statement's images and the provided files."""

from functools import lru_cache
from pathlib import Path

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from judge.course.images import media_type
from judge.reports.statement import Statement, render
from judge.web.course import statement_of
from judge.web.membership import member_required
from judge.web.models import Opening, Request
from judge.web.openings import openings_for
from judge.web.versions import lab_of

_IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"
"""An SVG that is opened by itself is a page, and must run no script."""


def shown_statement(opening: Opening) -> Statement:
    text, folder = statement_of(opening)
    statement = _rendered(text, folder, opening.pk)
    # A missing image may have been put there since.
    return _rendered.__wrapped__(text, folder, opening.pk) if statement.faults else statement


@lru_cache(64)
def _rendered(text: str, folder: Path, pk: int) -> Statement:
    return render(text, folder, lambda name, _file: reverse("lab_image", args=(pk, name)))


@member_required
@require_safe
def image(request: Request, pk: int, name: str) -> FileResponse:
    """Only one that the statement shows."""
    file = shown_statement(get_object_or_404(openings_for(request.member), pk=pk)).images.get(name)
    if file is None or not file.is_file():
        raise Http404
    response = FileResponse(file.open("rb"), content_type=media_type(file))
    response["Content-Security-Policy"] = _IMAGE_POLICY
    return response


@member_required
@require_safe
def provided(request: Request, pk: int, name: str) -> FileResponse:
    lab = lab_of(get_object_or_404(openings_for(request.member), pk=pk))
    if name not in lab.provides:
        raise Http404
    stream = (lab.folder / name).open("rb")
    return FileResponse(stream, as_attachment=True, content_type="application/octet-stream")
