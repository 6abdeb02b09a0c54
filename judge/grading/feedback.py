"""What follows the score and never changes it: a counterexample, a diagnosis and notes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice, takewhile

from judge.bank.hooks import Hooks
from judge.bank.model import Input
from judge.course.draw import is_large, practice_inputs
from judge.errors import JudgeFault, UsageError
from judge.grading.diagnosis import ROUND_SIZE, Diagnoser
from judge.grading.runner import PLAIN_FAILURES, Runner, UnscoredRuns
from judge.grading.scoring import CaseRun
from judge.grading.setups import files_of
from judge.grading.shrink import is_steady, search_pool, shrink, shrink_endless, smallest
from judge.kinds import kind_named
from judge.kinds.base import Judgement
from judge.languages.program import Program
from judge.notes import Note
from judge.results import Diagnosis, lost_extra
from judge.values import show

UNSCORED_INPUTS = 300
_SEARCH_SECONDS, _SHRINK_SECONDS, _CONFIRM_SECONDS, _DIAGNOSE_SECONDS = 3, 1, 0.5, 1.5
_MOST_START_SECONDS = 0.2
_ANSWERS_FOR_A_CONSTANT = 4


@lru_cache(16)
def _unscored_inputs(hooks: Hooks, purpose: str, tried: frozenset[str]) -> list[Input]:
    """Inputs for feedback. A class shares them, as drawing them costs more than running them."""
    new = (given for given in practice_inputs(hooks, purpose) if given.key not in tried)
    return list(islice(new, UNSCORED_INPUTS))


class Feedback:
    """The feedback on one program. Each wrong function has its own counterexample and hint."""

    def __init__(self, runner: Runner, program: Program, runs: Sequence[CaseRun]) -> None:
        self.notes: list[Note] = []
        self.counterexamples: dict[str, Judgement] = {}
        self.hints: dict[str, Diagnosis] = {}
        self._runner = runner
        self._program = program
        self.runs = [*runs]
        # Nothing here may derive from a hidden case.
        self._shown = [a for run in runs if not run.case.hidden for a in run.judgements]
        self._unsteady: set[str] = set()
        self._pool = runner.pool
        self._has_answers = bool(self._pool or runner.solutions or runner.lab.interactor)
        self._has_answers &= kind_named(runner.lab.kind).has_inputs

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
            if self._has_answers:
                with self._extra():
                    self._search(f"practice {practice_seed}", function)
        for function in dict.fromkeys(_function(each) for each in self._shown if not each.passed):
            own = [each for each in self._shown if _function(each) == function]
            with self._extra():
                self._find_counterexample(function, own)
            with self._extra():
                self._explain(function, own)
            if function not in self._unsteady and any(j.verdict != "time_limit" for j in own):
                with self._extra():
                    # A whole program in Java starts a JVM for each input, and a hint needs a round.
                    start = min(_MOST_START_SECONDS, *(each.seconds for each in own))
                    unscored = self._unscored_runs(_DIAGNOSE_SECONDS + ROUND_SIZE * start)
                    if hint := diagnoser.diagnose(unscored, own):
                        self.hints[function] = hint
        self.notes += [Note("unsteady")] if self._unsteady else []
        with self._extra():
            self._add_conversations()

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
            self.notes.append(lost_extra(fault))
        except (UsageError, OSError) as error:
            self.notes.append(lost_extra(JudgeFault("system", {"detail": str(error)})))
        finally:
            self._runner.stop_reference()

    def _unscored_runs(self, seconds: float) -> UnscoredRuns:
        return UnscoredRuns(self._runner, self._program, seconds)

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
        unscored = self._unscored_runs(_SEARCH_SECONDS)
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

    def _find_endless(self, function: str, shown: Sequence[Judgement]) -> None:
        kind = self._runner.kind_of(shown[0].question.input)
        slow = [j for j in shown if j.verdict == "time_limit" and not is_large(j.question.input)]
        if slow and kind.shrinks_endless_runs:
            start = min(slow, key=lambda each: kind.size_of(each.question.input))
            if found := shrink_endless(self._unscored_runs(_SHRINK_SECONDS), start):
                self.counterexamples[function] = found

    def _find_counterexample(self, function: str, shown: Sequence[Judgement]) -> None:
        failures = [each for each in shown if each.verdict in PLAIN_FAILURES]
        if not failures and self._runner.solutions:
            self._find_endless(function, shown)
        if not failures or not self._has_answers:
            return
        kind = self._runner.kind_of(failures[0].question.input)
        if self._pool:
            judgements = search_pool(self._unscored_runs(_SHRINK_SECONDS), self._pool, failures)
        elif function in self.counterexamples or kind.can_shrink(self._runner.hooks):
            start = min(failures, key=lambda each: kind.size_of(each.question.input))
            judgements = shrink(self._unscored_runs(_SHRINK_SECONDS), start)
        else:
            return
        passes = [each for each in (*shown, *judgements) if each.passed]
        if is_steady(self._unscored_runs(_CONFIRM_SECONDS), smallest(judgements), passes):
            self.counterexamples[function] = smallest(judgements)
        else:
            self.counterexamples.pop(function, None)
            self._unsteady.add(function)


def _function(judgement: Judgement) -> str:
    return judgement.question.input.function
