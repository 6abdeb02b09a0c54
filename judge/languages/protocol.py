"""What passes between the judge and a harness.

A reply is one line of JSON, trusted no more than the student's code. Its value is in the tagged
form of `judge.codec`.

A compiled language's harness is sent plain tokens, each ended by one space. It knows the declared
types, so it needs no tags on values, and neither C++ nor the JDK comes with a JSON parser.

step     1 if more steps follow on the same load, else 0; a seed; its tag; what the tag takes
call     the function's number in the task, then its arguments; for Java, then a list of the
         watched ones' positions
calls    for Java, what Sequence.java reads; C++ gets them as one call, which objects.cpp reads
bool     0 or 1
int      decimal
float    as `repr` writes it, or Infinity, -Infinity, NaN
str      its length in UTF-8 bytes, then those bytes
list     its length, then each item; so too a set, a linked list and `tuple[T, ...]`
tuple    its items; so too a record
dict     its length, then each key and its value
optional 0, or 1 and then the value
tree     its level order, as a list of optionals
None     nothing
"""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from judge import codec
from judge.values import SCALARS, Type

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
    call: int = -1
    """In a sequence of calls, the number of the one that raised it."""


class Reply(Struct, frozen=True, forbid_unknown_fields=True):
    value: Any = None
    error: Error | None = None
    restart: bool = False
    """The process cannot be trusted with another input, as when a thread is still running."""
    continued: bool = False
    """The error was in one cell of a notebook, and the rest ran."""
    after: tuple[Any, ...] = ()
    """The watched arguments of a call, as it left them."""
    caught: tuple[Error, ...] = ()
    """What the calls of a sequence raised."""


_decoder = msgspec.json.Decoder(Reply)


def read_reply(line: bytes) -> Reply | None:
    """The reply on a line, or None if it is not one."""
    try:
        reply = _decoder.decode(line)
        after = tuple(codec.decode([*reply.after])) if reply.after else ()
        return msgspec.structs.replace(reply, value=codec.decode(reply.value), after=after)
    except (msgspec.DecodeError, ValueError, TypeError, RecursionError):
        return None


def step_tokens(tag: str, nonce: int, more: bool, details: Iterable[Any]) -> bytes:
    return f"{more:d} {nonce % (2**31 - 1)} {tag} ".encode() + tokens(details)


def as_sent(value: Any, kind: Type) -> Any:
    """A value of this type, in the lists, tuples and dicts that `tokens` writes as above."""
    name, of = kind.name, kind.of
    if name in SCALARS or (name == "list" and of[0].name in SCALARS):
        return value
    if name == "none":
        return ()
    if name == "optional":
        return [] if value is None else [as_sent(value, of[0])]
    if name == "dict":
        return {key: as_sent(item, of[1]) for key, item in value.items()}
    if name in ("tuple", "record"):
        return tuple(map(as_sent, value.values() if name == "record" else value, of))
    item_type = Type("optional", of) if name == "tree" else of[0]
    return [as_sent(item, item_type) for item in value]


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
