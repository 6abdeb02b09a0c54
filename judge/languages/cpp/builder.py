"""Compile and link one submission: with the quickest options first, then slower ones."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.languages.cpp import compiler, diagnostics, glue, preprocessor, units
from judge.languages.cpp.compiler import HARNESS, STANDARD, Compiler
from judge.languages.cpp.outline import outline
from judge.languages.model import Code, Source, Task, Unusable
from judge.notes import Note
from judge.sandbox.base import Box
from judge.sandbox.model import ProcessResult

_WHOLE_LIBRARY = "bits/stdc++.h"
_NEWER_STANDARD = "-std=gnu++2a"


class _Options(NamedTuple):
    precompiled: bool = False
    common_names: bool = False
    standard: str = STANDARD


class Rejected(Unusable):
    """The compiler or linker refused the code."""

    def __init__(self, problem: Note, result: ProcessResult) -> None:
        super().__init__(problem)
        self.result = result


class Built(NamedTuple):
    targets: list[glue.Target]
    places: diagnostics.Places


def build(tools: Compiler, code: Code, task: Task, output: Path) -> Built:
    """Write the program, or for a function lab the library, to `output`. Raises Rejected."""
    rejections = []
    seconds = compiler.LIMITS.cpu_seconds
    for options in _options_to_try(code, task):
        read = (tools.precompiled,) if options.precompiled else ()
        with tools.sandbox.box(tools.access(tools.harness, *read)) as box:
            attempt = _Attempt(tools, box, code, task, options, seconds)
            try:
                return attempt.build(output)
            except Rejected as rejected:
                if rejected.problem.code == "compile_limit":
                    raise
                rejections.append(rejected)
        seconds = attempt.seconds_left
    # Options that do not suit the code fail early, so the real mistake is the farthest one.
    raise max(reversed(rejections), key=_progress)


def _progress(rejected: Rejected) -> tuple[bool, int]:
    params = rejected.problem.params
    return "undefined reference" in params.get("message", ""), params.get("line", 0)


def _options_to_try(code: Code, task: Task) -> Iterator[_Options]:
    """The options in order.

    Only code that asks for the whole library gets it, as more names can change what it means.
    """
    if task.common_names or _WHOLE_LIBRARY in outline(code.main.text).opening_includes:
        yield _Options(precompiled=True, common_names=task.common_names)
    yield _Options()
    yield _Options(common_names=task.common_names, standard=_NEWER_STANDARD)


class _Attempt:
    """One try at building a submission, with one set of options."""

    def __init__(
        self, tools: Compiler, box: Box, code: Code, task: Task, options: _Options, seconds: float
    ) -> None:
        self.seconds_left = seconds
        self._tools, self._box, self._code, self._task, self._options = (
            tools,
            box,
            code,
            task,
            options,
        )
        self._sources = (code.main, *code.helpers)
        self._folder = box.files / "student"
        self._places = diagnostics.Places(code, (self._folder, box.scratch, box.files, HARNESS))
        for source in self._sources:
            box.write(f"student/{source.name}", source.text.encode())

    def build(self, output: Path) -> Built:
        tools, library = self._tools, not self._task.runs_main
        helpers = units.separate_helpers(self._code)
        targets = []
        if library:
            visible = [source for source in self._sources if source not in helpers]
            targets = self._compile_library(visible)
        else:
            self._compile(0, self._code.main)
        for number, helper in enumerate(helpers, 1):
            self._compile(number, helper)
        objects = [tools.harness / "faults.o"]
        objects += [self._box.files / f"{number}.o" for number in range(1 + len(helpers))]
        objects += [tools.harness / "values.o"] if library else []
        objects += [tools.precompiled / "instances.o"] if self._options.precompiled else []
        self._run([*objects, *tools.link_flags(library)], output)
        return Built(targets, self._places)

    def _compile_library(self, sources: Sequence[Source]) -> list[glue.Target]:
        """Compile the main file with its glue, and return where the lab's functions are.

        The outline is tried first, since asking the preprocessor takes another run.
        """
        functions = self._task.functions
        targets = glue.find_targets(sources, functions)
        missing = [each for each in functions if each.name not in {t.function for t in targets}]
        if not glue.needs_preprocessor(sources, missing) and self._glue_fits(targets):
            return targets
        if glue.needs_preprocessor(sources, functions):
            targets = glue.find_targets([self._preprocessed()], functions)
            if self._glue_fits(targets):
                return targets
        # An unclosed brace swallows the glue; alone, the file gets its own message.
        self._compile(0, self._code.main)
        # A function whose types the glue cannot take is left out, and fails as `signature`.
        fitting = [target for target in targets if self._glue_fits([target])]
        self._compile(0, self._code.main, glue.glue(functions, fitting))
        return targets

    def _preprocessed(self) -> Source:
        output = self._box.files / "0.ii"
        options = self._options._replace(precompiled=False)
        self._run(["-E", *self._arguments(options, 0, self._code.main)], output)
        return Source(self._code.main.name, preprocessor.students_part(output, self._folder))

    def _glue_fits(self, targets: Sequence[glue.Target]) -> bool:
        try:
            self._compile(0, self._code.main, glue.glue(self._task.functions, targets))
        except Rejected as rejected:
            output = rejected.result.stderr.decode(errors="replace")
            if rejected.problem.code == "error_syntax" and diagnostics.blames_glue(output):
                return False
            raise
        return True

    def _compile(self, number: int, source: Source, after: str = "") -> None:
        arguments = self._arguments(self._options, number, source, after)
        self._run(["-c", *arguments], self._box.files / f"{number}.o")

    def _arguments(
        self, options: _Options, number: int, source: Source, after: str = ""
    ) -> list[object]:
        """Write the file that the compiler gets for `source`, and return it with its options."""
        if options.precompiled:
            before = ""
            headers = ["-include", self._tools.precompiled / "usual.h", "-I", HARNESS / "usual"]
        else:
            before = f"#include <{_WHOLE_LIBRARY}>\n" if options.common_names else ""
            headers = ["-include", HARNESS / "adapter.h", "-idirafter", HARNESS / "supplied"]
        before += "using namespace std;\n" if options.common_names else ""
        text = before + units.unit_text(source, self._sources, self._task.runs_main) + after
        # Under a name of ours, since g++ takes a file called `@x.cpp` as a list of options.
        unit = self._box.write(f"{number}.cpp", text.encode())
        beside = self._folder / posixpath.dirname(source.name)
        search = ["-iquote", beside, "-iquote", self._folder, "-idirafter", self._folder]
        return [options.standard, *self._tools.flags, *headers, *search, unit]

    def _run(self, arguments: Sequence[object], output: Path) -> None:
        limits = replace(compiler.LIMITS, cpu_seconds=self.seconds_left)
        with self._tools.start(self._box, [*arguments, "-o", output.name], limits) as process:
            result = process.finish(limits)
            self.seconds_left -= result.cpu_seconds
            if result.status == 0 and not result.breach:
                compiler.move_output(self._box.scratch / output.name, output)
                return
        said = result.stderr.decode(errors="replace")
        if result.breach or diagnostics.ran_out_of_memory(said):
            raise Rejected(Note("compile_limit"), result)
        raise Rejected(diagnostics.first_problem(said, self._places), result)
