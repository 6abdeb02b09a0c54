"""Make an input simpler by its types: fewer items first, and then smaller values."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from judge.bank.domain import facts
from judge.bank.domain.facts import KEY, NUMBERS, SIZED, Path
from judge.bank.domain.model import Domain, Values
from judge.values import Type, children

_SIMPLE_TRIES = 4
_MOST_RENAMED, _FARTHEST_START = 12, 10**9
_LISTS = ("str", "list", "sequence", "linked")
Change = Callable[[Domain, Path, Any, Type], Iterator[Any]]
"""Gives what one value of an input could be replaced with."""


def simpler_values(domain: Domain, values: Values) -> Iterator[Values]:
    """Those that would gain the most come first. The domain may not allow them all."""
    for shorter in (_shorter_together(domain, values), _each(domain, values, _shorter)):
        for each in shorter:
            yield fitted(domain, each)
            # An index must often move with the item that it points at.
            for at in {at for at, equal, _path, _offset in domain.links if not equal}:
                yield fitted(domain, [*each[:at], each[at] - 1, *each[at + 1 :]])
    yield from _renamed(domain, values)
    yield from _each(domain, values, _smaller)


def fitted(domain: Domain, values: Values) -> Values:
    """The values, with each count or index brought into line with the length that it is about."""
    values, lengths = [*values], facts.sizes(values, domain.kinds)
    for at, equal, path, offset in domain.links:
        if path in lengths:
            values[at] = (
                lengths[path] + offset if equal else min(values[at], lengths[path] + offset)
            )
    return values


def _each(domain: Domain, values: Values, change: Change) -> Iterator[Values]:
    for at, kind in enumerate(domain.kinds):
        for new in _anywhere(domain, (at,), values[at], kind, change):
            yield [*values[:at], new, *values[at + 1 :]]


def _anywhere(domain: Domain, path: Path, value: Any, kind: Type, change: Change) -> Iterator[Any]:
    yield from change(domain, path, value, kind)
    for step, index, part, of in () if path in domain.closed else facts.parts(value, kind):
        for new in _anywhere(domain, (*path, step), part, of, change):
            yield _with(value, kind, step, index, new)


def _with(value: Any, kind: Type, step: int | str, index: Any, new: Any) -> Any:
    if kind.name == "optional":
        return new
    if step == KEY:
        return {new if key == index else key: item for key, item in value.items()}
    if isinstance(value, dict):
        return value | {index: new}
    return value[:index] + (new if kind.name == "str" else type(value)([new])) + value[index + 1 :]


def _cuts(count: int) -> Iterator[tuple[int, int]]:
    """Stretches to take out: everything, the halves, the quarters, and any one or two items."""
    size = count
    while size > 2:
        yield from ((start, start + size) for start in range(0, count, size))
        size = (size + 1) // 2
    yield from ((start, start + size) for size in (2, 1) for start in range(count - size + 1))


def _shorter(domain: Domain, path: Path, value: Any, kind: Type) -> Iterator[Any]:
    if kind.name == "optional" and value is not None:
        yield None
    elif path in domain.closed or kind.name not in SIZED:
        return
    elif kind.name == "tree":
        yield from _pruned(value)
    elif kind.name == "dict":
        pairs = [*value.items()]
        yield from (dict(pairs[:start] + pairs[end:]) for start, end in _cuts(len(pairs)))
    else:
        yield from (value[:start] + value[end:] for start, end in _cuts(len(value)))
        yield from [value[1:-1]] if len(value) > 2 else ()
        if kind.of and kind.of[0].name in _LISTS and value and domain.holds(path, "rectangular"):
            for start, end in _cuts(len(value[0])):
                narrower = [row[:start] + row[end:] for row in value]
                yield from (narrower, narrower[:start] + narrower[end:])


def _shorter_together(domain: Domain, values: Values) -> Iterator[Values]:
    """The same stretch taken from all the lists of one length."""
    lists = [at for at, kind in enumerate(domain.kinds) if kind.name in _LISTS]
    for count in {len(values[at]) for at in lists}:
        alike = [at for at in lists if len(values[at]) == count]
        for start, end in _cuts(count) if alike[1:] else ():
            yield [v[:start] + v[end:] if at in alike else v for at, v in enumerate(values)]


def _pruned(tree: list[Any]) -> Iterator[list[Any]]:
    """The tree with a node's subtree gone, or with one of its children in its place."""
    below = children(tree)
    for node, pair in below.items():
        for instead in dict.fromkeys((None, *pair)):
            order = [0 if node else instead]
            for at in order:
                order += () if at is None else (instead if c == node else c for c in below[at])
            yield [None if at is None else tree[at] for at in order]


def _smaller(domain: Domain, path: Path, value: Any, kind: Type) -> Iterator[Any]:
    if path in domain.closed or kind.name in NUMBERS:
        yield from domain.simple(path)[:_SIMPLE_TRIES]
    if kind.name in NUMBERS and (kind.name == "int" or math.isfinite(value)):
        yield from _nearer(value, next(iter(domain.simple(path)), 0))
    elif kind.name == "letter":
        yield from value.lower()[:1]


def _nearer(number: Any, goal: Any) -> Iterator[Any]:
    """Numbers ever closer to this one from `goal`, and others that are shorter to write."""
    same = type(number)
    yield -number
    yield from (round(number, places) for places in (0, 1, 2) if same is float)
    step = int(number - goal)
    for _try in range(40):
        step = step // 2 if step > 0 else -(-step // 2)
        if abs(step) < 3:
            break
        yield number - step
    yield from (same(number - size * (1 if number > goal else -1)) for size in (2, 1))


def _renamed(domain: Domain, values: Values) -> Iterator[Values]:
    """Values changed wherever they occur, which keeps those equal that were equal."""
    inside = facts.within(values, domain.kinds)
    numbers = sorted({value for _path, value, kind in inside if kind.name in NUMBERS})
    below = sum(number < 0 for number in numbers)
    least = (
        int(domain.simple(p)[0]) for p, _v, k in inside if k.name in NUMBERS and domain.simple(p)
    )
    starts = (0, 1, min(max(least, default=0), _FARTHEST_START), -below, -len(numbers))
    for start in dict.fromkeys(starts):
        ranks = {number: start + rank for rank, number in enumerate(numbers)}
        yield from (_all_changed(domain, values, ranks, spare) for spare in (False, True))
    by_sign = {n: rank - below + (n > 0 and 0 not in numbers) for rank, n in enumerate(numbers)}
    yield from (_all_changed(domain, values, by_sign, spare) for spare in (False, True))
    repeated: dict[Any, list[tuple[Path, Type]]] = {}
    for path, value, kind in inside:
        if kind.name in (*NUMBERS, "letter", "str"):
            repeated.setdefault((value, kind.name == "letter"), []).append((path, kind))
    for (value, _is_letter), ((path, kind), *others) in [*repeated.items()][:_MOST_RENAMED]:
        for change in (_shorter, _smaller) if others else ():
            for new in change(domain, path, value, kind):
                yield _all_changed(domain, values, {value: new}, False)


def _all_changed(domain: Domain, values: Values, new: dict[Any, Any], spare: bool) -> Values:
    """With `spare`, a parameter that is one number stays, as it may be a count."""

    def changed(value: Any, kind: Type) -> Any:
        if kind.name in (*NUMBERS, "letter", "str") and value in new:
            fits = kind.name != "letter" or len(new[value]) == 1
            return type(value)(new[value]) if fits else value
        if kind.name == "dict":
            return {changed(k, kind.of[0]): changed(v, kind.of[1]) for k, v in value.items()}
        for step, index, part, of in [*facts.parts(value, kind)]:
            value = _with(value, kind, step, index, changed(part, of))
        return value

    pairs = zip(values, domain.kinds, strict=True)
    return fitted(domain, [v if spare and k.name in NUMBERS else changed(v, k) for v, k in pairs])
