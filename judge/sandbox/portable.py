"""The runner for any system: a plain subprocess, held to the same limits but not confined."""

import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import SimpleQueue

import psutil

from judge.sandbox.base import Box, Sandbox
from judge.sandbox.lifetime import die_with_parent
from judge.sandbox.model import REPLIES_VARIABLE, Access, Command, Limits, Script, Usage
from judge.sandbox.process import MAX_REPLY_BYTES, Process
from judge.sandbox.runtime import clean_environment, python_argv

_AWAKE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class PortableSandbox(Sandbox):
    confined = False

    def _new_box(self, folder: Path, access: Access) -> Box:
        box = _PortableBox(folder)
        self.resources.callback(box.close)
        return box


class _PortableBox(Box):
    _latest: Process | None = None

    def start(self, command: Command, limits: Limits, stdin: bytes | None = None) -> Process:
        environment = clean_environment() | {
            REPLIES_VARIABLE: str(self.folder / "replies"),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.scratch)),
        }
        if isinstance(command, Script):
            argv = python_argv(command.module)
        else:
            argv = [*command.argv]
            environment |= {"PATH": os.environ.get("PATH", os.defpath)} | command.environment
        self._latest = _PortableProcess(self, argv, environment, stdin)
        return self._latest

    def close(self) -> None:
        if self._latest:
            self._latest.close()


class _PortableProcess(Process):
    """Its output and replies go to files, since Windows cannot wait on pipes or pass more on."""

    def __init__(
        self, box: Box, argv: list[str], environment: dict[str, str], stdin: bytes | None
    ) -> None:
        super().__init__(box.scratch)
        self._files = ExitStack()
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
                preexec_fn=die_with_parent if sys.platform == "linux" else None,
            )
        self._family = {psutil.Process(self._child.pid): 0.0}
        self._cpu_at_usage = 0.0
        self._peak = 0
        # Replies are read first, so that all that was printed before one comes with it.
        self._streams = [
            (self._files.enter_context(path.open("rb", buffering=0)), buffer)
            for path, buffer in zip(
                paths[:0:-1], (self._replies, self._stderr, self._stdout), strict=True
            )
        ]
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._feed, daemon=True).start()

    def _feed(self) -> None:
        if pipe := self._child.stdin:
            with suppress(OSError), pipe:
                for request in iter(self._outbox.get, None):
                    pipe.write(request)
                    pipe.flush()

    def _send(self, request: bytes) -> None:
        self._outbox.put(request)

    def _collect(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        while True:
            self._cpu()
            self.status = self._child.poll()
            arrived = False
            for file, buffer in self._streams:
                data = file.read(min(os.fstat(file.fileno()).st_size, 4 * MAX_REPLY_BYTES))
                buffer += data
                arrived = arrived or bool(data)
            if arrived or self.status is not None or time.monotonic() > deadline:
                return
            time.sleep(0.0003)

    def _cpu(self) -> float:
        for member, seen in self._family.items():
            with suppress(psutil.Error):
                self._family[member] = max(seen, sum(member.cpu_times()[:2]))
        return sum(self._family.values())

    def _usage(self) -> Usage:
        memory = threads = 0
        cpu = self._cpu()
        awake, self._cpu_at_usage = cpu > self._cpu_at_usage, cpu
        with suppress(psutil.Error):
            for member in next(iter(self._family)).children(recursive=True):
                self._family.setdefault(member, 0.0)
        for member in self._family:
            with suppress(psutil.Error):
                memory += member.memory_info().rss
                threads += member.num_threads()
                # Elsewhere a process that sleeps is reported as running.
                awake = awake or (psutil.LINUX and member.status() in _AWAKE)
        self._peak = max(self._peak, memory)
        return Usage(self._peak, threads, not awake)

    def _stop(self) -> None:
        if self.status is None:
            self._usage()
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()
        self.status = self._child.wait()

    def _release(self) -> None:
        self._outbox.put(None)
        self._files.close()
