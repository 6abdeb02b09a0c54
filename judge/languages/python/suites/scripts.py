"""Run the scripts that a test starts, each in a box of its own, as the test may start no process.

A script runs only while the test waits for it, up to its end or until it wants more input. The
working folder is copied to its box and back each time.
"""

import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.languages.python.harness.channel import frame
from judge.languages.suites.session import Event, exchange
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import Access, Limits, ProcessResult, Script
from judge.sandbox.process import Process
from judge.sandbox.runtime import python_folders

_HARNESS = "judge.languages.python.suites.harness.script"
_MOST_AT_ONCE = 4
_LEAST_SECONDS = 0.002
"""What each turn costs a test, so that its limit also bounds the judge's own work."""


class _Turn(Struct):
    """What a test asks of a script. `argv` starts one."""

    number: int
    argv: list[str] | None = None
    folder: str = ""
    environment: dict[str, str] = {}
    merges: bool = False
    input: bytes = b""
    ends: bool = False
    kills: bool = False


class _Running(NamedTuple):
    box: Box
    process: Process
    resources: ExitStack


class Scripts:
    def __init__(
        self, sandbox: Sandbox, box: Box, packages: tuple[str, ...], secret: bytes
    ) -> None:
        self._sandbox, self._root, self._secret = sandbox, box.scratch, secret
        self._root_inside = box.inside(box.scratch)
        self._script = Script(_HARNESS, packages)
        self._running: dict[int, _Running] = {}

    def serve(
        self, test: Process, result: ProcessResult, event: Event | None, limits: Limits
    ) -> tuple[ProcessResult, Event | None]:
        """Answer a test's requests, and give its next other event. They all share its limits."""
        while event and event.script:
            try:
                turn = msgspec.json.decode(event.script, type=_Turn)
            except (msgspec.DecodeError, ValueError):
                return result, None
            ran = self._take(turn, _left(limits, result))
            result = _joined(result, replace(ran, stdout=b"", stderr=b"", status=None))
            if result.breach:
                return result, None
            answer = frame((ran.stdout, ran.stderr, ran.status))
            more, event = exchange(test, answer, _left(limits, result))
            result = _joined(result, more)
        return result, event

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].resources.close()

    def _take(self, turn: _Turn, limits: Limits) -> ProcessResult:
        if turn.argv is not None and turn.number not in self._running:
            if len(self._running) == _MOST_AT_ONCE:
                self._running.pop(next(iter(self._running))).resources.close()
            with ExitStack() as stack:
                box = stack.enter_context(self._sandbox.box(Access(read=python_folders())))
                process = stack.enter_context(box.start(self._script, limits))
                self._running[turn.number] = _Running(box, process, stack.pop_all())
        result = ProcessResult(None, b"", b"", 0, 0, None, -9)
        if (running := self._running.get(turn.number)) and not turn.kills:
            there = running.box.scratch
            _mirror(self._root, there)
            request = frame((turn.input, turn.ends))
            if turn.argv is not None:
                setting = (turn.folder, turn.environment, turn.merges, self._secret)
                request = frame((turn.argv, self._root_inside, *setting)) + request
            result = running.process.ask(request, limits)
            if not result.breach:
                _mirror(there, self._root)
            names = running.box.inside(there).encode(), self._root_inside.encode()
            said = (each.replace(*names) for each in (result.stdout, result.stderr))
            result = replace(result, stdout=next(said), stderr=next(said))
        if running and result.status is not None:
            self._running.pop(turn.number).resources.close()
        return replace(result, cpu_seconds=max(result.cpu_seconds, _LEAST_SECONDS))


def _left(limits: Limits, used: ProcessResult) -> Limits:
    return replace(
        limits,
        cpu_seconds=limits.cpu_seconds - used.cpu_seconds,
        sleep_seconds=max(0, limits.sleep_seconds - used.slept_seconds),
    )


def _joined(first: ProcessResult, second: ProcessResult) -> ProcessResult:
    return replace(
        second,
        stdout=(first.stdout + second.stdout)[: 1 << 20],
        stderr=(first.stderr + second.stderr)[: 1 << 20],
        cpu_seconds=first.cpu_seconds + second.cpu_seconds,
        slept_seconds=first.slept_seconds + second.slept_seconds,
    )


def _mirror(source: Path, target: Path) -> None:
    """Make the files and folders of `target` those of `source`. No link is followed."""
    pending = [(source, target)]
    for here, there in pending:
        with suppress(OSError, RecursionError):
            names = {entry.name: entry for entry in os.scandir(here)}
            for old in [*os.scandir(there)]:
                if old.name not in names or old.is_symlink():
                    (shutil.rmtree if old.is_dir(follow_symlinks=False) else os.unlink)(old.path)
            for name, entry in names.items():
                if entry.is_dir(follow_symlinks=False):
                    (there / name).mkdir(exist_ok=True)
                    pending.append((here / name, there / name))
                elif entry.is_file(follow_symlinks=False):
                    shutil.copyfile(entry, there / name)
