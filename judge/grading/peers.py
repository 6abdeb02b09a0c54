"""Programs with full marks. An input on which one of them fails is not settled by the task."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress

from judge.bank.model import Input
from judge.errors import JudgeFault
from judge.grading.runner import DrawnCases, Runner, quick
from judge.grading.scoring import run_case
from judge.intake.submission import Submission, read_course_program
from judge.languages.model import Code, Unusable
from judge.languages.program import Program
from judge.languages.registry import DEFAULT_LANGUAGE

Classmates = Callable[[], Iterable[Submission]]
"""Gives submissions that may have full marks. It is asked again while more are wanted."""
MOST_TRIED = 16
_COMPILED_COUNTS_AS = 4
_MOST_KEPT = 8
_HARD_CODED_SHARE = 0.75


class _Peer:
    def __init__(self, runner: Runner, program: Program) -> None:
        self._runner, self._program = runner, program
        self._fails: dict[str, bool] = {}

    def fails(self, inputs: Sequence[Input]) -> set[str]:
        """The keys of those of the inputs that it gets wrong."""
        runner, limits = self._runner, quick(self._program.task.limits)
        for given in (given for given in inputs if given.key not in self._fails):
            judgement = runner.run(self._program, runner.question(given), limits)
            self._fails[given.key] = not judgement.passed
        self._program.restart()
        return {given.key for given in inputs if self._fails[given.key]}


class Peers:
    """The lab's other solutions, and a few of the class's programs."""

    def __init__(self, runner: Runner) -> None:
        self.classmates: Classmates = tuple
        self._runner = runner
        self._waiting = runner.solutions[1:]
        self._tried: list[Code] = []
        self._peers: list[_Peer] = []

    def disputed(
        self, inputs: Sequence[Input], probes: Sequence[Input], drawn: DrawnCases
    ) -> set[str]:
        """The keys of those of `inputs` on which they disagree.

        One that fails nearly all `probes` has its marks from knowing the cases, and is ignored.
        """
        self._find(drawn)
        found: set[str] = set()
        for peer in self._peers:
            failed = peer.fails(inputs)
            if failed and len(peer.fails(probes)) <= _HARD_CODED_SHARE * len(probes):
                found |= failed
        return found

    def _find(self, drawn: DrawnCases) -> None:
        while self._waiting:
            self._try(read_course_program(self._waiting.pop(), self._runner.lab).code, drawn)
        for submission in self.classmates() if self._has_room() else ():
            self._try(submission.code, drawn)
            if not self._has_room():
                break

    def _has_room(self) -> bool:
        costs = (1 if c.language == DEFAULT_LANGUAGE else _COMPILED_COUNTS_AS for c in self._tried)
        return sum(costs) < MOST_TRIED and len(self._peers) < _MOST_KEPT

    def _try(self, code: Code | Unusable, drawn: DrawnCases) -> None:
        runner = self._runner
        if isinstance(code, Unusable) or code in self._tried or not runner.lab.takes(code.language):
            return
        self._tried.append(code)
        with ExitStack() as lifetime, suppress(Unusable, JudgeFault):
            program = lifetime.enter_context(runner.build(code))
            limits = quick(program.task.limits)
            if all(run_case(runner, program, c, limits, drawn.seed).passed for c in drawn.cases):
                program.restart()
                runner.sandbox.resources.enter_context(lifetime.pop_all())
                self._peers.append(_Peer(runner, program))
