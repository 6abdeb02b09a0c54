"""Write a step's result in the form of `judge.codec`.

A subclass is read through its base type, so none of its own methods decides anything.
"""

from __future__ import annotations

from _json import encode_basestring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_ITEMS = 500_000
MAX_CHARACTERS = 4_000_000
_MAX_DEPTH = 100
_MAX_INT_BITS = 13_000  # Python converts no more than 4,300 digits to text.
quote = encode_basestring


class TooLarge(Exception):
    """A result has more items or characters than any answer could."""


class Written(str):
    """A result that is JSON already."""


def encode(value: object) -> str:
    if type(value) is bool:
        return "true" if value else "false"
    return value if type(value) is Written else Encoder().encode(value)


class Encoder:
    def __init__(self) -> None:
        self.items = self.characters = 0
        self.enclosing: list[int] = []

    def encode(self, value: Any) -> str:
        kind = type(value)
        if kind is str and len(value) < MAX_CHARACTERS:
            return self.count(quote(value))
        if kind is tuple or kind is list:
            return self.container(value, kind)
        if issubclass(kind, str):
            return self.count(quote(str.__getitem__(value, slice(MAX_CHARACTERS))))
        if kind is bool:
            return "true" if value else "false"
        if issubclass(kind, int) and int.bit_length(value) <= _MAX_INT_BITS:
            return self.count(int.__repr__(value))
        if value is None:
            return "null"
        if issubclass(kind, float):
            text = float.__repr__(value)
            return text if text[-1].isdigit() else f'{{"float":"{text}"}}'
        for base in (list, tuple, dict, set):
            if issubclass(kind, base):
                return self.container(value, base)
        if issubclass(kind, frozenset):
            return self.container(set(frozenset.__iter__(value)), set)
        if kind.__module__ == "numpy" and hasattr(value, "tolist"):
            return self.array(value)
        return f'{{"object":{quote(kind.__name__)}}}'

    def array(self, value: Any) -> str:
        """A NumPy array, or one of NumPy's scalars."""
        if self.items + value.size > MAX_ITEMS:
            raise TooLarge
        if value.dtype.kind == "f":
            value = value.astype("float64")  # Python has no other float.
        items = value.tolist()
        # Python writes finite numbers as JSON does, and in far less of the student's time.
        if value.dtype.kind in "iuf" and "n" not in (text := repr(items)):
            self.items += value.size
            return text
        return self.encode(items)

    def count(self, text: str) -> str:
        self.characters += len(text)
        if self.characters > MAX_CHARACTERS:
            raise TooLarge
        return text

    def container(self, value: Any, base: Any) -> str:
        if id(value) in self.enclosing or len(self.enclosing) == _MAX_DEPTH:
            return '{"object":"..."}'
        self.items += base.__len__(value)
        if self.items > MAX_ITEMS:
            raise TooLarge
        self.enclosing.append(id(value))
        parts = map(list, dict.items(value)) if base is dict else base.__iter__(value)
        text = ",".join(map(self.encode, parts))
        self.enclosing.pop()
        return f"[{text}]" if base is list else f'{{"{base.__name__}":[{text}]}}'
