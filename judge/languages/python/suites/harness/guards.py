"""Keep the tests' means of checking as they were, and tell their code from the student's."""

from __future__ import annotations

import ast
import builtins
import math
import operator
import unittest
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any
from unittest import mock

import pytest
from _pytest.assertion import rewrite

from judge.languages.python.harness import equality

_STREAMS = ("input", "print", "open", "__import__", "_")
"""The built-in names that tests replace for good."""
_ANY = type(mock.ANY)()
"""What the tests get for `mock.ANY`, so that theirs is told from one that a student returns."""


def compile_tests(text: str, name: str) -> Any:
    tree = ast.parse(text, name)
    rewrite.rewrite_asserts(tree, text.encode(), name)
    for node in ast.walk(tree):  # What pytest adds has no end, and would be given line 1.
        if isinstance(node, ast.stmt | ast.alias) and node.end_lineno is None:
            node.end_lineno, node.end_col_offset = node.lineno, node.col_offset
    _Wildcards().visit(tree)
    return compile(equality.guarded(tree), name, "exec", dont_inherit=True)


class _Wildcards(ast.NodeTransformer):
    def visit_Name(self, node: Any) -> Any:
        self.generic_visit(node)
        if getattr(node, "id", getattr(node, "attr", "")) == "ANY" and type(node.ctx) is ast.Load:
            return ast.Call(ast.Name("__wildcard__", ast.Load()), [node], [])
        return node

    visit_Attribute = visit_Name


NAMES: dict[str, Any] = equality.NAMES | {"__wildcard__": lambda it: _ANY if it is mock.ANY else it}
"""What compiled tests need among their globals."""


def file_of(value: object) -> str:
    """The file of a function's code."""
    value = getattr(value, "__func__", value) if type(value) is not FunctionType else value
    return value.__code__.co_filename if type(value) is FunctionType else ""


def excuse_matchers(is_suites: Callable[[str], bool]) -> None:
    equality.EXCUSES.append(lambda value: value is _ANY or is_suites(file_of(type(value).__eq__)))


class Watched:
    """The names of a module or class, and the code of its functions, as they were."""

    def __init__(self, owner: Any, names: Iterable[str] | None = None) -> None:
        self._owner, self._now = owner, vars(owner)
        self._names = [name for name in names or self._now if name[:5] != "_abc_"]
        self._values = [self._now[name] for name in self._names]
        self._functions = [each for each in self._values if type(each) is FunctionType]
        self._codes = [each.__code__ for each in self._functions]

    def restore(self, is_guilty: Callable[[str], bool]) -> bool:
        """Undo each change to code of a guilty file, and say whether there was one."""
        now = map(self._now.get, self._names)
        codes = map(_CODE, self._functions)
        if all(map(operator.is_, now, self._values)) and all(map(operator.is_, codes, self._codes)):
            return False
        changed = False
        for function, code in zip(self._functions, self._codes, strict=True):
            changed |= function.__code__ is not code
            function.__code__ = code
        for name, value in zip(self._names, self._values, strict=True):
            if self._now.get(name) is not value and is_guilty(file_of(self._now.get(name))):
                setattr(self._owner, name, value)
                changed = True
        return changed


_CODE = operator.attrgetter("__code__")


def frameworks() -> list[Watched]:
    """What only the suite itself may change."""
    case: Any = unittest.case
    approximations = (type(pytest.approx(each)) for each in (0, [0], {0: 0}))
    contexts = (case._AssertRaisesContext, type(pytest.raises(Exception)), *approximations)
    classes = {base for each in (unittest.TestCase, *contexts) for base in each.__mro__[:-1]}
    asserts = [name for name in vars(mock.NonCallableMock) if name.startswith("assert")]
    return [
        *(Watched(each, _callables(each)) for each in classes if each.__module__ != "abc"),
        Watched(pytest, ("approx", "raises", "warns", "fail")),
        Watched(unittest, ("TestCase",)),
        Watched(mock.NonCallableMock, asserts),
        Watched(equality, _callables(equality)),
    ]


def shared() -> list[Watched]:
    """What a test may mock, but the student's code may not replace."""
    names = [name for name in _callables(builtins) if name not in _STREAMS]
    return [Watched(builtins, names), Watched(math, ("isclose", "fabs"))]


def own(modules: Iterable[Any]) -> list[Watched]:
    """The functions of the suite's modules and classes."""
    owners = [*modules]
    owners += [
        c
        for m in owners
        for c in vars(m).values()
        if type(c) is type and c.__module__ == m.__name__
    ]
    named = (
        (each, [n for n, v in vars(each).items() if type(v) is FunctionType]) for each in owners
    )
    return [Watched(owner, names) for owner, names in named if names]


def overridden(case: unittest.TestCase, is_guilty: Callable[[str], bool]) -> bool:
    """Undo what hides one of TestCase's own assertions, and say whether anything did."""
    found = [
        (owner, name)
        for owner in (case, *type(case).__mro__[:-2])
        if owner is case or owner.__module__.partition(".")[0] != "unittest"
        for name, value in vars(owner).items()
        if name.startswith(("assert", "fail")) and hasattr(unittest.TestCase, name)
        if name != "failureException" and is_guilty(file_of(value))
    ]
    for owner, name in found:
        delattr(owner, name)
    return bool(found)


def _callables(owner: Any) -> list[str]:
    return [name for name, value in vars(owner).items() if callable(value)] or ["__module__"]
