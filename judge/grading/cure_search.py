"""Search for a few small changes after which one function passes every input.

Variants run on a failing input first, and the few that pass it on ever more inputs. A change that
cures some inputs and spoils none is kept, and the search goes on from it. All of it is bounded by
counted work, so that a busy machine finds what an idle one does.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat, zip_longest
from typing import NamedTuple

from judge.grading.runner import Runner
from judge.kinds.base import Judgement, Question, printed_text
from judge.languages.model import Outcome
from judge.languages.variants import ENDLESS, Change, Clues, Trial, Variants
from judge.results import PlaceKind

MOST_LINES = 3
_BEAMS = (4, 2, 0)
"""How many partial cures of one, two and three changes are followed up."""
_FIRST_ROUNDS = (1, 2, 3, 5)
"""How many inputs the variants meet after the failing one, before they meet all."""
_LIKELY_RANK = 2
_MOST_FINALISTS, _MOST_PROOFS = 10, 4
_FEW_TURNS, _TURNS, _MANY_TURNS = 150, 3000, 60_000
_FURTHER_AT_ONCE = 16
_UNKNOWN_NAME, _NO_ANSWER, _WRONG, _RIGHT = range(4)
"""How far a variant got with an input."""


class Patched(NamedTuple):
    """A source after some changes."""

    text: str
    origins: tuple[int, ...]
    """For each of its lines, the student's line from which it came."""
    spots: dict[int, PlaceKind]
    """By the student's line, what was changed there."""
    rank: int = 0
    """The sum of those of its changes."""

    @staticmethod
    def of(text: str) -> "Patched":
        text = text.removesuffix("\n") + "\n"
        return Patched(text, tuple(range(1, text.count("\n") + 2)), {})

    def after(self, change: Change) -> "Patched":
        data, origins = self.text.encode(), [*self.origins]
        spots = {origins[line - 1]: change.kind for line in change.lines}
        first = data.count(b"\n", 0, change.start)
        removed, added = data.count(b"\n", change.start, change.end), change.replacement.count("\n")
        if added != removed:
            origins[first : first + removed] = [origins[change.lines[0] - 1]] * added
        return Patched(
            change.within(data), tuple(origins), spots | self.spots, self.rank + change.rank
        )


class _Probe:
    """An input, and the grade of each answer that a variant has given to it."""

    def __init__(self, runner: Runner, question: Question) -> None:
        self.question, self.steps = question, runner.steps(question.input)
        self._runner = runner
        self._grades: dict[int, tuple[int, list[Outcome]]] = {}

    def grade(self, outcomes: list[Outcome]) -> int:
        if outcomes is ENDLESS:
            return _NO_ANSWER
        if id(outcomes) not in self._grades:
            self._grades[id(outcomes)] = self._grade(self.judge(outcomes)), outcomes
        return self._grades[id(outcomes)][0]

    def _grade(self, judged: Judgement) -> int:
        runner, problem = self._runner, judged.problem
        if runner.kind_of(self.question.input).may_pass(runner.lab, judged):
            return _RIGHT
        if problem and problem.code == "error_name":
            return _UNKNOWN_NAME
        answered = judged.verdict == "wrong_answer" and judged.actual is not None
        return _WRONG if answered and not (problem and problem.has("mistyped")) else _NO_ANSWER

    def judge(self, outcomes: list[Outcome]) -> Judgement:
        return self._runner.judge(self.question, outcomes)


class _Candidate:
    """One variant, and how it has done so far."""

    def __init__(self, number: int, change: Change) -> None:
        self.number, self.change = number, change
        self.grades: list[int] = []
        self.failure: tuple[_Probe, list[Outcome]] | None = None
        """On the smallest input."""
        self.undecided = False
        """It took many turns on an input that may need them."""

    @property
    def merit(self) -> tuple[int, int, int]:
        """The best has the least."""
        return -self.grades.count(_RIGHT), -sum(self.grades), self.change.rank


class _Lead(NamedTuple):
    """Code that is still wrong, and a failure of it."""

    code: Patched
    probe: _Probe
    failure: Judgement


Proof = Callable[[Patched, Sequence[Question]], bool]
"""Whether code, built as any submission is, passes its cases and these inputs."""


class CureSearch:
    """`probes` are small inputs, smallest first. `further` is asked only for a likely cure."""

    def __init__(
        self,
        runner: Runner,
        variants: Variants,
        probes: Iterable[Question],
        further: Callable[[], Sequence[Question]],
        proves: Proof,
    ) -> None:
        self._runner, self._variants = runner, variants
        self._probes = [_Probe(runner, question) for question in probes]
        self._further, self._proves = further, proves
        self._proofs = 0
        self._tried: set[str] = set()

    def cure(self, code: Patched, failure: Judgement) -> Patched | None:
        """`failure` is of the student's own code, which `code` may be with other cures."""
        first, key = _Probe(self._runner, failure.question), failure.question.input.key
        self._probes = [first, *(p for p in self._probes if p.question.input.key != key)]
        leads = self._still_wrong(code) if code.spots else [_Lead(code, first, failure)]
        follows_up = self._variants.most_builds > 1
        for width in _BEAMS:
            partial: list[tuple[_Candidate, Patched]] = []
            for lead in leads:
                if cured := self._follow(lead, partial if width and follows_up else None):
                    return cured
            leads = [*self._best(partial)][:width]
        return None

    def _still_wrong(self, code: Patched) -> list[_Lead]:
        ran = self._run(0, self._probes, _TURNS) if self._variants.build(code.text, []) else []
        pairs = zip(self._probes, ran, strict=False)
        return [_Lead(code, p, p.judge(each)) for p, each in pairs if p.grade(each) != _RIGHT][:1]

    def _best(self, partial: list[tuple[_Candidate, Patched]]) -> Iterator[_Lead]:
        """Of those that do equally well on every input, only the likeliest."""
        seen = set()
        for candidate, code in sorted(partial, key=lambda each: each[0].merit):
            look = (*candidate.grades,)
            if candidate.failure and look not in seen:
                seen.add(look)
                probe, outcomes = candidate.failure
                yield _Lead(code, probe, probe.judge(outcomes))

    def _follow(
        self, lead: _Lead, partial: list[tuple[_Candidate, Patched]] | None
    ) -> Patched | None:
        """A cure by one more change. Changes that only help are added to `partial`."""
        variants, code = self._variants, lead.code
        if variants.spent or self._proofs == _MOST_PROOFS:
            return None
        clues = Clues(lead.probe.steps, lead.probe.question.expected, _misspelt(lead.failure))
        changes = [
            change
            for change in variants.changes(code.text, clues)
            if len({*code.spots, *(code.origins[n - 1] for n in change.lines)}) <= MOST_LINES
        ]
        before = None
        for batch in variants.batches(changes):
            if variants.spent or not (numbers := variants.build(code.text, batch)):
                return None
            before = before or self._baseline(lead)
            if not before:
                return None
            alive = [_Candidate(number, batch[number - 1]) for number in numbers if number]
            alive = self._screened(alive, *before, keeps_partial=partial is not None)
            for candidate in sorted(alive, key=lambda each: each.undecided):
                changed = code.after(candidate.change)
                if changed.text in self._tried:
                    continue
                self._tried.add(changed.text)
                if not candidate.failure and self._holds(candidate, changed):
                    return changed
                if candidate.failure and partial is not None:
                    partial.append((candidate, changed))
        return None

    def _baseline(self, lead: _Lead) -> tuple[dict[_Probe, int], int] | None:
        """The unchanged code's grades, in the order for trials; and the first trial's turns."""
        variants, target, start = self._variants, lead.probe, self._variants.work
        first = self._run(0, [target], _TURNS)
        if not first or target.grade(first[0]) == _RIGHT:  # It fails only as a real program.
            return None
        used = 0 if first[0] is ENDLESS else variants.turns_a_run * (variants.work - start)
        turns = _FEW_TURNS + 5 * len(target.question.input.key) + 3 * used
        others = [probe for probe in self._probes if probe is not target]
        ran = self._run(0, others, _TURNS)
        grades = {probe: probe.grade(outcomes) for probe, outcomes in _paired(others, ran)}
        # Inputs of all sizes come early, and those that pass alternate with those that fail.
        spread = [probe for offset in (0, 3, 1, 4, 2) for probe in others[::-1][offset::5]]
        sides = ([p for p in spread if (grades[p] == _RIGHT) == side] for side in (True, False))
        order = filter(None, chain(*zip_longest(*sides)))
        return {target: target.grade(first[0])} | {probe: grades[probe] for probe in order}, turns

    def _run(self, number: int, probes: Sequence[_Probe], turns: int) -> list[list[Outcome]]:
        trials = [Trial(probe.steps, turns) for probe in probes]
        return next(iter(self._variants.run([number], trials)), []) if trials else []

    def _screened(
        self, alive: list[_Candidate], before: dict[_Probe, int], turns: int, keeps_partial: bool
    ) -> list[_Candidate]:
        """The variants that do better on the first input, and pass all that passed before."""
        probes, start = [*before], 0
        for count in (1, *_FIRST_ROUNDS, 0):
            batch = probes[start : start + count if count else None]
            if not count:
                alive = _finalists(alive)
            waiting = [each for each in alive if not each.undecided]
            trials = [Trial(probe.steps, _TURNS if start else turns) for probe in batch]
            if not (trials and waiting):
                break
            rows = self._variants.run([each.number for each in waiting], trials)
            kept = [
                each
                for each, row in zip(waiting, rows, strict=False)
                if self._survives(each, batch, row, before, keeps_partial)
            ]
            alive = [*kept, *(each for each in alive if each.undecided and each not in kept)]
            start += count
        order = {probe: at for at, probe in enumerate(probes)}
        for each in alive:  # So that the grades of different leads can be compared.
            grades = dict(zip(order, each.grades, strict=False))
            each.grades = [grades.get(probe, _NO_ANSWER) for probe in self._probes]
        return alive

    def _survives(
        self,
        candidate: _Candidate,
        probes: Sequence[_Probe],
        row: Sequence[list[Outcome]],
        before: dict[_Probe, int],
        keeps_partial: bool,
    ) -> bool:
        for probe, outcomes in _paired(probes, row):
            grade, is_first = probe.grade(outcomes), not candidate.grades
            candidate.grades.append(grade)
            if grade == _RIGHT:
                continue
            if is_first and (grade <= before[probe] or candidate.change.rank > _LIKELY_RANK):
                return False
            if outcomes is ENDLESS and before[probe] <= _NO_ANSWER and not candidate.failure:
                candidate.undecided = True
                return True
            if before[probe] == _RIGHT or not keeps_partial:
                return False
            known = candidate.failure
            if not known or self._probes.index(probe) < self._probes.index(known[0]):
                candidate.failure = probe, outcomes
        return True

    def _holds(self, candidate: _Candidate, changed: Patched) -> bool:
        """Try a likely cure on further inputs, and then prove it. A failure becomes a probe."""
        variants = self._variants
        if self._proofs == _MOST_PROOFS or variants.spent:
            return False
        known = {probe.question.input.key for probe in self._probes}
        more = (_Probe(self._runner, q) for q in self._further() if q.input.key not in known)
        probes = [*(self._probes if candidate.undecided else ()), *more]
        doubtful, small = [self._probes[0].question], self._probes[: len(self._probes) // 2]
        # These runs have an allowance of their own, which only a variant that fails is charged.
        spent, variants.work = variants.work, 0
        try:
            for start in range(0, len(probes), _FURTHER_AT_ONCE):
                batch = probes[start : start + _FURTHER_AT_ONCE]
                row = self._run(candidate.number, batch, _MANY_TURNS)
                for probe, outcomes in zip(batch, row, strict=False):
                    if outcomes is ENDLESS and probe not in small:
                        doubtful.append(probe.question)
                    elif probe.grade(outcomes) != _RIGHT:
                        self._probes += [] if probe in self._probes else [probe]
                        candidate.failure = probe, outcomes
                        spent += variants.work
                        return False
                if doubtful[1:] or variants.spent:
                    break
        finally:
            variants.work = spent
        self._proofs += 1
        return self._proves(changed, doubtful[::-1])


def _paired(
    probes: Sequence[_Probe], row: Sequence[list[Outcome]]
) -> Iterator[tuple[_Probe, list[Outcome]]]:
    """A variant that is endless on one input is taken to be so on those that follow."""
    return zip(probes, chain(row, repeat(ENDLESS)), strict=False)


def _finalists(alive: Sequence[_Candidate]) -> list[_Candidate]:
    """The likeliest that have passed everything, and the best of those that differ otherwise."""
    whole = [each for each in alive if not each.failure]
    looks: dict[tuple[int, ...], _Candidate] = {}
    for each in sorted((each for each in alive if each.failure), key=lambda each: each.merit):
        looks.setdefault((*each.grades,), each)
    return whole[:_MOST_FINALISTS] + [*looks.values()][: _MOST_FINALISTS // 2]


def _misspelt(failure: Judgement) -> list[tuple[str, str]]:
    """Where a wrong text first parts from the right one: by letters, by words and as a whole."""
    right, wrong = failure.question.expected, failure.actual or printed_text(failure.outcome)
    if not (isinstance(right, str) and isinstance(wrong, str)):
        return []
    lines = zip(wrong.split("\n"), right.split("\n"), strict=False)
    wrong, right = next((pair for pair in lines if pair[0] != pair[1]), ("", ""))
    words = zip(wrong.split(), right.split(), strict=False)
    pairs = [next((pair for pair in words if pair[0] != pair[1]), ("", "")), (wrong, right)]
    start = _same_start(wrong, right)
    end = _same_start(wrong[start:][::-1], right[start:][::-1])
    for before, after in ((2, 0), (0, 2), (0, 0)):
        cut = slice(max(0, start - before), -(end - after) if end > after else None)
        pairs.append((wrong[cut], right[cut]))
    plain = (pair for pair in pairs if not re.search(r"""[\\'"{}%\x00-\x1f]""", "".join(pair)))
    return [*dict.fromkeys(pair for pair in plain if pair[0] != pair[1] and len(pair[1]) < 60)]


def _same_start(one: str, other: str) -> int:
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
