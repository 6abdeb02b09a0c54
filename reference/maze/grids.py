"""Ways to build and rearrange a grid."""

from random import Random
from typing import NamedTuple

from rolling import MAX_SIDE, Cell, Grid, Puzzle, fewest_moves


class Plan(NamedTuple):
    rows: int
    cols: int
    walls: float = 0.23
    """The share of walls. With fewer the ball has few stops, and with more it is soon shut in."""


def scattered(rng: Random, plan: Plan) -> Grid:
    return [[int(rng.random() < plan.walls) for _ in range(plan.cols)] for _ in range(plan.rows)]


def serpent() -> Grid:
    """One corridor from (0, 0) that runs to and fro across the largest grid."""
    grid = [[row % 2] * MAX_SIDE for row in range(MAX_SIDE)]
    for row in range(1, MAX_SIDE, 2):
        grid[row][-1 if row % 4 == 1 else 0] = 0
    return grid


def staircases() -> Grid:
    """One corridor from (0, 0) that fills the largest grid and turns at nearly every cell."""
    grid = [[int((r + c) % 3 == 2) for c in range(MAX_SIDE)] for r in range(MAX_SIDE)]
    for diagonal in range(2, 2 * MAX_SIDE - 1, 3):
        near, far = max(0, diagonal - MAX_SIDE + 1), min(diagonal, MAX_SIDE - 1)
        row, col = (near, far) if diagonal % 2 else (far, near)
        grid[row][col] = 0
        # Along the top or left edge the ball would roll past the foot of the next staircase.
        if diagonal + 2 < MAX_SIDE:
            grid[row + 2 if row else 0][col + 2 if col else 0] = 1
    return grid


def reoriented(puzzle: Puzzle, *, flip_rows: bool, flip_cols: bool, transpose: bool) -> Puzzle:
    rows, cols = len(puzzle.grid), len(puzzle.grid[0])

    def moved(cell: Cell) -> Cell:
        row = rows - 1 - cell[0] if flip_rows else cell[0]
        col = cols - 1 - cell[1] if flip_cols else cell[1]
        return (col, row) if transpose else (row, col)

    grid = [row[:: -1 if flip_cols else 1] for row in puzzle.grid[:: -1 if flip_rows else 1]]
    if transpose:
        grid = [list(column) for column in zip(*grid, strict=True)]
    return Puzzle(grid, moved(puzzle.ball), moved(puzzle.hole))


def after_a_zigzag(puzzle: Puzzle, bends: int) -> Puzzle:
    """Every way gains the same long start. The ball must be in the last row, under a wall."""
    grid = [list(row) for row in puzzle.grid]
    col = puzzle.ball[1]
    for bend in range(bends):
        straight, across = [1] * len(grid[0]), [1] * len(grid[0])
        straight[col + bend % 2] = across[col] = across[col + 1] = 0
        grid += [straight, across]
    return Puzzle(grid, (len(grid) - 1, col + bends % 2), puzzle.hole)


def disguised(rng: Random, puzzle: Puzzle) -> Puzzle:
    """The same rolls in a larger grid, with new scenery wherever the ball cannot go."""
    top, left, bottom, right = (rng.randint(0, 2) for _ in range(4))
    rows, cols = top + len(puzzle.grid) + bottom, left + len(puzzle.grid[0]) + right
    grid = scattered(rng, Plan(rows, cols))
    covered = {(r + top, c + left) for r, c in fewest_moves(puzzle.grid, puzzle.ball)}
    for row, col in covered:
        for r, c in ((row, col), (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if top <= r < rows - bottom and left <= c < cols - right:
                grid[r][c] = puzzle.grid[r - top][c - left]
            elif 0 <= r < rows and 0 <= c < cols:
                grid[r][c] = 1
    ball, hole = ((r + top, c + left) for r, c in (puzzle.ball, puzzle.hole))
    return Puzzle(grid, ball, hole)
