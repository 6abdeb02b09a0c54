"""What a program that does not end costs, in CPU limits: every lab here has one of 1 s."""

import resource
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks import measure
from benchmarks.measure import PRESENT, Labjudge, Row, Workload

_FUNCTIONS = {
    "fifteen": ["isBoardLegal"],
    "maze": ["findShortestWay"],
    "hanoi": ["hanoi", "minMoves"],
}
# For our purposes a minute is for ever.
_LOOP, _SLEEP = "while time.process_time() < 60: pass", "time.sleep(60)"
_CASES = 100
_BANK = """\
format: 1
functions:
  summed: {params: {xs: "list[int]"}, returns: int}
limits: {cpu_seconds: 1}
cases:
"""


def compare(work: Path) -> Iterator[Row]:
    large = PRESENT._replace(course=_write_course(work / "course"))
    costs = {lab: _cost(PRESENT, work, lab, names, _LOOP) for lab, names in _FUNCTIONS.items()}
    costs[f"{_CASES} cases"] = _cost(large, work, "summed", ["summed"], _LOOP)
    yield _row("A program that never ends", costs, 5)
    seldom = f"if not args[0]: return 0\n    {_LOOP}"
    costs = {f"{_CASES} cases": _cost(large, work, "summed", ["summed"], seldom, score=1)}
    yield _row("A program that ends only on the empty list", costs, 20)
    costs = {"fifteen": _cost(PRESENT, work, "fifteen", _FUNCTIONS["fifteen"], _SLEEP)}
    yield _row("A program that sleeps for ever, with a sleep limit of 3 s", costs, 8)


def workloads(work: Path, _versions: Sequence[Labjudge]) -> Iterator[Workload]:
    def looping(version: Labjudge, _pair: int) -> dict[str, float]:
        cost = _cost(version, work, "fifteen", _FUNCTIONS["fifteen"], _LOOP)
        return {"A program that never ends on `fifteen`": cost}

    yield Workload(looping)


def _row(what: str, costs: dict[str, float], most: int) -> Row:
    figures = ", ".join(f"{lab} {cost:.1f} s" for lab, cost in costs.items())
    worst = max(costs.values())
    return Row(what, figures, f"{worst:.1f} CPU limits", str(most), worst <= most)


def _write_course(folder: Path) -> Path:
    """A lab whose every case is visible, with the empty list in the middle."""
    lists = ([*range(abs(number - _CASES // 2))] for number in range(_CASES))
    cases = (f"  - {{args: [{xs}], expected: {sum(xs)}, visible: true}}\n" for xs in lists)
    (folder / "testcases").mkdir(parents=True)
    (folder / "testcases/summed.yaml").write_text(_BANK + "".join(cases))
    (folder / "reference/summed").mkdir(parents=True)
    (folder / "reference/summed/solution.py").write_text("def summed(xs):\n    return sum(xs)\n")
    return folder


def _cost(
    version: Labjudge, work: Path, lab: str, functions: Iterable[str], body: str, score: int = 0
) -> float:
    """The whole command's wall-clock or CPU time, whichever is more."""
    (folder := work / "endless").mkdir(exist_ok=True)
    definitions = (f"def {name}(*args):\n    {body}\n" for name in functions)
    (folder / "endless.py").write_text("import time\n" + "".join(definitions))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall = measure.seconds(lambda: measure.require(version.grade(folder, lab), [score]))
    return max(wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
