"""Read the description of one random value."""

import re
from decimal import Decimal
from string import ascii_lowercase
from typing import Any, NoReturn

from judge.bank.document import Fields, Node, choose_from
from judge.bank.shapes import (
    Bound,
    Choice,
    Items,
    Letters,
    Mapping,
    Numbers,
    Pair,
    Shape,
    Span,
)
from judge.i18n import _
from judge.values import Type, fits_array

_MOST_DECIMALS = 12
_MOST_LETTERS = 70_000
_LENGTH, _NUMBERS = "1..8", "-100..100"
_DECIMAL = re.compile(r"[-+]?\d{1,30}(?:\.\d{1,12})?(?:[eE][-+]?\d\d?)?")
_RELATIVE = re.compile(r"(?:len\((\w+)\)|([^\W\d]\w*))([-+]\d{1,18})?")
_KEYS = {
    "bool": (),
    "int": ("range",),
    "float": ("range", "decimals"),
    "str": ("length", "letters", "separator"),
    "list": ("length", "of", "unique", "sorted", "same_length"),
    "dict": ("length", "keys", "of"),
    "tuple": (),
}


class ShapeReader:
    def __init__(self, node: Node, kinds: dict[str, Type]) -> None:
        self._node = node
        self._kinds = kinds
        self._sizes: dict[str, tuple[int, int]] = {}
        """The least and greatest value or length of each parameter that has been read."""

    def read(self, node: Node | None, kind: Type, name: str = "") -> Shape:
        if node and node.is_list and kind.name == "tuple":
            return Pair(*map(self.read, node.pair(), kind.of))
        fields = self._fields(node, kind)
        if "one_of" in fields:
            if not (values := tuple(item.value(kind) for item in fields["one_of"].items())):
                fields["one_of"].fail(_("Add at least one value."))
            return Choice(values)
        if kind.name == "bool":
            return Choice((False, True))
        if kind.name == "tuple":
            return Pair(*(self.read(None, part) for part in kind.of))
        if kind.name == "float":
            return self._floats(fields)
        is_number = kind.name == "int"
        given = fields.get("range" if is_number else "length")
        span = self._span(given, _NUMBERS if is_number else _LENGTH)
        if given and not is_number and not span.low.name and span.low.offset < 0:
            given.fail(_("A length cannot be negative. Start from 0 or more."))
        if name:
            self._sizes[name] = self._ends(span)
        if is_number:
            return Numbers(span)
        if kind.name == "str":
            separator = fields["separator"].string() if "separator" in fields else ""
            return Letters(span, _pieces(fields.get("letters")), separator)
        if kind.name == "dict":
            keys = self.read(fields.get("keys"), kind.of[0])
            return Mapping(span, keys, self.read(fields.get("of"), kind.of[1]))
        return self._items(fields, kind, span)

    def size(self, shape: Shape, end: int) -> int:
        """How many values it makes at the least (`end` 0) or at the most (1)."""
        if isinstance(shape, Numbers):
            return 1
        if isinstance(shape, Choice):
            return 1 + max(len(repr(value)) for value in shape.values) // 16
        if isinstance(shape, Pair):
            return self.size(shape.first, end) + self.size(shape.second, end)
        length = max(0, self._ends(shape.length)[end])
        if isinstance(shape, Letters):
            return 1 + length * (1 + (max(map(len, shape.pieces)) + len(shape.separator)) // 16)
        keys = self.size(shape.keys, end) if isinstance(shape, Mapping) else 0
        return 1 + length * (keys + self.size(shape.of, end))

    def _fields(self, node: Node | None, kind: Type) -> Fields:
        if node is None:
            return {}
        if node.is_scalar and "range" in _KEYS[kind.name]:
            return {"range": node}
        if node.is_list or (node.is_scalar and node.string()):
            examples = {
                "str": "{length: 1..8, letters: a..z}",
                "list": "{length: 1..8, of: …}",
                "dict": "{length: 1..8, keys: …, of: …}",
                "tuple": "[…, …]",
                "bool": "{}",
            }
            message = _("Describe a random {type} here, as {example} or {choices}.")
            example = examples.get(kind.name, "1..9")
            node.fail(message.format(type=kind, example=example, choices="{one_of: […]}"))
        fields = node.fields((), ("one_of", *_KEYS[kind.name]))
        if "one_of" in fields and len(fields) > 1:
            node.fail(_("`one_of` goes with no other key. Remove the others."))
        return fields

    def _items(self, fields: Fields, kind: Type, length: Span) -> Items:
        of = self.read(fields.get("of"), kind.of[0])
        flags = {key: key in fields and fields[key].flag() for key in _KEYS["list"][2:]}
        has_length = isinstance(of, Items | Letters)
        if flags["same_length"] and not has_length:
            fields["same_length"].fail(_("Only lists and texts have a length. Remove this."))
        if flags["sorted"] and "dict" in str(kind):
            fields["sorted"].fail(_("Dicts cannot be sorted. Remove this."))
        if kind.array and not fits_array(self._extremes(of), Type("list", kind.of)):
            fields["of"].fail(
                _("An array needs rows of one length, and whole numbers of 64 bits at most.")
            )
        flags["same_length"] |= kind.array and has_length
        return Items(length, of, **flags)

    def _extremes(self, shape: Shape) -> list[Any]:
        if isinstance(shape, Numbers):
            return [*self._ends(shape.span)]
        return [*shape.values] if isinstance(shape, Choice) else []

    def _floats(self, fields: Fields) -> Numbers:
        node = fields.get("range")
        texts = _ends_of(node, _NUMBERS)
        if not all(map(_DECIMAL.fullmatch, texts)) or Decimal(texts[0]) > Decimal(texts[1]):
            self._not_a_range(node)
        low, high = map(Decimal, texts)
        if "decimals" in fields:
            decimals = fields["decimals"].whole(0, _MOST_DECIMALS)
        else:  # Those that were typed, and enough for a thousand steps.
            typed = (-int(end.as_tuple().exponent) for end in (low, high))
            decimals = min(max(2, 3 - (high - low).adjusted(), *typed), _MOST_DECIMALS)
        first = int(low.scaleb(decimals).to_integral_value("ROUND_CEILING"))
        last = int(high.scaleb(decimals).to_integral_value("ROUND_FLOOR"))
        if first > last:
            self._not_a_range(node)
        return Numbers(Span(Bound(first), Bound(last)), decimals)

    def _span(self, node: Node | None, default: str) -> Span:
        span = Span(*(self._bound(node, text) for text in _ends_of(node, default)))
        low, high = self._ends(span)
        if low > high:
            self._not_a_range(node)
        return span

    def _bound(self, node: Node | None, text: str) -> Bound:
        if _DECIMAL.fullmatch(text) and Decimal(text) == int(Decimal(text)):
            return Bound(int(Decimal(text)))
        if not (node and (found := _RELATIVE.fullmatch(text))):
            self._not_a_range(node)
        name = found[1] or found[2]
        if name not in self._sizes or (self._kinds[name].name == "int") != bool(found[2]):
            known = [n if self._kinds[n].name == "int" else f"len({n})" for n in self._sizes]
            message = _("`{name}` is not a size that is described before this one.")
            wrong = f"len({name})" if found[1] else name
            node.fail(f"{message.format(name=wrong)} {choose_from(wrong, known) if known else ''}")
        return Bound(int(found[3] or 0), name)

    def _ends(self, span: Span) -> tuple[int, int]:
        low, high = (
            bound.offset + (self._sizes[bound.name][end] if bound.name else 0)
            for end, bound in enumerate((span.low, span.high))
        )
        return low, high

    def _not_a_range(self, node: Node | None) -> NoReturn:
        message = _("Write a range from its lower end to its upper, such as 1..9, or one number.")
        (node or self._node).fail(message)


def _ends_of(node: Node | None, default: str) -> tuple[str, str]:
    text = default if node is None else node.string() if node.is_scalar else ""
    low, dots, high = "".join(text.split()).partition("..")
    return low, high if dots else low


def _pieces(node: Node | None) -> tuple[str, ...]:
    """A list as it stands; a text letter by letter, with ranges such as a..z filled in."""
    if node is None:
        return tuple(ascii_lowercase)
    if node.is_list:
        pieces = [item.string() for item in node.items()]
    else:
        pieces = []
        for first, last, single in re.findall(r"(.)\.\.(.)|(.)", node.string(), re.DOTALL):
            codes = range(ord(first or single), ord(last or single) + 1)
            if not codes or len(pieces) + len(codes) > _MOST_LETTERS:
                node.fail(_("Write letters such as abc, or a range of them such as a..z."))
            pieces += (chr(code) for code in codes if not 0xD800 <= code < 0xE000)
    if not pieces:
        node.fail(_("Add at least one value."))
    return tuple(pieces)
