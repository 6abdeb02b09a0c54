"""The small changes that may cure a wrong program in Java, C or C++.

One change that does not compile spoils the build of all, so these go by the declared types, and
leave alone whatever has a type that is not plain to see.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from judge.languages import mutator
from judge.languages.mutator import text_of
from judge.languages.variants import Change, Clues, Switch
from judge.results import PlaceKind

if TYPE_CHECKING:
    from tree_sitter import Node

Scope = dict[str, str]
"""The type of each variable that has a value, as `_plain` spells it."""

_FOR_EACH = ("enhanced_for_statement", "for_range_loop")
LOOPS = ("for_statement", "while_statement", "do_statement", *_FOR_EACH)
FUNCTIONS = ("function_definition", "method_declaration", "constructor_declaration")
_BLOCKS = ("block", "compound_statement", "constructor_body")
_DECLARATIONS = ("declaration", "local_variable_declaration", "field_declaration")
_PARAMETERS = ("parameter_declaration", "formal_parameter")
_SIMPLE = ("expression_statement", "return_statement", "break_statement", "continue_statement")
_CALLS = ("call_expression", "method_invocation")
_INDEXED = ("subscript_expression", "array_access")
_UNENTERED = re.compile(
    r"lambda_expression|switch_expression|sizeof_\w+|class_body|template_\w+|.*type.*"
)
_SCOPES = re.compile("block|compound_statement|switch|body|declaration_list")
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_ARITHMETIC = {"+": "-*", "-": "+", "*": "+/", "/": "*%", "%": "/", "&": "|^", "|": "&", "^": "&|"}
_WHOLE, _NUMBERS = ("int", "long"), ("int", "long", "double", "char")
_TYPES = (
    (r"int|Integer|unsigned( int)?", "int"),
    (r"(unsigned )?long( long)?( int)?|Long|ll|size_t|u?int64_t", "long"),
    (r"(long )?double|float|Double", "double"),
    (r"bool|[bB]oolean", "bool"),
    (r"char|Character", "char"),
    (r"[sS]tring", "string"),
)
_SEQUENCE = re.compile(r"(?:vector|deque|(?:Array)?List) ?<(.*)>")
_FIXED = re.compile(r"\b(?:const|constexpr|final|static)\b")
_MOST_NAMES = 8


def changes(root: Node, clues: Clues, is_strict: bool) -> list[Change]:
    """By rank. `is_strict` is for Java, which converts little and minds what cannot be reached."""
    finder = _Finder(root, clues, is_strict)
    finder.walk(root, {}, False)
    return sorted(finder.found.values(), key=lambda change: change.rank)


def descendants(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.named_children)


def is_constant_function(function: Node) -> bool:
    return any(text_of(child) in ("constexpr", "consteval") for child in function.children)


def declared(node: Node) -> Iterator[tuple[str, str, Node | None]]:
    """The name, type and first value of each thing that a declaration declares."""
    base = node.child_by_field_name("type")
    names = node.children_by_field_name("declarator") or [node]
    for each in names if base else ():
        assert base
        inner, value, depth = each, each.child_by_field_name("value"), 0
        while deeper := _field(inner, "declarator", "name") or _referent(inner):
            depth += inner.type in ("array_declarator", "pointer_declarator")
            depth += bool(inner.child_by_field_name("dimensions"))
            inner = deeper
        yield text_of(inner), _plain(text_of(base)) + "[]" * depth, value


def _referent(node: Node) -> Node | None:
    return node.named_children[-1] if node.type == "reference_declarator" else None


def _plain(written: str) -> str:
    written = " ".join(written.replace("std::", "").split())
    if written.endswith("]"):
        return _plain(written.rpartition("[")[0]) + "[]"
    if found := _SEQUENCE.fullmatch(written):
        return _plain(found[1]) + "<>"
    return next((name for pattern, name in _TYPES if re.fullmatch(pattern, written)), written)


def _field(node: Node, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None)


def _sign(node: Node) -> Node:
    return next((child for child in node.children if not child.is_named), node)


def _inside(node: Node) -> Node:
    """A condition without its brackets."""
    bracketed = node.type in ("parenthesized_expression", "condition_clause")
    return node.named_children[0] if bracketed and node.named_child_count == 1 else node


class _Finder:
    def __init__(self, root: Node, clues: Clues, is_strict: bool) -> None:
        self.clues, self.is_strict = clues, is_strict
        self.found: dict[tuple[int, int, str], Change] = {}
        self.switch: Switch | None = None
        self.returns = ""
        self.unset: Scope = {}
        """Variables that are declared with no value, which Java lets nobody read."""
        functions = (node for node in descendants(root) if node.type in FUNCTIONS)
        self.results = {name: kind for node in functions for name, kind, _ in declared(node)}
        fields = (node for node in descendants(root) if node.type == "field_declaration")
        self.fields = {name: kind for node in fields for name, kind, _ in declared(node)}
        self.takes_references = b"&" in b"".join(re.findall(rb"\([^()]*\)\s*\{", root.text or b""))

    def add(self, rank: int, kind: PlaceKind, node: Node, *texts: str) -> None:
        lines = (*range(node.start_point[0] + 1, node.end_point[0] + 2),)
        for new in texts if self.switch and len(lines) <= 3 else ():
            if new != text_of(node):
                change = Change(rank, node.start_byte, node.end_byte, new, kind, lines, self.switch)
                self.found.setdefault(change[1:4], change)

    def insert(self, at: int, line: int, rank: int, kind: PlaceKind, texts: Iterable[str]) -> None:
        for new in texts:
            change = Change(rank, at, at, f" {new}", kind, (line + 1,), Switch(at, at, "gap"))
            self.found.setdefault((at, at, new), change)

    def type_of(self, node: Node | None, scope: Scope) -> str:
        """As `_plain` spells it, or nothing where it is not plain to see."""
        if node is None:
            return ""
        kind, text, parts = node.type, text_of(node), node.named_children
        if kind == "identifier":
            return scope.get(text) or self.unset.get(text, "")
        if re.fullmatch(r"-?\d+", text):
            return "int"
        if re.fullmatch(r"-?\d+[lL]+|-?\d*\.\d*", text):
            return "double" if "." in text else "long"
        if literal := re.fullmatch(r"(string|char)(acter)?_literal", kind):
            return literal[1]
        if kind in ("true", "false"):
            return "bool"
        if kind in ("parenthesized_expression", "update_expression", "unary_expression"):
            return "bool" if text[0] == "!" else self.type_of(parts[0], scope)
        if kind == "cast_expression":
            return _plain(text_of(parts[0]))
        if kind == "binary_expression":
            if _sign(node).type in (*_COMPARISONS, "&&", "||"):
                return "bool"
            sides = {self.type_of(_field(node, side), scope) for side in ("left", "right")}
            wide = next((each for each in ("double", "long") if each in sides), "int")
            return wide if sides <= {*_NUMBERS} else ""
        if kind in _INDEXED:
            return _item(self.type_of(parts[0], scope))
        if kind in ("field_expression", "field_access") and text_of(parts[-1]) in self.fields:
            return self.fields[text_of(parts[-1])]
        if kind in (*_CALLS, "field_access"):
            return self.result_of(node, scope)
        return ""

    def result_of(self, call: Node, scope: Scope) -> str:
        name, args = text_of(mutator.name_of(call)), _arguments(call)
        function = call.child_by_field_name("function")
        owner = _field(call, "object") or (function and _field(function, "argument"))
        if name in ("size", "length", "strlen", "indexOf"):
            return "int"
        if name in ("get", "charAt", "at", "back", "front"):
            return _item(self.type_of(owner, scope))
        if name in ("min", "max", "abs") and args:
            return self.type_of(args[0], scope)
        if name in ("equals", "isEmpty", "empty", "contains", "containsKey"):
            return "bool"
        return "" if owner else self.results.get(name, "")

    def walk(self, node: Node, scope: Scope, in_function: bool) -> None:
        """Declarations add to `scope`, of which each block and loop has a copy."""
        if node.type in FUNCTIONS:
            self.function(node, dict(scope))
        elif node.type in _DECLARATIONS:
            self.declaration(node, scope, in_function)
        elif node.type in _SIMPLE and in_function:
            self.statement(node, scope)
        elif node.type in LOOPS or node.type == "if_statement":
            self.control(node, dict(scope))
        elif not node.type.endswith(("_expression", "_label")) or node.type == "switch_expression":
            inner = dict(scope) if _SCOPES.search(node.type) else scope
            for child in node.named_children:
                self.walk(child, inner, in_function)

    def function(self, node: Node, scope: Scope) -> None:
        body = node.child_by_field_name("body")
        if not body or body.type not in _BLOCKS or is_constant_function(node):
            return
        heading = (
            each for child in node.named_children if child != body for each in descendants(child)
        )
        own = {n: k for each in heading if each.type in _PARAMETERS for n, k, _ in declared(each)}
        name, self.returns = next(((n, k) for n, k, _ in declared(node)), ("", ""))
        scope |= own
        self.walk(body, scope, True)
        if name == "main" or self.returns not in (*_NUMBERS, "bool"):
            return
        values = ["true", "false"] if self.returns == "bool" else ["0", "-1", "1"]
        values = ["0", "1"] if self.returns == "char" or b"#" in (node.text or b"") else values
        empty = {"[]": "{}.length == 0" * self.is_strict, "<>": "{}.size() == 0", "nt": "{} == 0"}
        tests = [
            empty.get(k[-2:], "{}.length() == 0" * (k == "string")).format(n)
            for n, k in own.items()
        ]
        guards = (
            f"if ({test}) return {value};" for test in filter(None, tests) for value in values
        )
        self.insert(body.start_byte + 1, node.start_point[0], 5, "empty_case", guards)
        last = [each for each in body.named_children if each.type != "comment"][-1:]
        if last and last[0].type != "return_statement" and not self.is_strict:
            local = {
                n: k
                for each in body.named_children
                if each.type in _DECLARATIONS
                for n, k, _ in declared(each)
            }
            values += [n for n, k in (own | local).items() if k == self.returns]
            kind: PlaceKind = "after_loop" if last[0].type in LOOPS else "missing_return"
            returns = (f"return {value};" for value in values)
            self.insert(last[0].end_byte, last[0].end_point[0], 3, kind, returns)

    def declaration(self, node: Node, scope: Scope, in_function: bool) -> None:
        text = text_of(node)
        is_fixed = _FIXED.search(text.partition("=")[0]) or "&" in text.partition("=")[0]
        for name, kind, value in declared(node):
            is_plain = in_function and not is_fixed and kind in (*_NUMBERS, "bool")
            if is_plain and value and value.type not in ("initializer_list", "argument_list"):
                self.switch = Switch(value.start_byte, value.end_byte, "expression")
                self.expression(value, scope, "value", kind)
                self.others(value, kind, scope, "value")
            scope.pop(name, None)
            is_set = value or not (self.is_strict and in_function)
            is_shared = self.is_strict and not in_function and "static" not in text
            (scope if is_set and not is_shared else self.unset)[name] = kind

    def control(self, node: Node, scope: Scope) -> None:
        if node.type in _FOR_EACH:
            scope |= {name: kind for name, kind, _ in declared(node)}
        for at, child in enumerate(node.children):
            part = node.field_name_for_child(at)
            if part == "condition":
                self.condition(_inside(child), scope, node.type != "if_statement")
            elif part in ("init", "initializer", "update") and child.type not in _DECLARATIONS:
                if child.type in ("update_expression", "assignment_expression"):
                    self.switch = Switch(child.start_byte, child.end_byte, "effect")
                    self.expression(child, scope, "bound", "")
            elif part in ("init", "initializer", "body", "consequence", "alternative"):
                self.walk(child, scope, True)

    def condition(self, node: Node, scope: Scope, of_loop: bool) -> None:
        text = text_of(node)
        if (
            text in ("true", "1")
            or "instanceof" in text
            or "decl" in node.type
            or "clause" in node.type
        ):
            return
        self.switch = Switch(node.start_byte, node.end_byte, "condition")
        if node.type == "assignment_expression" and _sign(node).type == "=":
            self.add(1, "comparison", _sign(node), "==")
        self.expression(node, scope, "condition", "")
        if not (of_loop or re.search(r"[^=!<>]=[^=]", text)):
            self.add(3, "condition", node, f"!({text})")
            self.add(5, "condition", node, "1 == 0", "1 == 1")

    def statement(self, node: Node, scope: Scope) -> None:
        self.switch = Switch(node.start_byte, node.end_byte, "statement")
        inner = next((each for each in node.named_children if each.type != "comment"), None)
        if node.type == "return_statement" and inner:
            self.expression(inner, scope, "return", self.returns)
            self.others(inner, self.returns, scope, "return")
        elif node.type == "expression_statement" and inner:
            self.expression(inner, scope, "value", "")
            target = text_of(_field(inner, "left") or node).removeprefix("this.")
            if not (self.is_strict and target in self.unset and _sign(inner).type == "="):
                self.add(4, "statement", node, ";")
        elif node.type != "return_statement":
            self.add(3, "statement", node, ";")
            in_loop = any(each.type in LOOPS for each in _ancestors(node))
            self.add(3, "statement", node, *(["break;", "continue;"] if in_loop else []))

    def others(self, node: Node, kind: str, scope: Scope, role: PlaceKind) -> None:
        """Other values of this type, in place of a whole one."""
        if kind == "bool":
            self.add(4, role, node, f"!({text_of(node)})", "true", "false")
        elif kind in _WHOLE:
            self.add(4, role, node, "0", "1", "-1", *self.named(kind, scope))

    def named(self, kind: str, scope: Scope) -> list[str]:
        return [name for name in reversed(scope) if scope[name] == kind][:_MOST_NAMES]

    def expression(self, node: Node, scope: Scope, role: PlaceKind, target: str) -> None:
        """`target` is the type that the whole expression is to have, where that is known."""
        if _UNENTERED.fullmatch(node.type) or node.type == "comment":
            return
        kind, text, parent = self.type_of(node, scope), text_of(node), node.parent
        assert parent
        if node.type in ("binary_expression", "assignment_expression", "update_expression"):
            self.operator(node, scope, role, target)
            role = "comparison" if _sign(node).type in _COMPARISONS else role
            if node.type == "assignment_expression":
                target = self.type_of(_field(node, "left"), scope)
        else:
            for place, new, usual in mutator.changes_of(node):
                if usual != "bound":
                    own = role if role in ("index", "bound") else usual
                    self.add(1, own if usual == "constant" else usual, place, new)
        is_value = self.is_value(node, parent)
        if node.type == "identifier" and kind:
            is_target = (
                parent.type in ("assignment_expression", "update_expression") and not is_value
            )
            if is_value or not is_target or _sign(parent).type != "=":
                self.add(4 if is_target else 2, "variable", node, *self.named(kind, scope))
        is_part = parent.type == "parenthesized_expression" or _sign(parent).type in ("+", "-")
        if kind in _WHOLE and is_value and not (is_part or re.fullmatch(r"-?\d+", text)):
            shifted = (f"({text} {sign} 1)" for sign in "+-")
            self.add(2 if role == "index" else 3, role, node, *shifted)
        if node.type == "string_literal":
            pairs = ((old, new) for old, new in self.clues.misspelt if old and old in text[1:-1])
            self.add(2, "text", node, *(f'"{text[1:-1].replace(*pair)}"' for pair in pairs))
        args = _arguments(node)
        for one, other in pairwise(args):
            if self.type_of(one, scope) == self.type_of(other, scope) != "":
                self.swap(node, one, other)
        name = _field(node, "name", "field", "function")
        for child in node.named_children:
            if child == name and child.type != "field_expression":
                continue
            is_index = node.type in _INDEXED and child != node.named_children[0]
            inner = "" if is_index or node.type in _CALLS else target
            self.expression(child, scope, "index" if is_index else role, inner)

    def is_value(self, node: Node, parent: Node) -> bool:
        """Whether it is only read, so that a sum may stand in its place."""
        if parent.type in ("update_expression", "pointer_expression", "expression_statement"):
            return False
        if node == parent.child_by_field_name("function"):
            return False
        if parent.type == "for_statement":
            return node == parent.child_by_field_name("condition")
        if parent.type == "assignment_expression":
            return node != parent.child_by_field_name("left")
        if parent.type == "argument_list" and parent.parent and not self.is_strict:
            name = text_of(mutator.name_of(parent.parent))
            is_own = name in self.results and not self.takes_references
            return is_own or name in ("printf", "push_back", "push", "at", "substr", "abs")
        return _sign(parent).type != ">>" or self.is_strict

    def operator(self, node: Node, scope: Scope, role: PlaceKind, target: str) -> None:
        sign, left, right = _sign(node), _field(node, "left"), _field(node, "right")
        types = {self.type_of(side, scope) for side in (left, right)}
        word, are_numbers = sign.type, types <= {*_NUMBERS}
        if not (left and right):
            self.add(1, "operator", sign, *(["--", "++"] if self.type_of(node, scope) else []))
        elif word in ("&&", "||"):
            self.add(1, "condition", sign, "&&", "||")
            self.add(3, "condition", node, text_of(left), text_of(right))
        elif word in _COMPARISONS:
            is_ordered = word[0] in "<>" or (types & {*_NUMBERS} and "bool" not in types)
            others = [*_COMPARISONS[: 6 if are_numbers or word[0] in "=!" else 4]]
            for other in others if is_ordered else ("==", "!="):
                self.add(
                    1 if other[0] == word[0] or other[-1] == word[-1] else 2,
                    "comparison",
                    sign,
                    other,
                )
            if self.is_strict and "string" in types:
                equal = f"java.util.Objects.equals({text_of(left)}, {text_of(right)})"
                self.add(1, "comparison", node, "!" * (word == "!=") + equal)
        elif node.type == "assignment_expression":
            others = [f"{each}=" for each in _ARITHMETIC.get(word[:-1], "+") if each != "%"]
            is_read = not (self.is_strict and word == "=" and text_of(left) in self.unset)
            if are_numbers and is_read and (word != "=" or "this" not in text_of(left)):
                self.add(2 if word == "=" else 1, "operator", sign, *others)
                self.add(2, "assignment", sign, *["="] * (len(types) == 1 or not self.is_strict))
            if word == "=":
                self.others(right, self.type_of(left, scope), scope, "value")
        elif are_numbers and word in _ARITHMETIC:
            others = [each for each in _ARITHMETIC[word] if each != "%" or "double" not in types]
            self.add(1, "operator", sign, *others)
            whole = self.type_of(node, scope)
            sides = (text_of(each) for each in (left, right) if self.type_of(each, scope) == whole)
            self.add(2 if text_of(right).isdigit() else 4, role, node, *sides)
            if word in "-/%" and "binary" not in left.type + right.type:
                self.swap(node, left, right)
            if word == "/" and target == "double" and whole != "double":
                self.add(2, "operator", left, f"1.0 * {text_of(left)}")
            if word == "*" and target == "long" and whole == "int":
                self.add(
                    2, "operator", left, f"{'1L' if self.is_strict else '1LL'} * {text_of(left)}"
                )

    def swap(self, node: Node, one: Node, other: Node) -> None:
        data, base = node.text or b"", node.start_byte
        a, b, c, d = (at - base for at in (*one.byte_range, *other.byte_range))
        self.add(
            3, "order", node, (data[:a] + data[c:d] + data[b:c] + data[a:b] + data[d:]).decode()
        )


def _item(kind: str) -> str:
    return "char" if kind == "string" else kind[:-2] if kind.endswith(("[]", "<>")) else ""


def _arguments(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments") if call.type in _CALLS else None
    return listed.named_children if listed else []


def _ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)
