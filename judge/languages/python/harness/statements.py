"""Compile a file one top-level statement at a time, so that any of them can be skipped."""

from __future__ import annotations
import __future__

import _ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

    Unit = tuple[int, CodeType]

# Annotations are never evaluated, so `List[int]` needs no import.
FLAGS = __future__.annotations.compiler_flag
_DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)
_IMPORTS = (_ast.Import, _ast.ImportFrom)


def parse(text: str, path: str, first_line: int = 1) -> list[_ast.stmt]:
    tree: Any = compile("\n" * (first_line - 1) + text, path, "exec", _ast.PyCF_ONLY_AST, True)
    statements: list[_ast.stmt] = tree.body
    return statements


def compile_each(statements: list[_ast.stmt], path: str) -> list[Unit]:
    return [
        (statement.lineno, compile(_ast.Module([statement], []), path, "exec", FLAGS, True))
        for statement in statements
    ]


def demos(statements: list[_ast.stmt], functions: list[str]) -> dict[int, bool]:
    """By index, the statements that only try out the lab's functions, and whether each reads input.

    Running one would use up time, and could leave its moves in a global list. A statement that
    sets up a global which a function uses is not taken for one.
    """
    loose = {
        index: [*_walk(statement)]
        for index, statement in enumerate(statements)
        if not isinstance(statement, _DEFINITIONS + _IMPORTS) and not is_main_guard(statement)
    }
    calls = {index: _called(nodes) for index, nodes in loose.items()}
    if not any(calls.values()):
        return {}
    bodies = {
        statement.name: [*_walk(statement)]
        for statement in statements
        if isinstance(statement, _DEFINITIONS)
    }
    reaching = set(functions)
    callees = {name: _called(nodes) for name, nodes in bodies.items()}
    while more := {name for name in callees.keys() - reaching if callees[name] & reaching}:
        reaching |= more
    first = {name: index for index in reversed(loose) for name in _names(loose[index], _ast.Store)}
    used = set(functions).union(*map(_globals_of, bodies.values()))
    # `minMoves = minMoves(3)` sets nothing up: it loses the function.
    shared = (used & first.keys()) - bodies.keys()

    def sets_up(index: int) -> bool:
        touched = _names(loose[index], _ast.expr_context) & shared
        if not touched or any(first[name] == index for name in touched):
            return bool(touched)
        # `table.append(minMoves(n))` does; `moves = hanoi(...)`, or a loop that prints, does not.
        rebinds = _names(loose[index], _ast.Store) & shared and calls[index] & {*functions}
        return not rebinds and "print" not in calls[index]

    found: dict[int, bool] = {}
    unset: set[str] = set()  # What only demos have set, as `queue` in `queue = Queue(2)`.
    for index, nodes in loose.items():
        stored = _names(nodes, _ast.Store)
        if (
            (calls[index] & reaching or _names(nodes, _ast.Load) & unset)
            and not sets_up(index)
            and not any(isinstance(node, _DEFINITIONS + _IMPORTS) for node in nodes)
        ):
            found[index] = "input" in calls[index]
            unset |= {name for name in stored - bodies.keys() if first[name] == index}
        else:
            unset -= stored
    return found


def _walk(root: _ast.AST) -> Iterator[_ast.AST]:
    pending: list[object] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif isinstance(node, _ast.AST):
            yield node
            pending += vars(node).values()


def _called(nodes: list[_ast.AST]) -> set[str]:
    targets = (node.func for node in nodes if isinstance(node, _ast.Call))
    return {getattr(target, "id", None) or getattr(target, "attr", "") for target in targets}


def _names(nodes: list[_ast.AST], use: type) -> set[str]:
    return {node.id for node in nodes if isinstance(node, _ast.Name) and isinstance(node.ctx, use)}


def _globals_of(nodes: list[_ast.AST]) -> set[str]:
    declared = {name for node in nodes if isinstance(node, _ast.Global) for name in node.names}
    local = _names(nodes, _ast.Store) | {node.arg for node in nodes if isinstance(node, _ast.arg)}
    return (_names(nodes, _ast.Load) - local) | declared


def is_main_guard(statement: _ast.stmt) -> bool:
    return isinstance(statement, _ast.If) and "__name__" in _names(
        [*_walk(statement.test)], _ast.Load
    )
