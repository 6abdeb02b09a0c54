"""Changes of whole statements: one is wrong, missing, or in the wrong block."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from judge.languages.python.changes.expressions import ExpressionFinder
from judge.languages.python.changes.finder import MOST_NAMES, NUMBERS, SIZED, Offer, Seen
from judge.languages.python.changes.text import (
    Text,
    called,
    fields_in,
    is_docstring,
    is_inert,
    last_line,
)
from judge.languages.variants import Change, Clues, Switch
from judge.results import PlaceKind

_IN_PLACE = {"sort": "sorted({0}{1})", "reverse": "{0}[::-1]"}
_MUTATORS = {*_IN_PLACE, "append", "extend", "insert", "remove", "add", "update", "clear"}
_MUTABLE = (ast.List, ast.Dict, ast.Set, ast.Call)
_LOOPS = (ast.For, ast.While)
_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return, ast.Expr, ast.Delete, ast.Raise)
_JUMPS = (ast.Break, ast.Continue, ast.Return, ast.Raise)


def changes(text: Text, seen: Seen, clues: Clues) -> list[Change]:
    """Those on the way that the failing run took, by rank."""
    finder = _Finder(text, seen, clues)
    finder.scope(text.tree, [])
    return sorted(finder.found.values(), key=lambda change: change.rank)


class _Finder(ExpressionFinder):
    def scope(self, owner: ast.FunctionDef | ast.Module, outer: list[str]) -> None:
        before = self.names, self.own, self.function
        self.function = owner if isinstance(owner, ast.FunctionDef) else None
        own = [*_variables(owner)]
        self.names = [*dict.fromkeys([*own, *(n for n in outer if n in self.seen.types)])]
        self.names = sorted(self.names, key=lambda name: name not in self.seen.types)[:MOST_NAMES]
        self.own = [name for name in self.names if name in own]
        if any(map(self.has_run, owner.body)):
            self.opening(owner)
        self.block(owner.body, [owner])
        self.names, self.own, self.function = before

    def methods(self, owner: ast.ClassDef) -> None:
        before, self.fields = self.fields, fields_in(owner, "self")
        methods = {each.name: each for each in owner.body if isinstance(each, ast.FunctionDef)}
        for each in methods.values():
            self.scope(each, self.names)
        self.fields = before
        if constructor := methods.get("__init__"):
            self.shared_fields(owner, self.text.opening(constructor.body))

    def shared_fields(self, owner: ast.ClassDef, gap: Switch | None) -> None:
        """A value in the class's body may belong to each object, and so in this gap."""
        for node in owner.body:
            match node:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    if isinstance(value, _MUTABLE):
                        own = [f"self.{name} = {self.text(value)}"]
                        self.insert(gap, node.lineno, 1, "sharing", own)

    def opening(self, owner: ast.FunctionDef | ast.Module) -> None:
        gap, line = self.text.opening(owner.body), getattr(owner, "lineno", owner.body[0].lineno)
        if missing := self.seen.missing:
            starts = (f"{missing} = {value}" for value in ("0", "[]", "''", "False", "1"))
            self.insert(gap, line, 3, "start", starts)
            self.insert(gap, line, 3, "start", [f"import {missing}"] * (missing == "math"))
            self.renames(owner, missing)
        if not isinstance(owner, ast.FunctionDef):
            return
        for param, default in zip(owner.args.args[::-1], owner.args.defaults[::-1], strict=False):
            if isinstance(default, _MUTABLE):
                self.insert(gap, line, 2, "sharing", [f"{param.arg} = {param.arg}.copy()"])
        for name in (each.arg for each in owner.args.args):
            returned = dict.fromkeys([*self.answers, name])
            if self.may_be(name, SIZED | {"NoneType"}):
                guards = (f"if not {name}: return {value}" for value in returned)
                self.insert(gap, line, 4, "empty_case", guards)
            if self.may_be(name, SIZED):
                guards = (f"if len({name}) <= 1: return {value}" for value in returned)
                self.insert(gap, line, 6, "start", guards)
                self.insert(gap, line, 6, "start", [f"{name} = list({name})"])
            if self.may_be(name, NUMBERS):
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
                self.methods(node)
            elif self.has_run(node):
                self.statement(node, body, parents)
                self.after(node, node is body[-1], parents)
                self.moves(body, index, parents)
            elif index and self.has_run(body[index - 1]):
                self.moves(body, index, parents)
            elif node is body[-1] and isinstance(parents[-1], (*_LOOPS, ast.If)):
                # The end of a loop that never ran may belong after it.
                self.moves(body, index, parents)
                for inner in [*_blocks(node)][-1:]:
                    self.block(inner, [*parents, node])

    def statement(self, node: ast.stmt, body: list[ast.stmt], parents: list[Any]) -> None:
        if isinstance(node, ast.If | ast.While | ast.For):
            head = node.iter if isinstance(node, ast.For) else node.test
            self.switch = Switch(*self.text.span(head), "expression")
            self.offer(head, self.iterables(node) if isinstance(node, ast.For) else ())
            self.expression(head, node, "bound" if isinstance(node, ast.For) else "condition")
        elif isinstance(node, (*_SIMPLE, *_JUMPS, ast.Pass)) and not is_docstring(node):
            self.switch = self.text.switch(node, body)
            self.offer(node, self.statements(node, bool(_loops_around(node, parents))))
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
        indent, line = self.text.indent(node), last_line(node)
        if indent is None or isinstance(node, _JUMPS) or self.text(node).startswith("elif"):
            return
        gap, is_loop = self.text.gap(line + 1, indent), isinstance(node, _LOOPS)
        loops = _loops_around(node, parents)
        kind: PlaceKind = "after_loop" if is_loop else "missing_step"
        ends = is_last or is_loop
        if self.function and ends:
            rank = 5 if loops else 3
            values = [*self.values(), *(f"{n} + 1" for n in self.named({"int"}) if is_loop)]
            returns = (f"return {value}" for value in values)
            self.insert(gap, line, rank, "after_loop" if is_loop else "missing_return", returns)
        if loops and is_last:
            self.insert(gap, line, 4, kind, ["break", "continue"])
        if loops and is_last and isinstance(loop := loops[-1], ast.While):
            counters = [
                n for n in _names_in(loop.test) if n in self.own and self.may_be(n, {"int"})
            ]
            self.insert(gap, line, 4, kind, (f"{n} {s}= 1" for n in counters for s in "+-"))
        if ends or isinstance(node, ast.If):
            known = [name for name in self.names if name in self.seen.types]
            for name in known:
                types = self.seen.types[name]
                others = [other for other in known if other != name]
                steps = [f"{name} = {o}" for o in others if self.seen.types[o] & types and loops]
                steps += [f"{name} += 1", f"{name} = 0"] if "int" in types and loops else []
                steps = steps if name in self.own else []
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
        if indent is None or is_inert(node):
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
        if outer is not None and last_line(body[-1]) == last_line(parent):
            # The rest of its block goes after the block, or after the loop around that.
            chain = [p for p in parents[1:] if last_line(p) == last_line(parent)][-3:]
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
            first = text.data[text.starts[previous.lineno] : text.starts[last_line(previous) + 1]]
            span = text.starts[previous.lineno], text.starts[last_line(node) + 1]
            rest = text.data[span[0] + len(first) : span[1]].decode()
            if not is_inert(previous) and isinstance(node, (*_SIMPLE, ast.If)):
                self.add(5, "order", span, rest + first.decode(), previous.lineno, node.lineno)
            if isinstance(node, _LOOPS) and isinstance(previous, ast.Assign):
                self.across_heading(previous, node, inwards=True)
        if not index and isinstance(parent, _LOOPS) and isinstance(node, ast.Assign) and body[1:]:
            self.across_heading(node, parent, inwards=False)

    def moved(self, nodes: Sequence[ast.stmt], old: str, new: str) -> tuple[str, list[int]]:
        """The lines of these statements with another indentation, and the numbers of those."""
        numbers = range(nodes[0].lineno, last_line(nodes[-1]) + 1)
        lines = {number: self.text.lines[number - 1].decode() for number in numbers}
        code = [n for n, line in lines.items() if line.strip()[:1] not in ("", "#")]
        lines |= {number: new + lines[number].removeprefix(old) for number in code}
        return "".join(f"{line}\n" for line in lines.values()), code

    def reindent(self, nodes: Sequence[ast.stmt], old: str, new: str) -> None:
        starts, (moved, lines) = self.text.starts, self.moved(nodes, old, new)
        self.add(
            2, "indentation", (starts[lines[0]], starts[last_line(nodes[-1]) + 1]), moved, *lines
        )

    def leave_else(self, body: list[ast.stmt], old: str, new: str) -> None:
        """What an `else` does in each turn of a loop may belong after the loop."""
        starts, (moved, lines) = self.text.starts, self.moved(body, old, new)
        if self.text.lines[lines[0] - 2].strip() == b"else:":
            span = starts[lines[0] - 1], starts[last_line(body[-1]) + 1]
            self.add(2, "indentation", span, moved, lines[0] - 1, *lines)

    def across_heading(self, node: ast.stmt, loop: ast.For | ast.While, inwards: bool) -> None:
        """A variable is started before its loop and not in each turn, or the reverse."""
        text = self.text
        inner, outer, line = text.indent(loop.body[0]), text.indent(loop), node.lineno
        if inner is None or outer is None or last_line(node) != line:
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
            rank = 5 if isinstance(node, ast.Break | ast.Continue) else 2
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
        if inner and called(inner) == "print" and self.function and len(inner.args) == 1:
            yield 1, "print", [f"return {text(inner.args[0]).removeprefix('*')}"]
        if inner and called(inner).endswith(("Error", "Exception")):
            yield 1, "branch", [f"raise {new}"]
        match node:
            case ast.Return():
                yield 5, "print", [f"print({atom})"]
                yield 3, "return", (f"return {each}" for each in self.values())
                yield 4, "return", [f"return not {atom}"]
                if isinstance(value, ast.Constant) and isinstance(value.value, bool):
                    yield 6, "return", (f"return not {name}" for name in self.names)
                if self.may_be(value, {"list"}):
                    lists = self.named({"list"})
                    yield 7, "return", (f"return {name} + {atom}" for name in lists)
                    yield 7, "return", (f"return {atom} + {name}" for name in lists)
            case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as left, [ast.Eq()], [right])):
                yield 1, "assignment", [f"{text(left)} = {text.atom(right)}"]
            case ast.Expr():
                yield 2, "missing_return", [f"return {atom}"] * bool(self.function)
                kept = (name for name in _names_in(value) if name in self.own)
                yield 3, "assignment", (f"{name} = {atom}" for name in kept)
                if inner and method and method.attr == "append" and len(inner.args) == 1:
                    yield 4, "call", [f"{text(method.value)}.insert(0, {text(inner.args[0])})"]
            case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target]):
                name = text(target)
                yield 2, "assignment", [f"{name} += {new}"]
                if isinstance(value, ast.Subscript | ast.Attribute) or new in self.own:
                    yield 4, "order", [f"{new} = {name}"]
                if self.may_be(value, NUMBERS):
                    yield 5, "assignment", (f"{name} = {f}({name}, {atom})" for f in ("max", "min"))
                    yield 6, "value", (f"{name} = {f}(0, {atom})" for f in ("max", "min"))
                if isinstance(value, ast.Constant | ast.List | ast.Tuple):
                    yield 4, "value", (f"{name} = {each}" for each in self.values())
                    yield 5, "value", (f"{name} = {each}[0]" for each in self.named(SIZED))
                yield 5, "missing_return", [f"return {atom}"] * bool(self.function)
            case ast.AugAssign(target, ast.Add()) if self.may_be(target, SIZED):
                yield 2, "value", [f"{text(target)} += [{new}]", f"{text(target)} += ({atom},)"]
                yield 4, "order", [f"{text(target)} = {atom} + {text(target)}"]
            case ast.AugAssign(ast.Name(name), ast.Add(), ast.Name(other)) if other in self.own:
                yield 5, "order", [f"{other} += {name}", f"{other} += [{name}]"]

    def iterables(self, loop: ast.For) -> Iterator[Offer]:
        node, atom = loop.iter, self.text.atom(loop.iter)
        if isinstance(loop.target, ast.Tuple):
            yield 3, "bound", [f"enumerate({atom})", f"{atom}.items()"]
        if isinstance(node, ast.Call) and called(node) == "range":
            yield 4, "bound", [f"reversed({atom})", *self.named(SIZED)]
            return
        yield 2, "bound", [f"range(len({atom}))", f"range({atom})", f"list({atom})"]
        yield 4, "bound", (f"{atom}[{part}]" for part in ("1:", ":-1", "::-1"))
        yield 5, "bound", [f"sorted({atom})"]
        for name in self.named({"int"}):
            yield 6, "bound", (f"{atom}[{part}]" for part in (f"{name}:", f":{name}"))


def _loops_around(node: ast.stmt, parents: list[Any]) -> list[ast.For | ast.While]:
    """A loop's `else` is not in it."""
    loops = (each for each in parents if isinstance(each, _LOOPS))
    return [loop for loop in loops if node.lineno <= last_line(loop.body[-1])]


def _is_open(node: ast.If, text: Text) -> bool:
    """Whether an `elif` may follow it."""
    if not node.orelse:
        return True
    last = node.orelse[0]
    return isinstance(last, ast.If) and text(last).startswith("elif") and _is_open(last, text)


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for owner in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        yield from filter(None, (getattr(owner, f, None) for f in ("body", "orelse", "finalbody")))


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
