"""Stand-ins for what Python has on Linux and lacks in WebAssembly.

Where none can give the same result, the host is told of the lack, and the work gets no score.
"""

import _thread
import builtins
import errno
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from types import ModuleType
from typing import Any, NoReturn

import wit_world

from judge.sandbox.wasm.guest import descriptors

_NOT_BUILT = {
    *("_bz2", "_ctypes", "_curses", "_lzma", "_multiprocessing", "_ssl", "_tkinter", "_zstd"),
    *("fcntl", "grp", "mmap", "pwd", "readline", "resource", "termios"),
}
"""The parts of the standard library that are missing."""
_FORBIDDEN = "fork forkpty execl execlp execv execve execvp posix_spawn killpg chown getlogin"
"""Missing here, and refused by the Linux sandbox."""
_SIGNAL_TIMERS = ("alarm", "setitimer", "getitimer", "pause")
_real_import, _real_sleep, _real_wait = builtins.__import__, time.sleep, threading.Condition.wait
_libraries: tuple[str, ...] = ()
_missed: list[str] = []
_running: list[threading.Thread] = []


def install(libraries: Sequence[str]) -> None:
    """`libraries` are the folders of the code that copes with WebAssembly by itself."""
    global _libraries
    _libraries = tuple(f"{folder}/" for folder in libraries)
    sys.meta_path.append(_LastFinder)
    vars(builtins)["__import__"] = _import
    sys.maxsize = 2**63 - 1  # It is many students' infinity.
    sys.executable, sys.argv[:] = "/python/python", [""]
    vars(os).update(link=_refuse, symlink=_refuse, chmod=_feign, utime=_feign)
    vars(os).update(abort=lambda: descriptors.end(-signal.SIGABRT), kill=_kill)
    vars(os).update(system=lambda _command: 127 << 8, getuid=int, geteuid=int)
    _when_missing(os, _FORBIDDEN.split(), lambda _name: _refuse)
    _when_missing(signal, _SIGNAL_TIMERS, lambda name: wit_world.lack(f"signal.{name}"))
    subprocess.Popen.__init__ = _refuse  # type: ignore[method-assign]
    vars(socket).update(socketpair=lambda *_arguments: wit_world.lack("asyncio"))
    clock = wit_world.cpu_seconds
    vars(time).update(process_time=lambda: clock(), process_time_ns=lambda: int(clock() * 1e9))
    vars(time).update(thread_time=time.process_time, sleep=_sleep)
    vars(_thread).update(start_new_thread=lambda *_arguments: wit_world.lack("threading"))
    vars(threading).update(stack_size=lambda _size=0: 0, current_thread=_current_thread)
    threading.Thread.start = _run_at_once  # type: ignore[assignment,method-assign]
    threading.Thread.join = lambda self, timeout=None: None  # type: ignore[method-assign]
    threading.Thread.is_alive = lambda self: self in _running  # type: ignore[method-assign]
    threading.Condition.wait = _wait  # type: ignore[assignment,method-assign]
    _running.append(threading.main_thread())


def _is_library(names: dict[str, Any]) -> bool:
    """Whether these are the globals of a library's module."""
    return str(names.get("__file__")).startswith(_libraries)


def _refuse(*_arguments: object, **_named: object) -> NoReturn:
    raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


def _feign(*_arguments: object, **_named: object) -> None:
    """Succeed and change nothing, as in the Linux sandbox, so that files can be copied."""


def _kill(pid: int, number: int) -> None:
    if pid != os.getpid():
        _refuse()
    if number and callable(signal.getsignal(number)):
        signal.raise_signal(number)
    elif number:
        descriptors.end(-number)


def _when_missing(module: ModuleType, names: Sequence[str], give: Callable[[str], Any]) -> None:
    """Libraries must still find these missing, as they choose what to do by that."""

    def attribute(name: str) -> Any:
        if name in names and not _is_library(sys._getframe(1).f_globals):
            return give(name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = attribute


class _LastFinder:
    """Notes a module that was not found because it is machine code."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> None:
        stem = name.rpartition(".")[2]
        if name in _NOT_BUILT or any(stem in compiled_in(each) for each in path or sys.path):
            _missed.append(name)


@cache
def compiled_in(folder: str) -> set[str]:
    """A folder's modules of machine code. Listing is slow, and a failed import is often retried."""
    with suppress(OSError):
        return {f.partition(".")[0] for f in os.listdir(folder) if f.endswith((".so", ".pyd"))}
    return set()


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    """A module that cannot load here may still be imported, as many files never use theirs."""
    before = len(_missed)
    try:
        return _real_import(name, globals, locals, fromlist, level)
    except Exception as error:
        is_typo = isinstance(error, ImportError) and error.name in sys.modules
        if len(_missed) == before or is_typo or globals is None or _is_library(globals):
            raise
    top, *parts = name.split(".")
    if fromlist:
        wit_world.lack(top)
    found = owner = _lacking(top)
    for part in parts:
        vars(owner)[part] = owner = _lacking(top)
    return found


def _lacking(name: str) -> ModuleType:
    def attribute(wanted: str) -> Any:
        if wanted.startswith("_") and wanted != "__version__":  # As when pytest looks for tests.
            raise AttributeError(wanted)
        wit_world.lack(name)

    module = ModuleType(name)
    vars(module)["__getattr__"] = attribute
    return module


def _run_at_once(thread: threading.Thread) -> None:
    """That is one of the orders in which threads may run, as long as this one never waits."""
    _running.append(thread)
    try:
        thread.run()
    except SystemExit:
        pass
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        _running.pop()


def _current_thread() -> threading.Thread:
    return _running[-1]


def _sleep(seconds: float) -> None:
    if len(_running) > 1:
        wit_world.lack("threading")
    _real_sleep(seconds)


def _wait(condition: threading.Condition, timeout: float | None = None) -> bool:
    if len(_running) > 1:
        wit_world.lack("threading")
    if timeout is None:  # No thread is left to end the wait.
        _real_sleep(86400)
    return _real_wait(condition, timeout)
