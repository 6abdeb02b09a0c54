"""Read a bank's `cases`, with the help of the lab's kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank import groups, keys
from judge.bank.document import Node
from judge.bank.keys import FLAG, NAME, TRANSLATED, Form, Key, Section, Values, number, whole
from judge.bank.model import (
    NO_SETUP,
    Comparison,
    Entry,
    Fixed,
    Function,
    HookName,
    Rules,
    Setup,
    case_name,
)
from judge.bank.recipe.model import Recipe
from judge.bank.recipe.read import SHAPE
from judge.bank.setup import check_setups, read_setup, written_files
from judge.i18n import Text, _

MAX_INPUTS = 10_000
COUNTS = ("count", "inputs_each")
"""The keys that go with inputs that are drawn."""
_COMMON = ("name", "points", "visible", "group", "function")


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
        return Entry(
            tuple(names), self.function.name, points, hidden, group=self.values["group"] or ""
        )

    def _labelled(self, label: str) -> Text:
        return {code: f"{text} {label}" for code, text in self.name.items()}


class Source(Struct, frozen=True):
    """A key that gives a case its inputs: how it is read, and the keys that may go with it."""

    read: Callable[[Item], list[Entry]]
    companions: Sequence[str] = ()


class KindReader(ABC):
    """Reads the part of a bank that depends on the kind of lab.

    Each kind has one, as the `READER` of `judge.kinds.<name>.bank`.
    """

    key: Key
    """Its key at the top of a bank."""
    input_keys: Sequence[Key]
    """The key of a fixed input, then those of its answer."""
    input_parts: Sequence[Key] = ()
    """Further keys of a fixed input, with which the first of `input_keys` may be left out."""
    case_keys: Sequence[Key] = ()
    """Its other keys of a case, which `sources` puts to use."""
    setup_keys: Sequence[Key] = ()
    """Those of `judge.bank.setup` that its cases take."""
    input_optional = False
    """A case with one of `setup_keys` needs no other input."""
    needs_cases = True
    mixes = True
    """Its cases may stand in one bank with those of other kinds."""

    def is_chosen(self, root: Node) -> bool:
        return self.key.name in root.entries()

    def schema_if_chosen(self) -> keys.Schema:
        """The same as `is_chosen`, for editors."""
        return {"required": [self.key.name, *(["cases"] if self.needs_cases else [])]}

    def claims(self, case: Node) -> bool:
        """Whether a case is of this kind, in a bank of several. The first kind gets the rest."""
        return False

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

    def sources(self) -> dict[str, Source]:
        """The keys of which a case has exactly one. A kind may add its own."""
        given, *answers = (key.name for key in self.input_keys)
        return {
            given: Source(self._one_input, answers),
            "inputs": Source(self._several_inputs),
            "generator": Source(self._generated, COUNTS),
            "random": Source(self.random, COUNTS),
        }

    def entries(self, bank: Values, functions: dict[str, Function], folder: Path) -> list[Entry]:
        """Read `cases`. `folder` is that of the bank."""
        return read_cases(bank["cases"], {self: functions}, folder)

    def choose_function(
        self, node: Node, values: Values, functions: dict[str, Function]
    ) -> Function:
        """Which of this kind's own `functions` a case is about."""
        if "function" in values:
            return functions[values.nodes["function"].choice(functions)]
        if len(functions) > 1:
            node.fail(_("`{key}` is missing. Add it here.").format(key="function"))
        return next(iter(functions.values()))

    def choose_source(self, node: Node, section: Section) -> tuple[Source, Values]:
        """Find the one source of a case's inputs, and refuse keys that do not go with it."""
        sources, given = self.sources(), section.values(node, only=sorted(section.keys))
        chosen = [name for name in sources if name in given]
        setup = [key.name for key in self.setup_keys]
        if not chosen and any(name in given for name in _enough_alone([self])):
            chosen = [self.input_keys[0].name]
        if len(chosen) != 1:
            node.fail(_("Give exactly one of: {names}.").format(names=", ".join(sources)))
        source = sources[chosen[0]]
        return source, section.values(node, only=(*chosen, *_COMMON, *source.companions, *setup))

    def random(self, item: Item) -> list[Entry]:
        entry = item.drawn_entry()
        recipe = self.recipe(item, len(entry.names) * entry.inputs_each)
        setup = read_setup(item.values, drawn=dict(recipe.shapes))
        return [replace(entry, recipe=recipe, setup=setup)]

    def _generated(self, item: Item) -> list[Entry]:
        return [
            replace(
                item.drawn_entry(),
                generator=item.values["generator"],
                setup=read_setup(item.values),
            )
        ]

    def _one_input(self, item: Item) -> list[Entry]:
        return [item.fixed_entry([self._fixed(item.values, item, NO_SETUP)])]

    def _fixed(self, values: Values, item: Item, inherited: Setup) -> Fixed:
        fixed = self.fixed(values, item.function)
        written = written_files(values if "writes" in values else item.values)
        given = replace(fixed.input, setup=read_setup(values, inherited))
        return replace(fixed, input=given, written=written)

    def _several_inputs(self, item: Item) -> list[Entry]:
        if not (nodes := item.values["inputs"].items()):
            item.values["inputs"].fail(_("Add at least one input."))
        section, given = _input_section([self]), [self.input_keys[0].name]
        optional = self.input_optional or self.input_parts
        inputs = [section.values(node, required=() if optional else given) for node in nodes]
        for node, values in zip(nodes, inputs, strict=True):
            if not any(key.name in values for key in (*self.setup_keys, *self.input_parts)):
                section.values(node, required=given)
        shared = read_setup(item.values)
        return [item.fixed_entry(self._fixed(values, item, shared) for values in inputs)]


def read_cases(
    cases: Node, kinds: dict[KindReader, dict[str, Function]], folder: Path
) -> list[Entry]:
    """Have each case read by its own kind. `kinds` has the functions of each."""
    sections = {reader: case_section([reader]) for reader in kinds}
    entries: list[Entry] = []
    names: set[str] = set()
    inputs = 0
    for position, node in enumerate(cases.items(), 1):
        reader = next((each for each in kinds if each.claims(node)), next(iter(kinds)))
        source, values = reader.choose_source(node, sections[reader])
        function = reader.choose_function(node, values, kinds[reader])
        title = values["name"] or default_name(position)
        for entry in source.read(Item(node, values, function, title, folder)):
            check_setups(entry, values, function)
            for name in map(case_name, entry.names):
                if name in names:
                    node.fail(_("Two cases are named `{name}`. Rename one.").format(name=name))
                names.add(name)
            inputs += len(entry.fixed) or len(entry.names) * entry.inputs_each
            if inputs > MAX_INPUTS:
                node.fail(_("More than {limit} inputs. Use fewer.").format(limit=MAX_INPUTS))
            entries.append(entry)
    if not entries:
        cases.fail(_("Add at least one case."))
    return entries


def case_section(kinds: Sequence[KindReader]) -> Section:
    """The keys of a case in any of these kinds of lab."""
    sources = [*dict.fromkeys(name for kind in kinds for name in kind.sources())]
    one_input = _input_section(kinds)
    return Section(
        "A case",
        f"Each item of `cases`. It needs exactly one of {keys.listed(sources, ' and ')}, and earns "
        "its points only if all its inputs pass.",
        Key("name", TRANSLATED, "Unique in the lab. Without it, `case` and its number."),
        Key("points", number(0, 10_000), "For each case that this item makes.", 1),
        Key(
            "visible",
            FLAG,
            "Whether students see the input and the answers. Without it, true for `random` and "
            "`generator`, and false for the rest.",
        ),
        groups.CASE_KEY,
        Key("function", NAME, "The function to call. Needed where the lab has several."),
        *one_input.keys.values(),
        Key("inputs", keys.list_of(one_input), "Several fixed inputs in one case."),
        Key(
            "random",
            keys.either(keys.names_with(SHAPE), FLAG),
            "Random inputs: each parameter's name and description. A parameter that is left out "
            "gets the defaults, as all do with `true`.",
        ),
        Key("generator", hook("generators"), "A function of `generators.py` that makes inputs."),
        Key("count", whole(1, MAX_INPUTS), "How many cases `random` or `generator` makes.", 1),
        Key("inputs_each", whole(1, MAX_INPUTS), "How many inputs each of those has.", 1),
        *(key for kind in kinds for key in kind.case_keys),
        **one_input.constraints | {"oneOf": _one_source(sources, kinds)},
    )


def _input_section(kinds: Sequence[KindReader]) -> Section:
    names = [*dict.fromkeys(kind.input_keys[0].name for kind in kinds)]
    pairs = (pair for kind in kinds for pair in combinations(kind.input_keys[1:], 2))
    two_answers = {(one.name, other.name): (one, other) for one, other in pairs}
    return Section(
        "An input",
        f"Each item of a case's `inputs`. It needs {keys.listed(names, ' or ')}.",
        *(key for kind in kinds for key in (*kind.input_keys, *kind.input_parts)),
        *(key for kind in kinds for key in kind.setup_keys),
        oneOf=_one_source(names, kinds),
        allOf=[{"not": {"required": [key.name for key in pair]}} for pair in two_answers.values()],
    )


def _one_source(names: list[str], kinds: Sequence[KindReader]) -> list[keys.Schema]:
    """Exactly one of `names` or, where the input is optional, a setup without any."""
    sources = [pair for kind in kinds for pair in kind.sources().items()]
    one = keys.exactly_one(dict.fromkeys(names))
    for each in one:  # A key is not the source where it goes with another, as `random` may.
        beside = [key for key, source in sources if each["required"][0] in source.companions]
        each |= {"not": {"anyOf": keys.exactly_one(beside)}} if beside else {}
    setup = _enough_alone(kinds)
    return [*one, {"not": {"anyOf": one}, "anyOf": keys.exactly_one(setup)}] if setup else one


def _enough_alone(kinds: Sequence[KindReader]) -> list[str]:
    """The keys with which an input needs no other."""
    setup = (key for kind in kinds if kind.input_optional for key in kind.setup_keys)
    return [key.name for key in (*setup, *(key for kind in kinds for key in kind.input_parts))]


def hook(module: str) -> Form:
    """The name of a function in this module of `reference/<lab>/`."""
    return NAME.read_by(lambda node: HookName(module, node.string(), node.place))


def default_name(position: int) -> Text:
    return {"en": f"case {position}", "th": f"กรณีที่ {position}"}
