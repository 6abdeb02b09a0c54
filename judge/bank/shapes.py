"""What a bank's `random` says about each value of an input."""

from typing import Any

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


class Pair(Struct, frozen=True):
    first: "Shape"
    second: "Shape"


class Mapping(Struct, frozen=True):
    length: Span
    keys: "Shape"
    of: "Shape"


Shape = Numbers | Choice | Letters | Items | Pair | Mapping


class Recipe(Struct, frozen=True):
    shapes: tuple[tuple[str, Shape], ...]
    """In the order in which they are drawn."""
    params: tuple[str, ...]
    layout: str | None
    """For a whole program, the template of its stdin."""
    least: int
    """The number of values in its smallest input."""
    place: str
