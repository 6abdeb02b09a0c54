"""Search and repair Java source as text. Every search takes linear time, and no line moves."""

import re
from pathlib import Path

from msgspec.structs import replace

from judge.languages.java.types import class_text
from judge.languages.model import Code, Part, Provided, Source
from judge.languages.registry import language_of
from judge.values import Type

_NAME = r"[\w$\u0e00-\u0e7f]+"  # To `re`, Thai vowel and tone marks are not letters.
_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?(?:"""|\\?\Z)'
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?""",
    re.DOTALL,
)
_METHOD = re.compile(
    r"\b(\w+)\s*\([^(){};]*\)\s*(?:\{|throws\b)"
    r"|\b(?:public|private|protected|static|void|boolean)\b[^(){};=]{0,100}?\b(\w+)\s*\("
)
_STATEMENTS = {"if", "for", "while", "switch", "catch", "try", "synchronized"}
_TYPE = re.compile(rf"\b(?:class|interface|enum|record)\s+({_NAME})")
_PACKAGE = re.compile(r"\s*package\s[^;]*;")
_UNTYPED_MAIN = re.compile(r"\b(?:public|static)\s+(?=main\s*\()")
_COMMON = ("java.util", "java.util.function", "java.util.stream", "java.math", "java.io")
_PAIR = Path(__file__).with_name("supplied") / "Pair.java"


def methods(text: str) -> set[str]:
    return {first or second for first, second in _METHOD.findall(code_only(text))} - _STATEMENTS


def foreign_names(text: str) -> set[str]:
    """The names that `text` uses, less the types that it declares."""
    return set(re.findall(_NAME, code_only(text))) - _types(text)


def needed(code: Code) -> list[Source]:
    """The main file and those with a type that it lacks; not an old copy, or another lab."""
    unused = {s: _types(s.text) for s in code.helpers if language_of(s.name) == code.language}
    sources = [code.main, *(s for s in unused if isinstance(s, Part | Provided))]
    declared = _types(code.main.text).union(*map(unused.pop, sources[1:]))
    for user in sources:
        names = foreign_names(user.text) if unused else set()
        # A class is in the file of its name, rather than in a copy of that.
        for helper in sorted(unused, key=lambda s: (Path(s.name).stem not in names, len(s.name))):
            if (unused[helper] & names) - declared:
                sources.append(helper)
                declared |= unused.pop(helper)
    return sources


def supplied(classes: list[Type], sources: list[Source]) -> list[Source]:
    """The classes of records and nodes that the code names and does not declare."""
    if not classes:
        return []
    own = set().union(*(_types(source.text) for source in sources))
    named = set().union(*(foreign_names(source.text) for source in sources)) - own
    named |= {p.class_name for kind in classes if kind.class_name in named for p in kind.parts()}
    package = _PACKAGE.match(code_only(sources[0].text))
    top = f"{package[0] if package else ''}import java.util.*;\n"
    return [
        Provided(f"{kind.class_name}.java", top + class_text(kind))
        for kind in classes
        if kind.class_name in named - own
    ]


def with_void_main(source: Source) -> Source:
    """Give `void` to a `main` with no return type, unless it is a constructor."""
    found = _UNTYPED_MAIN.search(code_only(source.text))
    if not found or ("main" in _types(source.text) and not found[0].startswith("static")):
        return source
    return _inserted(source, found.end(), "void ")


def with_common_names(sources: list[Source]) -> list[Source]:
    packages, supplied = [*_COMMON], []
    if any("Pair" in foreign_names(source.text) for source in sources):
        packages.append("javafx.util")
        supplied.append(Source("", _PAIR.read_text(encoding="utf-8")))
    imports = "".join(f"import {package}.*;" for package in packages)

    def importing(source: Source) -> Source:
        package = _PACKAGE.match(code_only(source.text))
        return _inserted(source, package.end() if package else 0, imports)

    return [*map(importing, sources), *supplied]


def _inserted(source: Source, at: int, words: str) -> Source:
    return replace(source, text=source.text[:at] + words + source.text[at:])


def _types(text: str) -> set[str]:
    return set(_TYPE.findall(code_only(text)))


def code_only(text: str) -> str:
    """The text with spaces in place of comments and literals."""
    return _NOT_CODE.sub(lambda found: " " * len(found[0]), text)
