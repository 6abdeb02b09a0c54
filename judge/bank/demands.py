"""A bank's `compiler`: what code must meet beside giving right answers."""

from judge.bank.keys import WORDS, Key, Section, Values, choice, listed
from judge.i18n import _
from judge.languages.model import Demands
from judge.languages.registry import LANGUAGES

_COMPILED = {name: each for name, each in LANGUAGES.items() if each.standards}
_STANDARDS = {standard: name for name, each in _COMPILED.items() for standard in each.standards}
_RULE = choice("allow", "forbid")

COMPILER = Section(
    "The compiler",
    f"The lab's `compiler`, for {' and '.join(each.title for each in _COMPILED.values())}.",
    Key(
        "standard",
        WORDS,
        f"The standard that code must keep to, one for each language: {listed(_STANDARDS)}. "
        "Without it, any.",
    ),
    Key("warnings", _RULE, "`forbid`: a warning of `-Wall` is a compile error.", "allow"),
    Key(
        "leaks",
        _RULE,
        "For a whole program. `forbid`: a case fails unless the code frees all that it allocated.",
        "allow",
    ),
)


def read_demands(compiler: Values, runs_main: bool) -> dict[str, Demands]:
    """By language, or none for a bank without the key."""
    standards: dict[str, str] = {}
    for node in compiler["standard"].one_or_more() if "standard" in compiler else ():
        standard = node.choice(_STANDARDS, any_case=True)
        if standards.setdefault(_STANDARDS[standard], standard) != standard:
            node.fail(_("Give one standard for each language."))
    no_warnings, no_leaks = compiler["warnings"] == "forbid", compiler["leaks"] == "forbid"
    if no_leaks and not runs_main:
        compiler.nodes["leaks"].fail(
            _("Leaks are checked only in a whole program. Remove `leaks`, or use `program: {}`.")
        )
    demands = {name: Demands(standards.get(name, ""), no_warnings, no_leaks) for name in _COMPILED}
    return {name: each for name, each in demands.items() if each != Demands()}
