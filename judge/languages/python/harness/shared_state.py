"""Tell whether an input can have left anything in the process that the next could notice.

Loading the code afresh renews all that is the student's own. Everything else it reaches by a
name: that of a module, a built-in function or an attribute. So the names in its bytecode are
followed before it runs. Code that can reach a setting gets a new process for each input. Code
that reaches only harmless objects keeps its process, until it sets an attribute on one of them.

This is for fair verdicts. It is the judge that keeps hidden inputs from visible ones.
"""

from __future__ import annotations

import sys
from opcode import opmap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from types import CodeType
    from typing import Any

_WITHOUT_SETTINGS = {
    *("__future__", "abc", "array", "bisect", "cmath", "collections", "collections.abc", "copy"),
    *("dataclasses", "datetime", "enum", "fractions", "functools", "heapq", "itertools", "json"),
    *("math", "numbers", "operator", "queue", "re", "statistics", "string", "textwrap", "typing"),
    "random",  # The loader seeds it for each input.
}
_HARMLESS_NAMES = {
    "os": set(),
    "sys": {"maxsize", "float_info", "exit", "stdin", "stdout", "stderr"}
    | {"getrecursionlimit", "setrecursionlimit"},  # The loader sets it for each input.
    "time": {"time", "time_ns", "perf_counter", "perf_counter_ns", "monotonic", "sleep"},
}
"""All that code may use of the modules that do have settings."""
_WAYS_OUT = {
    # To reach an object without naming it.
    *("__import__", "eval", "exec", "getattr", "setattr", "delattr", "vars", "globals", "locals"),
    *("attrgetter", "methodcaller", "breakpoint", "mro", "f_back", "f_builtins", "f_globals"),
    *("f_locals", "__builtins__", "__dict__", "__globals__", "__closure__", "__self__", "__base__"),
    *("__bases__", "__mro__", "__subclasses__", "__getattribute__", "__setattr__", "__delattr__"),
    *("__reduce__", "__reduce_ex__", "__getstate__", "__defaults__", "__code__"),
    # To change a file, a stream or an abstract class, or to run during a later input.
    *("open", "reconfigure", "detach", "register", "__del__"),
}
_OF_EVERY_CLASS = {"__name__", "__doc__", "__annotations__", "__slots__"}
"""The body of a class uses these as variables."""
_CLASS_OF = {"type", "__class__"}
_IMPORT = opmap["IMPORT_NAME"]
_STORES = opmap["STORE_ATTR"], opmap["DELETE_ATTR"]
_MODULE, _CODE = type(sys), type((lambda: 0).__code__)
_MISSING = object()


class SharedState:
    """What one submission's code can reach of the process, and whether it is as it was."""

    def __init__(self, supplied: Mapping[str, object], is_helper: Callable[[str], bool]) -> None:
        self._supplied, self._is_helper = supplied, is_helper
        self._names: set[str] = set()
        self._imported: set[str] = set()
        self._stored: set[str] = set()
        self._watched: list[tuple[Mapping[str, object], str, object]] = []
        self._out_of_sight = sys.version_info >= (3, 15)  # Its imports are encoded otherwise.

    def is_intact(self) -> bool:
        if self._out_of_sight:
            return False
        for attributes, name, value in self._watched:
            if attributes.get(name, _MISSING) is not value:
                return False
        return True

    def add(self, codes: Iterable[CodeType]) -> None:
        """Take in a file of the student's, before any of it runs."""
        if self._out_of_sight:
            return
        before = len(self._names), len(self._imported), len(self._stored)
        for code in codes:
            self._read(code)
        if before != (len(self._names), len(self._imported), len(self._stored)):
            self._out_of_sight = self._out_of_sight or not self._follow_names()

    def _read(self, code: CodeType) -> None:
        names, data = code.co_names, code.co_code
        self._names.update(names)
        self._out_of_sight |= len(names) > 255  # Their numbers then take more than one byte.
        operations = data[::2]
        for operation in (_IMPORT, *_STORES):
            found, at = self._imported if operation == _IMPORT else self._stored, -1
            while (at := operations.find(operation, at + 1)) >= 0:
                found.add(names[data[2 * at + 1]])
        for constant in code.co_consts:
            if type(constant) is _CODE:
                self._read(constant)

    def _follow_names(self) -> bool:
        """Watch each library object that the names lead to. False if one is not harmless."""
        names = self._names - _OF_EVERY_CLASS
        libraries = {name for name in self._imported if not self._is_helper(name)}
        if names & _WAYS_OUT or libraries - _WITHOUT_SETTINGS - _HARMLESS_NAMES.keys():
            return False
        pending: list[Any] = [self._supplied[name] for name in names & self._supplied.keys()]
        try:
            for name in libraries:
                pending += (__import__(name), sys.modules[name])
        except Exception:
            return False  # The student's own import will say so.
        if pending and self._stored and names & _CLASS_OF:
            return False
        seen = {}
        while pending:
            found = pending.pop()
            found = getattr(found, "__func__", found)
            if isinstance(found, (list, dict, set, bytearray)):
                return False
            if id(found) in seen or not hasattr(found, "__dict__"):
                continue
            seen[id(found)], own = found, found.__dict__
            self._watched += [(own, name, own.get(name, _MISSING)) for name in self._stored]
            if type(found) is not _MODULE:
                pending += [getattr(found, name, None) for name in names]
                continue
            used = {name: own[name] for name in names & own.keys()}
            if not _is_harmless(found.__name__, used):
                return False
            pending += used.values()
        return True


def _is_harmless(module: str, used: Mapping[str, object]) -> bool:
    """Whether this use of a module is, leaving aside the other modules that it leads to."""
    if module not in _HARMLESS_NAMES:
        return module in _WITHOUT_SETTINGS
    return all(name in _HARMLESS_NAMES[module] or type(used[name]) is _MODULE for name in used)
