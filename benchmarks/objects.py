"""What a student costs in a lab of classes, against `fifteen`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.classes import grade_right, write_class
from benchmarks.measure import PRESENT, ROOT, Labjudge, Row, Workload, in_turn

_COURSE = ROOT / "examples" / "course"
_FEW, _MANY = 20, 220


def compare(work: Path) -> Iterator[Row]:
    """Two sizes of class, so that the cost of starting cancels out."""
    queue, times = PRESENT._replace(course=_COURSE), {}
    text = (_COURSE / "reference/queue/solution.py").read_text()
    for size in (_FEW, _MANY):
        ours, other = work / f"queue{size}", work / f"fifteen{size}"
        write_class(other, size)
        for number in range(size):
            (student := ours / f"{number:05}").mkdir(parents=True)
            (student / "bounded_queue.py").write_text(text.replace("items", f"items_{number}"))
        times[size] = in_turn(
            partial(grade_right, queue, ours, size, "queue"),
            partial(grade_right, PRESENT, other, size),
            3,
        )
    own, base = (
        1000 * (many - few) / (_MANY - _FEW) for few, many in zip(*times.values(), strict=True)
    )
    what = "One more student: 100 sequences of up to 30 calls, against `fifteen`"
    figures = f"{own:.1f} ms against {base:.1f} ms"
    yield Row(what, figures, f"{own / base:.2f}x the cost", "at most 2x", own <= 2 * base)


def workloads(work: Path, versions: Sequence[Labjudge]) -> Iterator[Workload]:
    """None, as an earlier version may have no classes."""
    return iter(())
