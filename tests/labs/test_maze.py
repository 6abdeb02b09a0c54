import copy
import itertools
import random
import statistics
import string
from collections import Counter

import pytest
import yaml

from judge.lab import Box, Case, Line
from tests.labs.hooks import REFERENCE, load

LAB = REFERENCE / "maze"
BANK = yaml.safe_load((REFERENCE.parent / "testcases/maze.yaml").read_text(encoding="utf-8"))
MESSAGES = yaml.safe_load((LAB / "messages.yaml").read_text(encoding="utf-8"))
EXAMPLES, *SKILLS = BANK["cases"]
MISTAKES = sorted(path.stem for path in (LAB / "mistakes").glob("*.py"))
STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}

solve = load("maze", "solution").findShortestWay
generators = load("maze", "generators")
patterns = load("maze", "patterns")
rolling = load("maze", "rolling")
grids = load("maze", "grids")
smaller = load("maze", "smaller").smaller
picture = load("maze", "picture").picture


def shortest_ways(maze, ball, hole):
    """Every shortest way, sorted. All the balls advance one cell a tick, so nothing is weighed."""
    free = {(r, c) for r, row in enumerate(maze) for c, wall in enumerate(row) if not wall}
    balls = [(tuple(ball), letter) for letter in STEPS]
    stopped_earlier = {tuple(ball)}
    while balls:
        moved = [(ahead(at, moves[-1]), moves) for at, moves in balls]
        if dropped := [moves for at, moves in moved if list(at) == hole]:
            return sorted(dropped)
        balls, stopped = [], set()
        for at, moves in moved:
            if at in free and ahead(at, moves[-1]) in free:
                balls.append((at, moves))
            elif at in free and at not in stopped_earlier:
                stopped.add(at)
                balls += [(at, moves + letter) for letter in STEPS]
        stopped_earlier |= stopped
    return []


def ahead(cell, letter):
    return cell[0] + STEPS[letter][0], cell[1] + STEPS[letter][1]


def draw(seed):
    return {
        skill["generator"]: getattr(generators, skill["generator"])(
            random.Random(seed), skill["inputs_each"]
        )
        for skill in SKILLS
    }


def inputs_of(drawn):
    return list(itertools.chain.from_iterable(drawn.values()))


def case_of(args, actual=None):
    return Case("findShortestWay", args, expected=solve(*args), actual=actual)


def answer_of(program, args):
    try:
        return program(*args)
    except IndexError:
        return IndexError


def mistake(name):
    return load("maze", f"mistakes/{name}").findShortestWay


def rolls_of(args, moves):
    return rolling.play(rolling.Puzzle.from_args(args), moves)


def length_of(args, moves):
    return sum(len(cells) - 1 for cells in rolls_of(args, moves))


def area(args):
    return len(args[0]) * len(args[0][0])


@pytest.fixture(scope="module")
def draws():
    return [draw(seed) for seed in range(5)]


@pytest.mark.parametrize("example", EXAMPLES["inputs"], ids=lambda example: example["expected"])
def test_reference_answers_the_examples(example):
    assert solve(*example["args"]) == example["expected"]


@pytest.mark.parametrize(("rows", "cols"), [(1, 4), (4, 1), (2, 4), (4, 2), (3, 3)])
def test_searches_agree_with_simulation_on_every_small_maze(rows, cols):
    for walls in itertools.product((0, 1), repeat=rows * cols):
        maze = [list(walls[row * cols : (row + 1) * cols]) for row in range(rows)]
        free = [divmod(index, cols) for index, wall in enumerate(walls) if not wall]
        for ball, hole in itertools.permutations(free, 2):
            ways = shortest_ways(maze, list(ball), list(hole))
            assert solve(maze, list(ball), list(hole)) == min(ways, default="impossible")
            way = rolling.best_ways(maze, ball).get(hole)
            assert (way and (way.moves, way.unique)) == (
                (ways[0], len(ways) == 1) if ways else None
            )


def test_a_draw_depends_on_its_seed_alone(draws):
    assert draw(0) == draws[0]
    assert all(draws[0][name] != draws[1][name] for name in draws[0])


@pytest.mark.parametrize("skill", SKILLS, ids=lambda skill: skill["generator"])
def test_the_bank_asks_for_one_whole_round(skill):
    one_round = getattr(generators, skill["generator"]).__wrapped__
    assert len(list(one_round(random.Random(0)))) == skill["inputs_each"]


def test_drawn_mazes_are_valid_and_tie_only_in_the_tie_skills(draws):
    for drawn in draws:
        for name, inputs in drawn.items():
            for args in inputs:
                ways = shortest_ways(*args)
                assert generators.valid(case_of(args))
                assert solve(*args) == min(ways, default="impossible")
                assert (len(ways) > 1) == name.startswith("tie_")
                assert name == "largest" or (not ways) == (name == "no_way")


@pytest.mark.parametrize(
    "args",
    [
        [[], [0, 0], [0, 1]],
        [[[0] * 31], [0, 0], [0, 1]],
        [[[0, 0], [0]], [0, 0], [0, 1]],
        [[[0, 0, 2]], [0, 0], [0, 1]],
        [[[0, 1]], [0, 0], [0, 1]],
        [[[0, 0]], [0, 0], [0, 0]],
        [[[0, 0]], [0, -1], [0, 0]],
        [[[0, 0]], [0], [0, 1]],
    ],
)
def test_valid_refuses_what_the_statement_rules_out(args):
    assert not generators.valid(Case("findShortestWay", args))


def test_the_ball_drops_in_mid_roll_in_every_direction(draws):
    for drawn in draws:
        last_moves = [solve(*args)[-1] for args in drawn["mid_roll"]]
        assert set(last_moves) == set(STEPS)
        for (maze, _, hole), letter in zip(drawn["mid_roll"], last_moves, strict=True):
            assert rolling.roll(maze, hole, letter)


def test_the_shortest_way_has_more_moves_than_another(draws):
    for drawn in draws:
        tricked = sum(
            len(mistake("fewest_moves")(*args)) < len(solve(*args))
            for args in drawn["cells_not_moves"]
        )
        assert tricked >= 7


@pytest.mark.parametrize("name", ["tie_at_hole", "tie_at_stop"])
def test_ties_part_on_every_pair_of_letters_and_meet_where_promised(draws, name):
    for drawn in draws:
        forks, extra_moves = set(), set()
        for args in drawn[name]:
            way, rival, *_ = shortest_ways(*args)
            forks.add(next(a + b for a, b in zip(way, rival, strict=False) if a != b))
            extra_moves.add(len(way) - len(rival))
            last_rolls_differ = rolls_of(args, way)[-1] != rolls_of(args, rival)[-1]
            assert last_rolls_differ == (name == "tie_at_hole")
        assert forks == {"dl", "dr", "du", "lr", "lu", "ru"}
        assert min(extra_moves) < 0 < max(extra_moves)


def test_draws_reach_the_extremes_of_size(draws):
    for drawn in draws:
        sizes = {(len(maze), len(maze[0])) for maze, _, _ in drawn["narrow"]}
        assert sizes >= {(1, 2), (2, 1), (1, 30), (30, 1)}
        assert {area(args) for args in drawn["largest"]} == {900}
        ways = [solve(*args) for args in drawn["largest"]]
        assert "impossible" in ways
        assert max(map(len, ways)) > 500


@pytest.mark.parametrize(
    ("group", "tied"),
    [
        (patterns.CELLS_AGAINST_MOVES, False),
        (patterns.OVERTAKEN_STOPS, False),
        (patterns.TIES_AT_THE_HOLE, True),
        (patterns.TIES_AT_A_STOP, True),
        ((patterns.LATE_TIE_AT_THE_HOLE, patterns.LATE_TIE_AT_A_STOP), True),
    ],
)
def test_a_pattern_keeps_its_way_and_its_rival_in_disguise(group, tied):
    rng = random.Random(0)
    for pattern in group * 5:
        args = grids.disguised(rng, patterns.parsed(pattern.drawing)).to_args()
        assert solve(*args) == pattern.way
        assert list(rolls_of(args, pattern.rival)[-1][-1]) == args[2]
        assert (length_of(args, pattern.rival) == length_of(args, pattern.way)) == tied


@pytest.mark.parametrize(
    ("name", "skill"),
    [
        ("stale_entry", "overtaken_stop"),
        ("ties_not_alphabetical", "tie_at_hole"),
        ("ties_not_alphabetical", "tie_at_stop"),
    ],
)
def test_no_order_of_directions_hides_a_mistake(draws, name, skill):
    module = load("maze", f"mistakes/{name}")
    for order in itertools.permutations(STEPS):
        module.DIRECTIONS = {letter: STEPS[letter] for letter in order}
        assert any(module.findShortestWay(*args) != solve(*args) for args in draws[0][skill])


def test_no_constant_answer_passes_more_than_one_skill(draws):
    for drawn in draws:
        answers = [{solve(*args) for args in inputs} for inputs in drawn.values()]
        assert [same for same in answers if len(same) == 1] == [{"impossible"}]


def test_mistakes_fail_often_enough_to_be_told_apart(draws):
    inputs = inputs_of(draws[0])
    right = [solve(*args) for args in inputs]
    behaviours = Counter()
    for name in MISTAKES:
        program = mistake(name)
        answers = tuple(answer_of(program, args) for args in inputs)
        assert sum(a != b for a, b in zip(answers, right, strict=True)) >= 3, name
        behaviours[answers] += 1
    assert len(behaviours) == len(MISTAKES)


def test_every_mistake_has_a_hint_in_both_languages():
    hints = yaml.safe_load((LAB / "mistakes/hints.yaml").read_text(encoding="utf-8"))
    assert set(hints) == {name.partition(".")[0] for name in MISTAKES}
    assert all(set(text) == {"en", "th"} for hint in hints.values() for text in hint.values())


def test_smaller_mazes_are_valid_and_strictly_simpler(draws):
    def weight(args):
        return area(args), sum(map(sum, args[0])), length_of(args, solve(*args))

    for args in inputs_of(draws[0])[::3]:
        untouched = copy.deepcopy(args)
        for simpler in itertools.islice(smaller(case_of(args, actual="ldrux")), 60):
            assert generators.valid(case_of(simpler))
            assert weight(simpler) < weight(args)
        assert args == untouched


def test_mistakes_shrink_to_a_few_cells_in_a_few_runs(draws):
    def shrunk(program):
        def failures(inputs):
            nonlocal runs
            for args in inputs:
                runs += 1
                if (case := case_of(args, answer_of(program, args))).actual != case.expected:
                    yield case

        runs = 0
        case = next(failures(inputs_of(draws[0])))
        runs = 0
        while simpler := next(failures(smaller(case)), None):
            case = simpler
        return area(case.args), runs

    areas, runs = zip(*(shrunk(mistake(name)) for name in MISTAKES), strict=True)
    assert statistics.median(areas) <= 12
    assert max(runs) <= 100


def say(key, **values):
    return MESSAGES[key]["en"].format(**values)


DETOUR = [[[0, 0, 0, 0, 1], [0, 1, 0, 0, 0], [0, 0, 0, 0, 0]], [0, 1], [1, 2]]


def test_picture_sets_the_two_ways_side_by_side():
    yours, right = picture(case_of(DETOUR, "ldrul"), say)
    assert yours.caption.endswith("ldrul, length 10")
    assert right.caption.endswith("rdrul, length 8")
    assert yours.text == "v B . . #\nv # H < <\n> > > > ^"
    assert right.text == ". B > v #\n. # H < <\n. . . > ^"
    for figure, style in ((yours, "wrong"), (right, "right")):
        assert [shape.style for shape in figure.shapes if isinstance(shape, Line)] == [style] * 5
        assert (
            sum(isinstance(shape, Box) and shape.style == "solid" for shape in figure.shapes) == 2
        )


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("rd", "length 4, ends outside the hole"),
        ("ru", "length 2 until move 2"),
        ("rdruld", "drops on move 5"),
        ("lr" * 500_000, "after 2000 moves"),
        ("impossible", "no way"),
        ("", "neither"),
        ("<b>R</b>", "neither"),
    ],
    ids=lambda value: value[:12],
)
def test_picture_says_what_became_of_the_ball(answer, words):
    caption = picture(case_of(DETOUR, answer), say)[0].caption
    assert words in caption
    assert len(caption) < 120


@pytest.mark.parametrize("answer", [None, 8, ["r", "d"], "rdrul"])
def test_picture_has_only_the_right_way_when_there_is_no_other(answer):
    (figure,) = picture(case_of(DETOUR, answer), say)
    assert "rdrul" in figure.caption


def test_picture_of_no_way_marks_what_the_ball_can_cover():
    room = [[[0, 0, 0], [0, 0, 0], [0, 0, 0]], [0, 0], [1, 1]]
    assert picture(case_of(room, "dr"), say)[1].text == "B o o\no H o\no o o"


def test_messages_have_the_same_fields_in_both_languages():
    def fields(text):
        return {field for _, field, _, _ in string.Formatter().parse(text) if field}

    assert all(fields(message["en"]) == fields(message["th"]) for message in MESSAGES.values())
