"""A bank's types as C++ writes them, and as the harness is told of them."""

import re
from collections.abc import Sequence

from judge.languages.cpp.outline import outline
from judge.languages.model import Source
from judge.values import NODES, Type

_NAMES = {"bool": "bool", "int": "int", "float": "double", "none": "void"}
_LIBRARY = {"str": "string", "list": "vector", "sequence": "vector", "dict": "map"}
_LETTERS = {"sequence": "l", "set": "l", "linked": "k", "tree": "y"}
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)


def spell(kind: Type, std: str = "") -> str:
    if kind.class_name:
        return kind.class_name + ("" if kind.name == "record" else "*")
    if kind.name in _NAMES:
        return _NAMES[kind.name]
    parts = ", ".join(spell(part, std) for part in kind.of)
    return std + _template(kind) + (f"<{parts}>" if parts else "")


def changeable(kind: Type) -> str:
    return spell(kind) + ("" if kind.name in NODES else "&")


def headers(kinds: Sequence[Type]) -> set[str]:
    """Those of the standard library that `spell` needs for these."""
    parts = (part for kind in kinds for part in kind.parts())
    names = {_template(part) for part in parts if not (part.class_name or part.name in _NAMES)}
    return {"utility" if name == "pair" else name for name in names}


def _template(kind: Type) -> str:
    if kind.name == "tuple" and len(kind.of) == 2:
        return "pair"
    return _LIBRARY.get(kind.name, kind.name)


def class_text(kind: Type, std: str = "") -> str:
    """The struct of a record or node, for a starter file or a student who has none."""
    name, value = kind.class_name, spell(kind.of[0], std)
    types = [spell(part, std) for part in kind.of]
    types += [f"{name}*"] * (len(kind.fields) - len(types))
    lines = [f"{declared} {field};" for declared, field in zip(types, kind.fields, strict=True)]
    if kind.name != "record":
        first, *links = kind.fields
        params = [f"{value} {first} = {{}}", *(f"{name}* {link} = nullptr" for link in links)]
        starts = ", ".join(f"{field}({field})" for field in kind.fields)
        lines += [f"{name}({', '.join(params)})", f"    : {starts} {{}}"]
    return f"struct {name} {{\n" + "".join(f"    {line}\n" for line in lines) + "};\n"


def supplied(classes: Sequence[Type], sources: Sequence[Source]) -> str:
    """The structs that the student's code names and does not define, to stand before it."""
    if not classes:
        return ""
    text = _COMMENT.sub(" ", "\n".join(source.text for source in sources))
    own = {name for source in sources for name in outline(source.text).classes}
    for alias in re.findall(
        r"\busing\s+(\w+)\s*=|(?:\}|\btypedef\b[^;{]{1,200}?)\s*\b(\w+)\s*;", text
    ):
        own.update(alias)
    named = {*re.findall(r"\w+", text)} - own
    lacking: list[Type] = []
    for kind in reversed(classes):
        if kind.class_name in named:
            lacking.insert(0, kind)
            named |= {part.class_name for part in kind.parts()} - own
    includes = "".join(f"#include <{name}>\n" for name in sorted(headers(lacking)))
    return includes + "".join(class_text(kind, "std::") for kind in lacking)


def letters(kind: Type) -> str:
    """A type as values.cpp reads it."""
    parts = [*map(letters, kind.of)]
    if kind.name == "tuple":
        return f"({''.join(parts)})"
    if kind.name == "record":
        return "{" + "".join(map("{}:{}".format, kind.fields, parts)) + "}"
    return _LETTERS.get(kind.name, kind.name[0]) + "".join(parts)
