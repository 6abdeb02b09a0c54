"""Build and run a C submission, where that differs from C++."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from judge.languages import protocol
from judge.languages.c import glue, starter
from judge.languages.c.compiler import HARNESS, Compiler
from judge.languages.c.headings import Heading, headings
from judge.languages.cpp import builder
from judge.languages.cpp.builder import Options
from judge.languages.cpp.glue import Target
from judge.languages.cpp.program import CppProgram
from judge.languages.model import Call, Code, Source, Task, Unusable
from judge.languages.program import Program
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.values import NODES, classes_in

_READINGS = (
    Options(("-std=gnu17",)),
    # A gcc before 13 knows most of C23, but not yet its new keywords.
    Options(("-std=gnu2x", "-include", str(HARNESS / "c23.h"))),
    # Without the names of POSIX, such as `getline`; and a plain `inline` function exists.
    Options(("-std=c99", "-fgnu89-inline"), last_resort=True),
)


def build(code: Code, task: Task, sandbox: Sandbox, resources: ExitStack) -> Program:
    for function in () if task.runs_main else task.functions:
        if kind := next(filter(glue.beyond_c, function.types), None):
            raise Unusable(Note("beyond_c", {"function": function.name, "type": str(kind)}))
    return _CProgram(code, task, Compiler(sandbox), resources)


class _Attempt(builder.Attempt):
    _headings: dict[str, Heading]
    _text: str

    @staticmethod
    def options_to_try(code: Code, task: Task) -> Iterator[Options]:
        return (options._replace(common_names=task.common_names) for options in _READINGS)

    def build(self, output: Path) -> builder.Built:
        built = super().build(output)
        if not self._mode.sanitized:
            return built
        # Only an optimiser sees that a loop reads an unset variable. For C++ that takes too long.
        self._mode = builder.Mode(("-O1", "-fno-inline", "-Wuninitialized"))
        self._check(self._options, 0, self._code.main)
        return built._replace(warnings=self._warnings)

    def _headers(self, options: Options, glued: bool) -> tuple[list[object], str]:
        before = ""
        if options.common_names:
            text = "\n".join(source.text for source in self._sources)
            kinds = classes_in(kind for each in self._task.functions for kind in each.types)
            nodes = [kind for kind in kinds if kind.name in NODES]
            before = starter.COMMON_INCLUDES + starter.missing_structs(nodes, text)
        return ["-iquote", HARNESS], before

    def _find_targets(self, sources: Sequence[Source]) -> list[Target]:
        self._text = "\n".join(source.text for source in sources)
        self._headings = {k: v for source in sources for k, v in headings(source.text).items()}
        names = (function.name for function in self._task.functions)
        return [Target(name, (), False) for name in names if name in self._headings]

    def _glue(self, targets: Sequence[Target]) -> str:
        chosen = {target.function: self._headings[target.function] for target in targets}
        return glue.glue(self._task.functions, chosen, self._text)


class _CProgram(CppProgram):
    attempt = _Attempt

    def encode_step(self, step: Call, nonce: int, more: bool) -> bytes:
        number = [*self._functions].index(step.function)
        kinds = [kind for _name, kind in self._functions[step.function].params]
        details = [
            number,
            *map(glue.shape, step.args, kinds),
            *map(protocol.as_sent, step.args, kinds),
        ]
        body = protocol.step_tokens("call", nonce, more, details)
        return b"%d\n%s" % (len(body), body)
