"""A class ten times the size, and all else that takes long."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import downloads, handout, regrade, rivals, similar
from benchmarks.classes import write_class
from benchmarks.measure import Labjudge, Row, Workload, time_and_memory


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


def workloads(work: Path, versions: Sequence[Labjudge]) -> Iterator[Workload]:
    for group in (rivals, downloads, regrade, similar):
        (folder := work / group.__name__).mkdir()
        yield from group.workloads(folder, versions, size=3000)
    yield from handout.workloads(work, versions, labs=("maze", "hanoi"))
