"""A lab's classes, and a sequence of calls, as Java."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from decimal import Decimal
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
    split_types,
    without_comments,
)
from judge.languages.classes import COMPARISONS, NOWHERE, Class, Member, Operation
from judge.languages.java import sources
from judge.languages.java.language import LANGUAGE
from judge.languages.java.types import class_text, spell
from judge.languages.model import NOT_WRITTEN
from judge.languages.protocol import Error
from judge.notes import Note
from judge.values import NODES, Type, classes_in

_SPECIAL = dict.fromkeys(COMPARISONS, "compareTo") | {
    "__eq__": "equals",
    "__ne__": "equals",
    "__str__": "toString",
    "__len__": "size",
    "__iter__": "iterator",
    "__contains__": "contains",
    "__getitem__": "get",
    "__setitem__": "set",
    "__add__": "add",
    "__sub__": "subtract",
    "__mul__": "multiply",
    "__truediv__": "divide",
}
_CONTAINERS = {"List": "ArrayList", "Set": "LinkedHashSet", "Map": "LinkedHashMap"}
_CONTAINERS |= dict.fromkeys(("Collection", "Iterable", "Object"), "ArrayList")
_ODD_FLOATS = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}


def method_names(member: Member) -> list[str]:
    """The methods that may stand for a member. An attribute's own name is also its field's."""
    if member.form in ("get", "set"):
        verbs = ("get", "is") if member.form == "get" else ("set",)
        return [*(accessor(verb, member.name) for verb in verbs), member.name]
    return [_SPECIAL.get(member.name, member.name)]


class JavaClasses(ClassCode):
    language = "java"

    @staticmethod
    def name_of(member: Member) -> str:
        return member.owner if member.form == "new" else method_names(member)[0]

    @staticmethod
    def names(text: str) -> set[str]:
        return sources.methods(text) | {*re.findall(r"\b(?:class|record)\s+(\w+)", text)}

    @staticmethod
    def slip(member: Member, error: Error, text: str) -> Note | None:
        if error.kind not in ("signature", "null"):  # Its fields were never set.
            return None
        name = member.owner
        words = re.findall(r"\w+|\S", own_declarations(without_comments(text), name))
        before = {word for at, word in enumerate(words) if words[at + 1 : at + 3] == [name, "("]}
        return Note("void_constructor", {"name": name}) if before - {"new"} == {"void"} else None

    @staticmethod
    def starter(
        stem: str, classes: Sequence[Class], stubs: Sequence[Stub], comments: Comments
    ) -> str:
        top = LANGUAGE.functions_starter(stem, stubs) if stubs else "import java.util.*;\n"
        kinds = classes_in(kind for each in classes for m in each.members for kind in m.types)
        records = [text for text in map(class_text, kinds) if text not in top]
        return "\n".join([top, *records, *(_class(each, stem, comments) for each in classes)])

    @cached_property
    def _code(self) -> str:
        return without_comments(self.source)

    def _start(self, name: str) -> re.Match[str] | None:
        return re.search(rf"\b(?:class|record)\s+{name}\b", self._code)

    def class_name(self, name: str) -> str:
        """With the class around it, if it is nested."""
        found = self._start(name)
        before = self._code[: found.start()] if found else ""
        around = [
            each[1]
            for each in re.finditer(r"\bclass\s+(\w+)", before)
            if before.count("{", each.end()) > before.count("}", each.end())
        ]
        return ".".join([*around[-1:], name])

    def _is_static(self, name: str) -> bool:
        heading = rf"\b(?:static\b[\w\s]{{0,40}}\bclass|record)\s+{name}\b"
        return bool(re.search(heading, self._code))

    def _declaration(self, member: Member) -> str:
        """The code from where the member's class starts."""
        found = self._start(member.owner)
        return self._code[found.start() :] + self._code if found else self._code

    def _name(self, member: Member) -> tuple[str, bool]:
        """What the student calls it, and whether that is a method."""
        if member.form == "new":
            return self.class_name(member.owner), True
        names, code = method_names(member), self._declaration(member)
        found = next((name for name in names if re.search(rf"\b{name}\s*\(", code)), None)
        is_record = code.startswith("record")
        return found or names[-1], bool(found) or is_record or member.form == "method"

    def statement(self, operation: Operation, variable: str) -> str:
        member = operation.member
        (name, is_method), code = self._name(member), self._declaration(member)
        types = declared_parameters(code, name.rpartition(".")[2], len(member.params))
        types = types if is_method else [declared_type(code, name)]
        args = self.arguments(operation, lambda at, value, kind: _literal(value, kind, types[at]))
        own = f"{self.variables[operation.target]}." if operation.target != NOWHERE else "new "
        if member.form == "new" and "." in name and not self._is_static(member.owner):
            own, name = f"new {name.partition('.')[0]}().new ", member.owner
        call = f"{own}{name}({', '.join(args)})" if is_method else " = ".join([own + name, *args])
        if variable:
            found = f" System.out.println({variable} != null);" * member.may_make_none
            optional = ".orElse(null)" * declared_type(code, name).startswith("Optional")
            return f"{self.class_name(member.makes)} {variable} = {call}{optional};{found}"
        if not member.has_value:
            return f"{call};"
        if member.name == "__iter__":
            items = f"{own}iterator().forEachRemaining(items::add);"
            made = "java.util.List<Object> items = new java.util.ArrayList<>();"
            return f"{{ {made} {items} System.out.println(items); }}"
        if name == "compareTo" and member.is_special:
            call += f" {COMPARISONS[member.name]} 0"
        elif dimensions := declared_type(code, name).count("[") * (member.returns.name != "str"):
            call = f"java.util.Arrays.{'deepToString' if dimensions > 1 else 'toString'}({call})"
        elif re.match(r"Optional<", declared_type(code, name)):
            call += ".orElse(null)"
        return f"System.out.println({'!' * (member.name == '__ne__')}{call});"

    def printed(self, member: Member, value: Any) -> str | None:
        if member.makes:
            return _text(bool(value)) if member.may_make_none else None
        has_text = not any(part.class_name for part in member.returns.parts())
        return _text(value) if member.has_value and has_text else None

    def caught(self, statement: str, exception: str) -> list[str]:
        own = re.search(rf"\bclass\s+{exception}\b", self._code)
        package = {"NoSuchElementException": "java.util.", "IOException": "java.io."}
        name = exception if own else package.get(exception, "") + exception
        report = f'    System.out.println("{exception}");'
        return ["try {", f"    {statement}", f"}} catch ({name} e) {{", f"{report} }}"]

    def program(self, lines: list[str]) -> list[str]:
        if re.search(r"\bimport\s+java\.util\.\*", self._code):
            own = "|".join(self.names(self._code))  # Their `Map` would hide the library's.
            lines = [re.sub(rf"java\.util\.(?!(?:{own})\b)", "", line) for line in lines]
        main = "    public static void main(String[] args) throws Exception {"
        return ["class Try {", main, *(f"        {line}" for line in lines), "    }", "}"]


def _literal(value: Any, kind: Type, declared: str = "") -> str:
    """A value in the type that the student declared for it, as far as that is known."""
    declared = re.sub(r"\bfinal\s+|\bjava\.util\.", "", declared) or spell(kind)
    outer, _open, inner = declared.removesuffix(">").partition("<")
    parts = [*split_types(inner), *(spell(part, boxed=True) for part in kind.of * len(kind.of))]
    if outer == "Optional":
        return f"java.util.Optional.ofNullable({_literal(value, kind, parts[0] if inner else '')})"
    if value is None:
        return "null"
    if not kind.of:
        return _scalar(value, outer)
    if kind.name == "optional":
        return _literal(value, kind.of[0], declared)
    if kind.name in NODES:

        def node(item: Any, links: list[str]) -> str:
            return f"new {outer}({', '.join([_literal(item, kind.of[0]), *links])})"

        return nested(kind, value, node, "null")
    if kind.name == "record":
        return f"new {outer}({', '.join(map(_literal, value.values(), kind.of))})"
    if declared.endswith("[]"):
        items = map(_literal, value, kind.of * len(value), [declared[:-2]] * len(value))
        return f"new {re.sub('<.*>', '', declared)}{{{', '.join(items)}}}"
    if kind.name == "tuple" and outer.endswith("Entry"):
        return f"java.util.Map.entry({', '.join(map(_literal, value, kind.of, parts))})"
    made = f"new java.util.{_CONTAINERS.get(outer, outer if len(outer) > 1 else 'ArrayList')}<>"
    if kind.name == "dict":
        pairs = (", ".join(map(_literal, pair, kind.of, parts)) for pair in value.items())
        entries = ", ".join(f"java.util.Map.entry({pair})" for pair in pairs)
        return f"{made}(java.util.Map.ofEntries({entries}))"
    items = map(_literal, value, kind.of * len(value), parts[:1] * len(value))
    return f"{made}(java.util.Arrays.asList({', '.join(items)}))"


def _scalar(value: Any, declared: str) -> str:
    if isinstance(value, str):
        text = json.dumps(value, ensure_ascii=False)
        if declared in ("char", "Character"):
            return "'" + text[1:-1].replace("'", "\\'") + "'"
        return text + ".toCharArray()" * (declared == "char[]")
    if isinstance(value, bool):
        return _text(value)
    if declared == "BigInteger":
        return f'new java.math.BigInteger("{value}")'
    if isinstance(value, float) or declared == "Double":
        text = _text(float(value))
        single = "f" * (declared.lower() == "float")
        return text + single if text[-1].isdigit() else f'Double.parseDouble("{text}")'
    return f"{value}{'L' * (declared == 'Long' or not -(2**31) <= value < 2**31)}"


def _text(value: Any) -> str:
    """What `println` makes of a value."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, float):
        if not value or 1e-3 <= abs(value) < 1e7 or repr(value) in _ODD_FLOATS:
            return _ODD_FLOATS.get(repr(value), repr(value))
        digits, power = f"{Decimal(repr(value)).normalize():E}".split("E")
        return f"{digits}{'.0' * ('.' not in digits)}E{int(power)}"
    if isinstance(value, dict):
        return f"{{{', '.join(map(_text, value.items()))}}}"
    if isinstance(value, tuple) and len(value) == 2:
        return "=".join(map(_text, value))
    return str(value) if isinstance(value, str | int) else f"[{', '.join(map(_text, value))}]"


def _class(own: Class, stem: str, comments: Comments) -> str:
    name, members = own.name, {JavaClasses.name_of(m): m for m in own.members}
    interfaces = [f"Comparable<{name}>"] if "compareTo" in members else []
    if "iterator" in members and (items := members["iterator"].returns.of):
        interfaces.append(f"Iterable<{spell(items[0], boxed=True)}>")
    implements = f" implements {', '.join(interfaces)}" if interfaces else ""
    body = "\n".join(_methods(name, members, comments))
    top = f"{'public ' * (name == stem)}class {name}{implements}"
    return f"{top} {{\n{textwrap.indent(body, '    ')}}}\n"


def _methods(owner: str, members: dict[str, Member], comments: Comments) -> Iterator[str]:
    for name, member in members.items():
        pairs = zip(member.params, member.objects, strict=True)
        params = ", ".join(f"{own or spell(kind)} {param}" for (param, kind), own in pairs)
        heading = f"{member.makes or spell(member.returns)} {name}({params})"
        if member.form == "new":
            heading = f"{owner}({params})"
        elif member.is_special and name == "equals":
            heading = "boolean equals(Object other)"
        elif member.is_special and name == "compareTo":
            heading = f"int compareTo({params})"
        elif member.name == "__iter__":
            heading = f"Iterator<{spell(member.returns.of[0], boxed=True)}> iterator()"
        yield (
            f"public {heading} {{\n"
            + "".join(f"    // {line}\n" for line in comments(member))
            + f'    throw new UnsupportedOperationException("{NOT_WRITTEN}");\n}}\n'
        )


CODE = JavaClasses
