"""Build and run a C submission, where that differs from C++."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from judge.languages import protocol
from judge.languages.c import glue, starter
from judge.languages.c.compiler import HARNESS, Compiler
from judge.languages.c.headings import Heading, headings
from judge.languages.cpp import allowances, builder
from judge.languages.cpp.allowances import Allowed
from judge.languages.cpp.builder import Options
from judge.languages.cpp.glue import Target
from judge.languages.cpp.outline import outline
from judge.languages.cpp.program import CppProgram
from judge.languages.model import Call, Code, Source, Task, Unusable
from judge.languages.program import Program
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.values import NODES, classes_in

_C17 = Options(("-std=gnu17",))
_C23 = Options(("-std=gnu2x", "-include", str(HARNESS / "c23.h")))
"""A gcc before 13 knows most of C23, but not yet its new keywords."""
_PLAIN = Options(("-std=c99", "-fgnu89-inline"), last_resort=True)
"""Without the names of POSIX, such as `getline`; and a plain `inline` function exists."""
_INFERRED = re.compile(r"\bauto\s+\w+\s*=")
"""C17 takes `auto x = 1.5` too, but as an int."""
_MATH = re.compile(
    r"(?:math|complex|fenv)\.h|\b(?:a?(?:sin|cos|tan)|sqrt|cbrt|pow|exp|log|hypot|floor|ceil"
    r"|l*round|trunc|fmod|fmax|fmin)\w?\w?\s*\(",
    re.IGNORECASE,
)
"""The math library takes a quarter of the linker's time. A later reading has it in any case."""
_MACROS = {"max": "-Dmax(a,b)=((a)>(b)?(a):(b))", "min": "-Dmin(a,b)=((a)<(b)?(a):(b))"}
"""Visual Studio's stdlib.h has these."""
_FREE_IN_C89 = re.compile(r"\b(restrict|inline)\s*[=;,[(]")
_BARE_RETURN = re.compile(r"\b(return)(?=\s*;)")
_IN_BODY = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,8}'|[{}]|"""
    + _BARE_RETURN.pattern,
    re.DOTALL,
)


def build(code: Code, task: Task, sandbox: Sandbox, resources: ExitStack) -> Program:
    for function in () if task.runs_main else task.functions:
        if kind := next(filter(glue.beyond_c, function.types), None):
            raise Unusable(Note("beyond_c", {"function": function.name, "type": str(kind)}))
    return _CProgram(code, task, Compiler(sandbox), resources)


def _with_status(text: str) -> str:
    """Give a bare `return` in `int main` the status 0, where it would have any that is at hand."""
    found = outline(text).definitions if _BARE_RETURN.search(text) else ()
    main = next((each for each in found if each.name == "main"), None)
    if not main or main.declaration.startswith("void"):
        return text
    depth = 0
    for token in _IN_BODY.finditer(text, main.start):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[0] == "}" and not depth:
            body = text[main.start : token.end()]
            edited = _IN_BODY.sub(lambda each: "return 0" if each[1] else each[0], body)
            return text[: main.start] + edited + text[token.end() :]
    return text


class _Attempt(builder.Attempt):
    _headings: dict[str, Heading]
    _text: str

    @staticmethod
    def allow(code: Code, runs_main: bool) -> Allowed:
        text = _with_status(code.main.text)
        allowed = allowances.allow(replace(code, main=replace(code.main, text=text)), runs_main)
        return allowed._replace(names=allowed.names + ("return;",) * (text != code.main.text))

    @staticmethod
    def options_to_try(code: Code, task: Task) -> Iterator[Options]:
        text = "\n".join(source.text for source in (code.main, *code.helpers))
        plain_program = task.runs_main and not (task.common_names or _MATH.search(text))
        readings = [_C17._replace(libraries=()) if plain_program else _C17, _C23, _PLAIN]
        if _INFERRED.search(text):
            readings.insert(0, _C23._replace(flags=(*_C23.flags, "-Dauto=__auto_type")))
        if words := sorted({*_FREE_IN_C89.findall(text)}):
            renamed = (f"-D{word}=labjudge_{word}" for word in words)
            readings.append(_PLAIN._replace(flags=(*_PLAIN.flags, *renamed)))
        if called := {*re.findall(r"\b(max|min)\s*\(", text)}:
            macros = (_MACROS[name] for name in sorted(called - headings(text).keys()))
            readings.append(Options((*_C17.flags, *macros), last_resort=True))
        return (options._replace(common_names=task.common_names) for options in readings)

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
