"""Write a value for a student to read: as Python shows it, and a linked list with arrows."""

from typing import Any

from judge.results import Signature
from judge.values import Mismatch, Type, conform, parse_type

_MOST_ROWS = 40
_UNKNOWN = Type("")


def declared_type(text: str, signature: Signature) -> Type:
    """A type of a result's signature, which an old result may lack."""
    records: dict[str, Type] = {}
    try:
        for name, fields in signature.records.items():
            parts = tuple(parse_type(part, records) for part in fields.values())
            records[name] = Type("record", parts, class_name=name, fields=(*fields,))
        return parse_type(text, records)
    except ValueError:
        return _UNKNOWN


def spelt(value: Any, kind: Type, start: str = "") -> str:
    """A value after `start`. A grid, or a list of records, gets a line for each item."""
    if isinstance(value, str) and kind.of and kind.name != "optional":
        return start + value  # A result keeps only the start of a long value's text.
    start, end = (f"{start}array(", ")") if kind.array else (start, "")
    is_list = isinstance(value, list) and kind.name in ("list", "") and 1 < len(value) <= _MOST_ROWS
    item = kind.of[0] if kind.of else _UNKNOWN
    if is_list and (isinstance(value[0], list) or item.name == "record"):
        rows = (on_one_line(row, item) for row in value)
        return f"{start}[" + f",\n{' ' * (len(start) + 1)}".join(rows) + f"]{end}"
    return f"{start}{on_one_line(value, kind)}{end}"


def on_one_line(value: Any, kind: Type) -> str:
    """One that is not of its type, or was cut short, is shown as it is."""
    try:
        return repr(value) if is_plain(kind) else _text(conform(value, kind), kind)
    except Mismatch:
        return repr(value)


def is_plain(kind: Type) -> bool:
    """Whether a value's own Python type says all that there is to know about it."""
    return not any(part.fields or part.name == "set" for part in kind.parts())


def _text(value: Any, kind: Type) -> str:
    name, of = kind.name, kind.of
    if value is None or is_plain(kind):
        return repr(value)
    if name == "optional":
        return _text(value, of[0])
    if name == "dict":
        return "{" + ", ".join(f"{key!r}: {_text(value[key], of[1])}" for key in value) + "}"
    if name == "record":
        fields = map("{}={}".format, value, map(_text, value.values(), of))
        return f"{kind.class_name}({', '.join(fields)})"
    items = [*map(_text, value, of * len(value))]
    listed = ", ".join(items)
    if name == "linked":
        return " → ".join([*items, "None"])
    if name == "tree":
        return f"tree([{listed}])" if items else "None"
    if name == "set":
        return f"{{{listed}}}" if items else "set()"
    return f"[{listed}]" if name == "list" else f"({listed}{',' * (len(items) == 1)})"
