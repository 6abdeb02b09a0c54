"""A handout against the course that it was made from: speed, size and feedback."""

import json
import statistics
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import against, measure
from benchmarks.feedback import checks
from benchmarks.measure import MISTAKES, PRESENT, ROOT, Labjudge, Row, Workload

EARLIER = "3e4da39"


def compare(work: Path) -> Iterator[Row]:
    old, present = against.export(EARLIER, work)
    makers = (partial(each.run, "handout", work / f"{each.name}-made") for each in (present, old))
    pair = measure.in_turn(next(makers), next(makers), 1)
    yield measure.faster(f"Making the handout of the three labs, against `{EARLIER}`", *pair, 4)
    handout = work / "handout"
    making = measure.seconds(partial(PRESENT.run, "handout", handout))
    size = sum(file.stat().st_size for file in handout.rglob("*") if file.is_file()) / 1e6
    figures = f"made in {making:.1f} s"
    yield Row("The handout of the three labs", figures, f"{size:.2f} MB", "2 MB", size < 2)
    for lab in MISTAKES:
        folder = ROOT / "reference" / lab
        wrong = sorted((ROOT / "tests/fixtures/unseen" / lab).glob("*.py"))
        yield _speed(f"a right `{lab}`", handout, [folder / "solution.py"] * 5, status=0)
        yield _speed(f"a wrong `{lab}`", handout, wrong, status=1)
    yield _feedback(handout)


def workloads(
    work: Path, _versions: Sequence[Labjudge], labs: Sequence[str] = ("fifteen",)
) -> Iterator[Workload]:
    def make(version: Labjudge) -> None:
        version.run("handout", work / version.name, *(f"--lab={lab}" for lab in labs))

    def at_home(version: Labjudge) -> Labjudge:
        return version._replace(course=work / version.name)

    yield measure.timed(f"Making the handout of `{'`, `'.join(labs)}`", make)
    for lab in labs:
        yield from checks(lab, at_home, " from the handout")


def _speed(what: str, handout: Path, files: list[Path], status: int) -> Row:
    def check(course: Path, file: Path) -> None:
        PRESENT._replace(course=course).check(file, status=status)

    times = [
        measure.in_turn(partial(check, handout, file), partial(check, ROOT, file), 1)
        for file in files
    ]
    ours, course = map(statistics.median, zip(*times, strict=True))
    return measure.faster(
        f"`check` of {what} from the handout, against the course", ours, course, 1
    )


def _feedback(handout: Path) -> Row:
    files = sorted((ROOT / "tests/fixtures/unseen").glob("*/*.py"))

    def feedback(course: Path, file: Path) -> dict[str, Any]:
        document = PRESENT._replace(course=course).check(file, "--json", status=1)
        return dict(json.loads(document)["results"][0])

    ours, course = (measure.on_all_cores(partial(feedback, c), files) for c in (handout, ROOT))
    same = sum(a["diagnosis"] == b["diagnosis"] for a, b in zip(ours, course, strict=True))
    cells = [
        statistics.median(
            sum(map(len, result["counterexample"]["args"][0]))
            for result in results
            if result["lab"] == "maze" and result["counterexample"]
        )
        for results in (ours, course)
    ]
    return Row(
        f"Feedback on {len(files)} wrong programs from the handout, against the course",
        f"median maze of {cells[0]:g} cells against {cells[1]:g}",
        f"the same hint, or none, for {same}",
    )
