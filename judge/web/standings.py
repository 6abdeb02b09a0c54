"""Which submission counts, and for how much."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from msgspec import Struct

from judge import policy
from judge.results import add_points
from judge.web.models import (
    ExtraTime,
    Kind,
    Member,
    Opening,
    Override,
    Rejudged,
    Role,
    State,
    Submission,
)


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

    @property
    def took_part(self) -> bool:
        return bool(self.latest or self.adjusted.why)


def standing(
    member: Member, opening: Opening, as_if: Mapping[int, float | None] | None = None
) -> Standing:
    """`as_if` gives some submissions another score, by their id."""
    limit = None if member.is_staff else opening.attempt_limit
    return _standings(opening, [member.pk], limit, as_if or {}, member=member)[member.pk]


def standings(opening: Opening) -> dict[int, Standing]:
    """By member id: the opening's students, and any who took part and have since been moved."""
    students = list(opening.students().values_list("pk", flat=True))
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
    return {
        member: _standing(
            opening, sent[member], limit, extensions.get(member), overrides.get(member)
        )
        for member in dict.fromkeys([*members, *sent, *overrides])
    }


def _standing(
    opening: Opening,
    sent: Sequence[Submission],
    limit: int | None,
    extension: policy.Extension | None,
    override: policy.Override | None,
) -> Standing:
    rules = opening.rules

    def adjust(each: Submission, override: policy.Override | None = None) -> policy.Adjusted:
        raw = None if each.score is None else _tidy(each.score)
        return policy.adjust(raw, rules, policy.Receipt(each.received_at), extension, override)

    graded = [each for each in _within(limit, sent) if each.graded_at]
    worth = {each: adjust(each) for each in graded}
    counting = graded[-1] if graded else None
    if opening.counts == Opening.Counts.BEST:
        scored = [each for each in reversed(graded) if each.score is not None]
        counting = max(scored, key=lambda each: worth[each].final or 0, default=counting)
    if counting:
        adjusted = adjust(counting, override)
    else:
        adjusted = policy.adjust(
            None if sent else 0, policy.Rules(), policy.Receipt(), None, override
        )
    attempts = sum(each.verdict != "judge_error" for each in sent)
    pending = sum(each.state != State.DONE for each in sent)
    return Standing(counting, adjusted, attempts, pending, sent[-1] if sent else None, worth)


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
