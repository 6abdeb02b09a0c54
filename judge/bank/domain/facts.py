"""What can be observed of one input, to be compared with what holds of all the bank's inputs."""

import math
import operator
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations
from typing import Any

from judge.values import Type, children

Path = tuple[int | str, ...]
"""A parameter's position, and then the steps into its value."""
ITEM, KEY, SOME = "*", "key", "?"
"""The steps to any item, to any key of a dict, and into an optional value."""
LETTER = Type("letter")
NUMBERS = ("int", "float")
SIZED = ("str", "list", "sequence", "set", "linked", "tree", "dict")
FIXED = ("tuple", "row", "record")
"""A `row` is a list that has the same few items in every input, such as an edge `[u, v, w]`."""
Fact = tuple[Any, ...]
_ORDERS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
_BRACKETS = re.compile(r"\(\)|\[]|\{}")


def parts(value: Any, kind: Type) -> Iterator[tuple[int | str, Any, Any, Type]]:
    """The step to each part of a value, its index, the part itself and its type."""
    if kind.name == "optional":
        yield from () if value is None else [(SOME, None, value, kind.of[0])]
    elif kind.name == "dict":
        for key, item in value.items():
            yield KEY, key, key, kind.of[0]
            yield ITEM, key, item, kind.of[1]
    elif kind.name in FIXED:
        for step, (index, of) in enumerate(zip(indexes(kind), kind.of, strict=True)):
            yield step, index, value[index], of
    elif kind.name in SIZED:
        of = kind.of[0] if kind.of else LETTER
        gaps = kind.name == "tree"
        yield from ((ITEM, at, v, of) for at, v in enumerate(value) if not (gaps and v is None))


def indexes(kind: Type) -> Sequence[Any]:
    return kind.fields or range(len(kind.of))


def within(values: Sequence[Any], kinds: Sequence[Type]) -> list[tuple[Path, Any, Type]]:
    """Every value in an input, at any depth."""
    found: list[tuple[Path, Any, Type]] = [((at,), v, kinds[at]) for at, v in enumerate(values)]
    for path, value, kind in found:
        if kind.of or kind.name == "str":
            found += (((*path, step), part, of) for step, _index, part, of in parts(value, kind))
    return found


def length(value: Any, kind: Type) -> int:
    return len(value) - (value.count(None) if kind.name == "tree" else 0)


def in_order(tree: list[Any]) -> list[int]:
    """The indexes of a tree's nodes, from left to right."""
    below, order, waiting = children(tree), [], list[int]()
    at = 0 if tree else None
    while waiting or at is not None:
        if at is None:
            order.append(waiting.pop())
            at = below[order[-1]][1]
        else:
            waiting.append(at)
            at = below[at][0]
    return order


def properties(value: Any, kind: Type) -> Iterator[tuple[Any, bool]]:
    """Whether one value has each property that a task may promise."""
    if kind.name == "optional":
        yield "given", value is not None
    elif kind.name == "int":
        yield "even", value % 2 == 0
        yield "odd", value % 2 == 1
    elif kind.name in NUMBERS:
        yield "whole", value.is_integer()
    elif kind.name in FIXED:
        for one, other in permutations(indexes(kind)[:5], 2):
            yield from (((one, other, sign), holds) for sign, holds in _orders(value, one, other))
    elif kind.name == "tree":
        yield from _of_tree(value)
    elif kind.name == "dict":
        yield "distinct", _distinct([*value.values()])
        if kind.of[0].name in ("int", "str"):
            named = [
                each for each in leaves([*value.values()]) if type(each).__name__ == kind.of[0].name
            ]
            yield "names keys", all(each in value for each in named)
    elif kind.name in SIZED:
        yield from _of_sequence(value, kind)


def _orders(value: Any, one: Any, other: Any) -> Iterator[tuple[str, bool]]:
    if {type(value[one]), type(value[other])} in ({int}, {float}, {int, float}, {str}):
        yield from ((sign, test(value[one], value[other])) for sign, test in _ORDERS.items())


def _of_sequence(items: Any, kind: Type) -> Iterator[tuple[str, bool]]:
    yield "distinct", _distinct(items)
    yield "ascends", _ascends(items)
    yield "descends", _ascends(items[::-1])
    if kind.name == "str":
        left = re.sub(r"[^][(){}]", "", items)
        while left != (shorter := _BRACKETS.sub("", left)):
            left = shorter
        yield "balanced", not left
    elif kind.of[0].name in NUMBERS:
        yield "rotated", sum(map(operator.gt, items, [*items[1:], *items[:1]])) <= 1
        yield "majority", not items or 2 * max(Counter(items).values()) > len(items)
    elif kind.of[0].name in ("str", "list", "sequence", "row", "tuple"):
        yield "rectangular", len({*map(len, items)}) <= 1
        yield "square", all(len(row) == len(items) for row in items)
        yield "symmetric", [*map(tuple, items)] == [*zip(*items, strict=False)]
        yield "columns ascend", all(map(_ascends, zip(*items, strict=False)))
        yield "cells ascend", _ascends([cell for row in items for cell in row])
        yield "cells distinct", _distinct([cell for row in items for cell in row])
    if numbers := [each for each in leaves(items) if type(each) is int]:
        yield "indexes", max(numbers) < len(items)
        yield "positions", max(numbers) <= len(items)


def _of_tree(tree: list[Any]) -> Iterator[tuple[str, bool]]:
    items, below = [tree[at] for at in in_order(tree)], children(tree)
    yield "distinct", _distinct(items)
    yield "ascends", _ascends(items)
    yield "complete", None not in tree
    yield "full", all(pair.count(None) != 1 for pair in below.values())
    links = [(tree[at], tree[child]) for at, pair in below.items() for child in pair if child]
    yield "least on top", all(map(_ascends, links))
    yield "greatest on top", all(_ascends(link[::-1]) for link in links)
    heights: dict[int | None, int] = {None: 0}
    for at in reversed(below):
        heights[at] = 1 + max(heights[child] for child in below[at])
    yield "balanced", all(abs(heights[left] - heights[right]) < 2 for left, right in below.values())


def measures(value: Any, kind: Type) -> dict[Any, Any]:
    """What a task may fix, such as a board's one start or the form of a date."""
    found: dict[Any, Any] = {"length": length(value, kind)}
    if kind.name == "str":
        found["form"] = form_of(value)
        found |= {("count", sign): n for sign, n in Counter(value).items() if not sign.isalnum()}
    elif kind.name in ("list", "sequence"):
        of = kind.of[0].name
        if of in NUMBERS:
            found["sum"] = round(sum(value), 6)
        elif of in ("str", "list", "sequence", "row"):
            cells = Counter(repr(cell) for row in value for cell in row)
            found |= {("once", cell): True for cell, count in cells.items() if count == 1}
    return found


def form_of(text: str) -> str:
    """The text with one `9` for each number and one `a` for each word."""
    return re.sub(r"(?:[^\W\d]|[^\0-\x7f])+", "a", re.sub(r"\d+", "9", text))


def neighbours(text: str) -> set[tuple[str, str]]:
    """Which kinds of character follow which, so that no text gains a space at its end, say."""
    return {*pairwise(["start", *form_of(text), "end"])} if text else set()


def sizes(values: Sequence[Any], kinds: Sequence[Type]) -> dict[Path, int]:
    """The length of each parameter that has one, and that of a table's rows."""
    found: dict[Path, int] = {}
    for at, (value, kind) in enumerate(zip(values, kinds, strict=True)):
        if kind.name in SIZED:
            found[at,] = length(value, kind)
        if kind.name in ("list", "sequence") and kind.of[0].name in (*SIZED, "row") and value:
            found[at, ITEM] = len(value[0])
    return found


def relations(
    values: Sequence[Any], kinds: Sequence[Type], inside: Sequence[tuple[Path, Any, Type]]
) -> Iterator[tuple[Fact, bool]]:
    """How the parameters stand to each other. `inside` is all that is `within` them."""
    lengths = sizes(values, kinds)
    numbers = [at for at, kind in enumerate(kinds) if kind.name in NUMBERS]
    for one, other in permutations(numbers, 2):
        yield from (((one, sign, other), holds) for sign, holds in _orders(values, one, other))
    for (path, size), (other_path, other_size) in combinations(lengths.items(), 2):
        yield (path, "as long as", other_path), size == other_size
        yield (path, "no longer than", other_path), size <= other_size
        yield (other_path, "no longer than", path), other_size <= size
    for at in (at for at in numbers if kinds[at].name == "int"):
        for path, size in lengths.items():
            for offset in (-1, 0, 1):
                yield (at, "is", path, offset), values[at] == size + offset
                yield (at, "at most", path, offset), values[at] <= size + offset
            yield (at, "at least", path), values[at] >= -size
    held: dict[Path, list[Any]] = {}
    for path, value, kind in inside:
        if path[1:] and kind.name in (*NUMBERS, "str", "letter"):
            held.setdefault(path, []).append(value)
    for path, items in held.items():
        for at in (at for at in range(len(values)) if at != path[0]):
            yield from _between(path, items, at, values[at], lengths.get((at,)))
        for other_path, others in held.items():
            if other_path[0] != path[0]:
                yield (path, "among", other_path), {*items} <= {*others}


def _between(
    path: Path, items: list[Any], at: int, value: Any, size: int | None
) -> Iterator[tuple[Fact, bool]]:
    if type(value) is type(items[0]):
        yield (at, "among", path), value in items
    if type(items[0]) is int and (bound := value if type(value) is int else size) is not None:
        yield (path, "below", at), max(items) < bound
        yield (path, "up to", at), max(items) <= bound


def oddities(answer: Any) -> set[str]:
    """The signs that an answer stands for "there is none", as -1 or infinity may."""
    if isinstance(answer, str):
        signs = {
            "empty": r"\s*",
            "negative": r"-\d+\s*",
            "none": r"(?i:none|null|-?nan|-?inf\w*)\s*",
        }
        return {name for name, pattern in signs.items() if re.fullmatch(pattern, answer)}
    found = {"empty"} if isinstance(answer, list | tuple | dict) and not answer else set()
    for leaf in leaves([answer]):
        if type(leaf) in (int, float):
            found |= {"negative"} if leaf < 0 else set()
            found |= {"endless"} if type(leaf) is float and not math.isfinite(leaf) else set()
            found |= {"huge"} if abs(leaf) >= 10**9 else set()
        elif type(leaf) not in (bool, str):
            found.add(type(leaf).__name__)
    return found


def leaves(items: Any) -> list[Any]:
    """The numbers, texts and the like in a collection, at any depth."""
    found, waiting = [], [*items]
    for item in waiting:
        if isinstance(item, list | tuple | dict):
            waiting += item.values() if isinstance(item, dict) else item
        else:
            found.append(item)
    return found


def _distinct(items: Sequence[Any]) -> bool:
    return len({*map(repr, items)}) == len(items)


def _ascends(items: Sequence[Any]) -> bool:
    try:
        return all(map(operator.le, items, items[1:]))
    except TypeError:
        return False
