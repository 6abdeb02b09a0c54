"""Make a site of release 0.2 the first course, with its overrides and rejudges in the history."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.core.management.color import no_style
from django.db import migrations


def _final(opening: Any, rows: list[Any], side: str) -> float | None:
    """One student's final score, on one side of a rejudge."""
    extra = opening.extra_times.filter(user=rows[0].submission.user_id).first()
    end = opening.start + timedelta(minutes=opening.minutes + (extra.minutes if extra else 0))
    finals = []
    for row in rows:
        score = row.before if getattr(row, side) is None else getattr(row, side)
        share = 1 - opening.late_percent / 100 if row.submission.received_at > end else 1
        finals.append(None if score is None else round(score * share, 6))
    scored = [each for each in finals if each is not None]
    return max(scored, default=None) if opening.counts == "best" else finals[-1]


def enrol(apps: Any, editor: Any) -> None:
    """Each member has their account's id, so that addresses and references stay as they are."""
    members, accounts = (apps.get_model("labjudge", name) for name in ("Member", "User"))
    if not accounts.objects.exists():  # It is new, and a backup may be about to fill it.
        return
    course = apps.get_model("labjudge", "Course").objects.create(slug="main")
    kept = ("id", "username", "name", "email", "role", "section", "aliases", "system", "is_active")
    members.objects.bulk_create(
        members(course=course, account_id=each["id"], **each)
        for each in accounts.objects.values(*kept)
    )
    for statement in editor.connection.ops.sequence_reset_sql(no_style(), [members]):
        editor.execute(statement)
    apps.get_model("labjudge", "Opening").objects.update(course=course)


def record(apps: Any, _editor: Any) -> None:
    changes = apps.get_model("labjudge", "Change").objects
    latest: dict[tuple[int, int], float | None] = {}
    for each in apps.get_model("labjudge", "Override").objects.order_by("pk"):
        before = latest.get((each.opening_id, each.user_id))
        latest[each.opening_id, each.user_id] = each.score
        changes.create(
            opening_id=each.opening_id,
            student_id=each.user_id,
            fields={"override": [before, each.score]},
            reason=each.reason,
            author_id=each.author_id,
            at=each.created_at,
        )
    for each in apps.get_model("labjudge", "Rejudge").objects.order_by("pk"):
        opening, at, own = each.opening, each.created_at, defaultdict(list)
        change = changes.create(opening=opening, rejudge=each, author_id=each.author_id, at=at)
        rows = each.rows.filter(submission__user__role="student").select_related("submission")
        for row in rows.defer("submission__content", "submission__result").order_by("submission"):
            own[row.submission.user_id].append(row)
        by_hand = opening.overrides.filter(created_at__lt=at).order_by("pk")
        overrides = dict(by_hand.values_list("user", "score"))
        for user, theirs in own.items():
            before, after = (_final(opening, theirs, side) for side in ("before", "after"))
            if before != after and overrides.get(user) is None and all(r.done for r in theirs):
                change.scores.create(member_id=user, before=before, after=after)


class Migration(migrations.Migration):
    dependencies = (("labjudge", "0002_courses"),)
    operations = (migrations.RunPython(enrol), migrations.RunPython(record))
