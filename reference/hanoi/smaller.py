"""Fewer discs, then the usual roles for the pegs."""

from collections.abc import Iterator
from typing import Any

from pegs import USUAL_ROLES

from judge.lab import Case


def smaller(case: Case) -> Iterator[list[Any]]:
    n, *roles = case.args
    # Halving the step finds where a count starts to fail, such as 32 or 54, in few runs.
    nearer = {n - (n >> halvings) for halvings in range(1, n.bit_length())}
    for fewer in sorted({*range(1, min(n, 4)), *nearer}):
        yield [fewer, *roles]
    if case.function == "hanoi" and tuple(roles) != USUAL_ROLES:
        yield [n, *USUAL_ROLES]
