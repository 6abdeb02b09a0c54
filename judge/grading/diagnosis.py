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
from judge.course.pool import Pool, digest, pool_of
from judge.grading.examiner import Examiner, Paper
from judge.grading.marking import Attempt
from judge.grading.probe import OUT_OF_BOUNDS, Probe, quick
from judge.languages.program import Program
from judge.results import Diagnosis
from judge.values import MAIN

ROUND = 48
"""A mistake must agree on this many inputs at least, where the lab has that many."""
TELLING = 3
"""And this many of them must be inputs that it gets wrong."""
_MOST_ROUNDS = 4
RIGHT = "right"

Behaviour = str | int


def behaviour(attempt: Attempt) -> Behaviour:
    """What is compared: the answer or the kind of failure, never the wording or the language.

    Handouts store these values.
    """
    if attempt.passed:
        return RIGHT
    if attempt.verdict in OUT_OF_BOUNDS:
        return attempt.verdict
    if attempt.verdict == "wrong_answer":
        actual = attempt.gist
        return digest(actual.split() if attempt.question.input.function == MAIN else actual)
    return attempt.problem.code if attempt.problem else attempt.verdict


class _Mistake:
    """A known wrong program, which remembers what it did and is run only for what it has not."""

    def __init__(self, examiner: Examiner, file: Path) -> None:
        self.name = mistake_name(file)
        self._examiner = examiner
        self._file = file
        self._running = ExitStack()
        self._program: Program | None = None
        self._known: dict[str, Behaviour] = {}

    def does(self, key: str, given: Input) -> Behaviour:
        if key not in self._known:
            examiner = self._examiner
            self._program = self._program or examiner.build_own(self._file, self._running)
            limits = quick(self._program.task.limits)
            attempt = examiner.attempt(self._program, examiner.question(given), limits)
            self._known[key] = behaviour(attempt)
        return self._known[key]

    def recorded_failures(self, function: str) -> dict[str, Input]:
        """None: what it remembers depends on who was graded before."""
        return {}

    def rest(self) -> None:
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
        return {given.key: given for given in islice(own, TELLING)}

    def rest(self) -> None:
        """It has no process to end."""


class _Evidence:
    """What the student's program does, asked for only as far as some mistake still agrees."""

    def __init__(self, probe: Probe, known: Sequence[Attempt]) -> None:
        self._probe = probe
        self.seen = {each.question.input.key: behaviour(each) for each in known}

    def agrees(self, mistake: _Mistake | _RecordedMistake, inputs: dict[str, Input]) -> bool:
        endless = 0
        try:
            for key, given in inputs.items():
                if (known := mistake.does(key, given)) is None:
                    continue
                if key not in self.seen:
                    if self._probe.spent:
                        return False
                    limits = self._probe.program.task.limits if len(key) > LARGE else None
                    self.seen[key] = behaviour(self._probe.run(given, limits))
                # A mistake has a short limit, which says nothing against it on a large input.
                if known != self.seen[key] and (known != "time_limit" or len(key) <= LARGE):
                    return False
                # The inputs grow, so the rest would only be more waiting.
                endless += self.seen[key] in OUT_OF_BOUNDS
                if endless == 2 * TELLING:
                    break
            return True
        finally:
            mistake.rest()

    def telling(self, inputs: dict[str, Input]) -> int:
        return sum(self.seen.get(key, RIGHT) != RIGHT for key in inputs)


class Diagnoser:
    def __init__(self, examiner: Examiner, paper: Paper) -> None:
        self._examiner = examiner
        self._paper = paper
        self._pools: dict[str, tuple[list[Input], Iterator[Input]]] = {}
        self._rounds: dict[tuple[str, int], dict[str, Input]] = {}

    def diagnose(self, probe: Probe, shown: Sequence[Attempt]) -> Diagnosis | None:
        """`shown` are the attempts so far on inputs that are not hidden."""
        if not self._hints:
            return None
        evidence = _Evidence(probe, shown)
        failed = [each.question.input for each in shown if not each.passed]
        for function in dict.fromkeys(given.function for given in failed):
            own = {given.key: given for given in failed if given.function == function}
            if name := self._match(evidence, function, own):
                return Diagnosis(name, self._hints[name].hint, self._hints[name].label)
        return None

    def _match(self, evidence: _Evidence, function: str, failed: dict[str, Input]) -> str | None:
        """The one mistake that agrees everywhere. Two that both do are no diagnosis."""
        # Where the program is known to fail, most mistakes part from it at once.
        tried = {key: failed[key] for key in sorted(failed, key=len)[:TELLING]}
        suspects = self._mistakes
        for number in range(_MOST_ROUNDS):
            if not suspects:
                break
            inputs = (tried if number == 0 else {}) | self._round(function, number)
            for each in suspects if number == 1 else ():
                inputs |= each.recorded_failures(function)
            suspects = [each for each in suspects if evidence.agrees(each, inputs)]
            tried |= inputs
            names = {each.name for each in suspects}
            if len(names) == 1 and evidence.telling(tried) >= TELLING:
                return next(iter(names & self._hints.keys()), None)
        return None

    def _round(self, function: str, number: int) -> dict[str, Input]:
        """The same for every student: the paper's shown inputs, then unscored ones."""
        if function not in self._pools:
            shown = (
                q.input for case in self._paper.cases if not case.hidden for q in case.questions
            )
            drawn = islice(practice_inputs(self._examiner.hooks, "diagnosis"), 20 * ROUND)
            self._pools[function] = (
                [given for given in shown if given.function == function],
                (given for given in drawn if given.function == function),
            )
        if (function, number) not in self._rounds:
            own, more = self._pools[function]
            inputs = own[: 2 * ROUND] if number == 0 else []
            inputs += islice(more, max(0, ROUND - len(inputs)))
            by_size = sorted(((g.key, g) for g in inputs), key=lambda e: (len(e[0]), e[0]))
            self._rounds[function, number] = dict(by_size)
            for given in inputs:
                self._examiner.question(given)
            self._examiner.rest()
        return self._rounds[function, number]

    @cached_property
    def _hints(self) -> dict[str, Hint]:
        if pool := pool_of(self._examiner.lab):
            return {m["name"]: Hint(m["label"], m["hint"]) for m in pool.mistakes if "hint" in m}
        return read_hints(self._examiner.lab)

    @cached_property
    def _mistakes(self) -> list[_Mistake | _RecordedMistake]:
        if pool := pool_of(self._examiner.lab):
            return [_RecordedMistake(pool, record) for record in pool.mistakes]
        return [_Mistake(self._examiner, file) for file in mistake_files(self._examiner.lab)]
