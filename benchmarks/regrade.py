"""A second run in which one student's file has changed, against the first."""

import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import measure
from benchmarks.classes import write_class, wrong
from benchmarks.measure import Row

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


def _both(folder: Path, size: int) -> tuple[float, float]:
    """Everyone is right at first, which is the quickest first run. The new file needs feedback."""
    students, out = write_class(folder, size), measure.new_out(folder)
    grade = partial(
        measure.run, measure.labjudge("grade", folder, "--lab", "fifteen", "--out", out)
    )
    first = measure.seconds(grade)
    assert measure.scores_in(out, "fifteen") == [10] * size
    (students[0] / "lab7.py").write_text(wrong(0))
    second = measure.seconds(grade)
    changed, *others = measure.scores_in(out, "fifteen")
    assert changed < 10 and others == [10] * (size - 1)
    return first, second
