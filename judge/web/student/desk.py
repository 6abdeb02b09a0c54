"""One person's work on one lab, as their pages tell it."""

from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup
from msgspec import Struct

from judge.bank.model import Lab
from judge.reports.adjustments import reason
from judge.reports.pages import markdown_html, result_html
from judge.web.models import Kind, Opening, Submission, User
from judge.web.openings import Window, is_over
from judge.web.receiving import has_examples
from judge.web.standings import Standing, standing
from judge.web.student.live import stamp
from judge.web.versions import lab_of
from judge.web.viewing import result_for, source_of

statement_html = lru_cache(64)(markdown_html)


class Desk(Struct, frozen=True):
    user: User
    opening: Opening
    lab: Lab
    window: Window
    standing: Standing

    @property
    def limit(self) -> int | None:
        return None if self.user.is_staff else self.opening.attempt_limit

    @property
    def attempts_left(self) -> int | None:
        return None if self.limit is None else max(0, self.limit - self.standing.attempts)

    @property
    def allowed(self) -> list[str]:
        """The kinds of submission that would be taken now."""
        if not (self.window.accepts or self.user.is_staff):
            return []
        kinds = {Kind.SCORED: self.attempts_left != 0, Kind.TRIAL: has_examples(self.lab)}
        return [kind.value for kind, taken in kinds.items() if taken]

    @property
    def score(self) -> float | None:
        """Nothing handed in reads as a zero only when the time is up."""
        adjusted = self.standing.adjusted
        settled = self.standing.latest or adjusted.why or self.window.state == "closed"
        return adjusted.final if settled else None

    @property
    def adjustment(self) -> str:
        why = self.standing.adjusted.why
        return reason(why) if why else ""


class Outcome(Struct, frozen=True):
    """One submission. `html` is None until it has been graded."""

    submission: Submission
    stamp: str
    html: Markup | None = None
    most: float = 0
    faulty_lines: Sequence[int] = ()


def desk_of(user: User, opening: Opening, window: Window) -> Desk:
    return Desk(user, opening, lab_of(opening), window, standing(user, opening))


def history(user: User, opening: Opening) -> list[Submission]:
    """Oldest first, without their files and results."""
    return list(opening.submissions.filter(user=user).defer("content", "result").order_by("pk"))


def result_stamp(submission: Submission) -> str:
    return stamp(submission.pk, submission.graded_at, is_over(submission.opening))


def outcome_of(user: User, submission: Submission, with_code: bool = False) -> Outcome:
    result = result_for(user, submission) if submission.graded_at else None
    if result is None:
        return Outcome(submission, result_stamp(submission))
    source = source_of(submission) if with_code else None
    html = result_html(result, source)
    seen = (result.counterexample, *result.cases)
    places = [each.problem.params for each in seen if each and each.problem]
    lines = {p["line"] for p in places if "line" in p and p.get("file") == submission.file_name}
    return Outcome(submission, result_stamp(submission), html, result.max_score, sorted(lines))
