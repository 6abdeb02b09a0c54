"""What follows the score and never changes it: a counterexample, a diagnosis and notes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import islice, takewhile

from judge.bank.hooks import Hooks
from judge.bank.model import Input
from judge.course.draw import practice_inputs
from judge.course.pool import pool_of
from judge.errors import JudgeFault, UsageError
from judge.grading.diagnosis import ROUND, Diagnoser
from judge.grading.examiner import Examiner
from judge.grading.marking import Attempt, mark
from judge.grading.probe import PLAIN_FAILURES, Probe
from judge.grading.record import observation
from judge.grading.scoring import Sitting
from judge.grading.shrink import can_shrink, is_steady, search_pool, shrink, smallest
from judge.languages.program import Program
from judge.results import Diagnosis, Note, Observation, lost_extra
from judge.values import show

UNSCORED_INPUTS = 300
_SEARCH_SECONDS, _SHRINK_SECONDS, _CONFIRM_SECONDS, _DIAGNOSE_SECONDS = 3, 1, 0.5, 1.5
_MOST_START_SECONDS = 0.2
_ANSWERS_FOR_A_CONSTANT = 4


@lru_cache(16)
def _unscored(hooks: Hooks, purpose: str, tried: frozenset[str]) -> list[Input]:
    """A class gets the same ones, and drawing them costs more than running them."""
    new = (given for given in practice_inputs(hooks, purpose) if given.key not in tried)
    return list(islice(new, UNSCORED_INPUTS))


class Feedback:
    def __init__(self, examiner: Examiner, program: Program, sittings: Sequence[Sitting]) -> None:
        self.notes: list[Note] = []
        self.counterexample: Observation | None = None
        self.diagnosis: Diagnosis | None = None
        self._examiner = examiner
        self._program = program
        self._sittings = sittings
        # Nothing here may derive from a hidden case.
        self._shown = [
            a for sitting in sittings if not sitting.case.hidden for a in sitting.attempts
        ]
        self._steady = True
        self._pool = pool_of(examiner.lab)
        self._has_answers = bool(self._pool or examiner.solutions)

    def gather(self, diagnoser: Diagnoser, practice_seed: int | None) -> None:
        """With a seed, a program that has passed everything is tried on unscored inputs too."""
        survived = [a.outcome.problem for a in self._shown if a.passed and not a.outcome.failure]
        self.notes += [Note("cell_failed", note.params) for note in survived if note][:1]
        failed = [sitting for sitting in self._sittings if not sitting.passed]
        if not failed and practice_seed is None:
            return
        self._note_constant_answers()
        unseen = any(sitting.shown.verdict in PLAIN_FAILURES for sitting in failed) or not failed
        if unseen and all(each.passed for each in self._shown) and self._has_answers:
            with self._extra():
                self._search(f"practice {practice_seed}", announce=not failed)
        with self._extra():
            self._find_counterexample()
        ended = any(each.verdict != "time_limit" for each in self._shown)
        if self._steady and ended and any(not each.passed for each in self._shown):
            with self._extra():
                # A whole program in Java starts a JVM for each input, and a hint needs a round.
                start = min(_MOST_START_SECONDS, *(each.seconds for each in self._shown))
                probe = self._probe(_DIAGNOSE_SECONDS + ROUND * start)
                self.diagnosis = diagnoser.diagnose(probe, self._shown)

    @contextmanager
    def _extra(self) -> Iterator[None]:
        """A fault of the lab's costs this extra alone."""
        try:
            yield
        except JudgeFault as fault:
            self.notes.append(lost_extra(fault))
        except (UsageError, OSError) as error:
            self.notes.append(lost_extra(JudgeFault("system", {"detail": str(error)})))
        finally:
            self._examiner.rest()

    def _probe(self, seconds: float) -> Probe:
        return Probe(self._examiner, self._program, seconds)

    def _note_constant_answers(self) -> None:
        for function in self._examiner.lab.functions:
            own = [each for each in self._shown if each.question.input.function == function]
            if len(own) < _ANSWERS_FOR_A_CONSTANT or len({each.passed for each in own}) == 1:
                continue
            if own[0].actual is not None and all(each.actual == own[0].actual for each in own):
                params = {"function": function, "value": show(own[0].actual, 60)}
                self.notes.append(Note("constant_answer", params))

    def _search(self, purpose: str, announce: bool) -> None:
        """Look for a failure among unscored inputs."""
        examiner = self._examiner
        tried = frozenset(each.question.input.key for each in self._shown)
        inputs = _unscored(examiner.hooks, purpose, tried)
        questions, limits = examiner.questions(inputs), self._program.task.limits
        skimmed = self._program.skim([(given.function, given.args) for given in inputs], limits)
        marked = map(partial(mark, examiner.hooks), questions, skimmed)
        passed = sum(1 for _attempt in takewhile(lambda attempt: attempt.passed, marked))
        probe = self._probe(_SEARCH_SECONDS)
        for given in inputs[passed:]:
            attempt = probe.run(given, limits)
            if not attempt.passed:
                self.notes += [Note("unscored_failure")] if announce else []
                self._shown.append(attempt)
                if not probe.run(given, limits).passed:
                    self.counterexample = observation(attempt)
                return
            passed += 1
            if probe.spent:
                break
        self.notes += [Note("unscored_passed", {"count": passed})] if announce and passed else []

    def _find_counterexample(self) -> None:
        failures = [each for each in self._shown if each.verdict in PLAIN_FAILURES]
        if not failures or not self._has_answers:
            return
        if self._pool:
            attempts = search_pool(self._probe(_SHRINK_SECONDS), self._pool, failures)
        elif self.counterexample or can_shrink(self._examiner.hooks):
            start = min(failures, key=lambda each: len(each.question.input.key))
            attempts = shrink(self._probe(_SHRINK_SECONDS), start)
        else:
            return
        passes: list[Attempt] = [each for each in (*self._shown, *attempts) if each.passed]
        self._steady = is_steady(self._probe(_CONFIRM_SECONDS), smallest(attempts), passes)
        self.counterexample = observation(smallest(attempts)) if self._steady else None
        self.notes += [] if self._steady else [Note("unsteady")]
