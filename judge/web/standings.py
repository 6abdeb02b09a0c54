"""Which submission counts, and for how much."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any

from msgspec import Struct

from judge import policy
from judge.bank.model import Lab
from judge.results import add_points
from judge.web.models import (
    ExtraTime,
    Kind,
    Mark,
    Member,
    Opening,
    Override,
    Rejudged,
    Role,
    State,
    Submission,
)
from judge.web.rubrics import Rubric, marks_in


class Standing(Struct, frozen=True):
    """Where one student stands in one opening."""

    submission: Submission | None
    """The one that counts, without its file and result until they are read."""
    adjusted: policy.Adjusted
    """Nothing handed in is a 0; the judge's fault, or no result yet, is None."""
    attempts: int
    pending: int
    latest: Submission | None
    worth: Mapping[Submission, policy.Adjusted] = {}
    """Each graded one after its late penalty. Those past the limit on attempts are left out."""
    marks: policy.Marks = policy.NO_MARKS
    """Those by hand, once they are released. Until then they are in no score."""
    marked_earlier: bool = False
    """They were given to another submission than the one that counts."""
    rubric_points: float = 0
    """What marks by hand add to the maximum, once they or an override are in the score."""

    def out_of(self, lab: Lab) -> float:
        return add_points([lab.max_score, self.rubric_points])

    @property
    def overridden(self) -> bool:
        return self.adjusted.by_hand

    @property
    def took_part(self) -> bool:
        return bool(self.latest or self.adjusted.why)


def standing(
    member: Member, opening: Opening, as_if: Mapping[int, float | None] | None = None
) -> Standing:
    """`as_if` gives some submissions another score, by their id."""
    limit = None if member.is_staff else opening.attempt_limit
    return _standings(opening, [member.pk], limit, as_if or {}, member=member)[member.pk]


def standings(opening: Opening, also: Iterable[int] = ()) -> dict[int, Standing]:
    """By member id: the opening's students, and any who took part and have since been moved."""
    students = [*opening.students().values_list("pk", flat=True), *also]
    return _standings(opening, students, opening.attempt_limit, {}, member__role=Role.STUDENT)


def _standings(
    opening: Opening,
    members: list[int],
    limit: int | None,
    as_if: Mapping[int, float | None],
    **whose: Any,
) -> dict[int, Standing]:
    whose["opening"] = opening.pk
    sent: dict[int, list[Submission]] = defaultdict(list)
    scored = Submission.objects.filter(kind=Kind.SCORED, **whose).defer("content", "result")
    for submission in scored.order_by("received_at", "pk"):
        submission.score = as_if.get(submission.pk, submission.score)
        submission.opening = opening
        sent[submission.member_id].append(submission)
    extensions = {
        member: policy.Extension(extra=timedelta(minutes=minutes))
        for member, minutes in ExtraTime.objects.filter(**whose).values_list("member", "minutes")
    }
    history = Override.objects.filter(**whose).order_by("pk")
    overrides = {
        member: None if score is None else policy.Override(_tidy(score), reason)
        for member, score, reason in history.values_list("member", "score", "reason")
    }
    marked = {}
    if opening.marks_released:
        rubric, marks = Rubric(opening), marks_in(opening, revision__gt=0, **whose)
        marked = {member: (mark, rubric.marks(mark)) for member, mark in marks.items()}
    return {
        pk: _standing(
            opening, sent[pk], limit, extensions.get(pk), overrides.get(pk), *marked.get(pk, ())
        )
        for pk in dict.fromkeys([*members, *sent, *overrides])
    }


def _standing(
    opening: Opening,
    sent: Sequence[Submission],
    limit: int | None,
    extension: policy.Extension | None,
    override: policy.Override | None,
    mark: Mark | None = None,
    marks: policy.Marks = policy.NO_MARKS,
) -> Standing:
    rules = opening.rules

    def adjust(
        each: Submission, by_hand: float = 0, override: policy.Override | None = None
    ) -> policy.Adjusted:
        raw = None if each.score is None else _tidy(each.score)
        receipt = policy.Receipt(each.received_at)
        return policy.adjust(raw, rules, receipt, extension, override, marks=by_hand)

    graded = [each for each in _within(limit, sent) if each.graded_at]
    worth = {each: adjust(each) for each in graded}
    counting = graded[-1] if graded else None
    if opening.counts == Opening.Counts.BEST:
        scored = [each for each in reversed(graded) if each.score is not None]
        counting = max(scored, key=lambda each: worth[each].final or 0, default=counting)
        if mark and counting and mark.submission in scored:
            # A penalty takes from the marks too, so better work that is late may be worth less.
            read = scored[scored.index(mark.submission)]
            counting = max(counting, read, key=lambda each: adjust(each, marks.total).final or 0)
    if counting:
        adjusted = adjust(counting, marks.total, override)
    else:
        adjusted = policy.adjust(
            None if sent else 0, policy.Rules(), policy.Receipt(), None, override
        )
    attempts = sum(each.verdict != "judge_error" for each in sent)
    pending = sum(each.state != State.DONE for each in sent)
    return Standing(
        counting,
        adjusted,
        attempts,
        pending,
        sent[-1] if sent else None,
        worth,
        marks,
        marked_earlier=bool(mark and counting and not mark.is_of(counting)),
        rubric_points=opening.rubric_points if opening.marks_released or override else 0,
    )


def _within(limit: int | None, sent: Sequence[Submission]) -> Sequence[Submission]:
    """The first `limit` attempts. One that the judge ever failed on was free, and stays so."""
    if limit is None or len(sent) <= limit:
        return sent
    failed = Rejudged.objects.filter(submission__in=sent, before=None)
    free = set(failed.values_list("submission", flat=True))
    paid = [each for each in sent if each.verdict != "judge_error" and each.pk not in free]
    return [each for each in sent if each not in paid[limit:]]


def _tidy(score: float) -> float:
    """The score as it was given: the database gives 6 back as 6.0."""
    return add_points([score])
