"""Name a program's mistake by finding the known wrong program that behaves exactly like it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from judge.bank.model import Input
from judge.course.draw import LARGE, practice_inputs
from judge.course.lab_files import Hint, mistake_files, mistake_name, read_hints
from judge.course.pool import Pool, digest
from judge.grading.runner import OUT_OF_BOUNDS, DrawnCases, Runner, UnscoredRuns, quick
from judge.kinds import kind_of
from judge.kinds.base import Judgement
from judge.languages.program import Program
from judge.results import RIGHT, Behaviour, Diagnosis

ROUND_SIZE = 48
"""A mistake must agree on this many inputs at least, where the lab has that many."""
FAILURES_NEEDED = 3
"""And this many of them must be inputs that it gets wrong."""
_MOST_ROUNDS = 4


def behaviour(runner: Runner, judgement: Judgement) -> Behaviour:
    """What is compared: the answer or the kind of failure, never the wording or the language.

    Handouts store these values.
    """
    if judgement.passed:
        return RIGHT
    if judgement.verdict in OUT_OF_BOUNDS:
        return judgement.verdict
    if judgement.verdict == "wrong_answer":
        given, outcome = judgement.question.input, judgement.outcome
        if not given.setup:
            return digest(runner.kind_of(given).canonical(runner.lab, judgement))
        if given.setup.runs > 1:  # Its answers are random, so what counts is why they fail.
            return digest(judgement.problem and judgement.problem.params.get("code"))
        answered = judgement.actual is not None
        answer = runner.kind_of(given).canonical(runner.lab, judgement) if answered else None
        files = [(name, text.split()) for name, text in outcome.written.items()]
        return digest((answer, files, outcome.status))
    return judgement.problem.code if judgement.problem else judgement.verdict


class _Mistake:
    """A known wrong program, which remembers what it did and is run only for what it has not."""

    def __init__(self, runner: Runner, file: Path) -> None:
        self.name = mistake_name(file)
        self._runner = runner
        self._file = file
        self._running = ExitStack()
        self._program: Program | None = None
        self._known: dict[str, Behaviour] = {}

    def does(self, key: str, given: Input) -> Behaviour:
        if key not in self._known:
            runner = self._runner
            self._program = self._program or runner.build_own(self._file, self._running)
            limits = quick(self._program.task.limits)
            judgement = runner.run(self._program, runner.question(given), limits)
            self._known[key] = behaviour(runner, judgement)
        return self._known[key]

    def recorded_failures(self, function: str) -> dict[str, Input]:
        """None: what it remembers depends on who was graded before."""
        return {}

    def stop(self) -> None:
        self._program = None
        self._running.close()


class _RecordedMistake:
    """A handout's record of one, which is silent where it had too often gone past a limit."""

    def __init__(self, pool: Pool, record: dict[str, Any]) -> None:
        self.name: str = record["name"]
        self._pool = pool
        self._does: list[Behaviour | None] = record["does"]

    def does(self, key: str, given: Input) -> Behaviour | None:
        return self._does[self._pool.number(given)]

    def recorded_failures(self, function: str) -> dict[str, Input]:
        wrong = (number for number, does in enumerate(self._does) if does not in (RIGHT, None))
        own = (given for given in map(self._pool.input, wrong) if given.function == function)
        return {given.key: given for given in islice(own, FAILURES_NEEDED)}

    def stop(self) -> None:
        """It has no process to end."""


class _Evidence:
    """What the student's program does, asked for only as far as some mistake still agrees."""

    def __init__(self, unscored: UnscoredRuns, known: Sequence[Judgement]) -> None:
        self._runs = unscored
        self.seen = {each.question.input.key: behaviour(unscored.runner, each) for each in known}

    def agrees(self, mistake: _Mistake | _RecordedMistake, inputs: dict[str, Input]) -> bool:
        endless = 0
        try:
            for key, given in inputs.items():
                if (known := mistake.does(key, given)) is None:
                    continue
                if key not in self.seen:
                    if self._runs.spent:
                        return False
                    limits = self._runs.program.task.limits if len(key) > LARGE else None
                    self.seen[key] = behaviour(self._runs.runner, self._runs.run(given, limits))
                # A mistake has a short limit, which says nothing against it on a large input.
                if known != self.seen[key] and (known != "time_limit" or len(key) <= LARGE):
                    return False
                # The inputs grow, so the rest would only be more waiting.
                endless += self.seen[key] in OUT_OF_BOUNDS
                if endless == 2 * FAILURES_NEEDED:
                    break
            return True
        finally:
            mistake.stop()

    @property
    def answered_wrongly(self) -> bool:
        return any(isinstance(each, int) for each in self.seen.values())

    def failures(self, inputs: dict[str, Input]) -> int:
        return sum(self.seen.get(key, RIGHT) != RIGHT for key in inputs)


class Diagnoser:
    def __init__(self, runner: Runner, drawn: DrawnCases) -> None:
        self._runner = runner
        self._drawn = drawn
        self._pools: dict[str, tuple[list[Input], Iterator[Input]]] = {}
        self._rounds: dict[tuple[str, int], dict[str, Input]] = {}

    def diagnose(self, unscored: UnscoredRuns, shown: Sequence[Judgement]) -> Diagnosis | None:
        """One function's mistake. `shown` is what it did on inputs that are not hidden."""
        if not self._hints:
            return None
        failed = {j.question.input.key: j.question.input for j in shown if not j.passed}
        name = self._match(_Evidence(unscored, shown), shown[0].question.input.function, failed)
        return Diagnosis(name, self._hints[name].hint, self._hints[name].label) if name else None

    def _match(self, evidence: _Evidence, function: str, failed: dict[str, Input]) -> str | None:
        """The one mistake that agrees everywhere. Two that both do are no diagnosis."""
        # Where the program is known to fail, most mistakes part from it at once.
        tried = {key: failed[key] for key in sorted(failed, key=len)[:FAILURES_NEEDED]}
        candidates = self._mistakes
        for number in range(_MOST_ROUNDS):
            if not candidates:
                break
            inputs = (tried if number == 0 else {}) | self._round(function, number)
            for each in candidates if number == 1 else ():
                inputs |= each.recorded_failures(function)
            candidates = [each for each in candidates if evidence.agrees(each, inputs)]
            tried |= inputs
            names = {each.name for each in candidates}
            enough = evidence.failures(tried) >= FAILURES_NEEDED or (
                kind_of(self._runner.lab, function).one_answer_tells and evidence.answered_wrongly
            )
            if len(names) == 1 and enough:
                return next(iter(names & self._hints.keys()), None)
        return None

    def _round(self, function: str, number: int) -> dict[str, Input]:
        """One round's inputs, the same for every student: the shown ones, then unscored ones."""
        if function not in self._pools:
            shown = (
                q.input for case in self._drawn.cases if not case.hidden for q in case.questions
            )
            unscored = islice(practice_inputs(self._runner.hooks, "diagnosis"), 20 * ROUND_SIZE)
            self._pools[function] = (
                [given for given in shown if given.function == function],
                (given for given in unscored if given.function == function),
            )
        if (function, number) not in self._rounds:
            own, more = self._pools[function]
            inputs = own[: 2 * ROUND_SIZE] if number == 0 else []
            inputs += islice(more, max(0, ROUND_SIZE - len(inputs)))
            by_size = sorted(((g.key, g) for g in inputs), key=lambda e: (len(e[0]), e[0]))
            self._rounds[function, number] = dict(by_size)
            for given in inputs:
                self._runner.question(given)
            self._runner.stop_reference()
        return self._rounds[function, number]

    @cached_property
    def _hints(self) -> dict[str, Hint]:
        if pool := self._runner.pool:
            return {m["name"]: Hint(m["label"], m["hint"]) for m in pool.mistakes if "hint" in m}
        return read_hints(self._runner.lab)

    @cached_property
    def _mistakes(self) -> list[_Mistake | _RecordedMistake]:
        if pool := self._runner.pool:
            return [_RecordedMistake(pool, record) for record in pool.mistakes]
        return [_Mistake(self._runner, file) for file in mistake_files(self._runner.lab)]
