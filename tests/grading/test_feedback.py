import pytest

from tests.grading.courses import FROM_ZERO, RIGHT, bank_with, grade
from tests.support import codes, verdicts


def test_the_counterexample_is_smallest_and_the_mistake_is_named(tmp_path):
    result = grade(tmp_path, FROM_ZERO)
    ((number,),) = result.counterexample.args
    assert (result.counterexample.expected, result.counterexample.actual) == (number, 0)
    assert number < 0
    assert result.diagnosis.mistake == "from_zero"
    assert result.score == 3


def test_a_lab_without_hooks_gives_the_same_score(tmp_path):
    result = grade(tmp_path, FROM_ZERO, smaller=None, **{"mistakes/from_zero": None})
    assert (result.score, result.diagnosis, result.notes) == (3, None, [])
    assert result.counterexample.args == [[-1]]


def test_a_program_that_differs_from_a_mistake_anywhere_gets_no_hint(tmp_path):
    program = "def largest(xs):\n    return max(0, *xs) + (max(xs) % 5 == 0)\n"
    assert grade(tmp_path, program).diagnosis is None


def test_two_mistakes_that_behave_alike_give_no_hint(tmp_path):
    assert grade(tmp_path, FROM_ZERO, **{"mistakes/twin": FROM_ZERO}).diagnosis is None


@pytest.mark.parametrize(
    "smaller",
    [
        "def smaller(case):\n    raise KeyError(1)",
        "def smaller(case):\n    yield [[]]",
        "def smaller(case):\n    yield ['text']",
        "def smaller(case):\n    return 5",
        "def smaller(case):\n    import time\n    time.sleep(30)\n    yield",
        "def smaller(case:",
        "raise SystemExit",
    ],
)
def test_a_broken_hook_loses_only_its_own_extra(tmp_path, smaller):
    result = grade(tmp_path, FROM_ZERO, smaller=smaller)
    assert (result.status, result.score, result.counterexample) == ("graded", 3, None)
    assert codes(result) == ["extra_lost"]
    assert result.diagnosis.mistake == "from_zero"


def test_a_hook_that_yields_without_end_is_cut_off(tmp_path):
    smaller = "def smaller(case):\n    for _ in range(10**7):\n        yield case.args"
    assert grade(tmp_path, FROM_ZERO, smaller=smaller).counterexample.actual == 0


def test_a_broken_mistake_loses_only_the_diagnosis(tmp_path):
    result = grade(tmp_path, FROM_ZERO, **{"mistakes/broken": "def largest(:"})
    assert (result.score, result.diagnosis, codes(result)) == (3, None, ["extra_lost"])
    assert result.counterexample


@pytest.mark.parametrize("chance", [0.2, 0.5, 0.8])
def test_a_program_that_fails_at_random_gets_no_counterexample_and_a_steady_score(tmp_path, chance):
    program = (
        f"import random\ndef largest(xs):\n    return max(xs) + (random.random() < {chance})\n"
    )
    result = grade(tmp_path, program)
    assert (result.counterexample, result.diagnosis, codes(result)) == (None, None, ["unsteady"])
    assert grade(tmp_path, program).cases == result.cases


def test_a_program_that_fails_only_by_time_gets_no_counterexample(tmp_path):
    program = (
        "import time\ndef largest(xs):\n    time.sleep(5 * (max(xs) < 0))\n    return max(xs)\n"
    )
    result = grade(tmp_path, program)
    assert verdicts(result) == ["accepted"] * 3 + ["time_limit"]
    assert (result.counterexample, result.diagnosis) == (None, None)


def test_nothing_derives_from_a_hidden_case(tmp_path):
    bank = bank_with("[{generator: mixed, inputs_each: 4}, {args: [[4711, 4712]]}]")
    result = grade(tmp_path, "def largest(xs):\n    return min(max(xs), 999)\n", True, bank=bank)
    assert verdicts(result) == ["accepted", "wrong_answer"]
    assert (result.counterexample, result.diagnosis, result.notes) == (None, None, [])


def test_a_hidden_failure_is_explained_by_an_input_that_anyone_may_see(tmp_path):
    bank = bank_with("[{generator: mixed}, {args: [[4711, 77]]}]")
    result = grade(
        tmp_path,
        "def largest(xs):\n    return max(x for x in xs if x != 77 and x < 99)\n",
        bank=bank,
    )
    assert verdicts(result) == ["accepted", "runtime_error"]
    assert result.counterexample.args == [[77]]


def test_after_full_marks_unscored_inputs_are_tried(tmp_path):
    bank = bank_with("[{generator: mixed}]")
    lucky = grade(tmp_path, "def largest(xs):\n    return max(xs) - (77 in xs)\n", True, bank=bank)
    assert lucky.full_marks
    assert (codes(lucky), lucky.counterexample.args) == (["unscored_failure"], [[77]])
    right = grade(tmp_path, RIGHT, True, bank=bank)
    assert [(note.code, note.params) for note in right.notes] == [
        ("unscored_passed", {"count": 300})
    ]
    assert grade(tmp_path, RIGHT, bank=bank).notes == []


def test_a_scored_input_does_not_count_as_an_unscored_one(tmp_path):
    assert (
        grade(tmp_path, RIGHT, True, bank=bank_with("[{args: [[1]], visible: true}]")).notes == []
    )
