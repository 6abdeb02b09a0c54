"""Compile and link one submission: with the quickest options first, then slower ones."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.languages.class_code import text_of
from judge.languages.cpp import (
    allowances,
    class_glue,
    compiler,
    diagnostics,
    glue,
    preprocessor,
    types,
    units,
)
from judge.languages.cpp.compiler import HARNESS, STANDARD, Compiler
from judge.languages.cpp.outline import outline
from judge.languages.model import Code, Source, Task, Unusable
from judge.notes import Note
from judge.sandbox.base import Box
from judge.sandbox.model import ProcessResult

_WHOLE_LIBRARY = "bits/stdc++.h"
_NEWER_STANDARD = "-std=gnu++2a"


class Mode(NamedTuple):
    """What a build is for."""

    flags: tuple[str, ...]
    precompiled: bool = True
    """The precompiled header suits it."""
    sanitized: bool = False


QUICK = Mode(("-O0", "-w"))
"""The first build. An optimiser would take most of its time."""
OPTIMISED = Mode(
    (
        *("-O2", "-w", "-U_FORTIFY_SOURCE"),
        # With these, code means what it did in the first build. A recursion still fills the stack.
        *("-fwrapv", "-fno-strict-aliasing", "-fno-delete-null-pointer-checks"),
        *("-fno-optimize-sibling-calls", "-ffp-contract=off"),
    ),
    precompiled=False,
)
"""For code that has run out of time."""
SANITIZED = Mode(
    (
        "-fsanitize=address,bounds,signed-integer-overflow,shift-exponent",
        *("-O0", "-Wall", "-Wempty-body"),
        "-U__SANITIZE_ADDRESS__",  # The precompiled header was made without it.
    ),
    sanitized=True,
)
"""For explaining a failure. It is always one executable, as the sanitizer must be loaded first."""


class Options(NamedTuple):
    """One way to read the code."""

    flags: tuple[str, ...] = (STANDARD,)
    precompiled: bool = False
    common_names: bool = False
    last_resort: bool = False
    """What the compiler says under these is never shown."""
    libraries: tuple[str, ...] = ("-lm",)


WITH_MISSING_HEADERS = Options(precompiled=True, last_resort=True)
"""On macOS and in Visual Studio, `<iostream>` brings in much else of the library."""


class Rejected(Unusable):
    """The compiler or linker refused the code."""

    def __init__(self, problem: Note, result: ProcessResult) -> None:
        super().__init__(problem)
        self.result = result


class Built(NamedTuple):
    targets: list[glue.Target]
    places: diagnostics.Places
    options: Options
    allowed: tuple[str, ...]
    """What only some other compiler would have taken."""
    warnings: str


def build(
    kind: type["Attempt"],
    tools: Compiler,
    code: Code,
    task: Task,
    output: Path,
    mode: Mode = QUICK,
    known: Options | None = None,
) -> Built:
    """Write the program, or for a function lab the library, to `output`. Raises Rejected."""
    rejections: list[Rejected] = []
    seconds = compiler.LIMITS.cpu_seconds
    for options in [known] if known else kind.options_to_try(code, task):
        read: tuple[Path, ...] = (tools.precompiled,) if options.precompiled else ()
        read += (tools.sequences,) if task.classes else ()
        with tools.sandbox.box(tools.access(tools.harness, *read)) as box:
            attempt = kind(tools, box, code, task, options, mode, seconds)
            try:
                built = attempt.build(output)
            except Rejected as rejected:
                if rejected.problem.code == "compile_limit":
                    raise
                rejections += [] if options.last_resort and rejections else [rejected]
            else:
                if not known:
                    attempt.hold_to_demands()
                return built
        seconds = attempt.seconds_left
    # Options that do not suit the code fail early, so the real mistake is the farthest one.
    raise max(reversed(rejections), key=_progress)


def _progress(rejected: Rejected) -> tuple[bool, int]:
    params = rejected.problem.params
    return "undefined reference" in params.get("message", ""), params.get("line", 0)


class Attempt:
    """One try at building a submission, with one set of options. C has a subclass."""

    allow = staticmethod(allowances.allow)

    def __init__(
        self,
        tools: Compiler,
        box: Box,
        code: Code,
        task: Task,
        options: Options,
        mode: Mode,
        seconds: float,
    ) -> None:
        self.seconds_left = seconds
        self._tools, self._box, self._task = tools, box, task
        self._options, self._mode = options, mode
        self._allowed = self.allow(code, task.runs_main)
        called = () if task.runs_main else [function.name for function in task.functions]
        self._code = units.with_public_methods(self._allowed.code, called)
        self._sources = (self._code.main, *self._code.helpers)
        self._functions = [each for each in task.functions if not task.is_class(each.name)]
        self._folder = box.files / "student"
        self._places = diagnostics.Places(code, (self._folder, box.scratch, box.files, HARNESS))
        self._warnings = ""
        for source in self._sources:
            box.write(f"student/{source.name}", source.text.encode())

    @staticmethod
    def options_to_try(code: Code, task: Task) -> Iterator[Options]:
        """The options in order.

        Only code that asks for the whole library gets it first: more names can change its meaning.
        """
        whole = task.common_names or _WHOLE_LIBRARY in outline(code.main.text).opening_includes
        if whole:
            yield Options(precompiled=True, common_names=task.common_names)
        yield Options()
        yield Options((_NEWER_STANDARD,), common_names=task.common_names)
        if task.demands.standard.endswith("23"):
            yield Options(("-std=gnu++2b",), common_names=task.common_names)
        elif task.runs_main:  # As Dev-C++ and Visual Studio read it: `data` and `size` are free.
            yield Options(("-std=gnu++14",), last_resort=True)
        if not whole:
            yield WITH_MISSING_HEADERS

    def build(self, output: Path) -> Built:
        tools, calls = self._tools, not self._task.runs_main
        helpers = units.separate_helpers(self._code)
        targets = []
        own = [self._box.files / f"{n}.o" for n in range(1 + len(helpers))]
        if calls:
            visible = [source for source in self._sources if source not in helpers]
            targets = self._compile_library(visible)
        else:  # By itself, as linking with `-fsanitize` would bring in the sanitizer's library.
            self._compile(0, self._code.main)
        for number, helper in enumerate(helpers, 1):
            self._compile(number, helper)
        sanitized = self._mode.sanitized
        shared = calls and not sanitized
        objects = tools.runtime(calls, shared)
        if not sanitized:
            objects += tools.heap(self._task.demands.no_leaks)
        objects += [*own, *([tools.sequences / "objects.o"] if self._task.classes else [])]
        if self._options.precompiled and self._mode.precompiled:
            objects.append(tools.precompiled / "instances.o")
        if sanitized:
            objects += [tools.harness / "sanitizers.o", "-fsanitize=address"]
        self._run([*objects, *self._options.libraries, *tools.link_flags(shared)], output)
        return Built(targets, self._places, self._options, self._allowed.names, self._warnings)

    def hold_to_demands(self) -> None:
        """Raise Rejected unless the student's files meet the bank's standard and its warnings."""
        demands = self._task.demands
        if not (demands.standard or demands.no_warnings):
            return
        # Compilers that came out before these two standards know them by other names.
        standard = demands.standard.replace("++23", "++2b").replace("23", "2x")
        flags = (f"-std={standard}",) if standard else self._options.flags
        options = Options(flags, common_names=self._options.common_names)
        self._mode = Mode(("-Wall", "-Werror") if demands.no_warnings else ("-w",))
        for number, source in enumerate((self._code.main, *units.separate_helpers(self._code))):
            try:
                self._check(options, number, source)
            except Rejected as rejected:
                if rejected.problem.code != "error_syntax":
                    raise
                problem = diagnostics.unmet_demand(rejected.problem, demands.standard)
                raise Rejected(problem, rejected.result) from None

    def _check(self, options: Options, number: int, source: Source) -> None:
        """Compile a file by itself, only for what the compiler says."""
        arguments = self._arguments(options, number, source, glued=False)
        self._run(["-S", *arguments], self._box.files / "unused.s")

    def _compile_library(self, sources: Sequence[Source]) -> list[glue.Target]:
        """Compile the main file with its glue, and return where the lab's functions are.

        The outline is tried first, since asking the preprocessor takes another run.
        """
        functions = self._functions
        targets = self._find_targets(sources)
        missing = [each for each in functions if each.name not in {t.function for t in targets}]
        if not glue.needs_preprocessor(sources, missing) and self._glue_fits(targets):
            return targets
        if glue.needs_preprocessor(sources, functions):
            targets = self._find_targets([self._preprocessed()])
            if self._glue_fits(targets):
                return targets
        # An unclosed brace swallows the glue; alone, the file gets its own message.
        self._compile(0, self._code.main)
        # A function whose types the glue cannot take is left out, and fails as `signature`.
        fitting = [target for target in targets if self._glue_fits([target])]
        self._compile(0, self._code.main, self._glue(fitting))
        return targets

    def _find_targets(self, sources: Sequence[Source]) -> list[glue.Target]:
        return glue.find_targets(sources, self._functions)

    def _glue(self, targets: Sequence[glue.Target]) -> str:
        classes = self._task.classes
        sequences = class_glue.glue(classes, text_of(self._code)) if classes else ""
        return glue.glue(self._task.functions, targets, sequences)

    def _preprocessed(self) -> Source:
        output = self._box.files / "0.ii"
        options = self._options._replace(precompiled=False)
        self._run(["-E", *self._arguments(options, 0, self._code.main)], output)
        return Source(self._code.main.name, preprocessor.students_part(output, self._folder))

    def _glue_fits(self, targets: Sequence[glue.Target]) -> bool:
        try:
            self._compile(0, self._code.main, self._glue(targets))
        except Rejected as rejected:
            output = rejected.result.stderr.decode(errors="replace")
            if rejected.problem.code == "error_syntax" and diagnostics.blames_glue(output):
                return False
            raise
        return True

    def _compile(self, number: int, source: Source, after: str = "") -> None:
        arguments = self._arguments(self._options, number, source, after)
        self._run(["-c", *arguments], self._box.files / f"{number}.o")

    def _headers(self, options: Options, glued: bool) -> tuple[list[object], str]:
        """The options that bring in our headers, and the text that precedes the student's."""
        using = "using namespace std;\n" if options.common_names else ""
        using += types.supplied(self._task.classes_of_values, self._sources)
        if options.precompiled:
            folder = self._tools.precompiled if self._mode.precompiled else HARNESS
            return ["-include", folder / "usual.h", "-I", HARNESS / "usual"], using
        adapter: list[object] = ["-include", HARNESS / "adapter.h"] if glued else []
        before = f"#include <{_WHOLE_LIBRARY}>\n" if options.common_names else ""
        return [*adapter, "-idirafter", HARNESS / "supplied"], before + using

    def _arguments(
        self, options: Options, number: int, source: Source, after: str = "", glued: bool = True
    ) -> list[object]:
        """Write the file that the compiler gets for `source`, and return it with its options."""
        glued = glued and not self._task.runs_main
        headers, before = self._headers(options, glued)
        headers += ["-include", HARNESS / "objects.h"] if glued and self._task.classes else []
        headers += ["-include", HARNESS / allowances.HEADER] if self._allowed.needs_header else []
        text = before + units.unit_text(source, self._sources, not glued) + after
        # Under a name of ours, since g++ takes a file called `@x.cpp` as a list of options.
        unit = self._box.write(f"{number}.unit", text.encode())
        beside = self._folder / posixpath.dirname(source.name)
        search = ["-iquote", beside, "-iquote", self._folder, "-idirafter", self._folder]
        flags = (*options.flags, *self._tools.flags, *self._mode.flags)
        return [*flags, *headers, *search, "-x", self._tools.language, unit]

    def _run(self, arguments: Sequence[object], output: Path) -> None:
        limits = replace(compiler.LIMITS, cpu_seconds=self.seconds_left)
        with self._tools.start(self._box, [*arguments, "-o", output.name], limits) as process:
            result = process.finish(limits)
            self.seconds_left -= result.cpu_seconds
            if result.status == 0 and not result.breach:
                compiler.move_output(self._box.scratch / output.name, output)
                self._warnings += result.stderr.decode(errors="replace")
                return
        said = result.stderr.decode(errors="replace")
        if result.breach or diagnostics.ran_out_of_memory(said):
            raise Rejected(Note("compile_limit"), result)
        raise Rejected(diagnostics.first_problem(said, self._places), result)
