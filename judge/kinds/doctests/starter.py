"""The part of a starter file for the names that a lab's doctests use."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import indent

from judge.bank.model import Entry, Lab
from judge.i18n import _
from judge.kinds.doctests.session import USUAL_MODULES
from judge.languages.model import NOT_WRITTEN, SESSION_MARK

_BODY = f'    raise NotImplementedError("{NOT_WRITTEN}")\n'


def starter_part(lab: Lab, solution: str) -> str:
    """A stub for each name, with the heading that it has in `solution` and nothing else of it."""
    texts = [fixed.input.args[0] for e in _entries(lab) for fixed in e.fixed]
    sessions = "".join([*texts, *(e.recipe.layout or "" for e in _entries(lab) if e.recipe)])
    defined: dict[str, ast.stmt] = {}
    with suppress(SyntaxError):
        defined = {getattr(each, "name", ""): each for each in ast.parse(solution).body}
    names = [name.removeprefix(SESSION_MARK) for name in lab.functions_of("doctests")]
    order = {name: at for at, name in enumerate(defined)}  # A base class comes before its heirs.
    wanted = [name for name in names if name and name not in (*lab.functions, *USUAL_MODULES)]
    stubs = []
    for name in sorted(wanted, key=lambda name: order.get(name, len(order))):
        rules = lab.functions[SESSION_MARK + name].rules
        demands = {
            _("You must use: {names}"): rules.require,
            _("You may not use: {names}"): rules.forbid,
        }
        comments = (line.format(names=", ".join(words)) for line, words in demands.items() if words)
        stub = _stub(name, defined.get(name), sessions, wanted)
        stubs.append("".join(f"# {line}\n" for line in comments) + stub)
    return "\n\n".join(stubs)


def _entries(lab: Lab) -> Iterator[Entry]:
    return (entry for entry in lab.entries if entry.function.startswith(SESSION_MARK))


def _stub(name: str, known: ast.stmt | None, sessions: str, names: list[str]) -> str:
    if isinstance(known, ast.FunctionDef):
        return _function(known)
    if isinstance(known, ast.ClassDef):
        bases = ", ".join(base for base in map(ast.unparse, known.bases) if base in names)
        methods = [
            indent(_function(each), "    ")
            for each in known.body
            if isinstance(each, ast.FunctionDef)
            and (each.name.startswith("__") or re.search(rf"\.{each.name}\(", sessions))
        ]
        return f"class {name}{bases and f'({bases})'}:\n" + ("\n".join(methods) or "    pass\n")
    if not re.search(rf"\b{name}\(", sessions):
        return f"{name} = ...\n"
    return f"class {name}:\n    pass\n" if name[0].isupper() else f"def {name}(*args):\n{_BODY}"


def _function(known: ast.FunctionDef) -> str:
    """A default that is no constant may be part of the answer, or need a name that is not there."""
    args = known.args
    args.defaults = [_if_constant(each) for each in args.defaults]
    args.kw_defaults = [each and _if_constant(each) for each in args.kw_defaults]
    return f"def {known.name}({ast.unparse(args)}):\n{_BODY}"


def _if_constant(default: ast.expr) -> ast.expr:
    return default if isinstance(default, ast.Constant) else ast.Constant(None)
