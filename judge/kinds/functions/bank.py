"""Read a bank's `functions`, and the arguments and answers of its cases."""

from msgspec.structs import replace

from judge.bank import keys
from judge.bank.cases import Item, KindReader, hook
from judge.bank.document import Node
from judge.bank.exceptions import EXCEPTION_NAME, RAISES
from judge.bank.keys import FLAG, WORDS, Form, Key, Section, Values, names_with
from judge.bank.model import Comparison, Fixed, Function, Input, Rules
from judge.bank.recipe.model import Recipe
from judge.bank.recipe.read import implied_type, read_recipe
from judge.bank.rules import RULES, read_rules
from judge.bank.settings import COMPARE, read_comparison
from judge.bank.setup import FOR_ANY_KIND, names_used
from judge.bank.types import PARAMS, TYPE, Types
from judge.i18n import _
from judge.values import PRINTS, RETURNS, Raised, Type

OWN_COMPARE = Section(
    "A function's comparison",
    "A function's `compare`. A key that is left out keeps the lab's value.",
    *keys.as_for_the_lab(
        COMPARE.keys[name] for name in ("tolerance", "order", "ignore_case", "space")
    ),
)
_FUNCTION = Section(
    "A function",
    "Each entry of `functions`.",
    Key(
        "params",
        PARAMS,
        "Each parameter's name and type, in order. `{}` for none.",
        required=True,
    ),
    Key("returns", TYPE, "The type of the answer; `None` for nothing.", required=True),
    Key("changes", WORDS, "The parameters whose values after the call are part of the answer."),
    Key("keeps", WORDS, "The parameters that the function must not change."),
    Key("prints", FLAG, "What the function prints is part of the answer.", False),
    Key(
        "reader",
        hook("checker"),
        "A function of `checker.py` that finds the answer in what was returned and printed.",
    ),
    Key(
        "checker",
        hook("checker"),
        "A function of `checker.py` that judges the answer, in place of `compare`.",
    ),
    Key("compare", OWN_COMPARE, "Changes the lab's `compare` for this function."),
    Key(
        "raises",
        RAISES,
        "The exceptions that are answers when the reference raises them.",
    ),
    Key("rules", RULES, "Adds to the lab's `rules` for this function."),
)


class FunctionsReader(KindReader):
    key = Key(
        "functions",
        names_with(
            _FUNCTION,
            type="object",
            minProperties=1,
            propertyNames={"pattern": "^[A-Za-z_][A-Za-z0-9_]*$"},
        ),
        "The functions that students write, by name.",
    )
    setup_keys = FOR_ANY_KIND
    input_keys = (
        Key(
            "args",
            Form("list", {"type": "array"}, Node.items),
            "One value for each parameter, in one list.",
        ),
        Key(
            "expected",
            Form("the declared type", {}),
            "The right answer. Without it, the reference's.",
        ),
        Key(
            "raises",
            EXCEPTION_NAME,
            "The exception that is the right answer, in place of `expected`.",
        ),
    )

    def functions(
        self, bank: Values, comparison: Comparison, rules: Rules, packages: tuple[str, ...]
    ) -> dict[str, Function]:
        functions, types = {}, Types(bank)
        for name, (key, node) in bank["functions"].entries().items():
            if not (name.isidentifier() and name.isascii()):
                key.fail(_("Write only the function's name here: letters, digits and `_`."))
            values = _FUNCTION.values(node)
            function = Function(
                name,
                types.params(values["params"]),
                types.read(values["returns"]),
                values["reader"],
                values["checker"],
                raises=values["raises"] or {},
            )
            function = _with_effects(function, values, "languages" in bank)
            own_rules = read_rules(values, packages + function.needed_packages, rules)
            own = read_comparison(values["compare"], comparison) if "compare" in values else None
            functions[name] = replace(function, rules=own_rules, comparison=own)
            _check_order(values, [function])
        if not functions:
            bank["functions"].fail(_("Name at least one function here."))
        _check_order(bank, [*functions.values()])
        return functions

    def fixed(self, values: Values, function: Function) -> Fixed:
        items, params, nodes = values["args"], function.params, values.nodes
        if len(items) != len(params):
            message = _("Write one value for each parameter, in one list: [{names}].")
            nodes["args"].fail(message.format(names=", ".join(name for name, _type in params)))
        args = [item.value(kind) for item, (_name, kind) in zip(items, params, strict=True)]
        given = Input(function.name, args)
        if "raises" in values:
            if "expected" in values:
                message = _("Give exactly one of: {names}.")
                nodes["raises"].fail(message.format(names="expected, raises"))
            return Fixed(given, nodes["raises"].place, Raised(values["raises"]))
        if expected := values["expected"]:
            answer = _read_answer(expected, function)
            return Fixed(given, expected.place, answer, expects_none=answer is None)
        return Fixed(given, nodes["args"].place)

    def recipe(self, item: Item, inputs: int) -> Recipe:
        node, types = item.values["random"], dict(item.function.params)
        if node.is_scalar and node.string() and not node.flag():
            node.fail(_("Write `key: value` entries here."))
        described = {} if node.is_scalar else node.fields((), [*types, *names_used(item.values)])
        for_files = {name: implied_type(described[name]) for name in described if name not in types}
        return replace(read_recipe(node, described, types | for_files, inputs), params=tuple(types))


def _with_effects(function: Function, values: Values, names_languages: bool) -> Function:
    params = dict(function.params)
    effects: dict[str, list[str]] = {"changes": [], "keeps": []}
    for key, names in effects.items():
        for node in values[key].one_or_more() if key in values else ():
            name = node.choice(params)
            if name in effects["changes"] + effects["keeps"]:
                node.fail(_("`{key}` is given twice. Remove one.").format(key=name))
            if key == "changes" and name in (RETURNS, PRINTS):
                node.fail(_("`{name}` has a meaning of its own here. Rename it.").format(name=name))
            if key == "changes" and not (names_languages or _can_change(params[name])):
                message = _(
                    "Not every language lets a function change an argument of type {type}. Return "
                    "the new value, or name the `languages` that have reference parameters."
                )
                node.fail(message.format(type=params[name]))
            names.append(name)
    changes, keeps = map(tuple, effects.values())
    function = replace(function, changes=changes, keeps=keeps, prints=values["prints"])
    if function.answer.name == "none" and not (function.checker or function.raises or keeps):
        values["returns"].fail(
            _("This function has no answer to judge. Add `changes`, `prints` or `raises`.")
        )
    return function


def _can_change(kind: Type) -> bool:
    mutable = ("list", "dict", "set", "record", "linked", "tree")
    return any(part.name in mutable for part in kind.parts())


def _read_answer(node: Node, function: Function) -> object:
    """An answer with effects is a mapping of its parts; a lone part may stand for itself."""
    kind = function.answer
    if kind == function.returns:
        return node.value(kind)
    is_mapping = not (node.is_scalar or node.is_list)
    if is_mapping and (
        len(kind.of) > 1 or [k.value for k, _v in node.tree.value] == [*kind.fields]
    ):
        return node.value(kind)
    if len(kind.of) > 1:
        example = ", ".join(f"{name}: …" for name in kind.fields)
        node.fail(_("Write every part of the answer: {example}.").format(example=f"{{{example}}}"))
    return {kind.fields[0]: node.value(kind.of[0])}


def _check_order(owner: Values, functions: list[Function]) -> None:
    """Refuse an `order` that could have no effect, as it must have been meant to have one."""
    if owner["compare"]["order"] not in (None, "fixed"):
        key, _value = owner.nodes["compare"].entries()["order"]
        if all(function.checker for function in functions):
            key.fail(_("The checker alone compares these answers. Remove this."))
        has_list = any(part.name == "list" for f in functions for part in f.answer.parts())
        if not (has_list or any(function.prints for function in functions)):
            key.fail(_("No list is returned, so there is no order to ignore. Remove this."))


READER = FunctionsReader()
