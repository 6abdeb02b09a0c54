"""Cut a module into its functions, classes and statements, and note what each binds and names."""

from __future__ import annotations

import _ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CONSTRUCTS = {
    kind: word
    for word, kinds in {
        "for": "For AsyncFor",
        "while": "While",
        "comprehension": "ListComp SetComp DictComp GeneratorExp",
        "if": "If IfExp",
        "in": "In NotIn",
        "lambda": "Lambda",
        "try": "Try TryStar",
        "global": "Global",
        "nonlocal": "Nonlocal",
        "yield": "Yield YieldFrom",
        "slice": "Slice",
        "indexing": "Subscript",
        "+": "Add",
        "-": "Sub",
        "*": "Mult",
        "/": "Div",
        "//": "FloorDiv",
        "%": "Mod",
        "**": "Pow",
    }.items()
    for kind in kinds.split()
}
_ASSIGNMENTS = ("Assign", "AugAssign", "AnnAssign", "NamedExpr")
_IMPORTERS = ("__import__", "import_module")


class Part:
    """Code that runs as one: a function, the body of a class, or a top-level statement."""

    def __init__(self, file: str, is_function: bool = False, owner: Part | None = None) -> None:
        self.file, self.is_function, self.owner = file, is_function, owner
        self.name = ""
        self.members: dict[str, Part] = {}
        """A class's methods, of which it is the `owner`."""
        self.words: list[tuple[str, int]] = []
        self.imports: list[tuple[str, int]] = []
        self.mentions: list[tuple[Scope, list[str], int]] = []
        """Chains such as `np.linalg.inv`. One that starts at an expression starts with ""."""


class Scope:
    def __init__(self, outer: Scope | None = None, is_class: bool = False) -> None:
        self.outer, self.is_class = outer, is_class
        self.names: dict[str, list[Part | str]] = {}
        """What binds each name: the student's code, or an import of this dotted path."""
        self.borrowed: set[str] = set()
        self.starred: list[str] = []

    def bind(self, name: str, *to: Part | str) -> None:
        if name not in self.borrowed:
            self.names.setdefault(name, []).extend(to)


class Module:
    def __init__(self, file: str, statements: list[_ast.stmt]) -> None:
        self.scope = Scope()
        self.statements: list[Part] = []
        self.classes: list[Part] = []
        self.definitions: dict[object, list[Part]] = {}
        """The functions and classes in each top-level statement, by its name if it has one."""
        self.fields: set[str] = set()
        """The attributes that the code assigns."""
        self._file = file
        self._defined: list[Part] = []
        self._pending: list[tuple[Any, Scope, Part, int]] = []
        for statement in statements:
            self.statements.append(part := Part(file))
            if isinstance(statement, _ast.FunctionDef | _ast.ClassDef):
                self.scope.names.pop(statement.name, None)  # As when a notebook tries again.
            self._defined = self.definitions[getattr(statement, "name", part)] = []
            self._pending.append((statement, self.scope, part, statement.lineno))
            while self._pending:
                self._visit(*self._pending.pop())

    def _later(self, nodes: Any, scope: Scope, part: Part, line: int) -> None:
        for node in reversed(nodes):
            if isinstance(node, list):
                self._later(node, scope, part, line)
            elif isinstance(node, _ast.AST):
                self._pending.append((node, scope, part, line))

    def _visit(self, node: Any, scope: Scope, part: Part, line: int) -> None:
        kind, line = type(node).__name__, getattr(node, "lineno", line)
        if kind in _CONSTRUCTS:
            part.words.append((_CONSTRUCTS[kind], line))
        if kind in _ASSIGNMENTS and part.is_function:
            part.words.append(("assignment", line))
        children = [value for field, value in vars(node).items() if field != "annotation"]
        if kind in ("FunctionDef", "AsyncFunctionDef"):
            self._function(node, scope, self._define(node.name, scope, part, True), line)
        elif kind == "ClassDef":
            self.classes.append(body := self._define(node.name, scope, part, False))
            # `Solution` is how LeetCode wraps a function, and no choice of the student's.
            body.words += [("class", line)] if node.name != "Solution" else []
            self._later([node.bases, node.decorator_list], scope, body, line)
            self._later(node.body, Scope(scope, is_class=True), body, line)
        elif kind == "Assign" and (name := _lambda_name(node)):
            (function := self._define(name, scope, part, True)).words.append(("lambda", line))
            self._function(node.value, scope, function, line)
        elif kind == "Assign" and _binds_nothing(node):
            self._later([node.value], scope, part, line)
        elif kind == "Lambda":
            self._function(node, scope, part, line)
        elif _CONSTRUCTS.get(kind) == "comprehension":
            self._later([node.generators[0].iter], scope, part, line)
            rest = [[each.target, each.ifs] for each in node.generators]
            rest += [[each.iter] for each in node.generators[1:]]
            results = [getattr(node, field, None) for field in ("elt", "key", "value")]
            self._later([rest, results], Scope(scope), part, line)
        elif kind in ("Import", "ImportFrom"):
            self._import(node, scope, part)
        elif kind in ("Global", "Nonlocal"):
            scope.borrowed.update(node.names if scope.outer else ())
            for name in node.names if kind == "Global" else ():
                self.scope.bind(name)
        elif kind in ("Name", "Attribute"):
            self._chain(node, scope, part, line)
        else:
            if kind == "Call":
                self._spelt_out(node, scope, part, line)
            elif isinstance(name := getattr(node, "name", None), str):  # `except E as name`
                scope.bind(name)
            self._later(children, scope, part, line)

    def _define(self, name: str, scope: Scope, around: Part, is_function: bool) -> Part:
        part = Part(self._file, is_function, around if scope.is_class else None)
        part.name = name
        self._defined.append(part)
        scope.bind(name, part)
        if scope.is_class:
            around.members[name] = part
        return part

    def _function(self, node: Any, scope: Scope, part: Part, line: int) -> None:
        inner, args = Scope(scope), node.args
        for arg in (*args.posonlyargs, *args.args, *args.kwonlyargs, args.vararg, args.kwarg):
            if arg:
                inner.bind(arg.arg)
        if isinstance(node.body, list) and (second := _second_statement(node.body)):
            part.words.append(("several statements", second.lineno))
        self._later([node.body], inner, part, line)
        decorators = getattr(node, "decorator_list", [])
        self._later([args.defaults, args.kw_defaults, decorators], scope, part, line)

    def _import(self, node: Any, scope: Scope, part: Part) -> None:
        level = getattr(node, "level", 0)
        above = self._file.split("/")[:-level] if level else []
        source = [*above, node.module] if getattr(node, "module", None) else above
        for alias in node.names:
            path = ".".join([*source, alias.name])
            if alias.name == "*":
                scope.starred.append(".".join(source))
            elif alias.asname or isinstance(node, _ast.ImportFrom):
                scope.bind(alias.asname or alias.name, path)
            else:
                scope.bind(path.partition(".")[0], path.partition(".")[0])
            # At the top of a file, an import counts only for the code that uses it.
            if scope.outer:
                part.imports.append((path, node.lineno))

    def _chain(self, node: Any, scope: Scope, part: Part, line: int) -> None:
        if not isinstance(node.ctx, _ast.Load):
            if isinstance(node, _ast.Name):
                scope.bind(node.id, *([] if scope.outer else [part]))
                self.fields.update([node.id] if scope.is_class else [])
            else:
                self.fields.add(node.attr)
                part.mentions.append((scope, [getattr(node.value, "id", ""), ""], line))
                self._later(
                    [] if isinstance(node.value, _ast.Name) else [node.value], scope, part, line
                )
            return
        chain: list[str] = []
        while isinstance(node, _ast.Attribute):
            chain.insert(0, node.attr)
            node = node.value
        if isinstance(node, _ast.Name):
            part.mentions.append((scope, [node.id, *chain], line))
        else:
            made_by = getattr(getattr(node, "func", None), "id", "")
            part.mentions.append((scope, ["self" if made_by == "Solution" else "", *chain], line))
            self._later([node], scope, part, line)

    def _spelt_out(self, call: Any, scope: Scope, part: Part, line: int) -> None:
        """Names and code that are given as literal text."""
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        texts = [getattr(arg, "value", None) for arg in (*call.args, None, None)]
        if name in _IMPORTERS and isinstance(texts[0], str):
            part.imports.append((texts[0], line))
        elif name == "getattr" and isinstance(texts[1], str):
            part.mentions.append((scope, [getattr(call.args[0], "id", ""), texts[1]], line))
        elif name in ("eval", "exec") and isinstance(texts[0], str):
            try:
                tree = compile("\n" * (line - 1) + texts[0].strip(), "", "exec", _ast.PyCF_ONLY_AST)
            except (SyntaxError, ValueError):
                return
            self._later([tree], scope, part, line)


def _second_statement(body: list[Any]) -> Any:
    """The second in a function's body, where one inside another counts and a docstring does not."""
    found = [s for s in body if not (type(s) is _ast.Expr and type(s.value) is _ast.Constant)]
    inner = getattr(found[0], "body", getattr(found[0], "cases", [])) if found else []
    return found[0] if inner else found[1] if found[1:] else None


def _binds_nothing(assignment: Any) -> bool:
    """Whether it is like `sorted = sorted`, after which that name is still Python's."""
    names = {getattr(node, "id", None) for node in (assignment.value, *assignment.targets)}
    return len(names) == 1 and None not in names


def _lambda_name(assignment: Any) -> str | None:
    simple = isinstance(assignment.value, _ast.Lambda) and len(assignment.targets) == 1
    return getattr(assignment.targets[0], "id", None) if simple else None
