"""Read a bank's `functions`, and the arguments and answers of its cases."""

from msgspec.structs import replace

from judge.bank import keys
from judge.bank.cases import Item, KindReader, hook
from judge.bank.document import Node
from judge.bank.exceptions import EXCEPTION_NAME, RAISES
from judge.bank.keys import Form, Key, Section, Values, names_with
from judge.bank.model import Comparison, Fixed, Function, Input, Rules
from judge.bank.recipe.model import Recipe
from judge.bank.recipe.read import read_recipe
from judge.bank.rules import RULES, read_rules
from judge.bank.settings import COMPARE, read_comparison
from judge.i18n import _
from judge.values import SCALARS, Raised, Type, parse_type


def _read_type(node: Node) -> Type:
    try:
        return parse_type(node.string())
    except ValueError:
        message = _(
            "`{found}` is not a type. Use bool, int, float, str, list[T], tuple[A, B], "
            "dict[str, T] or dict[int, T]; for NumPy, array[float] or array[array[float]]."
        )
        node.check_quotes()
        node.fail(message.format(found=node.string()))


def _read_params(node: Node) -> tuple[tuple[str, Type], ...]:
    params = []
    for name, (key, value) in node.entries().items():
        if not value.string():
            key.check_colon()
        params.append((name, _read_type(value)))
    return tuple(params)


_TYPE = Form(
    "a type",
    {
        "type": "string",
        "pattern": r"^\s*(([Bb]ool|[Ii]nt|[Ff]loat|[Ss]tr)"
        r"|([Ll]ist|[Aa]rray|[Tt]uple|[Dd]ict)\s*\[.+\])\s*$",
        "examples": [*SCALARS, "list[int]", "tuple[int, str]", "dict[str, int]", "array[float]"],
    },
    _read_type,
)
_OWN_COMPARE = Section(
    "A function's comparison",
    "A function's `compare`. A key that is left out keeps the lab's value.",
    *keys.as_for_the_lab([COMPARE.keys["tolerance"], COMPARE.keys["order"]]),
)
_FUNCTION = Section(
    "A function",
    "Each entry of `functions`.",
    Key(
        "params",
        names_with(_TYPE).read_by(_read_params),
        "Each parameter's name and type, in order. `{}` for none.",
        required=True,
    ),
    Key("returns", _TYPE, "The type of the answer.", required=True),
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
    Key("compare", _OWN_COMPARE, "Changes the lab's `compare` for this function."),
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
        functions = {}
        for name, (key, node) in bank["functions"].entries().items():
            if not (name.isidentifier() and name.isascii()):
                key.fail(_("Write only the function's name here: letters, digits and `_`."))
            values = _FUNCTION.values(node)
            function = Function(
                name,
                values["params"],
                values["returns"],
                values["reader"],
                values["checker"],
                raises=values["raises"] or {},
            )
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
            return Fixed(given, expected.place, expected.value(function.returns))
        return Fixed(given, nodes["args"].place)

    def recipe(self, item: Item, inputs: int) -> Recipe:
        node, types = item.values["random"], dict(item.function.params)
        if node.is_scalar and node.string() and not node.flag():
            node.fail(_("Write `key: value` entries here."))
        return read_recipe(node, {} if node.is_scalar else node.fields((), types), types, inputs)


def _check_order(owner: Values, functions: list[Function]) -> None:
    """Refuse an `order` that could have no effect, as it must have been meant to have one."""
    if owner["compare"]["order"] not in (None, "fixed"):
        key, _value = owner.nodes["compare"].entries()["order"]
        if all(function.checker for function in functions):
            key.fail(_("The checker alone compares these answers. Remove this."))
        if not any(part.name == "list" for f in functions for part in f.returns.parts()):
            key.fail(_("No list is returned, so there is no order to ignore. Remove this."))


READER = FunctionsReader()
