"""A `subprocess.Popen` that has the judge run Python scripts, as a test may start no process."""

from __future__ import annotations

import base64
import errno
import io
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import nullcontext
from itertools import count
from typing import Any

_NUMBERS = count(1)


class NotPython(PermissionError):
    """A command other than Python."""


class _Output(io.RawIOBase):
    def __init__(self, script: Popen) -> None:
        self.script, self.data = script, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self.data:
            self.script.advance()
        if not self.data:  # Each would wait for the other.
            self.script.advance(ends=True)
        part, self.data = self.data[: len(buffer)], self.data[len(buffer) :]
        buffer[: len(part)] = part
        return len(part)


class _Input(io.RawIOBase):
    data = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.data += bytes(data)
        return len(data)


class Popen:
    ask: Callable[[dict[str, Any]], Any]
    """Sends a request to the judge. It raises if the caller may start no script."""

    def __init__(
        self,
        args: Any,
        bufsize: int = -1,
        executable: Any = None,
        stdin: Any = None,
        stdout: Any = None,
        stderr: Any = None,
        *,
        shell: bool = False,
        cwd: Any = None,
        env: Any = None,
        **options: Any,
    ) -> None:
        self.args, self.pid = args, next(_NUMBERS)
        self.returncode: int | None = None
        given: Any = [args] if isinstance(args, str | bytes | os.PathLike) else args
        words, folder = [*map(os.fsdecode, given)], os.path.abspath(cwd or ".")
        self._input = _Input()
        if shell:
            words, stdin, stdout, stderr = self._shell(words[0], folder, stdin, stdout, stderr)
        self._start: dict[str, Any] = {
            "argv": _script(words),
            "folder": folder,
            "environment": {key: os.fspath(each) for key, each in (env or os.environ).items()},
            "merges": stderr == subprocess.STDOUT,
        }
        Popen.ask({})
        text = any(map(options.get, ("text", "universal_newlines", "encoding", "errors")))
        coding = options.get("encoding") or "utf-8", options.get("errors")

        def piped(stream: Any) -> Any:
            return io.TextIOWrapper(stream, *coding, write_through=True) if text else stream

        self._targets = [_Output(self) if to == subprocess.PIPE else to for to in (stdout, stderr)]
        self.stdout, self.stderr = (
            piped(io.BufferedReader(to)) if isinstance(to, _Output) else None
            for to in self._targets
        )
        self.stdin = piped(self._input) if stdin == subprocess.PIPE else None
        if not self.stdin:
            if stdin not in (None, subprocess.DEVNULL):
                with (
                    open(stdin, "rb", closefd=False)
                    if type(stdin) is int
                    else nullcontext(stdin) as f
                ):
                    given = f.read()
                self._input.write(given.encode() if isinstance(given, str) else given)
            self._input.close()
            self.advance()

    def _shell(self, line: str, folder: str, *streams: Any) -> tuple[Any, ...]:
        """Read the usual lines of a test: `echo … | python …`, with `<`, `>` and `2>&1`."""
        stdin, stdout, stderr = streams
        stderr = subprocess.STDOUT if " 2>&1" in line else stderr
        lexer = shlex.shlex(line.replace(" 2>&1", ""), posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = [*lexer]
        if words[:1] == ["echo"] and "|" in words:
            said, words = words[1 : words.index("|")], words[words.index("|") + 1 :]
            stdin = io.StringIO(" ".join(said).replace("\\n", "\n") + "\n")
        while len(words) > 2 and words[-2] in ("<", ">"):
            *words, sign, name = words
            file = open(os.path.join(folder, name), "rb" if sign == "<" else "wb")  # noqa: SIM115
            stdin, stdout = (file, stdout) if sign == "<" else (stdin, file)
        if {"|", "&&", "||", ";", "<", ">", ">>"} & {*words}:
            raise NotPython(errno.EPERM, os.strerror(errno.EPERM), line)
        return words, stdin, stdout, stderr

    def advance(self, ends: bool = False, kills: bool = False) -> None:
        """Let the script run until it has ended, or has read all that it was given."""
        if self.returncode is not None:
            return
        given, self._input.data = base64.b64encode(self._input.data).decode(), b""
        turn = {"number": self.pid, "input": given, "ends": ends or self._input.closed}
        *said, self.returncode = Popen.ask(turn | self._start | {"kills": kills})
        self._start = {}
        for number, (target, data) in enumerate(zip(self._targets, said, strict=True), 1):
            if isinstance(target, _Output):
                target.data += data
            elif target is None or (type(target) is int and target >= 0):
                os.write(target or number, data)
            elif type(target) is not int:
                os.write(target.fileno(), data)

    def communicate(self, input: Any = None, timeout: float | None = None) -> tuple[Any, Any]:
        if self.stdin and not self.stdin.closed:
            if input:
                self.stdin.write(input)
            self.stdin.close()
        self.wait()
        return self.stdout and self.stdout.read(), self.stderr and self.stderr.read()

    def poll(self) -> int | None:
        self.advance()
        return self.returncode

    def wait(self, timeout: float | None = None) -> int | None:
        if self.poll() is None and timeout is not None and not self._input.closed:
            raise subprocess.TimeoutExpired(self.args, timeout)
        while self.returncode is None:
            self.advance(ends=True)
        return self.returncode

    def kill(self, _signal: int = 0) -> None:
        if not self._start:
            self.advance()
        self.advance(kills=True)

    terminate = send_signal = kill

    def __enter__(self) -> Popen:
        return self

    def __exit__(self, kind: object, *_error: object) -> None:
        if kind is None:
            self.wait()

    def __class_getitem__(cls, _item: object) -> type:
        return cls


def _script(words: list[str]) -> list[str]:
    """What Python is to run, without the interpreter and its options."""
    if words and words[0].endswith(".py"):
        return words
    name, *rest = words or [""]
    if name == sys.executable or re.fullmatch(r"py(thon[\d.]*)?(\.exe)?", os.path.basename(name)):
        while rest and rest[0].startswith("-") and rest[0] not in ("-m", "-c"):
            del rest[: 2 if rest[0] in ("-X", "-W") else 1]
        if rest:
            return rest
    raise NotPython(errno.EPERM, os.strerror(errno.EPERM), " ".join(words))


def install(ask: Callable[[dict[str, Any]], Any]) -> None:
    Popen.ask = ask
    subprocess.Popen = Popen  # type: ignore[misc,assignment]
    os.system = lambda command: subprocess.call(command, shell=True) << 8
