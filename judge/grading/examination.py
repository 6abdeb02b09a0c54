"""Try one wrong function on inputs that carry no points, and keep all that it was seen to do."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import islice

from judge.bank.hooks import SMALLER
from judge.bank.model import Input
from judge.course.draw import is_large
from judge.course.group_hints import (
    GroupHint,
    agree,
    case_digest,
    input_from,
    input_text,
    read_group_hints,
)
from judge.grading.diagnosis import behaviour
from judge.grading.patterns import patterns
from judge.grading.peers import Peers
from judge.grading.probes import Probes
from judge.grading.runner import OUT_OF_BOUNDS, PLAIN_FAILURES, DrawnCases, Runner, UnscoredRuns
from judge.grading.scoring import CaseRun
from judge.grading.shrink import is_steady, search_pool, shrink, shrink_endless
from judge.kinds import kind_of
from judge.kinds.base import Judgement
from judge.languages.program import Program
from judge.notes import Note
from judge.results import Behaviour, BehaviourRecord

_PROBE_SECONDS, _SHRINK_SECONDS, _CONFIRM_SECONDS = 1.5, 1, 0.5
_MOST_START_SECONDS = 0.2
"""A whole program in Java starts a JVM for each input, which is not its own time."""
_MOST_OUT_OF_BOUNDS = 2
_FURTHER_FOR_A_FAILURE = 6
"""So many times the number of probes."""


class Unsteady(Exception):
    """The same input sometimes passes and sometimes fails."""


class Examiner:
    """What the examinations of one lab's programs share."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.peers = Peers(runner)
        self._probes: dict[str, Probes] = {}

    def probes(self, function: str) -> Probes:
        if function not in self._probes:
            self._probes[function] = Probes(self.runner, function)
        return self._probes[function]

    def settled(self, function: str, inputs: Sequence[Input], drawn: DrawnCases) -> list[Input]:
        """The inputs, but for derived ones on which programs with full marks disagree."""
        probes = self.probes(function)
        derived = [given for given in inputs if probes.is_derived(given)]
        disputed = self.peers.disputed(derived, probes.inputs, drawn) if derived else set()
        return [given for given in inputs if given.key not in disputed]

    @cached_property
    def group_hints(self) -> list[GroupHint]:
        pool = self.runner.pool
        return pool.group_hints if pool else read_group_hints(self.runner.lab.folder)


class Examination:
    def __init__(
        self,
        examiner: Examiner,
        program: Program,
        function: str,
        runs: Sequence[CaseRun],
        drawn: DrawnCases,
    ) -> None:
        self.function = function
        self._examiner, self._runner, self._program = examiner, examiner.runner, program
        self._drawn, self._probes = drawn, examiner.probes(function)
        self._kind = kind_of(self._runner.lab, function)
        self._runs = [run for run in runs if run.shown.question.input.function == function]
        self._hidden = [j for run in self._runs if run.case.hidden for j in run.judgements]
        shown = (j for run in self._runs if not run.case.hidden for j in run.judgements)
        self.seen = {each.question.input.key: each for each in shown}
        """By key, what it did with each input that the student may see."""
        self._disputed: set[str] = set()

    def unscored(self, seconds: float, starts: int = 0) -> UnscoredRuns:
        """Runs within a budget, which allows for this many starts of the program."""
        start = min([_MOST_START_SECONDS, *(run.shown.seconds for run in self._runs)])
        return UnscoredRuns(self._runner, self._program, seconds + starts * start, self.seen)

    @property
    def failures(self) -> list[Judgement]:
        """Smallest first."""
        failed = (j for key, j in self.seen.items() if not (j.passed or key in self._disputed))
        return sorted(failed, key=lambda each: self._kind.size_of(each.question.input))

    def smallest(self) -> Judgement | None:
        """The failure on the smallest input that could be found. Raises Unsteady."""
        if not self._runner.hooks.find(SMALLER):
            self._search()
        found = self._shrunk(settled=False)
        if found and self._drop_disputed([found]):
            found = self._shrunk(settled=True)
        if not found or found.verdict not in PLAIN_FAILURES:
            return found
        passes = [each for each in self.seen.values() if each.passed]
        if not is_steady(self.unscored(_CONFIRM_SECONDS), found, passes):
            raise Unsteady
        return found

    def _search(self) -> None:
        """Try the probes and, where only hidden cases have failed, more small inputs."""
        count, tried = self._kind.probes, self._probed
        further = islice(self._probes.further(), _FURTHER_FOR_A_FAILURE * count)
        while tried:
            self._drop_disputed(tried)
            tried = [] if self.failures else self._try(islice(further, count))

    def _shrunk(self, settled: bool) -> Judgement | None:
        """With `settled`, programs with full marks are asked at each step, which is slow."""
        runner, failures = self._runner, self.failures
        inputs = (each.question.input for run in self._runs for each in run.judgements)
        given_nothing = all(each.args in ([], [""]) and not each.setup for each in inputs)
        if not failures or given_nothing or not self._kind.has_inputs:
            return None
        plain = [each for each in failures if each.verdict in PLAIN_FAILURES]
        if not plain:
            return self._endless(failures)
        if runner.pool:
            return search_pool(self.unscored(_SHRINK_SECONDS), runner.pool, plain)
        found, counts = plain[0], lambda each: not (settled and self._drop_disputed([each]))
        for simpler in (None, self._by_types) if runner.has_answers else ():
            found = shrink(self.unscored(_SHRINK_SECONDS), found, simpler, counts)
        return None if is_large(found.question.input) else found

    def _by_types(self, failure: Judgement) -> Iterable[Input]:
        return self._probes.simpler(failure.question.input)

    def _endless(self, failures: list[Judgement]) -> Judgement | None:
        """Running out of time counts only on an input that is known to be a small one."""
        runner, start = self._runner, failures[0]
        if start.verdict not in OUT_OF_BOUNDS or is_large(start.question.input):
            return None
        unscored = self.unscored(_SHRINK_SECONDS)
        if self._kind.shrinks_endless_runs and runner.solutions:
            return shrink_endless(unscored, start, partial(self._kind.simpler_than, runner.hooks))
        if runner.hooks.find(SMALLER):
            return None
        scored = [j for run in self._runs for j in run.judgements if j in failures]
        found = shrink_endless(unscored, start, self._by_types, confirmed=start in scored)
        return found or next((each for each in failures if each in scored), None)

    def patterns(self) -> list[Note]:
        """What its failures share. A statement must also survive further inputs."""

        def found() -> list[Note]:
            shown = [each for key, each in self.seen.items() if key not in self._disputed]
            return patterns(self._runner.lab, self._probes, shown, self._hidden)

        if not self._probes.parameters:
            return []
        self._drop_disputed(self._probed)
        if not found():
            return []
        self._drop_disputed(self._try(islice(self._probes.further(), self._kind.probes)))
        return found()

    def record(self, smallest: Judgement | None) -> BehaviourRecord:
        """What it does with the probes and the fixed cases, which no seed changes."""
        probed = self._probed
        cases = [j for run in self._runs if not run.case.generated for j in run.judgements]
        if all(each.passed for each in (*probed, *cases)):  # Its fault seldom shows.
            probed = [*probed, smallest] if smallest else probed
            cases += [] if smallest else [run.shown for run in self._runs if not run.passed]
        return self._record(probed, cases)

    def group_hint(self) -> GroupHint | None:
        """The one that was written for programs which behave as this one does."""
        cases = self._record([], [j for run in self._runs for j in run.judgements]).cases
        for hint in self._examiner.group_hints:
            known = hint.behaviour
            if known.function != self.function:
                continue
            if any(cases.get(key, does) != does for key, does in known.cases.items()):
                continue
            found, unscored = {}, self.unscored(_PROBE_SECONDS, len(known.inputs))
            for text, does in known.inputs.items():
                given = self._probes.recorded(input_from(text))
                if given and not unscored.spent:
                    found[text] = self._does(self.seen.get(given.key) or unscored.run(given))
                    if found[text] != does:
                        break
            if agree(known, BehaviourRecord(self.function, found, cases)):
                return hint
        return None

    def _record(self, inputs: Iterable[Judgement], cases: Iterable[Judgement]) -> BehaviourRecord:
        return BehaviourRecord(
            self.function,
            {input_text(each.question.input): self._does(each) for each in inputs},
            {case_digest(each.question.input.key): self._does(each) for each in cases},
        )

    def _does(self, judgement: Judgement) -> Behaviour:
        # Which limit a runaway program meets first depends on the machine.
        endless = judgement.verdict in OUT_OF_BOUNDS
        return "endless" if endless else behaviour(self._runner, judgement)

    @cached_property
    def _probed(self) -> list[Judgement]:
        runs = any(run.shown.verdict != "compile_error" for run in self._runs)
        return self._try(self._probes.inputs) if runs and self._kind.probes else []

    def _try(self, inputs: Iterable[Input]) -> list[Judgement]:
        """What it does with these, until it has too often gone past a limit."""
        unscored, judgements, slow = self.unscored(_PROBE_SECONDS, self._kind.probes), [], 0
        for given in inputs:
            if slow == _MOST_OUT_OF_BOUNDS or unscored.spent:
                break
            judgements.append(self.seen.get(given.key) or unscored.run(given))
            slow += judgements[-1].verdict in OUT_OF_BOUNDS
        return judgements

    def _drop_disputed(self, judgements: Iterable[Judgement]) -> bool:
        """Leave out failures on inputs which the task does not settle. Says if there were any."""
        failed = [each.question.input for each in judgements if not each.passed]
        settled = self._examiner.settled(self.function, failed, self._drawn)
        self._disputed |= {given.key for given in failed} - {given.key for given in settled}
        return len(settled) < len(failed)
