"""Measure and kill an unconfined process with its descendants, on any system."""

import os
import signal
import subprocess
import sys
import time
from collections import deque
from contextlib import suppress

import psutil

from judge.sandbox.model import Usage
from judge.sandbox.windows import under_wine

_AWAKE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
# Finding children means listing every process of the machine.
_SECONDS_BETWEEN_LISTINGS = 0.1
# Only Linux tells a sleeper from one that waits for a core. Elsewhere a process is asleep if it
# got almost none of a recent window, which outlasts a busy machine's usual stalls.
_WINDOW_SECONDS, _WAKING_SHARE = 1, 0.05


class ProcessTree:
    """A process and those of its descendants that have been seen."""

    def __init__(self, pid: int) -> None:
        self._members: set[psutil.Process] = set()
        with suppress(psutil.Error):  # On Windows, one that has already ended cannot be opened.
            self._members.add(psutil.Process(pid))
        self._root = next(iter(self._members), None)
        self._seconds: dict[int, float] = {}
        self._peak = 0
        self._listed_at = time.monotonic()
        self._samples = deque([(self._listed_at, 0.0)])

    def cpu(self) -> float:
        """CPU seconds so far. A member that has ended counts for what it was last seen to use."""
        for member in self._members:
            with suppress(psutil.Error):
                for who, seconds in _cpu_seconds(member).items():
                    self._seconds[who] = max(seconds, self._seconds.get(who, 0))
        return sum(self._seconds.values())

    def usage(self, cpu: float) -> Usage:
        now = time.monotonic()
        if self._root and now - self._listed_at > _SECONDS_BETWEEN_LISTINGS:
            self._listed_at = now
            with suppress(psutil.Error):
                self._members.update(self._root.children(recursive=True))
        memory = threads = 0
        for member in self._members:
            with suppress(psutil.Error):
                held = member.memory_info()
                memory += held.rss
                self._peak = max(self._peak, memory, getattr(held, "peak_wset", 0))
                threads += member.num_threads()
        self._samples.append((now, cpu))
        while now - self._samples[1][0] > _WINDOW_SECONDS:
            self._samples.popleft()
        return Usage(self._peak, threads, self._is_asleep())

    def mark_awake(self, cpu: float) -> None:
        """Forget its idle time when it is given work, since waiting for work is not sleep."""
        self._samples = deque([(time.monotonic(), cpu)])

    def kill(self) -> None:
        for member in self._members:
            with suppress(psutil.Error):
                member.kill()

    def _is_asleep(self) -> bool:
        now, cpu = self._samples[-1]
        if not psutil.LINUX:
            then, before = self._samples[0]
            return now - then > _WINDOW_SECONDS and cpu - before < _WAKING_SHARE * (now - then)
        for member in self._members:
            with suppress(psutil.Error):
                if any(psutil.Process(each.id).status() in _AWAKE for each in member.threads()):
                    return False
        return cpu <= self._samples[-2][1]


def _cpu_seconds(member: psutil.Process) -> dict[int, float]:
    if under_wine():  # Asked about any process, Wine 8 gives the times of the one that asks.
        return {each.id: each.user_time + each.system_time for each in member.threads()}
    return {member.pid: sum(member.cpu_times()[:2])}


if sys.platform == "win32":
    from judge.sandbox.windows import TreeKiller as TreeKiller

else:
    # The reads end when the judge does, however it ends. The last line names the living groups.
    _WATCH = 'while read line; do last=$line; done; [ -z "$last" ] || kill -s KILL -- $last'

    class TreeKiller:
        """Kills process groups: on request, or through a watcher if the judge dies first."""

        def __init__(self) -> None:
            self._groups: set[int] = set()
            self._watcher = subprocess.Popen(
                ["/bin/sh", "-c", _WATCH, "labjudge-killer"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

        def add(self, pid: int) -> None:
            self._groups.add(pid)
            self._update_watcher()

        def kill(self, pid: int) -> None:
            if pid in self._groups:
                with suppress(OSError):
                    os.killpg(pid, signal.SIGKILL)
                self._groups.remove(pid)
                self._update_watcher()

        def close(self) -> None:
            for pid in list(self._groups):
                self.kill(pid)
            with self._watcher:
                self._watcher.kill()

        def _update_watcher(self) -> None:
            assert self._watcher.stdin
            with suppress(OSError):
                self._watcher.stdin.write(b"".join(b" -%d" % pid for pid in self._groups) + b"\n")
