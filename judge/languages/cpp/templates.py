"""Choose the types for a function template, from those that the bank gives its parameters."""

import re

from judge.languages.cpp.outline import Definition
from judge.languages.model import Signature
from judge.values import Type

_SCALARS = {"bool": "bool", "int": "long long", "float": "double", "str": "std::string"}
_CONTAINERS = {"list": "std::vector", "dict": "std::map", "set": "std::set"}


def instance(found: Definition, function: Signature) -> str:
    """How code outside names the function, such as `largest<long long>`."""
    if not found.type_parameters:
        return found.name
    types = _types_by_name(found.declaration.partition("(")[2], function)
    chosen = (types.get(name, function.returns) for name in found.type_parameters)
    return f"{found.name}<{', '.join(map(_spell, chosen))}>"


def _types_by_name(parameters: str, function: Signature) -> dict[str, Type]:
    """Lay each parameter over its type in the bank: in `vector<T>` for `list[int]`, T is int."""
    whole = Type("tuple", tuple(kind for _name, kind in function.params))
    types: dict[str, Type] = {}
    path = [0]
    for token, depth in re.findall(r"(\w+|[<>,])((?:\s*\*|\s+\w+\s*(?=\[)|\[\w*\])*)", parameters):
        if token == "<":
            path.append(0)
        elif token == ">":
            path = path[:-1] or path
        elif token == ",":
            path[-1] += 1
        else:
            kind = whole
            for index in (*path, *[0] * len(re.findall(r"[*\[]", depth))):
                kind = kind.of[min(index, len(kind.of) - 1)] if kind.of else kind
            types.setdefault(token, kind)
    return types


def _spell(kind: Type) -> str:
    if not kind.of:
        return _SCALARS.get(kind.name, "void")
    name = _CONTAINERS.get(kind.name, "std::pair" if len(kind.of) == 2 else "std::tuple")
    return f"{name}<{', '.join(map(_spell, kind.of))}>"
