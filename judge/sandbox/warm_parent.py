"""The warm parent: a small clean Python that forks once for each process.

It never reads a job, a request or a reply; only its children do. So no child can inherit an
answer or a classmate's code. Each page that it touches between forks is copied again, which is
why it imports so little and does so little.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import ctypes
import gc
import marshal
import os
import resource
import sys

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_LANDLOCK_RESTRICT_SELF = 446
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION = 0x20080522
_CONTROL = 0
_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall = _libc.prctl, _libc.syscall
_prctl.argtypes = (ctypes.c_int, ctypes.c_ulong, ctypes.c_void_p, ctypes.c_ulong, ctypes.c_ulong)


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


_filter = _Filter()
_filter_address = ctypes.addressof(_filter)
_child = 0


def main() -> None:
    global _child
    script, *preload = sys.argv[2:]
    _give_up_privileges()
    entry = _import_all(script, preload)
    # Above the descriptors that a child's streams will take.
    control = _socket.socket(fileno=os.dup2(_CONTROL, 16, inheritable=False))
    for low in (3, 4):
        os.dup2(_CONTROL, low)
    gc.collect()
    gc.freeze()
    while _child := os.fork():
        control.send(b"%d" % _child)
        _, status, usage = os.wait4(_child, 0)
        _child = 0
        control.send(b"%d %f %d" % (status, usage[0] + usage[1], usage[2]))
    try:
        _become(control)
    except BaseException as error:
        control.send(b"!" + repr(error).encode())
        os._exit(1)
    control.close()
    try:
        entry()  # type: ignore[operator]
    finally:
        os._exit(1)


def _give_up_privileges() -> None:
    _signal.signal(_signal.SIGTERM, _follow_the_judge)
    _signal.signal(_signal.SIGINT, _signal.default_int_handler)
    _check(_prctl(_PR_SET_PDEATHSIG, _signal.SIGTERM, 0, 0, 0))
    _check(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _import_all(script: str, preload: list[str]) -> object:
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
    _check(_libc.capset((ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()))
    return module and module.main


def _follow_the_judge(*_: object) -> None:
    if _child:
        for target in (-_child, _child):  # A compiler has a group of its own.
            _libc.kill(target, _signal.SIGKILL)
    os._exit(128 + _signal.SIGTERM)


def _become(control: _socket.socket) -> None:
    """Take a job, confine this process as it says, and execute its program if it has one."""
    _check(_prctl(_PR_SET_PDEATHSIG, _signal.SIGKILL, 0, 0, 0))
    job, ancillary, _, _ = control.recvmsg(32768, 64)
    if not job:
        os._exit(0)
    *streams, ruleset = memoryview(ancillary[0][2]).cast("i")
    folder, limits, program, group, argv, environment = marshal.loads(job)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.chdir(folder)
    if group:
        os.setpgid(0, 0)
    for kind, limit in limits:
        resource.setrlimit(kind, limit)
    _check(_syscall(_LANDLOCK_RESTRICT_SELF, ruleset, 0))
    os.closerange(len(streams), control.fileno())
    _filter.length, _filter.instructions = len(program) // 8, program
    _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _filter_address, 0, 0))
    if argv:
        os.execve(argv[0], argv, environment)


def _check(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
