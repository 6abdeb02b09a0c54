"""One generator for each skill. Outside the two tie skills the shortest way is unique."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import chain, islice, repeat
from random import Random
from typing import Any

import patterns
from grids import Plan, after_a_zigzag, disguised, reoriented, scattered, serpent, staircases
from rolling import MAX_SIDE, Cell, Grid, Puzzle, Way, best_ways, fewest_moves, play, roll
from solution import DIRECTIONS

from judge.lab import Case

Wanted = Callable[[Puzzle, Way], bool]


def valid(case: Case) -> bool:
    grid, ball, hole = case.args
    if not (1 <= len(grid) <= MAX_SIDE and 1 <= len(grid[0]) <= MAX_SIDE):
        return False
    if any(len(row) != len(grid[0]) or not set(row) <= {0, 1} for row in grid):
        return False
    return ball != hole and all(len(cell) == 2 and _is_open(grid, *cell) for cell in (ball, hole))


def _skill(
    one_round: Callable[[Random], Iterator[Puzzle]],
) -> Callable[[Random, int], list[list[Any]]]:
    """Make a generator of a round of puzzles. A case needs a whole round to cover its skill."""

    @wraps(one_round, assigned=("__name__", "__doc__"))
    def generator(rng: Random, count: int) -> list[list[Any]]:
        puzzles = chain.from_iterable(map(one_round, repeat(rng)))
        return [puzzle.to_args() for puzzle in islice(puzzles, count)]

    return generator


@_skill
def mid_roll(rng: Random) -> Iterator[Puzzle]:
    yield _find(rng, _small(rng), _drops_in_passing, prefer=lambda way: -len(way.moves))
    for letter in DIRECTIONS:
        yield _drop_while_rolling(rng, letter)


@_skill
def no_way(rng: Random) -> Iterator[Puzzle]:
    shut_in = _out_of_reach(rng, _small(rng), covering=1)
    for letter in DIRECTIONS:
        for row, col in roll(shut_in.grid, shut_in.ball, letter)[:1]:
            shut_in.grid[row][col] = 1
    yield shut_in
    for letter in DIRECTIONS:
        yield _near_miss(rng, letter)
    yield _out_of_reach(rng, _medium(rng), covering=40)


@_skill
def cells_not_moves(rng: Random) -> Iterator[Puzzle]:
    yield from _from_patterns(rng, patterns.CELLS_AGAINST_MOVES)
    for _ in range(3):
        yield _more_moves_than_needed(rng)


@_skill
def tie_at_hole(rng: Random) -> Iterator[Puzzle]:
    yield from _from_patterns(rng, patterns.TIES_AT_THE_HOLE)
    for plan in (_small(rng), _medium(rng)):
        yield _find(rng, plan, lambda _, way: way.tied and not way.ties_before)
    yield _late_tie(rng, patterns.LATE_TIE_AT_THE_HOLE)


@_skill
def tie_at_stop(rng: Random) -> Iterator[Puzzle]:
    yield from _from_patterns(rng, patterns.TIES_AT_A_STOP)
    for _ in range(2):
        yield _find(rng, _medium(rng), lambda _, way: way.ties_before > 0 and not way.tied)
    yield _late_tie(rng, patterns.LATE_TIE_AT_A_STOP)


@_skill
def overtaken_stop(rng: Random) -> Iterator[Puzzle]:
    yield from _from_patterns(rng, patterns.OVERTAKEN_STOPS)
    yield _find(rng, Plan(13, 13), lambda _, way: way.unique and way.overtakes > 0)


@_skill
def edges(rng: Random) -> Iterator[Puzzle]:
    for letter in DIRECTIONS:
        yield _turn_at_edge(rng, letter)
    across = _corner_to_corner(rng)
    yield across
    yield reoriented(across, flip_rows=True, flip_cols=True, transpose=True)


@_skill
def narrow(rng: Random) -> Iterator[Puzzle]:
    # With the serpents of `largest`, the ball makes the longest possible roll in each direction.
    for cols in (2, MAX_SIDE):
        line = Puzzle([[0] * cols], (0, 0), (0, cols - 1))
        backwards = rng.random() < 0.5
        yield reoriented(line, flip_rows=False, flip_cols=backwards, transpose=False)
        yield reoriented(line, flip_rows=False, flip_cols=not backwards, transpose=True)
    hook = patterns.parsed(patterns.HOOK)
    yield hook
    yield reoriented(hook, flip_rows=False, flip_cols=False, transpose=True)
    for plan in (Plan(rng.randint(2, 3), MAX_SIDE), Plan(MAX_SIDE, rng.randint(2, 3))):
        yield _find(rng, plan, lambda _, way: way.unique and len(way.moves) >= 5)


@_skill
def largest(rng: Random) -> Iterator[Puzzle]:
    last = MAX_SIDE - 1
    for puzzle, transpose in (
        (Puzzle(serpent(), (0, 0), (last - 1, rng.randint(20, last))), False),
        (Puzzle(serpent(), (0, 0), (last - 1, rng.randint(20, last))), True),
        (Puzzle(staircases(), (0, 0), (last, last)), rng.random() < 0.5),
    ):
        flip_rows, flip_cols = rng.random() < 0.5, rng.random() < 0.5
        yield reoriented(puzzle, flip_rows=flip_rows, flip_cols=flip_cols, transpose=transpose)
    # Between these shares of walls there are so many loops that a right depth-first search,
    # pruned by the best length so far, would come near the time limit.
    sparse, dense = Plan(MAX_SIDE, MAX_SIDE, walls=0.05), Plan(MAX_SIDE, MAX_SIDE, walls=0.36)
    yield _find(rng, sparse, lambda _, way: way.unique and len(way.moves) >= 7)
    yield _find(rng, dense, lambda _, way: way.unique and len(way.moves) >= 15)
    yield _out_of_reach(rng, dense, covering=200)


@_skill
def any_kind(rng: Random) -> Iterator[Puzzle]:
    short, long = rng.randint(6, 10), rng.randint(13, 20)
    for plan in (_small(rng), _medium(rng), _medium(rng), Plan(short, long), Plan(long, short)):
        yield _find(rng, plan, lambda _, way: way.unique and len(way.moves) >= 3)


def _small(rng: Random) -> Plan:
    return Plan(rng.randint(4, 7), rng.randint(4, 7))


def _medium(rng: Random) -> Plan:
    return Plan(rng.randint(8, 11), rng.randint(8, 11))


def _is_open(grid: Grid, row: int, col: int) -> bool:
    return 0 <= row < len(grid) and 0 <= col < len(grid[0]) and not grid[row][col]


def _from_patterns(rng: Random, group: Sequence[patterns.Pattern]) -> Iterator[Puzzle]:
    return (disguised(rng, patterns.parsed(pattern.drawing)) for pattern in group)


def _late_tie(rng: Random, pattern: patterns.Pattern) -> Puzzle:
    """The equal ways share their first twenty moves or more."""
    return after_a_zigzag(patterns.parsed(pattern.drawing), bends=rng.randint(10, 12))


def _random_start(rng: Random, plan: Plan) -> tuple[Grid, Cell]:
    grid = scattered(rng, plan)
    row, col = rng.randrange(plan.rows), rng.randrange(plan.cols)
    grid[row][col] = 0
    return grid, (row, col)


def _find(
    rng: Random,
    plan: Plan,
    wanted: Wanted,
    prefer: Callable[[Way], int] = lambda way: len(way.moves),
) -> Puzzle:
    """Try random grids until one has a place for the hole that is wanted.

    By default the hole goes where it takes the most moves, since each move is a chance to slip.
    """
    while True:
        grid, ball = _random_start(rng, plan)
        ways = list(best_ways(grid, ball).items())
        rng.shuffle(ways)
        for hole, way in sorted(ways, key=lambda item: -prefer(item[1])):
            if wanted(puzzle := Puzzle(grid, ball, hole), way):
                return puzzle


def _drops_in_passing(puzzle: Puzzle, way: Way) -> bool:
    return way.unique and bool(roll(puzzle.grid, puzzle.hole, way.moves[-1]))


def _drop_while_rolling(rng: Random, letter: str) -> Puzzle:
    return _find(
        rng,
        _small(rng),
        lambda puzzle, way: way.moves[1:].endswith(letter) and _drops_in_passing(puzzle, way),
    )


def _more_moves_than_needed(rng: Random) -> Puzzle:
    while True:
        grid, ball = _random_start(rng, _medium(rng))
        fewest = fewest_moves(grid, ball)
        holes = [
            hole
            for hole, way in best_ways(grid, ball).items()
            if way.unique and len(way.moves) > fewest[hole]
        ]
        if holes:
            return Puzzle(grid, ball, rng.choice(holes))


def _out_of_reach(rng: Random, plan: Plan, covering: int) -> Puzzle:
    """The ball can cover at least so many cells, and the hole is none of them nor beside it."""
    while True:
        grid, ball = _random_start(rng, plan)
        covered = fewest_moves(grid, ball)
        holes = [
            (r, c)
            for r, row in enumerate(grid)
            for c, wall in enumerate(row)
            if not wall and (r, c) not in covered and abs(r - ball[0]) + abs(c - ball[1]) > 1
        ]
        if holes and len(covered) >= covering:
            return Puzzle(grid, ball, rng.choice(holes))


def _near_miss(rng: Random, letter: str) -> Puzzle:
    """The hole is one step that way from the ball's track, where the ball cannot stop to turn."""
    down, right = DIRECTIONS[letter]
    while True:
        grid, ball = _random_start(rng, _small(rng))
        covered = fewest_moves(grid, ball)
        beside = [(row + down, col + right) for row, col in covered]
        holes = [cell for cell in beside if cell not in covered and _is_open(grid, *cell)]
        if holes:
            return Puzzle(grid, ball, rng.choice(holes))


def _turn_at_edge(rng: Random, letter: str) -> Puzzle:
    """The edge stops the ball, and an index that wraps round would find the far side open."""
    down, right = DIRECTIONS[letter]
    plan = _small(rng)
    rows, cols = plan.rows, plan.cols

    def wanted(puzzle: Puzzle, way: Way) -> bool:
        if not way.unique or letter not in way.moves[:-1]:
            return False
        stops = (cells[-1] for cells in play(puzzle, way.moves[:-1]))
        return any(
            move == letter
            and not (0 <= row + down < rows and 0 <= col + right < cols)
            and not puzzle.grid[(row + down) % rows][(col + right) % cols]
            for move, (row, col) in zip(way.moves, stops, strict=False)
        )

    return _find(rng, plan, wanted)


def _corner_to_corner(rng: Random) -> Puzzle:
    while True:
        grid = scattered(rng, _small(rng))
        corner = (len(grid) - 1, len(grid[0]) - 1)
        grid[0][0] = grid[-1][-1] = 0
        way = best_ways(grid, (0, 0)).get(corner)
        if way and way.unique:
            return Puzzle(grid, (0, 0), corner)
