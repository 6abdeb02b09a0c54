"""The board with what each tile adds to L, and the inversions themselves when they are few."""

from collections import Counter

from board import SIDE, Board, inversions, split

from judge.lab import Box, Case, Label, Line, Picture, Say, Shape

MARGIN = 6
CELL = 52
TILE = 48
SMALL_CELL = 24
SMALL_TILE = 22
LINK_GAP = 9
MOST_LINKS = 12
PAIRS_A_LINE = 6


def picture(case: Case, say: Say) -> list[Picture]:
    (board,) = case.args
    tiles, blank = split(board)
    pairs = inversions(tiles)
    shares = Counter(tiles[earlier] for earlier, _ in pairs)
    pictures = [_board(board, shares, blank // SIDE + 1, say)]
    if 0 < len(pairs) <= MOST_LINKS:
        pictures.append(_links(tiles, pairs, say))
    return pictures


def _board(board: Board, shares: Counter[int], blank_row: int, say: Say) -> Picture:
    count = shares.total()
    total = count + blank_row
    caption = say("unsolvable" if total % 2 else "solvable", L=count, B=blank_row, total=total)
    if count:
        caption += " " + say("shares")

    edge = MARGIN + SIDE * CELL
    shapes: list[Shape] = [Label(MARGIN + SIDE * CELL / 2, edge + 12, f"L = {count}", "solid")]
    lines = []
    for number, row in enumerate(board, start=1):
        y = MARGIN + (number - 1) * CELL
        for column, tile in enumerate(row):
            shapes += _tile(MARGIN + column * CELL, y, tile, shares[tile])
        lines.append(" ".join(_tile_text(tile, shares[tile]) for tile in row))
        if number == blank_row:
            middle = y + TILE / 2
            shapes.append(Line([(edge + 22, middle), (edge + 2, middle)], "accent", arrow=True))
            shapes.append(Label(edge + 46, middle, f"B = {blank_row}", "solid"))
            lines[-1] += f" <- B = {blank_row}"
    text = "\n".join([*(line.rstrip() for line in lines), f"L = {count}"])
    return Picture(caption, edge + 72, edge + 26, shapes, text)


def _tile(x: float, y: float, tile: int, share: int) -> list[Shape]:
    if not tile:
        return [Box(x, y, TILE, TILE, "faint", rounding=6)]
    shapes: list[Shape] = [
        Box(x, y, TILE, TILE, rounding=6),
        Label(x + TILE / 2, y + TILE / 2 - 3, str(tile), "solid", size=18),
    ]
    if share:
        shapes.append(Label(x + TILE - 13, y + TILE - 9, f"+{share}", "accent", size=11))
    return shapes


def _tile_text(tile: int, share: int) -> str:
    return f"{tile or '_':>2}" + (f"(+{share})" if share else "").ljust(5)


def _links(tiles: list[int], pairs: list[tuple[int, int]], say: Say) -> Picture:
    """The tiles in a line, under one arrow for each inversion, the shortest lowest."""
    top = MARGIN + (len(pairs) + 1) * LINK_GAP
    centres = [MARGIN + place * SMALL_CELL + SMALL_TILE / 2 for place in range(len(tiles))]
    shapes: list[Shape] = []
    for x, tile in zip(centres, tiles, strict=True):
        shapes.append(Box(x - SMALL_TILE / 2, top, SMALL_TILE, SMALL_TILE, rounding=3))
        shapes.append(Label(x, top + SMALL_TILE / 2, str(tile), size=12))
    for level, (i, j) in enumerate(sorted(pairs, key=lambda pair: pair[1] - pair[0]), start=2):
        start, end, y = centres[i] + 4, centres[j] - 4, top - level * LINK_GAP
        shapes.append(Line([(start, top), (start, y), (end, y), (end, top)], "accent", arrow=True))

    words = [f"{tiles[i]}>{tiles[j]}" for i, j in pairs]
    lines = [words[at : at + PAIRS_A_LINE] for at in range(0, len(words), PAIRS_A_LINE)]
    text = "\n".join("  ".join(line) for line in lines)
    width = 2 * MARGIN + len(tiles) * SMALL_CELL
    return Picture(say("inversions"), width, top + SMALL_TILE + MARGIN, shapes, text)
