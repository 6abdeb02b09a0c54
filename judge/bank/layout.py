"""Lay random values out as text: the input of a program, its arguments and its files."""

import re
from typing import Any

from judge.bank.document import Node, choose_from
from judge.bank.recipe.model import Choice, Items, Letters, Numbers, Pair, Parts, Shape
from judge.i18n import _

FIELD = re.compile(r"\{([^\W\d]\w*|len\([^\W\d]\w*\))(?::(lines|[,;|\t]))?\}")
"""`{name}`; `{name:lines}` for an item to a line; `{name:,}` for commas; `{len(name)}`."""
_LIKE_A_FIELD = re.compile(r"\{ *(?:\w+\( *)?(\w+)[^{}\n]*\}")


def names_in(node: Node) -> list[str]:
    """What the fields of a template name."""
    return [found[1] for found in FIELD.finditer(node.string())]


def check_fields(node: Node, shapes: dict[str, Shape]) -> None:
    """Refuse a field that names no drawn value, and any other text that is meant as a field."""
    known = [*shapes, *_lengths(shapes)]
    for name in names_in(node):
        if name not in known:
            node.fail(choose_from(name, known))
    for found in _LIKE_A_FIELD.finditer(node.string()):
        if found[1] in shapes and not FIELD.fullmatch(found[0]):
            forms = [f"{{{name}}}" for name in known if name in (found[1], f"len({found[1]})")]
            forms += [f"{{{found[1]}:{how}}}" for how in ("lines", ",") if forms[1:]]
            message = _("`{field}` cannot be filled in. Write {forms}, or use a `generator`.")
            node.fail(message.format(field=found[0][:60], forms=", ".join(forms)))


def fill(template: str, values: dict[str, Any], shapes: dict[str, Shape]) -> str:
    return FIELD.sub(lambda at: field_text(at[1], at[2], values, shapes), template)


def field_text(
    name: str, between: str | None, values: dict[str, Any], shapes: dict[str, Shape]
) -> str:
    if name in shapes:
        return _as_text(values[name], shapes[name], between or " ")
    return str(len(values[_lengths(shapes)[name]]))


def _lengths(shapes: dict[str, Shape]) -> dict[str, str]:
    return {f"len({name})": name for name in shapes if isinstance(shapes[name], Items | Letters)}


def _as_text(value: Any, shape: Shape, between: str = " ") -> str:
    """A value as a program reads it: a list on one line, and a list of lists a row to a line."""
    if isinstance(shape, Numbers) and shape.decimals is not None:
        return f"{value:.{shape.decimals}f}"
    inner = " " if between == "lines" else between
    if isinstance(shape, Pair | Parts):
        parts = shape.parts if isinstance(shape, Parts) else (shape.first, shape.second)
        items = value.values() if isinstance(value, dict) else value
        return inner.join(map(_as_text, items, parts, [inner] * len(parts)))
    if isinstance(shape, Items):
        one_line = isinstance(shape.of, Numbers | Choice) and between != "lines"
        return (inner if one_line else "\n").join(_as_text(each, shape.of, inner) for each in value)
    return str(value)
