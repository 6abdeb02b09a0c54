"""Draw small inputs of a domain."""

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from judge.bank.domain import facts
from judge.bank.domain.facts import FIXED, ITEM, KEY, LETTER, SIZED, SOME, Path
from judge.bank.domain.model import Domain, Values
from judge.bank.domain.simpler import fitted
from judge.values import Type

_REACHES = (0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8)
_ROUNDS = 24
_MOST_VALUES = 150
_FAR = 5
"""From this reach on, the values of the bank's shown inputs are used too."""


class _NoRoom(Exception):
    """The domain has no small value for some part."""


def small_values(domain: Domain) -> Iterator[Values]:
    """The same ones every time, some of them twice. The domain may not allow them all."""
    rng = random.Random(0)
    for reach in _REACHES * _ROUNDS:
        draw = _Draw(domain, rng, reach)
        try:
            values = [draw.value((at,), kind) for at, kind in enumerate(domain.kinds)]
        except _NoRoom:
            continue
        yield fitted(domain, _with_members(domain, values, rng))


def _with_members(domain: Domain, values: Values, rng: random.Random) -> Values:
    """The values, with a parameter taken from another's items where it must be, and at times."""
    inside = facts.within(values, domain.kinds)
    for at, kind in enumerate(domain.kinds):
        items = [(p, v) for p, v, k in inside if k == kind and not k.of and p[1:] and p[0] != at]
        needed = [value for path, value in items if domain.holds(at, "among", path)]
        if needed or (items and rng.random() < 0.2):
            values[at] = rng.choice(needed or [value for _path, value in items])
    return values


class _Draw:
    """Draws one input, which stays within `reach` of the simplest."""

    def __init__(self, domain: Domain, rng: random.Random, reach: int) -> None:
        self._domain, self._rng, self._reach = domain, rng, reach
        self._lengths: dict[Path, int] = {}
        self._room = _MOST_VALUES

    def value(self, path: Path, kind: Type) -> Any:
        domain, self._room = self._domain, self._room - 1
        if self._room < 0:
            raise _NoRoom
        if path in domain.closed or kind.name not in (*FIXED, *SIZED, "optional"):
            return self._leaf(path)
        if kind.name == "optional":
            none = not domain.holds(path, "given") and self._rng.random() < 0.25
            return None if none else self.value((*path, SOME), kind.of[0])
        if kind.name in FIXED:
            made = [self.value((*path, step), of) for step, of in enumerate(kind.of)]
            if kind.name == "record":
                return dict(zip(kind.fields, made, strict=True))
            return made if kind.name == "row" else tuple(made)
        count = self._length(path, kind)
        items = self._items(path, kind.of[-1] if kind.of else LETTER, count)
        if kind.name == "dict":
            return {self.value((*path, KEY), kind.of[0]): item for item in items}
        if kind.name == "tree":
            return self._tree(items, domain.holds(path, "complete"))
        if kind.name != "str":
            return items
        return self._balanced(items) if domain.holds(path, "balanced") else "".join(items)

    def _balanced(self, letters: list[str]) -> str:
        text = ""
        for letter in letters:
            pair = next((each for each in ("()", "[]", "{}") if letter in each), letter)
            at = self._rng.randint(0, len(text)) if pair[1:] else len(text)
            text = text[:at] + pair + text[at:]
        return text

    def _leaf(self, path: Path) -> Any:
        choices = self._domain.simple(path)[: 1 + self._reach * (self._reach + 3) // 2]
        if self._reach >= _FAR and self._rng.random() < 0.4:
            choices = self._domain.shown(path) or choices
        if not choices:
            raise _NoRoom
        return self._rng.choice(choices)

    def _length(self, path: Path, kind: Type) -> int:
        domain = self._domain
        for other, size in self._lengths.items():
            if domain.holds(other, "as long as", path):
                return size
        if path not in self._lengths or not domain.holds(path[:-1], "rectangular"):
            least, most = domain.lengths(path)
            reach = self._reach * 3 // 2 if kind.name == "str" else self._reach
            reach = (reach + 1) // 2 if path[1:] else reach
            self._lengths[path] = min(most, least + self._rng.randint(reach // 3, reach))
        return self._lengths[path]

    def _items(self, path: Path, of: Type, count: int) -> list[Any]:
        items = [self.value((*path, ITEM), of) for _index in range(count)]
        for _attempt in range(3 * count if self._domain.holds(path, "distinct") else 0):
            items = [*{repr(each): each for each in items}.values()]
            items += [self.value((*path, ITEM), of)] if len(items) < count else []
        for order in ("ascends", "descends"):
            if self._domain.holds(path, order):
                with suppress(TypeError):  # They have no order.
                    return sorted(items, reverse=order == "descends")
        return items

    def _tree(self, items: list[Any], complete: bool) -> list[Any]:
        """The level order of a tree that has `items` from left to right."""
        tree: list[Any] = []
        while (nodes := len(tree) - tree.count(None)) < len(items):
            gap = not complete and len(tree) < 2 * nodes and self._rng.random() < 0.35
            tree.append(None if gap else 0)
        for at, item in zip(facts.in_order(tree), items, strict=True):
            tree[at] = item
        return tree
