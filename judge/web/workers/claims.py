"""Claims: a grader holds a submission, and only the holder's result is stored, exactly once.

A new submission gets its score first. Its hints are then a second job, which may wait for a lull.
"""

from collections.abc import Collection
from datetime import timedelta

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Now
from msgspec.structs import replace

from judge import results
from judge.notes import Note
from judge.reports.groups import Example
from judge.results import Result
from judge.web.history import record_rejudged
from judge.web.models import Grouping, Rejudged, State, Submission
from judge.web.workers.release import other_release

Lane = Submission.Lane
LEASE = timedelta(seconds=10)
"""A hold that is not renewed for this long is lost. The database's clock decides."""
_IS_HELD = Q(state=State.RUNNING) | Q(state=State.DONE, lane=Lane.FEEDBACK, grader__gt="")


def ready() -> QuerySet[Submission]:
    """What could be graded now: a person has one grader at a time."""
    busy = Submission.objects.filter(member=OuterRef("member"), state=State.RUNNING)
    return Submission.objects.filter(~Exists(busy), state=State.QUEUED)


def claim(pk: int, grader: str, lanes: Collection[int]) -> Submission | None:
    wanted = Submission.objects.filter(
        ~Exists(other_release()), pk=pk, state=State.QUEUED, lane__in=lanes
    )
    try:
        if not wanted.update(state=State.RUNNING, grader=grader, held_at=Now()):
            return None
    except IntegrityError:  # Another of the same person's is running.
        return None
    return _held(grader).select_related("opening", "member").filter(pk=pk).first()


def unexplained() -> QuerySet[Submission]:
    return Submission.objects.filter(state=State.DONE, lane=Lane.FEEDBACK, grader="")


def claim_feedback(pk: int, grader: str) -> Submission | None:
    if unexplained().filter(~Exists(other_release()), pk=pk).update(grader=grader, held_at=Now()):
        return _held(grader).select_related("opening", "member").filter(pk=pk).first()
    return None


def store_score(submission: Submission, result: Result, keep_hold: bool) -> bool:
    """Store a first result that lacks its hints. False where the claim was lost."""
    fields = _graded(submission, result) | ({} if keep_hold else {"grader": ""})
    submission.score, submission.verdict = result.score, str(fields["verdict"])
    return bool(_same_hold(submission).update(state=State.DONE, lane=Lane.FEEDBACK, **fields))


def store_feedback(submission: Submission, result: Result) -> None:
    """The score stands: a program that behaves otherwise on its second run gets no hints."""
    fields = _graded(submission, result)
    same = (fields.pop("score"), fields.pop("verdict")) == (submission.score, submission.verdict)
    del fields["graded_at"]
    with transaction.atomic():
        if _same_hold(submission).update(lane=Lane.QUICK, **fields if same else {}) and same:
            _store_group(submission, result)


def _store_group(submission: Submission, result: Result) -> None:
    Grouping.objects.filter(submission=submission).delete()
    if result.group:
        example = Example("", result, None)
        Grouping.objects.create(
            submission=submission,
            number=result.group,
            patterns=msgspec.json.encode(example.patterns).decode(),
            brief=example.brief if example.public else "",
        )


def finish(submission: Submission, result: Result) -> bool:
    """Store the result. False where the claim was lost, and the result is thrown away."""
    if result.score is None and submission.score is not None:
        fields = _earlier_result_kept(submission, result.notes[-1])
    else:
        fields = _graded(submission, result)
    with transaction.atomic():
        stored = _same_hold(submission).update(state=State.DONE, **fields)
        if stored and result.score is not None:
            _store_group(submission, result)
        if stored and submission.graded_at:
            waiting = Rejudged.objects.filter(submission=submission, done=False)
            rows = list(waiting.select_related("rejudge__opening"))
            waiting.update(after=result.score, done=True)
            for row in rows:
                record_rejudged(row.rejudge, submission.member)
    return bool(stored)


def _graded(submission: Submission, result: Result) -> dict[str, object]:
    failures = (case.verdict for case in result.cases if case.verdict != "accepted")
    warned = any(note.code == "unscored_failure" for note in result.notes)
    scored = submission.kind == "scored"
    return {
        "graded_at": Now(),
        "result": results.encode(result).decode(),
        "score": result.score,
        "verdict": "judge_error" if result.score is None else next(failures, ""),
        "mistake": result.diagnosis.mistake if result.diagnosis else "",
        "fails_unscored": scored and result.full_marks and (warned or result.has_fault),
    }


def _earlier_result_kept(submission: Submission, fault: Note) -> dict[str, object]:
    """The judge's fault in a rejudge erases no score. It only adds a note for staff."""
    earlier = results.decode(submission.result)
    notes = [note for note in earlier.notes if note.code != "score_kept"]
    notes.append(Note("score_kept", fault.as_cause()))
    return {"result": results.encode(replace(earlier, notes=notes)).decode()}


def put_off(submission: Submission) -> None:
    """Give way to others: a run goes to the slow lane, and hints wait for a lull."""
    _same_hold(submission).filter(state=State.RUNNING).update(lane=Lane.SLOW)
    _let_go(_same_hold(submission), crashed=False)


def renew(graders: Collection[str]) -> None:
    if (held := _held(*graders)).exists():
        held.update(held_at=Now())


def release(graders: Collection[str], crashed: bool) -> None:
    if graders:
        _let_go(_held(*graders), crashed)


def release_expired() -> None:
    expired = Submission.objects.filter(_IS_HELD, held_at__lt=Now() - LEASE)
    if expired.exists():
        _let_go(expired, crashed=True)


def _let_go(held: QuerySet[Submission], crashed: bool) -> None:
    state = Case(When(state=State.RUNNING, then=Value(State.QUEUED)), default=F("state"))
    held.update(state=state, grader="", crashes=F("crashes") + int(crashed))


def _held(*graders: str) -> QuerySet[Submission]:
    return Submission.objects.filter(_IS_HELD, grader__in=graders)


def _same_hold(submission: Submission) -> QuerySet[Submission]:
    return _held(submission.grader).filter(pk=submission.pk)
