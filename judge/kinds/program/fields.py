"""Find the fields of a whole program's input, such as a count and then that many numbers."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from judge.kinds.base import Parameters
from judge.values import Type

_INT, _FLOAT = re.compile(r"0|-?[1-9]\d{0,30}"), re.compile(r"-?\d{1,15}(?:\.\d{1,15})?")
_STR = Type("str")
_MOST_PARTS, _MOST_FIELDS = 8, 6
_CONVERT = {"int": int, "float": float, "str": str}


class _Part(Struct, frozen=True):
    """One line, which is a list, a text or a tuple of fields; or a block of such lines."""

    line: Type
    block: bool = False
    count: int | None = None
    """The earlier field that says how many lines the block has. Without it, it goes on..."""
    leaves: int = 0
    """...until so many are left."""

    @property
    def kinds(self) -> tuple[Type, ...]:
        """A value for each."""
        if self.block:
            return (Type("list", (self.line,)),)
        return self.line.of if self.line.name == "tuple" else (self.line,)

    def read(self, lines: list[str], values: list[Any]) -> tuple[list[str], list[Any]]:
        """The lines that are left, and the values so far. Raises ValueError."""
        count = self.size(lines, values)
        if not 0 <= count <= len(lines):
            raise ValueError(count)
        read = [_read_line(line, self.line) for line in lines[:count]]
        spread = self.line.name == "tuple" and not self.block
        return lines[count:], [*values, *([read] if self.block else read[0] if spread else read)]

    def size(self, lines: list[str], values: list[Any]) -> int:
        if not self.block:
            return 1
        return len(lines) - self.leaves if self.count is None else int(values[self.count])


class Fields(Parameters):
    def __init__(self, parts: Sequence[_Part]) -> None:
        super().__init__([("", kind) for part in parts for kind in part.kinds])
        self._parts = parts

    def values(self, args: list[Any]) -> list[Any] | None:
        lines, values = _lines(args[0]), list[Any]()
        try:
            for part in self._parts:
                lines, values = part.read(lines, values)
        except ValueError:
            return None
        return None if lines else values

    def args(self, values: list[Any]) -> list[Any]:
        lines, left = list[str](), iter(values)
        for part in self._parts:
            own = [*islice(left, len(part.kinds))]
            lines += map(_written, own[0]) if part.block else [" ".join(map(_written, own))]
        return ["".join(line + "\n" for line in lines)]


def find_fields(texts: Sequence[str]) -> Fields | None:
    """None if these inputs have no form in common that is known here."""
    parts = _parts([(_lines(text), []) for text in texts], [], [200])
    return Fields(parts) if parts else None


_Reading = list[tuple[list[str], list[Any]]]
"""For each input, the lines that are left and the values so far."""


def _parts(reading: _Reading, parts: list[_Part], tries: list[int]) -> list[_Part] | None:
    if not any(lines for lines, _values in reading):
        return parts
    for part in _next_parts(reading, parts) if len(parts) < _MOST_PARTS else ():
        tries[0] -= 1
        if tries[0] < 0:
            break
        if found := _parts([part.read(*each) for each in reading], [*parts, part], tries):
            return found
    return None


def _next_parts(reading: _Reading, before: list[_Part]) -> Iterator[_Part]:
    """What may come next, the likeliest first."""
    kinds = [kind for part in before for kind in part.kinds]
    counts = [at for at, kind in enumerate(kinds) if kind.name == "int"]
    for at in (at for at in counts if all(part.count != at for part in before)):
        sizes = [values[at] for _lines, values in reading]
        if max(sizes) > 1 and all(0 <= v[at] <= len(lines) for lines, v in reading):
            blocks = [(line, v) for lines, v in reading for line in lines[: v[at]]]
            yield from _block(blocks, counts, count=at)
    if all(lines for lines, _values in reading):
        yield _Part(_line_type([(lines[0], values) for lines, values in reading], counts))
    # An open block after a number that nothing explains is likelier several tests in one.
    if len({len(lines) for lines, _values in reading}) > 1 and not before:
        ends = {lines[-1] if lines else None for lines, _values in reading}
        leaves = int(len(ends) == 1)
        rest = [(line, v) for lines, v in reading for line in lines[: len(lines) - leaves]]
        yield from _block(rest, counts, leaves=leaves)


def _block(lines: list[tuple[str, list[Any]]], counts: list[int], **size: int) -> Iterator[_Part]:
    line = _line_type(lines, counts)
    widths = {len(text.split()) for text, _values in lines}
    if line.name != "list" or "count" in size or 1 not in widths:
        single = line.name == "tuple" and len(line.of) == 1
        yield _Part(line.of[0] if single else line, True, **size)


def _line_type(lines: list[tuple[str, list[Any]]], counts: list[int]) -> Type:
    rows = [text.split() for text, _values in lines]
    if any(
        " ".join(row) != text.rstrip() for row, (text, _values) in zip(rows, lines, strict=True)
    ):
        return _STR
    width, *others = {*map(len, rows)}
    counted = any(all(len(text.split()) == v[at] for text, v in lines) for at in counts)
    every = _token_type([token for row in rows for token in row])
    if others or (counted and width > 1) or width > _MOST_FIELDS:
        return Type("list", (every,)) if counted or every != _STR else _STR
    columns = tuple(map(_token_type, zip(*rows, strict=True)))
    return Type("tuple", columns) if {*columns} - {_STR} else _STR


def _token_type(tokens: Sequence[str]) -> Type:
    if all(map(_INT.fullmatch, tokens)):
        return Type("int")
    floats = all(map(_FLOAT.fullmatch, tokens)) and any("." in token for token in tokens)
    return Type("float") if floats else _STR


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _read_line(line: str, kind: Type) -> Any:
    if kind.name == "list":
        return [_CONVERT[kind.of[0].name](token) for token in line.split()]
    if kind.name == "tuple":
        return tuple(_CONVERT[of.name](t) for of, t in zip(kind.of, line.split(), strict=True))
    return _CONVERT[kind.name](line)


def _written(value: Any) -> str:
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
