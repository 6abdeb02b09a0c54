"""What the counterexample, the diagnosis and the pictures cost, and how small the mazes get."""

import json
import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import measure
from benchmarks.classes import write_class
from benchmarks.measure import MISTAKES, PRESENT, ROOT, Labjudge, Row, Workload, timed

STUDENTS = 300


def compare(work: Path) -> Iterator[Row]:
    # The same course without the hooks from which feedback comes.
    course = measure.copy_course(work / "bare", without=("mistakes", "smaller.py", "picture.py"))
    bare = PRESENT._replace(course=course)
    for lab in MISTAKES:
        added = statistics.median(_added_seconds(lab, bare))
        what = f"Feedback in `check` on `{lab}`"
        yield Row(
            what,
            "median over the known mistakes that end",
            f"+{added:.2f} s",
            "0.5 s",
            added <= 0.5,
        )
    yield _maze_sizes()
    write_class(work / "right", STUDENTS)
    write_class(work / "mixed", STUDENTS, third_wrong=True)
    mixed, right = measure.in_turn(
        lambda: PRESENT.grade(work / "mixed", "fifteen"),
        lambda: PRESENT.grade(work / "right", "fifteen"),
        3,
    )
    what = f"{STUDENTS} students of whom a third are wrong, against all right"
    yield Row(
        what,
        f"{mixed:.2f} s against {right:.2f} s",
        f"{mixed / right:.2f}x",
        "2x",
        mixed <= 2 * right,
    )


def workloads(work: Path, _versions: Sequence[Labjudge], size: int = 100) -> Iterator[Workload]:
    for lab in MISTAKES:
        yield from checks(lab, lambda version: version)
    write_class(work / "mixed", size, third_wrong=True)

    def grade(version: Labjudge) -> None:
        scores = version.grade(work / "mixed", "fifteen")
        assert [score < 10 for score in scores] == [number % 3 == 0 for number in range(size)]

    yield timed(f"{size} students of whom a third are wrong", grade)


def checks(lab: str, on: Callable[[Labjudge], Labjudge], where: str = "") -> Iterator[Workload]:
    """`check` of a right and of a wrong file. `on` may give a version another course."""

    def check(file: Path, status: int, version: Labjudge) -> None:
        on(version).check(ROOT / "reference" / lab / file, status=status)

    right, wrong = Path("solution.py"), Path("mistakes", f"{MISTAKES[lab]}.py")
    yield timed(f"`check` of a right `{lab}`{where}", partial(check, right, 0), pairs=6)
    yield timed(f"`check` of a wrong `{lab}`{where}", partial(check, wrong, 1), pairs=6)


def _added_seconds(lab: str, bare: Labjudge) -> Iterator[float]:
    for file in sorted((ROOT / "reference" / lab / "mistakes").glob("*.py")):
        if "time_limit" not in PRESENT.check(file, "--json", status=1):
            full, without = measure.in_turn(
                partial(PRESENT.check, file, status=1), partial(bare.check, file, status=1), 1
            )
            yield full - without


def _maze_sizes() -> Row:
    files = [
        *(ROOT / "reference/maze/mistakes").glob("*.py"),
        *(ROOT / "tests/fixtures/unseen/maze").glob("*.py"),
    ]
    documents = measure.on_all_cores(lambda file: PRESENT.check(file, "--json", status=1), files)
    examples = [json.loads(document)["results"][0]["counterexample"] for document in documents]
    cells = [sum(map(len, example["args"][0])) for example in examples if example]
    median = statistics.median(cells)
    figures = f"found for {len(cells)} of {len(files)} wrong programs; largest {max(cells)} cells"
    return Row(
        "Size of a `maze` counterexample", figures, f"median {median:g} cells", "12", median <= 12
    )
