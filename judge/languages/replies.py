"""Read a harness's reply: one line of JSON, trusted no more than the student's code.

Its value is in the tagged form of `judge.codec`.
"""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from judge import codec

ErrorKind = Literal[
    "index",
    "key",
    "recursion",
    "memory",
    "zero_division",
    "name",
    "null",
    "type",
    "input",
    "exit",
    "forbidden",
    "import",
    "signature",
    "narrow_argument",
    "missing_function",
    "too_large",
    "syntax",
    "other",
]
"""The same in every language, so that one plain sentence and one diagnosis serve them all."""


class Error(Struct, frozen=True):
    kind: ErrorKind
    type: str = ""
    message: str = ""
    file: str = ""
    line: int = 0
    classes: tuple[str, ...] = ()
    """For an exception, its class and then its bases, without their modules."""


class Reply(Struct, frozen=True, forbid_unknown_fields=True):
    value: Any = None
    error: Error | None = None
    restart: bool = False
    """The process cannot be trusted with another input, as when a thread is still running."""
    continued: bool = False
    """The error was in one cell of a notebook, and the rest ran."""


_decoder = msgspec.json.Decoder(Reply)


def read_reply(line: bytes) -> Reply | None:
    """None if the line is not a reply."""
    try:
        reply = _decoder.decode(line)
        return msgspec.structs.replace(reply, value=codec.decode(reply.value))
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError):
        return None
