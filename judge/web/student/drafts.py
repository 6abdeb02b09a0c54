"""The server's half of drafts.js: keep a draft, unless its sender has not seen the latest."""

from typing import Annotated, Any

import msgspec
from django.db.models import Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_http_methods
from msgspec import Meta, Struct

from judge.web import errors, limits
from judge.web.membership import member_required
from judge.web.models import Draft, Opening, Request
from judge.web.openings import openings_for
from judge.web.versions import lab_of

_Name = Annotated[str, Meta(min_length=1, max_length=limits.PATH_BYTES)]
_Revision = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class _Save(Struct, frozen=True):
    files: Annotated[list[tuple[_Name, str]], Meta(min_length=1, max_length=limits.FILES)]
    base: _Revision
    """The revision that these files were edited from."""
    revision: _Revision
    """A new number for each request, so that one which arrives late changes nothing."""
    writer: Annotated[str, Meta(pattern=r"^[0-9a-z-]{1,100}\Z")]


@member_required
@require_http_methods(["GET", "POST"])
def draft(request: Request, pk: int, language: str) -> HttpResponse:
    """204 where a save is taken, or the draft is still the one `seen`. Otherwise the draft."""
    opening = get_object_or_404(openings_for(request.member), pk=pk)
    own = Draft.objects.filter(member=request.member, opening=opening, language=language)
    if language not in lab_of(opening).languages:
        return errors.not_found(request)
    if request.method == "POST":
        return _save(request, opening, language)
    seen = request.GET.get("seen", "")
    newer = own.filter(revision__gt=int(seen[:9]) if seen.isdecimal() else 0).first()
    return JsonResponse(as_json(newer)) if newer else HttpResponse(status=204)


def as_json(draft: Draft) -> dict[str, Any]:
    return {
        "files": msgspec.json.decode(draft.files),
        "revision": draft.revision,
        "writer": draft.writer,
        "at": round(1000 * draft.saved_at.timestamp()),
    }


def _save(request: Request, opening: Opening, language: str) -> HttpResponse:
    if request.member.course.ended:
        return errors.term_over(request)
    try:
        sent = msgspec.json.decode(request.body, type=_Save)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return errors.bad_request(request)
    if sum(len(text.encode()) for _name, text in sent.files) > limits.FILE_BYTES:
        return errors.too_large(request)
    which: dict[str, Any] = {"member": request.member, "opening": opening, "language": language}
    fields = {"revision": sent.revision, "writer": sent.writer, "saved_at": timezone.now()}
    fields["files"] = msgspec.json.encode(sent.files).decode()
    # A browser whose last answer was lost does not know the revision, which is its own.
    seen = Q(revision=sent.base) | Q(writer=sent.writer)
    if not Draft.objects.filter(seen, revision__lt=sent.revision, **which).update(**fields):
        stored, new = Draft.objects.get_or_create(fields, **which)
        if not new:
            return JsonResponse(as_json(stored), status=409)
    return HttpResponse(status=204)
