"""A board seen as its tiles in reading order and the cell, 0 to 15, of its blank."""

from itertools import combinations

SIDE = 4
CELLS = SIDE * SIDE

Board = list[list[int]]


def split(board: Board) -> tuple[list[int], int]:
    cells = [tile for row in board for tile in row]
    return [tile for tile in cells if tile], cells.index(0)


def join(tiles: list[int], blank: int) -> Board:
    cells = [*tiles[:blank], 0, *tiles[blank:]]
    return [cells[start : start + SIDE] for start in range(0, CELLS, SIDE)]


def inversions(tiles: list[int]) -> list[tuple[int, int]]:
    """The pairs of places in which the earlier tile is the larger."""
    return [(i, j) for i, j in combinations(range(len(tiles)), 2) if tiles[i] > tiles[j]]
