"""Who is still to be marked, who marks whom, and saving a mark."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal

from django.db import transaction
from django.utils import timezone
from msgspec import Struct

from judge.i18n import N_
from judge.policy import Marks
from judge.web.models import Mark, Member, Opening, SecondLook, Submission
from judge.web.rubrics import Rubric, marks_in
from judge.web.staff.progress import groups_in, participants
from judge.web.standings import Standing, standings

Stage = Literal["asked", "unmarked", "outdated", "marked"]
MARKING_STAGES: dict[Stage, str] = {
    "unmarked": N_("To mark"),
    "outdated": N_("To mark again"),
    "asked": N_("Second look asked"),
    "marked": N_("Marked"),
}
_CLAIM_LASTS = timedelta(minutes=15)


class Overtaken(Exception):
    """Somebody else saved this student's marks after the form was made."""


class MarkingRow(Struct, frozen=True):
    """A student who has work to mark."""

    student: Member
    standing: Standing
    submission: Submission
    """The one that counts."""
    mark: Mark | None
    """None until it has been saved."""
    marks: Marks
    stage: Stage
    held_by: Member | None
    """Another marker who is at work on it."""


def marking_rows(opening: Opening, viewer: Member, rubric: Rubric) -> list[MarkingRow]:
    """In the order of their ids, which is that of marking."""
    people, found, marks = participants(opening, viewer), standings(opening), marks_in(opening)
    waiting = SecondLook.objects.filter(mark__opening=opening, answered_at=None)
    asking, since = set(waiting.values_list("mark", flat=True)), timezone.now() - _CLAIM_LASTS
    rows = []
    for pk in sorted(people.keys() & found.keys(), key=lambda pk: people[pk].username):
        if (counting := found[pk].submission) is None:
            continue
        stored = marks.get(pk)
        held = stored and stored.claimed_at and stored.claimed_at > since
        holder = stored.claimed_by if stored and held and stored.claimed_by != viewer else None
        mark = stored if stored and stored.revision else None
        given = rubric.marks(mark)
        stage: Stage = "unmarked"
        if mark and mark.pk in asking:
            stage = "asked"
        elif mark:
            whole = len(given.points) == len(rubric.points)
            stage = "marked" if whole and mark.is_of(counting) else "outdated"
        rows.append(MarkingRow(people[pk], found[pk], counting, mark, given, stage, holder))
    return rows


@transaction.atomic
def claim_next(opening: Opening, marker: Member, after: Member | None = None) -> Member | None:
    """The next student who needs a marker and has none, now kept for this one for a while."""
    opening.refresh_from_db(from_queryset=Opening.objects.select_for_update())
    opening.marks.filter(claimed_by=marker).update(claimed_by=None, claimed_at=None)
    rows = marking_rows(opening, marker, Rubric(opening))
    free = [row.student for row in rows if row.stage != "marked" and not row.held_by]
    if after:
        free = sorted(set(free) - {after}, key=lambda s: (s.username < after.username, s.username))
    for student in free[:1]:
        claim = {"claimed_by": marker, "claimed_at": timezone.now()}
        opening.marks.update_or_create(member=student, defaults=claim)
        return student
    return None


def alike(sent: Submission, rows: Sequence[MarkingRow]) -> list[MarkingRow]:
    """Those still to mark whose code is the same, or is wrong in the same way."""
    groups = groups_in(sent.opening)
    return [
        row
        for row in rows
        if row.stage == "unmarked" and not row.held_by and row.student.pk != sent.member_id
        if row.submission.digest == sent.digest
        or (sent.pk in groups and groups.get(row.submission.pk) == groups[sent.pk])
    ]


def save_mark(sent: Submission, marker: Member, revision: int, **found: Any) -> Mark:
    """Save what a marker found in a submission, on top of `revision`. Its opening is locked."""
    mark, _new = Mark.objects.get_or_create(opening_id=sent.opening_id, member_id=sent.member_id)
    now = timezone.now()
    signed = {"marker": marker, "marked_at": now, "claimed_by": None, "claimed_at": None}
    unchanged = Mark.objects.filter(pk=mark.pk, revision=revision)
    if not unchanged.update(submission=sent, revision=revision + 1, **signed, **found):
        raise Overtaken
    Opening.objects.filter(pk=sent.opening_id, marks_released=True).update(marks_changed_at=now)
    return mark
