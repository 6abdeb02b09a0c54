"""Small wrong edits of a Python solution."""

import ast
from collections.abc import Iterator

from judge.languages.model import Mutant

_COMPARISONS: dict[type[ast.cmpop], tuple[type[ast.cmpop], ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
_OPERATORS: dict[type[ast.operator], type[ast.operator]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.Div: ast.FloorDiv,
    ast.FloorDiv: ast.Div,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_DROPPABLE = (ast.Assign, ast.AugAssign, ast.Return, ast.If, ast.Break, ast.Continue, ast.Expr)


def mutants(text: str) -> list[Mutant]:
    tree = ast.parse(text)
    original = ast.unparse(tree)
    made: dict[str, Mutant] = {}
    for parent, field, index, node in list(_places(tree)):
        for change in _changes(node):
            _put(parent, field, index, ast.copy_location(change, node))
            changed = ast.unparse(ast.fix_missing_locations(tree))
            _put(parent, field, index, node)
            lines = zip(original.split("\n"), changed.split("\n"), strict=False)
            if differing := next((pair for pair in lines if pair[0] != pair[1]), None):
                before, after = map(str.strip, differing)
                made.setdefault(changed, Mutant(node.lineno, before, after, changed))
    return list(made.values())


def _places(parent: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, ast.expr | ast.stmt]]:
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns"):
            continue
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(node, ast.expr | ast.stmt):
                yield parent, field, index, node
            if isinstance(node, ast.AST):
                yield from _places(node)


def _put(parent: ast.AST, field: str, index: int | None, node: ast.AST) -> None:
    if index is None:
        setattr(parent, field, node)
    else:
        getattr(parent, field)[index] = node


def _changes(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    match node:
        case ast.Compare(left, operators, rights):
            for index, operator in enumerate(operators):
                for other in _COMPARISONS[type(operator)]:
                    yield ast.Compare(
                        left, [*operators[:index], other(), *operators[index + 1 :]], rights
                    )
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            yield ast.BinOp(left, _OPERATORS[type(operator)](), right)
        case ast.AugAssign(target, operator, value) if type(operator) in _OPERATORS:
            yield ast.AugAssign(target, _OPERATORS[type(operator)](), value)
        case ast.BoolOp(operator, values):
            yield ast.BoolOp(ast.Or() if isinstance(operator, ast.And) else ast.And(), values)
            for index in range(len(values)):
                yield ast.BoolOp(operator, values[:index] + values[index + 1 :])
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            yield operand
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(number) | float(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Call(ast.Name("len"), [_]):
            yield from (ast.BinOp(node, step, ast.Constant(1)) for step in (ast.Add(), ast.Sub()))
        case ast.Call(ast.Name("range") as name, bounds):
            for index, bound in enumerate(bounds):
                for step in (ast.Add(), ast.Sub()):
                    moved = ast.BinOp(bound, step, ast.Constant(1))
                    yield ast.Call(name, [*bounds[:index], moved, *bounds[index + 1 :]], [])
            if len(bounds) == 1:
                yield ast.Call(name, [ast.Constant(1), *bounds], [])
        case ast.Name(name, ast.Load()) if name in _OPPOSITES:
            yield ast.Name(_OPPOSITES[name], ast.Load())
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, _DROPPABLE) and not is_docstring:
        yield ast.Pass()
