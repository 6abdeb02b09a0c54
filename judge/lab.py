"""What a lab's hooks under `reference/<lab>/` receive and return. These names are public."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct

__all__ = ["Box", "Case", "Circle", "Fault", "Label", "Line", "Picture", "Say", "Shape", "Style"]


class Case(Struct, frozen=True):
    """One input and, once a program has run on it, what came of it.

    In a whole-program lab `function` is "main", the only argument is the text on stdin, and
    `expected` and `actual` are text on stdout.
    """

    function: str
    args: list[Any]
    expected: Any = None
    actual: Any = None
    """The program's answer: what it returned, or what the function's reader made of its run."""
    returned: Any = None
    printed: str = ""
    argv: list[str] = []
    given: dict[str, str] = {}
    """The files that the case gives, each with its text."""
    written: dict[str, str] = {}
    """Those of the case's `writes` that the program wrote."""
    expected_written: dict[str, str] = {}
    runs: list[Any] = []
    """The answer of each run, in a case with `runs`."""


class Fault(Struct, frozen=True):
    """Why a checker rejects an answer: a key of the lab's `messages.yaml` and its values.

    `credit` is the share of the points that the answer earns all the same, from 0 to 1.
    """

    code: str
    params: dict[str, str | int | float] = {}
    credit: float = 0


Say = Callable[..., str]
"""`say(key, **values)` words an entry of the lab's `messages.yaml` in the reader's language."""

Style = Literal["plain", "faint", "solid", "accent", "right", "wrong"]
"""The page chooses the colours. A `wrong` outline is dashed too, so it shows without colour."""


class Box(Struct, frozen=True, array_like=True, tag="box"):
    x: float
    y: float
    width: float
    height: float
    style: Style = "plain"
    rounding: float = 0


class Circle(Struct, frozen=True, array_like=True, tag="circle"):
    x: float
    y: float
    radius: float
    style: Style = "plain"


class Line(Struct, frozen=True, array_like=True, tag="line"):
    points: Sequence[tuple[float, float]]
    style: Style = "plain"
    arrow: bool = False


class Label(Struct, frozen=True, array_like=True, tag="label"):
    """Text centred on (x, y)."""

    x: float
    y: float
    text: str
    style: Style = "plain"
    size: float = 14


Shape = Box | Circle | Line | Label


class Picture(Struct, frozen=True):
    """One figure: `shapes` on a canvas of CSS pixels for pages, `text` for the terminal."""

    caption: str
    width: float
    height: float
    shapes: Sequence[Shape]
    text: str
