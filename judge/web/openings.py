"""Open or rejudge a lab, and say who may work on it when."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, Literal

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import _
from judge.policy import Extension, due
from judge.web.course import folder_of
from judge.web.models import (
    Change,
    Course,
    ExtraTime,
    Kind,
    Member,
    Opening,
    Rejudge,
    Rejudged,
    State,
    Submission,
)
from judge.web.rubrics import start_rubric
from judge.web.versions import lab_of, store_version


class Window(Struct, frozen=True):
    """One person's time in an opening."""

    start: datetime
    end: datetime
    """With their extra time."""
    last: datetime
    """Until when late work is taken."""
    state: Literal["upcoming", "open", "late", "closed"]

    @property
    def accepts(self) -> bool:
        return self.state in ("open", "late")


def open_lab(course: Course, lab: str, version: str | None = None, **fields: Any) -> Opening:
    """Open a stored version, or else the lab as it is on disk. `fields` are the opening's own."""
    version = version or store_version(folder_of(course), lab)
    made = course.openings.create(lab=lab, version_id=version, **fields)
    start_rubric(made, lab_of(made))
    return made


def openings_for(member: Member, now: datetime | None = None) -> QuerySet[Opening]:
    """Staff have all of their sections'. A student has their own, and those they took part in."""
    newest_first = member.course.openings.order_by("-start", "-pk")
    if member.limited_to:
        return newest_first.filter(section__in=("", *member.limited_to))
    if member.is_staff:
        return newest_first
    own = Q(section__in=("", member.section))
    for rows in (member.submissions, member.overrides, member.extra_times):
        own |= Q(pk__in=rows.values("opening"))
    return newest_first.filter(own, start__lte=now or timezone.now())


def by_assignment(openings: Iterable[Opening]) -> list[list[Opening]]:
    """In their order, but with those of an assignment together, in its own."""
    groups: dict[int, list[Opening]] = {}
    for each in openings:
        groups.setdefault(each.assignment_id or -each.pk, []).append(each)
    return [sorted(group, key=lambda each: each.pk) for group in groups.values()]


def window(member: Member, opening: Opening, now: datetime | None = None) -> Window:
    extra = ExtraTime.objects.filter(opening=opening, member=member).values_list(
        "minutes", flat=True
    )
    return window_with(opening, next(iter(extra), 0), now)


def window_with(opening: Opening, extra_minutes: int, now: datetime | None = None) -> Window:
    now = now or timezone.now()
    end = due(opening.rules, Extension(extra=timedelta(minutes=extra_minutes)))
    assert end is not None
    last = end + timedelta(minutes=opening.late_minutes)
    if opening.closed_at:
        end, last = min(end, opening.closed_at), min(last, opening.closed_at)
    if now > last:
        return Window(opening.start, end, last, "closed")
    if now < opening.start:
        return Window(opening.start, end, last, "upcoming")
    return Window(opening.start, end, last, "open" if now <= end else "late")


def is_over(opening: Opening, now: datetime | None = None) -> bool:
    """Whether it has ended for those with extra time too. Only then may its inputs be seen."""
    if window_with(opening, 0, now).state != "closed":
        return False
    return window_with(opening, opening.most_extra_minutes(), now).state == "closed"


def check_no_clash(opening: Opening) -> None:
    """No student may have one lab twice at a time."""
    others = opening.course.openings.filter(lab=opening.lab).exclude(pk=opening.pk)
    if opening.section:
        others = others.filter(section__in=("", opening.section))
    ours, theirs = window_with(opening, 0), (window_with(each, 0) for each in others)
    if any(max(ours.start, each.start) < min(ours.end, each.end) for each in theirs):
        raise UsageError(_("These students already have this lab at that time. Change that one."))


def rejudge(opening: Opening, author: Member) -> Rejudge:
    """Queue the submissions to be graded with the lab as it is on disk now.

    The seed stays, so only the fix changes scores. A fault in the lab is a UsageError.
    """
    opening.version_id = store_version(folder_of(opening.course), opening.lab, try_on=opening.seed)
    with transaction.atomic():
        # Nothing can be added to a locked opening, so no submission keeps the old version's score.
        Opening.objects.select_for_update().get(pk=opening.pk)
        if Rejudged.objects.filter(rejudge__opening=opening, done=False).exists():
            raise UsageError(_("A rejudge is running. Start another when it has finished."))
        opening.save(update_fields=["version"])
        scored = opening.submissions.filter(kind=Kind.SCORED)
        # A grader that is at work on one finds that it no longer holds it.
        scored.update(state=State.QUEUED, grader="", crashes=0)
        graded = scored.exclude(graded_at=None)
        graded.update(lane=Submission.Lane.REJUDGE)
        made = Rejudge.objects.create(opening=opening, author=author)
        Change.objects.create(opening=opening, author=author, rejudge=made, at=made.created_at)
        Rejudged.objects.bulk_create(
            Rejudged(rejudge=made, submission_id=pk, before=score)
            for pk, score in graded.values_list("pk", "score")
        )
    return made
