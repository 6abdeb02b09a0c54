"""What passes between the judge and a harness.

A reply is one line of JSON, trusted no more than the student's code. Its value is in the tagged
form of `judge.codec`.

A compiled language's harness is sent plain tokens, each ended by one space. It knows the declared
types, so it needs no tags on values, and neither C++ nor the JDK comes with a JSON parser.

step     1 if more steps follow on the same load, else 0; a seed; its tag; what the tag takes
call     the function's number in the task, then its arguments
bool     0 or 1
int      decimal
float    as `repr` writes it, or Infinity, -Infinity, NaN
str      its length in UTF-8 bytes, then those bytes
list     its length, then each item
tuple    its two items
dict     its length, then each key and its value
"""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from judge import codec

_FLOATS = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}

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
    """The reply on a line, or None if it is not one."""
    try:
        reply = _decoder.decode(line)
        return msgspec.structs.replace(reply, value=codec.decode(reply.value))
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError):
        return None


def step_tokens(tag: str, nonce: int, more: bool, details: Iterable[Any]) -> bytes:
    return f"{more:d} {nonce % (2**31 - 1)} {tag} ".encode() + tokens(details)


def tokens(values: Iterable[Any]) -> bytes:
    return " ".join([*(token for value in values for token in _tokens_of(value)), ""]).encode()


def _tokens_of(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from (str(len(value.encode())), value)
    elif isinstance(value, float):
        yield _FLOATS.get(repr(value), repr(value))
    elif isinstance(value, int):
        yield str(int(value))
    elif isinstance(value, list) and {*map(type, value)} == {int}:
        yield " ".join(map(str, (len(value), *value)))  # Most of a large input, so in one step.
    else:
        if not isinstance(value, tuple):
            yield str(len(value))
        for item in value.items() if isinstance(value, dict) else value:
            yield from _tokens_of(item)
