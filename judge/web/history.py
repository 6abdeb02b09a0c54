"""Confirm and record whatever staff change in an opening, with the scores that it moves."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.db.models import Prefetch, Q, QuerySet
from msgspec import Struct

from judge.i18n import N_, _, ngettext
from judge.web.models import Change, Member, Opening, Rejudge, Request, ScoreChange, State
from judge.web.once import is_script
from judge.web.openings import is_over, window_with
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
    "extra_minutes": N_("Extra time in minutes"),
    "override": N_("Override"),
}
"""What the history records, with its labels. The last two are one student's."""


class Unconfirmed(Exception):
    """A change that was undone, as its author has not yet agreed to what follows from it."""

    def __init__(
        self, change: Change, warnings: list[str], scores: list[ScoreChange], digest: str
    ) -> None:
        super().__init__()
        self.change, self.warnings, self.scores, self.digest = change, warnings, scores, digest


class _Snapshot(Struct, frozen=True):
    """An opening at one moment."""

    fields: dict[str, Any]
    finals: dict[int, float | None]
    state: str
    over: bool


@contextmanager
def recorded(
    request: Request,
    opening: Opening,
    student: Member | None = None,
    reason: str = "",
    moves_clock: bool = False,
) -> Iterator[None]:
    """Lock and refresh `opening`, let the block change it, and record what became different.

    If that moves a score or calls for a warning, it is undone and Unconfirmed is raised, unless the
    request carries the digest of just those consequences. With `moves_clock`, starting or ending
    the lab is what was asked for, and needs no warning.
    """
    with transaction.atomic():
        opening.refresh_from_db(from_queryset=Opening.objects.select_for_update())
        # A result that came in now would look like the work of this change.
        list(opening.submissions.exclude(state=State.DONE).select_for_update().values("pk"))
        before = _snapshot(opening, student)
        yield
        opening.refresh_from_db()
        after = _snapshot(opening, student)
        fields = {k: [v, after.fields[k]] for k, v in before.fields.items() if v != after.fields[k]}
        change = Change(opening=opening, student=student, fields=fields, reason=reason)
        moved = [
            (pk, final, after.finals[pk])
            for pk, final in sorted(before.finals.items())
            if after.finals.get(pk, final) != final
        ]
        scores = [ScoreChange(change=change, member_id=u, before=b, after=a) for u, b, a in moved]
        warnings = [*_warnings(before, after, moves_clock)]
        digest = sha256(repr((moved, len(warnings))).encode()).hexdigest()
        # A script that sends an override has stated the score, and has nobody to ask.
        agreed = request.POST.get("confirmed") == digest or (reason and is_script(request))
        if (moved or warnings) and not agreed:
            raise Unconfirmed(change, warnings, scores, digest)
        if fields or reason:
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
    if student:
        extra = opening.extra_times.filter(member=student).first()
        override = opening.overrides.filter(member=student).order_by("pk").last()
        fields["extra_minutes"] = extra.minutes if extra else 0
        fields["override"] = override.score if override else None
    finals = {pk: each.adjusted.final for pk, each in found.items()}
    return _Snapshot(fields, finals, window_with(opening, 0).state, is_over(opening))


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
