"""The maze twice: with the student's way, and with the right one."""

from collections.abc import Collection

from rolling import IMPOSSIBLE, Cell, Puzzle, fewest_moves, play
from solution import DIRECTIONS

from judge.lab import Box, Case, Circle, Label, Line, Picture, Say, Shape, Style

ARROWS = {"d": "v", "l": "<", "r": ">", "u": "^"}
LONGEST_PLAYED = 2000
"""More moves than any shortest way has, and few enough to draw."""
LONGEST_QUOTED = 24
MARGIN = 2


def picture(case: Case, say: Say) -> list[Picture]:
    puzzle = Puzzle.from_args(case.args)
    right = _right_way(puzzle, case.expected, say)
    if not isinstance(case.actual, str) or case.actual == case.expected:
        return [right]
    return [_student_way(puzzle, case.actual, case.expected, say), right]


def _right_way(puzzle: Puzzle, moves: str, say: Say) -> Picture:
    if moves == IMPOSSIBLE:
        covered = fewest_moves(puzzle.grid, puzzle.ball)
        return _figure(puzzle, say("right_no_way"), marked=covered)
    caption = say("right_way", moves=_quoted(moves), length=_length(play(puzzle, moves)))
    return _figure(puzzle, caption, moves, "right")


def _student_way(puzzle: Puzzle, answer: str, expected: str, say: Say) -> Picture:
    if answer == IMPOSSIBLE:
        return _figure(puzzle, say("your_no_way"))
    moves = answer[:LONGEST_PLAYED]
    if not moves or not set(moves) <= DIRECTIONS.keys():
        return _figure(puzzle, say("your_not_moves"))
    rolls = play(puzzle, moves)
    if rolls and rolls[-1][-1] == puzzle.hole:
        key = "your_way_ties" if _length(rolls) == _length(play(puzzle, expected)) else "your_way"
        key = key if len(rolls) == len(answer) else "your_way_goes_on"
    elif len(rolls) < len(moves):
        key = "your_way_blocked"
    else:
        key = "your_way_misses" if moves == answer else "your_way_endless"
    caption = say(
        key, moves=_quoted(moves), length=_length(rolls), played=len(rolls), next=len(rolls) + 1
    )
    return _figure(puzzle, caption, moves, "wrong")


def _length(rolls: list[list[Cell]]) -> int:
    return sum(len(cells) - 1 for cells in rolls)


def _quoted(moves: str) -> str:
    return moves if len(moves) <= LONGEST_QUOTED else moves[:LONGEST_QUOTED] + "..."


def _figure(
    puzzle: Puzzle,
    caption: str,
    moves: str = "",
    style: Style = "plain",
    marked: Collection[Cell] = (),
) -> Picture:
    rows, cols = len(puzzle.grid), len(puzzle.grid[0])
    side = max(14, min(40, 320 // max(rows, cols)))
    rolls = play(puzzle, moves)

    def centre(cell: Cell) -> tuple[float, float]:
        return MARGIN + (cell[1] + 0.5) * side, MARGIN + (cell[0] + 0.5) * side

    shapes: list[Shape] = [
        Box(MARGIN + c * side, MARGIN + r * side, side, side, "solid" if wall else "faint")
        for r, row in enumerate(puzzle.grid)
        for c, wall in enumerate(row)
    ]
    shapes += [Circle(*centre(cell), side * 0.1, "right") for cell in marked]
    for letter, cells in zip(moves, rolls, strict=False):
        down, right = DIRECTIONS[letter]
        x, y = centre(cells[-1])
        # An arrow ends at the rim of a disc, which would otherwise hide its head.
        short = side * 0.34 if cells[-1] in (puzzle.ball, puzzle.hole) else 0
        end = (x - right * short, y - down * short)
        shapes.append(Line([centre(cells[0]), end], style, arrow=True))
    for name, cell in (("B", puzzle.ball), ("H", puzzle.hole)):
        shapes.append(Circle(*centre(cell), side * 0.34))
        shapes.append(Label(*centre(cell), name, "solid", side * 0.45))

    marks = dict.fromkeys(marked, "o")
    for letter, cells in zip(moves, rolls, strict=False):
        marks |= dict.fromkeys(cells, ARROWS[letter])
    marks |= {puzzle.ball: "B", puzzle.hole: "H"}
    lines = [
        " ".join(marks.get((r, c), "#" if wall else ".") for c, wall in enumerate(row))
        for r, row in enumerate(puzzle.grid)
    ]
    text = "\n".join(lines)
    return Picture(caption, cols * side + 2 * MARGIN, rows * side + 2 * MARGIN, shapes, text)
