"""Open a lab, and say who may work on it when."""

from datetime import datetime, timedelta
from typing import Any, Literal

from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from msgspec import Struct

from judge.policy import Extension, due
from judge.web.course import course
from judge.web.models import ExtraTime, Opening, User
from judge.web.versions import keep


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


def open_lab(lab: str, **fields: Any) -> Opening:
    """`fields` are the opening's own. A fault in the lab's files is a UsageError."""
    return Opening.objects.create(lab=lab, version_id=keep(course(), lab), **fields)


def openings_for(user: User, now: datetime | None = None) -> QuerySet[Opening]:
    """A student's are those of their section that have started."""
    newest_first = Opening.objects.order_by("-start", "-pk")
    if user.is_staff:
        return newest_first
    own = Q(section="") | Q(section=user.section)
    return newest_first.filter(own, start__lte=now or timezone.now())


def window(user: User, opening: Opening, now: datetime | None = None) -> Window:
    extra = ExtraTime.objects.filter(opening=opening, user=user).values_list("minutes", flat=True)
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
    """For everyone, those with extra time too. Only then may its scoring inputs be seen."""
    if window_with(opening, 0, now).state != "closed":
        return False
    most = opening.extra_times.aggregate(most=Max("minutes"))["most"]
    return window_with(opening, most or 0, now).state == "closed"
