"""The heading of a student's C function, and which of its parameters stands for what.

C passes an array as a pointer and a length, and gives results back through pointers, so a heading
has more parameters than the bank's function.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from judge.languages.cpp.outline import outline
from judge.languages.cpp.preprocessor import Directives
from judge.languages.model import Signature
from judge.values import Type

LISTS = ("list", "sequence", "set")
"""The types that are arrays in C."""
_QUALIFIER = re.compile(r"\b(?:const|register|volatile|static|extern|inline|_*restrict_*)\b")
_PARAMETER = re.compile(r"(?P<base>[\w\s]*?)(?P<stars>[\s*(]*)\b(?P<name>\w+)\s*(?P<rest>[)\[].*)?")
_OLD_STYLE = re.compile(
    r"(?:^|(?<=[;}]))([\w\s*]{0,80}?)\b(\w+)\s*\(([\w\s,]{1,200})\)\s*((?:\w[^;{}()]{1,200};\s*){1,16})\{"
)
_LENGTH_NAME = re.compile(r"(?i)^[nmrc]\d?$|size|len|count|num|row|col|width|height")
_NUMBER = re.compile(r"(?:\b(?:int|long|short|unsigned|char|double|float|bool)|_t)$")
_COLUMNS, _ROWS = re.compile(r"(?i)col|width|^[cw]$"), re.compile(r"(?i)row|height|^[rh]$")
_MOST_CHOICES = 2000


class Parameter(NamedTuple):
    name: str
    base: str
    """The words of its type, such as `struct node`."""
    depth: int
    """How many stars and brackets it has."""
    variable: str
    """Its declaration as a local variable that can be set."""
    extent: str
    """What is in its first brackets."""

    @property
    def is_named_as_length(self) -> bool:
        return bool(_LENGTH_NAME.search(self.name))


class Heading(NamedTuple):
    result: Parameter
    parameters: tuple[Parameter, ...]

    @property
    def is_void(self) -> bool:
        return self.result.base == "void" and not self.result.depth


class Roles(NamedTuple):
    """Each parameter of a heading is in one of these."""

    arguments: dict[Parameter, int]
    """The bank's parameter that it is."""
    lengths: dict[Parameter, tuple[int, int]]
    """The bank's parameter whose length it is, with 0 for its rows or 1 for its columns."""
    outputs: list[Parameter]


def headings(text: str) -> dict[str, Heading]:
    """Those of the functions that `text` defines, in the style of C89 or the one before it."""
    found = {}
    for definition in outline(text).definitions:
        before, _, inside = definition.declaration.rpartition(")")[0].partition("(")
        parts = [] if inside.strip() in ("", "void") else inside.split(",")
        found[definition.name] = _heading(before, parts)
    if re.search(r";\s*\{", text):
        for before, name, names, types in _OLD_STYLE.findall(next(Directives(text).variants())):
            declared = {each[0]: each[1] for each in _declared(types)}
            parts = [declared.get(each, f"int {each}") for each in re.findall(r"\w+", names)]
            found[name] = _heading(before + name, parts)
    return found


def members(text: str, base: str) -> list[str]:
    """The names of the members of the struct with this tag or typedef, if `text` defines it."""
    name = (base.split() or ["-"])[-1]
    body = r"\{([^{}]{0,2000})\}"
    code = next(Directives(text).variants())
    found = re.search(rf"\bstruct\s+{name}\s*{body}|{body}\s*{name}\s*[;,]", code)
    return [member for member, _ in _declared(found[1] or found[2] or "")] if found else []


def _declared(declarations: str) -> Iterator[tuple[str, str]]:
    """Each name in text like `int a[], n; char *s;`, with a declaration of its own."""
    for statement in filter(str.strip, declarations.split(";")):
        first, *others = statement.split(",")
        for each in (first, *(f"{_parameter(first).base} {other}" for other in others)):
            yield _parameter(each).name, each


def _heading(before: str, parts: Sequence[str]) -> Heading:
    return Heading(_parameter(before), tuple(map(_parameter, parts)))


def _parameter(text: str) -> Parameter:
    text = " ".join(_QUALIFIER.sub("", text[:200]).split())
    found = _PARAMETER.fullmatch(text)
    if not found:
        return Parameter("", "", 0, text, "")
    name, rest, extent = found["name"], found["rest"] or "", ""
    if first := re.match(r"\[([^]]*)\]", rest):
        text, extent = f"{text[: found.start('name')]}(*{name}){rest[first.end() :]}", first[1]
    depth = found["stars"].count("*") + rest.count("[")
    return Parameter(name, found["base"].strip(), depth, text, extent.strip())


def dimensions(kind: Type) -> int:
    return 1 + dimensions(kind.of[0]) if kind.name in LISTS else 0


def roles(heading: Heading, function: Signature) -> Roles | None:
    """The likeliest reading of the parameters, or None if there are too few."""
    given = heading.parameters
    choices = islice(combinations(given, len(function.params)), _MOST_CHOICES)
    best = max(choices, key=lambda each: _fit(each, given, function), default=None)
    if best is None:
        return None
    arguments = {parameter: number for number, parameter in enumerate(best)}
    others = [each for each in given if each not in arguments]
    sizes = [each for each in others if not each.depth or _is_row_lengths(each, arguments)]
    lengths = _lengths(given, arguments, sizes, [kind for _, kind in function.params])
    return Roles(arguments, lengths, [each for each in others if each not in lengths])


def _fit(
    chosen: Sequence[Parameter], given: Sequence[Parameter], function: Signature
) -> tuple[int, int]:
    score = 0
    for parameter, (name, kind) in zip(chosen, function.params, strict=True):
        if parameter.name.lower() == name.lower():
            score += 3
        elif parameter.is_named_as_length or re.search("(?i)out|res|dest", parameter.name):
            score -= 2
        is_number = kind.name in ("bool", "int", "float")
        holds_number = not parameter.depth and bool(_NUMBER.search(parameter.base))
        score -= 5 * (holds_number and dimensions(kind) > 0) + (is_number and not holds_number)
    # Where names do not tell, a length comes straight after its array, and an output comes last.
    return score, sum(given.index(each) * (-1 if each.depth else 1) for each in chosen)


def _is_row_lengths(parameter: Parameter, arguments: dict[Parameter, int]) -> bool:
    """Whether it is like LeetCode's `int* gridColSize`."""
    return any(parameter.name == f"{each.name}ColSize" for each in arguments)


def _lengths(
    given: Sequence[Parameter],
    arguments: dict[Parameter, int],
    sizes: Sequence[Parameter],
    kinds: Sequence[Type],
) -> dict[Parameter, tuple[int, int]]:
    wanted = [(at, axis) for at, kind in enumerate(kinds) for axis in range(dimensions(kind))]
    wanted = [slot for slot in wanted if slot[1] < 2]
    if len(sizes) > len(wanted):
        wanted = sorted(wanted + [(at, 0) for at, kind in enumerate(kinds) if kind.name == "str"])
    found = dict(zip(sizes, wanted, strict=False))
    if len(sizes) != len(wanted):
        found = {}
        for size in sizes:
            # It belongs to the nearest array before it that still lacks a length, else the next.
            place = sum(each in arguments for each in given[: given.index(size)])
            free = [slot for slot in wanted if slot not in found.values()]
            if free:
                found[size] = min(free, key=lambda s: (s[0] >= place, abs(s[0] - place), s[1]))
    for first, second in combinations([*found], 2):
        swapped = _COLUMNS.search(first.name) and _ROWS.search(second.name)
        if swapped and found[first] == (found[second][0], 0):
            found[first], found[second] = found[second], found[first]
    return found
