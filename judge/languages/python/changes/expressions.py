"""Changes within one expression."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from judge.languages.python.changes.finder import MOST_NAMES, NUMBERS, SIZED, Finder, Offer
from judge.languages.python.changes.text import called, fields_in, last_line
from judge.results import PlaceKind

_SIGNS: dict[type, tuple[str, ...]] = {
    ast.Lt: ("<", "<=", ">", ">=", "==", "!="),
    ast.LtE: ("<=", "<", ">=", ">", "==", "!="),
    ast.Gt: (">", ">=", "<", "<=", "==", "!="),
    ast.GtE: (">=", ">", "<=", "<", "==", "!="),
    ast.Eq: ("==", "!=", "<=", ">=", "<", ">", " in "),
    ast.NotEq: ("!=", "==", "<", ">", "<=", ">=", " not in "),
    ast.In: ("in", "not in", "=="),
    ast.NotIn: (r"not\s+in", "in", "!="),
    ast.Is: ("is", "==", "is not"),
    ast.IsNot: (r"is\s+not", "!=", "is"),
    ast.And: ("and", "or"),
    ast.Or: ("or", "and"),
    ast.Add: (r"\+", "-", "*"),
    ast.Sub: ("-", "+"),
    ast.Mult: (r"\*", "+", "/", "//"),
    ast.Div: ("/", "//", "*", "%"),
    ast.FloorDiv: ("//", "/", "%", "*"),
    ast.Mod: ("%", "//", "/"),
    ast.Pow: (r"\*\*", "*"),
    ast.LShift: ("<<", ">>"),
    ast.RShift: (">>", "<<"),
    ast.BitAnd: ("&", "|", "^", " and "),
    ast.BitOr: (r"\|", "&", "^", " or "),
    ast.BitXor: (r"\^", "&", "|"),
}
"""A pattern for each operator, and then those that may have been meant."""
_ALIKE = (
    *("min max sum len", "any all", "int float round str abs", "floor ceil", "list tuple set"),
    *("sorted reversed", "append extend add remove", "pop remove", "sort reverse", "index count"),
    *("upper lower", "find rfind", "strip lstrip rstrip", "keys values items", "pop popleft"),
    *("startswith endswith", "isdigit isalpha isalnum", "isupper islower", "add update"),
)
_TIGHT = (ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Starred)
_BLANKS = ("''", "' '")


class ExpressionFinder(Finder):
    def sign(self, op: ast.AST, left: ast.AST, right: ast.AST, kind: PlaceKind, *more: str) -> None:
        pattern, *others = _SIGNS.get(type(op), ("@",))
        start, end = self.text.span(left)[1], self.text.span(right)[0]
        if found := re.compile(pattern.encode()).search(self.text.data, start, end):
            line = self.text.data.count(b"\n", 0, found.start()) + 1
            for place, other in enumerate((*others, *more)):
                if not (more and other.strip().isalpha()):
                    self.add(1 if place < 2 else 2, kind, found.span(), other, line)

    def expression(self, node: ast.expr, parent: ast.AST, role: PlaceKind) -> None:
        """`role` is the kind of a change that has no better one."""
        text = self.text
        if isinstance(node, ast.JoinedStr):
            self.formatted(node, role)
            return
        if isinstance(node, ast.Name) and node.id in self.fields:
            self.offer(node, [(1, "variable", [f"self.{node.id}"])])
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            if isinstance(node, ast.Name):
                self.offer(node, [(4, "variable", self.own)])
        elif not isinstance(node, ast.Slice | ast.Starred | ast.GeneratorExp):
            offers = [*self.expressions(node, parent, role), *self.around(node, parent, role)]
            is_base = isinstance(parent, ast.Subscript) and node is parent.value
            if isinstance(parent, _TIGHT) or is_base:
                offers = [(rank, kind, map(_enclosed, texts)) for rank, kind, texts in offers]
            self.offer(node, offers)
        match node:
            case ast.Compare(left, operators, rights):
                for operator, sides in zip(operators, pairwise([left, *rights]), strict=True):
                    self.sign(operator, *sides, "comparison")
                role = "comparison"
            case ast.BoolOp(operator, values):
                for sides in pairwise(values):
                    self.sign(operator, *sides, "condition")
                role = "condition"
            case ast.BinOp(left, operator, right):
                self.sign(operator, left, right, "operator")
            case ast.Call(ast.Name() | ast.Attribute() as function):
                name, end = called(node), text.span(function)[1]
                alike = (o for each in _ALIKE if name in each.split() for o in each.split())
                for other in (*alike, *self.peers(node)):
                    span = end - len(name.encode()), end
                    self.add(2, "call", span, other, last_line(function))
                role = "bound" if name == "range" else role
        for child in _expressions_in(node):
            is_index = isinstance(node, ast.Subscript) and child is node.slice
            is_test = child is getattr(node, "test", None) or any(
                child in each.ifs for each in getattr(node, "generators", ())
            )
            if not (isinstance(child, ast.Name) and child is getattr(node, "func", None)):
                inner = "index" if is_index else "condition" if is_test else role
                self.expression(child, node, inner)

    def peers(self, call: ast.Call) -> list[str]:
        """The student's other functions that this call of one of theirs may have meant."""
        name, fits = called(call), len(call.args)
        own = [each.name for each in self.functions if len(each.args.args) == fits]
        return own if name in own or name == self.seen.missing else []

    def formatted(self, node: ast.JoinedStr, role: PlaceKind) -> None:
        self.offer(node, [(2, "text", self.respelt(self.text(node)))])
        names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
        # Before Python 3.12, a part of such a string may not know where it is.
        if node.lineno == node.end_lineno and all(self.text(each) == each.id for each in names):
            before, self.in_string = self.in_string, True
            for part in node.values:
                if isinstance(part, ast.FormattedValue) and not isinstance(part.value, ast.Tuple):
                    self.expression(part.value, part, role)
            self.in_string = before

    def respelt(self, literal: str) -> Iterator[str]:
        opening = re.match(r"""\w*['"]+""", literal)
        start = min(opening.end(), len(literal) - 1) if opening else 0
        for wrong, right in self.clues.misspelt:
            if wrong in (inside := literal[start:-1]) and (wrong or not inside):
                yield literal[:start] + inside.replace(wrong, right) + literal[-1]

    def around(self, node: ast.expr, parent: ast.AST, role: PlaceKind) -> Iterator[Offer]:
        """What may be missing around any expression."""
        if isinstance(parent, ast.Expr | ast.Attribute) or node is getattr(parent, "func", None):
            return
        atom, new = self.text.atom(node), self.text(node)
        new = atom if isinstance(node, ast.Tuple | ast.Yield | ast.NamedExpr) else new
        is_whole = isinstance(parent, ast.Return | ast.Assign)
        at_error = node.lineno == self.seen.failing_line
        if role == "condition" and not isinstance(parent, ast.Call | ast.BinOp | ast.Subscript):
            yield from self.conditions(node, parent)
        elif self.may_be(node, NUMBERS) and not isinstance(node, ast.Constant):
            is_base = isinstance(parent, ast.Subscript) and node is parent.value
            if not (is_base or (isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add))):
                sum_ = new if isinstance(getattr(node, "op", None), ast.Add | ast.Sub) else atom
                rank = 2 if role in ("bound", "index") else 3
                yield rank, role, [f"{sum_} + 1", f"{sum_} - 1"]
            if is_whole or called(parent) == "print":
                yield 5, role, (f"{f}({new})" for f in ("int", "abs", "round", "float", "str"))
                yield 6, role, [f"-{atom}"]
            if isinstance(node, ast.Name) and (is_whole or isinstance(parent, ast.Call)):
                others = [name for name in self.named({"int"}) if name in self.seen.types]
                yield 8, role, (f"{atom} {sign} {name}" for name in others for sign in "+-")
        if self.may_be(node, SIZED) and not isinstance(node, ast.Constant):
            if is_whole:
                yield 3, role, [f"list({new})"]
                yield 4, role, [f"{atom}[::-1]", f"tuple({new})", f"sorted({new})", f"{atom}[0]"]
                yield 5, role, [f"sorted({new}, reverse=True)", f"len({new})", f"''.join({new})"]
                yield 6, role, [f"{atom}[1:]", f"{atom}[:-1]", f"{atom}[-1]"]
                yield 6, role, (f"{atom}[:{name}]" for name in self.named({"int"}))
            elif isinstance(node, ast.Name) and isinstance(parent, ast.Call | ast.Compare):
                yield 6, role, [f"{atom}[1:]", f"{atom}[:-1]"]
            if self.seen.types.get(new) == {"str"} or called(node) == "input":
                yield 5, role, (f"{atom}.{method}()" for method in ("lower", "strip", "split"))
                yield 3, role, [f"int({new})", f"float({new})"]
        if at_error and not isinstance(parent, ast.For):
            yield 4, role, [f"[{new}]", f"len({new})", f"list({new})", f"str({new})", f"int({new})"]
        elif is_whole:
            yield 6, role, [f"[{new}]"]

    def conditions(self, node: ast.expr, parent: ast.AST) -> Iterator[Offer]:
        atom = self.text(node) if isinstance(node, ast.Compare) else self.text.atom(node)
        if not isinstance(node, ast.Compare):
            yield 2, "condition", [f"not {self.text.atom(node)}"]
        if isinstance(parent, ast.BoolOp | ast.UnaryOp):
            return
        yield 5, "condition", ["True", "False"]
        for name in self.named(SIZED | {"NoneType"}):
            yield 4, "condition", [f"not {name}", name]
            yield 5, "condition", [f"not {name} or {atom}", f"{name} and {atom}"]
        for each in ast.walk(node) if node.lineno == self.seen.failing_line else ():
            if isinstance(each, ast.Subscript) and not isinstance(
                each.slice, ast.Slice | ast.Tuple
            ):
                index, length = self.text.atom(each.slice), f"len({self.text(each.value)})"
                tests = f"{index} < {length} and {atom}", f"{index} >= {length} or {atom}"
                yield 4, "condition", tests

    def expressions(self, node: ast.expr, parent: ast.AST, role: PlaceKind) -> Iterator[Offer]:
        text, atom = self.text, self.text.atom
        match node:
            case ast.Name(name) if name in self.names or not isinstance(parent, ast.Attribute):
                yield from self.variables(name, node, parent, role)
            case ast.Name(name) if name == self.seen.missing or hasattr(builtins, name):
                yield 1, "variable", self.names
            case ast.Constant(bool(truth)):
                yield 1, "constant", [str(not truth)]
            case ast.Constant(int(number) | float(number)):
                kind = role if role in ("index", "bound") else "constant"
                yield 1, kind, [str(number + 1), str(number - 1)]
                yield 3, kind, ["0", "1", "-1", "2"]
                yield 5, kind, self.named(NUMBERS)
            case ast.Constant(str()):
                yield 2, "text", self.respelt(text(node))
                yield 4, "text", ["''", "' '", repr(str(node.value).swapcase())]
                yield 4, "text", (repr(f(str(node.value))) for f in (str.title, str.lower))
            case ast.Constant(None) | ast.List([]) | ast.Tuple([]) | ast.Dict([]):
                yield 3, "constant", [*self.answers, "[]", "()", "0", "[[]]", "set()", "''"]
                yield 5, role, (f"[{name}]" for name in self.names)
            case ast.List([only]) | ast.Tuple([only]) if not isinstance(only, ast.Starred):
                yield 3, role, [atom(only), f"[{text(only)}]", "[]"]
            case ast.Tuple([one, other]) | ast.List([one, other]):
                yield 3, "order", [self.swapped(node, one, other)]
            case ast.UnaryOp(operator, operand):
                yield (
                    1,
                    "condition" if isinstance(operator, ast.Not) else "operator",
                    [atom(operand)],
                )
            case ast.BoolOp(operator, values):
                yield 3, "condition", map(atom, values)
                yield 4, "condition", [self.swapped(node, *values[:2])]
                first, last = values[0], values[-1]
                if isinstance(first, ast.Compare) and isinstance(last, ast.Constant | ast.List):
                    start = text.data[text.span(first)[0] : text.span(first.comparators[0])[0]]
                    if b"(" not in start:  # As in `x == 1 or 2`.
                        word = type(operator).__name__.lower()
                        yield 1, "condition", [f"{atom(first)} {word} {start.decode()}{text(last)}"]
            case ast.BinOp(left, operator, right):
                yield 2 if isinstance(right, ast.Constant) else 4, role, [atom(left)]
                yield 4, role, [atom(right)]
                if isinstance(operator, ast.BitXor | ast.Mult) and text(right) in ("2", "3"):
                    yield 2, "operator", [f"{atom(left)} ** {text(right)}"]
                if sign := _SIGNS.get(type(operator), ("",))[0].replace("\\", ""):
                    yield 3, "order", [f"{atom(right)} {sign} {atom(left)}"]
                if sign and isinstance(right, ast.BinOp) and type(right.op) in _SIGNS:
                    inner = _SIGNS[type(right.op)][0].replace("\\", "")
                    grouped = (
                        f"({atom(left)} {sign} {atom(right.left)}) {inner} {atom(right.right)}"
                    )
                    yield 3, "operator", [grouped]
                if sign and isinstance(left, ast.BinOp) and type(left.op) in _SIGNS:
                    inner = _SIGNS[type(left.op)][0].replace("\\", "")
                    grouped = f"{atom(left.left)} {inner} ({atom(left.right)} {sign} {atom(right)})"
                    yield 3, "operator", [grouped]
            case ast.IfExp(_, one, other):
                yield 4, role, [atom(one), atom(other)]
            case ast.Attribute(owner, _) if node is not getattr(parent, "func", None):
                yield 2, "call", [f"{text(node)}()"]
                yield 3, "variable", (f"{atom(owner)}.{name}" for name in self.attributes())
                yield 5, role, [atom(owner)]
            case ast.Subscript(owner, ast.Slice(lower, upper, step)):
                low, high = (text(each) if each else "" for each in (lower, upper))
                stride = f":{text(step)}" if step else ""
                parts = [f":{high}", f"{low}:", f"{high}:{low}", f"{low or 1}:{high}"]
                parts.append(f"{low}:{high or -1}")
                yield 3, "index", (f"{atom(owner)}[{part}{stride}]" for part in parts)
                yield 4, "index", (f"{atom(owner)}[{part}]" for part in (low, high) if part)
                yield 4, "index", [atom(owner)]
            case ast.Subscript(owner, index):
                yield 4, "index", [atom(owner), *([atom(index)] * isinstance(index, ast.Name))]
                if node.lineno == self.seen.failing_line:
                    yield 2, "call", [f"{atom(owner)}({text(index)})"]
                if not isinstance(index, ast.Tuple):
                    parts = [f":{text(index)}", f"{text(index)}:", "0", "-1"]
                    yield 5, "index", (f"{atom(owner)}[{part}]" for part in parts)
            case ast.Call():
                yield from self.calls(node)

    def variables(
        self, name: str, node: ast.expr, parent: ast.AST, role: PlaceKind
    ) -> Iterator[Offer]:
        types, is_missing = self.seen.types.get(name), name == self.seen.missing
        if not (types or is_missing or name in self.names or hasattr(builtins, name)):
            return
        for other in self.names:
            is_alike = not types or types & self.seen.types.get(other, set())
            yield 1 if is_missing else 2 if is_alike else 4, "variable", [other]
        if isinstance(parent, ast.Attribute) or (
            node is getattr(parent, "value", None) and (isinstance(parent, ast.Subscript))
        ):
            return
        sized = [each for each in self.named(SIZED) if each in self.seen.types]
        if self.may_be(name, {"int"}):  # An index for its item, or the reverse.
            yield 4, "variable", (f"{each}[{name}]" for each in sized)
            yield 5, "variable", (f"{each}.index({name})" for each in sized)
            yield 5, role, ["0", "1", *(f"len({each})" for each in sized)]
        elif name in sized and isinstance(parent, ast.Compare | ast.BinOp):
            yield 4, "variable", [f"len({name})", f"list({name})"]
            yield 5, "variable", (f"{name}[{each}]" for each in ("0", *self.named({"int"})))

    def calls(self, node: ast.Call) -> Iterator[Offer]:
        text, name, args = self.text, called(node), node.args
        if any(isinstance(each, ast.Starred | ast.GeneratorExp) for each in args):
            return
        written = [*map(text, node.keywords)]
        given = [text.atom(each) if isinstance(each, ast.Tuple) else text(each) for each in args]

        def call(*parts: str, keywords: Sequence[str] = written) -> str:
            return f"{text.atom(node.func)}({', '.join((*parts, *keywords))})"

        for one, other in pairwise(args):
            yield 3, "order", [self.swapped(node, one, other)]
        yield 4, "call", map(text.atom, args[:2])
        for index in range(len(written)):
            yield 3, "call", [call(*given, keywords=written[:index] + written[index + 1 :])]
        if args and name not in ("len", "append"):
            yield 4, "call", [call(*given[:-1]), call(*given[1:])]
        if isinstance(node.func, ast.Attribute):
            yield 4, "call", [text.atom(node.func.value)]
            if name in ("pop", "remove") and len(args) < 2:
                yield 3, "call", [call("0")]
        elif name == self.seen.missing:
            yield 2, "call", (f"{each}.{text(node)}" for each in self.names)
            yield (
                2,
                "call",
                [f"{text.atom(args[0])}.{name}({', '.join(given[1:])})"] if args else [],
            )
        elif len(args) == 1 and name in self.names:
            yield 2, "index", [f"{name}[{given[0]}]"]
        keywords = {each.arg for each in node.keywords}
        if name in ("sort", "sorted") and "reverse" not in keywords:
            yield 2, "call", [call(*given, keywords=[*written, "reverse=True"])]
        if name in ("sort", "sorted", "max", "min") and "key" not in keywords:
            keys = ("lambda item: item[1]", "len")
            yield 5, "call", (call(*given, keywords=[*written, f"key={key}"]) for key in keys)
        if name == "print":
            ends = [f"{key}={v}" for key in ("end", "sep") if key not in keywords for v in _BLANKS]
            yield 5, "print", (call(*given, keywords=[*written, each]) for each in ends)
        if name == "set" and len(args) == 1:
            yield 4, "call", [f"dict.fromkeys({given[0]})"]
        if name == "range" and len(args) == 1:
            yield 2, "bound", [call("1", *given)]
            yield 3, "bound", [call("1", f"{text.atom(args[0])} + 1"), f"range(len({given[0]}))"]
        if name == "range" and len(args) == 2:
            yield 3, "bound", [call(*given, "-1")]
        if len(args) == 1 and isinstance(inner := args[0], ast.Call) and len(inner.args) == 1:
            yield 3, "order", [f"{text.atom(inner.func)}({call(text(inner.args[0]))})"]

    def swapped(self, node: ast.expr, one: ast.expr, other: ast.expr) -> str:
        (start, end), first, second = map(self.text.span, (node, one, other))
        pieces = (start, first[0]), second, (first[1], second[0]), first, (second[1], end)
        return b"".join(self.text.data[a:b] for a, b in pieces).decode()

    def attributes(self) -> list[str]:
        """The fields that the function names, and then those of its class."""
        named = fields_in(self.function or self.text.tree)
        return [*dict.fromkeys([*named, *self.fields])][:MOST_NAMES]


def _enclosed(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z_]\w*(\(\w*\)|\[\w*\])?|\[\w*\]", text) else f"({text})"


def _expressions_in(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            yield child
        elif isinstance(child, ast.keyword):
            yield child.value
        elif isinstance(child, ast.comprehension):
            yield from (child.iter, *child.ifs)
