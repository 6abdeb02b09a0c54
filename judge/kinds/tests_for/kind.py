"""Run a student's tests on the right program, and then on each wrong one.

Those programs are in the tests' process. So nothing that comes out of it is shown, but for the
place in the student's own file at which a test failed.
"""

import builtins
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import PurePosixPath

from msgspec.structs import replace

from judge.bank.model import Lab
from judge.kinds.suite.kind import SuiteKind
from judge.kinds.suite.program import TestsProgram
from judge.languages import failures
from judge.languages.model import Code, Outcome, Part, Provided, Task
from judge.languages.program import Program
from judge.languages.suites.model import Suite, Test
from judge.languages.suites.session import Session, framework
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Limits
from judge.text import decode

MAX_TESTS = 500
_ALL_TESTS_FACTOR = 10
"""All the tests together may take this many times the limit of one."""


class TestsForKind(SuiteKind):
    has_mutants = False

    @contextmanager
    def built(self, lab: Lab, code: Code, task: Task, sandbox: Sandbox) -> Iterator[Program]:
        assert lab.suite is not None
        with ExitStack() as resources:
            yield _OwnTests(lab.suite.whole, code, task, sandbox, resources)


class _OwnTests(TestsProgram):
    def __init__(
        self, suite: Suite, code: Code, task: Task, sandbox: Sandbox, resources: ExitStack
    ) -> None:
        super().__init__(code, task, sandbox, resources)
        self._sandbox, (self._right,) = sandbox, suite.subjects
        self._name = PurePosixPath(self._right).name
        sources = [
            s for s in (code.main, *code.helpers) if PurePosixPath(s.name).name != self._name
        ]
        self._provided = tuple(each for each in sources if isinstance(each, Provided))
        own = {each.name: each.text for each in sources if not isinstance(each, Provided)}
        tests = tuple(each.name for each in sources if isinstance(each, Part))
        self._suite = replace(suite, tests=tests, code=own)
        self._words = {*re.findall(r"\w+", " ".join(own.values()))}
        self._on_right = self._open(self._right, resources)
        self._known: dict[str, Outcome] = {}

    def outcome(self, test: str, limits: Limits) -> Outcome:
        if test == self._right:
            return self._fault_on_right or Outcome()
        if self._fault_on_right:
            return Outcome(failure="wrong_answer", problem=Note("catch_not_tried"))
        if test not in self._known:
            with ExitStack() as resources:
                caught = self._first_failure(self._open(test, resources), on_right=False)
            missed = Outcome(failure="wrong_answer", problem=Note("not_caught"))
            self._known[test] = Outcome() if caught else missed
        return self._known[test]

    def _open(self, file: str, resources: ExitStack) -> Session:
        suite = self._suite
        program = Part(self._name, decode((suite.folder / file).read_bytes()) or "")
        code = Code(suite.language, program, self._provided)
        reader = framework(suite.language)
        return reader.open(suite, code, self.task, self._sandbox, resources, sealed=file)

    @cached_property
    def _fault_on_right(self) -> Outcome | None:
        """Twice, so that tests which fail by chance catch little."""
        return self._first_failure(self._on_right) or self._first_failure(self._on_right)

    def _first_failure(self, session: Session, on_right: bool = True) -> Outcome | None:
        limits = self.task.limits
        seconds, passed = _ALL_TESTS_FACTOR * limits.cpu_seconds, 0
        with closing(session.all_tests(limits)) as ran:
            for count, (test, outcome) in enumerate(ran, 1):
                if outcome.failure and not (outcome.value and outcome.value.how == "skipped"):
                    return self._without_secrets(test, outcome)
                passed += not outcome.failure
                seconds -= outcome.cpu_seconds + outcome.slept_seconds
                if count > MAX_TESTS or seconds < 0:
                    most = {"limit": MAX_TESTS, "seconds": _ALL_TESTS_FACTOR * limits.cpu_seconds}
                    slow = Outcome(failure="time_limit", problem=Note("own_tests_slow", most))
                    return slow if on_right else None
        for outcome in session.lost.values():
            return self._without_secrets(Test(""), outcome)
        none = Outcome(failure="wrong_answer", problem=Note("no_own_tests"))
        return none if on_right and not passed else None

    def _without_secrets(self, test: Test, outcome: Outcome) -> Outcome:
        """The failure in words that the student's own file has already."""
        ending, problem = outcome.value, outcome.problem
        assert problem is not None
        if ending and ending.how == "uncompiled":  # These are the compiler's words.
            return Outcome(failure="compile_error", problem=problem)
        params = {"name": test.function if test.function in self._words else self.code.main.name}
        if not ending:
            cause = problem if "limit" in problem.params else Note("error_exit")
            note = Note("own_test_stopped", params | cause.as_cause())
            return Outcome(failure=outcome.failure, problem=note)
        params |= failures.locate(self.code, ending.file, ending.line)
        if ending.error.type in self._words or ending.error.type in vars(builtins):
            params["type"] = ending.error.type
        return Outcome(failure="wrong_answer", problem=Note("own_test_fails", params))


KIND = TestsForKind()
