"""Make a program's process like the one that it has on a student's own computer."""

from __future__ import annotations

import builtins
import gc
import io
import os
import sys

from judge.languages.python.harness.channel import flush

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WINDOWS_ONLY: dict[str, dict[str, object]] = {
    "msvcrt": {"getch": b"\r", "getche": b"\r", "getwch": "\r", "getwche": "\r", "kbhit": True},
    "winsound": {"Beep": None, "MessageBeep": None},
}
"""Modules with which programs pause or beep, and what each function then returns at once."""
CONSOLE_COMMANDS = ("cls", "clear", "pause")


class _Keyboard(io.RawIOBase):
    def fileno(self) -> int:
        return 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        flush()
        data = os.read(0, len(buffer))
        buffer[: len(data)] = data
        return len(data)


def show_output_before_reading() -> None:
    """What was printed must arrive before the program waits, and a pipe's buffer would keep it."""
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard()), "utf-8")


def stand_in_for_refusals(bytecode: bytes) -> None:
    """Let what this code names work, where a sandbox would be in its way."""
    if event_loop := sys.modules.get(f"{__package__}.event_loop"):
        event_loop.install()
    # It is called for a larger stack, and this one is large.
    if b"setrlimit" in bytecode and sys.platform == "linux":
        vars(__import__("resource"))["setrlimit"] = lambda *_arguments: None
    if b"get_terminal_size" in bytecode:
        vars(os)["get_terminal_size"] = lambda *_arguments: os.terminal_size((80, 24))
    if b"home" in bytecode or b"expanduser" in bytecode or b"getuser" in bytecode:
        os.environ.update(HOME=os.getcwd(), USERPROFILE=os.getcwd(), USER="student")
    if b"subprocess" in bytecode:
        _skip_console_commands()


def _skip_console_commands() -> None:
    import subprocess

    def skipping(real: Any, done: object) -> Any:
        def start(args: Any, *rest: Any, **named: Any) -> Any:
            command = args if isinstance(args, str) else " ".join(map(str, args))
            return done if command.lower() in CONSOLE_COMMANDS else real(args, *rest, **named)

        return start

    vars(subprocess).update(
        run=skipping(subprocess.run, subprocess.CompletedProcess((), 0)),
        call=skipping(subprocess.call, 0),
    )


def stand_in_for_windows(folder: str) -> None:
    """Only for the student's own imports: libraries tell Windows by whether these are there."""
    real = builtins.__import__

    def importing(name: str, scope: Any = None, *rest: Any, **named: Any) -> Any:
        if name not in WINDOWS_ONLY or not (scope or {}).get("__file__", "").startswith(folder):
            return real(name, scope, *rest, **named)
        module = type(sys)(name)
        for function, value in WINDOWS_ONLY[name].items():
            setattr(module, function, lambda *_args, value=value: value)
        return module

    builtins.__import__ = importing  # type: ignore[assignment]


def fix_draws(count: int, *outcomes: int) -> None:
    """Have each random draw give the next of `outcomes`, which are numbered from 0 to `count`."""
    import itertools
    import random

    draw = itertools.cycle(outcomes).__next__
    kind: Any = random.Random
    kind._randbelow = lambda _self, bound: draw() % bound
    kind.random = lambda _self: (draw() + 0.5) / count
    random.random = random.Random().random


def flush_files() -> None:
    """Write out the files that were left open, as Python does when it ends."""
    for each in gc.get_objects():
        if isinstance(each, io.IOBase):
            try:
                each.flush()
            except Exception:
                continue  # It is closed already.
