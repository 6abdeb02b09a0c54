"""Spread work over processes, each with its own sandbox, and keep the results in order."""

import gc
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from multiprocessing.util import Finalize
from typing import Any, TypeVar

from judge.errors import JudgeFault
from judge.sandbox.cleanup import die_with_parent

Item = TypeVar("Item")
Done = TypeVar("Done")
Opener = Callable[[], AbstractContextManager[Callable[[Item], Done]]]

_LARGEST_CHUNK = 8
_work: Callable[[Any], Any]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def in_parallel(
    opener: Opener[Item, Done], items: Sequence[Item], jobs: int
) -> Iterator[Iterator[Done]]:
    """What is made of each item, in order.

    Each worker enters `opener()` once, and calls what it gives for one item after another.
    """
    if min(jobs, len(items)) <= 1:
        with opener() as work:
            yield map(work, items)
        return
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    gc.freeze()  # Or each worker's collections would copy every page that it inherits.
    workers = min(jobs, len(items))
    numbers = context.Value("i", 0) if workers == usable_cores() else None
    with ProcessPoolExecutor(workers, context, _open, (opener, numbers)) as pool:
        try:
            # Not `pool.map`, which cancels what is left. Before Python 3.12, the pool's thread
            # then fails on those futures as it learns that its workers were ended.
            yield _results(deque(pool.submit(_do, chunk) for chunk in _chunks(items, workers)))
        except BrokenExecutor as error:
            raise JudgeFault("system", {"detail": str(error)}) from error
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _results(futures: deque[Future[list[Done]]]) -> Iterator[Done]:
    while futures:
        yield from futures.popleft().result()


def _open(opener: Opener[Any, Any], numbers: Any) -> None:
    global _work
    die_with_parent()
    # A worker and its children take turns, so on one core none waits for another core to wake.
    if numbers is not None and sys.platform == "linux":
        with numbers.get_lock():
            os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[numbers.value]})
            numbers.value += 1
        with suppress(OSError):  # Nor does each reply of a batch break off the child's turn.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    resources = ExitStack()

    def stop(*_signal: object) -> None:
        try:
            resources.close()
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process decides.
    signal.signal(signal.SIGTERM, stop)
    Finalize(None, resources.close, exitpriority=0)
    _work = resources.enter_context(opener())


def _chunks(items: Sequence[Item], workers: int) -> Iterator[Sequence[Item]]:
    """The items in chunks, as each costs the main process a turn. The last are single items."""
    start = 0  # They shrink, so that all workers end together.
    while start < len(items):
        size = max(1, min(_LARGEST_CHUNK, (len(items) - start) // (workers * _LARGEST_CHUNK * 2)))
        yield items[start : start + size]
        start += size


def _do(chunk: Sequence[Any]) -> list[Any]:
    return [_work(item) for item in chunk]
