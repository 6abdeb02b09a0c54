"""The warm parent: a small clean Python that forks once for each process.

It never reads a job, a request or a reply; only its children do. So no child can inherit an
answer or a classmate's code. Most of what a child costs is the pages that it touches, since each
is copied. That is why so little is imported and done here, and why all that can be is done once,
before the first fork.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import ctypes
import gc
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A job's descriptors take the lowest free numbers: the four streams, and then these.
_RULESET, _SCRATCH, _CONTROL = 4, 5, 6
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_LANDLOCK_RESTRICT_SELF = 446
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION = 0x20080522
_libc = ctypes.PyDLL(None)
# Not os.fork, whose handlers repair other threads' locks: there are no other threads.
_fork, _prctl, _syscall = _libc.fork, _libc.prctl, _libc.syscall


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_void_p))


_program = ctypes.create_string_buffer(8 * 1024)
_filter = _Filter(0, ctypes.addressof(_program))
_buffers, _filter_address = [memoryview(_program).cast("B")], ctypes.byref(_filter)
_child = 0


def main() -> None:
    global _child
    script, *preload = sys.argv[2:]
    _signal.signal(_signal.SIGTERM, _follow_the_judge)
    _signal.signal(_signal.SIGINT, _signal.default_int_handler)
    _check(_prctl(_PR_SET_PDEATHSIG, _signal.SIGTERM), "prctl")
    receive = _socket.socket(fileno=os.dup2(0, _CONTROL, inheritable=False)).recvmsg_into
    entry = _import_all(script, preload)
    _give_up_privileges()
    _receive_filter(receive)
    _install_filter()
    os.closerange(0, _CONTROL)
    os.closerange(_CONTROL + 1, 256)
    gc.collect()
    gc.freeze()
    while (_child := _fork()) > 0:
        os.write(_CONTROL, b"%d" % _child)
        _, status, usage = os.wait4(_child, 0)
        _child = 0
        os.write(_CONTROL, b"%d %f %d" % (status, usage[0] + usage[1], usage[2]))
    try:
        _check(_child, "fork")
        _confine(receive, executes=not entry)
    except BaseException as error:
        os.write(_CONTROL, b"!" + repr(error).encode())
        os._exit(1)
    try:
        os.close(_CONTROL)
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
    zero = ctypes.c_ulong(0)
    _check(_prctl(_PR_SET_NO_NEW_PRIVS, ctypes.c_ulong(1), zero, zero, zero), "prctl")
    header, nothing = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _check(_libc.capset(header, nothing), "capset")


def _follow_the_judge(*_: object) -> None:
    if _child > 0:
        for target in (-_child, _child):  # A compiler has a group of its own.
            _libc.kill(target, _signal.SIGKILL)
    os._exit(128 + _signal.SIGTERM)


def _confine(receive: Any, executes: bool) -> None:
    """Take a job: its descriptors and seccomp program, then any command to execute."""
    _check(_prctl(_PR_SET_PDEATHSIG, 9), "prctl")
    _receive_filter(receive)
    if executes:
        argv, environment = marshal.loads(os.read(_CONTROL, 1 << 17))
        os.setpgid(0, 0)
    os.fchdir(_SCRATCH)
    _check(_syscall(_LANDLOCK_RESTRICT_SELF, _RULESET, 0), "Landlock")
    os.close(_RULESET)
    os.close(_SCRATCH)
    _install_filter()
    if executes:
        os.execve(argv[0], argv, environment)


def _receive_filter(receive: Any) -> None:
    _filter.length = (receive(_buffers, 64)[0] or os._exit(0)) // 8


def _install_filter() -> None:
    _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _filter_address), "seccomp")


def _check(result: int, what: str) -> None:
    if result < 0:
        raise OSError(what)
