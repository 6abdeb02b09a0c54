"""What the portable sandbox needs of Windows. It can be imported anywhere."""

import sys
from functools import cache
from pathlib import Path

if sys.platform == "win32":
    import ctypes
    import signal
    import subprocess
    from ctypes.wintypes import DWORD, HANDLE

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE
    _SET_QUOTA_AND_TERMINATE = 0x0101
    _EXTENDED_LIMITS = 9
    _KILL_ON_CLOSE, _NO_CRASH_DIALOG = 0x2000, 0x0400
    _CRASHES = {
        0xC0000005: signal.SIGSEGV,  # access violation
        0xC00000FD: signal.SIGSEGV,  # stack overflow
        0xC000001D: signal.SIGILL,
        0xC0000094: signal.SIGFPE,  # integer division by zero
        0xC0000374: signal.SIGABRT,  # heap corruption
        0xC0000409: signal.SIGABRT,  # how abort() fails fast
    }

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", DWORD * 2),
            ("transfers", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    class TreeKiller:
        """Kills process trees through jobs, which Windows also ends if the judge dies first."""

        def __init__(self) -> None:
            self._jobs: dict[int, HANDLE] = {}

        def add(self, pid: int) -> None:
            """Put a process in a job. If that is refused, `ProcessTree` kills those it has seen."""
            job = self._jobs[pid] = HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = _JobLimits(flags=_KILL_ON_CLOSE | _NO_CRASH_DIALOG)
            _kernel.SetInformationJobObject(
                job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            process = HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            _kernel.AssignProcessToJobObject(job, process)
            _kernel.CloseHandle(process)

        def kill(self, pid: int) -> None:
            if job := self._jobs.pop(pid, None):
                _kernel.TerminateJobObject(job, 1)
                _kernel.CloseHandle(job)

        def close(self) -> None:
            for pid in list(self._jobs):
                self.kill(pid)


def creation_flags() -> int:
    """Flags that keep Ctrl-C for the judge, and open no window per case under an editor."""
    if sys.platform == "win32":
        hidden = 0 if _kernel.GetConsoleCP() else subprocess.CREATE_NO_WINDOW
        return subprocess.CREATE_NEW_PROCESS_GROUP | hidden
    return 0


def as_posix_status(status: int) -> int:
    """Turn a crash's status into minus the signal that the same fault raises elsewhere."""
    if sys.platform == "win32" and status in _CRASHES:
        return -_CRASHES[status]
    return status


def ascii_path(folder: Path) -> Path:
    """On Windows, the folder's short name if its path is not ASCII.

    Java and g++ lose letters that the code page lacks, as in a user's Thai name.
    """
    if sys.platform == "win32" and not str(folder).isascii():
        short = ctypes.create_unicode_buffer(32_768)
        if _kernel.GetShortPathNameW(str(folder), short, len(short)):
            return Path(short.value)
    return folder


@cache
def under_wine() -> bool:
    return sys.platform == "win32" and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
