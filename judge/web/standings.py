"""Which submission counts, and for how much."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from msgspec import Struct

from judge import policy
from judge.results import add_points
from judge.web.models import ExtraTime, Kind, Opening, Override, Role, State, Submission, User


class Standing(Struct, frozen=True):
    """Where one student stands in one opening."""

    submission: Submission | None
    """The one that counts, without its file and result until they are read."""
    adjusted: policy.Adjusted
    """Nothing handed in is a 0; the judge's fault, or no result yet, is None."""
    attempts: int
    pending: int
    latest: Submission | None


def standing(user: User, opening: Opening) -> Standing:
    return _standings(opening, [user.pk], {}, user=user)[user.pk]


def standings(
    opening: Opening, as_if: Mapping[int, float | None] | None = None
) -> dict[int, Standing]:
    """By user id: the opening's students, and any who took part and have since been moved.

    `as_if` gives some submissions another score, by their id.
    """
    students = list(opening.students().values_list("pk", flat=True))
    return _standings(opening, students, as_if or {}, user__role=Role.STUDENT)


def _standings(
    opening: Opening, users: list[int], as_if: Mapping[int, float | None], **whose: Any
) -> dict[int, Standing]:
    whose["opening"] = opening.pk
    sent: dict[int, list[Submission]] = defaultdict(list)
    scored = Submission.objects.filter(kind=Kind.SCORED, **whose).defer("content", "result")
    for submission in scored.order_by("received_at", "pk"):
        submission.score = as_if.get(submission.pk, submission.score)
        submission.opening = opening
        sent[submission.user_id].append(submission)
    extensions = {
        user: policy.Extension(extra=timedelta(minutes=minutes))
        for user, minutes in ExtraTime.objects.filter(**whose).values_list("user", "minutes")
    }
    history = Override.objects.filter(**whose).order_by("pk")
    overrides = {
        user: None if score is None else policy.Override(_tidy(score), reason)
        for user, score, reason in history.values_list("user", "score", "reason")
    }
    return {
        user: _standing(opening, sent[user], extensions.get(user), overrides.get(user))
        for user in dict.fromkeys([*users, *sent, *overrides])
    }


def _standing(
    opening: Opening,
    sent: Sequence[Submission],
    extension: policy.Extension | None,
    override: policy.Override | None,
) -> Standing:
    rules = opening.rules

    def adjust(each: Submission, override: policy.Override | None = None) -> policy.Adjusted:
        raw = None if each.score is None else _tidy(each.score)
        return policy.adjust(raw, rules, policy.Receipt(each.received_at), extension, override)

    graded = [each for each in sent if each.graded_at]
    counting = graded[-1] if graded else None
    if opening.counts == Opening.Counts.BEST:
        scored = [each for each in reversed(graded) if each.score is not None]
        counting = max(scored, key=lambda each: adjust(each).final or 0, default=counting)
    if counting:
        adjusted = adjust(counting, override)
    else:
        adjusted = policy.adjust(
            None if sent else 0, policy.Rules(), policy.Receipt(), None, override
        )
    attempts = sum(each.verdict != "judge_error" for each in sent)
    pending = sum(each.state != State.DONE for each in sent)
    return Standing(counting, adjusted, attempts, pending, sent[-1] if sent else None)


def _tidy(score: float) -> float:
    """The score as it was given: the database gives 6 back as 6.0."""
    return add_points([score])
