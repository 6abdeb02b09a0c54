"""The types that a bank may declare, and the plain data that has them.

Outside a sandbox a value is what a bank writes: a set is a sorted list, a linked list is a list,
a tree is its level order with None for gaps, and a record is a dict.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from msgspec import Struct

MAIN = "main"
"""The function of a whole-program lab: from the text on stdin to the text on stdout."""
RETURNS, PRINTS = "returns", "prints"
"""The parts of an answer with effects, beside those named for the arguments that change."""
SCALARS: dict[str, type] = {"bool": bool, "int": int, "float": float, "str": str}
NODES = {"linked": ("ListNode", "val", "next"), "tree": ("TreeNode", "val", "left", "right")}
"""The usual class of a node, then the field of its value, then its links."""
_ARITY = {"list": 1, "array": 1, "set": 1, "linked": 1, "tree": 1, "optional": 1, "dict": 2}
TYPE_WORDS = (*SCALARS, *_ARITY, "tuple", "none")
_ARRAY_INTS = range(-(2**63), 2**63)
MAX_TYPE_DEPTH = 8


class Type(Struct, frozen=True):
    name: str
    """A scalar, or none, optional, list, tuple, sequence (`tuple[T, ...]`), set, dict, linked,
    tree or record."""
    of: tuple["Type", ...] = ()
    array: bool = False
    """A list without ragged rows, which a Python program gets as a NumPy array."""
    class_name: str = ""
    """Of a record, or of the nodes of a linked list or tree."""
    fields: tuple[str, ...] = ()
    """A record's, one for each of `of`; or a node's value and then its links."""

    def __str__(self) -> str:
        if self.name == "optional":
            return f"{self.of[0]} | None"
        if self.name == "sequence":
            return f"tuple[{self.of[0]}, ...]"
        if self.name in ("record", "none"):
            return self.class_name or "None"
        name = "array" if self.array else self.name
        return f"{name}[{', '.join(map(str, self.of))}]" if self.of else name

    @property
    def may_be_none(self) -> bool:
        """Whether a program may give it as None, which is also an empty linked list or tree."""
        return self.name in ("none", "optional", *NODES)

    @property
    def is_key(self) -> bool:
        """Whether every language can hash it and put it in order."""
        return all(part.name in ("bool", "int", "str", "tuple") for part in self.parts())

    def parts(self) -> Iterator["Type"]:
        """Itself, and every type within it."""
        yield self
        for part in self.of:
            yield from part.parts()


NONE = Type("none")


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


class Linked(list[Any]):
    """The values of a linked list that a program gave."""


class Tree(list[Any]):
    """The level order of a tree that a program gave."""


class Cycle(Struct, frozen=True):
    """Nodes that never end: the link of the last of `path` leads back to the one at `back`."""

    path: list[Any]
    back: int

    def __repr__(self) -> str:
        return " → ".join(map(repr, [*self.path, self.path[self.back]])) + " → …"


class Mismatch(Exception):
    """The part of a value, at a path such as "[2][0]", that does not have its declared type."""

    def __init__(self, found: Any, wanted: Type) -> None:
        super().__init__()
        self.found, self.wanted, self.path = found, wanted, ""


def parse_type(text: str, declared: Mapping[str, Type] | None = None) -> Type:
    """Raises ValueError unless `text` is like `dict[str, list[tuple[int, float | None]]]`.

    `declared` has a bank's records by their names, and its nodes under "linked" and "tree".
    """
    tokens = ["", *reversed(re.findall(r"\w+|\.\.\.|\S", text))]
    known = declared or {}

    def take(token: str) -> bool:
        return tokens[-1] == token and bool(tokens.pop())

    def union(depth: int) -> Type:
        first = single(depth)
        if not take("|"):
            return first
        if NONE not in (both := (first, single(depth))):
            raise ValueError(text)
        return _optional(both[first == NONE])

    def single(depth: int) -> Type:
        word = tokens.pop()
        if (name := word.lower()) not in TYPE_WORDS and word in known:
            return known[word]
        if name in (*SCALARS, "none"):
            return Type(name)
        if name not in TYPE_WORDS or depth == MAX_TYPE_DEPTH or not take("["):
            raise ValueError(text)
        parts = [union(depth + 1)]
        while name != "sequence" and take(","):
            if name == "tuple" and len(parts) == 1 and take("..."):
                name = "sequence"
            else:
                parts.append(union(depth + 1))
        if not take("]") or not _may_hold(name, parts):
            raise ValueError(text)
        if name in NODES:
            own = known.get(name)
            class_name, *fields = (own.class_name, *own.fields) if own else NODES[name]
            return Type(name, tuple(parts), class_name=class_name, fields=tuple(fields))
        if name == "optional":
            return _optional(parts[0])
        return Type("list", tuple(parts), True) if name == "array" else Type(name, tuple(parts))

    parsed = union(0)
    if tokens != [""]:
        raise ValueError(text)
    return parsed


def _optional(kind: Type) -> Type:
    return kind if kind.may_be_none else Type("optional", (kind,))


def _may_hold(name: str, parts: list[Type]) -> bool:
    first = parts[0]
    if NONE in parts or len(parts) != _ARITY.get(name, len(parts)):
        return False
    if name in ("dict", "set"):
        return first.is_key or (name, first.name) == ("set", "float")
    if name == "array":
        return first.array or first.name in ("bool", "int", "float")
    return name != "tree" or not first.may_be_none  # None marks a gap.


def answer_type(
    returns: Type, params: Mapping[str, Type], changes: Iterable[str], prints: bool
) -> Type:
    """What a function returns or, where it has effects, a record of that and of each effect."""
    parts = {name: params[name] for name in changes} | ({PRINTS: Type("str")} if prints else {})
    if not parts:
        return returns
    parts = ({} if returns == NONE else {RETURNS: returns}) | parts
    return Type("record", tuple(parts.values()), fields=tuple(parts))


def classes_in(kinds: Iterable[Type]) -> list[Type]:
    """The records and nodes within these types, each after those that it contains."""
    found = (part for kind in kinds for part in reversed([*kind.parts()]) if part.class_name)
    return [*dict.fromkeys(found)]


def conform(value: Any, wanted: Type, strict: bool = False) -> Any:
    """A fresh copy of `value` as `wanted`, or Mismatch.

    Little is converted: an int serves as a float, a list as a tuple, and what a hook made with
    NumPy as its plain data. A list serves as a set, linked list or tree unless `strict`, which
    is for what a program returned.
    """
    kind, name = type(value), wanted.name
    if kind is SCALARS.get(name):
        return value
    if value is None and wanted.may_be_none:
        return [] if name in NODES else None
    if name == "optional":
        try:
            return conform(value, wanted.of[0], strict)
        except Mismatch as mismatch:
            raise mismatch if mismatch.path else Mismatch(mismatch.found, wanted) from None
    if kind is int and name == "float" and value.bit_length() < 1024:
        return float(value)

    def part(item: Any, of: Type, index: Any) -> Any:
        try:
            return conform(item, of, strict)
        except Mismatch as mismatch:
            mismatch.path = f"[{index!r}]{mismatch.path}"
            raise

    if name in _COLLECTIONS and (kind in _COLLECTIONS[name] or (kind is list and not strict)):
        return _collection(value, wanted, part)
    if kind in (tuple, list) and name == "tuple" and len(value) == len(wanted.of):
        return tuple(map(part, value, wanted.of, range(len(value))))
    if kind is dict and name == "dict":
        keys, values = wanted.of
        return {part(key, keys, key): part(item, values, key) for key, item in value.items()}
    if kind is dict and name == "record" and value.keys() == {*wanted.fields}:
        fields = zip(wanted.fields, wanted.of, strict=True)
        return {field: part(value[field], of, field) for field, of in fields}
    is_numpy = kind.__module__ == "numpy" and hasattr(value, "tolist")
    if is_numpy and type(plain := value.tolist()) is not kind:
        return conform(plain, wanted, strict)
    raise Mismatch(value, wanted)


_COLLECTIONS: dict[str, tuple[type, ...]] = {
    "list": (list,),
    "sequence": (tuple, list),
    "set": (set, frozenset),
    "linked": (Linked,),
    "tree": (Tree,),
}


def _collection(value: Any, wanted: Type, part: Callable[[Any, Type, int], Any]) -> Any:
    name, (of,) = wanted.name, wanted.of
    if {*map(type, value)} <= {SCALARS.get(of.name)}:
        items = list(value)
    elif name != "set" and _are_rows(value, of):
        items = [*map(list if of.name == "list" else tuple, value)]
    else:
        listed = sorted(value, key=repr) if name == "set" else value
        items = [
            None if item is None and name == "tree" else part(item, of, index)
            for index, item in enumerate(listed)
        ]
    if (wanted.array and not fits_array(items, wanted)) or (name == "tree" and not is_tree(items)):
        raise Mismatch(value, wanted)
    while name == "tree" and items and items[-1] is None:
        items.pop()
    return sorted({*items}) if name == "set" else tuple(items) if name == "sequence" else items


def _are_rows(items: Any, row: Type) -> bool:
    """Whether all are lists or tuples of one scalar type, as `row` is. A table is seen at once."""
    if row.array or row.name not in ("list", "tuple") or len({*row.of}) != 1:
        return False
    if not {*map(type, items)} <= ({list} if row.name == "list" else {list, tuple}):
        return False
    if row.name == "tuple" and {*map(len, items)} != {len(row.of)}:
        return False
    return {*map(type, chain.from_iterable(items))} <= {SCALARS.get(row.of[0].name)}


def is_tree(level_order: list[Any]) -> bool:
    """Whether every value has a parent."""
    places = 1
    for index, item in enumerate(level_order):
        if item is not None:
            if index >= places:
                return False
            places += 2
    return True


def children(level_order: list[Any]) -> dict[int, tuple[int | None, int | None]]:
    """For the index of each node of a tree, those of its left and right child."""
    nodes = [index for index, item in enumerate(level_order) if item is not None]
    present = {index: index for index in nodes}
    return {at: (present.get(2 * n + 1), present.get(2 * n + 2)) for n, at in enumerate(nodes)}


def fits_array(items: list[Any], wanted: Type) -> bool:
    """Whether items that each have their own type make an array together."""
    if wanted.of[0].array:
        return len({*map(shape_of, items)}) <= 1
    if wanted.of[0].name == "int" and items:
        return min(items) in _ARRAY_INTS and max(items) in _ARRAY_INTS
    return True


def shape_of(array: Any) -> tuple[int, ...]:
    return (len(array), *shape_of(array[0] if array else 0)) if isinstance(array, list) else ()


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
    if expected is None or actual is None:
        return "", expected, actual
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
    if isinstance(value, Opaque):
        return value.kind
    return type(value).__name__.lower() if type(value) in (Linked, Tree) else type(value).__name__


def show(value: Any, most: int = 200) -> str:
    return clip(repr(value), most)


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"
