"""The website: a whole room at once, one student alone, and one worker against two."""

import os
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import psycopg

from benchmarks.classes import right, write_class, wrong
from benchmarks.measure import Row, grade, labjudge, run, seconds
from benchmarks.room import Page, Site
from benchmarks.services import Postgres, Redis, Running, until

RUSH_SECONDS = 10
_BACKLOG = """\
from pathlib import Path
opening = Opening.objects.get()
for user in User.objects.filter(role="student"):
    receive(user, opening, "lab7.py", Path({folder!r}, user.username, "lab7.py").read_bytes())
print(0)
"""


def compare(work: Path, size: int = 300) -> Iterator[Row]:
    files = [each / "lab7.py" for each in write_class(work / "class", size, third_wrong=True)]
    scores = grade(work / "class", "fifteen")
    batch = seconds(lambda: grade(work / "class", "fifteen"), runs=3)
    with Site(work / "rush", size) as site:
        yield from _rush(site, files, scores, batch)
    with Site(work / "idle", 2) as site:
        yield from _alone(site, work)
    with Postgres() as postgres, Redis() as redis:
        one, two = (_drain(work, count, scores, postgres, redis) for count in (1, 2))
    yield Row(
        f"{size} waiting files, PostgreSQL and Redis: two one-core workers against one",
        f"{two:.0f} against {one:.0f} a second",
        f"{two / one:.2f}x faster",
    )


def _rush(site: Site, files: list[Path], scores: list[float], batch: float) -> Iterator[Row]:
    pages = [Page(site, number) for number in range(len(files))]
    start, before = time.monotonic() + 2, _cpu_seconds(site)

    def student(number: int) -> float:
        pages[number].idle_until(start + RUSH_SECONDS * number / len(pages))
        return seconds(lambda: pages[number].submit(files[number].read_text()))

    with ThreadPoolExecutor(len(pages)) as pool:
        waits = list(pool.map(student, range(len(pages))))
    last, allowed = time.monotonic() - start, 3 * batch + RUSH_SECONDS
    cpu = 1000 * (_cpu_seconds(site) - before) / len(pages)
    _require(site.scores(), scores)
    yield Row(
        f"{len(pages)} students submit in {RUSH_SECONDS} s, a third wrong: the last result shown",
        f"{last:.1f} s; `grade` takes {batch:.1f} s",
        "no error, none lost",
        f"{allowed:.1f} s",
        last <= allowed,
    )
    yield Row(
        "the same: a student's wait, and the site's CPU time for each submission",
        f"median {statistics.median(waits):.1f} s, longest {max(waits):.1f} s",
        f"{cpu:.0f} ms",
    )


def _alone(site: Site, work: Path) -> Iterator[Row]:
    file = work / "lab7.py"
    for number, (name, make, status) in enumerate((("right", right, 0), ("wrong", wrong, 1))):
        page, ours, checks = Page(site, number), [], []
        for version in range(9):
            file.write_text(make(version))
            checks.append(seconds(partial(run, labjudge("check", file), None, status)))
            ours.append(seconds(partial(page.submit, make(version))))
        site_time, check_time = statistics.median(ours), statistics.median(checks)
        yield Row(
            f"an idle website, a {name} file: submit to result shown, against `check`",
            f"{site_time:.2f} s against {check_time:.2f} s",
            f"{site_time / check_time:.2f}x as long",
            "2x",
            site_time <= 2 * check_time,
        )
    _require([score == 10 for score in site.scores()], [True] * 9 + [False] * 9)


def _drain(work: Path, count: int, scores: list[float], postgres: Postgres, redis: Redis) -> float:
    """Results a second. Each worker is kept to a core of its own, to stand for a machine."""
    database = postgres.new_database()
    urls = {"LABJUDGE_DATABASE_URL": database, "LABJUDGE_QUEUE_URL": redis.url}
    worker = [sys.executable, "-m", "judge", "worker", "--lang=en"]
    cores = sorted(os.sched_getaffinity(0))
    with ExitStack() as stack:
        site = stack.enter_context(Site(work / f"{count}", len(scores), "--no-worker", **urls))
        site.ask(_BACKLOG.format(folder=str(work / "class")))

        def start(number: int) -> Running:
            pinned = ["taskset", "--cpu-list", str(cores[number % len(cores)]), *worker]
            return stack.enter_context(Running(pinned, "Ctrl-C", env=os.environ | urls, cwd=work))

        with ThreadPoolExecutor(count) as pool:
            list(pool.map(start, range(count)))
        sql = stack.enter_context(psycopg.connect(database, autocommit=True)).execute
        until(lambda: not sql("SELECT FROM labjudge_submission WHERE state != 'done'").rowcount)
        times = sorted(row[0] for row in sql("SELECT graded_at FROM labjudge_submission"))
        _require(site.scores(), scores)
    return float((len(times) - 1) / (times[-1] - times[0]).total_seconds())


def _cpu_seconds(site: Site) -> float:
    top = psutil.Process(site.process.pid)
    return sum(sum(each.cpu_times()[:4]) for each in (top, *top.children(recursive=True)))


def _require(found: object, wanted: object) -> None:
    if found != wanted:
        raise RuntimeError(f"The website's scores are {found}, and not {wanted}.")
