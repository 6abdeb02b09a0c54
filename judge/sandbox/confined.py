"""The Linux sandbox: Landlock, seccomp and resource limits on children of warm parents."""

import glob
import math
import os
import resource
import select
import signal
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from judge.sandbox import kernel, landlock, policy, procfs, seccomp
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import MB, Access, Command, Executable, Limits, Script, Usage
from judge.sandbox.process import Process
from judge.sandbox.runtime import CORES, PACKAGE, clean_environment
from judge.sandbox.waiting import WaitWatcher
from judge.sandbox.warm_parent_client import REPLIES, Exit, WarmParent

_ONLY_EXECUTES = Script("")
"""What the warm parent of every Executable runs: no module."""
_PIPE_BYTES = 16 * os.sysconf("SC_PAGE_SIZE")  # All that a pipe holds, so one read empties it.


class ConfinedSandbox(Sandbox):
    """Keeps warm parents for each script, and forks every process from one."""

    name = "landlock"
    protects_links = True

    def __init__(self, secrets: Iterable[Path]) -> None:
        super().__init__()
        self.secrets = frozenset(path.resolve() for path in (*secrets, PACKAGE, self.folder))
        self._parents: dict[Script, list[WarmParent]] = {}
        self._least_parents = 1

    def idle_parent(self, script: Script) -> WarmParent:
        """A warm parent for `script` with no child at work, started if there is none."""
        parents = self._parents.setdefault(script, [])
        while all(parent.busy for parent in parents) or len(parents) < self._least_parents:
            parents.append(WarmParent(script))
            self.resources.callback(parents[-1].close)
        return next(parent for parent in parents if not parent.busy)

    def prestart(self, script: Script, side_by_side: int = 1) -> None:
        self.idle_parent(script)
        self._least_parents = side_by_side

    def _new_box(self, folder: Path, access: Access) -> Box:
        return _ConfinedBox(self, folder, access)


class _ConfinedBox(Box):
    """A box with its Landlock ruleset, which each of its processes binds itself with."""

    def __init__(self, sandbox: ConfinedSandbox, folder: Path, access: Access) -> None:
        super().__init__(folder)
        self._sandbox = sandbox
        self._access = access
        (folder / "stdin").touch()  # A program may open it again, as /dev/stdin.
        ruleset = landlock.ruleset(self._grants(), sandbox.secrets)
        self._held = ruleset, os.open(self.scratch, os.O_PATH)
        for descriptor in self._held:
            sandbox.resources.callback(os.close, descriptor)

    def _grants(self) -> list[tuple[str, int]]:
        read = [*" ".join(policy.READABLE).split(), *self._access.read, str(self.files)]
        read.append(str(self.folder / "stdin"))
        execute = [*self._access.execute]
        if execute:
            execute += [path for pattern in policy.LOADERS for path in glob.glob(pattern)]
            execute.append(str(self.files))
        return [
            *((path, landlock.READ) for path in read),
            *((path, landlock.EXECUTE) for path in execute),
            *((path, landlock.WRITE) for path in (*policy.WRITABLE, str(self.scratch))),
        ]

    def start(self, command: Command, limits: Limits, stdin: bytes | None = None) -> Process:
        children = self._access.children
        executes = isinstance(command, Executable)
        stdin_file = None
        if stdin is not None:
            stdin_file = self.folder / "stdin"
            with stdin_file.open("r+b") as file:  # ext4 flushes a file that is first emptied.
                file.write(stdin)
                file.truncate()
        parent = self._sandbox.idle_parent(
            command if isinstance(command, Script) else _ONLY_EXECUTES
        )
        process = _ConfinedProcess(parent, self.scratch, children)
        try:
            reserves = isinstance(command, Executable) and command.reserves_memory
            for kind, limit in _resource_limits(limits, reserves, children):
                resource.prlimit(process.pid, kind, limit)
            if children:  # Other workers may be waiting for this compiler, their cores idle.
                os.sched_setaffinity(process.pid, CORES)
            program = seccomp.for_child(process.pid, executes, children)
            process.connect(stdin_file, lambda ends: parent.send_job(program, [*ends, *self._held]))
            if isinstance(command, Executable):
                own = REPLIES | {"TMPDIR": str(self.scratch)} | command.environment
                parent.send_command(command.argv, clean_environment() | own)
        except BaseException:
            process.close()
            raise
        return process


@lru_cache(64)
def _resource_limits(
    limits: Limits, reserves_memory: bool, children: bool
) -> tuple[tuple[int, tuple[int, int]], ...]:
    """The kernel's limits, set above ours so that a breach is first measured and then named."""
    wanted = {
        resource.RLIMIT_FSIZE: limits.scratch_mb * MB + 1,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: policy.OPEN_FILES,
        resource.RLIMIT_STACK: policy.STACK_MB * MB,
    }
    if not reserves_memory:
        wanted[resource.RLIMIT_AS] = (limits.memory_mb + policy.RESERVE_MB) * MB
    if children:
        wanted[resource.RLIMIT_CPU] = math.ceil(limits.cpu_seconds) + 1
    bounded = []
    for kind, value in wanted.items():
        ceiling = resource.getrlimit(kind)[1]
        value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        bounded.append((kind, (value, value)))
    return tuple(bounded)


class _ConfinedProcess(Process):
    """A child of a warm parent, seen from the judge: its pipes, its clock and its exit."""

    def __init__(self, parent: WarmParent, scratch: Path, children: bool) -> None:
        super().__init__(scratch)
        self.pid = parent.take_child()
        self._parent = parent
        self._children = children
        # The child is still waiting for its job, so this cannot name another process.
        self._handle = kernel.call(kernel.PIDFD_OPEN, self.pid, 0)
        self._held = [self._handle]
        self._exit: Exit | None = None
        self._cpu_seen = 0.0
        self._unsent = memoryview(b"")
        self._requests = -1
        self._input_ends = False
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
            if self._input_ends:
                self._end_input()

    def _end_input(self) -> None:
        self._input_ends = True
        if not self._unsent:
            self._held.remove(self._requests)
            os.close(self._requests)

    def _wants_input(self) -> bool:
        self._watcher = self._watcher or WaitWatcher(self.pid)
        return not self._unsent and self._watcher.is_waiting(self._requests, self._cpu())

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
                self._record_exit()
            elif data := os.read(descriptor, _PIPE_BYTES):
                self._streams[descriptor] += data
            else:
                self._poll.unregister(descriptor)
        return bool(events)

    def _record_exit(self) -> None:
        self._poll.unregister(self._parent.control)
        self.status = -signal.SIGKILL  # In case the parent has died too.
        self._exit = self._parent.await_exit()
        self.status = self._exit.status

    def _cpu(self) -> float:
        if self._exit:
            return max(self._exit.cpu_seconds, self._cpu_seen)
        if self._children:
            self._cpu_seen = max(self._cpu_seen, procfs.tree_cpu(self.pid))
        else:
            with suppress(OSError):
                self._cpu_seen = time.clock_gettime(procfs.cpu_clock(self.pid))
        return self._cpu_seen

    def _usage(self) -> Usage:
        if self._exit:
            return Usage(self._exit.peak_bytes)
        return procfs.usage(procfs.tree(self.pid) if self._children else [self.pid])

    def _stop(self) -> None:
        if self.status is None:
            with suppress(ProcessLookupError):
                kernel.call(kernel.PIDFD_SEND_SIGNAL, self._handle, signal.SIGKILL, None, 0)
            if self._children:
                with suppress(ProcessLookupError):
                    os.killpg(self.pid, signal.SIGKILL)
            self._record_exit()

    def _release(self) -> None:
        while self._held:
            os.close(self._held.pop())
