"""C source: its names and starter files."""

from collections.abc import Sequence

from judge.languages.base import Stub
from judge.languages.c import starter
from judge.languages.c.headings import headings
from judge.languages.cpp.language import Cpp
from judge.languages.model import Source
from judge.sandbox.base import Sandbox


class C(Cpp):
    grammar = "tree_sitter_c"
    sample = Source("sample.c", "long long twice(long long n) { return 2 * n; }\n")

    def definitions(self, text: str) -> set[str]:
        return {*headings(text)}

    def functions_starter(self, stem: str, stubs: Sequence[Stub]) -> str:
        return starter.functions(stubs)

    def program_starter(self, stem: str, comment: str) -> str:
        return f"#include <stdio.h>\n\nint main(void) {{\n    /* {comment} */\n    return 0;\n}}\n"

    def build_caches(self, sandbox: Sandbox) -> None:
        return


LANGUAGE = C()
