"""Towers and counts. Every draw has each n from 1 to 10, and all six roles for odd and even n.

No count has n from 17 to 44. Up to 16, even a program that makes every move to count it is quick
in Python; from 45, such a program is too slow in any language. It loses one point on any machine.
"""

import random
from collections.abc import Iterable
from itertools import cycle, islice, permutations
from typing import Any, TypeVar

from pegs import PEGS, USUAL_ROLES

from judge.lab import Case

T = TypeVar("T")
Inputs = list[list[Any]]

TALLEST_TOWER = 10
LARGEST_COUNT = 62
DOUBLE_BITS = 53


def one_disc(rng: random.Random, count: int) -> Inputs:
    return _towers(rng, count, [1])


def two_discs(rng: random.Random, count: int) -> Inputs:
    return _towers(rng, count, [2])


def from_a_to_c(rng: random.Random, count: int) -> Inputs:
    """The point that a right method earns even with the textbook's pegs fixed in the code."""
    return [[n, *USUAL_ROLES] for n in sorted(_deal(rng, count, range(3, 9)))]


def odd_towers(rng: random.Random, count: int) -> Inputs:
    return _towers(rng, count, [3, 5, 7])


def even_towers(rng: random.Random, count: int) -> Inputs:
    return _towers(rng, count, [4, 6, 8])


def nine_discs(rng: random.Random, count: int) -> Inputs:
    return _towers(rng, count, [9])


def ten_discs(rng: random.Random, count: int) -> Inputs:
    return _towers(rng, count, [TALLEST_TOWER])


def small_counts(rng: random.Random, count: int) -> Inputs:
    return [[n] for n in sorted(_deal(rng, count, range(1, 9)))]


def medium_counts(rng: random.Random, count: int) -> Inputs:
    return [[n] for n in sorted(_deal(rng, count, range(9, 17)))]


def large_counts(rng: random.Random, count: int) -> Inputs:
    """One count that needs over 32 bits, then counts that a double cannot hold, up to the last."""
    inexact = _deal(rng, count, range(DOUBLE_BITS + 1, LARGEST_COUNT))
    sizes = [LARGEST_COUNT, rng.randint(45, DOUBLE_BITS), *inexact]
    return [[n] for n in sorted(sizes[:count])]


def valid(case: Case) -> bool:
    n, *roles = case.args
    if case.function == "minMoves":
        return n in range(1, LARGEST_COUNT + 1)
    return n in range(1, TALLEST_TOWER + 1) and tuple(sorted(roles)) == PEGS


def _deal(rng: random.Random, count: int, choices: Iterable[T]) -> list[T]:
    """Random choices, none repeated until all have been used."""
    deck = list(choices)
    rng.shuffle(deck)
    return list(islice(cycle(deck), count))


def _towers(rng: random.Random, count: int, sizes: list[int]) -> Inputs:
    """The lowest first, since a case shows the first input that fails."""
    dealt = zip(
        sorted(_deal(rng, count, sizes)), _deal(rng, count, permutations(PEGS)), strict=True
    )
    return [[n, *roles] for n, roles in dealt]
