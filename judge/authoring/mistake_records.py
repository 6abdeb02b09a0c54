"""Run a lab's known mistakes on a pool, so that a handout needs none of their code."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Input
from judge.course.draw import practice_inputs
from judge.errors import JudgeFault
from judge.grading.diagnosis import FAILURES_NEEDED, behaviour
from judge.grading.recording import kept_fields
from judge.grading.runner import OUT_OF_BOUNDS, PLAIN_FAILURES, Runner, UnscoredRuns, quick
from judge.grading.shrink import shrink
from judge.kinds.base import Judgement, Question
from judge.languages.model import Outcome
from judge.languages.program import Program
from judge.results import Behaviour
from judge.verify.draws import LabSetup

_KEPT_OF_A_SHRINK = 2
_SHRINK_SECONDS = _HUNT_SECONDS = 2
_MOST_HUNTED = 2000
_MOST_OUT_OF_BOUNDS = 12
_PICTURED_ANSWERS = 20
_BATCH = 32
_MOMENT = 0.02


class MistakeRecord(Struct, frozen=True):
    does: list[Behaviour | None]
    """For each question; None where it was not asked, having too often gone past a limit."""
    wrong_answers: list[tuple[int, Any]]
    """The first few, each with its question's number."""


class MistakeRecorder(Struct, frozen=True):
    """Each `open_` method sets a worker up to take one mistake's file after another."""

    setup: LabSetup
    questions: Sequence[Question]

    @contextmanager
    def open_shrinking(self) -> Iterator[Callable[[Path], list[Input]]]:
        with self.setup.runner() as runner:
            yield partial(self._small_failures, runner)

    @contextmanager
    def open_recording(self) -> Iterator[Callable[[Path], MistakeRecord]]:
        with self.setup.runner() as runner:
            yield partial(self._record, runner)

    def _small_failures(self, runner: Runner, file: Path) -> list[Input]:
        found: list[Input] = []
        with ExitStack() as running, suppress(JudgeFault):
            running.callback(runner.stop_reference)
            program = runner.build_own(file, running)
            failures = (j for j in self._hunt(runner, program) if j.verdict in PLAIN_FAILURES)
            for failure in islice(failures, FAILURES_NEEDED):
                tried = {failure.question.input.key: failure}
                shrink(UnscoredRuns(runner, program, _SHRINK_SECONDS, tried), failure)
                failed = [j.question.input for j in tried.values() if j.verdict in PLAIN_FAILURES]
                found += [failed[0], *failed[-_KEPT_OF_A_SHRINK:]]
        return found

    def _hunt(self, runner: Runner, program: Program) -> Iterator[Judgement]:
        """The pool from its shortest input, then more draws for a mistake that seldom shows."""
        by_length = sorted(self.questions, key=lambda question: len(question.input.key))
        unfinished = 0
        for judgement in _judgements(runner, program, by_length, full_waits=0):
            unfinished += judgement is None
            yield from filter(None, [judgement])
        if unfinished >= _MOST_OUT_OF_BOUNDS:  # It is known by its slowness.
            return
        unscored = UnscoredRuns(runner, program, _HUNT_SECONDS)
        asked = {question.input.key for question in self.questions}
        for given in islice(practice_inputs(runner.hooks, "handout, rare"), _MOST_HUNTED):
            if unscored.spent:
                return
            if given.key not in asked:
                yield unscored.run(given)

    def _record(self, runner: Runner, file: Path) -> MistakeRecord:
        does: list[Behaviour | None] = []
        wrong: list[tuple[int, Any]] = []
        with ExitStack() as running:
            program = runner.build_own(file, running)
            for judgement in _judgements(runner, program, self.questions, FAILURES_NEEDED):
                if (
                    judgement
                    and judgement.verdict == "wrong_answer"
                    and len(wrong) < _PICTURED_ANSWERS
                ):
                    wrong.append((len(does), kept_fields(judgement)["actual"]))
                does.append(behaviour(runner, judgement) if judgement else None)
        return MistakeRecord(does, wrong)


def _judgements(
    runner: Runner, program: Program, questions: Sequence[Question], full_waits: int
) -> Iterator[Judgement | None]:
    """One for each question, or None where a function had too often gone past a limit.

    After `full_waits` of those it gets only a moment, and running out of that tells nothing.
    """
    limits = quick(program.task.limits)
    moment = replace(limits, cpu_seconds=_MOMENT, sleep_seconds=_MOMENT)
    slow: Counter[str] = Counter()
    for start in range(0, len(questions), _BATCH):
        batch = questions[start : start + _BATCH]
        ahead = runner.run_together(program, batch, limits, [0] * len(batch))
        for question, outcomes in zip_longest(batch, ahead):
            function = question.input.function
            if slow[function] == _MOST_OUT_OF_BOUNDS:
                yield None
                continue
            waits = slow[function] < full_waits
            if outcomes:
                judgement = _judged(runner, question, outcomes[0])
            else:
                judgement = runner.run(program, question, limits if waits else moment)
            slow[function] += judgement.verdict in OUT_OF_BOUNDS
            yield judgement if waits or judgement.verdict != "time_limit" else None


def _judged(runner: Runner, question: Question, outcome: Outcome) -> Judgement:
    """Most mistakes are right on most inputs, so a right answer is judged only once."""
    passes, key = _passes(runner), question.input.key
    answer = pickle.dumps((outcome.value, outcome.after, outcome.caught, outcome.problem))
    if key in passes and passes[key][0] == answer:
        return passes[key][1]
    if (judgement := runner.judge(question, [outcome])).passed:
        passes[key] = answer, judgement
    return judgement


@lru_cache(1)
def _passes(_runner: Runner) -> dict[str, tuple[bytes, Judgement]]:
    return {}
