"""Grade a stored submission through the `Grader` that every command uses."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec.structs import replace

from judge.audience import Audience
from judge.errors import JudgeFault, UsageError
from judge.grading.recording import failed, missing
from judge.grading.runner import Watcher
from judge.grading.service import Grader
from judge.languages.python.language import LIKELIEST_SCRIPT
from judge.notes import Note
from judge.results import Result
from judge.sandbox.base import Sandbox, open_sandbox
from judge.web.models import Kind, Opening, State, Submission
from judge.web.versions import lab_of
from judge.web.viewing import as_handed_in, stored_result
from judge.web.workers.inputs import agree_on_inputs

MOST_CRASHES = 5
_AUDIENCES = {Kind.SCORED.value: Audience.RESUBMITTING, Kind.TRIAL.value: Audience.EXAMPLES}
_MOST_OPENINGS = 24
"""Each keeps boxes in the sandbox, so past this many a new sandbox is started."""


class Marker:
    """Keeps its warm parents and each opening's paper from one submission to the next."""

    def __init__(self, confined: bool, secrets: Iterable[Path]) -> None:
        self._confined = confined
        self._secrets = tuple(secrets)
        self._lifetime = ExitStack()
        self._sandbox: Sandbox | None = None
        self._tried: set[tuple[str, int]] = set()
        self._prepared: dict[tuple[str, int], Grader] = {}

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

    def prepare(self, opening: Opening) -> Grader:
        key = opening.version_id, opening.seed
        if key not in self._prepared:
            if len(self._prepared) >= _MOST_OPENINGS:
                self.close()
            grader = Grader(lab_of(opening), self.warm_sandbox(), opening.seed)
            agree_on_inputs(grader, opening)
            for audience in _AUDIENCES.values():
                grader.prepare(audience)
            self._prepared[key] = grader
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
        return result

    def _grade(self, submission: Submission, watcher: Watcher | None) -> Result:
        grader, audience = self.prepare(submission.opening), _AUDIENCES[submission.kind]
        return grader.grade(as_handed_in(submission), audience, submission.user.username, watcher)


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
    result = missing(lab, submission.user.username)
    result = replace(result, file=submission.file_name, language=submission.language)
    return failed(lab, result, Note("system", {"detail": detail}))
