"""A backlog on PostgreSQL and Redis, graded by one worker and by two."""

import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks.classes import write_class
from benchmarks.measure import PRESENT, Labjudge, Row, Workload
from benchmarks.room import Site
from benchmarks.services import Postgres, Redis, Running

_WHAT = "{} waiting files, PostgreSQL and Redis: two one-core workers"


def compare(work: Path, size: int = 300) -> Iterator[Row]:
    write_class(work / "class", size, third_wrong=True)
    one, two = ((size - 1) / _drain(PRESENT, work, count) for count in (1, 2))
    yield Row(
        f"{_WHAT.format(size)} against one",
        f"{two:.0f} against {one:.0f} a second",
        f"{two / one:.2f}x faster",
    )


def workloads(work: Path, _versions: Sequence[Labjudge], size: int = 100) -> Iterator[Workload]:
    write_class(work / "class", size, third_wrong=True)
    yield Workload(lambda version, _pair: {_WHAT.format(size): _drain(version, work, 2)})


def _drain(version: Labjudge, work: Path, count: int) -> float:
    """The seconds from the first result to the last.

    Each worker is kept to a core of its own, to stand for a machine.
    """
    cores = sorted(os.sched_getaffinity(0))
    with Postgres() as postgres, Redis() as redis, ExitStack() as stack:
        urls = {"LABJUDGE_DATABASE_URL": postgres.new_database(), "LABJUDGE_QUEUE_URL": redis.url}
        data = Path(tempfile.mkdtemp(dir=work))
        site = stack.enter_context(Site(version, data, work / "class", "--no-worker", **urls))
        for page in site.pages:
            page.send()

        def start(number: int) -> Running:
            pin = ["taskset", "--cpu-list", str(cores[number % len(cores)])]
            argv = [*pin, *version.argv("worker", "--lang=en")]
            variables = os.environ | version.variables | urls
            return stack.enter_context(Running(argv, "Ctrl-C", env=variables, cwd=work))

        with ThreadPoolExecutor(count) as pool:
            list(pool.map(start, range(count)))
        site.pages[0].wait(every=0.05)
        first = time.monotonic()
        # Asking costs the workers CPU time, so only those that may end last are asked meanwhile.
        for page in reversed(site.pages[-2 * count :]):
            page.wait(every=0.2)
        last = time.monotonic()
        site.require_scores()
    return last - first
