"""A recipe, and the shape of each value in it."""

from random import Random
from typing import Any, Protocol

from msgspec import Struct


class Bound(Struct, frozen=True):
    """A number, added to the value or the length of the parameter `name` if there is one."""

    offset: int
    name: str = ""


class Span(Struct, frozen=True):
    low: Bound
    high: Bound


class Numbers(Struct, frozen=True):
    span: Span
    decimals: int | None = None
    """Given for floats, whose span then counts in units of the last place."""


class Choice(Struct, frozen=True):
    values: tuple[Any, ...]


class Letters(Struct, frozen=True):
    length: Span
    pieces: tuple[str, ...]
    separator: str = ""


class Items(Struct, frozen=True):
    length: Span
    of: "Shape"
    unique: bool = False
    sorted: bool = False
    same_length: bool = False
    as_tuple: bool = False


class Pair(Struct, frozen=True):
    first: "Shape"
    second: "Shape"


class Mapping(Struct, frozen=True):
    length: Span
    keys: "Shape"
    of: "Shape"


class Parts(Struct, frozen=True):
    """A tuple of any other length or, with `fields`, a record."""

    parts: tuple["Shape", ...]
    fields: tuple[str, ...] = ()


class Maybe(Struct, frozen=True):
    of: "Shape"
    none: float
    """The share of the values that are None."""


class Nodes(Struct, frozen=True):
    """A tree, which read from left to right has these items."""

    items: Items
    form: str


Shape = Numbers | Choice | Letters | Items | Pair | Mapping | Parts | Maybe | Nodes
"""The part of a recipe that describes one value."""


class Drawer(Protocol):
    rng: Random

    def args(self, recipe: "Recipe") -> list[Any]: ...


class Recipe(Struct, frozen=True):
    """What a case's `random` says: how to draw an input without a generator."""

    shapes: tuple[tuple[str, Shape], ...]
    """Each value's name and shape, in the order in which they are drawn."""
    params: tuple[str, ...]
    layout: str | None
    """The template of an input that is one text."""
    least: int
    """The number of values in its smallest input."""
    place: str

    def draw(self, drawer: Drawer) -> list[Any]:
        """One input's arguments. A recipe that is made of others has each of them drawn."""
        return drawer.args(self)

    def args(self, values: dict[str, Any]) -> list[Any]:
        """Turn drawn values into an input's arguments. A kind of lab may do so in its own way."""
        return [values[name] for name in self.params]
