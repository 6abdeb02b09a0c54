"""Run one statement of a doctest, and put its value into words that the judge can trust.

Only a lab with doctests loads this module.
"""

from __future__ import annotations

import ast
import re
import sys

from judge.languages.python.harness import equality

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SESSION = "__labjudge_session__"
_FILE = "<doctest>"
_SCALARS = (type(None), bool, int, float, complex, str, bytes, range, type(...))
_BASES = (int, float, str, list, tuple, dict, set, frozenset)
_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.items()))
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_MOST_OBJECTS = 10


def run(namespace: dict[str, Any], source: str, module: str) -> dict[str, Any]:
    """The fields of an output. `module` is the name by which a session may import the code."""
    if _SESSION not in namespace:
        # As in `doctest`, a session's variables do not replace the file's own.
        namespace[_SESSION] = namespace | equality.NAMES
        if module not in sys.stdlib_module_names:
            sys.modules[module] = sys.modules["submission"]
    own = namespace[_SESSION]
    body = equality.guarded(ast.parse(source, _FILE)).body
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    sys.displayhook = _display
    try:
        if body:
            exec(compile(ast.Interactive(body), _FILE, "single", dont_inherit=True), own)
        if not isinstance(last, ast.Expr):
            return {}
        value = eval(compile(ast.Expression(last.value), _FILE, "eval", dont_inherit=True), own)
    except equality.EqualsEverything as found:
        return {"equals_everything": found.args[0]}
    if value is None:
        return {}
    own["_"] = value
    writer = _Writer(exact=True)
    shown, exact = _Writer(exact=False).write(value), writer.write(value)
    objects = sorted(writer.objects)[:_MOST_OBJECTS]
    return {"shown": shown, "exact": "" if exact == shown else exact, "objects": objects}


def _display(value: object) -> None:
    """Show an expression within a loop, say."""
    if value is not None:
        print(_Writer(exact=False).write(value))


class _Writer:
    """Writes a value as Python shows it or, with `exact`, whole and without what may vary.

    Plain data is read through its base type. Any other class is noted in `objects`, as its
    `__repr__` may say anything.
    """

    def __init__(self, exact: bool) -> None:
        self.objects: set[str] = set()
        self._exact = exact
        self._enclosing: set[int] = set()

    def write(self, value: Any) -> str:
        kind = type(value)
        if kind in _SCALARS:
            return repr(value)
        if _is_of(kind, "numpy", "number", "bool_", "str_"):
            item = sys.modules["numpy"].generic.item(value)
            return self.write(item) if type(item) in _SCALARS else str(item)
        if _is_of(kind, "numpy", "ndarray") or _is_of(kind, "pandas", "Series", "DataFrame"):
            return self._table(value)
        if kind in _VIEWS and self._exact:
            return f"{kind.__name__}({{{', '.join(map(self.write, value))}}})"
        base = next((base for base in _BASES if issubclass(kind, base)), None)
        if base is None:
            return self._object(value)
        if kind is not base and not self._exact:  # Such as a Counter, or a named tuple.
            text = repr(value)
            if text.startswith((f"{kind.__name__}(", "<")) and kind.__name__[:1].isupper():
                return text
            if kind.__module__ == "collections" and text.startswith("defaultdict("):
                return _ADDRESS.sub(" at 0x...", text)
        return self._plain(value, base)

    def _plain(self, value: Any, base: Any) -> str:
        if base in _SCALARS:
            return str(base.__repr__(value))
        if id(value) in self._enclosing:
            return "{...}" if base is dict else "[...]"
        self._enclosing.add(id(value))
        if base is dict:
            parts = [f"{self.write(key)}: {self.write(item)}" for key, item in dict.items(value)]
        else:
            parts = [*map(self.write, base.__iter__(value))]
        self._enclosing.remove(id(value))
        if base in (set, frozenset):
            parts.sort(key=lambda part: (0 if part[:1].isdigit() else 1, len(part), part))
        text = ", ".join(parts)
        if base is list:
            return f"[{text}]"
        if base is tuple:
            return f"({text},)" if len(parts) == 1 else f"({text})"
        if base is frozenset and not self._exact:
            return f"frozenset({{{text}}})" if parts else "frozenset()"
        return f"{{{text}}}" if parts or base is dict else "set()"

    def _table(self, value: Any) -> str:
        """An array, a series or a frame. Its usual form rounds numbers and leaves out rows."""
        if not self._exact:
            return repr(value)
        if type(value).__module__.partition(".")[0] not in ("numpy", "pandas"):
            self.objects.add(type(value).__name__)
        if _is_of(type(value), "numpy", "ndarray"):
            return f"array({self.write(value.tolist())})"
        labels = f"index={self.write(value.index.tolist())}"
        if value.ndim == 1:
            return f"Series({self.write(value.tolist())}, {labels})"
        rows = [[*row] for row in value.itertuples(index=False, name=None)]
        columns = self.write(value.columns.tolist())
        return f"DataFrame({self.write(rows)}, {labels}, columns={columns})"

    def _object(self, value: Any) -> str:
        self.objects.add(type(value).__name__[:80])
        text, addresses = _ADDRESS.subn(" at 0x...", repr(value))
        if self._exact and addresses and text.startswith("<"):  # Its name is the student's choice.
            if callable(value):
                return "<function>"
            if hasattr(value, "__next__"):
                return "<iterator>"
        return text


def _is_of(kind: type, package: str, *names: str) -> bool:
    module = sys.modules.get(package)
    return any(issubclass(kind, getattr(module, name, ())) for name in names)
