"""Compile and link one submission: by the quickest way, then by more patient ones."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.languages.cpp import compiler, diagnostics, glue, units
from judge.languages.cpp.compiler import HARNESS, STANDARD, Compiler
from judge.languages.cpp.outline import outline
from judge.languages.model import Code, Source, Task, Unusable
from judge.notes import Note
from judge.sandbox.base import Box
from judge.sandbox.model import Turn

_EVERYTHING = "bits/stdc++.h"
_NEWER_STANDARD = "-std=gnu++2a"


class _Way(NamedTuple):
    precompiled: bool = False
    common_names: bool = False
    standard: str = STANDARD


class Rejected(Unusable):
    def __init__(self, problem: Note, turn: Turn) -> None:
        super().__init__(problem)
        self.turn = turn


class Built(NamedTuple):
    targets: list[glue.Target]
    places: diagnostics.Places


def build(tools: Compiler, code: Code, task: Task, output: Path) -> Built:
    """Write the program, or for a function lab the library, to `output`. Raises Rejected."""
    rejections = []
    seconds = compiler.LIMITS.cpu_seconds
    for way in _ways(code, task):
        read = (tools.precompiled,) if way.precompiled else ()
        with tools.sandbox.box(tools.access(tools.harness, *read)) as box:
            workshop = _Workshop(tools, box, code, task, way, seconds)
            try:
                return workshop.build(output)
            except Rejected as rejected:
                if rejected.problem.code == "compile_limit":
                    raise
                rejections.append(rejected)
        seconds = workshop.seconds_left
    # A way that does not suit the code fails early, so the real slip is the farthest one.
    raise max(reversed(rejections), key=_progress)


def _progress(rejected: Rejected) -> tuple[bool, int]:
    params = rejected.problem.params
    return "undefined reference" in params.get("message", ""), params.get("line", 0)


def _ways(code: Code, task: Task) -> Iterator[_Way]:
    """Only code that asks for the whole library gets it: more names can change what it means."""
    if task.common_names or _EVERYTHING in outline(code.main.text).opening_includes:
        yield _Way(precompiled=True, common_names=task.common_names)
    yield _Way()
    yield _Way(common_names=task.common_names, standard=_NEWER_STANDARD)


class _Workshop:
    def __init__(
        self, tools: Compiler, box: Box, code: Code, task: Task, way: _Way, seconds: float
    ) -> None:
        self.seconds_left = seconds
        self._tools, self._box, self._code, self._task, self._way = tools, box, code, task, way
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
            targets = glue.find_targets(visible, self._task.functions)
            self._compile_with_glue(targets)
        else:
            self._compile(0, self._code.main)
        for number, helper in enumerate(helpers, 1):
            self._compile(number, helper)
        objects = [tools.harness / "faults.o"]
        objects += [self._box.files / f"{number}.o" for number in range(1 + len(helpers))]
        objects += [tools.harness / "values.o"] if library else []
        objects += [tools.precompiled / "instances.o"] if self._way.precompiled else []
        self._run([*objects, *tools.link_flags(library)], output)
        return Built(targets, self._places)

    def _compile_with_glue(self, targets: Sequence[glue.Target]) -> None:
        """A function whose types the glue cannot take is left out, and fails as `signature`."""
        if not self._glue_fits(targets):
            # An unclosed brace swallows the glue; alone, the file gets its own message.
            self._compile(0, self._code.main)
            fitting = [target for target in targets if self._glue_fits([target])]
            self._compile(0, self._code.main, glue.glue(self._task.functions, fitting))

    def _glue_fits(self, targets: Sequence[glue.Target]) -> bool:
        try:
            self._compile(0, self._code.main, glue.glue(self._task.functions, targets))
        except Rejected as rejected:
            output = rejected.turn.stderr.decode(errors="replace")
            if rejected.problem.code == "error_syntax" and diagnostics.blames_glue(output):
                return False
            raise
        return True

    def _compile(self, number: int, source: Source, after: str = "") -> None:
        way = self._way
        if way.precompiled:
            before = ""
            headers = ["-include", self._tools.precompiled / "usual.h", "-I", HARNESS / "usual"]
        else:
            before = f"#include <{_EVERYTHING}>\n" if way.common_names else ""
            headers = ["-include", HARNESS / "adapter.h", "-idirafter", HARNESS / "supplied"]
        before += "using namespace std;\n" if way.common_names else ""
        text = before + units.unit_text(source, self._sources, self._task.runs_main) + after
        # Under a name of ours, since g++ takes a file called `@x.cpp` as a list of options.
        unit = self._box.write(f"{number}.cpp", text.encode())
        beside = self._folder / posixpath.dirname(source.name)
        search = ["-iquote", beside, "-iquote", self._folder, "-idirafter", self._folder]
        arguments = [way.standard, *self._tools.flags, *headers, *search, "-c", unit]
        self._run(arguments, unit.with_suffix(".o"))

    def _run(self, arguments: Sequence[object], output: Path) -> None:
        limits = replace(compiler.LIMITS, cpu_seconds=self.seconds_left)
        with self._tools.start(self._box, [*arguments, "-o", output.name], limits) as process:
            turn = process.finish(limits)
            self.seconds_left -= turn.cpu_seconds
            if turn.status == 0 and not turn.breach:
                compiler.keep(self._box.scratch / output.name, output)
                return
        said = turn.stderr.decode(errors="replace")
        if turn.breach or diagnostics.ran_out_of_memory(said):
            raise Rejected(Note("compile_limit"), turn)
        raise Rejected(diagnostics.first_problem(said, self._places), turn)
