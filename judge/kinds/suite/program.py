"""A submission beside a suite, which gives each test's outcome as it is asked for."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NoReturn

from judge.languages.model import Call, Code, Outcome, Step, Task
from judge.languages.program import Program
from judge.languages.suites.model import LabSuite, SuitePart
from judge.languages.suites.session import Session, broken, framework
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Access, Limits


class TestsProgram(Program):
    """A program whose every step names a test. It starts its processes itself."""

    restarts_quickly = False

    def __init__(self, code: Code, task: Task, sandbox: Sandbox, resources: ExitStack) -> None:
        super().__init__(code, task, resources.enter_context(sandbox.box(Access())))

    def outcome(self, test: str, limits: Limits) -> Outcome:
        raise NotImplementedError

    def run(self, steps: Sequence[Step], limits: Limits, nonce: int = 0) -> list[Outcome]:
        return [self.outcome(step.args[0], limits) for step in steps if isinstance(step, Call)]

    def run_many(self, *_given: object, **_options: object) -> list[list[Outcome]]:
        return []

    def start(self, *_given: object) -> NoReturn:
        raise TypeError("a suite's harness takes no steps")

    encode_step = start  # type: ignore[assignment]


class SuiteProgram(TestsProgram):
    def __init__(
        self, suite: LabSuite, code: Code, task: Task, sandbox: Sandbox, resources: ExitStack
    ) -> None:
        super().__init__(code, task, sandbox, resources)
        self._runs: dict[str, _PartRun] = {}
        for part in suite.parts:
            session = framework(code.language).open(part.suite, code, task, sandbox, resources)
            self._runs |= dict.fromkeys(part.ids, _PartRun(part, session))
            self.notes += [note for note in session.notes if note not in self.notes]

    def outcome(self, test: str, limits: Limits) -> Outcome:
        outcome = self._runs[test].outcome(test, limits)
        if (ending := outcome.value) and ending.how == "broken":
            raise broken(ending.file or test, ending.line, ending.error)
        return outcome


class _PartRun:
    """Runs a part's tests once each and in their own order, as a later one may build on an earlier.

    After a test that ends the process, a new one goes on with the rest.
    """

    def __init__(self, part: SuitePart, session: Session) -> None:
        self._ids, self._session = part.ids, session
        self._known: dict[str, tuple[Outcome, Limits]] = {}

    def outcome(self, test: str, limits: Limits) -> Outcome:
        if test in self._known:
            outcome, then = self._known[test]
            if outcome.failure == "time_limit" and limits.cpu_seconds > then.cpu_seconds:
                del self._known[test]
                self._session.stop()
        while test not in self._known:
            self._advance(limits)
        if len(self._known) == len(self._ids):
            self._session.stop()
        return self._known[test][0]

    def _advance(self, limits: Limits) -> None:
        session = self._session
        waiting = [each for each in self._ids if each not in self._known]
        if not session.running:
            session.begin(waiting)
        if (ran := session.next_test(limits)) and ran[0].id in waiting:
            self._known[ran[0].id] = ran[1], limits
            return
        session.stop()
        absent = Outcome(failure="runtime_error", problem=Note("test_not_run"))
        for test in waiting:
            if session.finished or test.startswith(session.loaded_together(waiting[0])):
                self._known[test] = session.why_not_run(test) or absent, limits
