"""The place of a cure, in words."""

from collections.abc import Iterator
from itertools import groupby

from judge.i18n import N_, _
from judge.results import Place, PlaceKind, Spot
from judge.text import one_line

_THINGS: dict[PlaceKind, str] = {
    "comparison": N_("the comparison on {line}"),
    "condition": N_("the condition on {line}"),
    "operator": N_("the calculation on {line}"),
    "constant": N_("the fixed value on {line}"),
    "text": N_("the text on {line}"),
    "variable": N_("which variables you use on {line}"),
    "index": N_("the index on {line}"),
    "bound": N_("what the loop goes through on {line}"),
    "call": N_("the call on {line}"),
    "value": N_("the value on {line}"),
    "assignment": N_("what is stored on {line}"),
    "return": N_("what is returned on {line}"),
    "print": N_("what is printed or returned on {line}"),
    "statement": N_("whether the statement on {line} should be there"),
    "branch": N_("the first word on {line}"),
    "order": N_("the order of things on {line}"),
    "indentation": N_("the indentation of {line}"),
    "start": N_("what happens first in the code that starts on {line}"),
    "empty_case": N_("how the function on {line} handles an empty input"),
    "after_loop": N_("what happens after the loop that ends on {line}"),
    "missing_return": N_("what is returned once the program gets to {line}"),
    "missing_step": N_("what should happen after {line}"),
    "sharing": N_("whether several objects or calls share the value on {line}"),
}


def next_step(place: Place) -> str:
    """Where to look, and why there."""
    *others, last = _things(place)
    things = _("{first} and {second}").format(first=", ".join(others), second=last)
    look = _("Look at {things}.").format(things=things if others else last)
    if place.function:
        why = _("A small change there makes {function} pass every input that we tried.")
    else:
        why = _("A small change there makes your code pass every input that we tried.")
    return f"{look} {why.format(function=one_line(place.function))}"


def change_title(place: Place) -> str:
    return _("The change") if place.change_shown else _("The change (students do not see it)")


def line_label(line: int, cell: int | None) -> str:
    """For the margin of a listing."""
    return str(line) if cell is None else f"[{cell}] {line}"


def _things(place: Place) -> Iterator[str]:
    spots = place.spots or [Spot(line, place.kind, "") for line in place.lines]
    for (kind, cell), alike in groupby(spots, lambda spot: (spot.kind, spot.cell)):
        *others, last = (str(spot.line) for spot in alike)
        if others:
            where = _("lines {first} and {second}").format(first=", ".join(others), second=last)
        else:
            where = _("line {line}").format(line=last)
        if cell is not None:
            where = _("{line} of cell {cell}").format(line=where, cell=cell)
        yield _(_THINGS[kind]).format(line=where)
