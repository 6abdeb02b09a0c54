"""Read a bank's `rules` and `packages`, refusing a word that could never match."""

import builtins
import keyword
import sys
from importlib import import_module

from judge.bank.document import Node, choose_from
from judge.bank.model import Rules
from judge.errors import UsageError
from judge.i18n import _

CONSTRUCTS = (
    *("recursion", "loops", "for", "while", "comprehension", "if", "in", "lambda", "class"),
    *("try", "global", "yield", "slice", "+", "-", "*", "/", "//", "%", "**"),
)
_SYNONYMS = {"recursive": "recursion", "loop": "loops", "comprehensions": "comprehension"}
_TYPES = ("list", "str", "dict", "set", "tuple", "int", "float", "bytes")
_USUAL_MODULES = (
    *("bisect", "collections", "copy", "functools", "heapq", "itertools", "math", "operator"),
    *("random", "re", "statistics", "string"),
)
_IMPORT_NAMES = {"scikit-learn": "sklearn", "pillow": "PIL", "opencv-python": "cv2"}
_IMPORT_NAMES |= {"pyyaml": "yaml", "beautifulsoup4": "bs4", "np": "numpy"}
_IMPORT_NAMES |= {
    name: name for name in ("numpy", "pandas", "scipy", "sympy", "matplotlib", "networkx")
}


def read_packages(node: Node) -> tuple[str, ...]:
    names = []
    for item in node.one_or_more():
        name = _IMPORT_NAMES.get(item.string().lower(), item.string())
        if not (all(map(str.isidentifier, name.split("."))) and name.isascii()):
            item.fail(_("Write the name that follows `import`, such as numpy, with no version."))
        if name.partition(".")[0] not in sys.stdlib_module_names:
            names.append(name)
    return tuple(dict.fromkeys(names))


def read_rules(node: Node, packages: tuple[str, ...], inherited: Rules) -> Rules:
    fields = node.fields((), ("recursive", "forbid", "require"))
    forbid, require = (
        [_word(item, packages) for item in fields[key].one_or_more()] if key in fields else []
        for key in ("forbid", "require")
    )
    if "recursive" in fields and fields["recursive"].flag():
        require.insert(0, "recursion")
    rules = Rules((*inherited.forbid, *forbid), (*inherited.require, *require))
    for word in rules.require:
        if word in rules.forbid:
            message = _("`{word}` is both required and forbidden. Remove one.")
            node.fail(message.format(word=word))
    return rules


def _word(node: Node, packages: tuple[str, ...]) -> str:
    """As `languages.python.rules` matches it: `list.sort()` becomes `.sort`."""
    word = node.string().strip().removesuffix("()").removeprefix("import ").strip()
    if found := _as_matched(_SYNONYMS.get(word, word), packages):
        return found
    message = _("`{word}` is no part of Python or of this lab's `packages`.").format(word=word[:60])
    known = [*CONSTRUCTS, *_known_names(), *sys.stdlib_module_names]
    if (owner := word.partition(".")[0]) in _USUAL_MODULES:
        known = [f"{owner}.{name}" for name in dir(import_module(owner))]
    raise UsageError(f"{node.place}: {message} {choose_from(word[:60], known, CONSTRUCTS)}")


def _as_matched(word: str, packages: tuple[str, ...]) -> str | None:
    if word in CONSTRUCTS:
        return word
    parts = word.removeprefix(".").split(".")
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in parts):
        return None
    owner, dot, member = word.partition(".")
    if owner in _TYPES and dot:
        return f".{member}" if hasattr(getattr(builtins, owner), member) else None
    owner = _IMPORT_NAMES.get(owner.lower(), owner)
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
