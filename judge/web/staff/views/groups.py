"""A group of wrong programs that behave alike, and the hint that all of them get."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from judge.course.group_hints import hint_file, hint_of, save_hint
from judge.errors import UsageError
from judge.i18n import _
from judge.reports.groups import MOST_COMPARED, Example, typical
from judge.web.course import group_hints_of, lab_folder
from judge.web.models import Kind, Opening, Request, Submission
from judge.web.staff.forms import GroupHintForm
from judge.web.staff.progress import board_rows
from judge.web.staff.views.common import find_opening, lab_page
from judge.web.viewing import sources_of, stored_result


def group(request: Request, pk: int, number: int) -> HttpResponse:
    opening = find_opening(request, pk)
    return _page(request, opening, number, _example(request, opening, number))


def group_hint(request: Request, pk: int, number: int) -> HttpResponse:
    opening = find_opening(request, pk)
    example, form = _example(request, opening, number), GroupHintForm(request.POST)
    if form.is_valid():
        sent, folder = form.cleaned_data, lab_folder(opening)
        try:
            if "remove" not in request.POST:
                save_hint(folder, example.result, {c: sent[c] for c in ("en", "th")}, sent["label"])
                messages.success(request, _("The hint is saved. Everyone in the group has it now."))
            elif hint := hint_of(example.result, group_hints_of(opening) or []):
                hint_file(folder, hint.name).unlink(missing_ok=True)
                messages.success(request, _("The hint is removed."))
            return redirect("staff:group", pk, number)
        except (UsageError, OSError) as error:
            form.add_error(None, str(error))
    return _page(request, opening, number, example, form)


def _example(request: Request, opening: Opening, number: int) -> Example:
    own = opening.submissions.filter(kind=Kind.SCORED, member__in=request.member.people())
    own = own.filter(grouping__number=number).select_related("member")
    latest: dict[int, Submission] = {}
    for sent in own.order_by("-pk")[:MOST_COMPARED]:
        latest.setdefault(sent.member_id, sent)
    examples = [
        Example(sent.member.display_name, result, next(iter(sources_of(sent)), None))
        for sent in latest.values()
        if (result := stored_result(sent))
    ]
    if not examples:
        raise Http404
    return typical(examples)


def _page(
    request: Request,
    opening: Opening,
    number: int,
    example: Example,
    form: GroupHintForm | None = None,
) -> HttpResponse:
    hint = hint_of(example.result, group_hints_of(opening) or [])
    initial = {**hint.hint, "label": next(iter(hint.label.values()), "")} if hint else {}
    return lab_page(
        request,
        "group",
        opening,
        number=number,
        example=example,
        lines=[line for line in board_rows(opening, request.member) if line.group == number],
        hint=hint,
        form=form or GroupHintForm(initial=initial),
    )
