"""How far each student of an opening has come, and what holds the others back."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

import msgspec
from django.db.models import Count, Q
from django.utils import timezone
from msgspec import Struct

from judge.bank.model import Lab
from judge.course.group_hints import is_group_hint, mistake_of
from judge.course.lab_files import read_hints
from judge.errors import UsageError
from judge.i18n import N_, _, pick
from judge.notes import Note
from judge.reports.wording import sentence, verdict_name
from judge.web.course import group_hints_of
from judge.web.models import Grouping, Kind, Member, Opening, Role, Submission
from judge.web.openings import window_with
from judge.web.standings import Standing, standings
from judge.web.versions import lab_of

Stage = Literal["unscored", "stuck", "doubtful", "waiting", "idle", "solved"]
STAGES: dict[Stage, str] = {
    "unscored": N_("Judge failed"),
    "stuck": N_("Stuck"),
    "doubtful": N_("Full marks, not right"),
    "waiting": N_("Being graded"),
    "idle": N_("Not submitted"),
    "solved": N_("Solved"),
}
"""In the order of the board: whoever needs somebody comes first."""
PHASES = {
    "upcoming": N_("Not started"),
    "open": N_("Running"),
    "late": N_("Taking late work"),
    "extra": N_("Extra time only"),
    "closed": N_("Ended"),
}
_JUST_ENDED = timedelta(minutes=30)


class BoardRow(Struct, frozen=True):
    """One student's row on the board."""

    student: Member
    standing: Standing
    stage: Stage
    shown: Submission | None
    """The one to read to see why they are at this stage."""
    trouble: str
    extra_minutes: int
    trials: int
    group: int | None
    """That of the program which is shown."""


class Trouble(Struct, frozen=True):
    """A problem, and how many students have it."""

    key: str
    label: str
    count: int
    group: Grouping | None
    """That of one of their programs."""


class Clock(Struct, frozen=True):
    """An opening's time for the whole room."""

    phase: str
    until: datetime
    """When that phase ends, or when the last one did."""
    extendable: bool
    """Whether everyone can be given a few more minutes."""


class Troubles:
    """Words for what is wrong with a submission: a known mistake, else its first verdict."""

    def __init__(self, lab: Lab) -> None:
        self._labels = {}
        with suppress(UsageError):
            self._labels = {name: pick(hint.label) for name, hint in read_hints(lab).items()}

    @staticmethod
    def key(submission: Submission, group: int | None = None) -> str:
        if submission.mistake and not is_group_hint(submission.mistake):
            return f"mistake:{submission.mistake}"
        key = "unscored" if submission.fails_unscored else submission.verdict
        return f"{key}-{group}" if group else key

    def label(self, key: str) -> str:
        if name := key.partition(":")[2]:
            return _capitalised(self._labels.get(name, name))
        if (key := key.partition("-")[0]) == "unscored":
            return _("Fails unscored inputs")
        return key and verdict_name(key)

    def of(self, submission: Submission) -> str:
        return self.label(self.key(submission))

    def commonest(self, opening: Opening, lines: Sequence[BoardRow]) -> dict[str, Trouble]:
        """By key. A group goes by its hint's name for it, or else by what its failures share."""
        counts = Counter(line.trouble for line in lines if line.trouble)
        first = {line.trouble: line.shown for line in reversed(lines) if line.shown}
        known = Grouping.objects.filter(submission__in=[first[key].pk for key in counts]).in_bulk()
        named = {each.diagnosis.mistake: each.label for each in group_hints_of(opening) or ()}
        found = {}
        for key, count in counts.most_common():
            label, group = self.label(key), known.get(first[key].pk)
            if group and not key.startswith("mistake:"):
                name = named.get(mistake_of(group.number)) or named.get(first[key].mistake)
                shared = map(sentence, msgspec.json.decode(group.patterns, type=list[Note]))
                label = _capitalised(pick(name)) if name else " ".join(shared) or label
            found[key] = Trouble(key, label, count, group)
        return found


def _capitalised(label: str) -> str:
    return label[:1].upper() + label[1:]


def groups_in(opening: Opening) -> dict[int, int]:
    """By submission, the number that it shares with the wrong programs that behave like it."""
    own = Grouping.objects.filter(submission__opening=opening)
    return dict(own.values_list("submission", "number"))


def board_rows(opening: Opening, viewer: Member | None = None) -> list[BoardRow]:
    """The board's rows, in the same few queries for any class. None reads a file or a result."""
    most = lab_of(opening).max_score
    extra = dict(opening.extra_times.values_list("member", "minutes"))
    tried = opening.submissions.filter(kind=Kind.TRIAL).values_list("member")
    trials = dict(tried.annotate(Count("pk")))
    found = standings(opening)
    people = participants(opening, viewer)
    groups, lines = groups_in(opening), []
    for pk in found.keys() & people.keys():
        stage, shown = _stage(found[pk], most)
        trouble, group = "", None
        if shown and stage in ("stuck", "doubtful"):
            group = groups.get(shown.pk)
            trouble = Troubles.key(shown, group)
        lines.append(
            BoardRow(
                people[pk],
                found[pk],
                stage,
                shown,
                trouble,
                extra.get(pk, 0),
                trials.get(pk, 0),
                group,
            )
        )
    order = list(STAGES)
    return sorted(lines, key=lambda line: (order.index(line.stage), line.student.username))


def participants(opening: Opening, viewer: Member | None = None) -> dict[int, Member]:
    """Its students, and those who took part and have since been moved or removed."""
    took_part = Q(pk__in=opening.submissions.values("member"))
    took_part |= Q(pk__in=opening.overrides.values("member"))
    seen = viewer.people() if viewer else Member.objects.filter(course=opening.course_id)
    everyone = seen.filter(role=Role.STUDENT).select_related("account")
    return everyone.filter(took_part | Q(pk__in=opening.students())).in_bulk()


def _stage(standing: Standing, most: float) -> tuple[Stage, Submission | None]:
    counting, latest = standing.submission, standing.latest
    if counting is None or latest is None:
        return "waiting" if latest else "idle", latest
    # Right work that was late may be worth less than the one that counts.
    best = counting.opening.counts == Opening.Counts.BEST
    for each in (counting, *(standing.worth if best else ())):
        if each.score is not None and each.score >= most:
            return "doubtful" if each.fails_unscored else "solved", each
    shown = latest if latest.graded_at else counting
    return "unscored" if shown.score is None else "stuck", shown


def clock_of(opening: Opening) -> Clock:
    return clock_with(opening, opening.most_extra_minutes())


def clock_with(opening: Opening, most_extra: int) -> Clock:
    common, longest = window_with(opening, 0), window_with(opening, most_extra)
    now = timezone.now()
    extendable = not opening.closed_at and opening.start <= now < opening.end + _JUST_ENDED
    if common.state == "closed":
        return Clock("closed" if longest.state == "closed" else "extra", longest.last, extendable)
    ends = {"upcoming": common.start, "open": common.end, "late": common.last}
    return Clock(common.state, ends[common.state], extendable)
