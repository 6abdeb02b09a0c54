"""Read a case's `random`."""

import re

from judge.bank.descriptions import ShapeReader
from judge.bank.document import Fields, Node, choose_from
from judge.bank.model import Function
from judge.bank.shapes import (
    Recipe,
)
from judge.i18n import _
from judge.values import Type

MAX_VALUES = 5_000_000
"""In all the inputs of one entry, at their largest."""
_FIELD = re.compile(r"\{([^\W\d]\w*)\}")


def read_recipe(fields: Fields, function: Function, whole_program: bool, inputs: int) -> Recipe:
    node, kinds = fields["random"], dict(function.params)
    if node.is_scalar and node.string() and (whole_program or not node.flag()):
        node.fail(_("Write `key: value` entries here."))
    entries = {} if node.is_scalar else node.entries()
    layout = None
    if whole_program:
        kinds = {name: _implied_type(value) for name, (_key, value) in entries.items()}
        layout = _layout(node, fields.get("layout"), [*kinds])
    elif entries:
        node.fields((), kinds)
    reader = ShapeReader(node, kinds)
    shapes = tuple(
        (name, reader.read(entries[name][1] if name in entries else None, kinds[name], name))
        for name in {**entries, **kinds}
    )
    least, most = (sum(reader.size(shape, end) for _name, shape in shapes) for end in (0, 1))
    if most * inputs > MAX_VALUES:
        message = _("These inputs could hold more than {limit} values. Use fewer or shorter ones.")
        node.fail(message.format(limit=MAX_VALUES))
    return Recipe(shapes, tuple(kinds), layout, least, node.place)


def _implied_type(node: Node) -> Type:
    """A whole program declares no types, so each is that of its description."""
    if node.is_scalar:
        ends = node.string().split("..")
        return Type("float" if any("." in end for end in ends) else "int")
    if node.is_list:
        return Type("tuple", tuple(map(_implied_type, node.pair())))
    fields = {name: value for name, (_key, value) in node.entries().items()}
    if "letters" in fields or "one_of" in fields:
        return Type("str")
    if "decimals" in fields:
        return Type("float")
    if "range" in fields:
        return _implied_type(fields["range"])
    return Type("list", (_implied_type(fields["of"]) if "of" in fields else Type("int"),))


def _layout(node: Node, layout: Node | None, names: list[str]) -> str:
    if not names or not all(map(str.isidentifier, names)):
        node.fail(_("Name each part of the input here, as in {example}.").format(example="n: 1..9"))
    if layout is None:
        return "".join(f"{{{name}}}\n" for name in names)
    pieces = _FIELD.split(layout.string().removesuffix("\n") + "\n")
    for name in pieces[1::2]:
        if name not in names:
            layout.fail(choose_from(name, names))
    return "".join(
        f"{{{piece}}}" if index % 2 else piece.replace("{", "{{").replace("}", "}}")
        for index, piece in enumerate(pieces)
    )
