"""What follows the score and never changes it: counterexamples, hints, patterns and a group."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice, takewhile

from judge.bank.hooks import Hooks
from judge.bank.model import Input, Lab
from judge.course.draw import practice_inputs
from judge.course.fingerprint import digest
from judge.errors import JudgeFault, UsageError
from judge.grading.diagnosis import ROUND_SIZE, Diagnoser
from judge.grading.examination import Examination, Examiner, Unsteady
from judge.grading.runner import PLAIN_FAILURES, DrawnCases, UnscoredRuns
from judge.grading.scoring import CaseRun
from judge.grading.setups import files_of
from judge.kinds.base import Judgement
from judge.languages.program import Program
from judge.notes import Note
from judge.results import BehaviourRecord, Diagnosis, lost_extra
from judge.values import show

UNSCORED_INPUTS = 300
_SEARCH_SECONDS, _DIAGNOSE_SECONDS = 3, 1.5
_ANSWERS_FOR_A_CONSTANT = 4


@lru_cache(16)
def _unscored_inputs(hooks: Hooks, purpose: str, tried: frozenset[str]) -> list[Input]:
    """Inputs for feedback. A class shares them, as drawing them costs more than running them."""
    new = (given for given in practice_inputs(hooks, purpose) if given.key not in tried)
    return list(islice(new, UNSCORED_INPUTS))


class Feedback:
    """The feedback on one program. Each wrong function has its own counterexample and hint."""

    def __init__(
        self, examiner: Examiner, program: Program, runs: Sequence[CaseRun], drawn: DrawnCases
    ) -> None:
        self.notes: list[Note] = []
        self.counterexamples: dict[str, Judgement] = {}
        self.hints: dict[str, Diagnosis] = {}
        self.patterns: list[Note] = []
        self.runs = [*runs]
        self._examiner, self._runner = examiner, examiner.runner
        self._program, self._drawn = program, drawn
        # Nothing here may derive from a hidden case.
        self._shown = [a for run in runs if not run.case.hidden for a in run.judgements]
        self._unsteady: set[str] = set()
        self._behaviours: dict[str, BehaviourRecord | str] = {}
        """By wrong function: what it does, or a name for that."""

    @property
    def group(self) -> int | None:
        parts = sorted(self._behaviours.items())
        return group_number(self._runner.lab, parts) if parts else None

    def behaviour(self, functions: Iterable[str]) -> BehaviourRecord | None:
        """That of the first of these functions, or else of any, which has no name for its fault."""
        found = map(self._behaviours.get, (*functions, *self._behaviours))
        return next((each for each in found if isinstance(each, BehaviourRecord)), None)

    def gather(self, diagnoser: Diagnoser, practice_seed: int | None) -> None:
        """Find the feedback. With a seed, a program that passed is tried on unscored inputs too."""
        survived = [a.outcome.problem for a in self._shown if a.passed and not a.outcome.failure]
        self.notes += [Note("cell_failed", note.params) for note in survived if note][:1]
        failed = [run for run in self.runs if not run.passed]
        if not failed and practice_seed is None:
            return
        self._note_constant_answers()
        plain = {_function(run.shown) for run in failed if run.shown.verdict in PLAIN_FAILURES}
        wrong = {_function(each) for each in self._shown if not each.passed}
        for function in sorted(plain - wrong) if failed else [None]:
            if self._runner.has_answers:
                with self._extra():
                    self._search(f"practice {practice_seed}", function)
        failures = (*(each for each in self._shown if not each.passed), *(r.shown for r in failed))
        for function in dict.fromkeys(map(_function, failures)):
            self._examine(function, diagnoser)
        if not self._runner.lab.feedback.smallest:
            self.counterexamples.clear()
        self.notes += [Note("unsteady")] if self._unsteady else []
        with self._extra():
            self._add_conversations()

    def _examine(self, function: str, diagnoser: Diagnoser) -> None:
        parts = self._runner.lab.feedback
        own = [each for each in self._shown if _function(each) == function]
        examination = Examination(self._examiner, self._program, function, self.runs, self._drawn)
        examination.seen |= {each.question.input.key: each for each in own}
        if parts.smallest or parts.pattern or parts.groups:
            with self._extra():
                self._find_counterexample(examination)
        if all(each.passed for each in own):
            own += examination.failures[:1]
            self._shown += examination.failures[:1]
        if any(not each.passed for each in own):
            with self._extra():
                self._explain(function, own)
            if function not in self._unsteady and any(j.verdict != "time_limit" for j in own):
                with self._extra():
                    unscored = examination.unscored(_DIAGNOSE_SECONDS, ROUND_SIZE)
                    if hint := diagnoser.diagnose(unscored, own):
                        self.hints[function] = hint
        if function in self.hints or function in self._unsteady:
            name = self.hints[function].mistake if function in self.hints else ""
            self._behaviours |= {function: name} if parts.groups else {}
            return
        with self._extra():
            if parts.groups:
                self._find_group(examination)
            self.patterns += examination.patterns() if parts.pattern else []

    def _find_counterexample(self, examination: Examination) -> None:
        try:
            if found := examination.smallest():
                self.counterexamples[examination.function] = found
        except Unsteady:
            self.counterexamples.pop(examination.function, None)
            self._unsteady.add(examination.function)

    def _find_group(self, examination: Examination) -> None:
        function = examination.function
        self._behaviours[function] = examination.record(self.counterexamples.get(function))
        if hint := examination.group_hint():
            self.hints[function] = hint.diagnosis

    def _add_conversations(self) -> None:
        """To the failures that a report shows first."""
        for function, failure in self.counterexamples.items():
            self.counterexamples[function] = self._as_conversation(failure)
        for index, run in enumerate(self.runs) if not self.counterexamples else ():
            if not (run.passed or run.case.hidden):
                told = (self._as_conversation(j) if j is run.shown else j for j in run.judgements)
                self.runs[index] = CaseRun(run.case, tuple(told))
                break

    def _as_conversation(self, failure: Judgement) -> Judgement:
        given = failure.question.input
        with files_of(self._program, given):
            return self._runner.kind_of(given).as_conversation(self._program, failure)

    @contextmanager
    def _extra(self) -> Iterator[None]:
        """Guard one piece of feedback, so that a fault of the lab's costs only that."""
        try:
            yield
        except JudgeFault as fault:
            self._lose(fault)
        except (UsageError, OSError) as error:
            self._lose(JudgeFault("system", {"detail": str(error)}))
        finally:
            self._runner.stop_reference()

    def _lose(self, fault: JudgeFault) -> None:
        self.notes += [note for note in [lost_extra(fault)] if note not in self.notes]

    def _note_constant_answers(self) -> None:
        for function in self._runner.lab.functions:
            own = [each for each in self._shown if _function(each) == function]
            if len(own) < _ANSWERS_FOR_A_CONSTANT or len({each.passed for each in own}) == 1:
                continue
            if any(each.outcome.written or each.outcome.status for each in own):
                continue
            if own[0].actual is not None and all(each.actual == own[0].actual for each in own):
                params = {"function": function, "value": show(own[0].actual, 60)}
                self.notes.append(Note("constant_answer", params))

    def _search(self, purpose: str, function: str | None) -> None:
        """Look among unscored inputs for a failure of `function` or, after full marks, of any."""
        runner, announce = self._runner, function is None
        tried = frozenset(each.question.input.key for each in self._shown)
        inputs = _unscored_inputs(runner.hooks, purpose, tried)
        inputs = [given for given in inputs if function in (None, given.function)]
        questions, limits = runner.questions(inputs), self._program.task.limits
        inputs = [question.input for question in questions]
        outcomes = runner.run_many(self._program, inputs)
        judged = map(runner.judge, questions, outcomes)
        passed = sum(1 for _judgement in takewhile(lambda judgement: judgement.passed, judged))
        unscored = UnscoredRuns(runner, self._program, _SEARCH_SECONDS)
        for given in inputs[passed:]:
            judgement = unscored.run(given, limits)
            if not judgement.passed:
                self.notes += [Note("unscored_failure")] if announce else []
                self._shown.append(judgement)
                if not unscored.run(given, limits).passed:
                    self.counterexamples[given.function] = judgement
                return
            passed += 1
            if unscored.spent:
                break
        self.notes += [Note("unscored_passed", {"count": passed})] if announce and passed else []

    def _explain(self, function: str, shown: Sequence[Judgement]) -> None:
        failure = self.counterexamples.get(function) or next(j for j in shown if not j.passed)
        steps = self._runner.steps(failure.question.input)
        wrong = {_function(each) for each in self._shown if not each.passed}
        if failure.interactive:
            return
        with files_of(self._program, failure.question.input):
            right = self._runner.lab.functions.keys() - wrong
            found = self._program.explain(steps, failure.outcome, right)
        self.notes += [note for note in found if note not in self.notes]


def group_number(lab: Lab, behaviour: object) -> int:
    """Nine digits, which are the same in every process and for every seed."""
    return 10**8 + int(digest(lab.id, behaviour), 16) % (9 * 10**8)


def _function(judgement: Judgement) -> str:
    return judgement.question.input.function
