"""Tell from outside whether a process is waiting for input."""

import os
import sys
import time

_READS = (b"pipe_read", b"pipe_wait")
_POLLS = (b"ep_poll", b"epoll", b"do_sys_poll", b"poll_schedule", b"do_select")
_IDLE_SECONDS = 0.08
"""Longer than a step of Windows' CPU clock, and than a usual wait for a core."""


class WaitWatcher:
    """Watches one process whose stdin is a pipe.

    Linux names the kernel function in which each thread sleeps. Where it does not, a process
    is taken to wait once it has used no CPU for a while.
    """

    def __init__(self, pid: int) -> None:
        self._tasks = f"/proc/{pid}/task"
        self._main = self._reader = str(pid)
        self.lag = 0.0
        """How long the last wait had to go on to be taken for one."""
        self._idle: tuple[float, float] | None = None

    def is_waiting(self, pipe: int, cpu: float) -> bool:
        """`pipe` is our end, to which all that there is to send has been written."""
        if sys.platform == "linux":
            if _unread(pipe):
                return False
            if (known := self._by_kernel()) is not None:
                self._idle, self.lag = None, 0
                return known
        now = time.monotonic()
        if self._idle is None or self._idle[0] != cpu:
            self._idle = cpu, now
        if waited := now - self._idle[1] > _IDLE_SECONDS:
            self.lag, self._idle = now - self._idle[1], None
        return waited

    def _by_kernel(self) -> bool | None:
        if any(name in self._read(self._reader, "wchan") for name in _READS):
            return True
        try:
            places = {task: self._read(task, "wchan") for task in os.listdir(self._tasks)}
        except OSError:
            return None
        for task, place in places.items():
            if any(name in place for name in _READS):
                self._reader = task
                return True
        if any(self._read(task, "stat").rpartition(b") ")[2][:1] in b"RD" for task in places):
            return False
        if all(place in (b"", b"0") for place in places.values()):
            return None
        # An event loop, such as Node's, waits for input and its timers in one call.
        return any(name in places.get(self._main, b"") for name in _POLLS)

    def _read(self, task: str, name: str) -> bytes:
        try:
            with open(f"{self._tasks}/{task}/{name}", "rb", buffering=0) as file:
                return file.read(1024)
        except OSError:
            return b""


def _unread(pipe: int) -> int:
    import fcntl
    import termios

    return int.from_bytes(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)), sys.byteorder)
