"""Start a warm parent and talk to it. warm_parent.py is the other end."""

import marshal
import os
import socket
import struct
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

from judge.errors import JudgeFault
from judge.sandbox import seccomp
from judge.sandbox.model import REPLIES_VARIABLE, Script
from judge.sandbox.runtime import clean_environment, python_argv

REPLIES = {REPLIES_VARIABLE: "/dev/fd/3"}
_EXIT = struct.Struct("i4x5l")
"""The wait status, then the start of a `struct rusage`."""


class Exit(NamedTuple):
    """How a child ended, and what it used."""

    status: int
    cpu_seconds: float
    peak_bytes: int


class WarmParent:
    """A warm parent keeps one child forked and waiting, and has one at work at a time.

    The kernel ends it when the thread that started it ends.
    """

    def __init__(self, script: Script) -> None:
        self.busy = False
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._parent = subprocess.Popen(
                python_argv("judge.sandbox.warm_parent", script.module, *script.preload),
                stdin=theirs.fileno(),
                # Python notes at its start whether a stream can seek, and a child's cannot.
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd="/",
                # Symbols that the parent has bound, no child has to.
                env=clean_environment() | REPLIES | {"LD_BIND_NOW": "1"},
                start_new_session=True,
            )
        assert self._parent.stdout
        self._parent.stdout.close()
        self.control.send(seccomp.for_parent())

    def take_child(self) -> int:
        """The id of the waiting child, which is the caller's until `await_exit`."""
        # It stays busy for good if it fails, so the next process gets a new parent.
        self.busy = True
        return int.from_bytes(self._receive(4), sys.byteorder)

    def send_job(self, seccomp_program: bytes, descriptors: Sequence[int]) -> None:
        socket.send_fds(self.control, [seccomp_program], descriptors)

    def send_command(self, argv: tuple[str, ...], environment: dict[str, str]) -> None:
        self.control.send(marshal.dumps((argv, environment)))

    def await_exit(self) -> Exit:
        status, *times, peak_kb = _EXIT.unpack_from(self._receive(256))
        cpu = times[0] + times[2] + (times[1] + times[3]) / 1e6
        self.busy = False
        return Exit(os.waitstatus_to_exitcode(status), cpu, peak_kb * 1024)

    def close(self) -> None:
        self.control.close()
        self._parent.terminate()
        self._parent.wait()

    def _receive(self, size: int) -> bytes:
        try:
            message = self.control.recv(1024)
        except ConnectionResetError:
            message = b""
        if len(message) != size:
            detail = message.decode(errors="replace") or f"warm parent: {self._parent.wait()}"
            raise JudgeFault("sandbox_failed", {"detail": detail})
        return message
