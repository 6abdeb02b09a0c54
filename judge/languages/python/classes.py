"""A lab's classes, and a sequence of calls, as Python."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from judge.languages.base import Stub
from judge.languages.class_code import ClassCode, Comments, nested
from judge.languages.classes import NOWHERE, OPERATORS, Class, Member, Operation
from judge.languages.failures import near_miss
from judge.languages.model import NOT_WRITTEN, Provided
from judge.languages.protocol import Error
from judge.languages.python.changes.text import parse
from judge.languages.python.language import starter
from judge.notes import Note
from judge.values import NODES, Type

_NAMES = re.compile(r"\b(?:def|class)[ \t]+(\w+)|\bself\.(\w+)[ \t]*=(?!=)")
_MOST_PARSED = 100_000
_SPECIAL = {name: f"{{0}} {sign} {{1}}" for name, sign in OPERATORS.items()} | {
    "__str__": "{0}",
    "__repr__": "repr({0})",
    "__len__": "len({0})",
    "__iter__": "list({0})",
    "__contains__": "{1} in {0}",
    "__getitem__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
}


class PythonClasses(ClassCode):
    language = "python"
    comment_mark = "#"
    follows_source = False

    @staticmethod
    def name_of(member: Member) -> str:
        return member.name

    @staticmethod
    def names(text: str) -> set[str]:
        return {defined or assigned for defined, assigned in _NAMES.findall(text)}

    @staticmethod
    def slip(member: Member, error: Error, text: str) -> Note | None:
        is_refused = error.kind == "signature"
        if not (is_refused or (error.type == "AttributeError" and member.owner in error.message)):
            return None
        if (methods := _plain_methods(text, member.owner)) is None:
            return None
        about = {"name": member.owner, "member": member.name}
        if own := methods.get(member.name):
            names = [each.arg for each in (*own.args.posonlyargs, *own.args.args)]
            lacks_self = len(names) == len(member.params) and "self" not in names
            if is_refused and lacks_self and not own.decorator_list:
                return Note("missing_self", about | {"params": ", ".join(["self", *names])})
        if "__init__" in methods or (is_refused and member.form != "new"):
            return None
        setters = {name for name, each in methods.items() if _may_construct(each)}
        if found := near_miss("__init__", setters):
            return Note("misspelt_constructor", about | {"found": found})
        return Note("missing_constructor", about) if is_refused else None

    @staticmethod
    def starter(
        stem: str, classes: Sequence[Class], stubs: Sequence[Stub], comments: Comments
    ) -> str:
        kinds = [kind for each in classes for member in each.members for kind in member.types]
        texts = (f"class {each.name}:\n" + "\n".join(_methods(each, comments)) for each in classes)
        return "\n\n".join(filter(None, (starter(stubs, kinds), *texts)))

    def variable(self, kind: str) -> str:
        return re.sub("(?<=[a-z])(?=[A-Z])", "_", super().variable(kind)).lower()

    def statement(self, operation: Operation, variable: str) -> str:
        member = operation.member
        args = self.arguments(operation, lambda _at, value, kind: _literal(value, kind))
        own = self.variables[operation.target] if operation.target != NOWHERE else ""
        if member.is_special:
            call = _SPECIAL[member.name].format(own, *args)
        elif member.form in ("get", "set"):
            call = " = ".join([f"{own}.{member.name}", *args])
        else:
            call = f"{f'{own}.{member.name}' if own else member.owner}({', '.join(args)})"
        if variable:
            return (
                f"{variable} = {call}" + f"; print({variable} is not None)" * member.may_make_none
            )
        return f"print({call})" if member.has_value else call

    def printed(self, member: Member, value: Any) -> str | None:
        if member.makes:
            return str(bool(value)) if member.may_make_none else None
        if not member.has_value or any(part.name in NODES for part in member.returns.parts()):
            return None
        return value if isinstance(value, str) else _literal(value, member.returns)

    def caught(self, statement: str, exception: str) -> list[str]:
        return ["try:", f"    {statement}", f"except {exception}:", f'    print("{exception}")']

    def program(self, lines: list[str]) -> list[str]:
        module = self.main.name.removesuffix(".py").replace("/", ".")
        return [f"from {module} import *", *lines] if isinstance(self.main, Provided) else lines


@lru_cache(8)
def _plain_methods(text: str, name: str) -> dict[str, ast.FunctionDef] | None:
    """None unless there is one such class, and it can have no methods from elsewhere."""
    tree = parse(text) if len(text) <= _MOST_PARSED else None
    body = tree.body if tree else []
    match [each for each in body if isinstance(each, ast.ClassDef) and each.name == name]:
        case [own] if not (own.bases or own.keywords or own.decorator_list):
            return {each.name: each for each in own.body if isinstance(each, ast.FunctionDef)}
    return None


def _may_construct(method: ast.FunctionDef) -> bool:
    """A real `__int__` returns a value."""
    return not any(isinstance(each, ast.Return) and each.value for each in ast.walk(method))


def _literal(value: Any, kind: Type) -> str:
    if not kind.of or value is None:
        text = repr(value)
        return f'float("{text}")' if text in ("inf", "-inf", "nan") else text
    name, first = kind.name, kind.of[0]
    if name == "optional":
        return _literal(value, first)
    if name in NODES:

        def node(item: Any, links: list[str]) -> str:
            return f"{kind.class_name}({', '.join([_literal(item, first), *links])})"

        return nested(kind, value, node, "None")
    if name == "dict":
        return f"{{{', '.join(f'{k!r}: {_literal(v, kind.of[1])}' for k, v in value.items())}}}"
    if name == "record":
        parts = map("{}={}".format, kind.fields, map(_literal, value.values(), kind.of))
        return f"{kind.class_name}({', '.join(parts)})"
    items = ", ".join(map(_literal, value, kind.of * len(value)))
    if name == "list":
        return f"np.array([{items}])" if kind.array else f"[{items}]"
    if name == "set":
        return f"{{{items}}}" if value else "set()"
    return f"({items}{',' * (len(value) == 1)})"


def _methods(own: Class, comments: Comments) -> Iterator[str]:
    attributes = [f"self.{m.name}: {m.makes or m.returns}" for m in own.members if m.form == "get"]
    for member in (each for each in own.members if each.form in ("new", "method")):
        pairs = zip(member.params, member.objects, strict=True)
        types = ", ".join(f"{name}: {owner or kind}" for (name, kind), owner in pairs)
        result = f" -> {member.makes or member.returns}{' | None' * member.may_make_none}"
        lines = [*attributes, *comments(member)] if member.form == "new" else comments(member)
        yield textwrap.indent(
            f"def {member.name}({', '.join(['self', *dict(member.params)])}):\n"
            f'    """({types}){result * (member.form == "method")}"""\n'
            + "".join(f"    # {line}\n" for line in lines)
            + f'    raise NotImplementedError("{NOT_WRITTEN}")\n',
            "    ",
        )


CODE = PythonClasses
