"""Choose what a grader grades next, so that nobody's endless loops hold up the class.

A person has one grader at a time. When others are waiting, a slow program is stopped and moved to
the slow lane, where it starts again. One grader of each worker never takes from that lane.
Hints are looked for only while nobody waits for a score.
"""

import logging
import multiprocessing
import time
from collections.abc import Iterable
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from django.db import Error as DatabaseError
from django.db import connections
from django.db.models import Case, QuerySet, When
from django.utils import timezone

from judge.grading.service import Scored
from judge.kinds.base import Judgement
from judge.sandbox.model import SandboxName
from judge.web import queue
from judge.web.models import Kind, Opening, State, Submission
from judge.web.workers import claims
from judge.web.workers.grading import SubmissionGrader, upgrade_old_results

Lane = Submission.Lane
QUICK_SECONDS = 0.9
"""Of a program's own time, before it is stopped for others."""
_ENDED_SHARE = 0.25
"""A call that ended counts for less: starting a merely slow program again is a waste."""
PATIENCE = timedelta(seconds=30)
"""A slow one that has waited this long goes before the quick."""
_LOOK_SECONDS = 1
_GRACE = timedelta(seconds=0.3)
_log = logging.getLogger(__name__)


def keep_grading(
    name: str, sandbox_name: SandboxName | None, secrets: Iterable[Path], express: bool
) -> None:
    parent = multiprocessing.parent_process()
    with closing(SubmissionGrader(sandbox_name, secrets)) as grader:
        scheduler = Scheduler(name, grader, express)
        upgrades = upgrade_old_results()
        failed = False
        while parent is None or parent.is_alive():
            try:
                if failed:
                    claims.release([name], crashed=False)
                    upgrades, failed = upgrade_old_results(), False
                if not scheduler.grade_next(wait=True):
                    grader.prepare_next(_about_now())
                    if not express:
                        next(upgrades, None)
            except DatabaseError as error:
                _log.warning("The database failed (%s). Trying again.", str(error).strip())
                connections.close_all()
                failed = True
                time.sleep(_LOOK_SECONDS)


def _about_now() -> list[Opening]:
    """The openings that are running, or soon will be."""
    now = timezone.now()
    latest = Opening.objects.filter(closed_at=None, start__lt=now + timedelta(minutes=5))
    return [opening for opening in latest.order_by("-start")[:16] if opening.end > now]


class _Preempted(BaseException):
    """Not an Exception, which grading would report as the judge's fault."""


class Scheduler:
    def __init__(self, name: str, grader: SubmissionGrader, express: bool = False) -> None:
        self._name = name
        self._grader = grader
        self._lanes = [Lane.QUICK] if express else [Lane.QUICK, Lane.SLOW, Lane.REJUDGE]
        self._next_look = self._next_glance = 0.0
        self._submission: Submission
        self._explaining = False
        self._spent = 0.0

    def grade_next(self, wait: bool) -> bool:
        """Grade the next submission, if there is one."""
        submission = self._next(wait)
        if submission is None:
            return False
        self._spent, started = 0, time.monotonic()
        self._submission, self._explaining = submission, submission.state == State.DONE
        try:
            with self._grader.score(submission, self._watch) as scored:
                self._store(submission, scored)
        except _Preempted:
            claims.put_off(submission)
        if submission.lane == Lane.SLOW:  # The quick now get as long as this one had.
            self._next_look = 2 * time.monotonic() - started
        own = Submission.objects.filter(member=submission.member_id, state=State.QUEUED)
        for pk in own.filter(lane=Lane.QUICK).order_by("pk").values_list("pk", flat=True)[:1]:
            queue.announce(pk)
        return True

    def _store(self, submission: Submission, scored: Scored) -> None:
        if self._explaining:
            claims.store_feedback(submission, scored.explain())
        elif submission.graded_at or scored.result.score is None or submission.kind == Kind.RUN:
            result = scored.explain()
            if claims.finish(submission, result) and result.status == "judge_error":
                _log.error("No score for submission %s: %s", submission.pk, result.notes[-1])
        else:
            lull = not _others_wait(claims.ready())
            if claims.store_score(submission, scored.result, keep_hold=lull) and lull:
                self._explaining = True
                claims.store_feedback(submission, scored.explain())

    def _next(self, wait: bool) -> Submission | None:
        # Even a queue that is never empty may have lost messages.
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _LOOK_SECONDS
            if found := self._overdue():
                return found
        return (
            self._announced(False)
            or self._unannounced([Lane.QUICK, Lane.SLOW])
            or self._unexplained()
            or self._unannounced([Lane.REJUDGE])
            or self._announced(wait)
        )

    def _announced(self, wait: bool) -> Submission | None:
        while (pk := queue.take(wait)) is not None:
            if found := claims.claim(pk, self._name, [Lane.QUICK]):
                return found
        return None

    def _unannounced(self, lanes: list[Lane]) -> Submission | None:
        waiting = claims.ready().filter(lane__in={*lanes} & {*self._lanes}).order_by("lane", "pk")
        return self._first_of(list(waiting.values_list("pk", flat=True)[:20]))

    def _unexplained(self) -> Submission | None:
        """Those that failed go first. A program that loops would hold up the express grader."""
        waiting = claims.unexplained()
        if Lane.SLOW not in self._lanes:
            waiting = waiting.exclude(verdict="time_limit")
        passed = Case(When(verdict="", then=1), default=0)
        pks = waiting.order_by(passed, "pk").values_list("pk", flat=True)[:20]
        return next(filter(None, (claims.claim_feedback(pk, self._name) for pk in pks)), None)

    def _overdue(self) -> Submission | None:
        lanes = [lane for lane in self._lanes if lane != Lane.REJUDGE]
        old = claims.ready().filter(lane__in=lanes, received_at__lt=timezone.now() - PATIENCE)
        return self._first_of(list(old.order_by("pk").values_list("pk", flat=True)[:20]))

    def _first_of(self, pks: list[int]) -> Submission | None:
        return next(filter(None, (claims.claim(pk, self._name, self._lanes) for pk in pks)), None)

    def _watch(self, judgement: Judgement) -> None:
        if self._explaining:
            self._give_way()
        elif self._submission.lane == Lane.QUICK:
            share = 1 if judgement.verdict == "time_limit" else _ENDED_SHARE
            before, self._spent = self._spent, self._spent + judgement.seconds * share
            due = before // QUICK_SECONDS < self._spent // QUICK_SECONDS
            if due and _others_wait(claims.ready()):
                raise _Preempted

    def _give_way(self) -> None:
        """Stop looking for hints if a submission has found no free grader."""
        if time.monotonic() >= self._next_glance:
            self._next_glance = time.monotonic() + _GRACE.total_seconds()
            if _others_wait(claims.ready().filter(received_at__lt=timezone.now() - _GRACE)):
                raise _Preempted


def _others_wait(waiting: QuerySet[Submission]) -> bool:
    return waiting.filter(lane=Lane.QUICK).exists()
