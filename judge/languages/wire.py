"""A request to a compiled language's harness: plain tokens, each ended by one space.

request  the function's name, then each argument
bool     0 or 1
int      decimal
float    as `repr` writes it, or Infinity, -Infinity, NaN
str      its length in UTF-8 bytes, then those bytes
list     its length, then each item
tuple    its two items
dict     its length, then each key and its value
"""

from collections.abc import Iterator
from typing import Any

_FLOATS = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}


def request(function: str, args: list[Any]) -> bytes:
    tokens = [function, *(token for value in args for token in _tokens(value))]
    return (" ".join(tokens) + " ").encode()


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
