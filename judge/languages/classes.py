"""The classes that a lab asks for, and a sequence of calls on their objects.

A sequence is the arguments of the first object, `a`, and a list of calls in a bank's form:
`[put, 5]`, `[b = Queue, 3]`, `[b.put, 5]`, `[c = a.merged, b]`. It is one step, so that it costs
one round trip. The reply's value has an item for each call that ended, the first object's making
included, and its `caught` has what calls raised.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from judge.values import Type

FIRST = "a"
CONSTRUCTOR = "__init__"
NOWHERE = -1
"""In place of an object's number: a constructor has no target, and most calls keep no result."""
MARK = "\x1e"
"""A harness prints it before and after each call whose output is part of the answer."""
COMPARISONS = {
    "__eq__": "==",
    "__ne__": "!=",
    "__lt__": "<",
    "__le__": "<=",
    "__gt__": ">",
    "__ge__": ">=",
}
ARITHMETIC = {"__add__": "+", "__sub__": "-", "__mul__": "*", "__truediv__": "/"}
OPERATORS = COMPARISONS | ARITHMETIC
SPECIAL_METHODS = {
    **dict.fromkeys(("__str__", "__repr__", "__len__", "__iter__"), 0),
    **dict.fromkeys((*OPERATORS, "__contains__", "__getitem__"), 1),
    "__setitem__": 2,
}
"""Those that every language has in some form, by Python's name, with how many values each takes."""
LONG = 200
"""A sequence of more calls goes on after any exception, so that one run finds all that raise."""
_HEAD = re.compile(r"(?a)(?:(\w+) *= *)?(?:(\w+)\.)?(\w+)")
_MOST_REMEMBERED_CALLS = 100_000


class Member(Struct, frozen=True):
    """A constructor, a method, or the reading or setting of an attribute."""

    owner: str
    name: str
    form: Literal["new", "method", "get", "set"]
    params: tuple[tuple[str, Type], ...]
    returns: Type
    objects: tuple[str, ...]
    """For each parameter its class, if it takes an object. Its type is then `int`, a number."""
    makes: str = ""
    """The class of the object that it returns, in place of `returns`."""
    may_make_none: bool = False
    prints: bool = False
    raises: dict[str, dict[str, str]] = {}
    comparison: Any = None
    """The bank's `Comparison`, which is of no concern to a language."""

    @property
    def has_value(self) -> bool:
        return self.returns.name != "none"

    @property
    def types(self) -> tuple[Type, ...]:
        return self.returns, *(kind for _name, kind in self.params)

    @property
    def is_special(self) -> bool:
        return self.form == "method" and self.name in SPECIAL_METHODS


class Class(Struct, frozen=True):
    name: str
    members: tuple[Member, ...]
    """The constructor comes first."""
    names: dict[str, str] = {}
    """Its name in a language, where that differs, such as `CP::stack<int>`."""

    def name_in(self, language: str) -> str:
        return self.names.get(language, self.name)


class Operation(NamedTuple):
    """One call. Objects go by their numbers, as its target, its result and its arguments."""

    member: Member
    number: int
    """Of its member, among those of all the lab's classes."""
    target: int
    result: int
    args: list[Any]


class BadCall(Exception):
    """A call that cannot be made. `word` is not one of `known`, or does not fit for `reason`."""

    def __init__(self, reason: str, word: str = "", known: Iterable[str] = ()) -> None:
        super().__init__(reason)
        self.reason, self.word, self.known = reason, word, [*known]


class Classes:
    """A lab's classes."""

    def __init__(self, classes: Iterable[Class]) -> None:
        self.named = {each.name: each for each in classes}
        self.members = [member for each in self.named.values() for member in each.members]
        self.numbers = {(m.owner, m.name, len(m.params)): n for n, m in enumerate(self.members)}
        self.operations: Remembered[list[Operation]] = Remembered()

    def plan(self, name: str, sequence: list[Any]) -> list[Operation]:
        """The operations of a sequence on the class `name`. Raises BadCall."""
        if (known := self.operations.get(sequence)) is None:
            objects = Objects(self, name)
            first = Operation(*objects.constructor, NOWHERE, 0, sequence[0])
            known = self.operations.put(sequence, [first, *map(objects.add, sequence[1])])
        return known


class Objects:
    """The objects that a sequence has made so far."""

    def __init__(self, classes: Classes, first: str) -> None:
        self._classes = classes
        self.kinds = {FIRST: first}
        """The class of each, by its name."""
        self._numbers = {FIRST: 0}
        member = classes.named[first].members[0]
        self.constructor = member, classes.numbers[first, CONSTRUCTOR, len(member.params)]

    def member(self, head: str, arity: int) -> Member:
        return self._classes.members[self._read(head, arity)[0]]

    def add(self, call: Sequence[Any]) -> Operation:
        """Take in the next call. Raises BadCall, and then nothing has changed."""
        number, target, result = self._read(call[0], len(call) - 1)
        member, args = self._classes.members[number], [*call[1:]]
        for index, kind in enumerate(member.objects):
            if kind:
                if self.kinds.get(args[index]) != kind:
                    fitting = (name for name, own in self.kinds.items() if own == kind)
                    raise BadCall("argument", kind, fitting)
                args[index] = self._numbers[args[index]]
        if result:
            self.kinds[result], self._numbers[result] = member.makes, len(self._numbers)
        numbers = (self._numbers.get(name, NOWHERE) for name in (target, result))
        return Operation(member, number, next(numbers), next(numbers), args)

    def _read(self, head: str, arity: int) -> tuple[int, str, str]:
        """The member's number, and the names of its target and its result."""
        result, target, name = split_head(head)
        classes = self._classes
        if name in classes.named and not target:
            if not result:
                raise BadCall("unnamed", name)
            owner, name = name, CONSTRUCTOR
        elif (target := target or FIRST) in self.kinds:
            owner = self.kinds[target]
        else:
            raise BadCall("object", target, self.kinds)
        number = classes.numbers.get((owner, name, arity))
        if number is None or (target and name == CONSTRUCTOR):
            members = classes.named[owner].members[1 if target else 0 :]
            if named := [each for each in members if each.name == name]:
                raise BadCall("arity", head, (param for param, _type in named[-1].params))
            raise BadCall("member", name, (each.name for each in members))
        if result and not classes.members[number].makes:
            raise BadCall("no_object", name)
        if result in self.kinds:
            raise BadCall("taken", result)
        return number, target, result


def parts_of(member: Member, answer: Any) -> tuple[Any, str]:
    """The value in a call's answer, and the text that it prints."""
    if not member.prints:
        return answer, ""
    return (answer[0], answer[1]) if member.has_value or member.makes else (None, answer)


def split_head(head: str) -> tuple[str, str, str]:
    """The result, the target and the member of `c = a.merged`. The first two may be empty."""
    if not (found := _HEAD.fullmatch(head)):
        raise BadCall("head")
    return found[1] or "", found[2] or "", found[3]


def join_head(result: str, target: str, name: str) -> str:
    call = name if target in ("", FIRST) else f"{target}.{name}"
    return f"{result} = {call}" if result else call


Kept = TypeVar("Kept")


class Remembered(Generic[Kept]):
    """What was worked out for a sequence, as every student gets the very same one."""

    def __init__(self) -> None:
        # By identity, which holds for as long as the sequence is kept here.
        self._known: dict[int, tuple[list[Any], Kept]] = {}
        self._calls = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Remembered, ()

    def get(self, sequence: list[Any]) -> Kept | None:
        known = self._known.get(id(sequence))
        return known[1] if known else None

    def put(self, sequence: list[Any], value: Kept) -> Kept:
        self._calls += 1 + len(sequence[1])
        if self._calls > _MOST_REMEMBERED_CALLS:
            self._known, self._calls = {}, 0
        self._known[id(sequence)] = sequence, value
        return value
