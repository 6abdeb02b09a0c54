"""A second run in which one student's file has changed, against the first."""

import statistics
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.classes import write_class, wrong
from benchmarks.measure import PRESENT, Labjudge, Row, Workload, require, seconds

RUNS = {300: 3, 3000: 1}
"""For each size of class."""


def compare(work: Path) -> Iterator[Row]:
    for size, runs in RUNS.items():
        pairs = [_both(work / f"{size}-{number}", size) for number in range(runs)]
        first, second = map(statistics.median, zip(*pairs, strict=True))
        yield Row(
            f"{size:,} students again with one changed file, against the first run",
            f"{second:.2f} s against {first:.2f} s",
            f"{second / first:.2f}x",
            "0.2x",
            second <= first / 5,
        )


def workloads(work: Path, versions: Sequence[Labjudge], size: int = 300) -> Iterator[Workload]:
    for version in versions:
        _first(version, work / version.name, size)

    def again(version: Labjudge, pair: int) -> dict[str, float]:
        what = f"{size:,} students again with one changed file"
        return {what: _again(version, work / version.name, size, pair)}

    yield Workload(again, pairs=5)


def _both(folder: Path, size: int) -> tuple[float, float]:
    return _first(PRESENT, folder, size), _again(PRESENT, folder, size, 0)


def _first(version: Labjudge, folder: Path, size: int) -> float:
    """Everyone is right at first, which is the quickest first run."""
    write_class(folder / "class", size)
    grade = partial(version.grade, folder / "class", "fifteen", folder / "out")
    return seconds(lambda: require(grade(), [10] * size))


def _again(version: Labjudge, folder: Path, size: int, changes: int) -> float:
    """The new file is wrong, and so needs feedback."""
    (min((folder / "class").iterdir()) / "lab7.py").write_text(f"{wrong(0)}CHANGES = {changes}\n")

    def grade() -> None:
        changed, *others = version.grade(folder / "class", "fifteen", folder / "out")
        assert changed < 10 and others == [10] * (size - 1)

    return seconds(grade)
