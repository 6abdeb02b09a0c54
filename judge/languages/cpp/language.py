"""C++ source: its names and starter files."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from judge.languages.base import Language, Stub
from judge.languages.cpp import types
from judge.languages.cpp.compiler import Compiler
from judge.languages.cpp.outline import outline
from judge.languages.model import NOT_WRITTEN, Source
from judge.languages.registry import is_header
from judge.sandbox.base import Sandbox
from judge.values import Type, classes_in

_HEADERS = ("iostream", "map", "stdexcept", "string", "utility", "vector")
_GUARD = re.compile(r"#\s*(pragma\s+once|ifndef)")


class Cpp(Language):
    grammar = "tree_sitter_cpp"
    sample = Source("sample.cpp", "long long twice(long long n) { return 2 * n; }\n")

    def definitions(self, text: str) -> set[str]:
        return {found.name for found in outline(text).definitions}

    def mentions(self, text: str) -> set[str]:
        return {PurePosixPath(name).stem for name in _included(text)}

    def functions_starter(self, stem: str, stubs: Sequence[Stub]) -> str:
        return starter(stubs)

    def program_starter(self, stem: str, comment: str) -> str:
        return f"{_top()}\nint main() {{\n    // {comment}\n}}\n"

    def with_imports(self, starter: Source, provided: Sequence[Source]) -> str:
        users = [each for each in provided if starter.name in _included(each.text)]
        if any(is_header(each.name) for each in users):  # It may stand inside a class.
            return starter.text
        headers = [each for each in provided if is_header(each.name)]
        had = {name for each in (*users, *headers) for name in _included(each.text)}
        own = (self.definitions(starter.text) | outline(starter.text).classes) - {"main"}
        lines = "".join(
            f'#include "{each.name}"\n'
            for each in headers
            if (PurePosixPath(each.name).name not in had or _GUARD.search(each.text))
            # The starter's own heading or class might differ from the header's.
            and own.isdisjoint(re.findall(r"\w+", each.text))
        )
        return lines + starter.text

    def build_caches(self, sandbox: Sandbox) -> None:
        Compiler(sandbox).precompiled  # noqa: B018 - built on first use


def starter(stubs: Sequence[Stub], more_types: Sequence[Type] = ()) -> str:
    return _top([*(kind for stub in stubs for kind in stub.function.types), *more_types]) + "".join(
        f"\n{stub.typed_heading(types.spell, 'long long', types.changeable)} {{\n"
        f"{stub.commented('    // ')}"
        f'    throw logic_error("{NOT_WRITTEN}");\n'
        "}\n"
        for stub in stubs
    )


def _included(text: str) -> list[str]:
    return [re.split(r"[/\\]", name)[-1] for name in outline(text).includes]


def _top(kinds: Sequence[Type] = ()) -> str:
    names = sorted({*_HEADERS} | types.headers(kinds))
    classes = "".join(f"\n{types.class_text(kind)}" for kind in classes_in(kinds))
    return "".join(f"#include <{name}>\n" for name in names) + "using namespace std;\n" + classes


LANGUAGE = Cpp()
