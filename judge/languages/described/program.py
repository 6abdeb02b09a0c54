"""Build and run a whole program by its language's description."""

from contextlib import ExitStack
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.languages import failures, toolchain
from judge.languages.described.builder import LIMITS, Builder
from judge.languages.described.description import SHIPPED
from judge.languages.described.errors import ErrorReader
from judge.languages.description import Commands
from judge.languages.model import Call, Code, Outcome, RunMain, Task, Unusable
from judge.languages.program import Program
from judge.languages.protocol import Reply
from judge.languages.registry import LANGUAGES
from judge.notes import Note
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import Limits, ProcessResult
from judge.sandbox.process import Process

_RUNTIME_THREADS = 16
_working: WeakKeyDictionary[Sandbox, set[str]] = WeakKeyDictionary()
"""The commands with which each sandbox has built and run the sample."""


def build(code: Code, task: Task, sandbox: Sandbox, resources: ExitStack) -> Program:
    description = task.described or SHIPPED[code.language]
    assert description.commands
    commands, builder = description.commands, Builder(description, sandbox)
    box = resources.enter_context(sandbox.box(builder.run_access))
    builder.write(code, box)
    if failed := builder.build(code, box):
        _check_tool(commands, builder, sandbox)
        result, folder = failed
        if result.breach:
            raise Unusable(Note("compile_limit"))
        reader = ErrorReader(commands, folder, builder.names(code))
        raise Unusable(failures.of_error(reader.of_build(result.stderr + result.stdout), code)[1])
    if repr(commands) not in _working.get(sandbox, ()):
        _check_tool(commands, builder, sandbox)
    return _DescribedProgram(code, task, box, commands, builder)


def _check_tool(commands: Commands, builder: Builder, sandbox: Sandbox) -> None:
    """Raise JudgeFault unless the sample works: only then is a failure the student's."""
    name, sample = builder.tool.name, builder.sample
    with sandbox.box(builder.run_access) as box:
        builder.write(sample, box)
        if failed := builder.build(sample, box):
            raise toolchain.fault(name, failed[0])
        with box.start(builder.run_command(sample, box, LIMITS, 0), LIMITS, b"21\n") as process:
            result = process.finish(LIMITS)
    if result.breach or result.status:
        raise toolchain.fault(name, result)
    if result.stdout.strip() != b"42":
        raise JudgeFault("sample_wrong", {"tool": name})
    _working.setdefault(sandbox, set()).add(repr(commands))


class _DescribedProgram(Program):
    def __init__(
        self, code: Code, task: Task, box: Box, commands: Commands, builder: Builder
    ) -> None:
        super().__init__(code, task, box)
        self._commands, self._builder = commands, builder
        self._errors = ErrorReader(commands, box.files, builder.names(code))

    def allowance(self, limits: Limits) -> Limits:
        return replace(
            limits,
            cpu_seconds=limits.cpu_seconds + self._commands.extra_seconds,
            memory_mb=limits.memory_mb + self._commands.extra_mb,
            threads=limits.threads + _RUNTIME_THREADS,
        )

    def start(self, main: RunMain | None, nonce: int) -> Process:
        command = self._builder.run_command(self.code, self.box, self.task.limits, nonce)
        return self.launch(command, self.allowance(self.task.limits), main)

    def encode_step(self, step: Call, nonce: int, more: bool) -> bytes:
        raise JudgeFault("programs_only", {"language": LANGUAGES[self.code.language].title})

    def _outcome(
        self, function: str, result: ProcessResult, reply: Reply | None, limits: Limits
    ) -> Outcome:
        """With no harness, the reply is what the program said on stderr as it failed."""
        error = self._errors.of_run(result.stderr) if result.status else None
        return super()._outcome(function, result, Reply(error=error), limits)
