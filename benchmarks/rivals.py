"""labjudge, sandboxed and with reports, against unsandboxed graders on the same boards."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import measure
from benchmarks.classes import grade_right, write_class
from benchmarks.measure import PRESENT, Labjudge, Row, Workload, faster, on_all_cores, run, seconds

STUDENTS = 300
CHECK50_STUDENTS = 20

_PYTEST = """\
import pytest
from lab7 import isBoardLegal

@pytest.mark.parametrize("args, expected", {cases})
def test_board(args, expected):
    assert isBoardLegal(*args) is expected
"""
_UNITTEST = """\
import sys, unittest
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.insert(0, ".")
from lab7 import isBoardLegal

class Boards(unittest.TestCase):
    pass

for number, (args, expected) in enumerate({cases}):
    def test(self, args=args, expected=expected):
        self.assertIs(isBoardLegal(*args), expected)
    setattr(Boards, f"test_{{number}}", weight(1)(test))

JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Boards))
"""
_CHECK50 = '''
@check50.check()
def board_{number}():
    """board {number}"""
    if check50.py.import_("lab7.py").isBoardLegal(*{args}) is not {expected}:
        raise check50.Failure("wrong")
'''


def pytest_grader(work: Path, cases: object) -> Callable[[Path], object]:
    """What grades one student's folder with pytest."""
    (tests := work / "test_boards.py").write_text(_PYTEST.format(cases=cases))
    argv = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests]
    return lambda student: run(argv, student, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")


def compare(work: Path) -> Iterator[Row]:
    cases = measure.inputs_of("fifteen")
    students = write_class(work / "class", STUDENTS)
    pytest = pytest_grader(work, cases)
    (work / "run_tests.py").write_text(_UNITTEST.format(cases=cases))
    (work / "checks").mkdir()
    (work / "checks/.cs50.yaml").write_text("check50: true\n")
    checks = (_CHECK50.format(number=n, args=a, expected=e) for n, (a, e) in enumerate(cases))
    (work / "checks/__init__.py").write_text("import check50, check50.py\n" + "".join(checks))

    ours = partial(grade_right, PRESENT, work / "class", STUDENTS)

    def unittest(student: Path) -> None:
        assert json.loads(run([sys.executable, work / "run_tests.py"], student))["score"] == len(
            cases
        )

    def check50(student: Path) -> None:
        argv = [sys.executable, "-m", "check50", "--dev", "-o", "json", "--", work / "checks"]
        assert [each["passed"] for each in json.loads(run(argv, student))["results"]] == [
            True
        ] * len(cases)

    for rival in (pytest, unittest, check50):
        rival(students[0])  # Fills its bytecode cache.
    what = f"{STUDENTS} students on `fifteen`, against"
    for name, rival, runs, target in (
        ("pytest", pytest, 3, 25),
        ("gradescope-utils", unittest, 3, 2),
    ):
        pair = measure.in_turn(ours, partial(on_all_cores, rival, students), runs)
        yield faster(f"{what} {name}", *pair, target)
    sample = seconds(lambda: on_all_cores(check50, students[:CHECK50_STUDENTS]))
    scaled = sample * STUDENTS / CHECK50_STUDENTS
    yield faster(f"{what} check50 (scaled from {CHECK50_STUDENTS})", pair[0], scaled)
    check = partial(PRESENT.check, students[0] / "lab7.py")
    pair = measure.in_turn(check, lambda: pytest(students[0]), 21)
    yield faster("`check` on a right file, against pytest", *pair, 2)


def workloads(
    work: Path, _versions: Sequence[Labjudge], size: int = STUDENTS
) -> Iterator[Workload]:
    write_class(work / "class", size)
    grade = partial(grade_right, submissions=work / "class", size=size)
    yield measure.timed(f"{size:,} students on `fifteen`", grade)
