"""Lay random values out as text: the input of a program, its arguments and its files."""

import re
from collections.abc import Collection
from typing import Any

from judge.bank.document import Node, choose_from
from judge.bank.recipe.model import Choice, Items, Numbers, Pair, Shape
from judge.values import Type

FIELD = re.compile(r"\{([^\W\d]\w*)(?::(lines|[,;|\t]))?\}")
"""`{name}`; `{name:lines}` for an item to a line; `{name:,}` for commas within a line."""


def implied_type(node: Node) -> Type:
    """The type that a random value's keys suggest, where none is declared."""
    if node.is_scalar:
        ends = node.string().split("..")
        return Type("float" if any("." in end for end in ends) else "int")
    if node.is_list:
        return Type("tuple", tuple(map(implied_type, node.pair())))
    fields = node.fields((), node.entries())
    if "letters" in fields or "one_of" in fields:
        return Type("str")
    if "decimals" in fields:
        return Type("float")
    if "range" in fields:
        return implied_type(fields["range"])
    return Type("list", (implied_type(fields["of"]) if "of" in fields else Type("int"),))


def names_in(node: Node, known: Collection[str] | None = None) -> list[str]:
    """The values that a template names. With `known`, any other is refused."""
    names = [found[1] for found in FIELD.finditer(node.string())]
    for name in names:
        if known is not None and name not in known:
            node.fail(choose_from(name, known))
    return names


def fill(template: str, values: dict[str, Any], shapes: dict[str, Shape]) -> str:
    return FIELD.sub(lambda at: as_text(values[at[1]], shapes[at[1]], at[2] or " "), template)


def as_text(value: Any, shape: Shape, between: str = " ") -> str:
    """A value as a program reads it: a list on one line, and a list of lists a row to a line."""
    if isinstance(shape, Numbers) and shape.decimals is not None:
        return f"{value:.{shape.decimals}f}"
    inner = " " if between == "lines" else between
    if isinstance(shape, Pair):
        return inner.join(map(as_text, value, (shape.first, shape.second), (inner, inner)))
    if isinstance(shape, Items):
        one_line = isinstance(shape.of, Numbers | Choice) and between != "lines"
        return (inner if one_line else "\n").join(as_text(item, shape.of, inner) for item in value)
    return str(value)
