"""Requests, replies, and where the student's own output goes."""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_STDIN, _STDOUT, _STDERR = sys.stdin, sys.stdout, sys.stderr
_BINARY = getattr(os, "O_BINARY", 0)
_REPLIES = os.environ.get("LABJUDGE_REPLIES", "")
JOB_FILE = ".labjudge-job"
"""Holds the first request where stdin is a file, which a program may map or open again."""


def frame(message: tuple[Any, ...]) -> bytes:
    """A request, as the judge sends it.

    It is marshalled, where replies are JSON, because the judge is trusted and the tagged form
    takes 5 to 30 times as long to write and read, part of it in the student's time.
    """
    data = marshal.dumps(message)
    return len(data).to_bytes(4, "big") + data


class Channel:
    """The harness's end of the pipes to the judge."""

    def __init__(self, replies: str = _REPLIES) -> None:
        self._requests = 0
        inherited = replies == "/dev/fd/3"
        self._replies = 3 if inherited else os.open(replies, os.O_WRONLY | os.O_APPEND | _BINARY)

    def take_stdin(self) -> None:
        """Keep the requests to ourselves, so that input() meets the end of the file."""
        self._requests = os.dup(0)
        self._null = os.open(os.devnull, os.O_RDWR)
        self._stdout, self.stderr = os.dup(1), os.dup(2)
        os.dup2(self._null, 0)

    def receive(self) -> Any:
        return marshal.loads(self.read(int.from_bytes(self.read(4), "big")))

    def receive_job(self) -> Any:
        if not os.access(JOB_FILE, os.F_OK):
            return self.receive()
        with open(JOB_FILE, "rb", buffering=0) as file:
            request = file.read()
        os.unlink(JOB_FILE)
        return marshal.loads(request[4:])

    def read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (more := os.read(self._requests, size - len(data))):
                raise EOFError
            data += more
        return data

    def reply(self, line: str) -> None:
        flush()
        data = (line + "\n").encode("utf-8", "replace")
        while data:
            data = data[os.write(self._replies, data) :]

    def discard_output(self) -> None:
        sys.stdin, sys.stdout, sys.stderr = _STDIN, _STDOUT, _STDERR
        os.dup2(self._null, 1)
        os.dup2(self._null, 2)

    def keep_output(self) -> None:
        flush()
        os.dup2(self._stdout, 1)
        os.dup2(self.stderr, 2)


def flush() -> None:
    for stream in (sys.stdout, _STDOUT, _STDERR):
        try:
            stream.flush()
        except Exception:
            continue  # The student closed or replaced it.


def streams_intact() -> bool:
    return sys.stdout is _STDOUT and not (_STDOUT.closed or _STDIN.closed or _STDERR.closed)
