"""Read what a bank asks students to write, and how its answers are compared."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from judge.bank.document import Fields, Node
from judge.bank.exceptions import read_raises
from judge.bank.model import Comparison, Function, HookName, Rules
from judge.bank.rules import read_rules
from judge.i18n import _
from judge.values import MAIN, Tolerance, Type, parse_type

_OPTIONAL = ("reader", "checker", "compare", "raises", "rules")
_FOR_ANY = ("tolerance", "order")
_FOR_TEXT = ("ignore_case", "space")


def read_program(node: Node, rules: Rules) -> dict[str, Function]:
    checker = _hook(node.fields((), ("checker",)), "checker")
    params = (("stdin", Type("str")),)
    return {MAIN: Function(MAIN, params, Type("str"), checker=checker, rules=rules)}


def read_functions(
    node: Node, comparison: Comparison, rules: Rules, packages: tuple[str, ...]
) -> dict[str, Function]:
    """`comparison` and `rules` are the lab's, to which each function may add."""
    functions = {}
    for name, (key, value) in node.entries().items():
        if not (name.isidentifier() and name.isascii()):
            key.fail(_("Write only the function's name here: letters, digits and `_`."))
        fields = value.fields(("params", "returns"), _OPTIONAL)
        params = tuple((param, _type(t, k)) for param, (k, t) in fields["params"].entries().items())
        function = Function(
            name,
            params,
            _type(fields["returns"]),
            _hook(fields, "reader"),
            _hook(fields, "checker"),
            raises=read_raises(fields["raises"]) if "raises" in fields else {},
            rules=rules,
        )
        if "rules" in fields:
            arrays = ("numpy",) if function.has_arrays else ()
            own = read_rules(fields["rules"], packages + arrays, rules)
            function = replace(function, rules=own)
        if "compare" in fields:
            function = replace(function, comparison=_own_comparison(fields, function, comparison))
        functions[name] = function
    if not functions:
        node.fail(_("Name at least one function here."))
    return functions


def read_comparison(node: Node | None) -> Comparison:
    return _changed(Comparison(), node.fields((), _FOR_ANY + _FOR_TEXT) if node else {})


def check_order(node: Node, functions: list[Function]) -> None:
    """Refuse an `order` that could have no effect, as it must have been meant to have one."""
    order = node.entries().get("order")
    if order and order[1].string() != "fixed":
        if all(function.checker for function in functions):
            order[0].fail(_("The checker alone compares these answers. Remove this."))
        if not any(part.name == "list" for f in functions for part in f.returns.parts()):
            order[0].fail(_("No list is returned, so there is no order to ignore. Remove this."))


def _own_comparison(fields: Fields, function: Function, inherited: Comparison) -> Comparison:
    comparison = _changed(inherited, fields["compare"].fields((), _FOR_ANY))
    check_order(fields["compare"], [function])
    return comparison


def _changed(how: Comparison, fields: Fields) -> Comparison:
    readers: dict[str, Callable[[Node], Any]] = {
        "tolerance": _tolerance,
        "order": lambda node: node.choice(("fixed", "any", "any_deep")),
        "ignore_case": Node.flag,
        "space": lambda node: node.choice(("tokens", "lines", "exact")),
    }
    return replace(how, **{key: readers[key](node) for key, node in fields.items()})


def _tolerance(node: Node) -> Tolerance:
    if node.is_scalar:
        return Tolerance(node.number(0, 1), node.number(0, 1))
    fields = node.fields((), ("relative", "absolute"))
    return Tolerance(
        fields["relative"].number(0, 1) if "relative" in fields else 0,
        fields["absolute"].number(0, 10**15) if "absolute" in fields else 0,
    )


def _hook(fields: Fields, key: str) -> HookName | None:
    return HookName("checker", fields[key].string(), fields[key].place) if key in fields else None


def _type(node: Node, key: Node | None = None) -> Type:
    if key and not node.string():
        key.check_colon()
    try:
        return parse_type(node.string())
    except ValueError:
        message = _(
            "`{found}` is not a type. Use bool, int, float, str, list[T], tuple[A, B], "
            "dict[str, T] or dict[int, T]; for NumPy, array[float] or array[array[float]]."
        )
        node.check_quotes()
        node.fail(message.format(found=node.string()))
