"""Read a word of a lab's `rules` or `packages` as Python, refusing one that could never match."""

import builtins
import keyword
import sys
from importlib import import_module

from judge.i18n import _
from judge.languages.base import UnknownWord
from judge.languages.python.description import DESCRIPTION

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


def import_name(written: str) -> str:
    """`sklearn` for `scikit-learn`, and `numpy` for `NumPy` or `np`."""
    return _IMPORT_NAMES.get(written.lower(), written)


def normalise(written: str, packages: tuple[str, ...]) -> str:
    """The word as `rules.py` matches it: `list.sort()` becomes `.sort`."""
    word = written.strip().removesuffix("()").removeprefix("import ").strip()
    if found := _as_matched(_SYNONYMS.get(word, word), packages):
        return found
    message = _("`{word}` is no part of Python or of this lab's `packages`.").format(word=word[:60])
    known = [*DESCRIPTION.rule_constructs, *_known_names(), *sys.stdlib_module_names]
    if (owner := word.partition(".")[0]) in _USUAL_MODULES:
        known = [f"{owner}.{name}" for name in dir(import_module(owner))]
    raise UnknownWord(message, word[:60], known)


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
