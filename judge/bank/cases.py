"""Read a bank's `cases`, with the help of the lab's kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.document import Node
from judge.bank.keys import (
    FLAG,
    NAME,
    TRANSLATED,
    Form,
    Key,
    Schema,
    Section,
    Values,
    either,
    exactly_one,
    list_of,
    listed,
    names_with,
    number,
    whole,
)
from judge.bank.model import Comparison, Entry, Fixed, Function, HookName, Rules, case_name
from judge.bank.recipe.model import Recipe
from judge.bank.recipe.read import SHAPE
from judge.i18n import Text, _

MAX_INPUTS = 10_000


def hook_in(module: str) -> Form:
    """The name of a function in this module of `reference/<lab>/`."""
    return NAME.read_by(lambda node: HookName(module, node.string(), node.place))


_COMMON = (
    Key(
        "name", TRANSLATED, "Unique in the lab. Without it, `case` and its number.", ambiguous=True
    ),
    Key("points", number(0, 10_000), "For each case that this item makes.", 1),
    Key(
        "visible",
        FLAG,
        "Whether students see the input and the answers. Without it, true for `random` and "
        "`generator`, and false for the rest.",
    ),
    Key(
        "function", NAME, "The function to call. Needed where the lab has several.", ambiguous=True
    ),
)
_GENERATOR = Key(
    "generator", hook_in("generators"), "A function of `generators.py` that makes the inputs."
)
_RANDOM = Key(
    "random",
    either(names_with(SHAPE), FLAG),
    "Random inputs: each parameter's name and description. A parameter that is left out gets the "
    "defaults, as all do with `true`.",
)
_COUNTS = (
    Key("count", whole(1, MAX_INPUTS), "How many cases `random` or `generator` makes.", 1),
    Key("inputs_each", whole(1, MAX_INPUTS), "How many inputs each of those has.", 1),
)


class Item(Struct, frozen=True):
    """One item of `cases` while it is read. It becomes one entry or several."""

    node: Node
    values: Values
    function: Function
    name: Text
    folder: Path
    """That of the bank."""

    def fixed_entry(self, fixed: Iterable[Fixed], label: str | None = None) -> Entry:
        """One case with these inputs. `label` tells it from others that the item makes."""
        name = self.name if label is None else self._labelled(label)
        return replace(self._entry([name], visible=False), fixed=tuple(fixed))

    def drawn_entry(self) -> Entry:
        """`count` cases, whose generator or recipe is still to be filled in."""
        count, each = self.values["count"], self.values["inputs_each"]
        names = [self._labelled(str(n + 1)) for n in range(count)] if count > 1 else [self.name]
        return replace(self._entry(names, visible=True), inputs_each=each)

    def _entry(self, names: list[Text], visible: bool) -> Entry:
        points, chosen = self.values["points"], self.values["visible"]
        hidden = not (visible if chosen is None else chosen)
        points = int(points) if points % 1 == 0 else points
        return Entry(tuple(names), self.function.name, points, hidden)

    def _labelled(self, label: str) -> Text:
        return {code: f"{text} {label}" for code, text in self.name.items()}


class Source(Struct, frozen=True):
    """A key that gives a case its inputs, and the keys that may go with it. A case has just one."""

    key: Key
    companions: Sequence[Key]
    read: Callable[[Item], Iterable[Entry]]


class KindReader(ABC):
    """Reads the part of a bank that depends on the kind of lab.

    Each kind has one, as the `READER` of `judge.kinds.<name>.bank`.
    """

    key: Key
    """Its key at the top of a bank."""
    input_keys: Sequence[Key]
    """The key of a fixed input, then those of its answer."""
    random_keys: Sequence[Key] = ()
    """Its own keys of a case that has `random`."""

    def is_chosen(self, bank: Values) -> bool:
        return self.key.name in bank

    @abstractmethod
    def functions(
        self, bank: Values, comparison: Comparison, rules: Rules, packages: tuple[str, ...]
    ) -> dict[str, Function]:
        """What students write. The comparison, rules and packages are those of the whole lab."""

    @abstractmethod
    def fixed(self, values: Values, function: Function) -> Fixed:
        """Read the `input_keys` of a case, or of an item of its `inputs`."""

    @abstractmethod
    def recipe(self, item: Item, inputs: int) -> Recipe:
        """Read the item's `random`, from which this many inputs will be drawn."""

    def sources(self) -> list[Source]:
        """The ways in which a case can get its inputs. A kind may add its own."""
        given, *answers = self.input_keys
        return [
            Source(given, answers, self._one_input),
            Source(_inputs_key([self]), (), self._several_inputs),
            Source(_GENERATOR, _COUNTS, self._generated),
            Source(_RANDOM, (*_COUNTS, *self.random_keys), self._random),
        ]

    def entries(self, bank: Values, functions: dict[str, Function], folder: Path) -> list[Entry]:
        """Read `cases`. `folder` is that of the bank."""
        section, sources = case_section([self]), self.sources()
        entries: list[Entry] = []
        names: set[str] = set()
        inputs = 0
        for position, node in enumerate(bank["cases"].items(), 1):
            source, values = self.choose_source(node, section, sources)
            function = _choose_function(node, values, functions)
            title = values["name"] or default_name(position)
            for entry in source.read(Item(node, values, function, title, folder)):
                for name in map(case_name, entry.names):
                    if name in names:
                        node.fail(_("Two cases are named `{name}`. Rename one.").format(name=name))
                    names.add(name)
                inputs += len(entry.fixed) or len(entry.names) * entry.inputs_each
                if inputs > MAX_INPUTS:
                    node.fail(_("More than {limit} inputs. Use fewer.").format(limit=MAX_INPUTS))
                entries.append(entry)
        if not entries:
            bank["cases"].fail(_("Add at least one case."))
        return entries

    def choose_source(
        self, node: Node, section: Section, sources: list[Source]
    ) -> tuple[Source, Values]:
        """Find the one source of a case's inputs, and refuse keys that do not go with it."""
        given = section.values(node, only=sorted(section.keys))
        chosen = [source for source in sources if source.key.name in given]
        if len(chosen) != 1:
            names = ", ".join(source.key.name for source in sources)
            node.fail(_("Give exactly one of: {names}.").format(names=names))
        (source,) = chosen
        allowed = [key.name for key in (source.key, *_COMMON, *source.companions)]
        return source, section.values(node, only=allowed)

    def _one_input(self, item: Item) -> Iterator[Entry]:
        yield item.fixed_entry([self.fixed(item.values, item.function)])

    def _several_inputs(self, item: Item) -> Iterator[Entry]:
        if not (nodes := item.values["inputs"].items()):
            item.values["inputs"].fail(_("Add at least one input."))
        section, given = _input_section([self]), [self.input_keys[0].name]
        inputs = [self.fixed(section.values(node, required=given), item.function) for node in nodes]
        yield item.fixed_entry(inputs)

    def _generated(self, item: Item) -> Iterator[Entry]:
        yield replace(item.drawn_entry(), generator=item.values["generator"])

    def _random(self, item: Item) -> Iterator[Entry]:
        entry = item.drawn_entry()
        yield replace(entry, recipe=self.recipe(item, len(entry.names) * entry.inputs_each))


def case_section(kinds: Sequence[KindReader]) -> Section:
    """The keys of a case in any of these kinds of lab."""
    sources = [source for kind in kinds for source in kind.sources()]
    names = [source.key.name for source in sources]
    return Section(
        "A case",
        f"Each item of `cases`. It needs exactly one of {listed(names, ' and ')}, and earns its "
        "points only if all its inputs pass.",
        *_COMMON,
        *(key for kind in kinds for key in kind.input_keys),
        *(source.key for source in sources),
        *(key for source in sources for key in source.companions),
        _inputs_key(kinds),  # Last, so that it replaces each kind's own.
        oneOf=exactly_one(names),
        allOf=_one_answer(kinds),
    )


def _inputs_key(kinds: Sequence[KindReader]) -> Key:
    return Key("inputs", list_of(_input_section(kinds)), "Several fixed inputs in one case.")


def _input_section(kinds: Sequence[KindReader]) -> Section:
    names = [kind.input_keys[0].name for kind in kinds]
    return Section(
        "An input",
        f"Each item of a case's `inputs`. It needs {listed(names, ' or ')}.",
        *(key for kind in kinds for key in kind.input_keys),
        oneOf=exactly_one(names),
        allOf=_one_answer(kinds),
    )


def _one_answer(kinds: Sequence[KindReader]) -> list[Schema]:
    """JSON Schema that refuses two answers to one input."""
    pairs = (pair for kind in kinds for pair in combinations(kind.input_keys[1:], 2))
    return [{"not": {"required": [key.name for key in pair]}} for pair in pairs]


def _choose_function(node: Node, values: Values, functions: dict[str, Function]) -> Function:
    if "function" not in values:
        if len(functions) > 1:
            node.fail(_("`{key}` is missing. Add it here.").format(key="function"))
        return next(iter(functions.values()))
    return functions[values.nodes["function"].choice(functions)]


def default_name(position: int) -> Text:
    return {"en": f"case {position}", "th": f"กรณีที่ {position}"}
