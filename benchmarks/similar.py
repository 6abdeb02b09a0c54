"""`similar` against `grade` on one class, and on a class four times the size."""

import csv
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import measure
from benchmarks.classes import right, write_class
from benchmarks.measure import PRESENT, Labjudge, Row, Workload

SIZE = 1000
_COPIES = 10


def compare(work: Path, size: int = SIZE) -> Iterator[Row]:
    write_class(work / "short", size, third_wrong=True)
    planted = _write_varied(work / "varied", size)
    for name, what in (("short", "ten-line"), ("varied", "different 50-line")):
        ours, grading = _against_grading(work / name)
        yield Row(
            f"`similar` against `grade`, {size:,} {what} submissions",
            f"{ours:.1f} s against {grading:.1f} s",
            f"{ours / grading:.2f}x",
            "3x",
            ours <= 3 * grading,
        )
    found = len(planted & {*_similar(work / "varied")[:_COPIES]})
    what = f"Planted copies among the first {_COPIES} pairs"
    yield Row(what, "renamed, with new comments and a changed line", f"{found} of {_COPIES}")
    _write_varied(work / "large", 4 * size)
    large, small = measure.in_turn(
        lambda: _similar(work / "large"), lambda: _similar(work / "varied"), runs=1
    )
    what = f"`similar` on {4 * size:,} against {size:,}"
    yield Row(what, f"{large:.1f} s against {small:.1f} s", f"{large / small:.1f}x")


def workloads(work: Path, _versions: Sequence[Labjudge], size: int = 300) -> Iterator[Workload]:
    planted = _write_varied(work / "varied", size)

    def find(version: Labjudge) -> None:
        assert planted == {*_similar(work / "varied", version)[:_COPIES]}

    yield measure.timed(f"`similar` on {size:,} different 50-line submissions", find)


def _against_grading(folder: Path) -> tuple[float, float]:
    return measure.in_turn(lambda: _similar(folder), lambda: PRESENT.grade(folder, "fifteen"), 3)


def _similar(folder: Path, version: Labjudge = PRESENT) -> list[tuple[str, str]]:
    out = folder.with_name(f"{folder.name}-similar")
    version.run("similar", folder, "--lab", "fifteen", "--out", out)
    with (out / "similar.csv").open(encoding="utf-8-sig") as file:
        return [(row["student_a"], row["student_b"]) for row in csv.DictReader(file)]


def _write_varied(folder: Path, size: int) -> set[tuple[str, str]]:
    """A right answer with helpers of its own for each. The last students copy the first."""
    planted = {size - _COPIES + number: number for number in range(_COPIES)}
    folder.mkdir()
    for number in range(size):
        author = planted.get(number, number)
        text = f"# Student {number}\n{right(author)}{_helpers(random.Random(author))}"
        if author != number:
            text = text.replace("total", "acc").replace(
                "    return acc", "    # Done\n    return acc"
            )
            text = text.replace("acc = 0", "acc = len(items) - len(items)", 1)
        (folder / f"{number:05}.py").write_text(text)
    return {(f"{author:05}", f"{copier:05}") for copier, author in planted.items()}


def _helpers(draw: random.Random) -> str:
    def term() -> str:
        forms = (
            "item",
            "total",
            "len(items)",
            "items[{}]",
            "abs(item - {})",
            "min(item, {})",
            "{}",
        )
        return draw.choice(forms).format(draw.randrange(4))

    def expression() -> str:
        return f"{term()} {draw.choice(('+', '-', '*', '//', '%'))} {term()}"

    text = ""
    for number in range(4):
        text += f"\n\ndef helper{number}(items):\n    total = 0\n    for item in items:\n"
        for _ in range(2):
            text += f"        if {expression()} {draw.choice(('<', '>', '==', '!='))} {term()}:\n"
            text += f"            total += {expression()}\n"
        text += "    return total\n"
    return text
