"""Sequences that are simpler than a given one: shorter, with fewer objects, or smaller values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

from judge.bank.model import Input
from judge.languages.classes import (
    COMPARISONS,
    FIRST,
    BadCall,
    Classes,
    Member,
    Objects,
    join_head,
    split_head,
)

Calls = list[list[Any]]
_FEW_CALLS = 12
"""In a sequence no longer than this, two changes are tried at once."""
_VALUES_TRIED = 4


class Shrinker:
    """Simplifies sequences with the values of `small` ones, so that all stay in the bank's ranges.

    `related` are the members whose arguments hold only together.
    """

    def __init__(
        self, classes: Classes, name: str, small: Sequence[Input], related: set[tuple[str, str]]
    ) -> None:
        self._classes, self._name, self._related = classes, name, related
        self._small = sorted(small, key=size_of)
        self.first_args = _simplest_first([given.args[0] for given in small])
        passed: dict[tuple[str, str, int], list[Any]] = {}
        for given in small:
            for place, _call, _index, value in self._values(*given.args):
                passed.setdefault(place, []).append(value)
        self._passed = {place: _simplest_first(values) for place, values in passed.items()}

    def playable(self, args: list[Any], calls: Calls) -> Input:
        """The sequence without the calls that need an object which it no longer makes."""
        objects, kept = Objects(self._classes, self._name), []
        for call in calls:
            with suppress(BadCall):
                objects.add(call)
                kept.append(call)
        return Input(self._name, [args, kept])

    def simpler(self, args: list[Any], calls: Calls) -> Iterator[Input]:
        """Those that would gain the most come first."""
        size = len(calls)
        while size:
            for start in range(0, len(calls), size):
                yield self.playable(args, calls[:start] + calls[start + size :])
            size //= 2
        yield from self._with_fewer_objects(args, calls)
        few = len(calls) <= _FEW_CALLS
        # A smaller queue is full sooner, so the same fault needs other calls as well.
        for smaller in self.first_args[:_VALUES_TRIED]:
            if _size(smaller) < _size(args):
                for dropped in range(3 if few else 1):
                    yield from (self.playable(smaller, each) for each in _without(calls, dropped))
        yield from (self.playable(args, each) for each in (_without(calls, 2) if few else ()))
        yield from (given for given in self._small if len(given.args[1]) < len(calls))
        yield from self._with_smaller_values(args, calls)

    def _with_fewer_objects(self, args: list[Any], calls: Calls) -> Iterator[Input]:
        objects = Objects(self._classes, self._name)
        members = [objects.add(call).member for call in calls]
        for index, member in enumerate(members):
            gone = split_head(calls[index][0])[0]
            for name, kind in objects.kinds.items() if gone else ():
                if name == gone:
                    break
                if kind == member.makes:
                    pairs = [*zip(calls, members, strict=True)]
                    del pairs[index]
                    merged = [_renamed(*pair, gone, name) for pair in pairs]
                    if any(map(_takes_itself, merged, (each for _call, each in pairs))):
                        continue
                    yield self.playable(args, merged)
                    if name == FIRST and member.form == "new":
                        yield self.playable(calls[index][1:], merged)

    def _with_smaller_values(self, args: list[Any], calls: Calls) -> Iterator[Input]:
        """A value that comes several times, such as a key, is first changed everywhere at once."""
        places = [*self._values(args, calls)]
        alike: dict[str, list[Any]] = {}
        for each in places:
            alike.setdefault(repr(each[-1]), []).append(each)
        for group in (*(g for g in alike.values() if len(g) > 1), *([each] for each in places)):
            value, *others = group[0][-1], *(self._passed.get(each[0], []) for each in group)
            fitting = (v for v in others[0] if all(v in known for known in others[1:]))
            for smaller in [v for v in fitting if _size(v) < _size(value)][:_VALUES_TRIED]:
                rows = [["", *args], *([*call] for call in calls)]
                for _place, row, index, _value in group:
                    rows[row][index] = smaller
                yield Input(self._name, [rows[0][1:], rows[1:]])

    def _values(
        self, args: list[Any], calls: Calls
    ) -> Iterator[tuple[tuple[str, str, int], int, int, Any]]:
        """Each argument that may be changed alone: its parameter, its call, its index, itself."""
        objects = Objects(self._classes, self._name)
        rows = [(objects.constructor[0], ["", *args])]
        rows += [(objects.add(call).member, call) for call in calls]
        for row, (member, call) in enumerate(rows):
            for index, owner in enumerate(member.objects, 1):
                if not owner and (member.owner, member.name) not in self._related:
                    yield (member.owner, member.name, index), row, index, call[index]


def size_of(given: Input) -> tuple[Any, ...]:
    return len(given.args[1]), *_size(given.args)


def _size(value: Any) -> tuple[int, str]:
    return len(text := repr(value)), text


def _simplest_first(values: list[Any]) -> list[Any]:
    return sorted({repr(value): value for value in values}.values(), key=_size)


def _without(calls: Calls, count: int) -> Iterator[Calls]:
    for dropped in combinations(range(len(calls)), count):
        yield [call for index, call in enumerate(calls) if index not in dropped]


def _takes_itself(call: list[Any], member: Member) -> bool:
    """No such call is drawn, unless to compare."""
    taken = (arg for arg, owner in zip(call[1:], member.objects, strict=True) if owner)
    is_plain = member.form != "new" and member.name not in COMPARISONS
    return is_plain and (split_head(call[0])[1] or FIRST) in taken


def _renamed(call: list[Any], member: Member, old: str, new: str) -> list[Any]:
    result, target, name = split_head(call[0])
    pairs = zip(call[1:], member.objects, strict=True)
    args = (new if owner and arg == old else arg for arg, owner in pairs)
    return [join_head(result, new if target == old else target, name), *args]
