"""The sandbox for any system: a plain subprocess, held to the same limits but not confined."""

import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import SimpleQueue

from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.sandbox import launcher, windows
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import (
    REPLIES_VARIABLE,
    Access,
    Breach,
    Command,
    Limits,
    ProcessResult,
    Script,
    Usage,
)
from judge.sandbox.process import MAX_REPLY_BYTES, Process
from judge.sandbox.process_tree import ProcessTree, TreeKiller
from judge.sandbox.runtime import clean_environment, python_argv
from judge.sandbox.waiting import WaitWatcher

_PAUSE, _STARTING_PAUSE = 0.0003, 0.002
_MOST_STARTING_SECONDS = 120


class PortableSandbox(Sandbox):
    """Starts each process afresh, with the user's own rights."""

    name = None

    def __init__(self) -> None:
        super().__init__()
        self._killer = TreeKiller()
        self.resources.callback(self._killer.close)

    def _new_box(self, folder: Path, access: Access) -> Box:
        box = _PortableBox(folder, self._killer)
        self.resources.callback(box.close)
        return box


class _PortableBox(Box):
    def __init__(self, folder: Path, killer: TreeKiller) -> None:
        super().__init__(folder)
        self._killer = killer
        self._latest: Process | None = None

    def start(self, command: Command, limits: Limits, stdin: bytes | None = None) -> Process:
        environment = clean_environment() | {
            REPLIES_VARIABLE: str(self.folder / "replies"),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.scratch)),
        }
        path = os.environ.get("PATH", os.defpath)
        if isinstance(command, Script):
            argv = python_argv(launcher.__name__, command.module, *command.preload)
        else:
            argv = [*command.argv]
            environment |= {"PATH": path} | command.environment
        if sys.platform == "win32":  # There it also finds libraries, such as those of conda.
            environment["PATH"] = path
        process = self._latest = _PortableProcess(self, self._killer, argv, environment, stdin)
        if isinstance(command, Script):
            process.await_start()
        return process

    def close(self) -> None:
        if self._latest:
            self._latest.close()


class _PortableProcess(Process):
    """A subprocess that writes to files, since Windows cannot wait on pipes or pass more on."""

    if sys.platform != "linux":
        _longest_gap = 0.5  # There a sample is slow, and tells of the whole time since the last.

    def __init__(
        self,
        box: Box,
        killer: TreeKiller,
        argv: list[str],
        environment: dict[str, str],
        stdin: bytes | None,
    ) -> None:
        super().__init__(box.scratch)
        self._killer, self._files = killer, ExitStack()
        paths = [box.folder / name for name in ("stdin", "stdout", "stderr", "replies")]
        for path, content in zip(paths, (stdin or b"", b"", b"", b""), strict=True):
            path.write_bytes(content)
        with paths[0].open("rb") as text, paths[1].open("ab") as out, paths[2].open("ab") as err:
            self._child = subprocess.Popen(
                argv,
                stdin=subprocess.PIPE if stdin is None else text,
                stdout=out,
                stderr=err,
                cwd=box.scratch,
                env=environment,
                start_new_session=True,
                creationflags=windows.creation_flags(),
            )
        killer.add(self._child.pid)
        self._tree = ProcessTree(self._child.pid)
        self._cpu_seen: float | None = None
        # Replies are read first, so that all that was printed before one comes with it.
        self._streams = [
            (self._files.enter_context(path.open("rb", buffering=0)), buffer)
            for path, buffer in zip(
                paths[:0:-1], (self._replies, self._stderr, self._stdout), strict=True
            )
        ]
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._queued = self._written = 0
        threading.Thread(target=self._feed, daemon=True).start()

    def await_start(self) -> None:
        """Wait until the launcher is ready, and leave its time out of the student's.

        On a laptop, starting Python and NumPy can take seconds.
        """
        replies, deadline = self._streams[0][0], time.monotonic() + _MOST_STARTING_SECONDS
        while True:
            ended = self._child.poll() is not None
            if os.fstat(replies.fileno()).st_size >= launcher.READY_BYTES:
                self._cpu_before = float(replies.read(launcher.READY_BYTES))
                return
            if ended or time.monotonic() > deadline:
                self._collect(0)
                said = self._stderr[-500:].decode(errors="replace").strip()
                self.close()
                raise JudgeFault("system", {"detail": f"python ({self.status}) {said}"})
            time.sleep(_STARTING_PAUSE)

    def _feed(self) -> None:
        if pipe := self._child.stdin:
            with suppress(OSError), pipe:
                for request in iter(self._outbox.get, None):
                    pipe.write(request)
                    pipe.flush()
                    self._written += 1

    def _send(self, request: bytes) -> None:
        self._tree.mark_awake(self._cpu_before)
        self._queued += 1
        self._outbox.put(request)

    def _end_input(self) -> None:
        self._outbox.put(None)

    def _wants_input(self) -> bool:
        pipe, self._cpu_seen = self._child.stdin, None
        if not pipe or self._written < self._queued:
            return False
        self._watcher = self._watcher or WaitWatcher(self._child.pid)
        return self._watcher.is_waiting(pipe.fileno(), self._cpu())

    def _collect(self, timeout: float) -> None:
        deadline, self._cpu_seen = time.monotonic() + timeout, None
        while True:
            if self._child.poll() is not None:
                self._stop()
            arrived = False
            for file, buffer in self._streams:
                unread = os.fstat(file.fileno()).st_size - file.tell()
                if unread > 0:
                    buffer += file.read(min(unread, 4 * MAX_REPLY_BYTES))
                    arrived = True
            if arrived or self.status is not None or time.monotonic() > deadline:
                return
            time.sleep(_PAUSE)

    def _cpu(self) -> float:
        """CPU seconds so far, read once for each `_collect` however often it is asked for."""
        if self._cpu_seen is None:
            self._cpu_seen = self._tree.cpu()
        return max(self._cpu_seen, self._cpu_before)

    def _usage(self) -> Usage:
        return self._tree.usage(self._cpu())

    def _take_result(self, breach: Breach | None, slept: float) -> ProcessResult:
        result = super()._take_result(breach, slept)
        if sys.platform == "win32":  # A checker must see the lines that it would in grading.
            stdout, stderr = (
                each.replace(b"\r\n", b"\n") for each in (result.stdout, result.stderr)
            )
            return replace(result, stdout=stdout, stderr=stderr)
        return result

    def _stop(self) -> None:
        if self.status is None:
            self._killer.kill(self._child.pid)
            self._tree.kill()
            self.status = windows.as_posix_status(self._child.wait())

    def _release(self) -> None:
        self._outbox.put(None)
        self._files.close()
