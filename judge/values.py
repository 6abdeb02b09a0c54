"""The types that a bank may declare, and the plain data that has them."""

import math
import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

MAIN = "main"
"""The function of a whole-program lab: from the text on stdin to the text on stdout."""
SCALARS: dict[str, type] = {"bool": bool, "int": int, "float": float, "str": str}
_ARITY = {"list": 1, "array": 1, "tuple": 2, "dict": 2}
_ARRAY_INTS = range(-(2**63), 2**63)
MAX_TYPE_DEPTH = 8


class Type(Struct, frozen=True):
    name: str
    of: tuple["Type", ...] = ()
    array: bool = False
    """A list without ragged rows, which a Python program gets as a NumPy array."""

    def __str__(self) -> str:
        name = "array" if self.array else self.name
        return f"{name}[{', '.join(map(str, self.of))}]" if self.of else name

    def parts(self) -> Iterator["Type"]:
        """Itself, and every type within it."""
        yield self
        for part in self.of:
            yield from part.parts()


class Tolerance(Struct, frozen=True):
    """Two floats are equal if either bound holds."""

    relative: float
    absolute: float


class Opaque(Struct, frozen=True):
    """A returned object that is not plain data. Only the name of its type comes back."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind if self.kind.isprintable() else ascii(self.kind)}>"


class Raised(Struct, frozen=True):
    """An exception that stands as a call's answer. `name` is the one that the bank gives it."""

    name: str

    def __repr__(self) -> str:
        return f"raise {self.name}"


class Mismatch(Exception):
    """The part of a value, at a path such as "[2][0]", that does not have its declared type."""

    def __init__(self, found: Any, wanted: Type) -> None:
        super().__init__()
        self.found, self.wanted, self.path = found, wanted, ""


def parse_type(text: str) -> Type:
    """Raises ValueError unless `text` is like `dict[str, list[tuple[int, float]]]`."""
    tokens = ["", *reversed(re.findall(r"\w+|\S", text.lower()))]

    def expect(token: str) -> None:
        if tokens.pop() != token:
            raise ValueError(text)

    def parse(depth: int) -> Type:
        name = tokens.pop()
        if name in SCALARS:
            return Type(name)
        if name not in _ARITY or depth == MAX_TYPE_DEPTH:
            raise ValueError(text)
        parts = []
        for mark in "[,"[: _ARITY[name]]:
            expect(mark)
            parts.append(parse(depth + 1))
        expect("]")
        if name == "dict" and parts[0].name not in ("str", "int"):
            raise ValueError(text)
        if name == "array" and not (parts[0].array or parts[0].name in ("bool", "int", "float")):
            raise ValueError(text)
        return Type("list", tuple(parts), True) if name == "array" else Type(name, tuple(parts))

    parsed = parse(0)
    expect("")
    return parsed


def conform(value: Any, wanted: Type) -> Any:
    """A fresh copy of `value` as `wanted`, or Mismatch.

    Little is converted: an int serves as a float, a list of two as a pair, and what a hook made
    with NumPy as its plain data.
    """
    kind = type(value)
    if kind is SCALARS.get(wanted.name):
        return value
    if kind is int and wanted.name == "float" and value.bit_length() < 1024:
        return float(value)
    if kind is list and wanted.name == "list":
        (item,) = wanted.of
        if {*map(type, value)} <= {SCALARS.get(item.name)}:
            items = list(value)
        else:
            items = [_part(part, item, index) for index, part in enumerate(value)]
        if wanted.array and not fits_array(items, wanted):
            raise Mismatch(value, wanted)
        return items
    if kind in (tuple, list) and wanted.name == "tuple" and len(value) == 2:
        return _part(value[0], wanted.of[0], 0), _part(value[1], wanted.of[1], 1)
    if kind is dict and wanted.name == "dict":
        keys, values = wanted.of
        return {_part(key, keys, key): _part(part, values, key) for key, part in value.items()}
    is_numpy = kind.__module__ == "numpy" and hasattr(value, "tolist")
    if is_numpy and type(plain := value.tolist()) is not kind:
        return conform(plain, wanted)
    raise Mismatch(value, wanted)


def fits_array(items: list[Any], wanted: Type) -> bool:
    """Whether items that each have their own type make an array together."""
    if wanted.of[0].array:
        return len({*map(shape_of, items)}) <= 1
    if wanted.of[0].name == "int" and items:
        return min(items) in _ARRAY_INTS and max(items) in _ARRAY_INTS
    return True


def shape_of(array: Any) -> tuple[int, ...]:
    return (len(array), *shape_of(array[0] if array else 0)) if isinstance(array, list) else ()


def _part(value: Any, wanted: Type, index: Any) -> Any:
    try:
        return conform(value, wanted)
    except Mismatch as mismatch:
        mismatch.path = f"[{index!r}]{mismatch.path}"
        raise


def close_enough(expected: float, actual: float, tolerance: Tolerance) -> bool:
    both_nan = math.isnan(expected) and math.isnan(actual)
    return both_nan or math.isclose(
        expected, actual, rel_tol=tolerance.relative, abs_tol=tolerance.absolute
    )


def first_difference(
    expected: Any, actual: Any, tolerance: Tolerance
) -> tuple[str, Any, Any] | None:
    """The path to where two values of one type first differ, and what each has there."""
    if expected == actual:
        return None
    if isinstance(expected, float) and close_enough(expected, actual, tolerance):
        return None
    if isinstance(expected, dict) and expected.keys() == actual.keys():
        indexes: Any = expected
    elif isinstance(expected, list | tuple):
        indexes = range(min(len(expected), len(actual)))
    else:
        return "", expected, actual
    for index in indexes:
        if found := first_difference(expected[index], actual[index], tolerance):
            return f"[{index!r}]{found[0]}", found[1], found[2]
    return None if len(expected) == len(actual) else ("", expected, actual)


def type_name(value: Any) -> str:
    return value.kind if isinstance(value, Opaque) else type(value).__name__


def show(value: Any, most: int = 200) -> str:
    return clip(repr(value), most)


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"
