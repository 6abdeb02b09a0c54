"""A domain: the inputs that keep all that a function's own inputs have in common.

A property that they share by chance only makes it narrower, so that an input is less small than
it could be. One that is overlooked lets in inputs that the task rules out.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from msgspec.structs import replace

from judge.bank.domain import facts
from judge.bank.domain.facts import FIXED, ITEM, KEY, NUMBERS, SIZED, SOME, Fact, Path
from judge.values import Type

Values = list[Any]
"""One for each parameter."""
_ENOUGH_TO_FIX = 3
"""So many different values must agree on a length, say, before it counts as fixed."""
_ENOUGH_BY_CHANCE = 5
"""Fewer values are too often all even, say, by chance."""
_MOST_WORDS, _LONGEST_WORD, _MANY_INPUTS = 16, 24, 60
_ROW_LENGTHS = ({2}, {3}, {4})
_SIMPLE_VALUES = 60
_TELLING_LENGTH = 3
"""A number or text of this many characters may give a hidden input away."""


class Domain:
    """What the `shown` and `hidden` inputs allow.

    With `exact`, their least lengths are rules. A `listed` parameter holds only values seen in it.
    """

    def __init__(
        self,
        kinds: Sequence[Type],
        shown: Sequence[Values],
        hidden: Sequence[Values],
        exact: bool = False,
        listed: Collection[int] = (),
    ) -> None:
        inputs = [*shown, *hidden]
        columns = enumerate(zip(kinds, zip(*inputs, strict=True), strict=True))
        self.kinds = [_with_rows(kind, [*values], False) for _at, (kind, values) in columns]
        self._seen: dict[Path, dict[str, Any]] = defaultdict(dict)
        self._shown: dict[Path, dict[str, Any]] = defaultdict(dict)
        self._kind_at: dict[Path, Type] = {}
        self._holds: dict[Fact, bool] = {}
        uses = Counter[Path]()
        for number, values in enumerate(inputs):
            inside = facts.within(values, self.kinds)
            own = {(path, repr(value)): (value, kind) for path, value, kind in inside}
            for (path, text), (value, kind) in own.items():
                self._seen[path][text], self._kind_at[path] = value, kind
                uses[path] += 1
                if number < len(shown):
                    self._shown[path][text] = value
            for fact, holds in facts.relations(values, self.kinds, inside):
                self._holds[fact] = holds and self._holds.get(fact, True)
        self.closed = {path for path in uses if self._is_closed(path, uses[path], len(inputs))}
        """Where only the values that were seen are allowed."""
        self.closed |= {p for p, kind in self._kind_at.items() if p[0] in listed and not kind.of}
        self._ranges: dict[Path, tuple[Any, Any]] = {}
        self._fixed: dict[Path, dict[Any, Any]] = {}
        self._neighbours: dict[Path, set[tuple[str, str]]] = {}
        for path, kind in self._kind_at.items():
            self._learn(path, kind, [*self._seen[path].values()], exact)
        self.links = [
            (fact[0], fact[1] == "is", *fact[2:])
            for fact, holds in self._holds.items()
            if holds and fact[1] in ("is", "at most")
        ]
        """A parameter, whether it equals or is at most a length, that length's path, an offset."""
        for at, equal, path, offset in self.links:
            if equal and len(self._seen[at,]) > 1:  # It follows the length, wherever that goes.
                least, most = self._ranges[at,]
                self._ranges[at,] = min(least, self.lengths(path)[0] + offset), most
                self.closed.discard((at,))
                self._holds |= {((at,), "even"): False, ((at,), "odd"): False}
        public = {text for own in self._shown.values() for text in own}
        self._secret = {
            text
            for own in self._seen.values()
            for text, value in own.items()
            if type(value) in (int, float, str) and text not in public
            if len(str(value).removesuffix(".0")) >= _TELLING_LENGTH
        }
        self._simple: dict[Path, list[Any]] = {}

    def _is_closed(self, path: Path, uses: int, inputs: int) -> bool:
        kind, seen = self._kind_at[path], self._seen[path]
        if kind.name in ("bool", "letter"):
            return True
        if kind.name == "str":
            forms = [facts.form_of(text) for text in seen.values()]
            coded = all("9" in form and form != "9" for form in forms if form)
            words = max(map(len, seen.values())) <= _LONGEST_WORD
            if words and (coded or len(seen) <= min(_MOST_WORDS, 0.7 * uses)):
                return True
        return inputs >= _MANY_INPUTS and 6 * len(seen) <= uses

    def _learn(self, path: Path, kind: Type, seen: list[Any], exact: bool) -> None:
        for value in seen:
            for name, holds in facts.properties(value, kind):
                self._holds[path, name] = holds and self._holds.get((path, name), True)
        if kind.name in NUMBERS:
            if finite := [value for value in seen if kind.name == "int" or math.isfinite(value)]:
                self._ranges[path] = min(finite), max(finite)
            if len(seen) < _ENOUGH_BY_CHANCE:
                self._holds |= {(path, "even"): False, (path, "odd"): False}
        elif kind.name in SIZED:
            first, *others = measured = [facts.measures(value, kind) for value in seen]
            same = {k: v for k, v in first.items() if all(each.get(k) == v for each in others)}
            self._fixed[path] = same if len(seen) >= _ENOUGH_TO_FIX else {}
            least, *_others = lengths = sorted(each["length"] for each in measured)
            keep = exact or "length" in self._fixed[path]
            self._ranges[path] = (least if keep else min(least, 1)), lengths[-1]
            if len(seen) < _ENOUGH_BY_CHANCE and not self.holds(path, "distinct"):
                self._holds[path, "positions"] = False
            if kind.name == "str":
                self._neighbours[path] = set().union(*map(facts.neighbours, seen))

    def holds(self, *fact: Any) -> bool:
        return self._holds.get(fact, False)

    def lengths(self, path: Path) -> tuple[int, int]:
        kind = self._kind_at.get(path)
        return (
            (len(kind.of),) * 2 if kind and kind.name == "row" else self._ranges.get(path, (0, 0))
        )

    def allows(self, values: Values) -> bool:
        inside = facts.within(values, self.kinds)
        return all(self._allows_one(*each) for each in inside) and not any(
            not holds and self._holds.get(fact)
            for fact, holds in facts.relations(values, self.kinds, inside)
        )

    def _allows_one(self, path: Path, value: Any, kind: Type) -> bool:
        if path not in self._kind_at:
            return False
        if kind.name in (*NUMBERS, "str") and repr(value) in self._secret:
            return False
        if path in self.closed:
            return repr(value) in self._seen[path]
        if kind.name in (*NUMBERS, *SIZED):
            least, most = self._ranges.get(path, (1, 0))
            if not least <= (value if kind.name in NUMBERS else facts.length(value, kind)) <= most:
                return False
        if fixed := self._fixed.get(path):
            measured = facts.measures(value, kind)
            if any(measured.get(name) != wanted for name, wanted in fixed.items()):
                return False
        if kind.name == "str" and not facts.neighbours(value) <= self._neighbours[path]:
            return False
        broken = (name for name, holds in facts.properties(value, kind) if not holds)
        return not any(self._holds.get((path, name)) for name in broken)

    def shown(self, path: Path) -> list[Any]:
        """The values that students may see there."""
        return [*self._shown[path].values()]

    def simple(self, path: Path) -> list[Any]:
        """The simplest numbers, letters or values of a closed set that may stand there."""
        if path not in self._simple:
            kind = self._kind_at.get(path)
            found = {repr(each): each for each in self._candidates(path, kind)} if kind else {}
            allowed = (
                each for each in found.values() if kind and self._allows_one(path, each, kind)
            )
            self._simple[path] = [*islice(allowed, _SIMPLE_VALUES)]
        return self._simple[path]

    def _candidates(self, path: Path, kind: Type) -> Iterator[Any]:
        if kind.name == "letter":
            yield from _mixed([*self._seen[path].values()])
        elif path in self.closed:
            known = self._shown[path] if kind.of else self._seen[path]
            yield from (known[text] for text in sorted(known, key=lambda text: (len(text), text)))
        elif path in self._ranges:
            yield from chain(
                _from_zero(*self._ranges[path], kind.name == "float"), self.shown(path)
            )


def _from_zero(least: Any, most: Any, floats: bool) -> Iterator[Any]:
    """Numbers from the one nearest to zero outwards, the positive ones a little sooner."""
    start = min(max(0, math.ceil(least)), math.floor(most))
    steps = sorted(range(-_SIMPLE_VALUES, _SIMPLE_VALUES), key=lambda n: n if n >= 0 else 1.5 - n)
    for step in steps:
        yield from (float(start + step), start + step + 0.5) if floats else [start + step]
    for places in (1, 2, 3, 6) if floats else ():
        yield from (round(least + (most - least) * n / 8, places) for n in range(9))


def _mixed(letters: list[str]) -> list[str]:
    """In an order whose start has some of each kind: a, b, a space, A, 0."""
    ranks, counts = {}, Counter[int]()
    for letter in sorted(letters):
        kind = (letter.islower(), not letter.isalnum(), letter.isupper(), True).index(True)
        counts[kind] += 1
        ranks[letter] = (counts[kind] * (2 if kind else 1), kind)
    return sorted(ranks, key=ranks.__getitem__)


def _with_rows(kind: Type, values: list[Any], nested: bool) -> Type:
    """The type, with a `row` for each list within another that always has the same few items."""
    if not kind.of:
        return kind
    steps: dict[int | str, list[Any]] = defaultdict(list)
    for value in values:
        for step, _index, part, _of in facts.parts(value, kind):
            steps[step].append(part)
    names = {"dict": (KEY, ITEM), "optional": (SOME,)}.get(kind.name, (ITEM,))
    order: Sequence[int | str] = range(len(kind.of)) if kind.name in FIXED else names
    inner = nested or kind.name in SIZED
    of = tuple(_with_rows(t, steps[step], inner) for step, t in zip(order, kind.of, strict=True))
    same = nested and kind.name == "list" and {*map(len, values)} in _ROW_LENGTHS
    if same and len(values) >= _ENOUGH_TO_FIX and not of[0].of:
        return Type("row", of * len(values[0]))
    return replace(kind, of=of)
