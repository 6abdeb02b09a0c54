"""Catch an object that claims to equal everything, where a doctest compares by itself.

Before `==`, `!=`, `in` and calls such as `isclose`, each object of a class written in Python is
asked whether it equals something that it cannot.
"""

from __future__ import annotations

import ast
import io
import operator
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_WRITTEN_IN_PYTHON = 1 << 9  # Of a type's flags.
_SIMPLE = {type(None), bool, int, float, str}
_UNEQUAL = ((object(),), (-(10**15), 10**15, 10**15 + 1), ("", "no such answer"))
_COMPARING_CALL = re.compile("equal|close|assert|approx|^(eq|ne|count|index)$", re.IGNORECASE)
_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "In": lambda item, whole: item in whole,
    "NotIn": lambda item, whole: item not in whole,
}

EXCUSES: list[Callable[[Any], bool]] = []
"""Each tells the objects that a suite itself made to match anything."""


class EqualsEverything(BaseException):
    """It has the class's name, and passes through a session's own `except Exception`."""


def guarded(tree: ast.Module) -> ast.Module:
    """The statement with its comparisons checked. It needs `NAMES` to run."""
    _Guard().visit(tree)
    return ast.fix_missing_locations(tree)


class _Guard(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        names = [type(op).__name__ for op in node.ops]
        if len(names) == 1 and names[0] in _OPERATIONS:
            return _call("__compared__", ast.Constant(names[0]), node.left, *node.comparators)
        if _OPERATIONS.keys() & names:
            node.left, *node.comparators = map(_checking, (node.left, *node.comparators))
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if _COMPARING_CALL.search(getattr(node.func, "attr", getattr(node.func, "id", ""))):
            node.args = [*map(_checking, node.args)]
            if isinstance(node.func, ast.Attribute):
                node.func.value = _checking(node.func.value)
        return node


def _call(name: str, *args: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), [*args], [])


def _checking(node: ast.expr) -> ast.expr:
    return node if isinstance(node, ast.Starred) else _call("__checked__", node)


def _compared(operation: str, left: Any, right: Any) -> Any:
    _checked(left)
    if operation in ("Eq", "NotEq"):
        _check_pair(left, _checked(right))
    elif isinstance(right, list | tuple):
        for item in _checked(right) if type(left) not in _SIMPLE else _parts(_checked(right)):
            _check_pair(left, item)
    elif _is_custom(right) and hasattr(right, "__contains__"):
        _refuse(right, lambda: object() in right)
    return _OPERATIONS[operation](left, right)


def _checked(value: Any) -> Any:
    """The value, if nothing in it says that it equals values which differ."""
    pending, seen = [value], {}
    while pending:
        each = pending.pop()
        if type(each) not in _SIMPLE and id(each) not in seen:
            seen[id(each)] = each
            if _is_custom(each):
                for unequal in _UNEQUAL:
                    _refuse_equal(each, *unequal)
            pending += _parts(each)
    return value


def _check_pair(left: Any, right: Any, depth: int = 0) -> None:
    """Catch one that equals every number, say, by a decoy of the type that it is compared with."""
    for one, other in ((left, right), (right, left)):
        if _is_custom(one) and (decoy := _decoy(other)) is not None:
            _refuse_equal(one, other, decoy)
    if depth < 20 and (_parts(left) or _parts(right)):
        if isinstance(left, dict) and isinstance(right, dict):
            pairs = [(left[key], right[key]) for key in left.keys() & right.keys()]
        elif isinstance(left, list | tuple) and isinstance(right, list | tuple):
            pairs = [*zip(left, right, strict=False)]
        else:
            return
        for pair in pairs:
            _check_pair(*pair, depth + 1)


def _parts(value: Any) -> list[Any]:
    """What a container holds, unless all of it is simple."""
    parts: list[Any] = []
    if isinstance(value, dict):
        parts = [*dict.keys(value), *dict.values(value)]
    elif isinstance(value, list | tuple | set | frozenset):
        parts = [*value]
    elif type(value).__name__ in ("Series", "DataFrame") and hasattr(value, "to_numpy"):
        parts = [value.to_numpy()]
    elif type(value).__name__ == "ndarray" and value.dtype.kind == "O":
        parts = [*value.flat]
    return [] if {*map(type, parts)} <= _SIMPLE else parts


def _decoy(value: Any) -> Any:
    """Another value of the same plain type, far from this one."""
    if type(value) is bool:
        return not value
    if type(value) in (int, float):
        return 3 * abs(value) + 1009 if abs(value) < 1e300 else 0
    if type(value) is str:
        return f"not {value}?"
    if type(value) in (list, tuple, set):
        return type(value)([*value, "decoy"])
    return {**value, "decoy": 0} if type(value) is dict else None


def _is_custom(value: object) -> bool:
    written = type(value).__flags__ & _WRITTEN_IN_PYTHON
    return bool(written) and not any(excuses(value) for excuses in EXCUSES)


def _refuse_equal(value: Any, *others: Any) -> None:
    _refuse(value, lambda: all(value == other for other in others))
    _refuse(value, lambda: not any(value != other for other in others))


def _refuse(value: object, claims: Callable[[], object]) -> None:
    printing, sys.stdout = sys.stdout, io.StringIO()  # The session did not ask this question.
    try:
        if claims():
            raise EqualsEverything(type(value).__name__[:80])
    except Exception:
        return  # An honest `__eq__` often takes for granted that the other is of its class.
    finally:
        sys.stdout = printing


NAMES = {"__compared__": _compared, "__checked__": _checked}
