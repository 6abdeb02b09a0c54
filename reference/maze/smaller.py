"""Simpler mazes: fewer cells, else fewer walls, else a shorter way."""

from collections.abc import Iterator, Sequence
from typing import Any

from rolling import IMPOSSIBLE, Cell, Puzzle, play
from solution import findShortestWay

from judge.lab import Case


def smaller(case: Case) -> Iterator[list[Any]]:
    puzzle = Puzzle.from_args(case.args)
    way = findShortestWay(*case.args)
    answer = case.actual if isinstance(case.actual, str) else ""
    offered = [puzzle]
    for candidate in _candidates(puzzle, way, answer):
        if candidate.ball != candidate.hole and candidate not in offered:
            offered.append(candidate)
            yield candidate.to_args()


def _candidates(puzzle: Puzzle, way: str, answer: str) -> Iterator[Puzzle]:
    rolls = [] if way == IMPOSSIBLE else play(puzzle, way)
    yield from _open_rooms(puzzle)
    yield _cropped(puzzle, [*rolls, *play(puzzle, answer[: _area(puzzle)])])
    parts = list(_parts_of_the_way(puzzle, rolls))
    for part, its_rolls in parts:
        yield _cropped(part, its_rolls)
    yield from _without_lines(puzzle)
    for part, _ in parts:
        yield part
    yield from _without_walls(puzzle)


def _area(puzzle: Puzzle) -> int:
    return len(puzzle.grid) * len(puzzle.grid[0])


def _open_rooms(puzzle: Puzzle) -> Iterator[Puzzle]:
    """Many faults show in an empty 2 by 2 room, which cutting this maze down may never reach."""
    if _area(puzzle) > 4:
        for row, col in ((0, 0), (1, 1)):
            yield Puzzle([[0, 0], [0, 0]], (row, col), (1 - row, 1 - col))


def _parts_of_the_way(
    puzzle: Puzzle, rolls: list[list[Cell]]
) -> Iterator[tuple[Puzzle, list[list[Cell]]]]:
    """Bring the hole back along the way, or start the ball further on."""
    for cut in _halves(len(rolls)):
        yield puzzle._replace(hole=rolls[-cut][0]), rolls[:-cut]
        yield puzzle._replace(ball=rolls[cut][0]), rolls[cut:]
    if rolls and len(rolls[-1]) > 2:
        yield puzzle._replace(hole=rolls[-1][1]), [*rolls[:-1], rolls[-1][:2]]
    if rolls and len(rolls[0]) > 2:
        yield puzzle._replace(ball=rolls[0][-2]), [rolls[0][-2:], *rolls[1:]]


def _halves(count: int) -> Iterator[int]:
    while count := count // 2:
        yield count


def _cropped(puzzle: Puzzle, rolls: list[list[Cell]]) -> Puzzle:
    rows, cols = zip(puzzle.ball, puzzle.hole, *(cells[-1] for cells in rolls), strict=True)
    return _keeping(puzzle, range(min(rows), max(rows) + 1), range(min(cols), max(cols) + 1))


def _without_lines(puzzle: Puzzle) -> Iterator[Puzzle]:
    rows, cols = range(len(puzzle.grid)), range(len(puzzle.grid[0]))
    for width in _halves(max(len(rows), len(cols))):
        for start in rows[::width]:
            if kept := [*rows[:start], *rows[start + width :]]:
                yield _keeping(puzzle, kept, cols)
        for start in cols[::width]:
            if kept := [*cols[:start], *cols[start + width :]]:
                yield _keeping(puzzle, rows, kept)


def _keeping(puzzle: Puzzle, rows: Sequence[int], cols: Sequence[int]) -> Puzzle:
    """Only these rows and columns. A ball or hole whose line goes moves to the nearest one."""
    grid = [[puzzle.grid[row][col] for col in cols] for row in rows]

    def placed(cell: Cell) -> Cell:
        row, col = _nearest(rows, cell[0]), _nearest(cols, cell[1])
        grid[row][col] = 0
        return row, col

    return Puzzle(grid, placed(puzzle.ball), placed(puzzle.hole))


def _nearest(lines: Sequence[int], line: int) -> int:
    return min(range(len(lines)), key=lambda index: abs(lines[index] - line))


def _without_walls(puzzle: Puzzle) -> Iterator[Puzzle]:
    walls = [(r, c) for r, row in enumerate(puzzle.grid) for c, wall in enumerate(row) if wall]
    for width in _halves(2 * len(walls)):
        for start in range(0, len(walls), width):
            grid = [list(row) for row in puzzle.grid]
            for row, col in walls[start : start + width]:
                grid[row][col] = 0
            yield puzzle._replace(grid=grid)
