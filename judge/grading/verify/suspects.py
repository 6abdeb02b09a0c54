"""Run a known mistake or a mutant on every draw, and count those in which it loses nothing."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.grading.examiner import Examiner, Paper
from judge.grading.marking import Attempt, Question
from judge.grading.probe import OUT_OF_BOUNDS, PLAIN_FAILURES, Probe
from judge.grading.shrink import shrink, smallest
from judge.grading.verify.draws import Bench
from judge.grading.verify.mutants import Mutant
from judge.grading.verify.witnesses import witnesses
from judge.languages.model import Code, Unusable
from judge.languages.program import Program
from judge.results import Note

_MOST_DRAWS = 2000
_LEAST_SHORT_LIMIT = 0.015


class Suspect(Struct, frozen=True):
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


class Lineup(Struct, frozen=True):
    bench: Bench
    papers: list[Paper]
    reference_seconds: float

    @contextmanager
    def open(self) -> Iterator[Callable[[Suspect], Escapes]]:
        with self.bench.examiner() as examiner:
            yield _Court(examiner, self).hear


Scored = list[tuple[str, Question]]


def _scored(paper: Paper) -> Scored:
    return [(q.input.key, q) for case in paper.cases if case.points for q in case.questions]


class _Court:
    def __init__(self, examiner: Examiner, lineup: Lineup) -> None:
        self._examiner = examiner
        self._lineup = lineup
        self._draws = {paper.seed: _scored(paper) for paper in lineup.papers}
        self._first_seeds = list(self._draws)

    def hear(self, suspect: Suspect) -> Escapes:
        try:
            with self._examiner.build(suspect.code) as program:
                return self._try(program, suspect.mutant is not None)
        except Unusable as unusable:
            return Escapes(len(self._first_seeds), [], unusable=unusable.problem)

    def _try(self, program: Program, is_mutant: bool) -> Escapes:
        short = max(_LEAST_SHORT_LIMIT, 2 * self._lineup.reference_seconds) if is_mutant else None
        hearing = _Hearing(self._examiner, program, short)
        seeds = self._first_seeds
        escapes = [seed for seed in seeds if hearing.escapes(self._draws[seed])]
        if escapes and not hearing.failure:
            any(not hearing.passes(q.input.key, q) for q in self._witnesses)
        if not escapes or not hearing.failure:
            return Escapes(len(seeds), escapes)
        if is_mutant and (allowed := self._examiner.lab.mutant_pass_rate):
            # A rate near the allowed one is told from chance only by many more draws.
            end = seeds[0] + min(_MOST_DRAWS, math.ceil(10 / allowed))
            more = range(seeds[-1] + 1, end)
            escapes += [seed for seed in more if hearing.escapes(self._draw(seed))]
            seeds = [*seeds, *more]
        return Escapes(len(seeds), escapes, self._smallest(program, hearing.failure))

    def _draw(self, seed: int) -> Scored:
        if seed not in self._draws:
            paper = self._examiner.set_paper(seed)
            if paper.fault:
                raise JudgeFault(paper.fault.code, paper.fault.params)
            self._draws[seed] = _scored(paper)
        return self._draws[seed]

    def _smallest(self, program: Program, failure: Attempt) -> Question:
        with suppress(JudgeFault):
            if failure.verdict in PLAIN_FAILURES:
                return smallest(shrink(Probe(self._examiner, program, 1), failure)).question
        return failure.question

    @cached_property
    def _witnesses(self) -> list[Question]:
        return witnesses(self._examiner, self._lineup.papers)


class _Hearing:
    """One failed input loses a draw, so the inputs likeliest to fail go first."""

    def __init__(self, examiner: Examiner, program: Program, short_limit: float | None) -> None:
        self.failure: Attempt | None = None
        self._examiner = examiner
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
            attempt = self._examiner.attempt(self._program, question, self._limits)
            self._passed[key] = attempt.passed
            if not attempt.passed:
                self.failure = self.failure or attempt
            # A mutant that has once outrun the real limit is not waited for as long again.
            if attempt.verdict in OUT_OF_BOUNDS and self._short_limit:
                seconds = min(self._short_limit, self._limits.cpu_seconds)
                self._limits = replace(self._limits, cpu_seconds=seconds, sleep_seconds=seconds)
        return self._passed[key]
