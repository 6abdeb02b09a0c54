"""Java source: its names and starter files."""

import re
from collections.abc import Sequence

from judge.languages import toolchain
from judge.languages.base import Language, Stub
from judge.languages.description import Tool
from judge.languages.java import sources
from judge.languages.java.types import changeable, class_text, spell
from judge.languages.model import NOT_WRITTEN, Source
from judge.values import classes_in


class Java(Language):
    grammar = "tree_sitter_java"
    sample = Source("Sample.java", "class Sample { static long twice(long n) { return 2 * n; } }\n")

    def definitions(self, text: str) -> set[str]:
        return sources.methods(text)

    def mentions(self, text: str) -> set[str]:
        return sources.foreign_names(text)

    def functions_starter(self, stem: str, stubs: Sequence[Stub]) -> str:
        methods = (
            f"    public static {stub.typed_heading(spell, 'long', changeable)} {{\n"
            f"{stub.commented('        // ')}"
            f'        throw new UnsupportedOperationException("{NOT_WRITTEN}");\n'
            "    }\n"
            for stub in stubs
        )
        classes = classes_in(kind for stub in stubs for kind in stub.function.types)
        return "\n".join([_class(stem, "\n".join(methods)), *map(class_text, classes)])

    def program_starter(self, stem: str, comment: str) -> str:
        return _class(
            stem,
            "    public static void main(String[] args) {\n"
            "        Scanner in = new Scanner(System.in);\n"
            f"        // {comment}\n"
            "    }\n",
        )

    def installed(self, tool: Tool | None) -> str:
        from judge.languages.java.jdk import find_home  # Reading source needs none of that.

        return toolchain.identity(find_home() / "lib" / "modules")

    def file_stem(self, wanted: str) -> str:
        name = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", wanted))
        return name if name.isidentifier() else f"Lab{name}"


def _class(name: str, members: str) -> str:
    return f"import java.util.*;\n\npublic class {name} {{\n{members}}}\n"


LANGUAGE = Java()
