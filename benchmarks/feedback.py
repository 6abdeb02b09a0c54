"""What the feedback on a wrong program costs, and how small the mazes get."""

import json
import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import measure
from benchmarks.classes import write_class
from benchmarks.measure import MISTAKES, PRESENT, ROOT, Labjudge, Row, Workload, timed

STUDENTS = 300
_HOOKS = ("mistakes", "smaller.py", "picture.py")


def compare(work: Path) -> Iterator[Row]:
    # The same course without the hooks from which some feedback comes.
    course = measure.copy_course(work / "bare", without=_HOOKS)
    bare = PRESENT._replace(course=course)
    yield _maze_sizes()
    yield from map(partial(_wrong_against_right, bare), MISTAKES)
    yield from _class_with_feedback(work, {"with hooks": PRESENT, "without hooks": bare})


def _wrong_against_right(bare: Labjudge, lab: str) -> Row:
    """On the course without hooks, where all the feedback has to be searched for."""
    folder = ROOT / "reference" / lab
    wrong, right = measure.in_turn(
        partial(bare.check, folder / "mistakes" / f"{MISTAKES[lab]}.py", status=1),
        partial(bare.check, folder / "solution.py"),
        3,
    )
    return _at_most(4, f"`check` on a wrong `{lab}`, against a right one", wrong, right)


def _class_with_feedback(work: Path, hooks: dict[str, Labjudge]) -> Iterator[Row]:
    course = measure.copy_course(work / "quiet", without=_HOOKS)
    with (course / "testcases/fifteen.yaml").open("a", encoding="utf-8") as bank:
        bank.write("\nfeedback: false\n")
    write_class(work / "mixed", STUDENTS, third_wrong=True)
    for which, version in hooks.items():
        full, without = measure.in_turn(
            partial(version.grade, work / "mixed", "fifteen"),
            partial(PRESENT._replace(course=course).grade, work / "mixed", "fifteen"),
            3,
        )
        what = f"{STUDENTS} students, a third wrong, {which}, against no feedback at all"
        yield _at_most(3, what, full, without)


def _at_most(times: int, what: str, ours: float, baseline: float) -> Row:
    figures = f"{ours:.2f} s against {baseline:.2f} s"
    return Row(what, figures, f"{ours / baseline:.2f}x", f"{times}x", ours <= times * baseline)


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
