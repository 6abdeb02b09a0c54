"""A class ten times the size, programs that never end, and all else that takes long."""

import resource
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import downloads, handout, measure, regrade, rivals, similar
from benchmarks.classes import write_class
from benchmarks.measure import PRESENT, Labjudge, Row, Workload, time_and_memory

_FUNCTIONS = {
    "fifteen": ["isBoardLegal"],
    "maze": ["findShortestWay"],
    "hanoi": ["hanoi", "minMoves"],
}
# For our purposes a minute is for ever.
_ENDLESS = {"loops": "while time.process_time() < 60: pass", "sleeps": "time.sleep(60)"}


def compare(work: Path) -> Iterator[Row]:
    write_class(work / "300", 300)
    write_class(work / "3000", 3000)
    small, _ = time_and_memory(work / "300")
    large, peak_mb = time_and_memory(work / "3000")
    figures = f"{large:.1f} s against {small:.1f} s"
    yield Row(
        "3,000 students against 300", figures, f"{large / small:.1f}x", "11x", large <= 11 * small
    )
    what = "Memory for 3,000: all processes' resident sets"
    yield Row(what, "sampled every 0.2 s", f"{peak_mb:.0f} MB", "300 MB", peak_mb < 300)
    for name, statement in _ENDLESS.items():
        costs = {lab: _endless(PRESENT, work, lab, statement) for lab in _FUNCTIONS}
        figures = ", ".join(f"{lab} {cost:.1f} s" for lab, cost in costs.items())
        worst = max(costs.values())
        yield Row(f"A program that {name} for ever", figures, f"{worst:.1f} s", "15 s", worst <= 15)


def workloads(work: Path, versions: Sequence[Labjudge]) -> Iterator[Workload]:
    for group in (rivals, downloads, regrade, similar):
        (folder := work / group.__name__).mkdir()
        yield from group.workloads(folder, versions, size=3000)
    yield from handout.workloads(work, versions, labs=("maze", "hanoi"))

    def endless(name: str, version: Labjudge, _pair: int) -> dict[str, float]:
        cost = _endless(version, work, "fifteen", _ENDLESS[name])
        return {f"A program that {name} for ever on `fifteen`": cost}

    yield from (Workload(partial(endless, name)) for name in _ENDLESS)


def _endless(version: Labjudge, work: Path, lab: str, statement: str) -> float:
    """The whole command's wall-clock or CPU time, whichever is more."""
    (folder := work / "endless").mkdir(exist_ok=True)
    functions = (f"def {name}(*args):\n    {statement}\n" for name in _FUNCTIONS[lab])
    (folder / "endless.py").write_text("import time\n" + "".join(functions))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall = measure.seconds(lambda: measure.require(version.grade(folder, lab), [0]))
    return max(wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
