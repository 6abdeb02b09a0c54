"""C++, through g++ or a clang that answers to that name."""

import os
import re
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.languages.cpp import builder
from judge.languages.cpp.compiler import EXECUTABLE, Compiler, broken
from judge.languages.cpp.outline import outline
from judge.languages.cpp.program import CppProgram
from judge.languages.model import Code, Language, Source, Task
from judge.languages.program import Program
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Access

_SOUND = Code("cpp", Source("sound.cpp", "#include <climits>\n#include <new>\nint main() {}\n"))


class Cpp(Language):
    def definitions(self, text: str) -> set[str]:
        return {found.name for found in outline(text).definitions}

    def mentions(self, text: str) -> set[str]:
        paths = (re.split(r"[/\\]", name) for name in outline(text).includes)
        return {PurePosixPath(parts[-1]).stem for parts in paths}

    def build(self, code: Code, task: Task, sandbox: Sandbox, resources: ExitStack) -> Program:
        tools = Compiler(sandbox)
        # A compiler that is not the system's keeps its libraries beside itself.
        access = Access(read=tools.libraries, execute=(str(tools.harness),))
        box = resources.enter_context(sandbox.box(access))
        binary = box.files / f"labjudge-program{EXECUTABLE}"
        try:
            built = builder.build(tools, code, task, binary)
        except builder.Rejected:
            _prove_compiler(tools, task, binary)
            raise
        for file in (binary, tools.harness / f"host{EXECUTABLE}"):
            if not os.access(file, os.X_OK):
                raise JudgeFault("system", {"detail": f"{file.parent}: noexec"})
        return CppProgram(code, task, box, tools, binary, built)

    def sample(self) -> Source:
        return Source("sample.cpp", "long long twice(long long n) { return 2 * n; }\n")


def _prove_compiler(tools: Compiler, task: Task, output: Path) -> None:
    """A failure is the student's only if sound code builds."""
    try:
        builder.build(tools, _SOUND, replace(task, common_names=False), output)
    except builder.Rejected as rejected:
        raise broken(rejected.turn) from None


LANGUAGE = Cpp()
