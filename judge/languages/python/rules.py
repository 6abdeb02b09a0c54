"""A lab's `rules` and `packages` in Python: read their words, and check code against them."""

import builtins
import keyword
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module

from msgspec import Struct

from judge.i18n import _
from judge.languages.base import UnknownWord
from judge.languages.failures import locate
from judge.languages.model import Code, Signature, Task
from judge.languages.python.description import DESCRIPTION
from judge.notes import Note

PIP_NAMES = {"sklearn": "scikit-learn", "PIL": "pillow", "cv2": "opencv-python"}
PIP_NAMES |= {"yaml": "pyyaml", "bs4": "beautifulsoup4"}
_IMPORT_NAMES = {pip: name for name, pip in PIP_NAMES.items()} | {"np": "numpy"}
_IMPORT_NAMES |= {
    name: name for name in ("numpy", "pandas", "scipy", "sympy", "matplotlib", "networkx")
}
_SYNONYMS = {"recursive": "recursion", "loop": "loops", "comprehensions": "comprehension"}
_TYPES = ("list", "str", "dict", "set", "tuple", "int", "float", "bytes")
_USUAL_MODULES = (
    *("bisect", "collections", "copy", "functools", "heapq", "itertools", "math", "operator"),
    *("random", "re", "statistics", "string"),
)
_ALSO = {"loops": ("for", "while", "comprehension"), "for": ("comprehension",)}
_FORBIDDEN = {
    "recursion": "rule_no_recursion",
    "loops": "rule_no_loops",
    "several statements": "rule_one_statement",
}


class Use(Struct, frozen=True, array_like=True):
    word: str
    """A construct, `sorted`, `math.sqrt`, a method as `.sort`, or `import numpy`.

    One that ends in `?` is in doubt, and the student gets the benefit of it. One that ends in `!`
    is in code that never runs, so it meets no requirement. `def name` is the student's own.
    """
    file: str
    line: int


def import_name(written: str) -> str:
    """`sklearn` for `scikit-learn`, and `numpy` for `NumPy` or `np`."""
    return _IMPORT_NAMES.get(written.lower(), written)


def read_word(written: str, packages: tuple[str, ...]) -> str:
    """The word as code is matched against it: `list.sort()` becomes `.sort`."""
    word = written.strip().removesuffix("()").removeprefix("import ").strip()
    if found := _as_matched(_SYNONYMS.get(word, word), packages):
        return found
    message = _("`{word}` is no part of Python or of this lab's `packages`.").format(word=word[:60])
    known = [*DESCRIPTION.rule_constructs, *_known_names(), *sys.stdlib_module_names]
    if (owner := word.partition(".")[0]) in _USUAL_MODULES:
        known = [f"{owner}.{name}" for name in dir(import_module(owner))]
    raise UnknownWord(message, word[:60], known)


def read_required(written: str, packages: tuple[str, ...]) -> str:
    """As `read_word`, but a name that is not Python's, nor a near miss of one, is a helper's."""
    name = written.strip().removesuffix("()").removeprefix("def ").strip()
    if written.startswith("def ") and name.isidentifier():
        return f"def {name}"
    try:
        return read_word(written, packages)
    except UnknownWord as unknown:
        if not name.isidentifier() or keyword.iskeyword(name):
            raise
        if not get_close_matches(name, unknown.known, 1, 0.8):
            return f"def {name}"
        cure = _("For a function of the student's own, write `def {name}`.").format(name=name[:60])
        raise UnknownWord(f"{unknown} {cure}", unknown.word, unknown.known) from None


def _as_matched(word: str, packages: tuple[str, ...]) -> str | None:
    if word in DESCRIPTION.rule_constructs:
        return word
    parts = word.removeprefix(".").split(".")
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in parts):
        return None
    owner, dot, member = word.partition(".")
    if owner in _TYPES and dot:
        return f".{member}" if hasattr(getattr(builtins, owner), member) else None
    owner = import_name(owner)
    return f"{owner}{dot}{member}" if _may_exist(owner, member, packages) else None


def _may_exist(owner: str, member: str, packages: tuple[str, ...]) -> bool:
    tops = (name.partition(".")[0] for name in packages)
    if owner in _USUAL_MODULES and member:
        return hasattr(import_module(owner), member.partition(".")[0])
    if owner in sys.stdlib_module_names or owner in (*_IMPORT_NAMES.values(), *tops):
        return True
    if owner and member:
        return False
    # A package's names are not known without importing it.
    return bool(packages) or hasattr(builtins, owner) or (owner or member) in _known_names()


def _known_names() -> set[str]:
    owners = [builtins, *(getattr(builtins, name) for name in _TYPES)]
    owners += map(import_module, _USUAL_MODULES)
    owners += [import_module("collections").deque, import_module("collections").Counter]
    return {name for owner in owners for name in dir(owner) if name[0] != "_"}


def needs_reading(task: Task) -> bool:
    """Whether the harness must list what the code uses."""
    return task.allowed is not None or any(f.forbid or f.require for f in task.functions)


def broken_rule(function: Signature, uses: Sequence[Use], code: Code, task: Task) -> Note | None:
    """The first rule that a function's code breaks, if any."""
    subject = {"function": code.main.name if task.runs_main else function.name}
    for use in uses:
        about = subject | locate(code, use.file, use.line)
        used = use.word.removesuffix("!")
        if word := next((word for word in function.forbid if _matches(word, used)), None):
            return Note(_FORBIDDEN.get(word, "rule_forbidden"), about | {"word": word})
        if (package := _outsider(used, task.allowed)) is not None:
            if not task.allowed:
                return Note("rule_no_packages", about | {"word": package})
            allowed = ", ".join(task.allowed)
            return Note("rule_package", about | {"word": package, "allowed": allowed})
    for word in function.require:
        own = "" if hasattr(builtins, word) else f"def {word}"
        running = (use.word.removesuffix("?") for use in uses if use.word[-1:] != "!")
        if not any(each == own or _matches(word, each) for each in running):
            if word.startswith("def "):
                return Note("rule_helper", subject | {"word": word.removeprefix("def ")})
            if word == "recursion":
                return Note("rule_recursion", subject)
            return Note(
                "rule_loop" if word == "loops" else "rule_required", subject | {"word": word}
            )
    return None


def _matches(rule: str, used: str) -> bool:
    used = used.removeprefix("import ")
    if rule.startswith("."):
        return rule[1:] in used.split(".")[1:]
    if "." in rule:
        return f"{used}.".startswith(f"{rule}.")
    return rule in used.split(".") or used in _ALSO.get(rule, ())


def _outsider(used: str, allowed: tuple[str, ...] | None) -> str | None:
    if allowed is None or not used.startswith("import "):
        return None
    name = used.removeprefix("import ")
    return None if name in allowed or name in sys.stdlib_module_names else name[:80]
