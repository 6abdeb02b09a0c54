"""Small edits of Java, C and C++ source, whose tree-sitter grammars name their parts alike."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

from judge.languages.model import Mutant

if TYPE_CHECKING:
    from tree_sitter import Node

Kind = Literal["comparison", "operator", "condition", "constant", "bound", "call", "statement"]


class Edit(NamedTuple):
    """Put `replacement` in place of bytes `start` to `end` of a source in UTF-8."""

    line: int
    start: int
    end: int
    replacement: str
    kind: Kind


_COMPARISONS = {
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    ">": (">=", "<"),
    ">=": (">", "<="),
    "==": ("!=", "<=", ">="),
    "!=": ("==", "<", ">"),
}
_ARITHMETIC = {"+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "&": "|", "|": "&", "^": "|"}
_SHIFTS = {"<<": ">>", ">>": "<<"}
_OPERATORS = _ARITHMETIC | _SHIFTS | {"++": "--", "--": "++"}
_OPERATORS |= {f"{one}=": f"{other}=" for one, other in (_ARITHMETIC | _SHIFTS).items()}
_CONNECTIVES = {"&&": "||", "||": "&&"}
_OPPOSITES = {"min": "max", "max": "min", "fmin": "fmax", "fmax": "fmin"}
_OPPOSITES |= {"floor": "ceil", "ceil": "floor"}
_SIZES = ("size", "length", "strlen")
_NUMBERS = ("number_literal", "decimal_integer_literal", "decimal_floating_point_literal")
_DECIMAL = re.compile(r"(-?(?:0|[1-9]\d{0,17}))(\.\d*)?([uUlLfFdD]*)")
_DROPPABLE = ("expression_statement", "break_statement", "continue_statement", "if_statement")
_DECLARES = re.compile(
    r"preproc_(?:include|call)|\w*annotation|attribute\w*|template_argument_list|static_assert\w*"
)
_STREAM = re.compile(r"(?:std::)?(?:w?c(?:in|out|err|log)|\w*ss|\w*(?:in|out|stream))\b")


def parse(text: str, grammar: str) -> Node:
    import tree_sitter

    parser = tree_sitter.Parser(tree_sitter.Language(import_module(grammar).language()))
    return parser.parse(text.encode()).root_node


def edits(text: str, grammar: str) -> Iterator[Edit]:
    """Each edit, in the order of the text. `grammar` is a module, such as `tree_sitter_c`.

    No edit moves a line. The types are not known, so some edits do not compile.
    """
    waiting = [parse(text, grammar)]
    while waiting:
        if _DECLARES.fullmatch((node := waiting.pop()).type):
            continue
        for place, replacement, kind in changes_of(node):
            replacement += "\n" * (text_of(place).count("\n") - replacement.count("\n"))
            line = place.start_point[0] + 1
            yield Edit(line, place.start_byte, place.end_byte, replacement, kind)
        # An array's size is room to spare, and too little room has no one right outcome.
        skipped = node.child_by_field_name("size") if node.type == "array_declarator" else None
        waiting += (child for child in reversed(node.named_children) if child != skipped)


def apply(text: str, *chosen: Edit) -> str:
    """The text after these edits, which must not overlap."""
    data = text.encode()
    for edit in sorted(chosen, key=lambda each: -each.start):
        data = data[: edit.start] + edit.replacement.encode() + data[edit.end :]
    return data.decode()


def mutants(text: str, grammar: str) -> list[Mutant]:
    made: dict[str, Mutant] = {}
    for edit in edits(text, grammar):
        changed = apply(text, edit)
        before, after = (each.split("\n")[edit.line - 1].strip() for each in (text, changed))
        made.setdefault(changed, Mutant(edit.line, before, after, changed))
    return list(made.values())


def changes_of(node: Node) -> Iterator[tuple[Node, str, Kind]]:
    text = text_of(node)
    if node.type in ("binary_expression", "assignment_expression", "update_expression"):
        yield from _operator_changes(node)
    elif node.type == "unary_expression" and text[0] in "!-":
        yield node.children[0], " ", "condition" if text[0] == "!" else "operator"
    elif node.type in ("true", "false"):
        yield node, "false" if node.type == "true" else "true", "constant"
    elif node.type in _NUMBERS and (number := _DECIMAL.fullmatch(text)):
        for other in (int(number[1]) + 1, int(number[1]) - 1):
            written = f"{other}{number[2] or ''}{number[3]}"
            yield node, f"({written})" if other < 0 else written, "constant"
    elif node.type in ("call_expression", "method_invocation", "field_access"):
        name = name_of(node)
        if text_of(name) in _SIZES:
            yield from ((node, f"({text} {step} 1)", "bound") for step in "+-")
        elif text_of(name) in _OPPOSITES and node.type != "field_access":
            yield name, _OPPOSITES[text_of(name)], "call"
    elif node.type in _DROPPABLE and text != ";":
        yield node, ";", "statement"


def _operator_changes(node: Node) -> Iterator[tuple[Node, str, Kind]]:
    operator = next((child for child in node.children if not child.is_named), node)
    sign = operator.type
    for other in _COMPARISONS.get(sign, ()):
        yield operator, other, "comparison"
    if sign in _CONNECTIVES:
        yield operator, _CONNECTIVES[sign], "condition"
        sides = (node.child_by_field_name(side) for side in ("left", "right"))
        yield from ((node, text_of(side), "condition") for side in sides if side)
    elif sign in _OPERATORS and not (sign in _SHIFTS and _STREAM.match(text_of(node))):
        yield operator, _OPERATORS[sign], "operator"


def name_of(node: Node) -> Node:
    """The last word of what is called or read: `max` of `std::max(a, b)`."""
    fields = (node.child_by_field_name(field) for field in ("function", "name", "field"))
    inner = next(filter(None, fields), None)
    return name_of(inner) if inner else node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
