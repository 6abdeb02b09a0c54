"""The grading service: given a lab, a seed and an audience, turn a submission into a result.

Every command, the website and the Gradescope autograder grade through `Grader`.
"""

import errno
import os
import random
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from judge.audience import Audience, without_change, without_hidden
from judge.bank.model import Input, Lab
from judge.errors import JudgeFault
from judge.grading.diagnosis import Diagnoser
from judge.grading.examination import Examiner
from judge.grading.feedback import Feedback, group_number
from judge.grading.inspection import Inspector
from judge.grading.pictures import with_pictures
from judge.grading.recording import Recorder, failed, missing
from judge.grading.runner import DrawnCases, Runner, Watcher
from judge.grading.scoring import CaseRun, run_cases
from judge.intake.submission import Submission
from judge.kinds.base import Judgement
from judge.languages.model import Unusable
from judge.languages.program import Program
from judge.languages.registry import LANGUAGES
from judge.notes import Note
from judge.results import Result, add_points, lost_extra
from judge.sandbox.base import Sandbox
from judge.sandbox.model import MB


def new_seed() -> int:
    return random.SystemRandom().randrange(1, 1_000_000)


class Scored(NamedTuple):
    """A submission that has its score, and whose program is still there to be examined."""

    result: Result
    """With its final score and cases, and no feedback."""
    explain: Callable[[], Result]
    """Find the feedback and give the whole result. It may be left uncalled."""


class Grader:
    """Grades any number of submissions to one lab, on one seed.

    `drawn` is the `drawn` of another Grader, which saves each worker from drawing again.
    """

    def __init__(
        self, lab: Lab, sandbox: Sandbox, seed: int, drawn: DrawnCases | None = None
    ) -> None:
        self.lab = lab
        self._seed = seed
        self._runner = Runner(lab, sandbox)
        self._recorder = Recorder(lab)
        self.examiner = Examiner(self._runner)
        self._prepared: dict[Audience, tuple[DrawnCases, Diagnoser]] = {}
        self._inspectors: dict[Audience, Inspector] = {}
        if drawn:
            self.drawn = drawn

    @cached_property
    def drawn(self) -> DrawnCases:
        """The scoring cases. Raises UsageError where the bank and the reference disagree."""
        return self._runner.draw(self._seed)

    def scoring_inputs(self) -> list[list[Input]]:
        """Those of each case. Raises JudgeFault if the lab's own code fails to give them."""
        if self.drawn.fault:
            raise self.drawn.fault.as_fault()
        return [[question.input for question in case.questions] for case in self.drawn.cases]

    def use_inputs(self, inputs: Sequence[Sequence[Input]]) -> None:
        """Score on the `scoring_inputs` of another process.

        A seed alone fixes no draw if a generator iterates over a set, say.
        """
        cases = zip(self.drawn.cases, inputs, strict=True)
        try:
            own = [replace(c, questions=tuple(map(self._runner.question, i))) for c, i in cases]
        finally:
            self._runner.stop_reference()
        self.drawn, self._prepared = replace(self.drawn, cases=tuple(own)), {}

    def grade(
        self,
        submission: Submission | None,
        audience: Audience,
        student: str = "",
        watcher: Watcher | None = None,
    ) -> Result:
        """The result, whole but for OWN_CHECK. A student is shown `for_student` of it."""
        with self.score(submission, audience, student, watcher) as scored:
            return scored.explain()

    @contextmanager
    def score(
        self,
        submission: Submission | None,
        audience: Audience,
        student: str = "",
        watcher: Watcher | None = None,
    ) -> Iterator[Scored]:
        """`grade` in two halves, for a caller that shows the score before the feedback is found."""
        result = missing(self.lab, student)
        if submission is None:
            yield Scored(result, lambda: result)
            return
        result = replace(
            result, file=submission.file, language=submission.language, notes=[*submission.notes]
        )
        with ExitStack() as lifetime:
            lifetime.callback(setattr, self._runner, "watched", None)
            scored = self._scored(result, submission, audience, watcher, lifetime)
            yield Scored(
                self._for(audience, scored.result), lambda: self._for(audience, scored.explain())
            )

    def _for(self, audience: Audience, result: Result) -> Result:
        if audience is Audience.EXAMPLES:
            return replace(result, max_score=add_points(c.max_points for c in result.cases))
        if audience is not Audience.OWN_CHECK:
            return result
        pool = self._runner.pool
        if pool and pool.withheld_points is not None:
            withheld = Note("cases_withheld", {"points": pool.withheld_points})
            result = replace(result, notes=[*result.notes, withheld])
        return without_change(without_hidden(result))

    def prepare(self, audience: Audience) -> tuple[DrawnCases, Diagnoser]:
        """Draw the audience's cases, which the first submission would otherwise wait for."""
        if audience not in self._prepared:
            drawn = self._examples() if audience is Audience.EXAMPLES else self.drawn
            if audience is Audience.RESUBMITTING:
                cases = (replace(c, hidden=c.hidden or c.generated) for c in drawn.cases)
                drawn = replace(drawn, cases=tuple(cases))
            self._prepared[audience] = drawn, Diagnoser(self._runner, drawn)
            self._inspectors[audience] = Inspector(self.examiner, drawn)
        return self._prepared[audience]

    def _examples(self) -> DrawnCases:
        """The visible fixed cases or, in a lab with none, the first case of an unscored draw."""
        drawn = self._runner.draw(self._seed ^ 1)
        shown = [case for case in drawn.cases if not case.hidden]
        return replace(drawn, cases=tuple([c for c in shown if not c.generated] or shown[:1]))

    def _scored(
        self,
        result: Result,
        submission: Submission,
        audience: Audience,
        watcher: Watcher | None,
        lifetime: ExitStack,
    ) -> Scored:
        runner, (drawn, _diagnoser) = self._runner, self.prepare(audience)
        program = None
        try:
            if drawn.fault:
                raise drawn.fault.as_fault()
            try:
                program = lifetime.enter_context(self._build(submission))
                runner.watched = (program, watcher) if watcher else None
                runs = run_cases(runner, program, drawn)
            except Unusable as unusable:
                program, (result, runs) = None, self._not_run(result, drawn, unusable)
            if any(run.shown.verdict in ("runtime_error", "compile_error") for run in runs):
                self._rule_out_full_disk()
            result = self._recorder.graded(result, runs)
        except Exception as error:  # Whatever it is, it must not end the class's run.
            result = failed(self.lab, result, Note.of(_as_fault(error)))
            return Scored(result, lambda: result)
        return Scored(result, partial(self._explained, result, program, runs, audience))

    def _build(self, submission: Submission) -> AbstractContextManager[Program]:
        if not self.lab.takes(submission.language):
            names = ", ".join(LANGUAGES[each].title for each in self.lab.languages)
            raise Unusable(Note("wrong_language", {"languages": names}))
        return self._runner.build(submission.code)

    def _explained(
        self, result: Result, program: Program | None, runs: list[CaseRun], audience: Audience
    ) -> Result:
        """A fault from here on costs some feedback, and never the score."""
        try:
            if program:
                result, found = self._with_feedback(result, program, runs, audience)
                result = self._inspectors[audience].inspected(result, program, runs, found)
            elif self.lab.feedback.groups:
                problem = runs[0].shown.problem
                result = replace(result, group=group_number(self.lab, problem and problem.code))
            return with_pictures(self._runner.hooks, result)
        except Exception as error:
            return replace(result, notes=[*result.notes, lost_extra(_as_fault(error))])

    def _with_feedback(
        self, result: Result, program: Program, runs: list[CaseRun], audience: Audience
    ) -> tuple[Result, list[Judgement]]:
        """The result with all that its answers show, and its counterexamples."""
        drawn, diagnoser = self.prepare(audience)
        feedback = Feedback(self.examiner, program, runs, drawn)
        practises = audience in (Audience.OWN_CHECK, Audience.RESUBMITTING)
        feedback.gather(diagnoser, drawn.seed if practises else None)
        result = replace(result, notes=[*result.notes, *program.notes, *feedback.notes])
        result = self._recorder.with_findings(
            result, feedback.counterexamples, feedback.hints, feedback.patterns
        )
        behaviour = feedback.behaviour(seen.function for seen in result.counterexamples)
        result = replace(result, group=feedback.group, behaviour=behaviour)
        result = result if feedback.runs == runs else self._recorder.graded(result, feedback.runs)
        return result, [*feedback.counterexamples.values()]

    def _not_run(
        self, result: Result, drawn: DrawnCases, unusable: Unusable
    ) -> tuple[Result, list[CaseRun]]:
        if all(case.hidden for case in drawn.cases):  # No case would say why.
            why = Note("unusable", unusable.problem.as_cause())
            result = replace(result, notes=[*result.notes, why])
        return result, [
            CaseRun(case, (self._runner.judge(case.questions[0], [unusable.outcome]),))
            for case in drawn.cases
        ]

    def _rule_out_full_disk(self) -> None:
        """A program or compiler that could not write its files is not the student's fault."""
        folder = self._runner.sandbox.folder
        if shutil.disk_usage(folder).free < self.lab.limits.scratch_mb * MB:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder.parent))


def _as_fault(error: Exception) -> JudgeFault:
    if isinstance(error, JudgeFault):
        return error
    return JudgeFault("system", {"detail": f"{type(error).__name__}: {error}"})
