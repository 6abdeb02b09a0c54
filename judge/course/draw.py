"""The cases of a lab for one seed."""

import random
from collections.abc import Iterator
from itertools import count, islice

from msgspec import Struct

from judge.course.hooks import NEEDED_SECONDS, Hooks
from judge.course.model import Entry, Input, case_name


class DrawnCase(Struct, frozen=True):
    name: str
    points: float
    hidden: bool
    inputs: tuple[Input, ...]


def draw(hooks: Hooks, seed: int) -> list[DrawnCase]:
    cases = []
    for entry in hooks.lab.entries:
        inputs = (
            _generate(hooks, entry, seed) if entry.generator else [f.input for f in entry.fixed]
        )
        each = len(inputs) // len(entry.names)
        for index, title in enumerate(entry.names):
            own = tuple(inputs[index * each : (index + 1) * each])
            cases.append(DrawnCase(case_name(title), entry.points, entry.hidden, own))
    return cases


def practice_inputs(hooks: Hooks, purpose: str) -> Iterator[Input]:
    """Inputs that no student is scored on and any may see: the shown fixed ones, then new draws.

    It ends when the generators have nothing new to give.
    """
    shown = [entry for entry in hooks.lab.entries if not entry.hidden]
    seen = hidden_keys(hooks)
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
        batch = [given for e in shown if e.generator for given in _generate(hooks, e, seed)]


def hidden_keys(hooks: Hooks) -> set[str]:
    return {fixed.input.key for e in hooks.lab.entries if e.hidden for fixed in e.fixed}


def _generate(hooks: Hooks, entry: Entry, seed: int | str) -> list[Input]:
    # Each entry has its own stream, so that editing one leaves the others' draws alone.
    rng = random.Random(f"{seed}/{hooks.lab.id}/{case_name(entry.names[0])}")
    name, wanted = entry.generator, len(entry.names) * entry.inputs_each
    assert name is not None
    generator = hooks.find(name)
    with hooks.guard(name, NEEDED_SECONDS):
        made = list(islice(generator(rng, wanted), wanted)) if generator else []
        if len(made) != wanted:
            raise ValueError(f"count = {wanted}, len(inputs) = {len(made)}")
    return [hooks.as_input(name, entry.function, args) for args in made]
