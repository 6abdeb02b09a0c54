"""Interrupt a hook that does not end."""

import _signal  # type: ignore[import-not-found]
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_BETWEEN_RINGS = 0.1

_deadlines: dict[int, float] = {}
"""By thread."""
_ringing = threading.Lock()
_watcher: threading.Thread | None = None


class TookTooLong(BaseException):
    """Not an Exception, so that the hook's own `except Exception` lets it pass."""


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """Raise TookTooLong in the block after `seconds`, and again until it is left."""
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        # `signal.signal` takes ten times as long, and a draw calls its hooks thousands of times.
        previous = _signal.signal(signal.SIGALRM, _ring)
        timer = signal.setitimer(signal.ITIMER_REAL, seconds, _BETWEEN_RINGS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            _signal.signal(signal.SIGALRM, previous)
    else:
        with _by_thread(seconds):
            yield


def _ring(*_given: object) -> None:
    raise TookTooLong


@contextmanager
def _by_thread(seconds: float) -> Iterator[None]:
    """For Windows and for threads. It stops a loop, but waits for a blocking call to return."""
    global _watcher
    thread = threading.get_ident()
    with _ringing:
        outer = _deadlines.get(thread, 0)
        _deadlines[thread] = time.monotonic() + seconds
        if not (_watcher and _watcher.is_alive()):
            _watcher = threading.Thread(target=_watch, daemon=True)
            _watcher.start()
    try:
        try:
            yield
        finally:
            _disarm(thread, outer)
    finally:
        _disarm(thread, outer)  # A last ring may have cut the first one short.


def _disarm(thread: int, outer: float) -> None:
    with _ringing:
        _deadlines.pop(thread, None)
        if outer:
            _deadlines[thread] = outer


def _watch() -> None:
    """One thread serves every alarm, since a draw calls its hooks thousands of times."""
    global _watcher
    from ctypes import c_ulong, py_object, pythonapi

    while True:
        time.sleep(_BETWEEN_RINGS)
        with _ringing:
            if not _deadlines:
                _watcher = None
                return
            for thread, deadline in _deadlines.items():
                if time.monotonic() > deadline:
                    pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread), py_object(TookTooLong))
