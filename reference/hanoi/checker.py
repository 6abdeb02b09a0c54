"""Read the moves that a program returned or printed, and play them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pegs import Move, replay

from judge.lab import Case, Fault

# Not \b: Thai is written without spaces, so a peg may touch a Thai letter or a digit.
_LATIN = "[A-Za-zÀ-ÖØ-öø-\u024f\u1e00-\u1eff]"
_NEXT_PEG = f".*?([ABC])(?<!{_LATIN}.)(?!{_LATIN})"
# A line with two pegs and no third. Looking ahead for three first keeps the search linear.
_MOVE = re.compile(f"^(?!(?:{_NEXT_PEG}){{3}}){_NEXT_PEG}{_NEXT_PEG}.*", re.MULTILINE)

# Ten discs have 3**10 positions, so more moves than this go round in circles.
MOST_MOVES = 60_000
LONGEST_QUOTE = 120


def read_moves(case: Case) -> Any:
    """The moves as pairs, or else what was returned, for the judge to report as a wrong type."""
    returned = case.returned
    if isinstance(returned, list | tuple):
        moves = [_returned_move(item) for item in returned[: MOST_MOVES + 1]]
        return returned if None in moves else moves
    moves = [move for move, _ in _moves_in(case.printed)]
    if not moves and isinstance(returned, str):
        moves = [move for move, _ in _moves_in(returned)]
    return moves if moves or returned is None else returned


def play(case: Case) -> Fault | None:
    n, source, target, _ = case.args
    moves = case.actual
    if not moves:
        return _no_moves(case)
    towers, played, illegal = replay(n, source, moves)
    if illegal:
        params = {**illegal.params, "number": played + 1}
        if line := _printed_line(case, played):
            return Fault(f"{illegal.code}_printed", {**params, "line": line})
        return Fault(illegal.code, params)

    least = len(case.expected)
    if played > MOST_MOVES:
        return Fault("far_too_long", {"most": MOST_MOVES, "least": least})
    if len(towers[target]) < n:
        for peg, discs in towers.items():
            if len(discs) == n:
                return Fault("wrong_peg", {"peg": peg, "target": target})
        return Fault("unfinished", {"arrived": len(towers[target]), "n": n, "target": target})
    if played > least:
        return Fault("too_long", {"moves": played, "least": least})
    return None


def _returned_move(item: object) -> Move | None:
    if type(item) is tuple and len(item) == 2 and type(item[0]) is type(item[1]) is str:
        return item[0], item[1]
    if isinstance(item, str):
        if len(item) == 2:
            return item[0], item[1]
        named = [move for move, _ in _moves_in(item)]
        return named[0] if len(named) == 1 else None
    if isinstance(item, dict):
        item = [item["from"], item["to"]] if {"from", "to"} <= item.keys() else [*item.values()]
    if isinstance(item, list | tuple):
        # The number of the disc, or of the step, may come with the pegs.
        match [part for part in item if not isinstance(part, int)]:
            case [str(start), str(end)]:
                return start, end
    return None


def _moves_in(text: str) -> Iterator[tuple[Move, str]]:
    """Each move that the text names, with its line."""
    for match in islice(_MOVE.finditer(text), MOST_MOVES + 1):
        yield (match[2], match[3]), match[0]


def _printed_line(case: Case, index: int) -> str | None:
    if isinstance(case.returned, list | tuple):
        return None
    for _, line in islice(_moves_in(case.printed), index, None):
        line = line.strip()
        return line if len(line) <= LONGEST_QUOTE else line[:LONGEST_QUOTE] + "…"
    return None


def _no_moves(case: Case) -> Fault:
    if case.returned is not None:
        return Fault("empty_list")
    return Fault("no_move_printed" if case.printed.strip() else "no_moves")
