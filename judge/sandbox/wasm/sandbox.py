"""The judge's side of the WebAssembly sandbox. To its callers, an instance is a process."""

import marshal
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from queue import Empty, Queue
from typing import Any

import psutil

from judge.errors import JudgeFault
from judge.sandbox import windows
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import MB, Access, Command, Executable, Limits, Script, Usage
from judge.sandbox.process import Process
from judge.sandbox.process_tree import ProcessTree, TreeKiller
from judge.sandbox.runtime import PACKAGE, clean_environment, python_argv
from judge.sandbox.wasm import image
from judge.sandbox.wasm.messages import HEADER, Job, Kind

TIME_FACTOR = 4
"""So many CPU seconds here count as one. `make bench ARGS=wasm` measures how many are needed."""
_RESERVE_MB = 768
"""How far an allocation may go over the limit, so that a breach is measured and then named."""
_INPUT_CHUNK = 1 << 18
_MOST_UNREAD_MESSAGES = 32
_MOST_STARTING_SECONDS = 120
_SETTLING_SECONDS = 0.2
"""How long an instance that has replied gets to ask for more. After that its host is killed."""
_GONE = 0
"""The kind of the message that stands for the end of a host."""
_KILLED = -9

Mount = tuple[str, str, bool]


class WasmSandbox(Sandbox):
    """Keeps hosts for each harness, and runs every process as a new instance in one."""

    name = "wasm"
    executes = False

    def __init__(self, secrets: Iterable[Path]) -> None:
        super().__init__()
        self._secrets = [path.resolve() for path in (*secrets, PACKAGE, self.folder)]
        self._killer = TreeKiller()
        self.resources.callback(self._killer.close)
        self._images: dict[str, Path | JudgeFault] = {}
        self._hosts: list[_Host] = []
        self.resources.callback(self._close_hosts)
        self._compiled: set[Script] = set()

    def prestart(self, script: Script, side_by_side: int = 1) -> None:
        self._idle_host(script)

    def start(
        self, box: Box, script: Script, limits: Limits, stdin: bytes | None
    ) -> "_WasmProcess":
        host = self._idle_host(script)
        library = (str(host.folder / image.LIBRARY), "/python", False)
        bytecode = (str(host.folder / image.BYTECODE), "/bytecode")
        scratch = box.inside(box.scratch)
        job = Job(
            module=script.module,
            preload=[*script.preload],
            mounts=[library, *self._packages],
            environment={"LANG": "C.UTF-8", "PWD": scratch, "TMPDIR": scratch},
            memory_bytes=(limits.memory_mb + _RESERVE_MB) * MB,
            stdin_is_file=stdin is not None,
            time_factor=TIME_FACTOR,
        )
        tops = {name.partition(".")[0] for name in script.preload}
        if tops - sys.stdlib_module_names - {"judge"} and script not in self._compiled:
            # Only an instance that runs no student's code may save the packages' bytecode.
            saving = job._replace(module="", mounts=[*job.mounts, (*bytecode, True)])
            with _WasmProcess(host, saving, box.scratch):
                self._compiled.add(script)
            host = self._idle_host(script)
        files = (str(box.files), box.inside(box.files), False)
        job.mounts.extend([(*bytecode, False), files, (str(box.scratch), scratch, True)])
        process = _WasmProcess(host, job, box.scratch)
        if stdin is not None:
            process.give_all(stdin)
        return process

    def _idle_host(self, script: Script) -> "_Host":
        harness = script.module.rpartition(".")[0]
        if harness not in self._images:
            try:
                self._images[harness] = image.image_folder(harness, self.folder)
            except JudgeFault as fault:  # Trying again for each student would take hours.
                self._images[harness] = fault
        if isinstance(folder := self._images[harness], JudgeFault):
            raise folder
        self._hosts = [host for host in self._hosts if host.lives]
        for host in self._hosts:
            if host.folder == folder and not host.busy:
                return host
        self._hosts.append(_Host(folder, self._killer))
        return self._hosts[-1]

    def _close_hosts(self) -> None:
        for host in self._hosts:
            host.kill()

    @cached_property
    def _packages(self) -> list[Mount]:
        return [mount for each in image.sites().items() for mount in self._site_mounts(*each)]

    def _site_mounts(self, inside: str, site: Path) -> Iterator[Mount]:
        """A folder is lent whole. So one with a secret in it is copied, and its packages lent."""
        if not any(secret.is_relative_to(site.resolve()) for secret in self._secrets):
            yield str(site), inside, False
            return
        (copy := self.folder / f"site{inside[1:]}").mkdir()
        yield str(copy), inside, False
        for entry in site.iterdir():
            real = entry.resolve()
            if any(s.is_relative_to(real) or real.is_relative_to(s) for s in self._secrets):
                continue
            if entry.is_dir() and entry.name.isidentifier():
                (copy / entry.name).mkdir()
                yield str(entry), f"{inside}/{entry.name}", False
            elif entry.is_file() and entry.suffix == ".py":
                shutil.copyfile(entry, copy / entry.name)
            elif entry.suffix in (".so", ".pyd"):  # Its name tells why it cannot be imported.
                (copy / entry.name).touch()

    def _new_box(self, folder: Path, access: Access) -> Box:
        return _WasmBox(self, folder)


class _WasmBox(Box):
    has_links = False

    def __init__(self, sandbox: WasmSandbox, folder: Path) -> None:
        super().__init__(folder)
        self._sandbox = sandbox

    def inside(self, path: Path) -> str:
        return f"/box/{path.relative_to(self.folder).as_posix()}"

    def start(self, command: Command, limits: Limits, stdin: bytes | None = None) -> Process:
        if isinstance(command, Executable):
            raise JudgeFault("not_in_wasm", {"name": Path(command.argv[0]).name})
        return self._sandbox.start(self, command, limits, stdin)


class _Host:
    """A process of host.py. A thread reads what it says, since Windows cannot wait on a pipe."""

    def __init__(self, folder: Path, killer: TreeKiller) -> None:
        self.folder, self._killer = folder, killer
        self.busy, self.lives = False, True
        self._complaints = b""
        self._child = subprocess.Popen(
            python_argv(f"{__package__}.host", str(folder / image.MACHINE_CODE)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=clean_environment(),
            start_new_session=True,
            creationflags=windows.creation_flags(),
        )
        self.pid = self._child.pid
        killer.add(self.pid)
        self.tree, self._process = ProcessTree(self.pid), psutil.Process(self.pid)
        self.messages: Queue[tuple[int, bytes, float]] = Queue(_MOST_UNREAD_MESSAGES)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as pipe:
            while len(header := pipe.read(HEADER.size)) == HEADER.size:
                kind, length, cpu = HEADER.unpack(header)
                self.messages.put((kind, pipe.read(length), cpu))
        self.messages.put((_GONE, b"", 0))

    def tell(self, message: tuple[Any, ...] | bytes | None) -> None:
        """This waits until the host reads, so it is only for a host that is about to."""
        assert self._child.stdin
        with suppress(OSError):  # Its end is noticed as its messages are read.
            self._child.stdin.write(marshal.dumps(message))
            self._child.stdin.flush()

    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return self._process.memory_info().rss
        return 0

    def kill(self) -> str:
        """Returns the end of what it wrote to stderr."""
        if self.lives:
            self.lives = False
            self._killer.kill(self.pid)
            self._child.kill()
            while self._reader.is_alive():
                with suppress(Empty):
                    self.messages.get(timeout=0.001)
            assert self._child.stderr
            with suppress(OSError), self._child:
                self._complaints = self._child.stderr.read()
        return self._complaints[-500:].decode(errors="replace").strip()


def _fault(kind: int, said: str) -> JudgeFault:
    if kind == Kind.LACKS:
        return JudgeFault("not_in_wasm", {"name": said})
    code = "wasm_stopped" if kind == Kind.TRAPPED else "sandbox_failed"
    return JudgeFault(code, {"detail": said or "wasmtime"})


class _WasmProcess(Process):
    """An instance. Its CPU time and its memory are what its host has gained since it began."""

    if sys.platform != "linux":
        _longest_gap = 0.5  # There a sample is slow, and tells of the whole time since the last.

    def __init__(self, host: _Host, job: Job, scratch: Path) -> None:
        super().__init__(scratch)
        self._host, host.busy = host, True
        self._unsent = bytearray()
        self._input_ends = self._listens = self._removed = False
        self._has_answered = True
        self._streams = {1: self._stdout, 2: self._stderr, 3: self._replies}
        host.tell(tuple(job))
        try:
            kind, data, cpu = host.messages.get(timeout=_MOST_STARTING_SECONDS)
        except Empty:
            kind, data, cpu = _GONE, b"", 0
        if kind != Kind.BEGUN:
            raise _fault(kind, data.decode(errors="replace") + host.kill())
        self._cpu_at_start = self._host_cpu = cpu
        self._bytes_at_start = host.resident_bytes()
        host.tree.mark_awake(cpu)

    def give_all(self, stdin: bytes) -> None:
        self._send(stdin)
        self._end_input()

    def _send(self, request: bytes) -> None:
        self._host.tree.mark_awake(self._host_cpu)
        self._unsent += request
        self._feed()

    def _end_input(self) -> None:
        self._input_ends = True
        self._feed()

    def _feed(self) -> None:
        if self._listens and self.status is None and (self._unsent or self._input_ends):
            self._listens = self._has_answered = False
            self._host.tell(bytes(self._unsent[:_INPUT_CHUNK]))
            del self._unsent[:_INPUT_CHUNK]

    def _wants_input(self) -> bool:
        return self._listens

    def _collect(self, timeout: float) -> None:
        """Take one message. They come in order, so all that was printed precedes a reply."""
        try:
            kind, data, cpu = self._host.messages.get(timeout=timeout)
        except Empty:
            return
        self._host_cpu = max(self._host_cpu, cpu)
        self._has_answered = kind == Kind.REPLIES
        if kind in self._streams:
            self._streams[kind] += data
            return
        self._listens = kind != _GONE
        if kind == Kind.WANTS_INPUT:
            self._feed()
            return
        self.status = int(data) if kind == Kind.ENDED else _KILLED
        if kind != Kind.ENDED:
            raise _fault(
                kind, self._host.kill() if kind == _GONE else data.decode(errors="replace")
            )

    def _cpu(self) -> float:
        return (self._host_cpu - self._cpu_at_start) / TIME_FACTOR

    def _usage(self) -> Usage:
        host, unlinked = self._host, 0
        self._host_cpu = max(self._host_cpu, cpu := host.tree.cpu())
        if sys.platform == "linux":
            from judge.sandbox import procfs

            unlinked = procfs.unlinked_bytes(host.pid)
        # A host with unread messages is waiting for the judge.
        asleep = host.tree.usage(cpu).asleep and host.messages.empty()
        return Usage(host.resident_bytes() - self._bytes_at_start, 0, asleep, unlinked)

    def _last_usage(self) -> Usage:
        # An instance gives no memory back, so what it has now is its peak.
        return Usage(self._host.resident_bytes() - self._bytes_at_start)

    def _stop(self) -> None:
        """Have the host remove the instance or, if that does not listen, kill the host."""
        if self._removed:
            return
        self._removed = True
        host, deadline = self._host, time.monotonic() + _SETTLING_SECONDS * self._has_answered
        self.status = _KILLED if self.status is None else self.status
        with suppress(Empty):
            while host.lives and not self._listens and (left := deadline - time.monotonic()) > 0:
                self._listens = host.messages.get(timeout=left)[0] > Kind.BEGUN
            if host.lives and self._listens:
                host.tell(None)
                host.busy = host.messages.get(timeout=_MOST_STARTING_SECONDS)[0] != Kind.REMOVED
        if host.busy:
            host.kill()

    def _release(self) -> None:
        return
