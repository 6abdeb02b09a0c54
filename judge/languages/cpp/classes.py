"""A lab's classes, and a sequence of calls, as C++."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from judge.languages.base import Stub
from judge.languages.class_code import (
    ClassCode,
    Comments,
    accessor,
    declared_parameters,
    declared_type,
    nested,
    own_declarations,
    without_comments,
)
from judge.languages.classes import NOWHERE, OPERATORS, Class, Member, Operation
from judge.languages.cpp.class_glue import SPECIAL, TEXT_METHODS, accessors, spelt
from judge.languages.cpp.language import starter
from judge.languages.cpp.types import spell
from judge.languages.model import NOT_WRITTEN, Provided
from judge.languages.protocol import Error
from judge.languages.registry import is_header
from judge.notes import Note
from judge.values import NODES, Type

_SPECIAL = {name: f"operator{sign}" for name, sign in OPERATORS.items()} | {
    "__str__": "operator<<",
    "__len__": "size",
    "__iter__": "begin",
    "__contains__": "contains",
    "__getitem__": "operator[]",
    "__setitem__": "operator[]",
}
_NAMES = re.compile(r"\b(?:class|struct)\s+(\w+)|\b(operator\s*[^\w\s(]+|\w+)\s*\(")
_ACCESS = re.compile(r"\b(public|protected|private)\s*:(?!:)")
_CONST_INDEX = re.compile(r"operator\s*\[\s*\]\s*\([^()]*\)\s*const\b")
_POINTER = re.compile(r"\*|_ptr<|optional<")


class CppClasses(ClassCode):
    language = "cpp"

    @staticmethod
    def name_of(member: Member) -> str:
        if member.form == "method":
            return _SPECIAL.get(member.name, member.name)
        return member.owner if member.form == "new" else member.name

    @staticmethod
    def names(text: str) -> set[str]:
        found = _NAMES.findall(without_comments(text))
        return {"".join("".join(each).split()) for each in found}

    @staticmethod
    def slip(member: Member, error: Error, text: str) -> Note | None:
        if error.kind != "signature" or member.form not in ("new", "method"):
            return None
        name = CppClasses.name_of(member)
        own = own_declarations(without_comments(text), member.owner)
        parts = ["private" if own.startswith("class") else "public", *_ACCESS.split(own)]
        heading = re.compile(rf"(?:^|[;{{}}])(?:(?!\bfriend\b)[^;{{}}=])*?\b{re.escape(name)}\s*\(")
        labels = {parts[at] for at in range(0, len(parts), 2) if heading.search(parts[at + 1])}
        about = {"name": member.owner, "member": name}
        return Note("private_member", about) if labels and "public" not in labels else None

    @staticmethod
    def starter(
        stem: str, classes: Sequence[Class], stubs: Sequence[Stub], comments: Comments
    ) -> str:
        kinds = [kind for each in classes for member in each.members for kind in member.types]
        ahead = "".join(f"class {each.name};\n" for each in classes if len(classes) > 1)
        # A class is complete before another takes or returns it by value.
        ordered = sorted(classes, key=lambda each: len(_others(each)))
        texts = (_class(each, comments) for each in ordered)
        return "\n".join(filter(None, (starter(stubs, kinds), ahead, *texts)))

    @cached_property
    def _code(self) -> str:
        return without_comments(self.source)

    def class_name(self, name: str) -> str:
        return spelt(self.classes.named[name], self._code) or super().class_name(name)

    def _declaration(self, member: Member) -> str:
        """The code from where the member's class starts."""
        found = re.search(rf"\b(?:class|struct)\s+{member.owner}\s*[:{{]", self._code)
        return self._code[found.start() :] + self._code if found else self._code

    def statement(self, operation: Operation, variable: str) -> str:
        member, code = operation.member, self._declaration(operation.member)
        names = [member.name] if member.form == "method" else accessors(member)
        names = [member.owner] if member.form == "new" else names
        if member.name == "__str__":
            names = [] if re.search(r"operator\s*<<", code) else [*TEXT_METHODS]
        # With a type before it, as `: name(name)` only starts a field.
        before = r"\b" if member.form == "new" else r"[\w>][\s*&]+"
        name = next((each for each in names if re.search(rf"{before}{each}\s*\(", code)), "")
        types = declared_parameters(code, name or "operator", len(member.params))
        args = self.arguments(operation, lambda at, value, kind: _literal(value, kind, types[at]))
        for at, owner in enumerate(member.objects):
            args[at] = "&" * bool(owner and "*" in types[at]) + args[at]
        listed = ", ".join(args)
        if operation.target == NOWHERE:
            start = f"({listed})" if name and args else f"{{{listed}}}"
            return f"{self.class_name(member.owner)} {variable}{start};"
        own = self.variables[operation.target]
        if member.name == "__setitem__":
            call = f"{own}[{args[0]}] = {args[1]}"
        elif member.name == "__getitem__" and _CONST_INDEX.search(code):
            call = f"std::as_const({own})[{args[0]}]"
        elif member.name in SPECIAL:
            call = SPECIAL[member.name].format(own, *args)
        elif name or (member.form == "method" and not member.is_special):
            call = f"{own}.{name or member.name}({listed})"
        else:
            call = own if member.is_special else " = ".join([f"{own}.{member.name}", *args])
        if variable:
            return self._keeping(member, variable, call, declared_type(code, name or member.name))
        if not member.has_value or not _can_print(member.returns):
            return f"{call};"
        call = f"({call})" if member.name in OPERATORS else call
        if not member.returns.of:
            return f"std::cout << {call} << '\\n';"
        return f"{_printing(call, member.returns)} std::cout << '\\n';"

    def _keeping(self, member: Member, variable: str, call: str, declared: str) -> str:
        if not (member.may_make_none or _POINTER.search(declared)):
            is_shared = member.makes == member.owner and "&" in declared
            return f"auto{'&' * is_shared} {variable} = {call};"
        found = f" std::cout << bool({variable}) << '\\n';" * member.may_make_none
        self._pointers.add(variable)
        return f"auto {variable} = {call};{found}"

    @cached_property
    def _pointers(self) -> set[str]:
        return set()

    def kept(self, variable: str) -> str:
        return f"(*{variable})" if variable in self._pointers else variable

    def printed(self, member: Member, value: Any) -> str | None:
        if member.makes:
            return json.dumps(bool(value)) if member.may_make_none else None
        printable = member.has_value and _can_print(member.returns)
        return _text(value, member.returns) if printable else None

    def caught(self, statement: str, exception: str) -> list[str]:
        report = f'    std::cout << "{exception}\\n"; }}'
        return ["try {", f"    {statement}", f"}} catch (const {exception}&) {{", report]

    def program(self, lines: list[str]) -> list[str]:
        apart = isinstance(self.main, Provided) or is_header(self.main.name)
        top = ["#include <iostream>", *["#include <utility>"] * ("as_const" in "".join(lines))]
        top += [*[f'#include "{self.main.name}"'] * apart, "int main() {"]
        return [*top, *(f"    {line}" for line in ("std::cout << std::boolalpha;", *lines)), "}"]


def _literal(value: Any, kind: Type, declared: str = "") -> str:
    if value is None:
        return "nullptr" if "*" in declared else "{}"
    if isinstance(value, str):
        text = json.dumps(value, ensure_ascii=False)
        is_letter = re.fullmatch(r"(const )?char ?&?", declared)
        return "'" + text[1:-1].replace("'", "\\'") + "'" if is_letter else text
    if not kind.of:
        return json.dumps(value).replace("Infinity", "1.0 / 0").replace("NaN", "0.0 / 0")
    if kind.name == "optional":
        return _literal(value, kind.of[0], declared)
    if kind.name in NODES:

        def node(item: Any, links: list[str]) -> str:
            return f"new {kind.class_name}{{{', '.join([_literal(item, kind.of[0]), *links])}}}"

        return nested(kind, value, node, "nullptr")
    if kind.name == "dict":
        items = [f"{{{', '.join(map(_literal, pair, kind.of))}}}" for pair in value.items()]
    else:
        items = [
            *map(_literal, value.values() if kind.name == "record" else value, kind.of * len(value))
        ]
    # Its type is named, as braces alone would as well make a copy of the student's own class.
    name = re.sub(r"\bconst\b|&", "", declared).strip()
    is_known = "<" in name and not re.search(r"\b[A-Z]\b", name)
    return f"{name * is_known}{{{', '.join(items)}}}"


def _can_print(kind: Type) -> bool:
    return not any(part.name == "tree" for part in kind.parts())


def _printing(expression: str, kind: Type, depth: int = 0) -> str:
    """Statements that print a value, as `_text` has it."""
    if not kind.of:
        return f"std::cout << {expression};"
    each = f"x{depth or ''}"
    if kind.name == "optional":
        inner = _printing(f"(*{each})", kind.of[0], depth + 1)
        return f'if (auto {each} = {expression}) {{ {inner} }} else {{ std::cout << "none"; }}'
    if kind.name in ("tuple", "record"):
        names = [
            f"{each}{letter}" for letter, _part in zip("abcdefghijklmnop", kind.of, strict=False)
        ]
        parts = (
            _printing(name, part, depth + 1) for name, part in zip(names, kind.of, strict=False)
        )
        inner = " std::cout << ':'; ".join(parts)
        return f"{{ auto [{', '.join(names)}] = {expression}; {inner} }}"
    loop, item = f"auto {each} : {expression}", each
    if kind.name == "linked":
        loop = f"auto {each} = {expression}; {each}; {each} = {each}->{kind.fields[1]}"
        item = f"{each}->{kind.fields[0]}"
    inner = _printing(item, _item(kind), depth + 1)
    return f"std::cout << \"[ \"; for ({loop}) {{ {inner} std::cout << ' '; }} std::cout << ']';"


def _item(kind: Type) -> Type:
    return Type("tuple", kind.of) if kind.name == "dict" else kind.of[0]


def _text(value: Any, kind: Type) -> str:
    if value is None:
        return "none"
    if not kind.of:
        return (
            json.dumps(value)
            if isinstance(value, bool)
            else f"{value:{'g' * (kind.name == 'float')}}"
        )
    if kind.name == "optional":
        return _text(value, kind.of[0])
    if kind.name in ("tuple", "record"):
        return ":".join(map(_text, value.values() if kind.name == "record" else value, kind.of))
    items = sorted(value.items()) if kind.name == "dict" else value
    return f"[ {''.join(f'{_text(item, _item(kind))} ' for item in items)}]"


def _others(own: Class) -> set[str]:
    return {name for each in own.members for name in (each.makes, *each.objects)} - {"", own.name}


def _class(own: Class, comments: Comments) -> str:
    methods = (
        f"{heading} {{\n"
        + "".join(f"    // {line}\n" for line in comments(member))
        + f'    throw logic_error("{NOT_WRITTEN}");\n}}\n'
        for heading, member in {h: m for m in own.members for h in _headings(own, m)}.items()
    )
    return f"class {own.name} {{\npublic:\n{textwrap.indent(chr(10).join(methods), '    ')}}};\n"


def _headings(own: Class, member: Member) -> Iterator[str]:
    pairs = zip(member.params, member.objects, strict=True)
    constant = "const " * member.is_special
    params = [
        f"{f'{constant}{taken}&' if taken else spell(kind)} {name}" for (name, kind), taken in pairs
    ]
    name, returns = CppClasses.name_of(member), member.makes or spell(member.returns)
    returns += "*" * member.may_make_none
    if member.form == "new":
        yield f"{name}({', '.join(params)})"
    elif member.name == "__str__":
        yield f"friend ostream& operator<<(ostream& out, const {own.name}& self)"
    elif member.name == "__iter__":
        yield from (
            f"{spell(member.returns)}::const_iterator {end}() const" for end in ("begin", "end")
        )
    elif member.name == "__setitem__":
        yield f"{spell(member.types[2])}& operator[]({params[0]})"
    elif member.name == "__getitem__":
        yield f"{returns} operator[]({params[0]}) const"
    else:
        name = name if member.form == "method" else accessor(member.form, name)
        is_const = member.form == "get" or member.name in OPERATORS
        yield f"{returns} {name}({', '.join(params)}){' const' * is_const}"


CODE = CppClasses
