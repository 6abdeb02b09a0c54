"""Boards nearer to solved: fewer inversions, or as many and the blank nearer to the last cell."""

from collections.abc import Iterator
from typing import Any

from board import CELLS, inversions, join, split

from judge.lab import Case


def smaller(case: Case) -> Iterator[list[Any]]:
    tiles, blank = split(case.args[0])
    seen = [tiles]
    for tidier in _tidier(tiles):
        if tidier not in seen:
            seen.append(tidier)
            yield [join(tidier, blank)]
    for later in range(CELLS - 1, blank, -1):
        yield [join(tiles, later)]


def _tidier(tiles: list[int]) -> Iterator[list[int]]:
    """Orders with fewer inversions, or the same order: sorting a stretch never adds to L."""
    pairs = inversions(tiles)
    in_order = sorted(tiles)
    yield in_order
    if len(pairs) > 1:
        # For a program that fails only on one of the two answers.
        yield _exchanged(in_order, -2, -1)
    for width in (14, 12, 8, 4):
        for start in (*range(0, len(tiles) - width, 4), len(tiles) - width):
            end = start + width
            yield tiles[:start] + sorted(tiles[start:end]) + tiles[end:]
    for i, j in sorted(pairs, key=lambda pair: pair[0] - pair[1]):
        yield _exchanged(tiles, i, j)


def _exchanged(tiles: list[int], i: int, j: int) -> list[int]:
    changed = tiles.copy()
    changed[i], changed[j] = tiles[j], tiles[i]
    return changed
