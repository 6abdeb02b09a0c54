"""What came of a run on a student's own input, as the lab's page shows it."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe
from msgspec import Struct, to_builtins

from judge.kinds import kind_named
from judge.reports.explanation import Explanation
from judge.reports.pages import prose
from judge.reports.wording import error_line, sentence
from judge.results import MOST_KEPT, CaseResult, Result
from judge.text import visible
from judge.web.membership import member_required
from judge.web.models import Kind, Request
from judge.web.student.editor import marks_of
from judge.web.viewing import result_for


class _Step(Struct, frozen=True):
    """One call, or the run of a whole program."""

    call: str
    turns: list[tuple[str, str]]
    """What it printed, each time with what was then typed to it."""
    cut: bool
    answer: str
    stderr: str
    written: dict[str, str]
    fault: Explanation | None


@member_required
@require_safe
def run(request: Request, pk: int, run: int) -> HttpResponse:
    own = request.member.submissions.filter(kind=Kind.RUN, opening=pk).select_related("opening")
    result = result_for(request.member, get_object_or_404(own.defer("content"), pk=run))
    if result is None:
        return HttpResponse(status=204)
    cases = result.cases if result.status == "graded" else []
    page = {"result": result, "steps": [_step(result, case) for case in cases]}
    html = render_to_string("student/run.html", page)
    return JsonResponse({"html": html, "marks": to_builtins(marks_of(result))})


def _step(result: Result, case: CaseResult) -> _Step:
    printed, answer, fault = case.printed, case.actual_text or "", None
    if case.function:
        shown = kind_named("functions").show(result.signatures, case)
        printed, answer = shown.printed, shown.actual
    if problem := case.problem:
        source = visible(problem.params.get("source", ""))
        fault = Explanation(sentence(problem, prose), error_line(problem), source, [], [], [])
    turns = case.run.conversation if case.run else []
    if not any(said and typed for said, typed in turns):  # It never asked for anything.
        turns = [(printed, "")]
    return _Step(
        visible(case.name),
        [(visible(said), visible(typed)) for said, typed in turns if said or typed],
        case.printed_bytes > MOST_KEPT,
        visible(answer),
        visible(case.stderr),
        {name: visible(text) for name, text in (case.run.written if case.run else {}).items()},
        fault,
    )
