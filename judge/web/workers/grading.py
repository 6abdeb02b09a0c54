"""Grade a stored submission through the grading service."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import msgspec
from django.db.models import Max
from msgspec.structs import replace

from judge import codec, results
from judge.audience import Audience
from judge.bank.hooks import Hooks
from judge.bank.model import Input, Lab
from judge.errors import JudgeFault, UsageError
from judge.grading.own_input import OwnInput, run_own_input
from judge.grading.peers import MOST_TRIED
from judge.grading.pictures import with_pictures
from judge.grading.recording import Recorder, failed, missing
from judge.grading.runner import Watcher
from judge.grading.service import Grader, Scored
from judge.intake.submission import Submission as Work
from judge.languages.base import language
from judge.languages.registry import DEFAULT_LANGUAGE
from judge.notes import Note
from judge.results import Result
from judge.sandbox.base import Sandbox
from judge.sandbox.choice import open_sandbox
from judge.sandbox.model import SandboxName
from judge.web.course import added_secrets
from judge.web.models import Draw, Kind, Opening, State, Submission
from judge.web.versions import UnreadableVersion, lab_of
from judge.web.viewing import code_of
from judge.web.workers import claims

MOST_CRASHES = 5
_AUDIENCES = {Kind.SCORED.value: Audience.RESUBMITTING, Kind.TRIAL.value: Audience.EXAMPLES}
_ROWS_A_STEP = 200
_MOST_OPENINGS = 24
"""Each keeps boxes in the sandbox, so past this many a new sandbox is started."""


class SubmissionGrader:
    """Grades stored submissions, and keeps its sandbox and each opening's `Grader` between them."""

    def __init__(self, sandbox_name: SandboxName | None, secrets: Iterable[Path]) -> None:
        self._sandbox_name = sandbox_name
        self._secrets = frozenset(secrets)
        self._lifetime = ExitStack()
        self._sandbox: Sandbox | None = None
        self._tried: set[tuple[str, int]] = set()
        self._prepared: dict[tuple[str, int], Grader] = {}

    def close(self) -> None:
        self._sandbox, self._prepared = None, {}
        self._lifetime.close()

    def prepare_next(self, openings: Iterable[Opening]) -> None:
        """Prepare one more opening, so that the first to submit waits no longer than the rest."""
        for opening in openings:
            if (opening.version_id, opening.seed) not in self._tried:
                self._tried.add((opening.version_id, opening.seed))
                with suppress(UsageError, OSError, JudgeFault):  # A submission will report it.
                    self.prepare(opening)
                return

    def prepare(self, opening: Opening) -> Grader:
        key = opening.version_id, opening.seed
        if key not in self._prepared:
            if len(self._prepared) >= _MOST_OPENINGS or added_secrets() - self._secrets:
                self.close()
            grader = Grader(lab_of(opening), self.warm_sandbox(), opening.seed)
            _use_stored_inputs(grader, opening)
            grader.examiner.peers.classmates = partial(_full_marks, opening, grader.lab, set())
            for audience in _AUDIENCES.values():
                grader.prepare(audience)
            self._prepared[key] = grader
        return self._prepared[key]

    def warm_sandbox(self) -> Sandbox:
        if self._sandbox is None:
            self._secrets |= added_secrets()
            sandbox = self._lifetime.enter_context(open_sandbox(self._sandbox_name, self._secrets))
            language(DEFAULT_LANGUAGE).warm_up(sandbox, side_by_side=2)
            self._sandbox = sandbox
        return self._sandbox

    @contextmanager
    def score(self, submission: Submission, watcher: Watcher | None = None) -> Iterator[Scored]:
        with ExitStack() as lifetime:
            yield self._score(submission, watcher, lifetime)

    def _score(self, sent: Submission, watcher: Watcher | None, lifetime: ExitStack) -> Scored:
        if sent.crashes >= MOST_CRASHES:
            return _whole(_fault(sent, f"{sent.crashes} graders stopped while grading this"))
        try:
            if sent.kind == Kind.RUN:
                return _whole(self._on_own_input(sent))
            if sent.state != State.DONE and (twin := _same_code(sent)):
                result = replace(_upgraded(twin[0], sent.opening), file=next(iter(sent.files)))
                if twin[1]:
                    return _whole(result)
                return Scored(result, lambda: self._run(sent, watcher, lifetime).explain())
            scored = self._run(sent, watcher, lifetime)
            if scored.result.status == "judge_error":  # A warm parent may have died.
                lifetime.close()
                self.close()
                scored = self._run(sent, watcher, lifetime)
        except (UsageError, OSError, JudgeFault) as error:
            self.close()
            return _whole(_fault(sent, str(error)))
        return scored

    def _run(self, sent: Submission, watcher: Watcher | None, lifetime: ExitStack) -> Scored:
        grader, audience = self.prepare(sent.opening), _AUDIENCES[sent.kind]
        upload = code_of(sent)
        return lifetime.enter_context(grader.score(upload, audience, sent.member.username, watcher))

    def _on_own_input(self, sent: Submission) -> Result:
        own = msgspec.json.decode(sent.run_input.typed, type=OwnInput)
        return run_own_input(lab_of(sent.opening), self.warm_sandbox(), code_of(sent), own)


def _full_marks(opening: Opening, lab: Lab, given: set[int]) -> Iterator[Work]:
    """The first programs with full marks, but for those that were `given` before."""
    right = opening.submissions.filter(kind=Kind.SCORED, score=lab.max_score, fails_unscored=False)
    for sent in right.exclude(pk__in=given).order_by("pk")[: max(0, MOST_TRIED - len(given))]:
        given.add(sent.pk)
        yield code_of(sent)


def _whole(result: Result) -> Scored:
    return Scored(result, lambda: result)


def _same_code(submission: Submission) -> tuple[Result, bool] | None:
    """The result of the same file, sent before, and whether it has its hints.

    So a program that guesses gets no second try.
    """
    if submission.kind != Kind.SCORED:
        return None
    twins = Submission.objects.filter(
        member=submission.member_id,
        opening=submission.opening_id,
        digest=submission.digest,
        kind=Kind.SCORED,
        state=State.DONE,
        score__isnull=False,
    )
    for text, lane in twins.values_list("result", "lane")[:1]:
        if not (result := results.decode(text)).judge_fault:  # Else kept from an older version.
            return result, lane != Submission.Lane.FEEDBACK
    return None


def _fault(submission: Submission, detail: str) -> Result:
    student, reason = submission.member.username, Note("system", {"detail": detail})
    try:
        lab = lab_of(submission.opening)
        result = failed(lab, missing(lab, student), reason)
    except UnreadableVersion:
        name = submission.opening.lab
        result = Result(
            student=student,
            lab=name,
            title={"en": name},
            status="judge_error",
            score=None,
            max_score=0,
            notes=[reason],
        )
    return replace(result, file=submission.file_name, language=submission.language)


def upgrade_old_results() -> Iterator[None]:
    """Give the results of release 0.2 their pictures, newest first, in steps for an idle grader."""
    last = Submission.objects.aggregate(last=Max("pk"))["last"] or 0
    for top in range(last, 0, -_ROWS_A_STEP):
        some = Submission.objects.filter(pk__gt=top - _ROWS_A_STEP, pk__lte=top).exclude(result="")
        for pk in list(
            some.exclude(result__contains='"signatures":{"').values_list("pk", flat=True)
        ):
            for old in Submission.objects.filter(pk=pk).select_related("opening"):
                with suppress(UsageError, msgspec.DecodeError):
                    new = results.encode(_upgraded(results.decode(old.result), old.opening))
                    # A rejudge may have replaced it meanwhile.
                    Submission.objects.filter(pk=pk, result=old.result).update(result=new.decode())
            if claims.ready().exists():
                yield
        yield


def _upgraded(result: Result, opening: Opening) -> Result:
    if result.title:
        return result
    lab = lab_of(opening)
    return with_pictures(Hooks(lab), Recorder(lab).upgraded(result))


def _use_stored_inputs(grader: Grader, opening: Opening) -> None:
    """Have the grader use the inputs of the first worker that drew them."""
    if grader.drawn.fault:
        return
    own = [[given.stored() for given in case] for case in grader.scoring_inputs()]
    draw, _new = Draw.objects.get_or_create(
        version_id=opening.version_id,
        seed=opening.seed,
        defaults={"inputs": json.dumps({"cases": codec.encode(own)})},
    )
    stored = json.loads(draw.inputs)
    if isinstance(stored, dict):
        cases = [
            [Input.from_stored(*given) for given in case] for case in codec.decode(stored["cases"])
        ]
    else:
        cases = [[_untagged(grader.lab, *given) for given in case] for case in stored]
    grader.use_inputs(cases)


def _untagged(lab: Lab, function: str, args: list[object]) -> Input:
    """An input as release 0.2 stored it."""
    types = dict(lab.functions[function].params).values()
    return Input(function, [*map(codec.decode_untagged, args, types)])
