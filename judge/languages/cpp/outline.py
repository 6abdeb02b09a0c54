"""What a C++ file defines and includes, read by tree-sitter: no compiler, and broken code too."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from judge.languages.cpp.preprocessor import Directives

if TYPE_CHECKING:
    from tree_sitter import Node

_BRACE = re.compile(r"(?P<body>(?:\)|=|\bconst|\bnoexcept|\boverride)\s*)?\{|\}")
_BEFORE_BRACE = re.compile(r"([^;{}]*)(\{?)")
_FIRST_CALL = re.compile(r"[^(=]*?\b(?:(\w+)::)?(\w+)\s*\(")
_STATEMENTS = {"if", "for", "while", "switch", "catch", "constexpr"}
_CLASSES = {"class_specifier", "struct_specifier"}
_METHODS = {"field_declaration", "function_definition", "template_declaration"}
_TYPE_PARAMETER = re.compile(r"\b(?:class|typename)\s+(\w+)\s*[,>]")
_MOST_SCOPES = 8
# The parser runs outside the sandbox, and some nonsense costs it quadratic time or a deep stack.
_MOST_TOKENS = 8000
_MOST_CPU_SECONDS = 2
_CHUNK_BYTES = 256

Scope = tuple[str, ...] | None


class Definition(NamedTuple):
    """A function with a body."""

    name: str
    scope: Scope
    """The namespaces and classes around it; None where nothing outside can name it."""
    qualifier: tuple[str, ...]
    """`Solution` in `int Solution::f()`."""
    start: int
    """The offset of its head in the file."""
    declaration: str
    """Its head on one line, without the qualifier."""
    type_parameters: tuple[str, ...] = ()
    """Those of a function template that have no default."""


@dataclass
class Outline:
    """What a file holds, in any branch of its conditionals but `#if 0`."""

    includes: list[str]
    opening_includes: list[str]
    """The system headers that it includes before it does anything else."""
    definitions: list[Definition] = field(default_factory=list)
    classes: set[str] = field(default_factory=set)
    namespaces: set[str] = field(default_factory=set)
    private_methods: list[tuple[str, int]] = field(default_factory=list)
    """The name and offset of each that a class declares or defines in its body."""


@lru_cache(8)
def outline(text: str) -> Outline:
    directives = Directives(text)
    found = Outline(directives.includes, directives.opening_includes)
    deadline = time.thread_time() + _MOST_CPU_SECONDS
    for code in map(_without_bodies, directives.variants()):
        root = _parse(code, deadline)
        _collect(root, code, found)
        if root.has_error or code[root.end_byte :].strip():
            known = {definition.name for definition in found.definitions}
            found.definitions += [each for each in _guesses(code) if each.name not in known]
        if time.thread_time() > deadline:
            break
    found.definitions = list(dict.fromkeys(found.definitions))
    return found


def _without_bodies(code: str) -> str:
    """Blank the insides of functions and tables, where macros would mislead the parser.

    If braces do not pair up, a body may run over the next function, so all is kept.
    """
    if code.count("{") != code.count("}"):
        return code
    parts, end, depth = [], 0, 0
    for brace in _BRACE.finditer(code):
        if depth:
            depth += -1 if brace[0] == "}" else 1
            if not depth:
                parts.append(" " * (brace.start() - end))
                end = brace.start()
        elif brace["body"]:
            parts.append(code[end : brace.end()])
            end, depth = brace.end(), 1
    return "".join(parts) + code[end:]


def _parse(code: str, deadline: float) -> Node:
    """Parse as much of the code as the limits allow."""
    import tree_sitter
    import tree_sitter_cpp

    within_limit = re.match(rf"(?:\s*(?:\w+|\S)){{0,{_MOST_TOKENS}}}", code)
    assert within_limit
    # One byte for each character, so that the tree's offsets are the text's.
    data = re.sub(r"[^\0-\x7f]", "_", within_limit[0]).encode()

    def read(offset: int, _: object) -> bytes:
        return data[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))
    return parser.parse(read).root_node


def _collect(root: Node, code: str, found: Outline) -> None:
    """Add the tree's functions, classes and namespaces to `found`."""
    waiting: list[tuple[Node, Scope]] = [(root, ())]
    while waiting:
        node, scope = waiting.pop()
        if node.type == "function_definition" and (definition := _definition(node, scope, code)):
            found.definitions.append(definition)
        if node.type == "field_declaration_list":
            found.private_methods += _private_methods(node, code)
        inside = _enter(node, scope, code, found)
        waiting += [(child, inside) for child in reversed(node.named_children)]


def _private_methods(body: Node, code: str) -> Iterator[tuple[str, int]]:
    public = not (body.parent and body.parent.type == "class_specifier")
    for member in body.named_children:
        head = _FIRST_CALL.match(code, member.start_byte, member.end_byte)
        if member.type == "access_specifier":
            public = code.startswith("public", member.start_byte)
        elif head and member.type in _METHODS and not public:
            yield head[2], member.start_byte


def _enter(node: Node, scope: Scope, code: str, found: Outline) -> Scope:
    """Record a class or namespace, and return the scope inside the node."""
    name = node.child_by_field_name("name")
    names = re.findall(r"\w+", code[name.start_byte : name.end_byte][:200]) if name else []
    if node.type == "namespace_definition":
        found.namespaces.update(names)
    elif node.type in _CLASSES and node.child_by_field_name("body"):
        found.classes.update(names)
        if not names:
            return None
    elif node.type == "template_declaration":
        return None if any(child.type in _CLASSES for child in node.children) else scope
    else:
        # A body with an error in it may have swallowed the functions after it.
        return None if node.type == "compound_statement" and not node.has_error else scope
    return None if scope is None or len(scope) > _MOST_SCOPES else (*scope, *names)


def _definition(function: Node, scope: Scope, code: str) -> Definition | None:
    """None for a function with no plain name, such as an operator."""
    node, body = map(function.child_by_field_name, ("declarator", "body"))
    # Parameters, pointers, references and brackets are wrapped around the name.
    while node and node.type.endswith("_declarator") and node.named_children:
        node = node.child_by_field_name("declarator") or node.named_children[-1]
    if not (node and body):
        return None
    path, of_template = re.subn(r"<.*>\s*(?=::)", "", code[node.start_byte : node.end_byte][:300])
    *qualifier, name = path.replace("::", " ").split() or [""]
    if "operator" in qualifier or not all(map(str.isidentifier, (*qualifier, name))):
        return None
    start = function.start_byte
    head = f"{code[start : node.start_byte]} {name}{code[node.end_byte : body.start_byte]}"
    around = function.parent
    is_template = around is not None and around.type == "template_declaration"
    types = (
        _TYPE_PARAMETER.findall(code[around.start_byte : start]) if around and is_template else []
    )
    scope = None if of_template else scope
    return Definition(name, scope, tuple(qualifier), start, " ".join(head.split()), tuple(types))


def _guesses(code: str) -> Iterator[Definition]:
    """Whatever looks like `name(...) {`, for code that the parser could not follow to its end.

    A file with a typing error must still be placed in its lab, to be told of that error.
    """
    for found in _BEFORE_BRACE.finditer(code):
        head = found[1].lstrip()
        call = found[2] and head.count("(") >= head.count(")") and _FIRST_CALL.match(head)
        if call and call[2] not in _STATEMENTS:
            declaration = " ".join(head.replace(f"{call[1]}::{call[2]}", call[2]).split())
            qualifier = (call[1],) if call[1] else ()
            yield Definition(call[2], (), qualifier, found.end(1) - len(head), declaration)
