import random
from collections import Counter
from itertools import combinations, product

import pytest
import yaml

from judge.lab import Case, Label, Line
from tests.labs.hooks import REFERENCE, load

LAB = REFERENCE / "fifteen"
MISTAKES = sorted(path.stem for path in (LAB / "mistakes").glob("*.py"))
MESSAGES = yaml.safe_load((LAB / "messages.yaml").read_text("utf-8"))
SOLVED = [*range(1, 16), 0]
EXAMPLE = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 12, 15], [13, 14, 11, 0]]

solvable = load("fifteen", "solution").isBoardLegal
generators = load("fifteen", "generators")
smaller = load("fifteen", "smaller").smaller
picture = load("fifteen", "picture").picture


def draw(seed, count=10):
    return [board for (board,) in generators.boards(random.Random(seed), count)]


@pytest.fixture(scope="module")
def draws():
    return [draw(seed) for seed in range(200)]


def case(board):
    return Case("isBoardLegal", [board])


def rows(cells):
    return [cells[start : start + 4] for start in range(0, 16, 4)]


def flat(board):
    return [tile for row in board for tile in row]


def blank(board):
    return divmod(flat(board).index(0), 4)


def inverted(board):
    """Each inversion, numbered by its places among the tiles, by its cells and by its tiles."""
    tiles = enumerate((cell, tile) for cell, tile in enumerate(flat(board)) if tile)
    return [
        {"place": (i, j), "cell": (first, second), "tile": (b, a)}
        for (i, (first, a)), (j, (second, b)) in combinations(tiles, 2)
        if a > b
    ]


def slide(cells, rng):
    at = cells.index(0)
    near = [to for to in range(16) if abs(to // 4 - at // 4) + abs(to % 4 - at % 4) == 1]
    to = rng.choice(near)
    cells[at], cells[to] = cells[to], 0


@pytest.mark.parametrize(("start", "answer"), [(SOLVED, True), ([*range(1, 14), 15, 14, 0], False)])
def test_reference_agrees_with_legal_slides(start, answer):
    rng, cells = random.Random(1), list(start)
    for _ in range(3000):
        slide(cells, rng)
        assert solvable(rows(cells)) is answer


def test_draws_are_valid_repeatable_and_different(draws):
    assert all(generators.valid(case(board)) for boards in draws for board in boards)
    assert draws[7] == draw(7)
    assert len({str(board) for boards in draws for board in boards}) == 10 * len(draws)
    assert len(draw(7, count=25)) == 25


@pytest.mark.parametrize(
    "board", [rows([1, *SOLVED[:-1]]), rows(list(range(1, 17))), [SOLVED], rows(SOLVED)[:3]]
)
def test_valid_refuses_what_is_no_board(board):
    assert not generators.valid(case(board))


def test_every_draw_is_balanced(draws):
    lines = set(product(range(4), (True, False)))
    for boards in draws:
        seen = [(*blank(board), solvable(board)) for board in boards]
        assert Counter(answer for _, _, answer in seen) == {True: 5, False: 5}
        assert {(row, answer) for row, _, answer in seen} == lines
        assert {(column, answer) for _, column, answer in seen} == lines
        assert len({(row % 2, column % 2, answer) for row, column, answer in seen}) == 8
        pairings = Counter((row % 2, column % 2) for row, column, _ in seen)
        assert sorted(pairings.values()) == [2, 2, 3, 3]
        cells = {blank(board) for board in boards}
        assert len(cells) == 10
        assert {(0, 0), (3, 3)} <= cells


def test_a_board_s_number_and_its_tiles_give_nothing_away(draws):
    for same_number in zip(*draws, strict=True):
        assert 70 < sum(map(solvable, same_number)) < 130
    tiles = [[tile for tile in flat(board) if tile] for boards in draws for board in boards]
    spread = Counter(pair for order in tiles for pair in enumerate(order))
    assert len(spread) == 15 * 15
    assert 85 < min(spread.values()) <= max(spread.values()) < 185


@pytest.mark.parametrize(
    ("numbering", "numbers"), [("place", range(15)), ("cell", range(16)), ("tile", range(1, 16))]
)
def test_missing_any_one_pair_or_any_one_tile_changes_an_answer(draws, numbering, numbers):
    for boards in draws[:60]:
        pairs, odd = set(), set()
        for board in boards:
            found = [inversion[numbering] for inversion in inverted(board)]
            pairs.update(found)
            shares = Counter(number for pair in found for number in pair)
            odd.update(number for number, share in shares.items() if share % 2)
        assert pairs == set(combinations(numbers, 2))
        assert odd == set(numbers)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_known_mistake_loses_points_in_every_draw(draws, name):
    mistake = load("fifteen", f"mistakes/{name}").isBoardLegal
    assert all(any(mistake(board) != solvable(board) for board in boards) for boards in draws)


def test_mistakes_behave_differently_and_have_hints(draws):
    boards = [board for boards in draws[:6] for board in boards]
    programs = [load("fifteen", f"mistakes/{name}").isBoardLegal for name in MISTAKES]
    assert len({tuple(map(program, boards)) for program in programs}) == len(MISTAKES)
    hints = yaml.safe_load((LAB / "mistakes/hints.yaml").read_text("utf-8"))
    assert set(hints) == {name.split(".")[0] for name in MISTAKES}


def test_smaller_boards_are_valid_and_nearer_to_solved(draws):
    def distance(board):
        return len(inverted(board)), -flat(board).index(0)

    for board in [*draws[0], EXAMPLE, rows([*range(1, 14), 15, 14, 0]), rows(list(range(16)))]:
        nearer = [each for (each,) in smaller(case(board))]
        assert nearer
        assert all(generators.valid(case(each)) for each in nearer)
        assert max(map(distance, nearer)) < distance(board)
    assert not list(smaller(case(rows(SOLVED))))


@pytest.mark.parametrize("name", MISTAKES)
def test_a_known_mistake_shrinks_to_a_few_inversions(draws, name):
    mistake = load("fifteen", f"mistakes/{name}").isBoardLegal
    for boards in draws[:3]:
        while failing := next((b for b in boards if mistake(b) != solvable(b)), None):
            smallest = failing
            boards = (board for (board,) in smaller(case(smallest)))
        assert len(inverted(smallest)) <= 3


def pictures(board, language="en"):
    return picture(case(board), lambda key, **values: MESSAGES[key][language].format(**values))


def test_picture_shows_the_board_its_inversions_and_the_sum():
    board, links = pictures(EXAMPLE)
    assert board.caption.startswith("L + B = 6 + 4 = 10 is even")
    assert board.text.splitlines()[2:] == [
        " 9      10      12(+1)  15(+3)",
        "13(+1)  14(+1)  11       _      <- B = 4",
        "L = 6",
    ]
    labels = {shape.text for shape in board.shapes if isinstance(shape, Label)}
    assert labels == {*map(str, range(1, 16)), "+1", "+3", "L = 6", "B = 4"}
    assert links.text.split() == ["12>11", "15>13", "15>14", "15>11", "13>11", "14>11"]
    assert sum(isinstance(shape, Line) for shape in links.shapes) == 6


def test_picture_of_a_random_board_agrees_with_the_reference(draws):
    for board in draws[0]:
        (figure,) = pictures(board, "th")
        assert ("แก้ได้" in figure.caption) is solvable(board)
        assert figure.text.endswith(f"L = {len(inverted(board))}")
