"""Ten random boards, drawn so that a wrong program cannot be lucky in the usual ways.

Every draw has these properties.

The blank, which exposes mistakes about B and about the blank itself:
- five boards can be solved and five cannot, in shuffled order;
- the blank is in ten different cells, the first and the last among them;
- each pairing of an odd or even row with an odd or even column comes two or three times;
- each row, each column and each such pairing has a solvable board and an unsolvable one.

The tiles, which expose loops that miss some pairs. Missing a group of pairs changes the answer
exactly when the group holds an odd number of inversions, so:
- each group that `_groups` and `_grid_groups` name holds an odd number on some board.
"""

import random
from collections.abc import Iterator
from functools import reduce
from itertools import combinations, permutations
from operator import or_
from typing import Any, NamedTuple

from board import CELLS, SIDE, Board, inversions, join

from judge.lab import Case

Group = tuple[str | int, ...]


def boards(rng: random.Random, count: int) -> list[list[Any]]:
    drawn: list[Board] = []
    while len(drawn) < count:
        drawn += _ten_boards(rng)
    return [[board] for board in drawn[:count]]


def valid(case: Case) -> bool:
    (board,) = case.args
    tiles = sorted(tile for row in board for tile in row)
    return all(len(row) == SIDE for row in board) and tiles == list(range(CELLS))


def _pairing(cell: int) -> tuple[int, int]:
    row, column = divmod(cell, SIDE)
    return row % 2, column % 2


def _spreads() -> Iterator[list[int]]:
    """Four cells that take each row, each column and each pairing once."""
    for columns in permutations(range(SIDE)):
        cells = [row * SIDE + column for row, column in enumerate(columns)]
        if len(set(map(_pairing, cells))) == SIDE:
            yield cells


_SPREADS = list(_spreads())
_DISJOINT_SPREADS = [(a, b) for a, b in permutations(_SPREADS, 2) if set(a).isdisjoint(b)]


def _blanks(rng: random.Random) -> list[tuple[int, bool]]:
    """The blank's cell and the answer for each board: a spread and one more cell per answer."""
    while True:
        solvable, unsolvable = rng.choice(_DISJOINT_SPREADS)
        taken = solvable + unsolvable
        one, other = rng.sample([cell for cell in range(CELLS) if cell not in taken], 2)
        if _pairing(one) != _pairing(other) and {0, CELLS - 1} <= {*taken, one, other}:
            blanks = [(cell, True) for cell in (*solvable, one)]
            blanks += [(cell, False) for cell in (*unsolvable, other)]
            rng.shuffle(blanks)
            return blanks


def _groups(low: int, high: int) -> Iterator[Group]:
    """The groups that a pair is in, whether `low` and `high` number places, cells or tiles."""
    yield "just", low, high
    yield "low is", low
    yield "high is", high
    yield "either is", low
    yield "either is", high
    yield "gap is", high - low
    yield from (("gap is over", gap) for gap in range(1, high - low))
    yield from (("low is under", bound) for bound in range(low + 1, SIDE + 1))
    yield from (("high is from", bound) for bound in range(CELLS - SIDE - 1, high + 1))


def _grid_groups(first: int, second: int) -> Iterator[Group]:
    """The groups that a pair of cells is in for loops over rows and columns."""
    (row, column), (later_row, later_column) = divmod(first, SIDE), divmod(second, SIDE)
    yield "rows differ", row != later_row
    yield "columns differ", column != later_column
    yield "later is to the left", later_column < column
    yield "later is to the right", later_column > column
    yield from (("either in row", each) for each in {row, later_row})
    yield from (("either in column", each) for each in {column, later_column})
    yield "earlier in row", row
    yield "earlier in column", column
    yield "later in row", later_row
    yield "later in column", later_column


# A set of groups is an int with a bit for each, so that one XOR counts an inversion, modulo 2,
# in every group that holds it.
_BITS: dict[Group, int] = {}


def _bits(numbering: str, *groups: Group) -> int:
    return sum(_BITS.setdefault((numbering, *group), 1 << len(_BITS)) for group in groups)


_BY_PLACE = {pair: _bits("place", *_groups(*pair)) for pair in combinations(range(CELLS - 1), 2)}
_BY_TILE = {pair: _bits("tile", *_groups(*pair)) for pair in combinations(range(1, CELLS), 2)}
_BY_CELL = {
    pair: _bits("cell", *_groups(*pair), *_grid_groups(*pair))
    for pair in combinations(range(CELLS), 2)
}


class _Drawn(NamedTuple):
    board: Board
    odd_groups: int


def _board(rng: random.Random, blank: int, solvable: bool) -> _Drawn:
    """A board chosen evenly from all that have this blank and this answer."""
    tiles = list(range(1, CELLS))
    rng.shuffle(tiles)
    pairs = inversions(tiles)
    if ((len(pairs) + blank // SIDE + 1) % 2 == 0) != solvable:
        # Exchanging two tiles always changes the answer.
        tiles[0], tiles[1] = tiles[1], tiles[0]
        pairs = inversions(tiles)
    cells = [cell for cell in range(CELLS) if cell != blank]
    odd_groups = 0
    for i, j in pairs:
        odd_groups ^= _BY_PLACE[i, j] ^ _BY_CELL[cells[i], cells[j]] ^ _BY_TILE[tiles[j], tiles[i]]
    return _Drawn(join(tiles, blank), odd_groups)


def _never_odd(draw: list[_Drawn]) -> int:
    return len(_BITS) - reduce(or_, (drawn.odd_groups for drawn in draw)).bit_count()


def _ten_boards(rng: random.Random) -> list[Board]:
    blanks = _blanks(rng)
    draw = [_board(rng, *blank) for blank in blanks]
    # Chance alone leaves about one group out, so replacing a few boards beats starting again.
    while _never_odd(draw):
        index = rng.randrange(len(draw))
        changed = [*draw[:index], _board(rng, *blanks[index]), *draw[index + 1 :]]
        draw = min(changed, draw, key=_never_odd)
    return [drawn.board for drawn in draw]
