"""The warm parent: a small clean Python that forks once for each process.

It never reads a job, a request or a reply; only its children do. So no child can inherit an
answer or a classmate's code.

Most of what a child costs is the pages that it touches, since each is copied. That is why so
little is imported, and why system calls go through ctypes on buffers made beforehand: each
different function of `os` or `socket` would touch pages of its own. os.fork's handlers, which
repair other threads' locks, are not missed, as there are no other threads.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import gc
import marshal
import os
import sys
from ctypes import PyDLL, addressof, byref, c_char, c_ulong

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A job's descriptors take the lowest free numbers: the four streams, and then these.
_RULESET, _SCRATCH, _CONTROL = 4, 5, 6
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_LANDLOCK_RESTRICT_SELF = 446
_SECCOMP_MODE_FILTER = 2
_ADDR_NO_RANDOMIZE, _PR_SET_SECUREBITS, _SECBIT_NOROOT = 0x40000, 28, 1
_CAPABILITY_VERSION = 0x20080522
_libc = PyDLL(None)
_fork, _wait4, _write, _close = _libc.fork, _libc.wait4, _libc.write, _libc.close
_recvmsg, _fchdir, _prctl, _syscall = _libc.recvmsg, _libc.fchdir, _libc.prctl, _libc.syscall


def _words(*values: int) -> Any:
    """A C structure whose fields each take one word."""
    return (c_ulong * len(values))(*values)


_program, _ancillary, _report = (c_char * 8192)(), (c_char * 64)(), (c_char * 256)()
_vector = _words(addressof(_program), len(_program))  # struct iovec
_message = _words(0, 0, addressof(_vector), 1, addressof(_ancillary), 0, 0)  # struct msghdr
_filter = _words(0, addressof(_program))  # struct sock_fprog
_message_at, _filter_at = byref(_message), byref(_filter)
_child = 0


def main() -> None:
    global _child
    script, *preload = sys.argv[2:]
    _signal.signal(_signal.SIGTERM, _kill_child_and_exit)
    _signal.signal(_signal.SIGINT, _signal.default_int_handler)
    _check(_prctl(_PR_SET_PDEATHSIG, _signal.SIGTERM), "prctl")
    os.dup2(0, _CONTROL, inheritable=False)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(nowhere, stream)
    entry = _import_all(script, preload)
    if not entry:  # What a stray pointer finds is then the same on every run. Docker may refuse.
        _libc.personality(_ADDR_NO_RANDOMIZE)
        _prctl(_PR_SET_SECUREBITS, _SECBIT_NOROOT)  # Or root would lose that with each exec.
    _give_up_privileges()
    os.closerange(0, _CONTROL)
    os.closerange(_CONTROL + 1, 256)
    number, status, usage = (
        memoryview(_report).cast("B").cast("i"),
        byref(_report),
        byref(_report, 8),
    )
    length = memoryview(_filter).cast("B").cast("H")
    length[0] = (_recvmsg(_CONTROL, _message_at, 0) or os._exit(0)) // 8
    _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _filter_at), "seccomp")
    _message[5] = len(_ancillary)
    gc.collect()
    gc.freeze()
    while (_child := _fork()) > 0:
        number[0] = _child
        _write(_CONTROL, status, 4)
        while _wait4(_child, status, 0, usage) < 0:
            pass  # A signal came, and its handler runs here.
        _child = 0
        if _write(_CONTROL, status, 256) < 0:
            os._exit(0)
    try:
        _check(_child, "fork")
        _check(_prctl(_PR_SET_PDEATHSIG, 9), "prctl")
        # A job is a seccomp program with descriptors, and then any command to execute.
        length[0] = (_recvmsg(_CONTROL, _message_at, 0) or os._exit(0)) // 8
        if not entry:
            argv, environment = marshal.loads(os.read(_CONTROL, 1 << 17))
            os.setpgid(0, 0)
        _check(_fchdir(_SCRATCH), "fchdir")
        _check(_syscall(_LANDLOCK_RESTRICT_SELF, _RULESET, 0), "Landlock")
        _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _filter_at), "seccomp")
        _close(_RULESET)
        _close(_SCRATCH)
        if not entry:
            os.execve(argv[0], argv, environment)
    except BaseException as error:
        os.write(_CONTROL, repr(error).encode()[:200])
        os._exit(1)
    try:
        _close(_CONTROL)
        entry()
    finally:
        os._exit(1)


def _import_all(script: str, preload: list[str]) -> Any:
    module = __import__(script, fromlist=["main"]) if script else None
    del sys.path[0], sys.argv[1:]
    for name in preload:
        try:
            __import__(name)
        except ImportError:
            continue  # The student's own import will say so.
    if module:
        module.warm_up()
    # A folder with a secret in it cannot be listed later, so have Python list them all now.
    for finder in sys.meta_path:
        finder.find_spec("no module has this name", None)
    return module and module.main


def _give_up_privileges() -> None:
    _check(_prctl(_PR_SET_NO_NEW_PRIVS, *map(c_ulong, (1, 0, 0, 0))), "prctl")
    header = _CAPABILITY_VERSION.to_bytes(4, sys.byteorder) + bytes(4)
    _check(_libc.capset(header, bytes(24)), "capset")


def _kill_child_and_exit(*_: object) -> None:
    if _child > 0:
        for target in (-_child, _child):  # A compiler has a group of its own.
            _libc.kill(target, _signal.SIGKILL)
    os._exit(128 + _signal.SIGTERM)


def _check(result: int, what: str) -> None:
    if result < 0:
        raise OSError(what)
