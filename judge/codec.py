"""The one lossless JSON form of a value: for replies, results, the database and handouts.

Lists, strings, booleans, null and finite numbers are themselves. Anything else is an object with
one key: {"tuple": [...]}, {"set": [...]}, {"dict": [[key, value], ...]}, {"float": "nan"} (or
"inf", "-inf"), {"raised": "its name"}, or {"object": "the name of its type"}.
"""

import math
from typing import Any

from judge.values import Opaque, Raised, Type, type_name

MAX_DEPTH = 100
"""Of a value. A dict takes three levels of JSON."""
_AS_THEY_ARE = {bool, int, str, type(None)}


def encode(value: Any) -> Any:
    """The value as data that any JSON library writes without loss."""
    kind = type(value)
    if kind is list:
        return value if {*map(type, value)} <= _AS_THEY_ARE else [*map(encode, value)]
    if kind in _AS_THEY_ARE:
        return value
    if kind is tuple:
        return {"tuple": encode([*value])}
    if kind is float:
        return value if math.isfinite(value) else {"float": repr(value)}
    if kind is dict:
        return {"dict": encode([[key, item] for key, item in value.items()])}
    if kind is set:
        return {"set": encode(sorted(value, key=repr))}
    return {"raised": value.name} if kind is Raised else {"object": type_name(value)}


def decode(data: Any, depth: int = 0) -> Any:
    """The value that `encode` was given. For any other data, ValueError or TypeError."""
    if depth > 3 * MAX_DEPTH:
        raise ValueError("too deep")
    if type(data) is list:
        return [decode(part, depth + 1) if type(part) in (list, dict) else part for part in data]
    if type(data) is not dict:
        return data
    match [*data.items()]:
        case [("tuple", list(parts))]:
            return tuple(decode(parts, depth + 1))
        case [("set", list(parts))]:
            return set(decode(parts, depth + 1))
        case [("dict", list(pairs))]:
            return dict(decode(pairs, depth + 1))
        case [("float", "nan" | "inf" | "-inf" as text)]:
            return float(text)
        case [("raised", str(name))]:
            return Raised(name[:200])
        case [("object", str(kind))]:
            return Opaque(kind[:80])
    raise ValueError("unknown tag")


def decode_untagged(data: Any, kind: Type) -> Any:
    """A value that release 0.2 stored as plain JSON, with its tuples and int keys back.

    A part that does not fit `kind` stays as it is.
    """
    if kind.name == "dict" and isinstance(data, dict):
        keys, items = kind.of
        whole = keys.name == "int" and all(str(key).removeprefix("-").isdecimal() for key in data)
        return {int(key) if whole else key: decode_untagged(data[key], items) for key in data}
    if kind.name == "tuple" and isinstance(data, list) and len(data) == len(kind.of):
        return tuple(map(decode_untagged, data, kind.of))
    if kind.name == "list" and isinstance(data, list):
        return [decode_untagged(item, kind.of[0]) for item in data]
    return data
