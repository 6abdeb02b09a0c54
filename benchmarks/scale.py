"""A class ten times the size, and programs that never end."""

import resource
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks import measure
from benchmarks.classes import write_class
from benchmarks.measure import Row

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
        costs = {lab: _endless(work / f"{name}-{lab}", lab, statement) for lab in _FUNCTIONS}
        figures = ", ".join(f"{lab} {cost:.1f} s" for lab, cost in costs.items())
        worst = max(costs.values())
        yield Row(f"A program that {name} for ever", figures, f"{worst:.1f} s", "15 s", worst <= 15)


def time_and_memory(folder: Path) -> tuple[float, float]:
    argv = measure.labjudge("grade", folder, "--lab", "fifteen", "--out", measure.new_out(folder))
    start, peak = time.perf_counter(), 0
    judge = psutil.Popen(argv, stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.TimeoutExpired):
            assert judge.wait(0.2) == 0
            return time.perf_counter() - start, peak / 2**20
        resident = 0
        with suppress(psutil.Error):
            for process in (judge, *judge.children(recursive=True)):
                with suppress(psutil.Error):
                    resident += process.memory_info().rss
        peak = max(peak, resident)


def _endless(folder: Path, lab: str, statement: str) -> float:
    """The whole command's wall-clock or CPU time, whichever is more."""
    folder.mkdir()
    functions = (f"def {name}(*args):\n    {statement}\n" for name in _FUNCTIONS[lab])
    (folder / "endless.py").write_text("import time\n" + "".join(functions))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall = measure.seconds(lambda: measure.grade(folder, lab))
    return max(wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
