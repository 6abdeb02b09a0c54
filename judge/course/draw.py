"""Draw a lab's inputs: those of its cases for one seed, and unscored ones for feedback."""

import random
from collections.abc import Iterator
from itertools import count, islice, zip_longest

from msgspec import Struct

from judge.bank.hooks import NEEDED_SECONDS, Hooks
from judge.bank.model import Entry, Input, Lab, case_name
from judge.bank.recipe.draw import draw_inputs
from judge.course.pool import Pool, pool_of
from judge.kinds import kind_of

LARGE = 20_000
"""An input of more characters than this tests speed, and is too costly to draw many times."""


class CaseInputs(Struct, frozen=True):
    name: str
    entry: Entry
    inputs: tuple[Input, ...]


def case_inputs(hooks: Hooks, seed: int) -> list[CaseInputs]:
    cases = []
    pool = pool_of(hooks.lab)
    for position, entry in enumerate(hooks.lab.entries):
        if pool:
            numbers = random.Random(f"{seed}/{position}").choice(pool.draws[position])
            inputs = [*map(pool.input, numbers)]
        else:
            inputs = [fixed.input for fixed in entry.fixed] or generate(hooks, entry, seed)
        each = len(inputs) // len(entry.names)
        for index, title in enumerate(entry.names):
            own = tuple(inputs[index * each : (index + 1) * each])
            cases.append(CaseInputs(case_name(title), entry, own))
    return cases


def practice_inputs(hooks: Hooks, purpose: str) -> Iterator[Input]:
    """Inputs that no student is scored on and any may see: the shown fixed ones, then new draws.

    It ends when the generators have nothing new to give.
    """
    if pool := pool_of(hooks.lab):
        yield from _drawn_ahead(pool, purpose)
        return
    shown = [entry for entry in hooks.lab.entries if not entry.hidden]
    seen = hidden_keys(hooks.lab)
    batch = [fixed.input for entry in shown for fixed in entry.fixed]
    barren_rounds = 0
    for round_number in count():
        known = len(seen)
        for given in batch:
            if (key := given.key) not in seen:
                seen.add(key)
                yield given
        barren_rounds = 0 if len(seen) > known else barren_rounds + 1
        if barren_rounds == 3:
            return
        seed = f"{purpose} {round_number}"
        drawn = [(entry, generate(hooks, entry, seed)) for entry in shown if not entry.fixed]
        batch = [given for _entry, inputs in drawn for given in inputs]
        shown = [entry for entry, inputs in drawn if not is_large(inputs[0])]


def _drawn_ahead(pool: Pool, purpose: str) -> Iterator[Input]:
    """A draw of every entry at a time, and last the small inputs that are in no draw."""
    rng = random.Random(purpose)
    rounds = zip_longest(*(rng.sample(draws, len(draws)) for draws in pool.draws), fillvalue=[])
    drawn = [number for each in rounds for numbers in each for number in numbers]
    small = (number for number in range(len(pool)) if number not in pool.derived)
    return map(pool.input, dict.fromkeys([*drawn, *small]))


def is_large(given: Input) -> bool:
    return len(given.key) > LARGE


def hidden_keys(lab: Lab) -> set[str]:
    return {fixed.input.key for e in lab.entries if e.hidden for fixed in e.fixed}


def generate(hooks: Hooks, entry: Entry, seed: int | str) -> list[Input]:
    # Each entry has its own stream, so that editing one leaves the others' draws alone.
    rng = random.Random(f"{seed}/{hooks.lab.id}/{case_name(entry.names[0])}")
    if entry.recipe:
        return draw_inputs(hooks, entry, rng)
    name, wanted = entry.generator, len(entry.names) * entry.inputs_each
    assert name is not None
    generator = hooks.find(name)
    with hooks.guard(name, NEEDED_SECONDS):
        made = list(islice(generator(rng, wanted), wanted)) if generator else []
        if len(made) != wanted:
            raise ValueError(f"count = {wanted}, len(inputs) = {len(made)}")
    kind = kind_of(hooks.lab, entry.function)
    return [kind.made_input(hooks, name, entry.function, args, entry.setup) for args in made]
