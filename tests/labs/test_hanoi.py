import random
from collections import deque
from itertools import permutations

import pytest
import yaml

from judge.lab import Case, Fault, Line
from tests.labs.hooks import REFERENCE, load

LAB = REFERENCE / "hanoi"
BANK = yaml.safe_load((REFERENCE.parent / "testcases/hanoi.yaml").read_text("utf-8"))
MESSAGES = yaml.safe_load((LAB / "messages.yaml").read_text("utf-8"))
MISTAKES = sorted(path.stem for path in (LAB / "mistakes").glob("*.py"))
# These may not end, so only the sandbox runs them, in `labjudge verify`.
ENDING = [name for name in MISTAKES if not name.startswith(("double_recursion", "no_base_case"))]
ROLES = set(permutations("ABC"))
TWO = [("A", "B"), ("A", "C"), ("B", "C")]

solution = load("hanoi", "solution")
generators = load("hanoi", "generators")
checker = load("hanoi", "checker")
smaller = load("hanoi", "smaller").smaller
picture = load("hanoi", "picture").picture


def draw(seed, function):
    """The inputs of each scored case of one function."""
    rng = random.Random(seed)
    return [
        getattr(generators, entry["generator"])(rng, entry["inputs_each"])
        for entry in BANK["cases"]
        if entry["points"] and entry["function"] == function
    ]


def run(returned=None, printed="", args=(2, "A", "C", "B")):
    actual = checker.read_moves(Case("hanoi", list(args), returned=returned, printed=printed))
    return Case("hanoi", list(args), solution.hanoi(*args), actual, returned, printed)


def shortest_way(n, source, target):
    """Breadth-first search. A position names the peg of each disc, the smallest first."""
    ways, queue = {source * n: []}, deque([source * n])
    while queue:
        position = queue.popleft()
        for start, end in permutations("ABC", 2):
            disc = position.find(start)
            if disc >= 0 and end not in position[:disc]:
                after = position[:disc] + end + position[disc + 1 :]
                if after not in ways:
                    ways[after] = [*ways[position], (start, end)]
                    queue.append(after)
    return ways[target * n]


@pytest.mark.parametrize("n", range(1, 7))
def test_reference_agrees_with_a_search_of_all_positions(n):
    for source, target, spare in ROLES:
        way = shortest_way(n, source, target)
        assert solution.hanoi(n, source, target, spare) == way
        assert solution.minMoves(n) == len(way)


def test_reference_plays_out_at_full_size():
    for roles in ROLES:
        moves = solution.hanoi(10, *roles)
        assert checker.play(run(moves, args=(10, *roles))) is None
        assert len(moves) == 1023
    assert solution.minMoves(62) == int("1" * 62, 2)


def test_every_draw_has_every_size_and_every_role():
    for seed in range(200):
        cases = draw(seed, "hanoi")
        inputs = [args for case in cases for args in case]
        assert len(cases) == 7
        assert cases == draw(seed, "hanoi")
        assert all(generators.valid(Case("hanoi", args)) for args in inputs)
        assert {n for n, *_ in inputs} == set(range(1, 11))
        for sizes in ({1}, {2}, {3, 5, 7}, {4, 6, 8}):
            assert {tuple(roles) for n, *roles in inputs if n in sizes} == ROLES


def test_only_one_count_is_large_and_it_defeats_doubles():
    for seed in range(200):
        small, medium, large = ([n for (n,) in case] for case in draw(seed, "minMoves"))
        assert all(generators.valid(Case("minMoves", [n])) for n in small + medium + large)
        assert small == list(range(1, 9))
        assert max(medium) <= 16
        assert 45 <= min(large) < max(large) == 62
        assert sum(int(2.0**n - 1) != 2**n - 1 for n in large) == 3


@pytest.mark.parametrize("args", [[0], [63], [0, *"ABC"], [11, *"ABC"], [3, *"AAB"], [3, *"ABD"]])
def test_valid_refuses_what_the_statement_does_not_promise(args):
    assert not generators.valid(Case("hanoi" if args[1:] else "minMoves", args))


@pytest.mark.parametrize("name", ENDING)
def test_a_known_mistake_loses_points_in_one_function_in_every_draw(name):
    mistake = load("hanoi", f"mistakes/{name}")
    for seed in range(20):
        counts = [n for case in draw(seed, "minMoves") for (n,) in case]
        towers = [args for case in draw(seed, "hanoi") for args in case if args[0] < 5]
        bad_count = any(repr(mistake.minMoves(n)) != repr(solution.minMoves(n)) for n in counts)
        bad_moves = any(checker.play(run(mistake.hanoi(*args), args=args)) for args in towers)
        assert bad_count != bad_moves


@pytest.mark.parametrize(
    ("name", "played"),
    [
        ("target_spare_swapped", solution.hanoi(3, *"ABC")),
        ("one_disc_short", TWO),
        ("moves_backwards", [move[::-1] for move in solution.hanoi(3, *"ACB")]),
        ("inner_moves_lost", [("A", "C")]),
    ],
)
def test_a_mistake_does_what_its_hint_says(name, played):
    assert load("hanoi", f"mistakes/{name}").hanoi(3, *"ACB") == played


def test_mistakes_behave_differently_and_have_hints():
    def behaviour(program):
        moves = [program.hanoi(n, *roles) for n in range(1, 5) for roles in ROLES]
        return repr((moves, [program.minMoves(n) for n in (1, 2, 3, 45, 62)]))

    assert len({behaviour(load("hanoi", f"mistakes/{name}")) for name in ENDING}) == len(ENDING)
    hints = yaml.safe_load((LAB / "mistakes/hints.yaml").read_text("utf-8"))
    assert set(hints) == {name.split(".")[0] for name in MISTAKES}


@pytest.mark.parametrize(
    "wording",
    [
        "Move disk 1 from {} to {}",
        "{} -> {}",
        "move {} --> {}",
        "ย้ายแหวนจากเสา{}ไปยังเสา{}",
        "('{}', '{}')",
        "1{}_{}2",
        "Añade {} {}",
        "Carry from {} to {}\r",
    ],
)
@pytest.mark.parametrize("returned", [None, 3, True, "done", object()])
def test_printed_moves_are_read_in_any_wording(wording, returned):
    lines = ["Pegs A, B and C", *(wording.format(*move) for move in TWO), "All on C. ABC"]
    case = run(returned, "\n".join(lines))
    assert case.actual == TWO
    assert checker.play(case) is None


@pytest.mark.parametrize(
    "returned",
    [
        TWO,
        tuple(TWO),
        [list(move) for move in TWO],
        ["AB", "AC", "BC"],
        [f"Move disk 1 from {start} to {end}" for start, end in TWO],
        [(1, "A", "B"), (2, "A", "C"), ("B", "C", 1)],
        [{"to": end, "from": start} for start, end in TWO],
        [{"disk": 1, "src": start, "dst": end} for start, end in TWO],
    ],
)
def test_a_returned_list_is_read_in_any_form_and_wins_over_prints(returned):
    assert run(returned, "C -> A\n").actual == TWO


def test_returned_text_is_read_like_printed_text():
    assert run("A -> B\nA -> C\nB -> C").actual == TWO


@pytest.mark.parametrize(
    "returned",
    [3, "done", {}, object(), [None], ["A", "C"], [TWO], [(0, 2)], [{"from": [], "to": 1}]],
)
def test_what_holds_no_moves_is_left_as_it_came(returned):
    assert run(returned).actual is returned


def moves(text):
    return [tuple(move) for move in text.split()]


@pytest.mark.parametrize(
    ("played", "code", "params"),
    [
        ("AB CA", "empty_peg", {"number": 2, "start": "C", "end": "A"}),
        ("AB BB CA", "same_peg", {"number": 2, "start": "B"}),
        (
            "AB AB",
            "larger_on_smaller",
            {"number": 2, "start": "A", "end": "B", "disc": 2, "under": 1},
        ),
        ("AC AB CB", "wrong_peg", {"peg": "B", "target": "C"}),
        ("AB AC", "unfinished", {"arrived": 1, "n": 2, "target": "C"}),
        ("AC CB AC BC", "too_long", {"moves": 4, "least": 3}),
    ],
)
def test_the_first_fault_is_named_and_a_printed_one_is_quoted(played, code, params):
    lines = [f"step {i}: {a} to {b}" for i, (a, b) in enumerate(moves(played), start=1)]
    printed = "start\n" + "\nthinking\n".join(lines)
    faults = [checker.play(run(moves(played), printed)), checker.play(run(None, printed))]
    plain = Fault(code, params)
    quoted = Fault(f"{code}_printed", {**params, "line": lines[1]})
    assert faults == [plain, quoted if "number" in params else plain]
    for fault in faults:
        for wording in MESSAGES[fault.code].values():
            assert str(fault.params.get("line", "")) in wording.format(**fault.params)


@pytest.mark.parametrize(
    ("returned", "printed", "code"),
    [
        (None, "", "no_moves"),
        (None, "a -> b\nAB\n", "no_move_printed"),
        ([], "A B\nA C\nB C\n", "empty_list"),
        ([("A", "x" * 10_000)], "", "unknown_peg"),
        (None, "B to C" + "!" * 10_000, "empty_peg_printed"),
        (None, "A B\nB A\n" * 100_000, "far_too_long"),
    ],
    ids=["silent", "no pegs", "empty list", "long peg", "long line", "flood"],
)
def test_odd_answers_get_a_short_message(returned, printed, code):
    fault = checker.play(run(returned, printed))
    assert fault.code == code
    assert all(len(text.format(**fault.params)) < 250 for text in MESSAGES[code].values())


def shrink(function, args, fails):
    while simpler := next((each for each in smaller(Case(function, args)) if fails(*each)), None):
        assert generators.valid(Case(function, simpler))
        assert simpler != args
        args = simpler
    return args


def test_smaller_finds_the_fewest_discs():
    for least in range(1, 63):
        assert shrink("minMoves", [62], lambda n, least=least: n >= least) == [least]
    assert shrink("hanoi", [10, *"BAC"], lambda n, *_: n % 2 == 0) == [2, *"ACB"]
    assert shrink("hanoi", [9, *"BAC"], lambda _, source, *__: source != "A") == [1, *"BAC"]


def pictures(actual):
    def say(key, **values):
        return MESSAGES[key]["en"].format(**values)

    return picture(Case("hanoi", [2, *"ACB"], TWO, actual), say)


def test_picture_shows_the_pegs_before_the_first_bad_move():
    (figure,) = pictures(moves("AB AB CA"))
    assert "move 2" in figure.caption
    assert figure.text.splitlines() == [
        "  |     |     |",
        "==2==  =1=    |",
        "  A     B     C",
        "A -> B",
    ]
    (arrow,) = (shape for shape in figure.shapes if isinstance(shape, Line))
    assert (arrow.style, arrow.arrow) == ("wrong", True)


def test_picture_of_legal_moves_shows_where_they_go_astray():
    yours, right = pictures(moves("AC AB CB"))
    assert yours.text.splitlines()[-2] == "  |   ==2==   |"
    assert right.text.splitlines()[-2] == "  |     |   ==2=="
    yours, right = pictures(moves("AB AC BA AC"))
    assert "move 3" in yours.caption
    assert (yours.text[-6:], right.text[-6:]) == ("B -> A", "B -> C")
    (extra,) = pictures(moves("AB AC BC CA AC"))
    assert "move 4" in extra.caption


def test_picture_leaves_out_a_peg_that_does_not_exist():
    (figure,) = pictures([["A", "\x1b[2J"]])
    assert figure.text.splitlines()[-1].split() == ["A", "B", "C"]


@pytest.mark.parametrize("actual", [TWO, None, 3, "AC", [None], [("A",)], [(0, 2)], [[[], []]]])
def test_no_picture_without_a_bad_move(actual):
    assert pictures(actual) == []
