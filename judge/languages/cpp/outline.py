"""What a C++ file defines and includes, by a scan that needs no compiler and takes broken code."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      (?P<skipped>  //(?:\\\n|[^\n])* | /\*.*?(?:\*/|\Z)
                  | ^[ \t]*\#[ \t]*if[ \t]+0\b.*?(?:^[ \t]*\#[ \t]*(?:endif|else|elif)|\Z) )
    | (?P<directive> \#(?:\\\n|(?!/\*)[^\n])* )
    | (?:u8|[uUL])?R"(?P<mark>[^\s()\\]{0,16})\(.*?(?:\)(?P=mark)"|\Z)
    | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'?
    | \d[\w']* | \w+ | :: | \S
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_INCLUDE = re.compile(r'#\s*include\s*(?:"([^"\n]*)"|<([^>\n]*)>)')
_STATEMENTS = {"if", "for", "while", "switch", "catch", "constexpr"}
_DECORATIONS = {"__attribute__", "__declspec", "alignas", "decltype"}
_MOST_SCOPES = 8


class Definition(NamedTuple):
    name: str
    scope: tuple[str, ...] | None
    """The namespaces and classes around it; None where nothing outside can name it."""
    qualifier: tuple[str, ...]
    """`Solution` in `int Solution::f()`."""
    head: tuple[re.Match[str], ...]
    """Its tokens before the body."""
    name_index: int


@dataclass
class Outline:
    definitions: list[Definition] = field(default_factory=list)
    classes: set[str] = field(default_factory=set)
    namespaces: set[str] = field(default_factory=set)
    includes: list[str] = field(default_factory=list)
    opening_includes: list[str] = field(default_factory=list)
    """The system headers that it includes before it does anything else."""


def included(line: str) -> str | None:
    found = _INCLUDE.search(line)
    return (found[1] or found[2]) if found else None


@lru_cache(8)
def outline(text: str) -> Outline:
    found = Outline()
    scope: tuple[str, ...] | None = ()
    head: list[re.Match[str]] = []
    outer = []
    brackets, opening = 0, True
    for token in _TOKEN.finditer(text):
        word = token[0]
        if token["skipped"]:
            continue
        header = included(word) if token["directive"] else None
        opening = opening and bool(header) and "<" in word
        if header:
            found.includes.append(header)
            found.opening_includes += [header] if opening else []
        elif word == "{":
            outer.append((scope, head, brackets))
            scope = None if brackets else _enter(head, scope, found)
            head, brackets = [], 0
        elif word == "}":
            scope, head, brackets = outer.pop() if outer else ((), [], 0)
            head = head if brackets else []
        elif word == ";" and not brackets:
            head = []
        elif not token["directive"]:
            head.append(token)
            brackets = max(0, brackets + (word == "(") - (word == ")"))
    return found


def _enter(
    head: list[re.Match[str]], scope: tuple[str, ...] | None, found: Outline
) -> tuple[str, ...] | None:
    """Record what a brace opens, and return the scope inside it."""
    words = [token[0] for token in head]
    names: list[str] = []
    if (at := _function_name(words)) is not None:
        start = at
        while start >= 2 and words[start - 1] == "::" and words[start - 2].isidentifier():
            start -= 2
        qualifier = tuple(words[start:at:2])
        found.definitions.append(Definition(words[at], scope, qualifier, tuple(head), at))
        return None
    if "namespace" in words:
        names = [word for word in words[words.index("namespace") + 1 :] if word.isidentifier()]
        found.namespaces.update(names)
    elif keys := [i for i, word in enumerate(words[:-1]) if word in ("class", "struct")]:
        names = [words[keys[-1] + 1]]
        found.classes.update(names)
        if "template" in words or not names[0].isidentifier():
            return None
    elif words[:1] != ["extern"]:
        return None
    return None if scope is None or len(scope) > _MOST_SCOPES else (*scope, *names)


def _function_name(words: list[str]) -> int | None:
    for index, word in enumerate(words):
        if word == "=" and "template" not in words[:1]:
            break
        if word == "(" and index and words[index - 1] not in _DECORATIONS:
            name = words[index - 1]
            if name in _STATEMENTS:
                break
            if name.isidentifier():
                return index - 1
    return None
