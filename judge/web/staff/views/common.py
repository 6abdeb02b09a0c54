"""What several staff pages need."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from judge.errors import UsageError
from judge.gradebook.normalise import tidy
from judge.i18n import _
from judge.reports.adjustments import reason
from judge.web.models import Opening, Request, User
from judge.web.staff.access import ROLES
from judge.web.staff.progress import PHASES, Troubles, clock_of
from judge.web.versions import lab_of

_PER_PAGE = 300


def page(request: Request, template: str, **context: Any) -> HttpResponse:
    def address(**changes: object) -> str:
        """The address of this list with other filters, at its first page."""
        query = request.GET.copy()
        query.pop("page", None)
        for name, value in changes.items():
            query.setlist(name, [str(value)] if value else [])
        return f"?{query.urlencode()}"

    form = context.get("form")
    status = 400 if form and form.errors else 200
    shared = {"address": address, "reason": reason, "PHASES": PHASES, "ROLES": ROLES}
    return render(request, f"staff/{template}.html", shared | context, status=status)


def lab_page(request: Request, template: str, opening: Opening, **context: Any) -> HttpResponse:
    lab = lab_of(opening)
    shared = {"opening": opening, "lab": lab, "clock": clock_of(opening), "troubles": Troubles(lab)}
    return page(request, template, **shared | context)


def paged(request: Request, items: Sequence[Any] | QuerySet[Any]) -> Page[Any]:
    return Paginator(items, _PER_PAGE).get_page(request.GET.get("page"))


def search_text(request: Request) -> str:
    return tidy(request.GET.get("q", "")[:200])


def matches_search(person: User, text: str) -> bool:
    return text.casefold() in f"{person.username}\n{person.name}".casefold()


def attachment(name: str, data: bytes, kind: str = "application/octet-stream") -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(data, kind, headers={"Content-Disposition": disposition})


def worded(error: UsageError) -> str:
    """The command line's sentence, with this site's field in place of its flag."""
    field = _("Column")
    return str(error).replace("--column", f"“{field}”")
