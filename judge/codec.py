"""The one lossless JSON form of a value: for replies, results, the database and handouts.

Lists, strings, booleans, null and finite numbers are themselves. Anything else is an object with
one key: {"tuple": [...]}, {"set": [...]}, {"dict": [[key, value], ...]}, {"float": "nan"} (or
"inf", "-inf"), {"raised": "its name"}, or {"object": "the name of its type"}.

A harness gives a linked list or a tree as {"nodes": [[value, link, ...], ...]}: each node once,
the first one first, and each link as a node's number or -1. So it is flat however deep it is, and
cycles are found here, for every language.
"""

import math
from typing import Any

from judge.values import Cycle, Linked, Opaque, Raised, Tree, Type, type_name

MAX_DEPTH = 100
"""Of a value. A dict takes three levels of JSON."""
_MOST_REPEATED = 1_000_000
"""Characters that nodes with several parents may add to a value, as they could double it often."""
_AS_THEY_ARE = {bool, int, str, type(None)}
_NESTING = {list, dict}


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


def decode(data: Any) -> Any:
    """The value that `encode` was given. For any other data, ValueError or TypeError."""
    return _decode(data, 0, [_MOST_REPEATED])


def _decode(data: Any, depth: int, room: list[int]) -> Any:
    if depth > 3 * MAX_DEPTH:
        raise ValueError("too deep")
    depth += 1
    if type(data) is list:
        if _NESTING.isdisjoint(map(type, data)):
            return [*data]
        return [_decode(part, depth, room) if type(part) in _NESTING else part for part in data]
    if type(data) is not dict:
        return data
    if len(data) == 1 and type(parts := data.get("tuple")) is list:  # Often thousands of them.
        is_flat = _NESTING.isdisjoint(map(type, parts))
        return tuple(parts if is_flat else _decode(parts, depth, room))
    match [*data.items()]:
        case [("set", list(parts))]:
            return set(_decode(parts, depth, room))
        case [("dict", list(pairs))]:
            return dict(_decode(pairs, depth, room))
        case [("nodes", list(nodes))]:
            return _from_nodes(_decode(nodes, depth, room), room)
        case [("float", "nan" | "inf" | "-inf" as text)]:
            return float(text)
        case [("raised", str(name))]:
            return Raised(name[:200])
        case [("object", str(kind))]:
            return Opaque(kind[:80])
    raise ValueError("unknown tag")


def _from_nodes(nodes: list[Any], room: list[int]) -> Linked | Tree | Cycle | Opaque:
    numbers = range(-1, len(nodes))
    if {*map(type, nodes)} != {list} or {*map(len, nodes)} not in ({2}, {3}):
        raise ValueError("not nodes")
    if not all(type(link) is int and link in numbers for node in nodes for link in node[1:]):
        raise ValueError("no such node")
    if cycle := _cycle(nodes):
        return cycle
    order, seen = [0], {-1}
    for number in order:
        if number in seen and number >= 0:
            room[0] -= len(repr(nodes[number]))
            if room[0] < 0:
                return Opaque("...")
        seen.add(number)
        order += nodes[number][1:] if number >= 0 else ()
    while order[-1] < 0:
        order.pop()
    values = (nodes[number][0] if number >= 0 else None for number in order)
    if len(nodes[0]) == 2:
        return Linked(values)
    # A node that holds None must not pass for a gap.
    return Opaque("tree with None") if any(node[0] is None for node in nodes) else Tree(values)


def _cycle(nodes: list[Any]) -> Cycle | None:
    """The first path from the first node that meets itself."""
    path, done, pending = {0: 0}, {-1}, [iter(nodes[0][1:])]
    while pending:
        link = next(pending[-1], None)
        if link is None:
            pending.pop()
            done.add(path.popitem()[0])
        elif link in path:
            return Cycle([nodes[number][0] for number in path], path[link])
        elif link not in done:
            path[link] = len(path)
            pending.append(iter(nodes[link][1:]))
    return None


def with_text_keys(value: Any) -> Any:
    """The value as plain JSON can hold it: a key that is a tuple or a bool becomes its text."""
    if type(value) is dict:
        return {
            key if type(key) in (str, int) else repr(key): with_text_keys(item)
            for key, item in value.items()
        }
    return type(value)(map(with_text_keys, value)) if type(value) in (list, tuple) else value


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
