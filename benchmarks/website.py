"""The website: a whole room at once, and one student alone."""

import statistics
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.against import RELEASE, export
from benchmarks.classes import write_class
from benchmarks.measure import PRESENT, Labjudge, Row, Workload, seconds
from benchmarks.room import Site

STUDENTS_A_SECOND = 30
_FIRST = {"right": 1, "wrong": 0}
"""The first such student of a class. Every third from there is alike."""


class _Rush(NamedTuple):
    what: str
    last: float
    """The seconds from the first submission until the last result is shown, with its hints."""
    waits: list[float]
    """Each student's, for the score."""
    cpu_seconds: float
    """Of the site, for each submission."""


def compare(work: Path, size: int = 300) -> Iterator[Row]:
    write_class(work / "class", size, third_wrong=True)
    batch = seconds(lambda: PRESENT.grade(work / "class", "fifteen"), runs=3)
    with Site(PRESENT, work / "rush", work / "class") as site:
        rush = _rush(site)
    allowed = 3 * batch + size / STUDENTS_A_SECOND
    yield Row(
        f"{rush.what}: the last result shown",
        f"{rush.last:.1f} s; `grade` takes {batch:.1f} s",
        "no error, none lost",
        f"{allowed:.1f} s",
        rush.last <= allowed,
    )
    with Site(export(RELEASE, work / "versions")[0], work / "released", work / "class") as site:
        before = _rush(site)
    ours, theirs = statistics.median(rush.waits), statistics.median(before.waits)
    yield Row(
        "the same: the median wait for the score, against release 0.2",
        f"{ours:.1f} s against {theirs:.1f} s; longest {max(rush.waits):.1f} s",
        f"{theirs / ours:.1f}x shorter",
        "6x",
        theirs >= 6 * ours,
    )
    yield Row(
        "the same: the site's CPU time for each submission, hints included",
        f"{1000 * rush.cpu_seconds:.0f} ms against {1000 * before.cpu_seconds:.0f} ms",
        f"{rush.cpu_seconds / before.cpu_seconds:.2f}x as much",
    )
    write_class(work / "few", 27, third_wrong=True)
    with Site(PRESENT, work / "idle", work / "few") as site:
        yield from (_against_check(site, kind) for kind in _FIRST)


def workloads(work: Path, versions: Sequence[Labjudge], size: int = 30) -> Iterator[Workload]:
    def alone(kind: str, version: Labjudge, pair: int) -> dict[str, float]:
        # The page's own pauses would round the time up to the next of a few steps.
        wait = _alone(sites[version], _FIRST[kind] + 3 * pair, every=0.02)
        return {f"An idle website, a {kind} file: submit to result ready": wait}

    def room(version: Labjudge, _pair: int) -> dict[str, float]:
        rush = _rush(sites[version])
        return {
            f"{rush.what}: the last result shown": rush.last,
            "the same: the site's CPU time for each submission": rush.cpu_seconds,
        }

    write_class(work / "class", size, third_wrong=True)
    with ExitStack() as stack:
        sites = {v: stack.enter_context(Site(v, work / v.name, work / "class")) for v in versions}
        yield Workload(room)
        yield from (Workload(partial(alone, kind), pairs=8) for kind in _FIRST)


def _rush(site: Site) -> _Rush:
    size = len(site.pages)
    start, before = time.monotonic() + size / 150, _cpu_seconds(site)  # Once all threads run.

    def student(number: int) -> float:
        site.pages[number].idle_until(start + number / STUDENTS_A_SECOND)
        wait = seconds(site.pages[number].submit)
        site.pages[number].wait_for_hints()
        return wait

    with ThreadPoolExecutor(size) as pool:
        waits = list(pool.map(student, range(size)))
    last, cpu = time.monotonic() - start, _cpu_seconds(site) - before
    site.require_scores()
    what = f"{size} students submit in {size / STUDENTS_A_SECOND:g} s, a third wrong"
    return _Rush(what, last, waits, cpu / size)


def _alone(site: Site, student: int, every: float | None = None) -> float:
    wait = seconds(partial(site.pages[student].submit, every))
    wait += seconds(partial(site.pages[student].wait_for_hints, every))
    site.require_scores([student])
    return wait


def _against_check(site: Site, kind: str) -> Row:
    ours, checks = [], []
    for student in range(_FIRST[kind], len(site.pages), 3):
        file = site.pages[student].file
        checks.append(seconds(partial(PRESENT.check, file, status=int(kind == "wrong"))))
        ours.append(_alone(site, student))
    site_time, check_time = statistics.median(ours), statistics.median(checks)
    return Row(
        f"an idle website, a {kind} file: submit to result shown, against `check`",
        f"{site_time:.2f} s against {check_time:.2f} s",
        f"{site_time / check_time:.2f}x as long",
        "2x",
        site_time <= 2 * check_time,
    )


def _cpu_seconds(site: Site) -> float:
    top = psutil.Process(site.process.pid)
    return sum(sum(each.cpu_times()[:4]) for each in (top, *top.children(recursive=True)))
