"""Choose the inputs of a handout's pool."""

import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from judge.bank.hooks import Hooks
from judge.bank.model import Entry, Input
from judge.bank.recipe.draw import small_inputs
from judge.course.draw import generate, hidden_keys, is_large
from judge.errors import JudgeFault
from judge.kinds import kind_of

DRAWN_INPUTS = 400
"""About so many, in 3 to 40 draws."""
_CHARACTERS_AN_ENTRY = 200_000
"""An entry of large inputs gets fewer draws, down to one."""
DESCENTS = 40
_KEPT_OF_A_DESCENT = 4
_MOST_STEPS = 60
_CHOICES_A_STEP = 12

Draws = list[list[Input]]


def draws_ahead(hooks: Hooks) -> list[Draws]:
    """For each entry, what a check may ask: nothing if it is hidden.

    The seeds are words, and those of grading are numbers, so their draws never coincide.
    """
    entries = hooks.lab.entries
    each = sum(len(e.names) * e.inputs_each for e in entries if not (e.hidden or e.fixed))
    seeds = [f"handout {n}" for n in range(min(40, max(3, DRAWN_INPUTS // (each or 1))))]
    return [[] if entry.hidden else _draws(hooks, entry, seeds) for entry in entries]


def _draws(hooks: Hooks, entry: Entry, seeds: list[str]) -> Draws:
    if entry.fixed:
        return [[fixed.input for fixed in entry.fixed]]
    hidden = hidden_keys(hooks.lab)
    draws = [generate(hooks, entry, seeds[0])]
    size = sum(len(given.key) for given in draws[0])
    draws += [generate(hooks, entry, seed) for seed in seeds[1 : _CHARACTERS_AN_ENTRY // size]]
    # A generator may hit on the input of a hidden case.
    others = [given for draw in draws for given in draw if given.key not in hidden]
    rng = random.Random(0)
    return [
        [rng.choice(others) if given.key in hidden else given for given in draw]
        for draw in (draws if others else ())
    ]


def descents(hooks: Hooks, drawn: list[Input]) -> Iterator[Input]:
    """Small inputs for mistakes that nobody foresaw: the recipes', and where `smaller` leads."""
    rng, hidden = random.Random(0), hidden_keys(hooks.lab)
    for function in hooks.lab.functions:
        yield from (each for each in small_inputs(hooks, function) if each.key not in hidden)
    for given in rng.sample(drawn, min(DESCENTS, len(drawn))):
        path = [given]
        while len(path) < _MOST_STEPS and (steps := _steps(hooks, path[-1], _CHOICES_A_STEP)):
            path.append(rng.choice(steps))
        yield from (each for each in path[-_KEPT_OF_A_DESCENT:] if each.key not in hidden)


def simplest_first(hooks: Hooks, inputs: Iterable[Input]) -> list[Input]:
    """By length as text and then, as all boards are equally long, by the ways to be smaller."""
    unique = {given.key: given for given in inputs}
    order = sorted(unique, key=lambda key: (len(key), len(_steps(hooks, unique[key], 40)), key))
    return [unique[key] for key in order]


def _steps(hooks: Hooks, given: Input, most: int) -> list[Input]:
    if is_large(given):
        return []
    with suppress(JudgeFault):  # As in grading, a broken `smaller` costs only its own extra.
        return [*islice(kind_of(hooks.lab).simpler_inputs(hooks, given), most)]
    return []
