"""Build a C++ submission, run steps on it, and find the lines of its errors. C extends this."""

import os
import re
import shutil
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property

from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.languages import failures, protocol, toolchain
from judge.languages.cpp import builder, class_glue, explanation
from judge.languages.cpp.compiler import EXECUTABLE, LIMITS, Compiler
from judge.languages.cpp.types import letters
from judge.languages.failures import Failure
from judge.languages.model import Call, Code, Demands, Outcome, RunMain, Source, Step, Task
from judge.languages.program import Program
from judge.languages.protocol import Error
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import MB, Access, Executable, Limits
from judge.sandbox.process import Process

_KNOWN_GOOD = Source("good", "#include <limits.h>\n#include <stdio.h>\nint main() {}\n")
_PROGRAM_STACK_MB = 64
_FUNCTION_STACK_MB = 16
"""Twice what Linux gives at home. An endless recursion has to fill it on each of many inputs."""
_MOST_LOOKUPS = 30
_MISSING_RETURN, _LEAK = "missing return", "memory leak"
"""As the harness names them."""
_ADDRESSES = re.compile(r"(?:[0-9a-f]{1,16} ){1,64}")
_CHANGES_PROCESS = re.compile(
    r"\b(?:rdbuf|pubsetbuf|imbue|locale|setlocale|iword|pword|register_callback|setv?buf|freopen"
    r"|fopen|fclose|open|close|dup2?|setenv|putenv|chdir|signal|sigaction|alarm|setitimer"
    r"|setrlimit|fesetround|set_new_handler|mmap|sbrk|s?[dlm]?rand48|strtok|ungetc|putback)\s*\("
)
"""Calls that change the process itself, which loading the code afresh does not undo."""


def build(code: Code, task: Task, sandbox: Sandbox, resources: ExitStack) -> Program:
    return CppProgram(code, task, Compiler(sandbox), resources)


class CppProgram(Program):
    """It is built again when it first runs out of time, and once more to explain a failure."""

    attempt = builder.Attempt
    # A stray pointer can change anything, and the harm may show only on a later input.
    doubted_verdicts = ("wrong_answer", "runtime_error", "memory_limit", "output_limit")

    def __init__(
        self,
        code: Code,
        task: Task,
        tools: Compiler,
        resources: ExitStack,
        mode: builder.Mode = builder.QUICK,
        options: builder.Options | None = None,
    ) -> None:
        # A compiler that is not the system's keeps its libraries beside itself.
        access = Access(read=tools.libraries, execute=(str(tools.harness),))
        super().__init__(code, task, resources.enter_context(tools.sandbox.box(access)))
        self._tools, self._resources, self._mode = tools, resources, mode
        self._binary = self.box.files / f"labjudge-program{EXECUTABLE}"
        self._lines: dict[str, str] = {}
        self._lookups = 0
        try:
            self._built = builder.build(
                self.attempt, tools, code, task, self._binary, mode, options
            )
        except builder.Rejected:
            if not options:
                self._check_compiler()
            raise
        host = tools.harness / f"host{EXECUTABLE}"
        for file in (self._binary, host):
            if not os.access(file, os.X_OK):
                raise JudgeFault("system", {"detail": f"{file.parent}: noexec"})
        if self._built.allowed:
            self.notes.append(Note("allowance", {"names": ", ".join(self._built.allowed)}))
        if self._built.options == builder.WITH_MISSING_HEADERS:
            self.notes.append(Note("include_missing"))
        argv: tuple[object, ...] = (self._binary,)
        if not task.runs_main:
            once = any(
                _CHANGES_PROCESS.search(source.text) for source in (code.main, *code.helpers)
            )
            argv = (self._binary if mode.sanitized else host, *argv, "once" if once else "again")
        stack_mb = _PROGRAM_STACK_MB if task.runs_main else _FUNCTION_STACK_MB
        stack = min(stack_mb * MB, task.limits.memory_mb * MB // 2)
        environment = {"LABJUDGE_STACK_BYTES": str(stack)}
        self._command = Executable(tuple(map(str, argv)), environment, mode.sanitized)

    def _check_compiler(self) -> None:
        """Raise JudgeFault unless good code builds: only then is a failure the student's."""
        code = Code(self.code.language, _KNOWN_GOOD)
        task = replace(self.task, common_names=False, demands=Demands())
        try:
            builder.build(self.attempt, self._tools, code, task, self._binary)
        except builder.Rejected as rejected:
            raise toolchain.fault(self._tools.tool.command, rejected.result) from None

    def start(self, main: RunMain | None, nonce: int) -> Process:
        seed = {"LABJUDGE_SEED": str(nonce % 0xFFFF_FFFB)} if main else {}
        command = replace(self._command, environment=self._command.environment | seed)
        return self.launch(command, self.task.limits, main)

    def encode_step(self, step: Call, nonce: int, more: bool) -> bytes:
        if operations := self.task.operations(step):
            details = class_glue.step_details(operations)
        else:
            kinds = self._functions[step.function].types[1:]
            details = [[*self._functions].index(step.function), "".join(map(letters, kinds))]
            details += map(protocol.as_sent, step.args, kinds)
        body = protocol.step_tokens("call", nonce, more, details)
        return b"%d\n%s" % (len(body), body)

    def run(self, steps: Sequence[Step], limits: Limits, nonce: int = 0) -> list[Outcome]:
        outcomes = super().run(steps, limits, nonce)
        problem = outcomes[-1].problem if outcomes else None
        if problem and problem.code == "cpu_limit" and self._optimise():
            outcomes = super().run(steps, limits, nonce)
        # Each of these ends the process, so only a list's last step can be excused for one.
        ended = steps and len(outcomes) == len(steps)
        if ended and (self._gave_nothing(steps[-1], outcomes[-1]) or self._no_leak(outcomes[-1])):
            outcomes[-1] = replace(outcomes[-1], failure=None, problem=None)
        return outcomes

    def _optimise(self) -> bool:
        """Put an optimised build in the place of the first. False if that is not new."""
        if self._mode is not builder.QUICK:
            return False
        self._mode = builder.OPTIMISED
        self.restart()
        arguments = (self._tools, self.code, self.task, self._binary, self._mode)
        try:
            self._built = builder.build(self.attempt, *arguments, self._built.options)
        except builder.Rejected:
            return False
        self._lines.clear()
        return True

    def explain(
        self, steps: Sequence[Step], outcome: Outcome, right: Collection[str]
    ) -> list[Note]:
        if not explanation.is_unexplained(outcome) or not self._sanitized:
            return []
        again, built = self._sanitized, self._sanitized._built
        try:
            found = again.run(steps, explanation.limits_for(outcome, self.task.limits))[-1]
        finally:
            again.restart()
        ignored = () if self.task.runs_main else (*right, "labjudge_main")
        return explanation.notes(found.problem, built.warnings, built.places, ignored)

    @cached_property
    def _sanitized(self) -> "CppProgram | None":
        """None where the compiler has no sanitizers, as on Windows."""
        with suppress(builder.Rejected):
            how = (builder.SANITIZED, self._built.options)
            return type(self)(self.code, self.task, self._tools, self._resources, *how)
        return None

    def built_alike(self, code: Code, task: Task, resources: ExitStack) -> "CppProgram":
        """Other code, read as this was. Its errors get no line, and its slow runs no optimiser."""
        mode = builder.Mode(*builder.QUICK)
        alike = type(self)(code, task, self._tools, resources, mode, self._built.options)
        alike._lookups = _MOST_LOOKUPS
        return alike

    def _no_leak(self, outcome: Outcome) -> bool:
        """Whether all that was not freed is inside containers, as it is after a call of `exit`."""
        problem = outcome.problem
        return bool(problem and problem.code == "leak" and not problem.params and self._lines)

    def _gave_nothing(self, step: Step, outcome: Outcome) -> bool:
        """Whether the called function ended without a return, and so answers nothing, as in Python.

        One that has effects was cut short instead, and where None is an answer it has given none.
        """
        params = outcome.problem.params if outcome.problem else {}
        if not isinstance(step, Call) or params.get("type") != _MISSING_RETURN:
            return False
        own = re.search(rf"\b{step.function}\s*\(", params.get("source", ""))
        function = self._functions[step.function]
        return bool(own) and not (
            function.may_print or function.watched or function.returns.may_be_none
        )

    def _explain_error(self, function: str, error: Error) -> Failure:
        defined = {target.function for target in self._built.targets}
        if error.kind == "signature" and function not in defined:
            return super()._explain_error(function, Error("missing_function"))
        path, _, calls = error.file.partition("\n")
        file, line, calls = self._built.places.name(path), error.line, calls or path
        traced = _ADDRESSES.fullmatch(calls) and error.kind not in ("signature", "narrow_argument")
        if traced and not file:
            file, line = self._look_up(calls.split())
        if error.type == _LEAK:
            return "runtime_error", Note("leak", failures.locate(self.code, file, line))
        if error.kind == "null":
            place = failures.locate(self.code, file, line)
            return "runtime_error", Note("error_null", {"signal": "SIGSEGV"} | place)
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
                with box.start(
                    Executable((tool, "-a", "-i", "-e", str(copy), *new)), LIMITS, b""
                ) as process:
                    said = process.finish(LIMITS).stdout.decode(errors="replace")
            # After an address come its own line, and those into which it was inlined.
            self._lines.update(zip(new, re.split(r"(?m)^0x\w+$", said)[1:], strict=False))
        places = "".join(self._lines.get(each, "") for each in addresses)
        return self._built.places.first(places.splitlines())
