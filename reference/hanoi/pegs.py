"""The rules of the game, shared by the checker and the picture."""

from collections.abc import Sequence
from typing import NamedTuple

from judge.lab import Fault

PEGS = ("A", "B", "C")
USUAL_ROLES = ("A", "C", "B")

Move = tuple[str, str]
Towers = dict[str, list[int]]
"""The discs on each peg from the bottom up. Disc 1 is the smallest."""


class Replay(NamedTuple):
    towers: Towers
    played: int
    illegal: Fault | None
    """What is wrong with the move after the `played` legal ones, if there is such a move."""


def tower_on(peg: str, n: int) -> Towers:
    return {each: list(range(n, 0, -1)) if each == peg else [] for each in PEGS}


def replay(n: int, source: str, moves: Sequence[Sequence[str]]) -> Replay:
    towers = tower_on(source, n)
    for played, (start, end) in enumerate(moves):
        if illegal := _illegal(towers, start, end):
            return Replay(towers, played, illegal)
        towers[end].append(towers[start].pop())
    return Replay(towers, len(moves), None)


def _illegal(towers: Towers, start: str, end: str) -> Fault | None:
    for peg in (start, end):
        if peg not in towers:
            return Fault("unknown_peg", {"peg": repr(peg[:20])})
    if start == end:
        return Fault("same_peg", {"start": start})
    if not towers[start]:
        return Fault("empty_peg", {"start": start, "end": end})
    if towers[end] and towers[end][-1] < towers[start][-1]:
        disc, under = towers[start][-1], towers[end][-1]
        return Fault(
            "larger_on_smaller", {"start": start, "end": end, "disc": disc, "under": under}
        )
    return None
