"""What a student's pages show: their status in a lab, and a result."""

from typing import Any

import msgspec
from markupsafe import Markup
from msgspec import Struct

from judge.bank.model import Lab
from judge.languages.registry import LANGUAGES
from judge.reports.adjustments import reason
from judge.reports.listing import listings
from judge.reports.pages import result_html
from judge.results import add_points
from judge.web.course import statement_of
from judge.web.models import Kind, Member, Opening, Request, Submission
from judge.web.openings import Window, is_over, window
from judge.web.standings import Standing, standing
from judge.web.student import polling
from judge.web.student.editor import editor_page, marks_of
from judge.web.student.lab_files import shown_statement
from judge.web.submitting import has_examples
from judge.web.versions import lab_of, readable
from judge.web.viewing import result_for, sources_of

RECENT = 10


class LabStatus(Struct, frozen=True):
    """One person's time, attempts and score in one opening."""

    member: Member
    opening: Opening
    lab: Lab
    window: Window
    standing: Standing

    @property
    def limit(self) -> int | None:
        return None if self.member.is_staff else self.opening.attempt_limit

    @property
    def attempts_left(self) -> int | None:
        return None if self.limit is None else max(0, self.limit - self.standing.attempts)

    @property
    def allowed(self) -> list[str]:
        """The kinds of submission that would be taken now."""
        if not (self.window.accepts or self.member.is_staff):
            return []
        kinds = {Kind.SCORED: self.attempts_left != 0, Kind.TRIAL: has_examples(self.lab)}
        kinds[Kind.RUN] = True
        return [kind.value for kind, taken in kinds.items() if taken]

    @property
    def score(self) -> float | None:
        """The score to show. Nothing handed in reads as a zero only when the time is up."""
        settled = self.standing.took_part or (
            self.window.state == "closed" and self.opening.students().contains(self.member)
        )
        return self.standing.adjusted.final if settled else None

    @property
    def out_of(self) -> float:
        return self.standing.out_of(self.lab)

    @property
    def adjustment(self) -> str:
        why = self.standing.adjusted.why
        return reason(why) if why else ""


class AssignmentStatus(Struct, frozen=True):
    """One person's statuses in the labs of an assignment, or in a lab that stands alone."""

    parts: list[LabStatus]

    @property
    def score(self) -> float | None:
        scores = [each.score for each in self.parts if each.score is not None]
        return add_points(scores) if scores else None

    @property
    def out_of(self) -> float:
        """That of labs which they lost by moving to another section counts too."""
        own = {each.opening: each.out_of for each in self.parts}
        labs = readable(self.parts[0].opening.with_siblings())
        return add_points(own.get(each, lab_of(each).max_score) for each in labs)


class ShownResult(Struct, frozen=True):
    """A submission's result as a page shows it. `html` is None until it has been graded."""

    submission: Submission
    standing: Standing
    stamp: str
    html: Markup | None = None
    most: float = 0
    marks: str = "[]"
    """JSON, for the editor."""
    listings: dict[str, Markup] = {}
    """The code, where it is in several files."""


def status_of(member: Member, opening: Opening, window: Window) -> LabStatus:
    return LabStatus(member, opening, lab_of(opening), window, standing(member, opening))


def result_stamp(submission: Submission, standing: Standing | None = None) -> str:
    worth = standing and standing.worth.get(submission)
    graded = submission.graded_at, submission.awaits_hints
    return polling.stamp(submission.pk, graded, is_over(submission.opening), worth)


def shown_result(
    member: Member, submission: Submission, standing: Standing, with_code: bool = False
) -> ShownResult:
    result = result_for(member, submission) if submission.graded_at else None
    stamp = result_stamp(submission, standing)
    if result is None:
        return ShownResult(submission, standing, stamp)
    sources = sources_of(submission) if with_code else []
    lone = sources.pop() if len(sources) == 1 else None
    html, marks = result_html(result, lone), msgspec.json.encode(marks_of(result)).decode()
    code = listings(sources, result)
    return ShownResult(submission, standing, stamp, html, result.max_score, marks, code)


class LabPage:
    """What a lab's page shows. A poll needs only `poll`, and an update also `parts`."""

    def __init__(self, request: Request, opening: Opening) -> None:
        member = request.member
        self._request, self._opening = request, opening
        own = opening.submissions.filter(member=member, kind__in=(Kind.SCORED, Kind.TRIAL))
        self._history = sent = list(own.defer("content", "result").order_by("pk"))
        self._window = window(member, opening)
        self._statement, _folder = statement_of(opening)
        graded = [(each.pk, each.graded_at) for each in sent]
        overrides = list(opening.overrides.filter(member=member).values_list("pk", flat=True))
        rules = opening.version_id, opening.counts, opening.attempt_limit, opening.rules
        self._terms = self._statement, self._window, rules, opening.rubric_points
        facts = (
            self._terms,
            graded,
            overrides,
            opening.marks_changed_at,
            sent and result_stamp(sent[-1]),
        )
        self.poll = polling.next_poll(request, facts, sent)

    def parts(self, shown: Submission | None = None) -> dict[str, Any]:
        """`shown` is the one whose result is shown, if that is not the latest."""
        own, sent = status_of(self._request.member, self._opening, self._window), self._history
        scored = [each.pk for each in sent if each.kind == Kind.SCORED]
        recent = sent if "all" in self._request.GET else sent[-RECENT:]
        listed = {*recent, *(each for each in sent if each == own.standing.submission)}
        return {
            "status": own,
            "statement": shown_statement(self._opening).html,
            "statement_stamp": polling.stamp(self._terms),
            "history": [each for each in reversed(sent) if each in listed],
            "sent_count": len(sent),
            "numbers": {pk: number for number, pk in enumerate(scored, 1)},
            "shown": shown_result(own.member, shown or sent[-1], own.standing) if sent else None,
            "languages": LANGUAGES,
        }

    def form(self) -> dict[str, Any]:
        wanted = polling.number(self._request.GET.get("from", ""))
        return editor_page(self._request.member, self._opening, self._history, wanted)
