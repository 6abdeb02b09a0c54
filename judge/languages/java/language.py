"""Java source: its names and starter files."""

import re
from collections.abc import Sequence

from judge.languages.base import Language, Stub
from judge.languages.java import sources
from judge.languages.model import NOT_WRITTEN, Source
from judge.values import Type

_SCALARS = {"bool": "boolean", "int": "int", "float": "double", "str": "String"}
_BOXED = {"bool": "Boolean", "int": "Integer", "float": "Double", "str": "String"}
_GENERICS = {"list": "List", "tuple": "Map.Entry", "dict": "Map"}


class Java(Language):
    grammar = "tree_sitter_java"
    sample = Source("Sample.java", "class Sample { static long twice(long n) { return 2 * n; } }\n")

    def definitions(self, text: str) -> set[str]:
        return sources.methods(text)

    def mentions(self, text: str) -> set[str]:
        return sources.foreign_names(text)

    def functions_starter(self, stem: str, stubs: Sequence[Stub]) -> str:
        methods = (
            f"    public static {stub.typed_heading(_spell, 'long')} {{\n"
            f"{stub.commented('        // ')}"
            f'        throw new UnsupportedOperationException("{NOT_WRITTEN}");\n'
            "    }\n"
            for stub in stubs
        )
        return _class(stem, "\n".join(methods))

    def program_starter(self, stem: str, comment: str) -> str:
        return _class(
            stem,
            "    public static void main(String[] args) {\n"
            "        Scanner in = new Scanner(System.in);\n"
            f"        // {comment}\n"
            "    }\n",
        )

    def file_stem(self, wanted: str) -> str:
        name = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", wanted))
        return name if name.isidentifier() else f"Lab{name}"


def _class(name: str, members: str) -> str:
    return f"import java.util.*;\n\npublic class {name} {{\n{members}}}\n"


def _spell(kind: Type, boxed: bool = False) -> str:
    if not kind.of:
        return (_BOXED if boxed else _SCALARS)[kind.name]
    if kind.name == "list" and "<" not in (item := _spell(kind.of[0])):
        return f"{item}[]"
    return f"{_GENERICS[kind.name]}<{', '.join(_spell(part, boxed=True) for part in kind.of)}>"


LANGUAGE = Java()
