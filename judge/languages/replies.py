"""Read a harness's reply: one line of JSON, trusted no more than the student's code.

Lists, strings, booleans, null and finite numbers are themselves. Anything else is an object with
one key: {"tuple": [...]}, {"set": [...]}, {"dict": [[key, value], ...]}, {"float": "nan"} (or
"inf", "-inf"), or {"object": "name of its type"}.
"""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from judge.values import Opaque

MAX_DEPTH = 100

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
        return msgspec.structs.replace(reply, value=_untag(reply.value, 0))
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError):
        return None


def _untag(value: Any, depth: int) -> Any:
    if depth > 3 * MAX_DEPTH:
        raise ValueError
    if type(value) is list:
        return [_untag(part, depth + 1) if type(part) in (list, dict) else part for part in value]
    if type(value) is not dict:
        return value
    match [*value.items()]:
        case [("tuple", list(parts))]:
            return tuple(_untag(parts, depth + 1))
        case [("set", list(parts))]:
            return set(_untag(parts, depth + 1))
        case [("dict", list(pairs))]:
            return dict(_untag(pairs, depth + 1))
        case [("float", "nan" | "inf" | "-inf" as text)]:
            return float(text)
        case [("object", str(kind))]:
            return Opaque(kind[:80])
    raise ValueError
