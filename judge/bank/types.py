"""Read the types in a bank, with the records and nodes that it declares."""

import keyword
import re

from judge.bank.document import Node, choose_from
from judge.bank.keys import NAME, Form, Key, Section, Values, names_with
from judge.i18n import _
from judge.values import MAX_TYPE_DEPTH, NODES, NONE, SCALARS, TYPE_WORDS, Type, parse_type

_MOST_PARTS = 500
"""In one type. Records that each hold the last one twice would double it without end."""
_EXAMPLES = ("None", "float | None", "list[int]", "tuple[int, str]", "tuple[int, ...]", "set[int]")
TYPE = Form(
    "a type",
    {
        "type": ["string", "null"],
        "pattern": r"^\s*\w+\s*(\[.+\]\s*)?(\|.+)?$",
        "examples": [*SCALARS, *_EXAMPLES, "dict[str, int]", "linked[int]", "tree[int]"],
    },
)
PARAMS = names_with(TYPE)


def _node_section(name: str, title: str, *links: str) -> Section:
    keys = {"class": "The name of the node's class.", "value": "The field that holds the value."}
    keys |= {link: f"The field that holds the {link} node." for link in links}
    return Section(
        title,
        f"The value of `{name}` under `nodes`.",
        *(Key(key, NAME, keys[key], usual) for key, usual in zip(keys, NODES[name], strict=True)),
    )


_NODE_SECTIONS = {
    "linked": _node_section("linked", "A list node", "next"),
    "tree": _node_section("tree", "A tree node", "left", "right"),
}
TYPE_KEYS = (
    Key("types", names_with(PARAMS), "Records, by name: each field's name and type, in order."),
    Key(
        "nodes",
        Section(
            "Node names",
            "The value of `nodes`.",
            *(Key(name, form, f"For `{name}[T]`.") for name, form in _NODE_SECTIONS.items()),
        ),
        "The names of the classes and fields of `linked[T]` and `tree[T]`.",
    ),
)


class Types:
    """Reads the types of one bank."""

    def __init__(self, bank: Values) -> None:
        self._declared = {name: _read_node(name, bank["nodes"][name]) for name in NODES}
        self._classes: dict[str, Type] = {}
        records = bank["types"].entries() if "types" in bank else {}
        self._later = [*records]
        for name, (key, node) in records.items():
            taken = (self._declared[each].class_name for each in NODES)
            if _name(key).lower() in TYPE_WORDS or name in taken:
                key.fail(_("`{name}` has a meaning of its own here. Rename it.").format(name=name))
            if not (fields := dict(self.params(node))):
                node.fail(_("Give the record at least one field, such as {x: int}."))
            for field, _value in node.entries().values():
                _name(field)
            self._declared[name] = Type("record", tuple(fields.values()), False, name, (*fields,))
            self._later.remove(name)

    def read(self, node: Node) -> Type:
        if node.is_null and node.string():
            return NONE
        try:
            kind = parse_type(node.string(), self._declared)
        except ValueError:
            node.check_quotes()
            node.fail(self._cure(node.string()))
        if _is_too_large(kind):
            node.fail(_("This type is too large. Use a simpler one."))
        for part in kind.parts():
            # In a compiled language one class holds one type of value.
            if part.name in NODES and self._classes.setdefault(part.name, part) != part:
                message = _("The nodes of one lab hold one type. Use {type} here too.")
                node.fail(message.format(type=self._classes[part.name]))
        return kind

    def params(self, node: Node) -> tuple[tuple[str, Type], ...]:
        params = []
        for name, (key, value) in node.entries().items():
            if not value.string():
                key.check_colon()
            if (kind := self.read(value)) == NONE:
                value.fail(_("Write what else it may be, as in `int | None`."))
            params.append((name, kind))
        return tuple(params)

    def _cure(self, text: str) -> str:
        records = [name for name in self._declared if name not in NODES]
        for word in re.findall(r"\w+", text):
            if word in self._later:
                return _(
                    "A record can hold only those above it, so not `{name}`. Move that one up; "
                    "for nodes, use linked[T] or tree[T]."
                ).format(name=word)
            if records and word not in records and word.lower() not in TYPE_WORDS:
                unknown = _("`{found}` is not a type.").format(found=word)
                return f"{unknown} {choose_from(word, [*records, *TYPE_WORDS])}"
        return _(
            "`{found}` is not a type. Use bool, int, float, str, None, T | None, list[T], "
            "tuple[A, B], tuple[T, ...], set[K], dict[K, T], linked[T], tree[T] or a record from "
            "`types`; for NumPy, array[float]. K is int, str, bool or a tuple of those."
        ).format(found=text)


def _read_node(name: str, values: Values) -> Type:
    for node in values.nodes.values():
        _name(node)
    class_name, *fields = (values[key] for key in _NODE_SECTIONS[name].keys)
    for key, node in values.nodes.items():
        if key != "class" and fields.count(node.string()) > 1:
            node.fail(_("`{key}` is given twice. Remove one.").format(key=node.string()))
    return Type(name, class_name=class_name, fields=tuple(fields))


def _name(node: Node) -> str:
    """The name of a class or field, which is written into code."""
    name = node.string()
    if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
        node.fail(_("Write a name that code can use here: letters, digits and `_`, not a keyword."))
    return name


def _is_too_large(kind: Type) -> bool:
    level, parts = [kind], 0
    for _depth in range(3 * MAX_TYPE_DEPTH):
        level = [part for each in level for part in each.of]
        if (parts := parts + len(level)) > _MOST_PARTS:
            return True
    return bool(level)
