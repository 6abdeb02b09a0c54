"""Feedback on the three shipped labs, for known mistakes and for programs they have never seen."""

import statistics

import pytest

from tests.support import FIXTURES, ROOT, codes

KNOWN = sorted(ROOT.glob("reference/*/mistakes/*.py"))
UNSEEN = sorted(FIXTURES.glob("unseen/*/*.py"))


def behaves_as_recorded(path, example):
    """Run the program by itself on its counterexample. These programs all end at once."""
    namespace = {}
    exec(path.read_text(), namespace)
    return namespace[example.function](*example.args) == example.actual


@pytest.mark.parametrize("path", KNOWN, ids=lambda path: f"{path.parts[-3]}/{path.stem}")
def test_a_known_mistake_gets_its_own_hint(known_mistake, path):
    result = known_mistake(path)
    assert result.diagnosis.mistake == path.name.partition(".")[0]
    assert "extra_lost" not in codes(result)


@pytest.mark.parametrize("path", UNSEEN, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_unseen_program_loses_points_and_gets_the_right_hint_or_none(example, both_ways, path):
    result = example.grade(path, lab=path.parent.name)
    assert not result.full_marks
    assert (result.diagnosis.mistake if result.diagnosis else "none") == path.name.partition("__")[
        0
    ]


def test_maze_counterexamples_are_real_and_small(known_mistake):
    sizes = []
    for path in (path for path in KNOWN if path.parts[-3] == "maze"):
        found = known_mistake(path).counterexample
        sizes.append(sum(map(len, found.args[0])))
        assert found.actual != found.expected
        assert found.verdict == "runtime_error" or behaves_as_recorded(path, found)
    assert statistics.median(sizes) <= 12


def test_one_answer_to_every_board_gets_five_and_a_note(example, tmp_path):
    (tmp_path / "a.py").write_text("def isBoardLegal(b):\n    return False\n")
    result = example.grade(tmp_path, lab="fifteen")
    assert (result.score, codes(result), result.diagnosis) == (5, ["constant_answer"], None)
