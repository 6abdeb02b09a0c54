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
from judge.grading.diagnosis import FAILURES_NEEDED, behaviour
from judge.grading.recording import kept_fields
from judge.grading.runner import OUT_OF_BOUNDS, PLAIN_FAILURES, Runner, UnscoredRuns, quick
from judge.grading.shrink import shrink
from judge.kinds.base import Judgement, Question
from judge.languages.program import Program
from judge.results import Behaviour
from judge.verify.draws import LabSetup

_KEPT_OF_A_SHRINK = 2
_SHRINK_SECONDS = _HUNT_SECONDS = 2
_MOST_HUNTED = 2000
_MOST_OUT_OF_BOUNDS = 12
_PICTURED_ANSWERS = 20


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
            judgements = chain(self._judgements(runner, program), self._hunt(runner, program))
            failures = (each for each in judgements if each and each.verdict in PLAIN_FAILURES)
            for failure in islice(failures, FAILURES_NEEDED):
                tried = {failure.question.input.key: failure}
                shrink(UnscoredRuns(runner, program, _SHRINK_SECONDS, tried), failure)
                failed = [j.question.input for j in tried.values() if j.verdict in PLAIN_FAILURES]
                found += [failed[0], *failed[-_KEPT_OF_A_SHRINK:]]
        return found

    def _hunt(self, runner: Runner, program: Program) -> Iterator[Judgement]:
        """Further draws, for a mistake that shows too seldom in the pool to be recognised."""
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
            for judgement in self._judgements(runner, runner.build_own(file, running)):
                if (
                    judgement
                    and judgement.verdict == "wrong_answer"
                    and len(wrong) < _PICTURED_ANSWERS
                ):
                    wrong.append((len(does), kept_fields(judgement)["actual"]))
                does.append(behaviour(runner, judgement) if judgement else None)
        return MistakeRecord(does, wrong)

    def _judgements(self, runner: Runner, program: Program) -> Iterator[Judgement | None]:
        limits = quick(program.task.limits)
        slow: Counter[str] = Counter()
        for question in self.questions:
            function = question.input.function
            if slow[function] == _MOST_OUT_OF_BOUNDS:
                yield None
                continue
            judgement = runner.run(program, question, limits)
            slow[function] += judgement.verdict in OUT_OF_BOUNDS
            yield judgement
