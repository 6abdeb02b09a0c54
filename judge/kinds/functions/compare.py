"""Compare a function's answer with the expected one, and say where they differ."""

from typing import Any

from msgspec.structs import asdict

from judge.bank.model import Comparison
from judge.kinds.unordered import alike, unmatched
from judge.notes import Note
from judge.values import Tolerance, Type, clip, close_enough, first_difference, shape_of, show

DEFAULT_TOLERANCE = Tolerance(1e-9, 1e-9)
_ROUNDED = Tolerance(0.01, 0.05)


def compare_values(expected: Any, actual: Any, kind: Type, how: Comparison) -> Note | None:
    """Both have the type `kind`."""
    if expected == actual:
        return None
    tolerance = how.tolerance or DEFAULT_TOLERANCE
    if kind.array and kind.of[0].array and shape_of(expected) != shape_of(actual):
        shapes = {"expected": str(shape_of(expected)), "actual": str(shape_of(actual))}
        return Note("differs_in_shape", shapes)
    if how.order == "fixed":
        return _in_order("", expected, actual, tolerance)
    return _in_any_order("", expected, actual, tolerance, how.order == "any_deep")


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
    if type(found[1]) is not float:
        return note
    # The usual tolerance is worth telling only where the answer may have been rounded.
    telling = tolerance != DEFAULT_TOLERANCE or close_enough(found[1], found[2], _ROUNDED)
    return Note(note.code, note.params | asdict(tolerance)) if telling else note


def _in_any_order(
    path: str, expected: Any, actual: Any, tolerance: Tolerance, deep: bool
) -> Note | None:
    if isinstance(expected, list):
        missing, extra = unmatched(expected, actual, tolerance, deep)
        if missing is None and extra is None:
            return None
        item = actual[extra or 0] if missing is None else expected[missing]
        wanted, found = (
            sum(alike(item, other, tolerance, deep) for other in side)
            for side in (expected, actual)
        )
        params = {"path": path, "item": show(item)}
        if wanted and found and wanted != found:
            return Note("item_count", params | {"expected": wanted, "actual": found})
        return Note("item_extra" if missing is None else "item_missing", params)
    if isinstance(expected, tuple):
        indexes: Any = range(2)
    elif isinstance(expected, dict) and expected.keys() == actual.keys():
        indexes = expected
    else:
        return _in_order(path, expected, actual, tolerance)
    notes = (
        _in_any_order(f"{path}[{index!r}]", expected[index], actual[index], tolerance, deep)
        for index in indexes
    )
    return next(filter(None, notes), None)


def _difference(path: str, expected: Any, actual: Any) -> Note:
    """Point at the place, where the two would look alike: long, or with look-alike letters."""
    if isinstance(expected, str) and (len(expected) > 60 or not (expected + actual).isascii()):
        at = next(i for i in range(len(expected) + 1) if expected[i : i + 1] != actual[i : i + 1])
        texts = {"expected": ascii(expected[at : at + 8]), "actual": ascii(actual[at : at + 8])}
        return Note("differs_at", {"path": f"{path}[{at}:]"} | texts)
    if isinstance(expected, list):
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
