import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from judge.errors import UsageError
from judge.grading.scoring import ENDLESS_LIMITS
from tests.grading.courses import RIGHT, bank_with, course, grade
from tests.support import Judge, codes, verdicts, write

MANY = bank_with(str([{"args": [[number]], "visible": True} for number in range(20)]))
SPIN = """\
    import time
    def spin(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end:
            pass
    def largest(numbers):
        spin({seconds})
        return max(numbers)
    """


def test_a_case_stops_at_its_first_failing_input_and_records_it(tmp_path):
    bank = bank_with(
        "[{points: 2.5, inputs: [{args: [[1]]}, {args: [[-2]]}, {args: [[-3]]}]}, "
        "{args: [[4]], points: 0.1}]"
    )
    result = grade(tmp_path, "def largest(xs):\n    return abs(max(xs))\n", bank=bank)
    case = result.cases[0]
    assert (case.args, case.expected, case.actual, case.points) == ([[-2]], -2, 2, 0)
    assert (result.score, result.max_score) == (0.1, 2.6)


def granted(result):
    """The CPU limits, of 0.2 s each, that the cases which ran out of time were last given."""
    return [case.problem.params["limit"] / 0.2 for case in result.cases if case.problem]


def test_a_function_that_never_ends_gets_two_full_tries(tmp_path):
    result = grade(tmp_path, SPIN.format(seconds=5), bank=MANY)
    assert verdicts(result) == ["time_limit"] * 20
    assert [case.problem.code for case in result.cases] == ["cpu_limit"] * 2 + ["cut_short"] * 18
    assert sum(granted(result)) < 3


def test_a_function_that_seldom_ends_keeps_those_points_within_an_allowance(tmp_path):
    result = grade(tmp_path, SPIN.format(seconds="0 if numbers == [17] else 5"), bank=MANY)
    assert verdicts(result) == ["time_limit"] * 17 + ["accepted"] + ["time_limit"] * 2
    assert "cut_short" in [case.problem.code for case in result.cases if case.problem]
    assert sum(granted(result)) <= ENDLESS_LIMITS


def test_a_slow_function_keeps_its_points_wherever_the_large_cases_stand(tmp_path):
    cases = [{"args": [[number]]} for number in (*range(100, 115), 1, 2, 3)]
    program = SPIN.format(seconds="5 if numbers[0] > 9 else 0.1")
    result = grade(tmp_path, program, bank=bank_with(str(cases)))
    assert verdicts(result) == ["time_limit"] * 15 + ["accepted"] * 3


def test_a_right_function_is_not_cut_short_for_an_endless_one(tmp_path):
    bank = """\
        format: 1
        functions:
          largest: {params: {numbers: "list[int]"}, returns: int}
          spin: {params: {seconds: int}, returns: int}
        limits: {cpu_seconds: 0.2}
        cases:
          - {function: spin, args: [5], expected: 0}
          - {function: spin, args: [6], expected: 0}
          - {function: largest, args: [[1]], expected: 1}
        """
    result = grade(tmp_path, SPIN.format(seconds=0.1), bank=bank, solution=None)
    assert verdicts(result) == ["time_limit", "time_limit", "accepted"]


def test_a_busy_machine_changes_no_verdict(tmp_path):
    """With a fifth of a core, 0.1 s of work takes longer than the CPU and sleep limits together."""
    cores = os.sched_getaffinity(0)
    busy = "import time\nwhile time.process_time() < 5: pass"
    with ExitStack() as stack:
        os.sched_setaffinity(0, {min(cores)})
        stack.callback(os.sched_setaffinity, 0, cores)
        for _ in range(4):
            other = subprocess.Popen([sys.executable, "-c", busy], start_new_session=True)
            stack.enter_context(other)
            stack.callback(other.kill)
        assert grade(
            tmp_path, SPIN.format(seconds=0.1), bank=bank_with("[{args: [[1]]}]")
        ).full_marks


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"solution": "def largest(numbers):\n    return 1 // 0\n"}, "reference_failed"),
        ({"solution": "def largest(numbers):\n    return 'text'\n"}, "reference_failed"),
        ({"solution": "def largest(:\n"}, "reference_failed"),
        (
            {"generators": "def mixed(rng, count):\n    return []\nnegative = mixed\n"},
            "hook_failed",
        ),
        ({"generators": "import no_such_module\n"}, "hook_failed"),
    ],
)
def test_the_labs_own_fault_is_never_a_zero(tmp_path, changes, reason):
    result = grade(tmp_path, RIGHT, **changes)
    assert (result.status, result.score, codes(result)) == ("judge_error", None, [reason])
    assert set(verdicts(result)) == {"judge_error"}


def test_an_error_on_a_full_disk_is_the_judges(tmp_path, monkeypatch):
    full = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _folder: full)
    result = grade(tmp_path, "def largest(xs):\n    raise OSError(28, 'No space left')\n")
    assert (result.status, result.score, codes(result)) == ("judge_error", None, ["system"])
    assert grade(tmp_path, RIGHT).full_marks


def test_two_written_answers_to_one_input_must_agree(tmp_path):
    bank = bank_with("[{args: [[1]], expected: 1}, {args: [[1]], expected: 2}]")
    with pytest.raises(UsageError, match=r"largest\.yaml:5: The bank expects 2, but .* gives 1"):
        grade(tmp_path, RIGHT, bank=bank, solution=None)


def test_a_jvm_serves_a_run_of_hidden_cases_and_then_no_shown_one(tmp_path):
    shown = [False, False, True, True]
    cases = [{"args": [[number]], "visible": each} for number, each in enumerate(shown)]
    java = "class A { long largest(int[] xs) { return ProcessHandle.current().pid(); } }"
    write(course(tmp_path, bank=bank_with(str(cases))), {"A.java": java})
    with Judge(tmp_path) as judge:
        first, second, third, fourth = (c.actual for c in judge.grade(tmp_path / "A.java").cases)
    assert first == second != third == fourth
