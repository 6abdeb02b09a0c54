"""Draw a lab's picture as SVG. Styles become classes, which the page's CSS colours."""

import math

from markupsafe import Markup, escape

from judge.lab import Box, Circle, Label, Line, Picture, Shape
from judge.text import one_line

_ARROW_LENGTH, _ARROW_SPREAD = 9, 0.45
_EASY_SIDE, _MOST_ZOOM = 240, 2


def svg(picture: Picture) -> Markup:
    """A small picture is enlarged, as the smallest failing input often makes one."""
    width, height = picture.width, picture.height
    zoom = max(1, min(_MOST_ZOOM, _EASY_SIDE / max(width, height, 1)))
    size = f'width="{width * zoom:g}" height="{height * zoom:g}"'
    label = escape(one_line(picture.caption))
    return Markup(
        f'<svg viewBox="0 0 {width:g} {height:g}" {size} role="img" aria-label="{label}">'
        f"{''.join(map(_element, picture.shapes))}</svg>"
    )


def _element(shape: Shape) -> str:
    style = f'class="{escape(shape.style)}"'
    match shape:
        case Box(x, y, width, height, _, rounding):
            size = f'width="{width:g}" height="{height:g}" rx="{rounding:g}"'
            return f'<rect {style} x="{x:g}" y="{y:g}" {size}/>'
        case Circle(x, y, radius):
            return f'<circle {style} cx="{x:g}" cy="{y:g}" r="{radius:g}"/>'
        case Label(x, y, text, _, font):
            words = escape(one_line(text))
            return f'<text {style} x="{x:g}" y="{y:g}" font-size="{font:g}">{words}</text>'
        case Line(points, _, arrow):
            head = (
                f'<polygon {style} points="{_listed(_head(*points[-2:]))}"/>'
                if arrow and len(points) > 1
                else ""
            )
            return f'<polyline {style} points="{_listed(list(points))}"/>{head}'


def _head(start: tuple[float, float], tip: tuple[float, float]) -> list[tuple[float, float]]:
    back = math.atan2(start[1] - tip[1], start[0] - tip[0])
    barbs = (back - _ARROW_SPREAD, back + _ARROW_SPREAD)
    return [
        tip,
        *(
            (tip[0] + _ARROW_LENGTH * math.cos(a), tip[1] + _ARROW_LENGTH * math.sin(a))
            for a in barbs
        ),
    ]


def _listed(points: list[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
