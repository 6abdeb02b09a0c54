"""Run a known mistake or a mutant on every draw, and count those in which it loses nothing."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.grading.runner import OUT_OF_BOUNDS, PLAIN_FAILURES, DrawnCases, Runner, UnscoredRuns
from judge.grading.shrink import shrink
from judge.kinds.base import Judgement, Question
from judge.languages.model import Code, Mutant, Unusable
from judge.languages.program import Program
from judge.notes import Note
from judge.verify.draws import LabSetup
from judge.verify.witnesses import witnesses

_MOST_DRAWS = 2000
_LEAST_SHORT_LIMIT = 0.015


class WrongProgram(Struct, frozen=True):
    name: str
    code: Code | Unusable
    mutant: Mutant | None = None


class Escapes(Struct, frozen=True):
    draws: int
    seeds: list[int]
    """Those in which it got full marks."""
    witness: Question | None = None
    """An input that it gets wrong, if it escaped and one was found."""
    unusable: Note | None = None


class TrialSetup(Struct, frozen=True):
    lab: LabSetup
    draws: list[DrawnCases]
    reference_seconds: float

    @contextmanager
    def open(self) -> Iterator[Callable[[WrongProgram], Escapes]]:
        with self.lab.runner() as runner:
            yield _Trials(runner, self).try_on_every_draw


Scored = list[tuple[str, Question]]


def _scored(drawn: DrawnCases) -> Scored:
    return [(q.input.key, q) for case in drawn.cases if case.points for q in case.questions]


class _Trials:
    """One worker's trials of one wrong program after another."""

    def __init__(self, runner: Runner, setup: TrialSetup) -> None:
        self._runner = runner
        self._setup = setup
        self._draws = {drawn.seed: _scored(drawn) for drawn in setup.draws}
        self._first_seeds = list(self._draws)

    def try_on_every_draw(self, wrong: WrongProgram) -> Escapes:
        try:
            with self._runner.build(wrong.code) as program:
                return self._try(program, wrong.mutant is not None)
        except Unusable as unusable:
            return Escapes(len(self._first_seeds), [], unusable=unusable.problem)

    def _try(self, program: Program, is_mutant: bool) -> Escapes:
        short = max(_LEAST_SHORT_LIMIT, 2 * self._setup.reference_seconds) if is_mutant else None
        trial = _Trial(self._runner, program, short)
        seeds = self._first_seeds
        escapes = [seed for seed in seeds if trial.escapes(self._draws[seed])]
        if escapes and not trial.failure:
            any(not trial.passes(q.input.key, q) for q in self._witnesses)
        if not escapes or not trial.failure:
            return Escapes(len(seeds), escapes)
        if is_mutant and (allowed := self._runner.lab.mutant_pass_rate):
            # A rate near the allowed one is told from chance only by many more draws.
            end = seeds[0] + min(_MOST_DRAWS, math.ceil(10 / allowed))
            more = range(seeds[-1] + 1, end)
            escapes += [seed for seed in more if trial.escapes(self._draw(seed))]
            seeds = [*seeds, *more]
        return Escapes(len(seeds), escapes, self._smallest(program, trial.failure))

    def _draw(self, seed: int) -> Scored:
        if seed not in self._draws:
            drawn = self._runner.draw(seed)
            if drawn.fault:
                raise JudgeFault(drawn.fault.code, drawn.fault.params)
            self._draws[seed] = _scored(drawn)
        return self._draws[seed]

    def _smallest(self, program: Program, failure: Judgement) -> Question:
        with suppress(JudgeFault):
            if failure.verdict in PLAIN_FAILURES:
                return shrink(UnscoredRuns(self._runner, program, 1), failure).question
        return failure.question

    @cached_property
    def _witnesses(self) -> list[Question]:
        return witnesses(self._runner, self._setup.draws)


class _Trial:
    """Runs one wrong program on many draws, likeliest failures first."""

    def __init__(self, runner: Runner, program: Program, short_limit: float | None) -> None:
        self.failure: Judgement | None = None
        self._runner = runner
        self._program = program
        self._limits = program.task.limits
        self._short_limit = short_limit
        self._passed: dict[str, bool] = {}
        self._catches: Counter[int] = Counter()

    def escapes(self, draw: Scored) -> bool:
        if not all(self._passed.get(key, True) for key, _question in draw):
            return False
        for place in sorted(range(len(draw)), key=lambda place: -self._catches[place]):
            if not self.passes(*draw[place]):
                self._catches[place] += 1
                return False
        return True

    def passes(self, key: str, question: Question) -> bool:
        if key not in self._passed:
            judgement = self._runner.run(self._program, question, self._limits)
            self._passed[key] = judgement.passed
            if not judgement.passed:
                self.failure = self.failure or judgement
            # A mutant that has once outrun the real limit is not waited for as long again.
            if judgement.verdict in OUT_OF_BOUNDS and self._short_limit:
                seconds = min(self._short_limit, self._limits.cpu_seconds)
                self._limits = replace(self._limits, cpu_seconds=seconds, sleep_seconds=seconds)
        return self._passed[key]
