"""Inputs that no case scores, on which a wrong program is examined.

They are the same for every student and every seed, and never those of a hidden case. A lab of
fixed cases has few of its own, so more are derived from its types.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from judge.bank.domain.draw import small_values
from judge.bank.domain.facts import oddities
from judge.bank.domain.model import Domain
from judge.bank.domain.simpler import fitted, simpler_values
from judge.bank.hooks import SMALLER, VALID
from judge.bank.model import Entry, Input
from judge.bank.recipe.draw import small_inputs
from judge.bank.recipe.model import Choice, Letters
from judge.course.draw import generate, hidden_keys, is_large
from judge.course.pool import SMALL
from judge.errors import JudgeFault
from judge.grading.runner import OUT_OF_BOUNDS, Runner
from judge.kinds import kind_of
from judge.kinds.base import Parameters, Question
from judge.values import Mismatch, conform

_DRAWN_EXAMPLES, _MOST_ROUNDS = 64, 16
_MOST_EXAMPLE_CHARACTERS = 30_000
_MOST_ANSWERS = 64
_MOST_CANDIDATES = 1500
"""For one step of shrinking, of which the domain may allow few."""
_MOST_SLOW_ANSWERS = 3
_FEW = 12


class Probes:
    """Those of one function."""

    def __init__(self, runner: Runner, function: str) -> None:
        self.function = function
        self._runner, self._hooks, self._lab = runner, runner.hooks, runner.lab
        self._kind = kind_of(runner.lab, function)
        self._entries = [entry for entry in runner.lab.entries if entry.function == function]
        self._drawn = [entry for entry in self._entries if not (entry.hidden or entry.fixed)]
        self._hidden = hidden_keys(runner.lab)
        self._answers: dict[str, Question | None] = {}
        self._slow: set[str] = set()
        self._allowed: dict[str, bool] = {}
        self._fair: dict[str, bool] = {}

    @cached_property
    def inputs(self) -> list[Input]:
        """What every wrong program is run on, smallest first: the simplest, and a spread."""
        count, small = self._kind.probes, self._small
        spread = small[count // 2 :: max(1, 2 * len(small) // count - 1)]
        chosen = [*islice(self._answered(small[: count // 2] + spread), count)]
        fixed = self._by_size(self._fixed(hidden=False))[: count // 4]
        return self._by_size([*chosen, *fixed])

    def further(self) -> Iterator[Input]:
        """The other small inputs, in an order that soon meets every size."""
        probes = {given.key for given in self.inputs}
        mixed = chain(*(self._small[start::4] for start in range(4)))
        yield from self._answered(given for given in mixed if given.key not in probes)

    def simpler(self, given: Input) -> Iterator[Input]:
        """Simpler inputs by the declared types, which keep to the task."""
        values = self.parameters.values(given.args) if self.parameters else None
        if values is None or not self._domain or is_large(given):
            return iter(())
        candidates = islice(simpler_values(self._domain, values), _MOST_CANDIDATES)
        return self._answered(self._within_task(candidates, self._kind.size_of(given)))

    def is_derived(self, given: Input) -> bool:
        """Whether it was made from the types, so that the task may not allow it after all."""
        return self._allowed.get(given.key, False) and given.key not in self._own

    def input_of(self, values: list[Any]) -> Input:
        """The input with these values, and with any count of theirs put right."""
        assert self.parameters
        values = fitted(self._domain, values) if self._domain else values
        return Input(self.function, self.parameters.args(values))

    def question(self, given: Input) -> Question | None:
        """None if the reference has no quick answer, as may be for an input outside the task."""
        runner, key = self._runner, given.key
        if runner.pool:
            return runner.question(found) if (found := runner.pool.small.get(key)) else None
        if key in self._own:
            return runner.question(given)
        if key not in self._answers:
            self._answers[key] = None
            if runner.solutions and not self._lab.interactor:
                outcomes = runner.try_reference(given)
                self._slow |= {key} if outcomes[-1].failure in OUT_OF_BOUNDS else set()
                with suppress(JudgeFault):
                    question = runner.question(given, outcomes)
                    passes = runner.judge(question, outcomes).passed  # A checker may refuse it.
                    self._answers[key] = question if passes else None
        return self._answers[key]

    def recorded(self, given: Input) -> Input | None:
        """An input from an earlier year, if the function still takes it."""
        with suppress(JudgeFault):
            if self.parameters:
                given = self._kind.as_input(self._hooks, VALID, self.function, given.args)
            if self._runner.pool or self._is_valid(given):
                return given if given.key not in self._hidden and self.question(given) else None
        return None

    @cached_property
    def parameters(self) -> Parameters | None:
        inputs = [*chain(*self._examples)]
        if not inputs or self._lab.interactor or any(given.setup for given in inputs):
            return None
        return self._kind.parameters(self._lab.functions[self.function], inputs)

    def derived(self) -> list[Input]:
        """For a handout, which cannot shrink: small inputs from the types, and simpler ones.

        A function that has a recipe needs none.
        """
        if small_inputs(self._hooks, self.function):
            return []
        found = [*self._answered(self._derived)]
        simpler = (each for given in found[: 8 * _FEW] for each in self.simpler(given))
        return self._by_size([*found, *self._by_size(simpler)[: 8 * _FEW]])

    @cached_property
    def _derived(self) -> list[Input]:
        if not (domain := self._domain):
            return []
        found = self._by_size(self._within_task(small_values(domain)))
        # Chance seldom meets a strict domain, but the bank's own inputs lead into it.
        for given in self._by_size(self._examples[0])[:_FEW] if len(found) < 4 * _FEW else ():
            values = self.parameters and self.parameters.values(given.args)
            near = islice(simpler_values(domain, values), _MOST_CANDIDATES // 4) if values else ()
            found += islice(self._within_task(near), _FEW)
        return self._by_size(found)

    @cached_property
    def _small(self) -> list[Input]:
        if pool := self._runner.pool:
            inputs = [given for given in pool.small.values() if given.function == self.function]
        elif self._drawn:
            inputs = [*small_inputs(self._hooks, self.function), *self._examples[0]]
        else:
            inputs = self._derived + self._examples[0]
        return self._by_size(given for given in inputs if given.key not in self._hidden)

    def _by_size(self, inputs: Iterable[Input]) -> list[Input]:
        unique = {given.key: given for given in inputs}
        short = (given for key, given in unique.items() if len(key) <= SMALL)
        return sorted(short, key=self._kind.size_of)

    def _fixed(self, hidden: bool) -> list[Input]:
        return [each.input for e in self._entries if e.hidden == hidden for each in e.fixed]

    @cached_property
    def _examples(self) -> tuple[list[Input], list[Input]]:
        """Some of the bank's own inputs: those that students may see, and the hidden ones."""
        if pool := self._runner.pool:
            own = [given for given in pool.small.values() if given.function == self.function]
            return own[:: 1 + len(own) // _DRAWN_EXAMPLES], []
        drawn: list[Input] = []
        entries = self._drawn
        for number in range(_MOST_ROUNDS):
            made = [(entry, generate(self._hooks, entry, f"probes {number}")) for entry in entries]
            drawn += (given for _entry, inputs in made for given in inputs[:_DRAWN_EXAMPLES])
            entries = [entry for entry, inputs in made if not is_large(inputs[0])]
            if len(drawn) >= _DRAWN_EXAMPLES:
                break
        return _first(self._fixed(hidden=False) + drawn), _first(self._fixed(hidden=True))

    @cached_property
    def _own(self) -> set[str]:
        """The keys of inputs that the bank itself has given."""
        small = () if self._runner.pool else small_inputs(self._hooks, self.function)
        return {given.key for given in chain(small, self._fixed(hidden=False), *self._examples)}

    @cached_property
    def _domain(self) -> Domain | None:
        runner = self._runner
        if runner.pool or not runner.solutions or self._hooks.find(SMALLER):
            return None
        if not (parameters := self.parameters):
            return None
        small = small_inputs(self._hooks, self.function)
        shown, hidden = (
            [values for given in inputs if (values := parameters.values(given.args))]
            for inputs in ([*self._examples[0], *small[:_FEW], *small[_FEW::4]], self._examples[1])
        )
        if not shown + hidden:
            return None
        listed = _listed(self._drawn, parameters.names)
        return Domain(parameters.kinds, shown, hidden, exact=bool(small), listed=listed)

    @cached_property
    def _usual_oddities(self) -> set[str]:
        shown, hidden = self._examples
        inputs = [*hidden, *shown[:: 1 + len(shown) // _MOST_ANSWERS]]
        inputs += small_inputs(self._hooks, self.function)[:_FEW]
        questions = self._runner.questions(inputs[: 4 * _MOST_ANSWERS])
        return set().union(*(oddities(question.expected) for question in questions))

    def _within_task(
        self, candidates: Iterable[list[Any]], below: tuple[Any, ...] | None = None
    ) -> Iterator[Input]:
        assert self._domain and self.parameters
        for values in candidates:
            try:
                values = [*map(conform, values, self.parameters.kinds)]
            except Mismatch:
                continue
            given = Input(self.function, self.parameters.args(values))
            if (key := given.key) in self._hidden or (below and self._kind.size_of(given) >= below):
                continue
            if key not in self._allowed:
                self._allowed[key] = self._domain.allows(values) and self._is_valid(given)
            if self._allowed[key]:
                yield given

    def _is_valid(self, given: Input) -> bool:
        with suppress(JudgeFault):  # `valid` need not expect what no generator makes.
            return self._hooks.is_valid(given)
        return False

    def _answered(self, inputs: Iterable[Input]) -> Iterator[Input]:
        """Those to which the reference gives an answer like its answers to the bank's inputs."""
        slow = 0
        for given in inputs:
            if (key := given.key) not in self._fair:
                question, derived = self.question(given), self.is_derived(given)
                self._fair[key] = question is not None and (
                    not derived or oddities(question.expected) <= self._usual_oddities
                )
            if self._fair[key]:
                yield self._runner.question(given).input
            elif (slow := slow + (key in self._slow)) == _MOST_SLOW_ANSWERS:
                return


def _first(inputs: Sequence[Input]) -> list[Input]:
    """The shortest, as far as they are quick to go through."""
    kept, room = [], _MOST_EXAMPLE_CHARACTERS
    for given in sorted(inputs, key=lambda each: len(each.key)):
        if (room := room - len(given.key)) < 0:
            break
        kept.append(given)
    return kept


def _listed(entries: Sequence[Entry], names: Sequence[str]) -> set[int]:
    """The parameters for which a recipe lists the values. A program's fields have no names."""
    shapes = [pair for entry in entries if entry.recipe for pair in entry.recipe.shapes]
    listed = {name for name, shape in shapes if _has_list(shape)}
    return {at for at, name in enumerate(names) if name in listed or (listed and not name)}


def _has_list(shape: Any) -> bool:
    if isinstance(shape, Letters):
        return max(map(len, shape.pieces)) > 1
    if isinstance(shape, Choice):
        return shape.values != (False, True)
    inner = astuple(shape) if isinstance(shape, Struct) else shape
    return isinstance(inner, tuple) and any(map(_has_list, inner))
