"""Read a bank's doctest cases. Each name that they expect of the student is a `Function`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from judge.bank import keys
from judge.bank.cases import COUNTS, Item, KindReader, Source, case_section
from judge.bank.document import Node
from judge.bank.keys import NAME, Key, Section, Values
from judge.bank.model import Comparison, Entry, Fixed, Function, Input, Rules
from judge.bank.recipe.model import Recipe
from judge.bank.recipe.read import implied_type, read_recipe
from judge.bank.rules import RULES, read_rules
from judge.errors import UsageError
from judge.i18n import _
from judge.languages.model import SESSION_MARK
from judge.values import Type

if TYPE_CHECKING:  # The standard `doctest` is slow to import, and most banks do without.
    from judge.kinds.doctests.session import Example

_DOCTESTS = Section(
    "Doctests",
    "The value of `doctests`.",
    Key("setup", NAME, "`>>>` statements that come before those of every doctest."),
    Key(
        "seed",
        keys.whole(0, 2**32 - 1),
        "Seeds `random` and `numpy.random` before each cell of a notebook, and at each `# %%` of "
        "a script.",
    ),
)
_TEXT = Type("str")


class Subject(Function, frozen=True):
    """A name that doctests expect of the student."""

    seed: int | None = None


class DoctestsReader(KindReader):
    key = Key("doctests", _DOCTESTS, "What all `doctest` cases share. They do not need this key.")
    input_keys = (
        Key(
            "doctest",
            NAME,
            "A Python session: `>>>` statements, each with its output below it. Where an output "
            "is left out, the reference's.",
        ),
    )
    case_keys = (Key("rules", RULES, "For a doctest: adds to the lab's `rules` for its function."),)

    def is_chosen(self, root: Node) -> bool:
        cases = root.entries().get("cases")
        listed = cases[1].items() if cases and cases[1].is_list else []
        return super().is_chosen(root) or any(map(self.claims, listed))

    def schema_if_chosen(self) -> keys.Schema:
        one = {"required": ["doctest"]}
        several = {"required": ["inputs"], "properties": {"inputs": {"contains": one}}}
        cases = {"properties": {"cases": {"contains": {"anyOf": [one, several]}}}}
        return {"anyOf": [super().schema_if_chosen(), cases | {"required": ["cases"]}]}

    def claims(self, case: Node) -> bool:
        return bool(_sessions(case))

    def functions(
        self, bank: Values, comparison: Comparison, rules: Rules, packages: tuple[str, ...]
    ) -> dict[str, Function]:
        from judge.kinds.doctests.session import tidy

        shared, section = bank["doctests"], case_section([self])
        unnamed = Subject(
            SESSION_MARK,
            (("doctest", _TEXT),),
            _TEXT,
            setup=tidy(shared["setup"])
            if "setup" in shared and _read(shared.nodes["setup"])
            else "",
            module=Path(bank["file"] or bank["cases"].file).stem,
            seed=shared["seed"],
        )
        functions: dict[str, Function] = {}
        for case in filter(self.claims, bank["cases"].items()):
            _source, values = self.choose_source(case, section)
            if not (names := _names(case, values, unnamed)):
                if "rules" in values:
                    case.fail(_("`{key}` is missing. Add it here.").format(key="function"))
                functions[SESSION_MARK] = unnamed
                continue
            for name in names:
                functions.setdefault(name, replace(unnamed, name=name, rules=Rules(rules.forbid)))
            # Only the subject must use what is required; its cases' rules add up.
            known = functions[names[0]].rules
            own = read_rules(values, packages, Rules(known.forbid, known.require + rules.require))
            own = Rules(tuple(dict.fromkeys(own.forbid)), tuple(dict.fromkeys(own.require)))
            functions[names[0]] = replace(functions[names[0]], rules=own)
        return functions or {SESSION_MARK: unnamed}

    def choose_function(
        self, node: Node, values: Values, functions: dict[str, Function]
    ) -> Function:
        if not self.claims(node):
            node.fail(_("`{key}` is missing. Add it here.").format(key="doctest"))
        names = _names(node, values, next(iter(functions.values())))
        return functions[names[0] if names else SESSION_MARK]

    def sources(self) -> dict[str, Source]:
        several = super().sources()["inputs"]
        return {
            "doctest": Source(self._one_session, ("rules", "random", *COUNTS)),
            "inputs": Source(several.read, ("rules",)),
        }

    def fixed(self, values: Values, function: Function) -> Fixed:
        from judge.kinds.doctests.session import needs_reference, tidy

        node = values.nodes["doctest"]
        given = Input(function.name, [function.setup + tidy(node.string())])
        return Fixed(given, _place(node, 0), None if needs_reference(_read(node)) else [])

    def recipe(self, item: Item, inputs: int) -> Recipe:
        node = item.values["random"]
        described = {} if node.is_scalar else node.fields((), node.entries())
        if not described or not all(map(str.isidentifier, described)):
            message = _("Name each part of the input here, as in {example}.")
            node.fail(message.format(example="n: 1..9"))
        types = {name: implied_type(value) for name, value in described.items()}
        recipe = read_recipe(node, described, types, inputs)
        session = self.fixed(item.values, item.function).input.args[0]
        return SessionRecipe(recipe.shapes, recipe.params, session, recipe.least, recipe.place)

    def _one_session(self, item: Item) -> list[Entry]:
        if "random" in item.values:
            return self.random(item)
        for key in filter(item.values.__contains__, COUNTS):
            message = _("`{key}` needs `random` beside it. Add that, or remove this.")
            item.values.nodes[key].fail(message.format(key=key))
        return self._one_input(item)


class SessionRecipe(Recipe, frozen=True):
    """A recipe whose values are assigned at the start of a session."""

    def args(self, values: dict[str, Any]) -> list[Any]:
        assigned = "".join(f">>> {name} = {values[name]!r}\n" for name in self.params)
        text = self.layout or ""
        return [assigned + ("" if text.startswith(">>>") else "\n") + text]


def _sessions(case: Node) -> list[Node]:
    """A case's `doctest`, or that of each of its `inputs`."""
    fields = {} if case.is_scalar or case.is_list else case.entries()
    if "inputs" in fields and fields["inputs"][1].is_list:
        return [node for item in fields["inputs"][1].items() for node in _sessions(item)]
    return [fields["doctest"][1]] if "doctest" in fields else []


def _names(case: Node, values: Values, shared: Function) -> list[str]:
    """The functions that a case uses, of which the first is its subject.

    That is its `function`, or a name that is in the case's own, or the last that it uses.
    """
    from judge.kinds.doctests.session import read_session, students_names

    own = (each for session in _sessions(case) for each in _read(session))
    drawn = (
        values["random"].entries() if "random" in values and not values["random"].is_scalar else {}
    )
    used = students_names([*read_session(shared.setup), *own], shared.module)
    names = [name for name in used if name not in drawn]
    first = [word for word in " ".join((values["name"] or {}).values()).split() if word in names]
    if "function" in values:
        if not values["function"].isidentifier():
            message = _("Write only the function's name here: letters, digits and `_`.")
            values.nodes["function"].fail(message)
        first = [values["function"]]
    return [SESSION_MARK + name for name in dict.fromkeys([*first, *names])]


def _read(node: Node) -> tuple["Example", ...]:
    from judge.kinds.doctests.session import BadSession, read_session, tidy

    text = node.string()
    if (
        getattr(node.tree, "style", None) != "|"
        and "\n" not in text.strip()
        and (
            node.tree.end_mark.line - node.tree.start_mark.line > (2 if text.endswith("\n") else 0)
        )
    ):
        node.fail(_("These lines have run together. Write `|` after the key, and them below it."))
    try:
        examples = read_session(tidy(text))
    except BadSession as bad:
        raise UsageError(f"{_place(node, bad.line)}: {bad}") from None
    if not examples:
        node.fail(_("There is no statement here. Begin each with `>>> `."))
    return examples


def _place(node: Node, line: int) -> str:
    """Of a line of the session. Only a block that begins with `|` keeps its lines apart."""
    if getattr(node.tree, "style", None) != "|":
        return node.place
    return f"{node.file}:{node.tree.start_mark.line + 2 + line}"


READER = DoctestsReader()
