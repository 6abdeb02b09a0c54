"""What several staff pages need."""

from collections.abc import Sequence
from functools import wraps
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from judge.errors import UsageError
from judge.gradebook.normalise import tidy
from judge.i18n import _
from judge.reports.adjustments import reason
from judge.web import once
from judge.web.addresses import client_address
from judge.web.history import FIELDS, Unconfirmed
from judge.web.membership import View
from judge.web.middleware import way_back
from judge.web.models import Member, Opening, Request
from judge.web.openings import openings_for
from judge.web.staff.access import ROLES
from judge.web.staff.progress import PHASES, Troubles, clock_of
from judge.web.versions import lab_of, readable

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
    shared = {
        "address": address,
        "own_address": client_address(request),
        "reason": reason,
        "FIELDS": FIELDS,
        "PHASES": PHASES,
        "ROLES": ROLES,
    }
    return render(request, f"staff/{template}.html", shared | context, status=status)


def find_opening(request: Request, pk: int) -> Opening:
    return get_object_or_404(openings_for(request.member), pk=pk)


def lab_page(request: Request, template: str, opening: Opening, **context: Any) -> HttpResponse:
    lab = lab_of(opening)
    shared = {"opening": opening, "lab": lab, "clock": clock_of(opening), "troubles": Troubles(lab)}
    siblings = readable(opening.with_siblings()) if opening.assignment_id else []
    shared["together"] = {each: lab_of(each) for each in siblings}
    return page(request, template, **shared | context)


def asking(view: View) -> View:
    """Where a change needs a yes, show what follows from it, in a form that sends it again."""

    @wraps(view)
    def ask(request: Request, **parts: Any) -> HttpResponseBase:
        try:
            return view(request, **parts)
        except Unconfirmed as asked:
            own = ("csrfmiddlewaretoken", once.FIELD, "confirmed")
            sent = [(name, each) for name, all in request.POST.lists() for each in all]
            people = Member.objects.in_bulk([each.member_id for each in asked.scores])
            for each in asked.scores:
                each.member = people[each.member_id]
            return lab_page(
                request,
                "confirm",
                Opening.objects.get(pk=asked.changes[0].opening_id),
                titles={each.opening: lab_of(each.opening).title for each in asked.changes},
                asked=asked,
                sent=[pair for pair in sent if pair[0] not in own],
                return_to=way_back(request),
            )

    return ask


def paged(request: Request, items: Sequence[Any] | QuerySet[Any]) -> Page[Any]:
    return Paginator(items, _PER_PAGE).get_page(request.GET.get("page"))


def search_text(request: Request) -> str:
    return tidy(request.GET.get("q", "")[:200])


def matches_search(person: Member, text: str) -> bool:
    return text.casefold() in f"{person.username}\n{person.name}".casefold()


def attachment(name: str, data: bytes, kind: str = "application/octet-stream") -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(data, kind, headers={"Content-Disposition": disposition})


def worded(error: UsageError) -> str:
    """The command line's sentence, with this site's field in place of its flag."""
    field = _("Column")
    return str(error).replace("--column", f"“{field}”")
