"""A class on a test suite, sandboxed and with reports, against the suite's own runner."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import java, measure
from benchmarks.classes import empty_and_warm, grade_right, write_class
from benchmarks.measure import PRESENT, Labjudge, Row, Workload, faster, on_all_cores, run, seconds

STUDENTS = 300
_TESTS = 10
_PYTEST = "\n\ndef test_{number}():\n    assert isBoardLegal({board}) == {legal}\n"
_JUNIT = (
    "@Test void t{number}() {{ assertEquals({legal}, Lab7.isBoardLegal(new int[][] {board})); }}"
)
_JUNIT_CLASS = """\
import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.Test;
class BoardsTest {{ {tests} }}
"""
_CONSOLE_JARS = (
    "junit-platform-console junit-platform-reporting junit-platform-launcher junit-platform-engine "
    "junit-platform-commons junit-jupiter-api junit-jupiter-engine opentest4j apiguardian-api "
    "picocli"
)


def compare(work: Path) -> Iterator[Row]:
    ours = PRESENT._replace(course=_write_course(work / "course"))
    yield _pytest(ours, work)
    yield from _junit(ours, work)


def workloads(_work: Path, _versions: Sequence[Labjudge]) -> list[Workload]:
    """None, as an earlier version may have no suites."""
    return []


def _pytest(ours: Labjudge, work: Path) -> Row:
    write_class(work / "class", STUDENTS)
    theirs = sorted(shutil.copytree(work / "class", work / "bare").iterdir())
    tests = shutil.copy(ours.course / "reference/boards/test_boards.py", work)

    def pytest(student: Path) -> None:
        argv = [sys.executable, "-m", "pytest", "-q", "-pno:cacheprovider", tests]
        assert f"{_TESTS} passed" in run(argv, student, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")

    pytest(theirs[0])  # Fills its bytecode cache.
    grade = partial(grade_right, ours, work / "class", STUDENTS, "boards")
    times = measure.in_turn(grade, partial(on_all_cores, pytest, theirs), 1)
    return faster(f"{STUDENTS} students on a suite of {_TESTS} tests, against pytest", *times, 3)


def _junit(ours: Labjudge, work: Path) -> Iterator[Row]:
    submissions = java.write_class(work / "java", java.STUDENTS)
    theirs = sorted(shutil.copytree(submissions, work / "bare-java").iterdir())
    tests = ours.course / "reference/junit/BoardsTest.java"
    jars = os.pathsep.join(f"/usr/share/java/{name}.jar" for name in _CONSOLE_JARS.split())

    def console(student: Path) -> None:
        run(["javac", "-encoding", "UTF-8", "-cp", jars, "-d", ".", "Lab7.java", tests], student)
        launcher = ("org.junit.platform.console.ConsoleLauncher", "-c", "BoardsTest")
        said = run(["java", "-cp", f"{jars}{os.pathsep}.", *launcher], student)
        assert f"{_TESTS} tests successful" in said

    times = empty_and_warm(ours, submissions, java.STUDENTS, "junit")
    baseline = seconds(lambda: on_all_cores(console, theirs))
    what = f"{java.STUDENTS} students on JUnit 5, against javac and the console runner"
    for cache, time in times.items():
        yield faster(f"{what}, {cache}", time, baseline, 2)


def _write_course(folder: Path) -> Path:
    python, junit = "from lab7 import isBoardLegal\n", ""
    for number, ((board,), legal) in enumerate(measure.inputs_of("fifteen")[:_TESTS]):
        python += _PYTEST.format(number=number, board=board, legal=legal)
        array = str(board).replace("[", "{").replace("]", "}")
        junit += _JUNIT.format(number=number, board=array, legal=str(legal).lower())
    for name, text in {
        "testcases/boards.yaml": "format: 1\nfile: lab7\nsuite: [test_boards.py]\n",
        "testcases/junit.yaml": "format: 1\nfile: Lab7\nsuite: [BoardsTest.java]\n",
        "reference/boards/test_boards.py": python,
        "reference/junit/BoardsTest.java": _JUNIT_CLASS.format(tests=junit),
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
