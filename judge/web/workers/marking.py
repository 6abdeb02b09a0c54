"""Grade a stored submission through the `Grader` that every command uses."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from weakref import WeakSet

from msgspec.structs import replace

from judge.bank.model import Input, Lab
from judge.errors import JudgeFault, UsageError
from judge.grading.examiner import Examiner
from judge.grading.grader import Grader, failed
from judge.grading.marking import Attempt, Question
from judge.languages.program import Program
from judge.languages.python.language import LIKELIEST_SCRIPT
from judge.results import Note, Result, add_points
from judge.sandbox.base import Sandbox, open_sandbox
from judge.sandbox.model import Limits
from judge.web.models import Kind, Opening, State, Submission
from judge.web.versions import lab_of
from judge.web.viewing import as_handed_in, stored_result
from judge.web.workers.papers import scoring_paper, trial_paper

MOST_CRASHES = 5
_MOST_OPENINGS = 24
"""Each keeps boxes in the sandbox, so past this many a new sandbox is started."""
Watcher = Callable[[Attempt], None]
"""Is told of each input that the student's program has run."""


class _WatchedExaminer(Examiner):
    def __init__(self, lab: Lab, sandbox: Sandbox) -> None:
        super().__init__(lab, sandbox)
        self.watcher: Watcher | None = None
        self._own: WeakSet[Program] = WeakSet()

    def build_own(self, file: Path, lifetime: ExitStack) -> Program:
        self._own.add(program := super().build_own(file, lifetime))
        return program

    def attempt(
        self, program: Program, question: Question, limits: Limits, nonce: int = 0
    ) -> Attempt:
        attempt = super().attempt(program, question, limits, nonce)
        if self.watcher and program not in self._own:
            self.watcher(attempt)
        return attempt

    def questions(self, inputs: Sequence[Input]) -> list[Question]:
        """A whole room gets the same unscored inputs, which the reference answers once."""
        known = [self._questions.get(given.key) for given in inputs]
        return list(filter(None, known)) if all(known) else super().questions(inputs)


class Marker:
    """Keeps its warm parents and each opening's paper from one submission to the next."""

    def __init__(self, confined: bool, secrets: Iterable[Path]) -> None:
        self._confined = confined
        self._secrets = tuple(secrets)
        self._lifetime = ExitStack()
        self._sandbox: Sandbox | None = None
        self._tried: set[tuple[str, int]] = set()
        self._prepared: dict[tuple[str, int], tuple[_WatchedExaminer, dict[str, Grader]]] = {}

    def close(self) -> None:
        self._sandbox, self._prepared = None, {}
        self._lifetime.close()

    def get_ready(self, openings: Iterable[Opening]) -> None:
        """While idle, so that the first to submit waits no longer than the rest."""
        for opening in openings:
            if (opening.version_id, opening.seed) not in self._tried:
                self._tried.add((opening.version_id, opening.seed))
                with suppress(UsageError, OSError, JudgeFault):  # A submission will report it.
                    self.prepare(opening)
                return

    def prepare(self, opening: Opening) -> tuple[_WatchedExaminer, dict[str, Grader]]:
        key = opening.version_id, opening.seed
        if key not in self._prepared:
            if len(self._prepared) >= _MOST_OPENINGS:
                self.close()
            examiner = _WatchedExaminer(lab_of(opening), self.warm_sandbox())
            papers = {
                Kind.SCORED.value: scoring_paper(examiner, opening),
                Kind.TRIAL.value: trial_paper(examiner, opening),
            }
            self._prepared[key] = examiner, {k: Grader(examiner, p) for k, p in papers.items()}
        return self._prepared[key]

    def warm_sandbox(self) -> Sandbox:
        if self._sandbox is None:
            sandbox = self._lifetime.enter_context(open_sandbox(self._confined, self._secrets))
            sandbox.hurry(LIKELIEST_SCRIPT, side_by_side=2)
            self._sandbox = sandbox
        return self._sandbox

    def mark(self, submission: Submission, watcher: Watcher | None = None) -> Result:
        if earlier := _same_code(submission):
            return replace(earlier, file=submission.file_name)
        if submission.crashes >= MOST_CRASHES:
            return _fault(submission, f"{submission.crashes} graders stopped while grading this")
        try:
            result = self._grade(submission, watcher)
            if result.status == "judge_error":  # A warm parent may have died, or been killed.
                self.close()
                result = self._grade(submission, watcher)
        except (UsageError, OSError, JudgeFault) as error:
            self.close()
            return _fault(submission, str(error))
        if submission.kind == Kind.TRIAL:
            return replace(result, max_score=add_points(c.max_points for c in result.cases))
        return result

    def _grade(self, submission: Submission, watcher: Watcher | None) -> Result:
        examiner, graders = self.prepare(submission.opening)
        examiner.watcher = watcher
        practise = submission.kind == Kind.SCORED
        handed_in = as_handed_in(submission)
        return graders[submission.kind].grade(submission.user.username, handed_in, practise)


def _same_code(submission: Submission) -> Result | None:
    """A program that guesses, or is close to the time limit, gets no second roll of the dice."""
    if submission.kind != Kind.SCORED:
        return None
    twins = Submission.objects.filter(
        user=submission.user_id,
        opening=submission.opening_id,
        digest=submission.digest,
        kind=Kind.SCORED,
        state=State.DONE,
        score__isnull=False,
    )
    twin = twins.only("result").first()
    return stored_result(twin) if twin else None


def _fault(submission: Submission, detail: str) -> Result:
    lab = lab_of(submission.opening)
    result = Result(
        student=submission.user.username,
        lab=lab.id,
        file=submission.file_name,
        language=submission.language,
        status="judge_error",
        score=None,
        max_score=lab.max_score,
    )
    return failed(lab, result, Note("system", {"detail": detail}))
