"""Run a lab's known mistakes on a pool, so that a handout needs none of their code."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.bank.model import Input
from judge.course.draw import practice_inputs
from judge.errors import JudgeFault
from judge.grading.diagnosis import TELLING, Behaviour, behaviour
from judge.grading.examiner import Examiner
from judge.grading.marking import Attempt, Question
from judge.grading.probe import OUT_OF_BOUNDS, PLAIN_FAILURES, Probe, quick
from judge.grading.record import observation
from judge.grading.shrink import shrink
from judge.grading.verify.draws import Bench
from judge.languages.program import Program

_KEPT_OF_A_DESCENT = 2
_SHRINK_SECONDS = _HUNT_SECONDS = 2
_MOST_HUNTED = 2000
_MOST_OUT_OF_BOUNDS = 12
_PICTURED_ANSWERS = 20


class Rehearsal(Struct, frozen=True):
    does: list[Behaviour | None]
    """For each question; None where it was not asked, having too often gone past a limit."""
    wrong_answers: list[tuple[int, Any]]
    """The first few, each with its question's number."""


class Stage(Struct, frozen=True):
    """Each `open_` method sets a worker up to take one mistake's file after another."""

    bench: Bench
    questions: Sequence[Question]

    @contextmanager
    def open_shrinking(self) -> Iterator[Callable[[Path], list[Input]]]:
        with self.bench.examiner() as examiner:
            yield partial(self._small_failures, examiner)

    @contextmanager
    def open_recording(self) -> Iterator[Callable[[Path], Rehearsal]]:
        with self.bench.examiner() as examiner:
            yield partial(self._record, examiner)

    def _small_failures(self, examiner: Examiner, file: Path) -> list[Input]:
        found: list[Input] = []
        with ExitStack() as running, suppress(JudgeFault):
            running.callback(examiner.rest)
            program = examiner.build_own(file, running)
            attempts = chain(self._attempts(examiner, program), self._hunt(examiner, program))
            failures = (each for each in attempts if each and each.verdict in PLAIN_FAILURES)
            for failure in islice(failures, TELLING):
                descent = shrink(Probe(examiner, program, _SHRINK_SECONDS), failure)
                failed = [each.question.input for each in descent if each.verdict in PLAIN_FAILURES]
                found += [failed[0], *failed[-_KEPT_OF_A_DESCENT:]]
        return found

    def _hunt(self, examiner: Examiner, program: Program) -> Iterator[Attempt]:
        """Further draws, for a mistake that shows too seldom in the pool to be recognised."""
        probe = Probe(examiner, program, _HUNT_SECONDS)
        asked = {question.input.key for question in self.questions}
        for given in islice(practice_inputs(examiner.hooks, "handout, rare"), _MOST_HUNTED):
            if probe.spent:
                return
            if given.key not in asked:
                yield probe.run(given)

    def _record(self, examiner: Examiner, file: Path) -> Rehearsal:
        does: list[Behaviour | None] = []
        wrong: list[tuple[int, Any]] = []
        with ExitStack() as running:
            for attempt in self._attempts(examiner, examiner.build_own(file, running)):
                if attempt and attempt.verdict == "wrong_answer" and len(wrong) < _PICTURED_ANSWERS:
                    wrong.append((len(does), observation(attempt).actual))
                does.append(behaviour(attempt) if attempt else None)
        return Rehearsal(does, wrong)

    def _attempts(self, examiner: Examiner, program: Program) -> Iterator[Attempt | None]:
        limits = quick(program.task.limits)
        slow: Counter[str] = Counter()
        for question in self.questions:
            function = question.input.function
            if slow[function] == _MOST_OUT_OF_BOUNDS:
                yield None
                continue
            attempt = examiner.attempt(program, question, limits)
            slow[function] += attempt.verdict in OUT_OF_BOUNDS
            yield attempt
