"""Values that need their declared type: arrays, sets, records and nodes, in and out.

Only a lab that has them loads this. A `kind` is a type's name, its class's name, its fields, and
then its parts' kinds.
"""

from __future__ import annotations

from judge.languages.python.harness.values import MAX_ITEMS, Encoder, TooLarge, quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    Kind = tuple[Any, ...]

_DTYPES = {"bool": "bool", "int": "int64", "float": "float64"}
_SCALARS = (*_DTYPES, "str")
_OURS = "builtins"
"""The module of a supplied class, so that it is never searched for the student's function."""


def supplied(kind: Kind) -> type:
    """The class for a student who has not written their own. A record is a dict as well."""
    name, class_name, fields = kind[:3]
    if name == "record":
        base, params, first = "dict", fields, "self.__dict__ = self"
    else:
        base, first = "object", "pass"
        params = [f"{fields[0]}=0", *(f"{link}=None" for link in fields[1:])]
    body = "; ".join([first, *(f"self.{field} = {field}" for field in fields)])
    made: dict[str, Any] = {"__name__": _OURS}
    exec(f"class {class_name}({base}):\n def __init__(self, {', '.join(params)}): {body}", made)
    found: type = made[class_name]
    if name == "record":  # As `copy` would otherwise part the attributes from the items.
        found.__reduce_ex__ = lambda own, _: (found, (*(own[f] for f in fields),))  # type: ignore
    return found


def make(value: Any, kind: Kind, namespace: dict[str, Any]) -> Any:
    """An argument, with objects of the student's own classes where `namespace` has them."""
    return _Maker(namespace).make(value, kind)


def encode(value: Any, kind: Kind) -> str:
    return TypedEncoder().typed(value, kind)


class _Maker:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._classes: dict[str, type] = {}

    def make(self, value: Any, kind: Kind) -> Any:
        name, _class, fields, *parts = kind
        if name in _SCALARS or value is None:
            return value
        if name == "optional":
            return self.make(value, parts[0])
        if name == "array":
            return _array(value, kind)
        if name == "tuple":
            return tuple(map(self.make, value, parts))
        if name == "dict":
            return {key: self.make(item, parts[1]) for key, item in value.items()}
        if name == "record":
            return _object(self._class(kind), fields, [*map(self.make, value.values(), parts)])
        if parts[0][0] not in _SCALARS:
            value = [self.make(item, parts[0]) for item in value]
        if name in ("linked", "tree"):
            return _nodes(self._class(kind), fields, value)
        return {"list": list, "sequence": tuple, "set": set}[name](value)

    def _class(self, kind: Kind) -> type:
        """The student's class of that name, or else of those fields, or else the supplied one."""
        _name, name, fields = kind[:3]
        if name not in self._classes:
            own = [*_own_classes(self._namespace)]
            found = [each for each in own if each.__name__ == name]
            found += [each for each in own if _fields_of(each) == {*fields}]
            given = self._namespace.get(name)
            found.append(given if isinstance(given, type) else supplied(kind))
            self._classes[name] = found[0]
        return self._classes[name]


def _own_classes(namespace: dict[str, Any]) -> Iterator[type]:
    for outer in [*namespace.values()]:
        if isinstance(outer, type) and outer.__module__ != _OURS:
            yield outer
            yield from (inner for inner in vars(outer).values() if isinstance(inner, type))


def _fields_of(own: type) -> set[str]:
    """What a class declares, or else what its constructor sets."""
    code = getattr(vars(own).get("__init__"), "__code__", None)
    declared = getattr(own, "_fields", ()) or getattr(own, "__annotations__", ())
    return {*(declared or getattr(own, "__slots__", ()) or (code.co_names if code else ()))}


def _object(own: Any, fields: Sequence[str], values: Sequence[Any]) -> Any:
    """An object with these fields, from its constructor as far as that takes them."""
    named = dict(zip(fields, values, strict=True))
    code = getattr(own.__init__, "__code__", None)
    if issubclass(own, tuple) or (issubclass(own, dict) and not code):
        return own(**named)
    params = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount] if code else ()
    needed = params[: len(params) - len(own.__init__.__defaults__ or ())] if code else ()
    if {*needed} <= named.keys() and (needed or named.keys() & {*params} or not params):
        made = own(**{name: named[name] for name in params if name in named})
    elif len(needed) <= len(values):  # Its parameters have other names: `def __init__(self, x)`.
        made = own(*values[: len(needed) or 1])
    else:
        made = own.__new__(own)
    for name, value in named.items():
        # A property without a setter shows what the constructor has stored.
        if getattr(getattr(own, name, None), "fset", True) is not None:
            object.__setattr__(made, name, value)
    return made


def _end(own: Any) -> Any:
    """What stands for no node: None, or a class's `empty = ()`."""
    return () if type(getattr(own, "empty", None)) is tuple else None


def _nodes(own: type, fields: Sequence[str], values: list[Any]) -> Any:
    """The last node is made first, so that a frozen class is given its links."""
    end, width = _end(own), len(fields) - 1
    nodes: list[Any] = [end] * (2 * len(values) + 2)
    places = [at for at, value in enumerate(values) if width == 1 or value is not None]
    for number, at in reversed([*enumerate(places)]):
        first = width * number + 1
        nodes[at] = _object(own, fields, (values[at], *nodes[first : first + width]))
    return nodes[0]


def _array(value: Any, kind: Kind) -> Any:
    import numpy

    dimensions = 0
    while kind[0] == "array":
        kind, dimensions = kind[3], dimensions + 1
    array = numpy.array(value, _DTYPES[kind[0]])
    # An empty list does not show how many dimensions it has.
    lacking = (0,) * (dimensions - array.ndim)
    return numpy.empty(array.shape + lacking, array.dtype) if lacking else array


def _has_classes(kind: Kind) -> bool:
    return bool(kind[1]) or any(map(_has_classes, kind[3:]))


class TypedEncoder(Encoder):
    """What does not fit its type is written as it is, for the judge to say so."""

    def typed(self, value: Any, kind: Kind) -> str:
        name, _class, fields, *parts = kind
        if value is None or not _has_classes(kind):
            return self.encode(value)
        if name == "optional":
            return self.typed(value, parts[0])
        if name in ("linked", "tree"):
            return self._nodes(value, fields, parts[0])
        if name == "record":
            own = value
            if not isinstance(value, dict) and all(hasattr(value, field) for field in fields):
                own = {field: getattr(value, field) for field in fields}
            return self._dict(own, lambda key: dict(zip(fields, parts, strict=True)).get(key))
        if name == "dict":
            return self._dict(value, lambda key: parts[1])
        if not isinstance(value, list | tuple) or (name == "tuple" and len(value) != len(parts)):
            return self.encode(value)
        self._count_items(len(value))
        text = ",".join(map(self.typed, value, parts * len(value)))
        return f"[{text}]" if isinstance(value, list) else f'{{"tuple":[{text}]}}'

    def _dict(self, value: Any, kind_at: Callable[[Any], Kind | None]) -> str:
        if not isinstance(value, dict):
            return self.encode(value)
        self._count_items(len(value))
        entries = (
            f"[{self.encode(key)},{self.typed(item, kind_at(key) or ('', '', ()))}]"
            for key, item in dict.items(value)
        )
        return f'{{"dict":[{",".join(entries)}]}}'

    def _nodes(self, first: Any, fields: Sequence[str], item: Kind) -> str:
        if type(first) is tuple and not first:
            return "null"
        nodes, numbers, rows = [first], {id(first): 0}, []
        for node in nodes:
            if not all(hasattr(node, field) for field in fields):
                found = f"{type(node).__name__} in place of a node"
                return self.encode(node) if node is first else f'{{"object":{quote(found)}}}'
            self._count_items(1)
            row = [self.typed(getattr(node, fields[0]), item)]
            for field in fields[1:]:
                if (link := getattr(node, field)) is None or link is _end(type(node)):
                    row.append("-1")
                    continue
                if id(link) not in numbers:
                    numbers[id(link)] = len(nodes)
                    nodes.append(link)
                row.append(str(numbers[id(link)]))
            rows.append(f"[{','.join(row)}]")
        return f'{{"nodes":[{",".join(rows)}]}}'

    def _count_items(self, more: int) -> None:
        self.items += more
        if self.items > MAX_ITEMS:
            raise TooLarge
