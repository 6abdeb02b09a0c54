"""The pegs at the first bad move, or where the moves end beside where they should."""

from collections.abc import Sequence
from typing import Any

from pegs import PEGS, Towers, replay, tower_on

from judge.lab import Box, Case, Label, Line, Picture, Say, Shape, Style

MARGIN = 6
PEG_SPACE = 104
DISC_HEIGHT = 15
NARROWEST = 28
WIDEST = 96
ARROW_SPACE = 40


def picture(case: Case, say: Say) -> list[Picture]:
    if case.function != "hanoi" or not _are_moves(case.actual):
        return []
    n, source, target, _ = case.args
    moves = case.actual
    towers, played, illegal = replay(n, source, moves)
    if illegal:
        return [_figure(say("before_illegal", number=played + 1), towers, moves[played])]
    goal = tower_on(target, n)
    if towers != goal:
        return [_figure(say("your_end"), towers), _figure(say("right_end"), goal)]
    # The shortest way is unique, so a longer one goes wrong where it first leaves it.
    for index, (move, best) in enumerate(zip(moves, case.expected, strict=False)):
        if tuple(move) != tuple(best):
            towers = replay(n, source, moves[:index]).towers
            return [
                _figure(say("detour", number=index + 1), towers, move),
                _figure(say("best_move"), towers, best, "right"),
            ]
    done = len(case.expected)
    return [_figure(say("past_the_end", number=done + 1), goal, move) for move in moves[done:][:1]]


def _are_moves(answer: Any) -> bool:
    return isinstance(answer, list | tuple) and all(
        isinstance(move, list | tuple) and [type(peg) for peg in move] == [str, str]
        for move in answer
    )


def _figure(
    caption: str, towers: Towers, move: Sequence[str] = (), style: Style = "wrong"
) -> Picture:
    if not set(move) <= set(PEGS):
        move = ()
    n = sum(map(len, towers.values()))
    floor = ARROW_SPACE + (n + 1) * DISC_HEIGHT
    shapes: list[Shape] = [Box(MARGIN, floor, len(PEGS) * PEG_SPACE, 4, "solid")]
    for peg, discs in towers.items():
        x = _centre(peg)
        shapes.append(Box(x - 2, ARROW_SPACE, 4, floor - ARROW_SPACE, "faint"))
        shapes.append(Label(x, floor + 17, peg, "solid"))
        for level, disc in enumerate(discs, start=1):
            width = NARROWEST + (WIDEST - NARROWEST) * (disc - 1) // max(n - 1, 3)
            y = floor - level * DISC_HEIGHT
            shapes.append(Box(x - width / 2, y, width, DISC_HEIGHT, rounding=6))
            shapes.append(Label(x, y + DISC_HEIGHT / 2, str(disc), size=11))
    lines = _rows(towers, n)
    if move:
        words = f"{move[0]} -> {move[1]}"
        start, end, low, high = _centre(move[0]), _centre(move[1]), ARROW_SPACE - 3, 20
        if start == end:
            start, end = start - 12, end + 12
        shapes.append(Line([(start, low), (start, high), (end, high), (end, low)], style, True))
        shapes.append(Label((start + end) / 2, 10, words.replace("->", "→"), "solid", size=12))
        lines.append(words)
    width = 2 * MARGIN + len(PEGS) * PEG_SPACE
    return Picture(caption, width, floor + 30, shapes, "\n".join(lines))


def _centre(peg: str) -> float:
    return MARGIN + (PEGS.index(peg) + 0.5) * PEG_SPACE


def _rows(towers: Towers, n: int) -> list[str]:
    height = max(map(len, towers.values())) + 1
    rows = [
        [_disc_text(discs[level]) if level < len(discs) else "|" for discs in towers.values()]
        for level in reversed(range(height))
    ]
    width = len(_disc_text(n))
    return [" ".join(f"{part:^{width}}" for part in row).rstrip() for row in [*rows, list(PEGS)]]


def _disc_text(disc: int) -> str:
    return f"{disc:=^{2 * disc + 1}}"
