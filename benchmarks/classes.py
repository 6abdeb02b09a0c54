"""Made-up classes, in which no two files have the same text or bytecode, and their grading."""

import tempfile
from pathlib import Path

from benchmarks.measure import ROOT, Labjudge, require, seconds

_STYLES = (
    """\
def isBoardLegal(b):
    tiles_N = []
    for i in range(4):
        for j in range(4):
            if b[i][j] == 0:
                row = i + 1
            else:
                tiles_N.append(b[i][j])
    count = 0
    for i in range(len(tiles_N)):
        for j in range(i + 1, len(tiles_N)):
            if tiles_N[i] > tiles_N[j]:
                count += 1
    return (count + row) % 2 == 0
""",
    """\
def inversions_N(tiles):
    return sum(a > b for i, a in enumerate(tiles) for b in tiles[i + 1:])


def isBoardLegal(b):
    row = [0 in r for r in b].index(True) + 1
    return (inversions_N([t for r in b for t in r if t]) + row) % 2 == 0
""",
    """\
from itertools import combinations


def isBoardLegal(b):
    flat_N = [t for r in b for t in r]
    row = flat_N.index(0) // 4 + 1
    flat_N.remove(0)
    return (sum(x > y for x, y in combinations(flat_N, 2)) + row) % 2 == 0
""",
)


def right(number: int) -> str:
    return _STYLES[number % len(_STYLES)].replace("_N", f"_{number}")


def wrong(number: int) -> str:
    mistakes = sorted((ROOT / "reference/fifteen/mistakes").glob("*.py"))
    return f"{mistakes[number % len(mistakes)].read_text()}\nSTUDENT = {number}\n"


def write_class(folder: Path, size: int, third_wrong: bool = False) -> list[Path]:
    """Write a class for `fifteen`, and return the students' folders."""
    students = [folder / f"{number:05}" for number in range(size)]
    for number, student in enumerate(students):
        student.mkdir(parents=True)
        text = wrong(number // 3) if third_wrong and number % 3 == 0 else right(number)
        (student / "lab7.py").write_text(f"# Student {number}\n{text}")
    return students


def grade_right(version: Labjudge, submissions: Path, size: int, lab: str = "fifteen") -> None:
    """Grade a class in which everyone must get full marks."""
    require(version.grade(submissions, lab), [10] * size)


def empty_and_warm(version: Labjudge, submissions: Path, size: int, lab: str) -> dict[str, float]:
    """The seconds to grade a right class with an empty cache, and then with what that left."""
    with tempfile.TemporaryDirectory() as cache:
        fresh = version._replace(cache=Path(cache))
        return {
            f"{state} cache": seconds(lambda: grade_right(fresh, submissions, size, lab))
            for state in ("empty", "warm")
        }
