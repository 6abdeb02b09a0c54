"""Draw the linked lists and trees of an input and its answers, for a lab without `picture.py`."""

from collections.abc import Iterator
from typing import Any

from judge.bank.model import Function
from judge.i18n import _
from judge.kinds.functions.spelling import on_one_line
from judge.lab import Box, Label, Line, Picture, Shape, Style
from judge.results import Observation
from judge.values import NODES, RETURNS, Cycle, Mismatch, Type, children, clip, conform

_MOST_NODES = {"linked": 16, "tree": 40}
_MOST_LETTERS = 16
_LETTER, _NODE, _GAP, _LEVEL, _MARGIN = 8.5, 30, 26, 50, 4


def pictures_of(function: Function, seen: Observation) -> list[Picture]:
    """Each argument, then the expected and actual answers, with the nodes that differ marked."""
    drawn = [
        _picture(name, value, kind)
        for (name, kind), value in zip(function.params, seen.args or (), strict=False)
    ]
    has_parts = function.answer != function.returns
    kinds = {RETURNS: function.returns} | dict(function.params)
    for part in function.answer.fields if has_parts else (RETURNS,):
        if part not in kinds or seen.raises:
            continue
        wanted, found = (
            (each.get(part) if isinstance(each, dict) else None) if has_parts else each
            for each in (seen.expected, seen.actual)
        )
        right, yours = _("Expected"), _("Your answer")
        if part != RETURNS:
            right = _("{name} as it should be").format(name=part)
            yours = _("{name} as you left it").format(name=part)
        found = found if isinstance(found, Cycle) or seen.actual_text is None else None
        drawn.append(_picture(right, wanted, kinds[part], found, "right"))
        drawn.append(_picture(yours, found, kinds[part], wanted, "wrong"))
    return [picture for picture in drawn if picture]


def _picture(
    caption: str, value: Any, kind: Type, other: Any = None, mark: Style = "plain"
) -> Picture | None:
    """Nodes that `other` lacks get `mark`. Nothing is drawn of no nodes, or of too many."""
    if kind.name not in NODES:
        return None
    if isinstance(value, Cycle):
        labels = [clip(repr(item), _MOST_LETTERS) for item in value.path]
        fits = len(labels) <= _MOST_NODES["linked"]
        return _chain(caption, labels, ["plain"] * len(labels), value.back) if fits else None
    if not (nodes := _labels(value, kind)):
        return None
    others = None if other is None else _labels(other, kind)
    styles: dict[str, Style] = {
        path: "plain" if others is None or others.get(path) == label else mark
        for path, label in nodes.items()
    }
    if kind.name == "linked":
        return _chain(caption, [*nodes.values()], [*styles.values()])
    return _tree(caption, nodes, styles)


def _labels(value: Any, kind: Type) -> dict[str, str] | None:
    """Each node's text, by the way to it: "" is the first, "lr" the right of its left child."""
    try:
        items = conform(value, kind)
    except Mismatch:
        return None
    if len(items) - (items.count(None) if kind.name == "tree" else 0) > _MOST_NODES[kind.name]:
        return None
    if kind.name == "linked":
        paths = {at: "r" * at for at in range(len(items))}
    else:
        paths = {0: ""} if items else {}
        for at, below in children(items).items():
            paths |= {c: paths[at] + side for c, side in zip(below, "lr", strict=True) if c}
    return {p: clip(on_one_line(items[at], kind.of[0]), _MOST_LETTERS) for at, p in paths.items()}


def _width(label: str) -> float:
    return max(_NODE, 14 + _LETTER * len(label))


def _node(x: float, y: float, label: str, style: Style, rounding: float) -> Iterator[Shape]:
    yield Box(x - _width(label) / 2, y - _NODE / 2, _width(label), _NODE, style, rounding)
    yield Label(x, y, label)


def _chain(
    caption: str, labels: list[str], styles: list[Style], back: int | None = None
) -> Picture:
    """It has no text, as the terminal shows a linked list with arrows already."""
    shapes: list[Shape] = []
    left, y, centres = float(_MARGIN), _MARGIN + _NODE / 2, []
    for label, style in zip(labels, styles, strict=True):
        centres.append(left + _width(label) / 2)
        shapes += _node(centres[-1], y, label, style, 4)
        left += _width(label) + _GAP
        if back is None or len(centres) < len(labels):
            shapes.append(Line([(left - _GAP, y), (left - 2, y)], arrow=True))
    if back is None:
        shapes.append(Label(left + 18, y, "None", "faint", 12))
        return Picture(caption, left + 40, 2 * y, shapes, "")
    turn, low = left - _GAP / 2, y + _NODE + 4
    loop = [(left - _GAP, y), (turn, y), (turn, low), (centres[back], low)]
    shapes.append(Line([*loop, (centres[back], y + _NODE / 2 + 2)], "wrong", arrow=True))
    return Picture(caption, left, low + _MARGIN, shapes, "")


def _tree(caption: str, nodes: dict[str, str], styles: dict[str, Style]) -> Picture:
    """Each node has a column of its own, in order from left to right, so no two can meet."""
    in_order = sorted(nodes, key=lambda path: path + "m")
    left, places = float(_MARGIN), {}
    for path in in_order:
        places[path] = left + _width(nodes[path]) / 2, _MARGIN + _NODE / 2 + _LEVEL * len(path)
        left += _width(nodes[path]) + 2
    shapes: list[Shape] = []
    for path, (x, y) in places.items():
        if path:
            above_x, above_y = places[path[:-1]]
            shapes.append(Line([(above_x, above_y + _NODE / 2), (x, y - _NODE / 2)]))
        shapes += _node(x, y, nodes[path], styles[path], _NODE / 2)
    height = 2 * _MARGIN + _NODE + _LEVEL * max(map(len, nodes))
    text = _tree_text({path: nodes[path] for path in in_order})
    return Picture(caption, left + _MARGIN, height, shapes, text)


def _tree_text(in_order: dict[str, str]) -> str:
    rows, middles, column = [""] * (2 * max(map(len, in_order)) + 1), {}, 0
    for path, label in in_order.items():
        rows[2 * len(path)] = rows[2 * len(path)].ljust(column) + label
        middles[path] = column + len(label) // 2
        column += len(label) + 1
    for path, middle in middles.items():
        left, right = middles.get(path + "l"), middles.get(path + "r")
        if left is not None or right is not None:
            line = "└" if left is None else "┌" + "─" * (middle - left - 1) + "┴┘"[right is None]
            line += "" if right is None else "─" * (right - middle - 1) + "┐"
            at = 2 * len(path) + 1
            rows[at] = rows[at].ljust(middle if left is None else left) + line
    return "\n".join(rows)
