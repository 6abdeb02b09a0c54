"""Measure a process and its descendants with what every system tells."""

import time
from collections import deque
from contextlib import suppress

import psutil

from judge.sandbox.model import Usage
from judge.sandbox.windows import under_wine

_AWAKE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
# Finding children means listing every process of the machine.
_BETWEEN_CENSUSES = 0.1
# Only Linux tells a sleeper from one that waits for a core. Elsewhere a process is asleep if it
# got almost none of a recent stretch, which outlasts a busy machine's usual stalls.
_STRETCH, _WAKING_SHARE = 1, 0.05


class Family:
    def __init__(self, pid: int) -> None:
        self._members: set[psutil.Process] = set()
        with suppress(psutil.Error):  # On Windows, one that has already ended cannot be opened.
            self._members.add(psutil.Process(pid))
        self._head = next(iter(self._members), None)
        self._seconds: dict[int, float] = {}
        self._peak = 0
        self._census = time.monotonic()
        self._looks = deque([(self._census, 0.0)])

    def cpu(self) -> float:
        """One that has ended counts for what it was last seen to have used."""
        for member in self._members:
            with suppress(psutil.Error):
                for who, seconds in _cpu_seconds(member).items():
                    self._seconds[who] = max(seconds, self._seconds.get(who, 0))
        return sum(self._seconds.values())

    def usage(self, cpu: float) -> Usage:
        now = time.monotonic()
        if self._head and now - self._census > _BETWEEN_CENSUSES:
            self._census = now
            with suppress(psutil.Error):
                self._members.update(self._head.children(recursive=True))
        memory = threads = 0
        for member in self._members:
            with suppress(psutil.Error):
                held = member.memory_info()
                memory += held.rss
                self._peak = max(self._peak, memory, getattr(held, "peak_wset", 0))
                threads += member.num_threads()
        self._looks.append((now, cpu))
        while now - self._looks[1][0] > _STRETCH:
            self._looks.popleft()
        return Usage(self._peak, threads, self._is_asleep())

    def rouse(self, cpu: float) -> None:
        """It has been given work. Its wait for that was no sleep."""
        self._looks = deque([(time.monotonic(), cpu)])

    def kill(self) -> None:
        for member in self._members:
            with suppress(psutil.Error):
                member.kill()

    def _is_asleep(self) -> bool:
        now, cpu = self._looks[-1]
        if not psutil.LINUX:
            then, before = self._looks[0]
            return now - then > _STRETCH and cpu - before < _WAKING_SHARE * (now - then)
        for member in self._members:
            with suppress(psutil.Error):
                if any(psutil.Process(each.id).status() in _AWAKE for each in member.threads()):
                    return False
        return cpu <= self._looks[-2][1]


def _cpu_seconds(member: psutil.Process) -> dict[int, float]:
    if under_wine():  # Asked about any process, Wine 8 gives the times of the one that asks.
        return {each.id: each.user_time + each.system_time for each in member.threads()}
    return {member.pid: sum(member.cpu_times()[:2])}
