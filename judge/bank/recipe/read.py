"""Read a case's `random` into a recipe."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NoReturn

from judge.bank.document import Fields, Node, choose_from
from judge.bank.keys import (
    FLAG,
    NAME,
    Form,
    Key,
    Section,
    Values,
    choice,
    names_with,
    number,
    section_link,
    whole,
)
from judge.bank.recipe.model import (
    Bound,
    Choice,
    Items,
    Letters,
    Mapping,
    Maybe,
    Nodes,
    Numbers,
    Pair,
    Parts,
    Recipe,
    Shape,
    Span,
)
from judge.i18n import _
from judge.values import Type, fits_array

MAX_VALUES = 5_000_000
"""In all the inputs of one entry, at their largest."""
_MOST_DECIMALS = 12
_MOST_LETTERS = 70_000
_DECIMAL = r"[-+]?\d{1,30}(?:\.\d{1,12})?(?:[eE][-+]?\d\d?)?"
_RELATIVE = r"(?:len\((\w+)\)|([^\W\d]\w*))([-+]\d{1,18})?"

_TITLE = "A random value"
_INNER = section_link(_TITLE)
_RANGE = Form(
    "`low..high`, or one number",
    {"type": ["string", "number"]},
    lambda node: node.string() if node.is_scalar else "",
)
_LETTERS = Form(
    "text or list",
    {"type": ["string", "number", "array"]},
    lambda node: [item.string() for item in node.items()] if node.is_list else node.string(),
)
SHAPE = Section(
    _TITLE,
    "Each value of a case's `random`. A number may be described by its range alone, and a tuple by "
    "a list of descriptions. The ends of a whole-number range or a length may name an earlier "
    "parameter: `0..len(items)-1`, `1..n`.",
    Key(
        "one_of",
        Form("list", {"type": "array", "minItems": 1}, Node.items),
        "For any type: the values to choose from. It goes with no other key.",
    ),
    Key("range", _RANGE, "For a number: its least and greatest value.", "-100..100"),
    Key(
        "decimals",
        whole(0, _MOST_DECIMALS),
        "For a float: its decimal places. Without it, enough for a thousand steps, and at least 2.",
    ),
    Key("length", _RANGE, "For a text or any collection. For a tree, its number of nodes.", "1..8"),
    Key(
        "letters",
        _LETTERS,
        "For a text: its letters, such as `abc` or `a..z0..9`, or a list of longer pieces.",
        "a..z",
    ),
    Key("separator", NAME, "For a text: what stands between its pieces."),
    Key("of", _INNER, "For a collection, its items; for a dict, its values."),
    Key("keys", _INNER, "For a dict: its keys."),
    Key("unique", FLAG, "For a list, linked list or tree: no item comes twice.", False),
    Key("sorted", FLAG, "For a list or linked list: the items ascend.", False),
    Key("search", FLAG, "For a tree: it is a search tree, with no item twice.", False),
    Key(
        "shape",
        choice("any", "balanced", "complete", "chain"),
        "For a tree. `complete` fills each level from the left. In a `chain`, no node has two "
        "children.",
        "any",
    ),
    Key("fields", names_with(_INNER), "For a record: the description of each field."),
    Key("none", number(0, 1), "For `T | None`: the share of the values that are None.", 0.2),
    Key(
        "same_length",
        FLAG,
        "For a list of lists or texts: all have one length, as an array's rows always do.",
        False,
    ),
    type=["object", "null", "string", "number", "array"],
    items=_INNER.schema,
    minItems=1,
)
_UNORDERED = ("optional", "record", "tree")
_KEYS_OF_TYPE = {
    "bool": (),
    "int": ("range",),
    "float": ("range", "decimals"),
    "str": ("length", "letters", "separator"),
    "list": ("length", "of", "unique", "sorted", "same_length"),
    "dict": ("length", "keys", "of"),
    "tuple": (),
    "sequence": ("length", "of", "unique", "sorted"),
    "linked": ("length", "of", "unique", "sorted"),
    "set": ("length", "of"),
    "tree": ("length", "of", "unique", "search", "shape"),
    "record": ("fields",),
}


def read_recipe(node: Node, described: Fields, types: dict[str, Type], inputs: int) -> Recipe:
    """Read the `described` values of `random`, and give the other `types` the defaults."""
    reader = _ShapeReader(node, types)
    shapes = tuple(
        (name, reader.read(described.get(name), types[name], name))
        for name in {**described, **types}
    )
    least, most = (sum(reader.size(shape, end) for _name, shape in shapes) for end in (0, 1))
    if most * inputs > MAX_VALUES:
        message = _("These inputs could hold more than {limit} values. Use fewer or shorter ones.")
        node.fail(message.format(limit=MAX_VALUES))
    return Recipe(shapes, tuple(types), None, least, node.place)


class _ShapeReader:
    """Reads the shapes of one recipe in order, as a size may name an earlier value."""

    def __init__(self, node: Node, types: dict[str, Type]) -> None:
        self._node = node
        self._types = types
        self._sizes: dict[str, tuple[int, int]] = {}
        """The least and greatest value or length of each parameter that has been read."""

    def read(self, node: Node | None, kind: Type, name: str = "") -> Shape:
        optional, declared = kind.name == "optional", kind
        kind = kind.of[0] if optional else kind
        if node and node.is_list and kind.name == "tuple":
            fields, shape = SHAPE.values(None), self._tuple(node.exactly(len(kind.of)), kind)
        else:
            fields = self._fields(node, kind, ("none",) if optional else ())
            if "one_of" in fields:
                if not (values := tuple(item.value(declared) for item in fields["one_of"])):
                    fields.nodes["one_of"].fail(_("Add at least one value."))
                return Choice(values)
            shape = self._shape(fields, kind, "" if optional else name)
        return Maybe(shape, fields["none"]) if optional else shape

    def _tuple(self, nodes: Sequence[Node | None], kind: Type) -> Shape:
        parts = tuple(map(self.read, nodes, kind.of))
        return Pair(*parts) if len(parts) == 2 else Parts(parts)

    def _shape(self, fields: Values, kind: Type, name: str) -> Shape:
        if kind.name == "record":
            given = fields["fields"].fields((), kind.fields) if "fields" in fields else {}
            return Parts(tuple(map(self.read, map(given.get, kind.fields), kind.of)), kind.fields)
        if kind.name == "bool":
            return Choice((False, True))
        if kind.name == "tuple":
            return self._tuple([None] * len(kind.of), kind)
        if kind.name == "float":
            return self._floats(fields)
        is_number = kind.name == "int"
        span = self._span(fields, "range" if is_number else "length")
        if not is_number and not span.low.name and span.low.offset < 0:
            fields.nodes["length"].fail(_("A length cannot be negative. Start from 0 or more."))
        if name:
            self._sizes[name] = self._ends(span)
        if is_number:
            return Numbers(span)
        if kind.name == "str":
            separator = fields["separator"] or ""
            return Letters(span, _pieces(fields), separator)
        if kind.name == "dict":
            keys = self.read(fields["keys"], kind.of[0])
            return Mapping(span, keys, self.read(fields["of"], kind.of[1]))
        items = self._items(fields, kind, span)
        return Nodes(items, fields["shape"]) if kind.name == "tree" else items

    def size(self, shape: Shape, end: int) -> int:
        """How many values it makes at the least (`end` 0) or at the most (1)."""
        if isinstance(shape, Numbers):
            return 1
        if isinstance(shape, Choice):
            return 1 + max(len(repr(value)) for value in shape.values) // 16
        if isinstance(shape, Pair):
            return self.size(shape.first, end) + self.size(shape.second, end)
        if isinstance(shape, Parts):
            return sum(self.size(part, end) for part in shape.parts)
        if isinstance(shape, Maybe | Nodes):
            return self.size(shape.of if isinstance(shape, Maybe) else shape.items, end)
        length = max(0, self._ends(shape.length)[end])
        if isinstance(shape, Letters):
            return 1 + length * (1 + (max(map(len, shape.pieces)) + len(shape.separator)) // 16)
        keys = self.size(shape.keys, end) if isinstance(shape, Mapping) else 0
        return 1 + length * (keys + self.size(shape.of, end))

    def _fields(self, node: Node | None, kind: Type, more: Sequence[str]) -> Values:
        if node and node.is_scalar and "range" in _KEYS_OF_TYPE[kind.name]:
            return Values(SHAPE, {"range": node})
        loose = set()  # A record's fields, written without `fields`.
        if node and kind.name == "record" and not (node.is_scalar or node.is_list):
            loose = (node.entries().keys() - {"fields", *more}) & {*kind.fields}
        if node and (loose or node.is_list or (node.is_scalar and node.string())):
            examples = {
                "str": "{length: 1..8, letters: a..z}",
                "dict": "{length: 1..8, keys: …, of: …}",
                "tuple": f"[{', '.join('…' * len(kind.of))}]",
                "record": f"{{fields: {{{', '.join(f'{name}: …' for name in kind.fields)}}}}}",
                "int": "1..9",
                "float": "1..9",
                "bool": "{}",
            }
            message = _("Describe a random {type} here, as {example} or {choices}.")
            example = examples.get(kind.name, "{length: 1..8, of: …}")
            node.fail(message.format(type=kind, example=example, choices="{one_of: […]}"))
        fields = SHAPE.values(node, only=("one_of", *_KEYS_OF_TYPE[kind.name], *more))
        if node and "one_of" in fields and len(fields.nodes) > 1:
            node.fail(_("`one_of` goes with no other key. Remove the others."))
        return fields

    def _items(self, fields: Values, kind: Type, length: Span) -> Items:
        of = self.read(fields["of"], kind.of[0])
        flags = {key: fields[key] for key in ("unique", "sorted", "same_length")}
        if kind.name == "set" or fields["search"]:
            flags |= {"unique": True, "sorted": True}
        has_length = isinstance(of, Items | Letters)
        if flags["same_length"] and not has_length:
            fields.nodes["same_length"].fail(_("Only lists and texts have a length. Remove this."))
        asked = fields.nodes.get("sorted") or fields.nodes.get("search") or self._node
        if flags["sorted"] and any(part.name == "dict" for part in kind.parts()):
            asked.fail(_("Dicts cannot be sorted. Remove this."))
        if flags["sorted"] and any(p.name in _UNORDERED for p in kind.of[0].parts()):
            asked.fail(_("{type} cannot be sorted. Remove this.").format(type=kind.of[0]))
        if kind.array and not fits_array(self._extremes(of), Type("list", kind.of)):
            fields.nodes["of"].fail(
                _("An array needs rows of one length, and whole numbers of 64 bits at most.")
            )
        flags["same_length"] |= kind.array and has_length
        return Items(length, of, **flags, as_tuple=kind.name == "sequence")

    def _extremes(self, shape: Shape) -> list[Any]:
        if isinstance(shape, Numbers):
            return [*self._ends(shape.span)]
        return [*shape.values] if isinstance(shape, Choice) else []

    def _floats(self, fields: Values) -> Numbers:
        node, texts = fields.nodes.get("range", self._node), _split_range(fields["range"])
        if not all(re.fullmatch(_DECIMAL, text) for text in texts):
            _not_a_range(node)
        low, high = map(Decimal, texts)
        if low > high:
            _not_a_range(node)
        if (
            decimals := fields["decimals"]
        ) is None:  # Those that were typed, and enough for a thousand steps.
            typed = (-int(end.as_tuple().exponent) for end in (low, high))
            decimals = min(max(2, 3 - (high - low).adjusted(), *typed), _MOST_DECIMALS)
        first = int(low.scaleb(decimals).to_integral_value("ROUND_CEILING"))
        last = int(high.scaleb(decimals).to_integral_value("ROUND_FLOOR"))
        if first > last:
            _not_a_range(node)
        return Numbers(Span(Bound(first), Bound(last)), decimals)

    def _span(self, fields: Values, key: str) -> Span:
        node = fields.nodes.get(key, self._node)
        span = Span(*(self._bound(node, text) for text in _split_range(fields[key])))
        low, high = self._ends(span)
        if low > high:
            _not_a_range(node)
        return span

    def _bound(self, node: Node, text: str) -> Bound:
        if re.fullmatch(_DECIMAL, text) and Decimal(text) == int(Decimal(text)):
            return Bound(int(Decimal(text)))
        if not (found := re.fullmatch(_RELATIVE, text)):
            _not_a_range(node)
        name = found[1] or found[2]
        if name not in self._sizes or (self._types[name].name == "int") != bool(found[2]):
            known = [n if self._types[n].name == "int" else f"len({n})" for n in self._sizes]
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


def _not_a_range(node: Node) -> NoReturn:
    node.fail(_("Write a range from its lower end to its upper, such as 1..9, or one number."))


def _split_range(text: str) -> tuple[str, str]:
    low, dots, high = "".join(text.split()).partition("..")
    return low, high if dots else low


def _pieces(fields: Values) -> tuple[str, ...]:
    """A list as it stands; a text letter by letter, with ranges such as a..z filled in."""
    pieces = letters = fields["letters"]
    if isinstance(letters, str):
        pieces = []
        for first, last, single in re.findall(r"(.)\.\.(.)|(.)", letters, re.DOTALL):
            codes = range(ord(first or single), ord(last or single) + 1)
            if not codes or len(pieces) + len(codes) > _MOST_LETTERS:
                message = _("Write letters such as abc, or a range of them such as a..z.")
                fields.nodes["letters"].fail(message)
            pieces += (chr(code) for code in codes if not 0xD800 <= code < 0xE000)
    if not pieces:
        fields.nodes["letters"].fail(_("Add at least one value."))
    return tuple(pieces)


def implied_type(node: Node) -> Type:
    """The type that a random value's keys suggest, where the bank declares none."""
    if node.is_scalar:
        ends = node.string().split("..")
        return Type("float" if any("." in end for end in ends) else "int")
    if node.is_list:
        parts = node.items() if len(node.items()) > 2 else node.pair()
        return Type("tuple", tuple(map(implied_type, parts)))
    fields = node.fields((), node.entries())
    if "letters" in fields or "one_of" in fields:
        return Type("str")
    if "decimals" in fields:
        return Type("float")
    if "range" in fields:
        return implied_type(fields["range"])
    return Type("list", (implied_type(fields["of"]) if "of" in fields else Type("int"),))
