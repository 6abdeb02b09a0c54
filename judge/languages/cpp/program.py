"""Build a C++ submission, run steps on it, and find the lines of its errors."""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.languages import failures, protocol, toolchain
from judge.languages.cpp import builder
from judge.languages.cpp.compiler import EXECUTABLE, LIMITS, Compiler
from judge.languages.failures import Failure
from judge.languages.model import Call, Code, Outcome, Source, Step, Task
from judge.languages.program import Program
from judge.languages.protocol import Error
from judge.notes import Note
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import MB, Access, Executable, Limits
from judge.sandbox.process import Process
from judge.values import Type

_KNOWN_GOOD = Code("cpp", Source("good.cpp", "#include <climits>\n#include <new>\nint main() {}\n"))
_PROGRAM_STACK_MB = 64
_FUNCTION_STACK_MB = 16
"""Twice what Linux gives at home. An endless recursion has to fill it on each of many inputs."""
_MOST_LOOKUPS = 30
_MISSING_RETURN = "missing return"
"""As faults.cpp names it."""
_ADDRESSES = re.compile(r"(?:[0-9a-f]{1,16} ){1,64}")
_CHANGES_PROCESS = re.compile(
    r"\b(?:rdbuf|pubsetbuf|imbue|locale|setlocale|iword|pword|register_callback|setv?buf|freopen"
    r"|fopen|fclose|open|close|dup2?|setenv|putenv|chdir|signal|sigaction|alarm|setitimer"
    r"|setrlimit|fesetround|set_new_handler|mmap|sbrk|s?[dlm]?rand48|strtok|ungetc|putback)\s*\("
)
"""Calls that change the process itself, which loading the code afresh does not undo."""


def build(code: Code, task: Task, sandbox: Sandbox, resources: ExitStack) -> Program:
    tools = Compiler(sandbox)
    # A compiler that is not the system's keeps its libraries beside itself.
    access = Access(read=tools.libraries, execute=(str(tools.harness),))
    box = resources.enter_context(sandbox.box(access))
    binary = box.files / f"labjudge-program{EXECUTABLE}"
    try:
        built = builder.build(tools, code, task, binary)
    except builder.Rejected:
        _check_compiler(tools, task, binary)
        raise
    for file in (binary, tools.harness / f"host{EXECUTABLE}"):
        if not os.access(file, os.X_OK):
            raise JudgeFault("system", {"detail": f"{file.parent}: noexec"})
    return _CppProgram(code, task, box, tools, binary, built)


def _check_compiler(tools: Compiler, task: Task, output: Path) -> None:
    """Raise JudgeFault unless good code builds: only then is a failure the student's."""
    try:
        builder.build(tools, _KNOWN_GOOD, replace(task, common_names=False), output)
    except builder.Rejected as rejected:
        raise toolchain.fault("g++", rejected.result) from None


class _CppProgram(Program):
    def __init__(
        self, code: Code, task: Task, box: Box, tools: Compiler, binary: Path, built: builder.Built
    ) -> None:
        super().__init__(code, task, box)
        self._tools, self._binary, self._built = tools, binary, built
        self._lines: dict[str, str] = {}
        self._lookups = 0
        argv: tuple[object, ...] = (binary,)
        if not task.runs_main:
            once = any(
                _CHANGES_PROCESS.search(source.text) for source in (code.main, *code.helpers)
            )
            argv = (tools.harness / f"host{EXECUTABLE}", binary, "once" if once else "again")
        stack_mb = _PROGRAM_STACK_MB if task.runs_main else _FUNCTION_STACK_MB
        stack = min(stack_mb * MB, task.limits.memory_mb * MB // 2)
        self._command = Executable(tuple(map(str, argv)), {"LABJUDGE_STACK_BYTES": str(stack)})

    def start(self, stdin: bytes | None, nonce: int) -> Process:
        return self.box.start(self._command, self.task.limits, stdin)

    def encode_step(self, step: Call, nonce: int, more: bool) -> bytes:
        number = [*self._functions].index(step.function)
        types = "".join(_letters(kind) for _, kind in self._functions[step.function].params)
        body = protocol.step_tokens("call", nonce, more, [number, types, *step.args])
        return b"%d\n%s" % (len(body), body)

    def run(self, steps: Sequence[Step], limits: Limits, nonce: int = 0) -> list[Outcome]:
        outcomes = super().run(steps, limits, nonce)
        # A missing return ends the process, so only a list's last step can be excused for one.
        if steps and len(outcomes) == len(steps) and self._gave_nothing(steps[-1], outcomes[-1]):
            outcomes[-1] = replace(outcomes[-1], failure=None, problem=None)
        return outcomes

    def _gave_nothing(self, step: Step, outcome: Outcome) -> bool:
        """Whether the called function ended without a return, and so answers nothing, as in Python.

        One that may print its answer was cut short instead.
        """
        params = outcome.problem.params if outcome.problem else {}
        if not isinstance(step, Call) or params.get("type") != _MISSING_RETURN:
            return False
        own = re.search(rf"\b{step.function}\s*\(", params.get("source", ""))
        return bool(own) and not self._functions[step.function].may_print

    def _explain_error(self, function: str, error: Error) -> Failure:
        defined = {target.function for target in self._built.targets}
        if error.kind == "signature" and function not in defined:
            return super()._explain_error(function, Error("missing_function"))
        file, line = self._built.places.name(error.file), error.line
        if _ADDRESSES.fullmatch(error.file) and error.kind not in ("signature", "narrow_argument"):
            file, line = self._look_up(error.file.split())
        if re.fullmatch("SIG[A-Z]{3,4}", error.type):
            place = failures.locate(self.code, file, line)
            return "runtime_error", Note("crashed", {"signal": error.type} | place)
        return failures.of_error(replace(error, file=file, line=line), self.code)

    def _look_up(self, addresses: list[str]) -> tuple[str, int]:
        """The student's innermost line among these, where binutils are there to tell."""
        tool = shutil.which("addr2line")
        new = sorted({*addresses} - self._lines.keys())
        if tool and new and self._lookups < _MOST_LOOKUPS:
            self._lookups += 1
            with self._tools.sandbox.box(Access(execute=(tool,))) as box:
                copy = box.write("program", self._binary.read_bytes())
                with box.start(Executable((tool, "-e", str(copy), *new)), LIMITS, b"") as process:
                    lines = process.finish(LIMITS).stdout.decode(errors="replace").splitlines()
            self._lines.update(zip(new, lines, strict=False))
        return self._built.places.first(self._lines.get(each, "") for each in addresses)


def _letters(kind: Type) -> str:
    return kind.name[0] + "".join(map(_letters, kind.of))
