"""Pair off the items of two lists whose order does not matter."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import Any

from judge.values import Tolerance, close_enough

Unmatched = tuple[int | None, int | None]


def unmatched(
    expected: Sequence[Any], actual: Sequence[Any], tolerance: Tolerance, deep: bool
) -> Unmatched:
    """The index of an item that has no partner, on each side that is found to have one.

    With `deep`, the lists within the items may be in any order too.
    """
    groups: dict[Any, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((expected, actual)):
        for index, item in enumerate(items):
            groups[_skeleton(item, deep)][side].append(index)
    missing = extra = None
    for wanted, found in groups.values():
        if wanted and found and any(True for _float in _floats(expected[wanted[0]])):
            pairing = _Pairing([expected[i] for i in wanted], [actual[i] for i in found], deep)
            left, right = pairing.leftovers(tolerance)
        else:
            paired = min(len(wanted), len(found))
            left, right = (paired if side[paired:] else None for side in (wanted, found))
        if missing is None and left is not None:
            missing = wanted[left]
        if extra is None and right is not None:
            extra = found[right]
        if missing is not None and extra is not None:
            break
    return missing, extra


def alike(expected: Any, actual: Any, tolerance: Tolerance, deep: bool) -> bool:
    if type(expected) is not type(actual):
        return False
    if isinstance(expected, float):
        return close_enough(expected, actual, tolerance)
    if isinstance(expected, list) and deep:
        return unmatched(expected, actual, tolerance, deep) == (None, None)
    if isinstance(expected, dict) and expected.keys() == actual.keys():
        return all(alike(expected[key], actual[key], tolerance, deep) for key in expected)
    if isinstance(expected, list | tuple) and len(expected) == len(actual):
        return all(alike(*pair, tolerance, deep) for pair in zip(expected, actual, strict=True))
    return bool(expected == actual)


def in_one_order(value: Any, deep: bool, free: bool = True) -> Any:
    """The same for any two answers that differ only in an order that does not matter."""
    if isinstance(value, list):
        items = [in_one_order(item, deep, deep) for item in value]
        return sorted(items, key=repr) if free else items
    if isinstance(value, dict):
        return {key: in_one_order(value[key], deep, free) for key in sorted(value, key=repr)}
    if isinstance(value, tuple):
        return tuple(in_one_order(part, deep, free) for part in value)
    return value


def _skeleton(value: Any, deep: bool) -> Any:
    """All that must be exactly equal: a value without its finite floats."""
    if isinstance(value, float):
        return ... if math.isfinite(value) else (repr(value),)
    if isinstance(value, dict):
        return tuple((key, _skeleton(value[key], deep)) for key in sorted(value))
    if isinstance(value, list | tuple):
        parts = [_skeleton(part, deep) for part in value]
        return tuple(sorted(parts, key=repr) if deep and isinstance(value, list) else parts)
    return value


def _floats(value: Any) -> Iterator[float]:
    if isinstance(value, float) and math.isfinite(value):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in (value[key] for key in sorted(value)) if isinstance(value, dict) else value:
            yield from _floats(part)


def _unvisited(positions: range, passed: dict[int, int]) -> Iterator[int]:
    """`passed` leads on from each visited position, so a run of them is crossed at once."""
    position = positions.start
    while position < positions.stop:
        crossed = []
        while position in passed:
            crossed.append(position)
            position = passed[position]
        passed.update(dict.fromkeys(crossed, position))
        if position < positions.stop:
            yield position
        position += 1


class _Pairing:
    """Items that differ only in their floats.

    Nearness is not transitive, so sorting can miss a pairing that exists. It gives the first
    pairs, and augmenting paths find the rest.
    """

    def __init__(self, wanted: list[Any], found: list[Any], deep: bool) -> None:
        self._wanted, self._found, self._deep = wanted, found, deep
        arrange: Any = sorted if deep else list
        rows = [[arrange(_floats(item)) for item in side] for side in (wanted, found)]
        # Partners are looked up by the float that tells the items apart best.
        column = max(range(len(rows[0][0])), key=lambda at: len({row[at] for row in rows[0]}))
        self._keys = [[row[column] for row in side] for side in rows]
        self._orders = [
            sorted(range(len(side)), key=[(row[column], row) for row in side].__getitem__)
            for side in rows
        ]
        self._sorted_keys = [self._keys[1][index] for index in self._orders[1]]
        self._owner: dict[int, int] = {}

    def leftovers(self, tolerance: Tolerance) -> Unmatched:
        for left, right in zip(*self._orders, strict=False):
            if self._fit(left, right, tolerance):
                self._owner[right] = left
        paired = {*self._owner.values()}
        for left in self._orders[0]:
            if left not in paired and not self._augment(left, tolerance):
                return left, None
        return None, next((i for i in range(len(self._found)) if i not in self._owner), None)

    def _augment(self, start: int, tolerance: Tolerance) -> bool:
        came_from: dict[int, tuple[int, int | None]] = {}
        passed: dict[int, int] = {}
        pending: deque[tuple[int, int | None]] = deque([(start, None)])
        while pending and len(self._owner) < len(self._found):
            left, held = pending.popleft()
            for position in _unvisited(self._near(left, tolerance), passed):
                if not self._fit(left, right := self._orders[1][position], tolerance):
                    continue
                passed[position] = position + 1
                came_from[right] = left, held
                if right not in self._owner:
                    taken: int | None = right
                    while taken is not None:
                        self._owner[taken], taken = came_from[taken]
                    return True
                pending.append((self._owner[right], right))
        return False

    def _near(self, left: int, tolerance: Tolerance) -> range:
        key, share = self._keys[0][left], tolerance.relative
        reach = max(tolerance.absolute, abs(key) * share / (1 - share)) if share < 1 else math.inf
        reach = reach * (1 + 1e-9) + math.ulp(key)
        first = bisect_left(self._sorted_keys, key - reach)
        return range(first, bisect_right(self._sorted_keys, key + reach))

    def _fit(self, left: int, right: int, tolerance: Tolerance) -> bool:
        return alike(self._wanted[left], self._found[right], tolerance, self._deep)
