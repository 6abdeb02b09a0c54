"""What the counterexample, the diagnosis and the pictures cost, and how small the mazes get."""

import json
import statistics
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from shutil import copytree, ignore_patterns

from benchmarks import measure
from benchmarks.classes import write_class
from benchmarks.measure import ROOT, Row, run

STUDENTS = 300


def compare(work: Path) -> Iterator[Row]:
    # The same course without the hooks from which feedback comes.
    bare = work / "bare"
    copytree(ROOT / "testcases", bare / "testcases")
    copytree(
        ROOT / "reference",
        bare / "reference",
        ignore=ignore_patterns("mistakes", "smaller.py", "picture.py"),
    )
    for lab in ("fifteen", "maze", "hanoi"):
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
        lambda: measure.grade(work / "mixed", "fifteen"),
        lambda: measure.grade(work / "right", "fifteen"),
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


def _added_seconds(lab: str, bare: Path) -> Iterator[float]:
    for file in sorted((ROOT / "reference" / lab / "mistakes").glob("*.py")):
        argv = measure.labjudge("check", file)
        without = [
            sys.executable,
            "-m",
            "judge",
            "check",
            file,
            "--course",
            bare,
            "--seed",
            measure.SEED,
        ]
        if "time_limit" not in run([*argv, "--json"], status=1):
            yield measure.seconds(partial(run, argv, status=1)) - measure.seconds(
                partial(run, without, status=1)
            )


def _maze_sizes() -> Row:
    files = [
        *(ROOT / "reference/maze/mistakes").glob("*.py"),
        *(ROOT / "tests/fixtures/unseen/maze").glob("*.py"),
    ]
    documents = measure.on_all_cores(
        lambda file: run(measure.labjudge("check", file, "--json"), status=1), files
    )
    examples = [json.loads(document)["results"][0]["counterexample"] for document in documents]
    cells = [sum(map(len, example["args"][0])) for example in examples if example]
    median = statistics.median(cells)
    figures = f"found for {len(cells)} of {len(files)} wrong programs; largest {max(cells)} cells"
    return Row(
        "Size of a `maze` counterexample", figures, f"median {median:g} cells", "12", median <= 12
    )
