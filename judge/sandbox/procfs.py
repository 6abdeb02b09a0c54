"""Measure a live Linux process through /proc."""

import os
import re
import stat
from contextlib import suppress

from judge.sandbox.model import Usage

_GONE = (FileNotFoundError, ProcessLookupError, PermissionError)
_TICKS = os.sysconf("SC_CLK_TCK")


def _read(path: str) -> bytes:
    with suppress(*_GONE), open(path, "rb", buffering=0) as file:
        return file.read(8192)
    return b""


def _list(path: str) -> list[str]:
    with suppress(*_GONE):
        return os.listdir(path)
    return []


def _stat_fields(path: str) -> list[bytes]:
    """From the state on; the name before it may hold spaces and brackets."""
    return _read(path).rpartition(b")")[2].split()


def cpu_clock(pid: int) -> int:
    """The id of a process's CPU clock, as clock_getcpuclockid(3) makes it."""
    return (~pid << 3) | 2


def tree(pid: int) -> list[int]:
    """A process and its live descendants."""
    members = [pid]
    for member in members:
        for thread in _list(f"/proc/{member}/task"):
            members += map(int, _read(f"/proc/{member}/task/{thread}/children").split())
    return members


def tree_cpu(pid: int) -> float:
    """CPU seconds of a process, its live descendants and those that they have waited for."""
    stats = (_stat_fields(f"/proc/{member}/stat") for member in tree(pid))
    return sum(int(ticks) for fields in stats for ticks in fields[11:15]) / _TICKS


def usage(pids: list[int]) -> Usage:
    """What these processes hold together."""
    peak = threads = unlinked = 0
    awake = False
    for pid in pids:
        if found := re.search(rb"\nVmHWM:\s*(\d+)", _read(f"/proc/{pid}/status")):
            peak += 1024 * int(found[1])
        tasks = _list(f"/proc/{pid}/task")
        threads += len(tasks)
        # Waiting for a core or for the disk is the machine's doing, so it is not sleep.
        states = (_stat_fields(f"/proc/{pid}/task/{task}/stat")[:1] for task in tasks)
        awake = awake or any(state in ([b"R"], [b"D"]) for state in states)
        unlinked += unlinked_bytes(pid)
    return Usage(peak, threads, not awake, unlinked)


def unlinked_bytes(pid: int) -> int:
    sizes = {}
    for number in _list(f"/proc/{pid}/fd"):
        with suppress(*_GONE):
            file = os.stat(f"/proc/{pid}/fd/{number}")
            if stat.S_ISREG(file.st_mode) and not file.st_nlink:
                sizes[file.st_ino] = file.st_size
    return sum(sizes.values())
