"""Read a bank's `classes`: their constructors, attributes and methods."""

import re
from collections.abc import Collection, Iterator
from keyword import iskeyword
from typing import Any

from judge.bank import keys
from judge.bank.document import Node, choose_from
from judge.bank.exceptions import RAISES
from judge.bank.keys import FLAG, NAME, Key, Section, Values, names_with
from judge.bank.model import Comparison
from judge.bank.rules import RULES
from judge.bank.settings import read_comparison
from judge.bank.types import PARAMS, TYPE, Types
from judge.i18n import _
from judge.kinds.functions.bank import OWN_COMPARE
from judge.languages.classes import (
    ARITHMETIC,
    COMPARISONS,
    CONSTRUCTOR,
    OPERATORS,
    SPECIAL_METHODS,
    Class,
    Member,
)
from judge.values import NONE, Type, parse_type

_USUAL_RESULTS = {"__str__": "str", "__repr__": "str", "__len__": "int", "__setitem__": "None"}
_USUAL_RESULTS |= dict.fromkeys((*COMPARISONS, "__contains__"), "bool")
_OWN_NAME = r"(?a)[A-Za-z_][\w:]*(<[\w:<>, ]+>)?"

_METHOD = Section(
    "A method",
    f"Each entry of a class's `methods`. {keys.listed(SPECIAL_METHODS, ' and ')} stand for their "
    "like in every language, and most need no keys.",
    Key("params", PARAMS, "Each parameter's name and type, in order, without `self`."),
    Key("returns", TYPE, "The type of the answer. `None` if there is none."),
    Key("raises", RAISES, "The exceptions that are answers when the reference raises them."),
    Key("prints", FLAG, "What it prints is part of the answer.", False),
    Key("compare", OWN_COMPARE, "Changes the lab's `compare` for this method."),
)
_ATTRIBUTE = Section(
    "An attribute",
    "An entry of a class's `attributes` that needs more than its type.",
    Key("type", TYPE, "The type of its value.", required=True),
    Key("settable", FLAG, "Calls may also set it.", False),
    Key("raises", RAISES, "The exceptions that are answers when it is set."),
)
_NAMES = Section(
    "A class's names",
    "A class's `named`.",
    Key("cpp", NAME, "Its name in C++, with any namespace and template arguments."),
)
CLASS = Section(
    "A class",
    "Each entry of `classes`.",
    Key("init", PARAMS, "The constructor's parameters and their types, in order."),
    Key("raises", RAISES, "The exceptions that are answers when the constructor raises them."),
    Key(
        "attributes",
        names_with(keys.either(TYPE, _ATTRIBUTE)),
        "What can be read from an object: a field, a property or a getter.",
    ),
    Key("methods", names_with(_METHOD), "Its methods, by name."),
    Key("named", _NAMES, "Its name where a language needs another, such as `CP::stack<int>`."),
    Key("rules", RULES, "Adds to the lab's `rules` for this class."),
)


def check_name(key: Node) -> str:
    name = key.string()
    if not (name.isidentifier() and name.isascii()) or iskeyword(name):
        key.check_colon()
        key.fail(_("Write only a name here: letters, digits and `_`."))
    return name


class ClassReader:
    """Reads one class. `classes` are the names of all the lab's, which are types too."""

    def __init__(
        self, name: str, classes: Collection[str], types: Types, comparison: Comparison
    ) -> None:
        self._name, self._classes, self._types, self._comparison = name, classes, types, comparison

    def read(self, values: Values) -> Class:
        params, objects = self._params(values["init"])
        raises = values["raises"] or {}
        first = Member(
            self._name, CONSTRUCTOR, "new", params, NONE, objects, self._name, raises=raises
        )
        members, taken = [first], {*self._classes}
        for part, read in (("attributes", self._attribute), ("methods", self._method)):
            for name, (key, node) in (values[part].entries() if part in values else {}).items():
                if check_name(key) in taken:
                    key.fail(_("`{key}` is given twice. Remove one.").format(key=name))
                if name == CONSTRUCTOR:
                    key.fail(_("Write the constructor's parameters under `init`."))
                taken.add(name)
                members += read(key, node)
        for node in values["named"].nodes.values():
            if not re.fullmatch(_OWN_NAME, node.string()):
                node.fail(_("Write only a name here: letters, digits and `_`."))
        return Class(self._name, tuple(members), values["named"].given())

    def _attribute(self, key: Node, node: Node) -> Iterator[Member]:
        name = key.string()
        values = Values(_ATTRIBUTE, {"type": node}) if node.is_scalar else _ATTRIBUTE.values(node)
        result = self._result(values["type"])
        yield Member(self._name, name, "get", (), objects=(), comparison=self._comparison, **result)
        if values["settable"]:
            kind, owner = self._param(values["type"])
            raises = values["raises"] or {}
            yield Member(self._name, name, "set", ((name, kind),), NONE, (owner,), raises=raises)
        elif "raises" in values:
            values.nodes["raises"].fail(_("Only setting it can raise. Add `settable: true`."))

    def _method(self, key: Node, node: Node) -> Iterator[Member]:
        name, values = key.string(), _METHOD.values(node)
        if re.fullmatch(r"__\w+__", name) and name not in SPECIAL_METHODS:
            message = _("`{name}` has no like in other languages. Try it in a doctest.")
            key.fail(f"{message.format(name=name)} {choose_from(name, SPECIAL_METHODS)}")
        params, objects = self._params(values["params"])
        if name in OPERATORS and "params" not in values:
            params, objects = (("other", Type("int")),), (self._name,)
        if len(params) != SPECIAL_METHODS.get(name, len(params)):
            message = _("`{name}` takes this many parameters: {count}. Write them in `params`.")
            key.fail(message.format(name=name, count=SPECIAL_METHODS[name]))
        if "returns" in values:
            result = self._result(values["returns"])
        elif name in ARITHMETIC:
            result = {"returns": NONE, "makes": self._name}
        elif name in _USUAL_RESULTS:
            result = {"returns": parse_type(_USUAL_RESULTS[name])}
        else:
            key.fail(_("`returns` is missing. Add it here, as `returns: None` if need be."))
        if name == "__iter__" and result["returns"].name != "list":
            values["returns"].fail(_("Write a list of what it yields, such as `list[int]`."))
        yield Member(
            self._name,
            name,
            "method",
            params,
            objects=objects,
            prints=values["prints"],
            raises=values["raises"] or {},
            comparison=read_comparison(values["compare"], self._comparison),
            **result,
        )

    def _params(self, node: Node | None) -> tuple[tuple[tuple[str, Type], ...], tuple[str, ...]]:
        params, objects = [], []
        for name, (key, value) in (node.entries() if node else {}).items():
            if check_name(key) == "self":
                key.fail(_("Leave `self` out."))
            kind, owner = self._param(value)
            params.append((name, kind))
            objects.append(owner)
        return tuple(params), tuple(objects)

    def _param(self, node: Node) -> tuple[Type, str]:
        if node.string() in self._classes:
            return Type("int"), node.string()
        if (kind := self._plain_type(node)) == NONE:
            node.fail(_("Write what else it may be, as in `int | None`."))
        return kind, ""

    def _result(self, node: Node) -> dict[str, Any]:
        found = re.fullmatch(r"(\w+)(\s*\|\s*None)?", node.string().strip())
        if found and found[1] in self._classes:
            return {"returns": NONE, "makes": found[1], "may_make_none": bool(found[2])}
        return {"returns": self._plain_type(node)}

    def _plain_type(self, node: Node) -> Type:
        if own := next((w for w in re.findall(r"\w+", node.string()) if w in self._classes), None):
            message = _(
                "An object is passed as `{name}`, and returned as that or `{name} | None`. "
                "For objects within a list, use a record of `types`, or a doctest."
            )
            node.fail(message.format(name=own))
        return self._types.read(node)
