"""Draw random inputs from a recipe."""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Entry, Input
from judge.bank.recipe.model import (
    Bound,
    Choice,
    Items,
    Letters,
    Mapping,
    Maybe,
    Nodes,
    Numbers,
    Pair,
    Parts,
    Recipe,
    Shape,
    Span,
)
from judge.bank.setup import filled
from judge.errors import UsageError
from judge.i18n import _

_TRIES = 200
_FOR_BOTH_ENDS = 8
"""An entry of this many inputs can spare one for its least sizes and one for its greatest."""
_SPECIAL_SHARE = 0.15
_SMALL_REACHES = (0, 1, 1, 2, 2, 3, 5, 9)
_WHOLE_SHARE = 0.85
_SMALL_DRAWS = 25
_MOST_SMALL_VALUES = 500


class _NoRoom(Exception):
    """What has been drawn so far leaves no choice for the rest."""


def draw_inputs(hooks: Hooks, entry: Entry, rng: random.Random) -> list[Input]:
    """The inputs of all the entry's cases, in order."""
    wanted = len(entry.names) * entry.inputs_each
    ends: list[int | None] = [0, 1] if wanted >= _FOR_BOTH_ENDS else []
    ends += [None] * (wanted - len(ends))
    rng.shuffle(ends)
    return [_valid_input(hooks, entry, rng, end) for end in ends]


@lru_cache(16)
def small_inputs(hooks: Hooks, function: str) -> Sequence[Input]:
    """The simplest inputs of the entries that students may see, shortest first."""
    rng = random.Random(hooks.lab.id)
    found = {}
    for entry in hooks.lab.entries:
        recipe = entry.recipe
        if recipe and entry.function == function and not entry.hidden:
            for reach in _SMALL_REACHES * _SMALL_DRAWS if recipe.least < _MOST_SMALL_VALUES else ():
                if given := _input(hooks, entry, _Draw(rng, reach=reach)):
                    found[given.key] = given
    return [found[key] for key in sorted(found, key=lambda key: (len(key), key))]


def _valid_input(hooks: Hooks, entry: Entry, rng: random.Random, end: int | None) -> Input:
    assert entry.recipe is not None
    for attempt in range(_TRIES):
        if given := _input(hooks, entry, _Draw(rng, None if attempt else end)):
            return given
    message = _(
        "No input of this kind turned up in {count} tries. Widen the ranges, "
        "or make `valid` accept more."
    )
    raise UsageError(f"{entry.recipe.place}: {message.format(count=_TRIES)}")


def _input(hooks: Hooks, entry: Entry, draw: "_Draw") -> Input | None:
    assert entry.recipe is not None
    try:
        given = Input(entry.function, entry.recipe.draw(draw))
        if entry.setup:
            given = replace(
                given, setup=filled(entry.setup, draw.values, dict(entry.recipe.shapes))
            )
    except _NoRoom:
        return None
    return given if hooks.is_valid(given) else None


class _Draw:
    """Draws one input. `end` takes one end of each size; `reach` stays that near the simplest."""

    def __init__(
        self, rng: random.Random, end: int | None = None, reach: int | None = None
    ) -> None:
        self.rng, self._end, self._reach = rng, end, reach
        self._sizes: dict[str, int] = {}
        self.values: dict[str, Any] = {}

    def args(self, recipe: Recipe) -> list[Any]:
        self.values = {name: self._value(shape, name) for name, shape in recipe.shapes}
        return recipe.args(self.values)

    def _value(self, shape: Shape, name: str = "", length: int | None = None) -> Any:
        """`name` is given for a whole parameter, on which later ones may depend."""
        if isinstance(shape, Numbers):
            if shape.decimals is not None:
                one = 10**shape.decimals
                return self._steps(shape.span, one, is_size=bool(name)) / one
            self._sizes[name] = self._whole(shape.span, is_size=bool(name))
            return self._sizes[name]
        if isinstance(shape, Choice):
            return self.rng.choice(shape.values)
        if isinstance(shape, Pair):
            return self._value(shape.first), self._value(shape.second)
        if isinstance(shape, Parts):
            parts = tuple(map(self._value, shape.parts))
            return dict(zip(shape.fields, parts, strict=True)) if shape.fields else parts
        if isinstance(shape, Maybe):
            return None if self.rng.random() < shape.none else self._value(shape.of)
        if isinstance(shape, Nodes):
            return self._tree(self._value(shape.items, name), shape.form)
        if length is None:
            length = self._length(shape.length, is_size=bool(name))
        self._sizes[name] = length
        if isinstance(shape, Letters):
            return shape.separator.join(self.rng.choices(shape.pieces, k=length))
        if isinstance(shape, Mapping):
            return {key: self._value(shape.of) for key in self._unique(shape.keys, length)}
        if shape.same_length:
            items = self._grid(shape, length, self._row_lengths(shape), shape.unique)
        elif shape.unique:
            items = self._unique(shape.of, length)
        else:
            items = [self._value(shape.of) for _index in range(length)]
        items = sorted(items) if shape.sorted else items
        return tuple(items) if shape.as_tuple else items

    def _tree(self, items: list[Any], form: str) -> list[Any]:
        """The level order of a tree that has `items` from left to right."""
        order: list[Any] = []
        spans = [(0, len(items))]
        for start, end in spans:
            if start == end:
                order.append(None)
                continue
            root = start + self._left_size(end - start, form)
            order.append(items[root])
            spans += (start, root), (root + 1, end)
        while order and order[-1] is None:
            order.pop()
        return order

    def _left_size(self, size: int, form: str) -> int:
        if form == "balanced":
            return (size - self.rng.randrange(2)) // 2
        if form == "complete":
            half = 1 << size.bit_length() >> 2  # Of the places in the last level.
            return max(0, min(2 * half - 1, size - half))
        return self.rng.choice((0, size - 1)) if form == "chain" else self.rng.randrange(size)

    def _row_lengths(self, shape: Shape) -> list[int]:
        lengths = []
        while isinstance(shape, Items) and shape.same_length:
            shape = shape.of
            assert isinstance(shape, Items | Letters)
            lengths.append(self._length(shape.length, is_size=True))
        return lengths

    def _grid(self, shape: Items, length: int, inner: list[int], unique: bool) -> list[Any]:
        row = shape.of

        def rows() -> Iterator[Any]:
            while True:
                if isinstance(row, Items) and inner[1:]:
                    made = self._grid(row, inner[0], inner[1:], row.unique)
                    yield sorted(made) if row.sorted else made
                else:
                    yield self._value(row, length=inner[0])

        made = rows()
        return _distinct(made, length) if unique else [next(made) for _index in range(length)]

    def _unique(self, shape: Shape, length: int) -> list[Any]:
        if isinstance(shape, Numbers) and shape.decimals is None and self._reach is None:
            low, high = self._ends(shape.span)
            if high - low < length - 1:
                raise _NoRoom
            if high - low < 4 * length:  # Too crowded to wait for each new one.
                return self.rng.sample(range(low, high + 1), length)
        return _distinct((self._value(shape) for _try in count()), length)

    def _length(self, span: Span, is_size: bool) -> int:
        if (length := self._whole(span, is_size)) < 0:
            raise _NoRoom
        return length

    def _steps(self, span: Span, one: int, is_size: bool) -> int:
        """A float, counted in its last place. Small inputs prefer whole ones, which read easily."""
        first, last = -(-span.low.offset // one), span.high.offset // one
        if self._reach and first < last and self.rng.random() < _WHOLE_SHARE:
            return one * self._whole(Span(Bound(first), Bound(last)), is_size)
        return self._whole(span, is_size)

    def _whole(self, span: Span, is_size: bool) -> int:
        low, high = self._ends(span)
        simplest = min(max(0, low), high)
        if self._reach is not None:
            low, high = max(low, simplest - self._reach), min(high, simplest + self._reach)
        elif is_size and self._end is not None:
            return (low, high)[self._end]
        elif self.rng.random() < _SPECIAL_SHARE:
            return self.rng.choice((low, high, simplest))
        return self.rng.randint(low, high)

    def _ends(self, span: Span) -> tuple[int, int]:
        low, high = self._bound(span.low), self._bound(span.high)
        if low > high:
            raise _NoRoom
        return low, high

    def _bound(self, bound: Bound) -> int:
        return bound.offset + (self._sizes[bound.name] if bound.name else 0)


def _distinct(values: Iterator[Any], length: int) -> list[Any]:
    found: dict[str, Any] = {}
    for _attempt in range(20 * length):
        value = next(values)
        found[repr(value)] = value
        if len(found) == length:
            break
    if len(found) < length:
        raise _NoRoom
    return [*found.values()]
