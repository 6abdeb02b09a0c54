"""Confirm and record whatever staff change in an opening, with the scores that it moves."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.db.models import Prefetch, Q, QuerySet
from msgspec import Struct

from judge.i18n import N_, _, ngettext
from judge.reports.wording import points
from judge.web.models import Change, Member, Opening, Rejudge, Request, ScoreChange, State
from judge.web.once import is_script
from judge.web.openings import is_over, window_with
from judge.web.rubrics import Rubric, marks_in
from judge.web.standings import standing, standings

FIELDS = {
    "section": N_("Section"),
    "start": N_("Start"),
    "minutes": N_("Length in minutes"),
    "closed_at": N_("Ended by hand"),
    "attempt_limit": N_("Attempts"),
    "counts": N_("Score that counts"),
    "late_minutes": N_("Minutes for late work"),
    "late_percent": N_("Penalty in percent"),
    "addresses": N_("The room's addresses"),
    "rubric": N_("Rubric"),
    "marks_released": N_("Marks by hand"),
    "extra_minutes": N_("Extra time in minutes"),
    "override": N_("Override"),
    "marks": N_("Marks by hand"),
    "second_looks": N_("Second looks answered"),
}
"""What the history records, with its labels. The last four are one student's."""


class Unconfirmed(Exception):
    """A change that was undone, as its author has not yet agreed to what follows from it."""

    def __init__(
        self, changes: list[Change], warnings: list[str], scores: list[ScoreChange], digest: str
    ) -> None:
        super().__init__()
        self.changes, self.warnings, self.scores, self.digest = changes, warnings, scores, digest


class _Snapshot(Struct, frozen=True):
    """An opening at one moment."""

    fields: dict[str, Any]
    finals: dict[int, float | None]
    state: str
    over: bool
    marks: dict[int, float]
    """Each total by hand, released or not."""
    unmarked: int
    """How many have work that counts, and that is not marked as it is now."""
    overrides: int
    rubric_points: float


@contextmanager
def recorded(
    request: Request,
    openings: Sequence[Opening],
    students: Sequence[Member] = (),
    reason: str = "",
    moves_clock: bool = False,
) -> Iterator[None]:
    """Lock and refresh `openings`, let the block change them, and record what became different.

    With `students`, the change is theirs alone.

    If that moves a score or calls for a warning, it is undone and Unconfirmed is raised, unless the
    request carries the digest of just those consequences. With `moves_clock`, starting or ending
    the lab is what was asked for, and needs no warning.
    """
    whose: Sequence[Member | None] = students or (None,)
    targets = [(opening, student) for opening in openings for student in whose]
    with transaction.atomic():
        for opening in sorted(openings, key=lambda each: each.pk):
            opening.refresh_from_db(from_queryset=Opening.objects.select_for_update())
            # A result that came in now would look like the work of this change.
            list(opening.submissions.exclude(state=State.DONE).select_for_update().values("pk"))
        earlier = [_snapshot(*each) for each in targets]
        yield
        for opening in openings:
            opening.refresh_from_db()
        changes, scores, warned = [], [], dict[str, None]()
        for (opening, student), before in zip(targets, earlier, strict=True):
            after = _snapshot(opening, student)
            fields = {
                k: [v, after.fields[k]] for k, v in before.fields.items() if v != after.fields[k]
            }
            changes.append(Change(opening=opening, student=student, fields=fields, reason=reason))
            scores += [
                ScoreChange(change=changes[-1], member_id=pk, before=final, after=after.finals[pk])
                for pk, final in sorted(before.finals.items())
                if after.finals.get(pk, final) != final
            ]
            warned |= dict.fromkeys(_warnings(before, after, moves_clock))
            warned |= dict.fromkeys(() if student else _marking_warnings(before, after))
        moved = [(each.member_id, each.before, each.after) for each in scores]
        digest = sha256(repr((moved, len(warned))).encode()).hexdigest()
        # A script that sends an override has stated the score, and has nobody to ask.
        agreed = request.POST.get("confirmed") == digest or (reason and is_script(request))
        if (moved or warned) and not agreed:
            raise Unconfirmed(changes, [*warned], scores, digest)
        for change in changes:
            if change.fields or reason or any(each.change is change for each in scores):
                change.author = request.member
                change.save()
        ScoreChange.objects.bulk_create(scores)


def record_rejudged(rejudge: Rejudge, member: Member) -> None:
    """Record a student's final score once the last of their submissions is graded again."""
    opening, own = rejudge.opening, list(rejudge.rows.filter(submission__member=member))
    if member.is_staff or not all(each.done for each in own):
        return
    before = standing(member, opening, {each.submission_id: each.before for each in own})
    finals = {"before": before.adjusted.final, "after": standing(member, opening).adjusted.final}
    if finals["before"] != finals["after"]:
        ScoreChange.objects.create(change=rejudge.change, member=member, **finals)


def history(opening: Opening, people: QuerySet[Member]) -> QuerySet[Change]:
    """An opening's changes as far as they concern these people, newest first."""
    scores = ScoreChange.objects.filter(member__in=people).select_related("member")
    changes = opening.changes.filter(Q(student=None) | Q(student__in=people)).order_by("-at", "-pk")
    return changes.select_related("author", "student").prefetch_related(Prefetch("scores", scores))


def _snapshot(opening: Opening, student: Member | None) -> _Snapshot:
    fields = {name: getattr(opening, name) for name in FIELDS if hasattr(opening, name)}
    fields |= {name: v.isoformat() for name, v in fields.items() if isinstance(v, datetime)}
    found = {student.pk: standing(student, opening)} if student else standings(opening)
    rubric, marks = Rubric(opening), marks_in(opening, member__in=[*found], revision__gt=0)
    totals = {pk: rubric.marks(mark).total for pk, mark in marks.items()}
    if student:
        answered = sum(m.second_looks.exclude(answered_at=None).count() for m in marks.values())
        fields |= {"marks": totals.get(student.pk), "second_looks": answered}
        extra = opening.extra_times.filter(member=student).first()
        override = opening.overrides.filter(member=student).order_by("pk").last()
        fields["extra_minutes"] = extra.minutes if extra else 0
        fields["override"] = override.score if override else None
    else:
        fields["rubric"] = rubric.lines()
    finals = {pk: each.adjusted.final for pk, each in found.items()}
    unmarked = sum(
        pk not in marks or not marks[pk].is_of(each.submission)
        for pk, each in found.items()
        if each.submission and not each.overridden
    )
    overrides = sum(each.overridden for each in found.values())
    times = window_with(opening, 0).state, is_over(opening)
    return _Snapshot(fields, finals, *times, totals, unmarked, overrides, opening.rubric_points)


def _marking_warnings(before: _Snapshot, after: _Snapshot) -> Iterator[str]:
    was_released, released = (each.fields["marks_released"] for each in (before, after))
    if released and not was_released:
        yield _("Students will see their marks and comments.")
        if not after.over:
            yield _("This lab is not over, so the scores may change.")
        if after.unmarked:
            message = _("Not marked, or marked on another submission: {count}.")
            yield message.format(count=after.unmarked)
    if not released and (
        count := sum(v != before.marks.get(pk, v) for pk, v in after.marks.items())
    ):
        yield _("Marks that change before their release: {count}.").format(count=count)
    if before.rubric_points != after.rubric_points and after.marks:
        message = _("The points by hand go from {before} to {after}, after marking has begun.")
        yield message.format(before=points(before.rubric_points), after=points(after.rubric_points))
    if before.rubric_points != after.rubric_points and after.overrides:
        yield _("Overrides keep their points, though the lab's maximum changes.")


def _warnings(before: _Snapshot, after: _Snapshot, moves_clock: bool) -> Iterator[str]:
    if before.over and not after.over:
        yield _(
            "This lab was over, so students may have seen its scoring inputs. "
            "For new inputs, open the lab again from the list of labs."
        )
    elif before.state != after.state and not moves_clock:
        yield {
            "upcoming": _("The lab has started, and this takes it away until its new start."),
            "open": _("The lab runs from this moment, and students can read its task."),
            "late": _("The time is up at once, and what students submit is late."),
            "closed": _("The lab ends at once. Students can then read its task and its inputs."),
        }[after.state]
    if before.fields["section"] != after.fields["section"] and before.state != "upcoming":
        count = len(before.finals.keys() - after.finals.keys())
        message = ngettext(
            "The lab goes to other students, and {count} student loses it.",
            "The lab goes to other students, and {count} students lose it.",
            count,
        )
        yield message.format(count=count) + " " + _("Whoever has submitted keeps it.")
