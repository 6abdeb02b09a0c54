"""A step for a compiled language's harness: plain tokens, each ended by one space.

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
from typing import Any

_FLOATS = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}


def step(tag: str, nonce: int, more: bool, details: Iterable[Any]) -> bytes:
    return f"{more:d} {nonce % (2**31 - 1)} {tag} ".encode() + encode(details)


def encode(values: Iterable[Any]) -> bytes:
    return " ".join([*(token for value in values for token in _tokens(value)), ""]).encode()


def _tokens(value: Any) -> Iterator[str]:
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
            yield from _tokens(item)
