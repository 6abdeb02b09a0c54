"""How the ball moves, for the hooks that make, shrink and draw mazes."""

from heapq import heappop, heappush
from typing import Any, NamedTuple

from solution import DIRECTIONS

IMPOSSIBLE = "impossible"
MAX_SIDE = 30

Grid = list[list[int]]
Cell = tuple[int, int]


class Puzzle(NamedTuple):
    grid: Grid
    ball: Cell
    hole: Cell

    @classmethod
    def from_args(cls, args: list[Any]) -> "Puzzle":
        grid, ball, hole = args
        return cls(grid, (ball[0], ball[1]), (hole[0], hole[1]))

    def to_args(self) -> list[Any]:
        return [[list(row) for row in self.grid], list(self.ball), list(self.hole)]


class Way(NamedTuple):
    """The best way to a cell, and what a search meets while it finds that way."""

    length: int
    moves: str
    tied: bool = False
    """Another way ends here with the same length."""
    ties_before: int = 0
    """How many of its stops are reached by two ways of the same length."""
    overtakes: int = 0
    """How many of its stops the search reaches first by a longer way."""

    @property
    def unique(self) -> bool:
        return not self.tied and not self.ties_before


def roll(grid: Grid, start: Cell, letter: str) -> list[Cell]:
    """The cells that one move covers where there is no hole, without the start."""
    down, right = DIRECTIONS[letter]
    rows, cols = len(grid), len(grid[0])
    row, col = start[0] + down, start[1] + right
    cells = []
    while 0 <= row < rows and 0 <= col < cols and not grid[row][col]:
        cells.append((row, col))
        row += down
        col += right
    return cells


def play(puzzle: Puzzle, moves: str) -> list[list[Cell]]:
    """Each move's cells, start included, up to the hole, a blocked move or an unknown letter."""
    rolls = []
    at = puzzle.ball
    for letter in moves:
        if at == puzzle.hole or letter not in DIRECTIONS:
            break
        cells = roll(puzzle.grid, at, letter)
        if not cells:
            break
        if puzzle.hole in cells:
            del cells[cells.index(puzzle.hole) + 1 :]
        rolls.append([at, *cells])
        at = cells[-1]
    return rolls


def best_ways(grid: Grid, ball: Cell) -> dict[Cell, Way]:
    """The answer for every cell that could hold the hole, from one search.

    The search can leave the hole out: a way that crosses a cell twice is not the shortest to it.
    """
    stops = {ball: Way(0, "")}
    overtaken = set()
    holes: dict[Cell, Way] = {}
    queue = [(0, ball)]
    while queue:
        queued_length, start = heappop(queue)
        length, moves, tied, ties, overtakes = stops[start]
        if queued_length > length:
            continue
        ties += tied
        overtakes += start in overtaken
        # Rolling on is blocked, and rolling back only covers what an earlier move could.
        for letter in ("lr" if moves[-1] in "du" else "du") if moves else DIRECTIONS:
            way = None
            for total, cell in enumerate(roll(grid, start, letter), length + 1):
                way = Way(total, moves + letter, False, ties, overtakes)
                _keep_better(holes, cell, way)
            if way is None:
                continue
            known = stops.get(cell)
            _keep_better(stops, cell, way)
            if known is None or way.length < known.length:
                heappush(queue, (way.length, cell))
                if known is not None:
                    overtaken.add(cell)
    holes.pop(ball, None)
    return holes


def _keep_better(ways: dict[Cell, Way], cell: Cell, way: Way) -> None:
    known = ways.get(cell)
    if known is None or way.length < known.length:
        ways[cell] = way
    elif way.length == known.length:
        ways[cell] = min(way, known)._replace(tied=True)


def fewest_moves(grid: Grid, ball: Cell) -> dict[Cell, int]:
    """For every cell that the ball can cover, the least number of moves that takes it there."""
    covered = {ball: 0}
    stops = {ball}
    queue = [(ball, 0)]
    for start, count in queue:
        for letter in DIRECTIONS:
            cells = roll(grid, start, letter)
            for cell in cells:
                covered.setdefault(cell, count + 1)
            if cells and cells[-1] not in stops:
                stops.add(cells[-1])
                queue.append((cells[-1], count + 1))
    return covered
