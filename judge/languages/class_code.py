"""Write a lab's classes, and a sequence of calls, as code. Each language has a subclass."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from typing import Any, ClassVar

from judge.languages.base import Stub
from judge.languages.classes import NOWHERE, Class, Classes, Member, Operation, parts_of
from judge.languages.model import Code
from judge.languages.protocol import Error
from judge.languages.registry import LANGUAGES
from judge.notes import Note
from judge.values import Raised, Type, children

Comments = Callable[[Member], Sequence[str]]
"""Gives the comments for the body of a member in a starter file."""
_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""", re.DOTALL
)
_PARAMETER = re.compile(r"(?s)(.+?[\s*&>\]])\s*\w+\s*((?:\[\w*\])*)\s*(?:=.*)?")
_TYPE_AT_END = re.compile(r"(\w+(?:<[^;(){}]*>)?(?:\s*[\[\]*&])*)\s*(?:\w+::)?\Z")


class ClassCode(ABC):
    """The `CODE` of a folder's `classes.py`. An instance writes one sequence for one submission.

    That is code which can be pasted after the student's. Its comments are just what it prints
    when the classes are right, so it is the same for a reader of any language.
    """

    language: ClassVar[str]
    comment_mark: ClassVar[str] = "//"
    follows_source: ClassVar[bool] = True
    """What it writes depends on how the student has declared things."""

    def __init__(self, classes: Classes, code: Code) -> None:
        self.classes, self.main = classes, code.main
        self.source = text_of(code)
        self.variables: list[str] = []
        """The name of each object, by its number."""
        self._made: Counter[str] = Counter()

    @staticmethod
    @abstractmethod
    def name_of(member: Member) -> str:
        """What this language calls a member."""

    @staticmethod
    @abstractmethod
    def names(text: str) -> set[str]:
        """The classes and members that `text` defines, by a search that works on broken code."""

    @staticmethod
    @abstractmethod
    def slip(member: Member, error: Error, text: str) -> Note | None:
        """The usual mistake in how `text` declares a member, if one explains this call's error."""

    @staticmethod
    @abstractmethod
    def starter(
        stem: str, classes: Sequence[Class], stubs: Sequence[Stub], comments: Comments
    ) -> str:
        """A starter file with these classes and functions, in which each raises `NOT_WRITTEN`."""

    @abstractmethod
    def statement(self, operation: Operation, variable: str) -> str:
        """The call, with its result printed or, if that is an object, kept in `variable`."""

    @abstractmethod
    def printed(self, member: Member, value: Any) -> str | None:
        """What that statement prints for this value, if anything."""

    @abstractmethod
    def caught(self, statement: str, exception: str) -> list[str]:
        """Lines that run a statement, and print the name of the exception that it raises."""

    def program(self, lines: list[str]) -> list[str]:
        return lines

    def comment(self, text: str) -> str:
        # A backslash would join the next line to it in C++, or start an escape in Java.
        text = text if self.comment_mark == "#" else re.sub(r"\\(?=u|\s*$)", "\uff3c", text)
        return f"{self.comment_mark} {text}".rstrip(" ")

    def variable(self, kind: str) -> str:
        """A new name. With its number it is no keyword, and hides no module or type."""
        self._made[kind] += 1
        return f"{kind[0].lower()}{kind[1:]}{self._made[kind]}"

    def arguments(
        self, operation: Operation, literal: Callable[[int, Any, Type], str]
    ) -> list[str]:
        """`literal` writes a plain value, given its position and its type."""
        each = zip(operation.args, operation.member.params, operation.member.objects, strict=True)
        return [
            self.variables[value] if owner else literal(at, value, kind)
            for at, (value, (_name, kind), owner) in enumerate(each)
        ]

    def kept(self, variable: str) -> str:
        """How later calls name the object that is in this variable."""
        return variable

    def class_name(self, name: str) -> str:
        return self.classes.named[name].name_in(self.language)

    def write(self, operations: Sequence[Operation], answers: Sequence[Any]) -> str:
        lines = (
            line for pair in zip(operations, answers, strict=True) for line in self._call(*pair)
        )
        return "\n".join(self.program([*lines]))

    def _call(self, operation: Operation, answer: Any) -> Iterator[str]:
        member = operation.member
        variable = self.variable(member.makes) if member.makes else ""
        lines = [self.statement(operation, variable)]
        self.variables += [self.kept(variable)] if operation.result != NOWHERE else []
        if isinstance(answer, Raised):
            output = [member.raises[answer.name][self.language]]
            lines = self.caught(lines[0], output[0])
        else:
            value, text = parts_of(member, answer)
            own = self.printed(member, value)
            output = (text if own is None else f"{text}{own}\n").splitlines()
        if len(output) == 1:
            lines[-1] += f"  {self.comment(output.pop())}"
        yield from (*lines, *map(self.comment, output))


def class_code(language: str) -> type[ClassCode]:
    found: type[ClassCode] = import_module(f"judge.languages.{language}.classes").CODE
    return found


def class_names(language: str, text: str) -> set[str]:
    """The classes and members that `text` defines, in any language."""
    known = LANGUAGES[language]
    has_none = known.commands or "classes" in known.lacks
    return set() if has_none else class_code(language).names(text)


def text_of(code: Code) -> str:
    return "\n".join(source.text for source in (code.main, *code.helpers))


def without_comments(text: str) -> str:
    """Java or C++ code without its comments and literals."""
    return _NOT_CODE.sub(" ", text)


def own_declarations(code: str, name: str) -> str:
    """A Java or C++ class from its first word on, without what is in its inner braces."""
    head = re.search(rf"\b(?:class|struct|record)\s+{name}\b[^;{{]{{0,400}}{{", code)
    kept, depth = [head[0]] if head else [], 1
    for piece in re.split(r"([{}])", code[head.end() :]) if head else ():
        depth += (piece == "{") - (piece == "}")
        if not depth:
            break
        kept += [piece] * (depth == 1)
    return "".join(kept)


def declared_parameters(code: str, name: str, arity: int) -> list[str]:
    """The types of a method's parameters, where they stand before the names; "" if not found."""
    for found in re.finditer(rf"(?<![\w.]){name}\s*\(([^(){{}};]{{0,400}})\)", code):
        params = [_PARAMETER.fullmatch(each) for each in split_types(found[1])]
        if len(params) == arity and all(params):
            return [f"{each[1].strip()}{each[2]}" for each in params if each]
    return [""] * arity


def declared_type(code: str, name: str) -> str:
    """The end of the type before the first declaration of a method or field; "" if not found."""
    for found in re.finditer(rf"\b{name}\s*[(;=,]", code):
        before = _TYPE_AT_END.search(code[max(0, found.start() - 80) : found.start()])
        if before and before[1] not in ("return", "new", "else"):
            return before[1]
    return ""


def nested(kind: Type, values: list[Any], node: Callable[[Any, list[str]], str], end: str) -> str:
    """A linked list or a tree as one expression. `node` writes one from its value and links."""
    written: dict[int | None, str] = {None: end}
    links: dict[int, Any] = {at: [at + 1] for at in range(len(values))}
    for at, below in reversed((children(values) if kind.name == "tree" else links).items()):
        written[at] = node(values[at], [written.get(each, end) for each in below])
    return written.get(0, end)


def split_types(text: str) -> Iterable[str]:
    """The parts of `Map<A, B> x, int y` between its outer commas."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter == "<") - (letter == ">")
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]


def accessor(verb: str, attribute: str) -> str:
    """`getFirstName` for `first_name`."""
    return verb + "".join(word[:1].upper() + word[1:] for word in attribute.split("_"))
