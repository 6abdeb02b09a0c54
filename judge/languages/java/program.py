"""Compile Java in a warm javac, then call the classes through a fresh loader for each input."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from msgspec.structs import replace

from judge.languages import failures, protocol, toolchain
from judge.languages.classes import LONG, Member
from judge.languages.java import sources
from judge.languages.java.classes import method_names
from judge.languages.java.compiler import Compiler, compiler_of
from judge.languages.java.jdk import TRUSTED_LIMITS, Jdk
from judge.languages.model import Call, Code, RunMain, Task, Unusable
from judge.languages.program import Program
from judge.languages.protocol import Error
from judge.languages.registry import BUILT_IN, language_of
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import Executable, Limits
from judge.sandbox.process import Process
from judge.values import Type

_BUNDLE = "labjudge-classes"
_YOUNG_HEAP_MB = 16
"""On top of the lab's memory, so that one array may fill all of that."""
_JVM_MB = 128
_JVM_THREADS = 16
_JVM_SECONDS = 0.3
"""For loading and compiling the parts of the JDK that a program is the first to use."""


def build(code: Code, task: Task, sandbox: Sandbox, resources: ExitStack) -> Program:
    compiler = compiler_of(sandbox)
    classes = _compile(compiler, code, task)
    if isinstance(classes, Error):
        raise Unusable(failures.of_error(classes, code)[1])
    box = resources.enter_context(sandbox.box(compiler.jdk.access))
    box.write(_BUNDLE, classes)
    for helper in code.helpers:
        if language_of(helper.name) not in BUILT_IN:
            box.write(helper.name, helper.text.encode())
    program = _JavaProgram(code, task, box, compiler.jdk)
    if task.runs_main:
        # Later, a JVM that cannot start would look like a program that failed.
        program.start(None, 0).close()
    return program


def _compile(compiler: Compiler, code: Code, task: Task) -> bytes | Error:
    files = sources.needed(code)
    if not task.runs_main:
        files = [*map(sources.with_void_main, files)]
    files += sources.supplied(task.classes_of_values, files)
    if task.common_names:
        classes = compiler.compile(sources.with_common_names(files))
        # A supplied name may clash with one that the student imports.
        if not (isinstance(classes, Error) and "is ambiguous" in classes.message):
            return classes
    return compiler.compile(files)


def allowance(limits: Limits) -> Limits:
    return replace(
        limits,
        cpu_seconds=limits.cpu_seconds + _JVM_SECONDS,
        memory_mb=limits.memory_mb + _YOUNG_HEAP_MB + _JVM_MB,
        threads=limits.threads + _JVM_THREADS,
    )


def heap_flags(limits: Limits) -> tuple[str, ...]:
    heap = f"{limits.memory_mb + _YOUNG_HEAP_MB}m"
    return f"-Xms{heap}", f"-Xmx{heap}", f"-Xmn{_YOUNG_HEAP_MB}m"


class _JavaProgram(Program):
    restarts_quickly = False

    def __init__(self, code: Code, task: Task, box: Box, jdk: Jdk) -> None:
        super().__init__(code, task, box)
        self._jdk = jdk

    def allowance(self, limits: Limits) -> Limits:
        return allowance(limits)

    def start(self, main: RunMain | None, nonce: int) -> Process:
        limits = self.allowance(self.task.limits)
        if main:
            return self.launch(self._command("WholeProgram", nonce), limits, main)
        functions = [
            _bank_type(function.name, [function.returns, *(kind for _, kind in function.params)])
            for function in self.task.functions
        ]
        with ExitStack() as on_failure:
            process = on_failure.enter_context(self.box.start(self._command("StepServer"), limits))
            # This request runs no student code, and takes the cost of the JVM's start.
            result = process.ask(protocol.tokens([functions]), TRUSTED_LIMITS)
            if result.reply is None or result.breach:
                raise toolchain.fault("java", result)
            on_failure.pop_all()
        return process

    def encode_step(self, step: Call, nonce: int, more: bool) -> bytes:
        if self.task.classes and (operations := self.task.operations(step)):
            members = [*map(_member, self.task.classes.members)]
            calls = [
                (number, target, result, *map(protocol.as_sent, args, member.types[1:]))
                for member, number, target, result, args in operations
            ]
            return protocol.step_tokens("calls", nonce, more, [len(calls) > LONG, members, calls])
        number = [*self._functions].index(step.function)
        function = self._functions[step.function]
        args = map(protocol.as_sent, step.args, function.types[1:])
        return protocol.step_tokens("call", nonce, more, [number, *args, [*function.watched]])

    def _command(self, main_class: str, seed: int = 0) -> Executable:
        return self._jdk.command(
            self.box,
            *heap_flags(self.task.limits),
            f"-Dlabjudge.seed={seed % (2**31 - 1)}",
            f"labjudge.{main_class}",
            *(str(self.box.files / _BUNDLE), str(self.box.files)),
        )


def _member(member: Member) -> tuple[Any, ...]:
    """A member as Sequence.java reads it."""
    pairs = zip(member.types, ("", *member.objects), strict=True)
    kinds = [Type("object") if owner else kind for kind, owner in pairs]
    return (
        member.name if member.is_special else member.form,
        " ".join(method_names(member)),
        *(member.makes, member.prints, bool(member.raises), _bank_type("member", kinds)),
    )


def _bank_type(name: str, parts: Sequence[Type]) -> tuple[str, list[Any]]:
    return name, [_bank_type(" ".join((part.name, *part.fields)), part.of) for part in parts]
