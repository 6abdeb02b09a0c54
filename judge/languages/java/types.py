"""A bank's types as Java writes them, with the classes of its records and nodes."""

from judge.values import Type

_SCALARS = {"bool": "boolean", "int": "int", "float": "double", "str": "String", "none": "void"}
_BOXED = {"bool": "Boolean", "int": "Integer", "float": "Double", "str": "String"}
_GENERICS = {"list": "List", "sequence": "List", "set": "Set", "tuple": "Map.Entry", "dict": "Map"}


def spell(kind: Type, boxed: bool = False) -> str:
    if kind.class_name:
        return kind.class_name
    if not kind.of:
        return (_BOXED if boxed else _SCALARS)[kind.name]
    if kind.name == "optional":
        return spell(kind.of[0], boxed=True)
    if kind.name in ("list", "sequence") and "<" not in (item := spell(kind.of[0])):
        return f"{item}[]"
    parts = [spell(part, boxed=True) for part in kind.of]
    if kind.name == "tuple" and len(parts) != 2:
        return f"List<{parts[0] if len({*parts}) == 1 else 'Object'}>"
    return f"{_GENERICS[kind.name]}<{', '.join(parts)}>"


def changeable(kind: Type) -> str:
    """A list is no array here, as its length may have to change."""
    return f"List<{spell(kind.of[0], boxed=True)}>" if kind.name == "list" else spell(kind)


def class_text(kind: Type) -> str:
    """The class of a record or node, for a starter file or a student who has none."""
    name = kind.class_name
    types = [*map(spell, kind.of), *[name] * (len(kind.fields) - len(kind.of))]
    fields = [*zip(types, kind.fields, strict=True)]
    lines = [f"{declared} {field};" for declared, field in fields]
    for count in dict.fromkeys((0, len(kind.of), len(fields))):
        params = ", ".join(map(" ".join, fields[:count]))
        body = "".join(f" this.{field} = {field};" for field in kind.fields[:count])
        lines.append(f"{name}({params}) {{{body}{' ' if body else ''}}}")
    return f"class {name} {{\n" + "".join(f"    {line}\n" for line in lines) + "}\n"
