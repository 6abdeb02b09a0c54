"""A child of a warm parent, seen from the judge: its pipes, its clock and its end."""

import os
import select
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from judge.sandbox import kernel, procfs
from judge.sandbox.model import Usage
from judge.sandbox.parent_link import End, ParentLink
from judge.sandbox.process import Process

_PIPE_BYTES = 16 * os.sysconf("SC_PAGE_SIZE")  # All that a pipe holds, so one read empties it.


class ConfinedProcess(Process):
    def __init__(self, parent: ParentLink, scratch: Path, children: bool) -> None:
        super().__init__(scratch)
        self.pid = parent.take_child()
        self._parent = parent
        self._children = children
        # The child is still waiting for its job, so this cannot name another process.
        self._handle = kernel.call(kernel.PIDFD_OPEN, self.pid, 0)
        self._held = [self._handle]
        self._end: End | None = None
        self._cpu_seen = 0.0
        self._unsent = memoryview(b"")
        self._requests = -1
        self._streams: dict[int, bytearray] = {}
        self._poll = select.poll()
        self._poll.register(parent.control, select.POLLIN)

    def connect(self, stdin: Path | None, hand_over: Callable[[list[int]], None]) -> None:
        """Make the child's descriptors 0 to 3 and pass them to `hand_over`."""
        theirs = []
        try:
            if stdin:
                theirs.append(os.open(stdin, os.O_RDONLY))
            else:
                end, self._requests = os.pipe()
                os.set_blocking(self._requests, False)
                self._held.append(self._requests)
                theirs.append(end)
            for buffer in (self._stdout, self._stderr, self._replies):
                ours, end = os.pipe()
                self._held.append(ours)
                theirs.append(end)
                self._streams[ours] = buffer
                self._poll.register(ours, select.POLLIN)
            hand_over(theirs)
        finally:
            for descriptor in theirs:
                os.close(descriptor)

    def _send(self, request: bytes) -> None:
        if request:
            self._unsent = memoryview(bytes(self._unsent) + request)
            self._poll.register(self._requests, select.POLLOUT)
            self._write()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent = memoryview(b"")
        if not self._unsent:
            self._poll.unregister(self._requests)

    def _collect(self, timeout: float) -> None:
        # What was printed before a reply may arrive while that reply is being read.
        if self._serve(timeout):
            self._serve(0)

    def _serve(self, timeout: float) -> bool:
        events = self._poll.poll(timeout * 1000)
        for descriptor, _ in events:
            if descriptor == self._requests:
                self._write()
            elif descriptor not in self._streams:
                self._note_end()
            elif data := os.read(descriptor, _PIPE_BYTES):
                self._streams[descriptor] += data
            else:
                self._poll.unregister(descriptor)
        return bool(events)

    def _note_end(self) -> None:
        self._poll.unregister(self._parent.control)
        self.status = -signal.SIGKILL  # In case the parent has died too.
        self._end = self._parent.await_end()
        self.status = self._end.status

    def _cpu(self) -> float:
        if self._end:
            return max(self._end.cpu_seconds, self._cpu_seen)
        if self._children:
            self._cpu_seen = max(self._cpu_seen, procfs.family_cpu(self.pid))
        else:
            with suppress(OSError):
                self._cpu_seen = time.clock_gettime(procfs.cpu_clock(self.pid))
        return self._cpu_seen

    def _usage(self) -> Usage:
        if self._end:
            return Usage(self._end.peak_bytes)
        return procfs.usage(procfs.family(self.pid) if self._children else [self.pid])

    def _stop(self) -> None:
        if self.status is None:
            with suppress(ProcessLookupError):
                kernel.call(kernel.PIDFD_SEND_SIGNAL, self._handle, signal.SIGKILL, None, 0)
            if self._children:
                with suppress(ProcessLookupError):
                    os.killpg(self.pid, signal.SIGKILL)
            self._note_end()

    def _release(self) -> None:
        while self._held:
            os.close(self._held.pop())
