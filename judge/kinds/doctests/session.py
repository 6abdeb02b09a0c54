"""A doctest's text as its statements, each with the output that is written under it."""

import ast
import builtins
import doctest
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from judge.i18n import _

MAX_STATEMENTS = 1000
MAX_CHARACTERS = 60_000
CUT = "…\n"
"""Begins a session that the judge has cut out of another."""
IGNORE_OUTPUT = doctest.register_optionflag("IGNORE_OUTPUT")
"""The statement need only run without an error."""
_TRACEBACK = "Traceback (most recent call last):"
USUAL_MODULES = ("np", "pd", "plt", "sns", "math", "numpy", "pandas", "scipy", "re", "os")


class Example(Struct, frozen=True):
    source: str
    want: str
    """The output that is written under it, if any."""
    exception: str | None
    """The last part of `want`, if that is a traceback."""
    flags: int
    line: int
    """From the session's first, which is 0."""
    reads: tuple[str, ...]
    """The names in it, outermost first."""
    binds: frozenset[str]
    imports: tuple[tuple[str, str], ...]
    """The module and the name of each `from module import name`."""
    is_expression: bool

    @property
    def typed(self) -> str:
        return prompted(self.source)


class BadSession(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def prompted(source: str) -> str:
    """A statement as it is typed in a session."""
    first, *rest = source.rstrip("\n").split("\n")
    return f">>> {first}\n" + "".join(f"... {line}".rstrip() + "\n" for line in rest)


def traceback(exception: str) -> str:
    return f"{_TRACEBACK}\n  ...\n{exception.rstrip()}\n"


@lru_cache(2048)
def read_session(text: str) -> tuple[Example, ...]:
    """The statements that are not skipped. Raises BadSession."""
    if len(text) > MAX_CHARACTERS or text.count(">>>") > MAX_STATEMENTS:
        message = _(
            "A doctest may have {statements} statements and {characters} characters. Split it."
        )
        raise BadSession(0, message.format(statements=MAX_STATEMENTS, characters=MAX_CHARACTERS))
    try:
        parts = doctest.DocTestParser().parse(text)
    except ValueError as error:
        raise _bad_layout(str(error)) from None
    found = [part for part in parts if isinstance(part, doctest.Example)]
    return tuple(_example(each) for each in found if not each.options.get(doctest.SKIP))


def _bad_layout(complaint: str) -> BadSession:
    line = re.match(r"line (\d+)", complaint)
    if "lacks blank" in complaint:
        cure = _("Put a space after `>>>` and after `...`.")
    elif "option" in complaint:
        flags = (name for name in doctest.OPTIONFLAGS_BY_NAME if name[0] in "DEINS")
        cure = _("After a statement's `# doctest:`, write + or - and one of: {names}.")
        cure = cure.format(names=", ".join(flags))
    else:
        cure = _("Start this line in the same column as the `>>>` above it.")
    return BadSession(int(line[1]) - 1 if line else 0, cure)


def _example(found: doctest.Example) -> Example:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(found.source, "doctest", "exec", dont_inherit=True)
            tree = ast.parse(found.source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        message = _("This is not Python: {error}. A statement's further lines begin with `...`.")
        line = min(getattr(error, "lineno", None) or 1, found.source.count("\n")) - 1
        raise BadSession(
            found.lineno + line, message.format(error=getattr(error, "msg", error))
        ) from None
    if found.want.startswith("Traceback") and found.exc_msg is None:
        message = _("Write an exception as the line `{line}`, and its name on the next.")
        raise BadSession(found.lineno + 1, message.format(line=_TRACEBACK))
    flags = doctest.ELLIPSIS
    for flag, on in found.options.items():
        flags = flags | flag if on else flags & ~flag
    nodes = [*ast.walk(tree)]
    return Example(
        found.source,
        found.want,
        found.exc_msg,
        flags,
        found.lineno,
        reads=tuple(dict.fromkeys(_names(tree))),
        binds=frozenset(name for node in nodes if (name := _bound_by(node))),
        imports=tuple(
            (node.module or "", alias.asname or alias.name)
            for node in nodes
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        ),
        is_expression=any(isinstance(each, ast.Expr) for each in tree.body),
    )


def _names(tree: ast.AST) -> Iterator[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return (node.id for node in sorted(names, key=lambda node: (node.lineno, node.col_offset)))


def _bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return node.arg if isinstance(node, ast.arg) else getattr(node, "name", None)


def students_names(examples: Sequence[Example], module: str) -> list[str]:
    """The names that a session expects of the student's file, likeliest subject first."""
    imports = [pair for each in examples for pair in each.imports]
    known = {"_", *dir(builtins)}.union(*(each.binds for each in examples))
    known -= {name for source, name in imports if source == module}
    asked = (each for each in reversed(examples) if "NameError" not in (each.exception or ""))
    names = dict.fromkeys(name for each in asked for name in each.reads if name not in known)
    return sorted(names, key=lambda name: name in USUAL_MODULES)


def needs_reference(examples: Sequence[Example]) -> bool:
    """Whether it would test nothing as it stands: it has no output, and no `assert`."""
    return not any(
        each.want or each.flags & IGNORE_OUTPUT or re.search(r"\bassert", each.source)
        for each in examples
    )


def shorter_sessions(examples: Sequence[Example]) -> Iterator[str]:
    """For each statement, itself after all earlier ones that touch its variables.

    The reference gives their outputs, but for those that are written loosely or as a traceback.
    """
    variables = frozenset({"_"}).union(*(each.binds for each in examples))
    for end, last in enumerate(examples):
        if "_" in last.reads or not (last.is_expression or last.source.startswith("assert")):
            continue
        kept, needed = [last], variables.intersection(last.reads)
        for each in reversed(examples[:end]):
            touched = variables.intersection(each.reads) | each.binds
            # `Account.interest = 0.1` or `import a` sets something up, though it binds no variable.
            if touched & needed or not (each.is_expression or each.binds) or "*" in each.binds:
                kept.append(each)
                needed |= touched
        if len(kept) < len(examples):
            yield CUT + "".join(each.typed + _loose_want(each) for each in reversed(kept))


def _loose_want(example: Example) -> str:
    loose = example.exception or "..." in example.want or "# doctest:" in example.source
    return example.want if loose else ""


def tidy(text: str) -> str:
    return textwrap.dedent(text).rstrip() + "\n"
