"""Compare a function's answer with the expected one, and say where they differ."""

from itertools import zip_longest
from typing import Any

from msgspec.structs import asdict

from judge.bank.model import Comparison
from judge.kinds.functions.spelling import is_plain, on_one_line
from judge.kinds.unordered import alike, unmatched
from judge.notes import Note
from judge.values import (
    NODES,
    NONE,
    Tolerance,
    Type,
    children,
    clip,
    close_enough,
    first_difference,
    shape_of,
    show,
)

DEFAULT_TOLERANCE = Tolerance(1e-9, 1e-9)
_MOST_LINKS = 12
_ROUNDED = Tolerance(0.01, 0.05)


def compare_values(expected: Any, actual: Any, kind: Type, how: Comparison) -> Note | None:
    """Both have the type `kind`."""
    if expected == actual:
        return None
    tolerance = how.tolerance or DEFAULT_TOLERANCE
    if kind.array and kind.of[0].array and shape_of(expected) != shape_of(actual):
        shapes = {"expected": str(shape_of(expected)), "actual": str(shape_of(actual))}
        return Note("differs_in_shape", shapes)
    return _by_type("", expected, actual, kind, tolerance, how.order)


def _by_type(
    path: str, expected: Any, actual: Any, kind: Type, tolerance: Tolerance, order: str
) -> Note | None:
    if expected == actual:
        return None
    if expected is None or actual is None:
        return _difference(path, expected, actual, kind)
    if kind.name == "optional":
        return _by_type(path, expected, actual, kind.of[0], tolerance, order)
    if order != "fixed" and (kind.name == "list" or is_plain(kind)):
        deep = order == "any_deep" and not any(part.name in NODES for part in kind.parts())
        return _in_any_order(path, expected, actual, tolerance, deep, kind)
    if is_plain(kind):
        return _in_order(path, expected, actual, tolerance)
    if kind.name == "set":
        missing, extra = unmatched(expected, actual, tolerance, deep=False)
        if missing is not None:
            return Note("set_missing", {"path": path, "item": show(expected[missing])})
        return (
            None
            if extra is None
            else Note("set_extra", {"path": path, "item": show(actual[extra])})
        )
    if kind.name in NODES:
        return _in_nodes(path, expected, actual, kind, tolerance)
    if kind.name == "record":
        steps = [(f".{name}", name, of) for name, of in zip(kind.fields, kind.of, strict=True)]
    elif kind.name == "dict" and expected.keys() == actual.keys():
        steps = [(f"[{key!r}]", key, kind.of[1]) for key in expected]
    elif kind.name != "dict" and len(expected) == len(actual):
        steps = [(f"[{i}]", i, kind.of[i % len(kind.of)]) for i in range(len(expected))]  # type: ignore[misc]
    else:
        return _difference(path, expected, actual)
    notes = (
        _by_type(path + step, expected[at], actual[at], of, tolerance, order)
        for step, at, of in steps
    )
    return next(filter(None, notes), None)


def _in_nodes(
    path: str, expected: list[Any], actual: list[Any], kind: Type, tolerance: Tolerance
) -> Note | None:
    """The first node that differs, named by the links that lead to it."""
    pairs = enumerate(zip_longest(expected, actual))
    found = next((each for each in pairs if first_difference(*each[1], tolerance)), None)
    if kind.name == "linked" and len(expected) != len(actual):
        sizes = {"path": path, "expected": len(expected), "actual": len(actual)}
        return Note("linked_length", sizes)
    if not found:
        return None
    at, (wanted, given) = found
    texts = [clip(on_one_line(value, kind.of[0]), 80) for value in (wanted, given)]
    params = {"path": path, "expected": texts[0], "actual": texts[1]}
    if kind.name == "linked":
        return Note("linked_differs", params | {"number": at + 1})
    # The two have one shape up to this place in level order.
    parents = [*children(expected[:at])]
    links = []
    while at:
        links.append(kind.fields[2 - at % 2])
        at = parents[(at - 1) // 2]
    way = ["root", *reversed(links)]
    place = ".".join(way) if len(way) < _MOST_LINKS else f"{'.'.join(way[:4])}…{'.'.join(way[-3:])}"
    code = "tree_extra" if wanted is None else "tree_missing" if given is None else "tree_differs"
    return Note(code, params | {"node": place})


def sets_as_lists(value: Any, deep: bool) -> Any:
    """Where order does not matter, a set serves as a list."""
    if isinstance(value, set):
        return sorted(value, key=repr)
    if isinstance(value, dict):
        return {key: sets_as_lists(item, deep) for key, item in value.items()}
    if type(value) is tuple or (deep and type(value) is list):
        return type(value)(sets_as_lists(part, deep) for part in value)
    return value


def _in_order(above: str, expected: Any, actual: Any, tolerance: Tolerance) -> Note | None:
    if not (found := first_difference(expected, actual, tolerance)):
        return None
    note = _difference(above + found[0], *found[1:])
    if type(found[1]) is not float or found[2] is None:
        return note
    # The usual tolerance is worth telling only where the answer may have been rounded.
    telling = tolerance != DEFAULT_TOLERANCE or close_enough(found[1], found[2], _ROUNDED)
    return Note(note.code, note.params | asdict(tolerance)) if telling else note


def _in_any_order(
    path: str, expected: Any, actual: Any, tolerance: Tolerance, deep: bool, kind: Type = NONE
) -> Note | None:
    if expected is None or actual is None:
        return _in_order(path, expected, actual, tolerance)
    if isinstance(expected, list):
        missing, extra = unmatched(expected, actual, tolerance, deep)
        if missing is None and extra is None:
            return None
        item = actual[extra or 0] if missing is None else expected[missing]
        wanted, found = (
            sum(alike(item, other, tolerance, deep) for other in side)
            for side in (expected, actual)
        )
        text = on_one_line(item, kind.of[0] if kind.of else NONE)
        params = {"path": path, "item": clip(text, 200)}
        if wanted and found and wanted != found:
            return Note("item_count", params | {"expected": wanted, "actual": found})
        return Note("item_extra" if missing is None else "item_missing", params)
    if isinstance(expected, tuple) and len(expected) == len(actual):
        indexes: Any = range(len(expected))
    elif isinstance(expected, dict) and expected.keys() == actual.keys():
        indexes = expected
    else:
        return _in_order(path, expected, actual, tolerance)
    notes = (
        _in_any_order(f"{path}[{index!r}]", expected[index], actual[index], tolerance, deep)
        for index in indexes
    )
    return next(filter(None, notes), None)


def _difference(path: str, expected: Any, actual: Any, kind: Type = NONE) -> Note:
    """Point at the place, where the two would look alike: long, or with look-alike letters."""
    if expected is None or actual is None:
        wanted, found = (clip(on_one_line(value, kind), 200) for value in (expected, actual))
        params = {"path": path, "expected": wanted, "actual": found}
        return Note("differs_at", params) if path else Note("differs")
    if isinstance(expected, str) and (len(expected) > 60 or not (expected + actual).isascii()):
        at = next(i for i in range(len(expected) + 1) if expected[i : i + 1] != actual[i : i + 1])
        texts = {"expected": ascii(expected[at : at + 8]), "actual": ascii(actual[at : at + 8])}
        return Note("differs_at", {"path": f"{path}[{at}:]"} | texts)
    if isinstance(expected, list | tuple):
        sizes = {"expected": len(expected), "actual": len(actual)}
        return Note("differs_in_length", {"path": path} | sizes)
    if isinstance(expected, dict):
        key = min(expected.keys() ^ actual.keys())
        code = "key_missing" if key in expected else "key_extra"
        return Note(code, {"path": f"{path}[{clip(ascii(key), 80)}]"})
    if path:
        return Note(
            "differs_at", {"path": path, "expected": show(expected), "actual": show(actual)}
        )
    return Note("differs")
