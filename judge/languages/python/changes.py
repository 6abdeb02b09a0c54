"""The small changes that may cure a wrong Python program: each undoes one usual slip.

They are made of the student's own names and a few constants, never of anybody else's code.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Annotated, Any

from msgspec import Meta, Struct

from judge.languages.variants import Change, Clues, Switch
from judge.results import PlaceKind

Offer = tuple[int, PlaceKind, Iterable[str]]
"""A rank, a kind, and texts to stand in place of a node."""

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
    ast.BitXor: (r"\^", "&", "|", "**"),
}
"""A pattern for each operator, and then those that may have been meant."""
_ALIKE = (
    *("min max sum len", "any all", "int float round str abs", "floor ceil", "list tuple set"),
    *("sorted reversed", "append extend add remove", "pop remove", "sort reverse", "index count"),
    *("upper lower", "find rfind", "strip lstrip rstrip", "keys values items", "pop popleft"),
    *("startswith endswith", "isdigit isalpha isalnum", "isupper islower", "add update"),
)
_IN_PLACE = {"sort": "sorted({0}{1})", "reverse": "{0}[::-1]"}
_MUTATORS = {*_IN_PLACE, "append", "extend", "insert", "remove", "add", "update", "clear"}
_SIZED = {"list", "tuple", "str", "dict", "set", "deque"}
_NUMBERS = {"int", "float"}
_ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.ListComp)
_TIGHT = (ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Starred)
_LOOPS = (ast.For, ast.While)
_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return, ast.Expr, ast.Delete, ast.Raise)
_JUMPS = (ast.Break, ast.Continue, ast.Return, ast.Raise)
_BLANKS = ("''", "' '")
_MOST_LINES, _MOST_NAMES = 3, 12


class Seen(Struct, frozen=True):
    """What the failing run did."""

    lines: set[int] = set()
    types: dict[str, set[str]] = {}
    """The names of the types that each variable had."""
    error_line: int = 0
    missing: Annotated[str, Meta(pattern=r"^\w{0,100}\Z")] = ""
    """The variable that had no value, if that was the error."""


class Text:
    """A source, and where its nodes are in it."""

    def __init__(self, text: str, tree: ast.Module) -> None:
        self.data, self.tree = text.encode(), tree
        self.lines = self.data.split(b"\n")
        self.starts = [0, 0, *accumulate(len(line) + 1 for line in self.lines)]

    def span(self, node: Any) -> tuple[int, int]:
        starts = self.starts
        return starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset

    def __call__(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.data[start:end].decode()

    def atom(self, node: ast.AST) -> str:
        return self(node) if isinstance(node, _ATOMS) else f"({self(node)})"

    def indent(self, statement: ast.stmt) -> str | None:
        """None unless it begins its line."""
        before = self.lines[statement.lineno - 1][: statement.col_offset]
        return None if before.strip() else before.decode()

    def switch(self, node: ast.stmt, block: Sequence[ast.stmt]) -> Switch | None:
        """That of a simple statement. One that shares its line with another has none."""
        indent, rest = self.indent(node), self.lines[_last(node) - 1][node.end_col_offset :]
        if rest.lstrip(b" \t;")[:1] not in (b"", b"#") or (indent is None and len(block) > 1):
            return None
        if indent is None:  # As in `if done: return`.
            line = self.lines[node.lineno - 1]
            indent = "\n" + line[: len(line) - len(line.lstrip())].decode() + " "
        return Switch(*self.span(node), "statement", indent)

    def gap(self, line: int, indent: str) -> Switch:
        """The place for a statement before this line."""
        return Switch(self.starts[line], self.starts[line], "gap", indent)

    def opening(self, body: Sequence[ast.stmt]) -> Switch | None:
        """The gap at the start of a function's body, after its docstring and its `global`."""
        first = next((each for each in body if not _is_inert(each)), body[-1])
        indent = self.indent(first)
        line = min(each.lineno for each in (first, *getattr(first, "decorator_list", ())))
        return None if indent is None else self.gap(line, indent)


def changes(text: Text, seen: Seen, clues: Clues) -> list[Change]:
    """Those on the way that the failing run took, by rank."""
    finder = _Finder(text, seen, clues)
    finder.scope(text.tree, [])
    return sorted(finder.found.values(), key=lambda change: change.rank)


class _Finder:
    def __init__(self, text: Text, seen: Seen, clues: Clues) -> None:
        self.text, self.seen, self.clues = text, seen, clues
        self.found: dict[tuple[int, int, str], Change] = {}
        self.names: list[str] = []
        self.function: ast.FunctionDef | None = None
        self.switch: Switch | None = None
        self.in_string = False
        self.functions = [each for each in text.tree.body if isinstance(each, ast.FunctionDef)]
        answer = repr(clues.expected)
        is_plain = re.fullmatch(r"-?[01]|True|False|None|[][(){}'0]{2,4}", answer)
        self.answers = [answer] if is_plain else []

    def add(self, rank: int, kind: PlaceKind, span: tuple[int, int], new: str, *lines: int) -> None:
        (start, end), data = span, self.text.data
        if len(lines) > _MOST_LINES or (self.in_string and re.search(r"""['":!{}]""", new)):
            return
        if data[start:end] == new.encode():
            return
        if start < end:  # As in `return[x]`.
            new = (
                " " * data[start - 1 : start].isalnum() + new + " " * data[end : end + 1].isalnum()
            )
        rank = max(1, rank - (self.seen.error_line in lines))
        known = self.found.get((start, end, new))
        if not known or rank < known.rank:
            self.found[start, end, new] = Change(rank, start, end, new, kind, lines, self.switch)

    def offer(self, node: Any, offers: Iterable[Offer]) -> None:
        span, lines = self.text.span(node), range(node.lineno, node.end_lineno + 1)
        for rank, kind, texts in offers:
            for new in texts:
                self.add(rank, kind, span, new, *lines)

    def insert(
        self, gap: Switch | None, line: int, rank: int, kind: PlaceKind, texts: Iterable[str]
    ) -> None:
        self.switch = gap
        for new in texts if gap else ():
            assert gap
            self.add(rank, kind, gap[:2], f"{gap.indent}{new}\n", line)

    def may_be(self, node: ast.AST | str, kinds: set[str]) -> bool:
        name = node.id if isinstance(node, ast.Name) else node
        if isinstance(name, str):
            return bool(self.seen.types.get(name, kinds) & kinds)
        if isinstance(node, ast.Call) and _called(node) in ("len", "index", "count", "int"):
            return "int" in kinds
        if isinstance(node, ast.BinOp):
            return isinstance(node.op, ast.Mult) or self.may_be(node.left, kinds)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            return "list" in kinds
        if isinstance(node, ast.List | ast.ListComp | ast.Tuple | ast.JoinedStr):
            return "list" in kinds
        if isinstance(node, ast.Constant):
            return type(node.value).__name__ in kinds
        return isinstance(node, ast.Call | ast.Subscript | ast.Attribute | ast.IfExp)

    def named(self, kinds: set[str]) -> list[str]:
        return [name for name in self.names if self.may_be(name, kinds)]

    def values(self) -> list[str]:
        """What may be returned, or be given to a variable."""
        lengths = (f"len({name})" for name in self.named(_SIZED) if name in self.seen.types)
        return [*self.answers, *self.names, *lengths]

    def has_run(self, node: ast.stmt | ast.expr) -> bool:
        return any(line in self.seen.lines for line in range(node.lineno, _last(node) + 1))

    def scope(self, owner: ast.FunctionDef | ast.Module, outer: list[str]) -> None:
        before = self.names, self.function
        self.function = owner if isinstance(owner, ast.FunctionDef) else None
        own = [*_variables(owner)]
        self.names = [*dict.fromkeys([*own, *(n for n in outer if n in self.seen.types)])]
        self.names = sorted(self.names, key=lambda name: name not in self.seen.types)[:_MOST_NAMES]
        if any(map(self.has_run, owner.body)):
            self.opening(owner)
        self.block(owner.body, [owner])
        self.names, self.function = before

    def opening(self, owner: ast.FunctionDef | ast.Module) -> None:
        gap, line = self.text.opening(owner.body), getattr(owner, "lineno", owner.body[0].lineno)
        if missing := self.seen.missing:
            starts = (f"{missing} = {value}" for value in ("0", "[]", "''", "False", "1"))
            self.insert(gap, line, 3, "start", starts)
            self.insert(gap, line, 3, "start", [f"import {missing}"] * (missing == "math"))
            self.renames(owner, missing)
        if not isinstance(owner, ast.FunctionDef):
            return
        for name in (each.arg for each in owner.args.args):
            returned = dict.fromkeys([*self.answers, name])
            if self.may_be(name, _SIZED | {"NoneType"}):
                guards = (f"if not {name}: return {value}" for value in returned)
                self.insert(gap, line, 4, "empty_case", guards)
            if self.may_be(name, _SIZED):
                guards = (f"if len({name}) <= 1: return {value}" for value in returned)
                self.insert(gap, line, 6, "start", guards)
                self.insert(gap, line, 6, "start", [f"{name} = list({name})"])
            if self.may_be(name, _NUMBERS):
                tests = (f"{name} == 0", f"{name} <= 1", f"{name} < 0")
                guards = (f"if {test}: return {value}" for test in tests for value in returned)
                self.insert(gap, line, 6, "start", guards)

    def renames(self, owner: ast.AST, missing: str) -> None:
        """A wrong name that stands in several places."""
        uses = [n for n in ast.walk(owner) if isinstance(n, ast.Name) and n.id == missing]
        spans, data = sorted(map(self.text.span, uses)), self.text.data
        between = [data[one[1] : other[0]].decode() for one, other in pairwise(spans)]
        self.switch = None
        for name in self.names if between and self.function else ():
            new, lines = name.join(["", *between, ""]), sorted({each.lineno for each in uses})
            self.add(3, "variable", (spans[0][0], spans[-1][1]), new, *lines)

    def block(self, body: list[ast.stmt], parents: list[Any]) -> None:
        for index, node in enumerate(body):
            if isinstance(node, ast.FunctionDef):
                self.scope(node, self.names)
            elif isinstance(node, ast.ClassDef):
                for each in node.body:
                    if isinstance(each, ast.FunctionDef):
                        self.scope(each, self.names)
            elif self.has_run(node):
                self.statement(node, body, parents)
                self.after(node, node is body[-1], parents)
                self.moves(body, index, parents)
            elif index and self.has_run(body[index - 1]):
                self.moves(body, index, parents)

    def statement(self, node: ast.stmt, body: list[ast.stmt], parents: list[Any]) -> None:
        if isinstance(node, ast.If | ast.While | ast.For):
            head = node.iter if isinstance(node, ast.For) else node.test
            self.switch = Switch(*self.text.span(head), "expression")
            self.offer(head, self.iterables(node) if isinstance(node, ast.For) else ())
            self.expression(head, node, "bound" if isinstance(node, ast.For) else "condition")
        elif isinstance(node, (*_SIMPLE, *_JUMPS, ast.Pass)) and not _is_docstring(node):
            self.switch = self.text.switch(node, body)
            in_loop = any(isinstance(each, _LOOPS) for each in parents)
            self.offer(node, self.statements(node, in_loop))
            if isinstance(node, ast.AugAssign):
                self.sign(node.op, node.target, node.value, "operator", "")
            role: PlaceKind = "return" if isinstance(node, ast.Return) else "value"
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.expr) and child is not getattr(node, "annotation", None):
                    self.expression(child, node, role)
        for inner in _blocks(node):
            self.block(inner, [*parents, node])

    def after(self, node: ast.stmt, is_last: bool, parents: list[Any]) -> None:
        """Statements that may be missing after this one."""
        indent, line = self.text.indent(node), _last(node)
        if indent is None or isinstance(node, _JUMPS) or self.text(node).startswith("elif"):
            return
        gap, is_loop = self.text.gap(line + 1, indent), isinstance(node, _LOOPS)
        loops = [each for each in parents if isinstance(each, _LOOPS)]
        kind: PlaceKind = "after_loop" if is_loop else "missing_step"
        ends = is_last or is_loop
        if self.function and ends:
            rank = 5 if loops else 3
            values = [*self.values(), *(f"{n} + 1" for n in self.named({"int"}) if is_loop)]
            returns = (f"return {value}" for value in values)
            self.insert(gap, line, rank, "after_loop" if is_loop else "missing_return", returns)
        if loops and is_last:
            self.insert(gap, line, 4, kind, ["break", "continue"])
        for loop in loops[-1:] if is_last and isinstance(loops and loops[-1], ast.While) else ():
            counters = [name for name in _names_in(loop.test) if self.may_be(name, {"int"})]
            self.insert(gap, line, 4, kind, (f"{n} {s}= 1" for n in counters for s in "+-"))
        if ends or isinstance(node, ast.If):
            known = [name for name in self.names if name in self.seen.types]
            for name in known:
                types = self.seen.types[name]
                others = [other for other in known if other != name]
                steps = [f"{name} = {o}" for o in others if self.seen.types[o] & types and loops]
                steps += [f"{name} += 1", f"{name} = 0"] if "int" in types and loops else []
                if "list" in types:
                    steps += [f"{name}.sort()", f"{name}.reverse()"] if not loops else []
                    steps += (f"{name}.append({other})" for other in others)
                steps += (f"{name}.add({other})" for other in others if "set" in types)
                steps += [f"print({name})"] if not (self.function or loops) else []
                self.insert(gap, line, 7, kind, steps)

    def moves(self, body: list[ast.stmt], index: int, parents: list[Any]) -> None:
        """A statement in the wrong block or order, or with the wrong keyword."""
        text, node, parent = self.text, body[index], parents[-1]
        indent, self.switch = text.indent(node), None
        if indent is None or _is_inert(node):
            return
        previous = body[index - 1] if index else None
        at, words = text.span(node)[0], text(node)
        if isinstance(node, ast.If | ast.While):
            word = re.match(r"\w+", words)[0]  # type: ignore[index]
            others = {"elif": ["if"], "while": ["if"], "if": ["while"] * (not node.orelse)}[word]
            if word == "if" and isinstance(previous, ast.If) and _is_open(previous, text):
                others.append("elif")
            for other in others:
                self.add(4, "branch", (at, at + len(word)), other, node.lineno)
            if word == "elif":
                return
        outer = text.indent(parent) if isinstance(parent, (*_LOOPS, ast.If)) else None
        if outer is not None and _last(body[-1]) == _last(parent):
            # The rest of its block goes after the block, or after the loop around that.
            chain = [p for p in parents[1:] if _last(p) == _last(parent)][-3:]
            for target in (text.indent(each) for each in chain):
                if target is not None and index:
                    self.reindent(body[index:], indent, target)
                elif target is not None and body is parent.orelse:
                    self.leave_else(body, indent, target)
        if isinstance(previous, (*_LOOPS, ast.If)):
            inner = (previous.orelse or previous.body)[-1]
            if (deeper := text.indent(inner)) is not None and not text(inner).startswith("elif"):
                self.reindent([node], indent, deeper)
        if previous and isinstance(previous, _SIMPLE) and text.indent(previous) is not None:
            first = text.data[text.starts[previous.lineno] : text.starts[_last(previous) + 1]]
            span = text.starts[previous.lineno], text.starts[_last(node) + 1]
            rest = text.data[span[0] + len(first) : span[1]].decode()
            if not _is_inert(previous) and isinstance(node, (*_SIMPLE, ast.If)):
                self.add(5, "order", span, rest + first.decode(), previous.lineno, node.lineno)
            if isinstance(node, _LOOPS) and isinstance(previous, ast.Assign):
                self.across_heading(previous, node, inwards=True)
        if not index and isinstance(parent, _LOOPS) and isinstance(node, ast.Assign) and body[1:]:
            self.across_heading(node, parent, inwards=False)

    def moved(self, nodes: Sequence[ast.stmt], old: str, new: str) -> tuple[str, list[int]]:
        """The lines of these statements with another indentation, and the numbers of those."""
        numbers = range(nodes[0].lineno, _last(nodes[-1]) + 1)
        lines = {number: self.text.lines[number - 1].decode() for number in numbers}
        code = [n for n, line in lines.items() if line.strip()[:1] not in ("", "#")]
        lines |= {number: new + lines[number].removeprefix(old) for number in code}
        return "".join(f"{line}\n" for line in lines.values()), code

    def reindent(self, nodes: Sequence[ast.stmt], old: str, new: str) -> None:
        starts, (moved, lines) = self.text.starts, self.moved(nodes, old, new)
        self.add(2, "indentation", (starts[lines[0]], starts[_last(nodes[-1]) + 1]), moved, *lines)

    def leave_else(self, body: list[ast.stmt], old: str, new: str) -> None:
        """What an `else` does in each turn of a loop may belong after the loop."""
        starts, (moved, lines) = self.text.starts, self.moved(body, old, new)
        if self.text.lines[lines[0] - 2].strip() == b"else:":
            span = starts[lines[0] - 1], starts[_last(body[-1]) + 1]
            self.add(2, "indentation", span, moved, lines[0] - 1, *lines)

    def across_heading(self, node: ast.stmt, loop: ast.For | ast.While, inwards: bool) -> None:
        """A variable is started before its loop and not in each turn, or the reverse."""
        text = self.text
        inner, outer, line = text.indent(loop.body[0]), text.indent(loop), node.lineno
        if inner is None or outer is None or _last(node) != line:
            return
        if inwards:
            span = text.starts[line], text.starts[loop.body[0].lineno]
            heading = text.data[text.starts[line + 1] : span[1]].decode()
            self.add(4, "order", span, f"{heading}{inner}{text(node)}\n", line)
        else:
            span = text.starts[loop.lineno], text.starts[line + 1]
            heading = text.data[span[0] : text.starts[line]].decode()
            self.add(4, "order", span, f"{outer}{text(node)}\n{heading}", line)

    def statements(self, node: ast.stmt, in_loop: bool) -> Iterator[Offer]:
        text = self.text
        yield 4, "statement", ["pass"]
        value = getattr(node, "value", None)
        if in_loop and isinstance(node, (*_JUMPS, ast.Pass)):
            yield 3, "statement", ["break", "continue"]
        if self.function and not value and isinstance(node, (*_JUMPS, ast.Pass)):
            rank = 2 if isinstance(node, ast.Return) else 5
            yield rank, "return", (f"return {each}" for each in self.values())
        if not value:
            return
        new, atom = text(value), text.atom(value)
        inner = value if isinstance(value, ast.Call) else None
        method = inner.func if inner and isinstance(inner.func, ast.Attribute) else None
        if inner and method and method.attr in _MUTATORS and not isinstance(node, ast.Expr):
            owner = text(method.value)  # These methods return None.
            whole = text(node)
            yield 1, "call", [new, f"{new}; {whole.replace(new, owner)}"]
            if method.attr in _IN_PLACE:
                more = "".join(f", {text(each)}" for each in inner.keywords)
                yield 1, "call", [whole.replace(new, _IN_PLACE[method.attr].format(owner, more))]
        if inner and _called(inner) == "print" and self.function and len(inner.args) == 1:
            yield 1, "print", [f"return {text(inner.args[0]).removeprefix('*')}"]
        match node:
            case ast.Return():
                yield 5, "print", [f"print({atom})"]
                yield 3, "return", (f"return {each}" for each in self.values())
                yield 4, "return", [f"return not {atom}"]
            case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [right])):
                yield 1, "assignment", [f"{text(left)} = {text.atom(right)}"]
            case ast.Expr():
                yield 2, "missing_return", [f"return {atom}"] * bool(self.function)
                kept = (name for name in _names_in(value) if name in self.names)
                yield 3, "assignment", (f"{name} = {atom}" for name in kept)
                if inner and method and method.attr == "append" and len(inner.args) == 1:
                    yield 4, "call", [f"{text(method.value)}.insert(0, {text(inner.args[0])})"]
            case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target]):
                name = text(target)
                yield 2, "assignment", [f"{name} += {new}"]
                if isinstance(value, ast.Name | ast.Subscript | ast.Attribute):
                    yield 4, "order", [f"{new} = {name}"]
                if self.may_be(value, _NUMBERS):
                    yield 5, "assignment", (f"{name} = {f}({name}, {atom})" for f in ("max", "min"))
                    yield 6, "value", (f"{name} = {f}(0, {atom})" for f in ("max", "min"))
                if isinstance(value, ast.Constant | ast.List | ast.Tuple):
                    yield 4, "value", (f"{name} = {each}" for each in self.values())
                    yield 5, "value", (f"{name} = {each}[0]" for each in self.named(_SIZED))
                yield 5, "missing_return", [f"return {atom}"] * bool(self.function)
            case ast.AugAssign(target, ast.Add()) if self.may_be(target, _SIZED):
                yield 2, "value", [f"{text(target)} += [{new}]", f"{text(target)} += ({atom},)"]
                yield 4, "order", [f"{text(target)} = {atom} + {text(target)}"]
            case ast.AugAssign(ast.Name(name), ast.Add(), ast.Name(other)):
                yield 5, "order", [f"{other} += {name}", f"{other} += [{name}]"]

    def iterables(self, loop: ast.For) -> Iterator[Offer]:
        node, atom = loop.iter, self.text.atom(loop.iter)
        if isinstance(loop.target, ast.Tuple):
            yield 3, "bound", [f"enumerate({atom})", f"{atom}.items()"]
        if isinstance(node, ast.Call) and _called(node) == "range":
            yield 4, "bound", [f"reversed({atom})", *self.named(_SIZED)]
            return
        yield 2, "bound", [f"range(len({atom}))", f"range({atom})", f"list({atom})"]
        yield 4, "bound", (f"{atom}[{part}]" for part in ("1:", ":-1", "::-1"))
        yield 5, "bound", [f"sorted({atom})"]
        for name in self.named({"int"}):
            yield 6, "bound", (f"{atom}[{part}]" for part in (f"{name}:", f":{name}"))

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
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            if isinstance(node, ast.Name):
                self.offer(node, [(4, "variable", self.names)])
        elif not isinstance(node, ast.Slice | ast.Starred):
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
                name, end = _called(node), text.span(function)[1]
                alike = (o for each in _ALIKE if name in each.split() for o in each.split())
                for other in (*alike, *self.peers(node)):
                    span = end - len(name.encode()), end
                    self.add(2, "call", span, other, _last(function))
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
        name, fits = _called(call), len(call.args)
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
        at_error = node.lineno == self.seen.error_line
        if role == "condition" and not isinstance(parent, ast.Call | ast.BinOp | ast.Subscript):
            yield from self.conditions(node, parent)
        elif self.may_be(node, _NUMBERS) and not isinstance(node, ast.Constant):
            is_base = isinstance(parent, ast.Subscript) and node is parent.value
            if not (is_base or isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add)):
                sum_ = new if isinstance(getattr(node, "op", None), ast.Add | ast.Sub) else atom
                rank = 2 if role in ("bound", "index") else 3
                yield rank, role, [f"{sum_} + 1", f"{sum_} - 1"]
            if is_whole or _called(parent) == "print":
                yield 5, role, (f"{f}({new})" for f in ("int", "abs", "round", "float", "str"))
                yield 6, role, [f"-{atom}"]
            if isinstance(node, ast.Name) and (is_whole or isinstance(parent, ast.Call)):
                others = [name for name in self.named({"int"}) if name in self.seen.types]
                yield 8, role, (f"{atom} {sign} {name}" for name in others for sign in "+-")
        if self.may_be(node, _SIZED) and not isinstance(node, ast.Constant):
            if is_whole:
                yield 3, role, [f"list({new})"]
                yield 4, role, [f"{atom}[::-1]", f"tuple({new})", f"sorted({new})", f"{atom}[0]"]
                yield 5, role, [f"sorted({new}, reverse=True)", f"len({new})", f"''.join({new})"]
                yield 6, role, [f"{atom}[1:]", f"{atom}[:-1]", f"{atom}[-1]"]
                yield 6, role, (f"{atom}[:{name}]" for name in self.named({"int"}))
            elif isinstance(node, ast.Name) and isinstance(parent, ast.Call | ast.Compare):
                yield 6, role, [f"{atom}[1:]", f"{atom}[:-1]"]
            if self.seen.types.get(new) == {"str"} or _called(node) == "input":
                yield 5, role, (f"{atom}.{method}()" for method in ("lower", "strip", "split"))
                yield 3, role, [f"int({new})", f"float({new})"]
        if at_error and not isinstance(parent, ast.For):
            yield 4, role, [f"[{new}]", f"len({new})", f"list({new})", f"str({new})", f"int({new})"]
        elif is_whole:
            yield 6, role, [f"[{new}]"]

    def conditions(self, node: ast.expr, parent: ast.AST) -> Iterator[Offer]:
        atom = self.text.atom(node) if isinstance(node, ast.BoolOp | ast.IfExp) else self.text(node)
        if not isinstance(node, ast.Compare):
            yield 2, "condition", [f"not {self.text.atom(node)}"]
        if isinstance(parent, ast.BoolOp | ast.UnaryOp):
            return
        yield 5, "condition", ["True", "False"]
        for name in self.named(_SIZED | {"NoneType"}):
            yield 4, "condition", [f"not {name}", name]
            yield 5, "condition", [f"not {name} or {atom}", f"{name} and {atom}"]
        for each in ast.walk(node) if node.lineno == self.seen.error_line else ():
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
                yield 5, kind, self.named(_NUMBERS)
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
                if node.lineno == self.seen.error_line:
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
        if (
            isinstance(parent, ast.Attribute)
            or node is getattr(parent, "value", None)
            and (isinstance(parent, ast.Subscript))
        ):
            return
        sized = [each for each in self.named(_SIZED) if each in self.seen.types]
        if self.may_be(name, {"int"}):  # An index for its item, or the reverse.
            yield 4, "variable", (f"{each}[{name}]" for each in sized)
            yield 5, "variable", (f"{each}.index({name})" for each in sized)
            yield 5, role, ["0", "1", *(f"len({each})" for each in sized)]
        elif name in sized and isinstance(parent, ast.Compare | ast.BinOp):
            yield 4, "variable", [f"len({name})", f"list({name})"]
            yield 5, "variable", (f"{name}[{each}]" for each in ("0", *self.named({"int"})))

    def calls(self, node: ast.Call) -> Iterator[Offer]:
        text, name, args = self.text, _called(node), node.args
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
        """The fields that the function names."""
        nodes = [*ast.walk(self.function or self.text.tree)]
        called = {each.func for each in nodes if isinstance(each, ast.Call)}
        fields = (n.attr for n in nodes if isinstance(n, ast.Attribute) and n not in called)
        return [*dict.fromkeys(fields)][:_MOST_NAMES]


def _last(node: Any) -> int:
    line: int = node.end_lineno
    return line


def _enclosed(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z_]\w*(\(\w*\)|\[\w*\])?|\[\w*\]", text) else f"({text})"


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "id", "") or getattr(function, "attr", "")


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_inert(node: ast.stmt) -> bool:
    declares = isinstance(node, ast.Global | ast.Nonlocal | ast.Import | ast.ImportFrom)
    return declares or _is_docstring(node)


def _is_open(node: ast.If, text: Text) -> bool:
    """Whether an `elif` may follow it."""
    if not node.orelse:
        return True
    last = node.orelse[0]
    return isinstance(last, ast.If) and text(last).startswith("elif") and _is_open(last, text)


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for owner in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        yield from filter(None, (getattr(owner, f, None) for f in ("body", "orelse", "finalbody")))


def _expressions_in(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            yield child
        elif isinstance(child, ast.keyword):
            yield child.value
        elif isinstance(child, ast.comprehension):
            yield from (child.iter, *child.ifs)


def _names_in(node: ast.AST) -> list[str]:
    return [*dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name))]


def _variables(owner: ast.AST) -> Iterator[str]:
    """Those that it sets, outside the functions within it."""
    for child in ast.iter_child_nodes(owner):
        if isinstance(child, ast.arg):
            yield child.arg
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield from _variables(child)
