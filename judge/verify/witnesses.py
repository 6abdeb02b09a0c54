"""Valid inputs from beyond the bank's draws, on which a mutant may prove itself wrong."""

import inspect
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from judge.bank.hooks import NEEDED_SECONDS, VALID, Hooks
from judge.bank.model import HookName, Input
from judge.errors import JudgeFault
from judge.grading.runner import DrawnCases, Runner
from judge.kinds import kind_of
from judge.kinds.base import Question

_EACH_SOURCE = 600


def witnesses(runner: Runner, draws: Sequence[DrawnCases]) -> list[Question]:
    hooks, rng = runner.hooks, random.Random(0)
    known = [q.input for drawn in draws[:5] for case in drawn.cases for q in case.questions]
    unscored = [q.input for case in draws[0].cases if not case.points for q in case.questions]
    sources = [iter(unscored), _descents(hooks, known, rng), _unused_generators(hooks, rng)]
    if hooks.find(VALID):  # Without it, an altered input might be one that the lab rules out.
        sources.append(_alterations(hooks, known, rng))
    inputs: dict[str, Input] = {}
    for source in sources:
        with suppress(JudgeFault):  # A faulty `smaller` is reported on its own.
            inputs.update((given.key, given) for given in islice(source, _EACH_SOURCE))
    questions = []
    for key in sorted(inputs, key=len):
        with suppress(JudgeFault):
            questions.append(runner.question(inputs[key]))
    runner.stop_reference()
    return questions


def _descents(hooks: Hooks, known: list[Input], rng: random.Random) -> Iterator[Input]:
    for _ in range(_EACH_SOURCE):
        given = rng.choice(known)
        kind = kind_of(hooks.lab, given.function)
        for _ in range(20):
            if not (choices := list(islice(kind.simpler_inputs(hooks, given), 8))):
                break
            yield (given := rng.choice(choices))


def _unused_generators(hooks: Hooks, rng: random.Random) -> Iterator[Input]:
    used = {entry.generator.function for entry in hooks.lab.entries if entry.generator}
    for name, function in hooks.functions_in("generators").items():
        if (
            name not in used
            and not hooks.lab.setups()
            and [*inspect.signature(function).parameters] == ["rng", "count"]
        ):
            hook = HookName("generators", name)
            made = []
            with suppress(JudgeFault), hooks.guard(hook, NEEDED_SECONDS):
                made = list(islice(function(rng, 40), 40))
            for args in made:
                yield from _if_valid(hooks, hook, args)


def _alterations(hooks: Hooks, known: list[Input], rng: random.Random) -> Iterator[Input]:
    pool = [given for given in known if not given.setup]
    for _ in range(5 * _EACH_SOURCE if pool else 0):
        args = list(rng.choice(pool).args)
        if args:
            index = rng.randrange(len(args))
            args[index] = _altered(args[index], rng)
        for given in _if_valid(hooks, VALID, args):
            pool.append(given)
            yield given


def _if_valid(hooks: Hooks, source: HookName, args: Any) -> Iterator[Input]:
    for function in hooks.lab.functions:
        with suppress(JudgeFault):
            given = kind_of(hooks.lab, function).as_input(hooks, source, function, args)
            if hooks.is_valid(given):
                yield given


def _altered(value: Any, rng: random.Random) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return rng.choice([0, 1, -value, value - 1, value + 1, value + rng.randint(-20, 20)])
    if type(value) not in (list, str) or not value:
        return value
    at = rng.randrange(len(value))
    choices = [value[:at] + value[at + 1 :], value[: at + 1] + value[at:], value[at:] + value[:at]]
    if isinstance(value, list):
        choices += 2 * [[*value[:at], _altered(value[at], rng), *value[at + 1 :]]]
    return rng.choice(choices)
