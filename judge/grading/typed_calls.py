"""Read the calls that a student types, such as `median([1, 2])`, and write an input in that form.

They are in Python's notation whatever the student's language. The text is parsed and never run,
and its values are read as those of a bank are.
"""

import ast
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from judge.bank.document import Node, choose_from
from judge.bank.model import Input, Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.languages.classes import FIRST, BadCall, Classes, Objects, join_head, split_head
from judge.values import Type

_WORDS = ("true", "false", "null", "inf", "nan")
_BUILT_IN = {"str": "__str__", "repr": "__repr__", "len": "__len__", "list": "__iter__"}
_OPERATORS = {
    ast.Eq: "__eq__",
    ast.NotEq: "__ne__",
    ast.Lt: "__lt__",
    ast.LtE: "__le__",
    ast.Gt: "__gt__",
    ast.GtE: "__ge__",
    ast.Add: "__add__",
    ast.Sub: "__sub__",
    ast.Mult: "__mul__",
    ast.Div: "__truediv__",
}
_MARK = yaml.Mark("", 0, 0, 0, None, 0)


class Typed(Struct, frozen=True):
    """An input, and the text of each of its calls."""

    input: Input
    lines: list[str]


class _Call(Struct, frozen=True):
    target: str
    name: str
    args: Sequence[ast.expr] = ()
    keywords: Sequence[ast.keyword] = ()


class _Unreadable(Exception):
    """Why a line is no call that the lab has."""


def statements_in(text: str) -> Iterator[tuple[ast.stmt, str]]:
    """Each with its own text. Raises UsageError."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            found = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cure = _("This cannot be read. Check its brackets, commas and quotes.")
        raise at_line(getattr(error, "lineno", None) or 1, cure) from None
    for each in found:
        above = [f"@{ast.unparse(mark)}\n" for mark in getattr(each, "decorator_list", ())]
        yield each, "".join(above) + (ast.get_source_segment(text, each) or "")


def at_line(number: int, cure: str) -> UsageError:
    return UsageError(_("Your input, line {line}: {problem}").format(line=number, problem=cure))


def read_calls(text: str, lab: Lab) -> list[Typed]:
    """An input for each call of a function, and one for all calls on objects. Raises UsageError."""
    functions, found = lab.functions_of("functions"), list[Typed]()
    sequence: _Sequence | None = None
    for statement, line in statements_in(text):
        try:
            result, call = _read_statement(statement, lab)
            if call.name in functions and not call.target:
                args = _arguments(call, functions[call.name].params)
                found.append(Typed(Input(call.name, args), [line]))
            elif not (call.target or call.name in lab.functions):
                raise BadCall("member", call.name, lab.functions)
            elif sequence:
                sequence.add(result, call, line)
            else:
                sequence = _Sequence(lab, result, call, line)
                found.append(sequence.typed)
        except (_Unreadable, BadCall) as error:
            raise at_line(statement.lineno, _cure(error)) from None
    return found


def write_calls(given: Input, lab: Lab) -> str:
    """The text that `read_calls` reads as this input."""
    if not lab.functions[given.function].classes:
        return f"{given.function}({', '.join(map(repr, given.args))})"
    objects, (args, calls) = Objects(Classes(lab.classes), given.function), given.args
    lines = [f"{FIRST} = {given.function}({', '.join(map(repr, args))})"]
    for head, *values in calls:
        member, (result, target, name) = objects.add([head, *values]).member, split_head(head)
        listed = ", ".join(
            v if owner else repr(v) for v, owner in zip(values, member.objects, strict=True)
        )
        start = name if member.form == "new" else f"{target or FIRST}.{name}"
        end = {"get": "", "set": f" = {listed}"}.get(member.form, f"({listed})")
        lines.append(f"{result} = " * bool(result) + start + end)
    return "\n".join(lines)


class _Sequence:
    """The calls on objects. A bank's first object is `a`, so that name and the student's swap."""

    def __init__(self, lab: Lab, result: str, call: _Call, line: str) -> None:
        if call.target:
            raise BadCall("object", call.target)
        if not result:
            raise BadCall("unnamed", call.name)
        self._objects = Objects(Classes(lab.classes), call.name)
        self._names = {FIRST: result, result: FIRST}
        first = self._objects.constructor[0]
        if needed := next(filter(None, first.objects), None):
            raise BadCall("argument", needed)
        self.typed = Typed(Input(call.name, [_arguments(call, first.params), []]), [line])

    def add(self, result: str, call: _Call, line: str) -> None:
        result, target = self._swapped(result), self._swapped(call.target)
        head = join_head(result, target, call.name)
        try:
            member = self._objects.member(head, len(call.args) + len(call.keywords))
            values = _arguments(call, member.params, member.objects)
            pairs = zip(values, member.objects, strict=True)
            made = [head, *(self._swapped(value) if owner else value for value, owner in pairs)]
            self._objects.add(made)
        except BadCall as bad:
            word = self._swapped(bad.word) if bad.reason in ("object", "taken") else bad.word
            raise BadCall(
                bad.reason, call.name if bad.reason == "arity" else word, bad.known
            ) from None
        self.typed.input.args[1].append(made)
        self.typed.lines.append(line)

    def _swapped(self, name: str) -> str:
        return self._names.get(name, name)


def _read_statement(statement: ast.stmt, lab: Lab) -> tuple[str, _Call]:
    """The name that it gives to the result, if any, and its call."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), [value], [])) | ast.Expr(value):
            return "", _read_call(value, lab)
        case ast.Assign([ast.Name(result)], value):
            return result, _read_call(value, lab)
        case ast.Assign([ast.Attribute(ast.Name(target), name)], value):
            return "", _Call(target, name, [value])
        case ast.Assign([ast.Subscript(ast.Name(target), key)], value):
            return "", _Call(target, "__setitem__", [key, value])
    raise BadCall("head")


def _read_call(node: ast.expr, lab: Lab) -> _Call:
    match node:
        case ast.Call(ast.Name(name), [ast.Name(target)], []) if (
            name in _BUILT_IN and name not in lab.functions
        ):
            return _Call(target, _BUILT_IN[name])
        case ast.Call(ast.Name(name), args, keywords):
            return _Call("", name, args, keywords)
        case ast.Call(ast.Attribute(ast.Name(target), name), args, keywords) if lab.classes:
            return _Call(target, name, args, keywords)
        case _ if not lab.classes:
            pass
        case ast.Name(target):
            return _Call(target, "__str__")
        case ast.Attribute(ast.Name(target), name):
            return _Call(target, name)
        case ast.Subscript(ast.Name(target), key):
            return _Call(target, "__getitem__", [key])
        case ast.Compare(item, [ast.In()], [ast.Name(target)]):
            return _Call(target, "__contains__", [item])
        case ast.Compare(ast.Name(target), [sign], [other]) | ast.BinOp(
            ast.Name(target), sign, other
        ) if type(sign) in _OPERATORS:
            return _Call(target, _OPERATORS[type(sign)], [other])
    raise BadCall("head")


def _arguments(
    call: _Call, params: Sequence[tuple[str, Type]], objects: Sequence[str] = ()
) -> list[Any]:
    """`objects` has the class of each parameter that takes an object, which goes by its name."""
    names = [name for name, _kind in params]
    given = dict(zip(names, call.args, strict=False)) | {
        k.arg or "": k.value for k in call.keywords
    }
    if given.keys() != {*names} or len(call.args) + len(call.keywords) != len(names):
        raise BadCall("arity", call.name, names)
    values = []
    for (name, kind), owner in zip(params, objects or [""] * len(params), strict=True):
        try:
            node = given[name]
            values.append(
                getattr(node, "id", "") if owner else Node(Path(), _yaml(node)).value(kind)
            )
        except UsageError as error:
            raise _Unreadable(f"`{name}`: {str(error).partition(': ')[2]}") from None
    return values


def _yaml(node: ast.expr | None) -> yaml.Node:
    """A value as a bank would have it. Braces may hold a list too, as in Java and C."""
    match node:
        case ast.Constant(str(text)) if not any("\ud800" <= each <= "\udfff" for each in text):
            return yaml.ScalarNode("", text, _MARK, style='"')
        case ast.Constant(None | int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant()):
            return yaml.ScalarNode("", ast.unparse(node), _MARK)
        case ast.Name(word) | ast.UnaryOp(ast.USub(), ast.Name(word)) if word in _WORDS:
            return yaml.ScalarNode("", ast.unparse(node), _MARK)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return yaml.SequenceNode("", [*map(_yaml, items)], _MARK)
        case ast.Dict(keys, values):
            pairs = [(_yaml(key), _yaml(value)) for key, value in zip(keys, values, strict=True)]
            return yaml.MappingNode("", pairs, _MARK)
        case ast.Call(ast.Name("set"), [], []):
            return yaml.SequenceNode("", [], _MARK)
        case ast.Call(ast.Name("array" | "tree") | ast.Attribute(attr="array"), [inner], []):
            return _yaml(inner)
        case ast.Call(ast.Name(), [], fields) if fields:
            pairs = [(_yaml(ast.Constant(each.arg)), _yaml(each.value)) for each in fields]
            return yaml.MappingNode("", pairs, _MARK)
    raise _Unreadable(_('Write each value out, such as 5, "text" or [1, 2].'))


def _cure(error: Exception) -> str:
    if not isinstance(error, BadCall):
        return str(error)
    cures = {
        "head": _("Write one call on each line."),
        "unnamed": _("Give the new object a name, as in `b = {word}(…)`."),
        "object": _("No object is named `{word}`. Make it first."),
        "member": _("The task has no `{word}`. {choice}"),
        "arity": _("`{word}` needs one value for each parameter: [{known}]."),
        "argument": _("This needs an object of the class {word}. Make it first."),
        "no_object": _("`{word}` returns no object, so remove the name and the `=`."),
        "taken": _("An object is already named `{word}`. Choose another name."),
    }
    choice, known = choose_from(error.word, error.known), ", ".join(error.known)
    return cures[error.reason].format(word=error.word, known=known, choice=choice)
