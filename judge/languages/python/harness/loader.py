"""Load a student's code afresh, helper modules included, and find the function in it."""

from __future__ import annotations

import builtins
import os
import sys
from _frozen_importlib_external import PathFinder

from judge.languages.python.harness import errors, recursion, statements
from judge.languages.python.harness.shared_state import SharedState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

    from judge.languages.python.harness.statements import Unit

_STARRED = (
    *("string", "re", "collections", "heapq", "bisect", "copy", "math", "random"),
    *("itertools", "functools", "operator", "typing"),
)
COMMON_MODULES = (*_STARRED, "sys")


def common_names() -> dict[str, object]:
    """The names that LeetCode supplies without an import."""
    names: dict[str, object] = {}
    for name in reversed(_STARRED):  # Reversed, so that collections' Counter beats typing's.
        module = __import__(name)
        public = getattr(module, "__all__", None) or dir(module)
        names |= {key: getattr(module, key) for key in public if key[0] != "_"}
    names |= {name: __import__(name) for name in COMMON_MODULES}
    names["maxsize"] = __import__("sys").maxsize
    # The built-in pow and abs keep their meaning.
    return {name: value for name, value in names.items() if name not in vars(builtins)}


class Loader:
    """Makes fresh namespaces, and is the import hook that finds the student's helpers."""

    supplied: dict[str, object] | None = None
    """The common names, where the warm parent has collected them."""

    def __init__(
        self,
        folder: str,
        name: str,
        has_helpers: bool,
        wants_names: bool,
        classes: Sequence[Any] = (),
        wraps: bool = False,
        *provided: str,
    ) -> None:
        for each in provided:
            errors.PROVIDED.add(os.path.join(folder, *each.split("/")))
        self.folder = folder
        self._classes = classes
        self.wants_names = wants_names
        self._recursion_limit = recursion.limit(wraps)
        self.path = folder + os.sep + name
        self._names: dict[str, object] = {"exit": sys.exit, "quit": sys.exit}
        if wants_names:
            self._names |= Loader.supplied or common_names()
        self._helpers: list[str] = []
        self._has_helpers = has_helpers
        self.shared_state = SharedState({**self._names}, self._is_helper)
        if has_helpers:
            sys.meta_path.insert(0, self)

    def fresh_namespace(self, name: str, nonce: int) -> dict[str, Any]:
        while self._helpers:
            sys.modules.pop(self._helpers.pop(), None)
        sys.setrecursionlimit(self._recursion_limit)
        if "random" in sys.modules:
            sys.modules["random"].seed(nonce)
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(nonce % 0xFFFF_FFFB)
        if self._classes:
            from judge.languages.python.harness import shapes

            self._names |= {kind[1]: shapes.supplied(kind) for kind in self._classes}
        module = sys.modules[name] = type(sys)(name)
        module.__dict__.update(self._names, __file__=self.path)
        return module.__dict__

    def _is_helper(self, name: str) -> bool:
        top = name.partition(".")[0]
        if not self._has_helpers or (top in sys.modules and top not in self._helpers):
            return False
        spec = PathFinder.find_spec(top, [self.folder])
        return spec is not None and spec.origin != self.path

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Find a helper. It hides a library of its name, as at home, but the main file does not."""
        if path and not next(iter(path)).startswith(self.folder):
            return None
        spec: ModuleSpec | None = PathFinder.find_spec(name, path or [self.folder])
        if spec is None or spec.origin == self.path:
            return None
        if spec.origin and spec.origin.endswith(".py"):
            spec.loader = self  # type: ignore[assignment]
        self._helpers.append(name)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__file__)
        with open(path, encoding="utf-8") as file:
            units = statements.compile_each(statements.parse(file.read(), path), path)
        self.shared_state.add(code for _, code in units)
        module.__dict__.update(self._names)
        run_leniently(units, module.__dict__)


def run_leniently(units: list[Unit], namespace: dict[str, Any]) -> list[BaseException]:
    """Run every statement, and return what those that raised or exited raised."""
    raised = []
    for _, code in units:
        try:
            exec(code, namespace)
        except BaseException as error:
            raised.append(error)
    return raised


def find_function(namespace: dict[str, Any], name: str, arity: int) -> Any:
    """A plain function, else a method of `Solution`, else of any other class of the student's."""
    found, solution = namespace.get(name), namespace.get("Solution")
    # A library's `search` or `merge`, supplied or imported, must not hide the student's method.
    if callable(found) and not (
        solution and hasattr(solution, name) and found.__module__ != solution.__module__
    ):
        return found
    for owner in (solution, *namespace.values()):
        if isinstance(owner, type) and owner.__module__ != "builtins" and hasattr(owner, name):
            found = getattr(owner, name)
            code = getattr(found, "__code__", None)
            without_self = code and code.co_argcount == arity and code.co_varnames[:1] != ("self",)
            return found if without_self else getattr(owner(), name)
    return None
