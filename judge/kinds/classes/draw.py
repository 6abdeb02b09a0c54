"""Draw random sequences of calls.

Even chances seldom fill a queue or meet a key again. So a sequence favours a few methods for a
while and then others, and often reuses a value that it has passed before.
"""

from string import ascii_lowercase
from typing import Any

from judge.bank.recipe.model import Drawer, Recipe
from judge.languages.classes import COMPARISONS, FIRST, Member, join_head

_NEW_FAVOURITES = 0.12
_REUSE = 0.4
_ANOTHER_OBJECT = 0.3
"""The share of sequences that have several objects of their class, which must not share state."""
_FOLLOW_UP = 0.6
"""How often a call goes to an object that the last call took or made, to see what became of it."""
_NEW_ARGUMENT = 0.5


class Drawn(Recipe, frozen=True, kw_only=True):
    """How the plain arguments of one member are drawn."""

    member: Member
    related: bool
    """A range names another parameter, so no argument can be changed alone."""


class SequenceRecipe(Recipe, frozen=True, kw_only=True):
    """Its own one shape is the number of calls."""

    first: str
    members: tuple[Drawn, ...]
    """Those that may be called, and the constructors of the objects that they take."""
    objects: int
    most_calls: int

    def draw(self, drawer: Drawer) -> list[Any]:
        return _Sequence(self, drawer).draw()


class _Sequence:
    def __init__(self, recipe: SequenceRecipe, drawer: Drawer) -> None:
        self._recipe, self._drawer, self._rng = recipe, drawer, drawer.rng
        self._constructors = {d.member.owner: d for d in recipe.members if d.member.form == "new"}
        self._methods = [each for each in recipe.members if each.member.form != "new"]
        self._kinds = {FIRST: recipe.first}
        self._made_with: dict[str, list[list[Any]]] = {}
        self._passed: dict[str, list[Any]] = {}
        self._calls: list[list[Any]] = []
        self._involved: list[str] = []

    def draw(self) -> list[Any]:
        recipe, rng = self._recipe, self._rng
        (length,) = self._drawer.args(recipe)
        args = self._constructor_args(recipe.first)
        others = recipe.objects - 1 if rng.random() < _ANOTHER_OBJECT else 0
        weights: list[float] = []
        while len(self._calls) < length:
            if not weights or rng.random() < _NEW_FAVOURITES:
                weights = [rng.random() ** 3 + 0.01 for _each in self._methods]
            if others and length - len(self._calls) > 1 and rng.random() < _ANOTHER_OBJECT:
                others -= 1
                self._make(recipe.first)
            else:
                self._call(weights)
        # A call is not parted from the objects that were made for it, unless that is too many.
        return [args, self._calls[: max(length, recipe.most_calls)]]

    def _call(self, weights: list[float]) -> None:
        rng, owners = self._rng, {each.member.owner for each in self._methods}
        names = [name for name in self._involved if self._kinds[name] in owners]
        if not names or rng.random() > _FOLLOW_UP:
            names = [name for name, kind in self._kinds.items() if kind in owners]
            names += [FIRST] * len(names)
        target = rng.choice(names)
        kind = self._kinds[target]
        own = [w * (d.member.owner == kind) for d, w in zip(self._methods, weights, strict=True)]
        (drawn,) = rng.choices(self._methods, own)
        args = self._args(drawn, target)
        result = self._name(drawn.member.makes) if drawn.member.makes else ""
        taken = [arg for arg, kind in zip(args, drawn.member.objects, strict=True) if kind]
        self._involved = [result] if result else taken
        self._calls.append([join_head(result, target, drawn.member.name), *args])

    def _args(self, drawn: Drawn, target: str = "") -> list[Any]:
        values = dict(zip(drawn.params, self._drawer.args(drawn), strict=True))
        for name, shape in () if drawn.related else drawn.shapes:
            passed = self._passed.setdefault(repr(shape), [])
            if passed and self._rng.random() < _REUSE:
                values[name] = self._rng.choice(passed)
            passed.append(values[name])
        # Whether an object may be given itself is seldom laid down, except to compare it.
        avoided = "" if drawn.member.name in COMPARISONS else target
        return [
            self._object(kind, avoided) if kind else values[name]
            for (name, _type), kind in zip(drawn.member.params, drawn.member.objects, strict=True)
        ]

    def _object(self, kind: str, avoided: str) -> str:
        names = [name for name, own in self._kinds.items() if own == kind and name != avoided]
        if names and self._rng.random() > _NEW_ARGUMENT:
            return self._rng.choice(names)
        return self._make(kind)

    def _make(self, kind: str) -> str:
        args, name = self._constructor_args(kind), self._name(kind)
        self._calls.append([join_head(name, "", kind), *args])
        self._involved = [name]
        return name

    def _constructor_args(self, kind: str) -> list[Any]:
        """Often those of an earlier object, or nearly, as equality and order turn on these."""
        drawn, earlier = self._constructors[kind], self._made_with.setdefault(kind, [])
        args = self._args(drawn)
        if args and earlier and self._rng.random() < _REUSE:
            new, args = args, [*self._rng.choice(earlier)]
            if not drawn.related and self._rng.random() < 0.5:
                index = self._rng.randrange(len(args))
                args[index] = new[index]
        earlier.append(args)
        return args

    def _name(self, kind: str) -> str:
        number = len(self._kinds)
        name = ascii_lowercase[number] if number < len(ascii_lowercase) else f"x{number}"
        self._kinds[name] = kind
        return name
