"""Compile Python once in the sandbox, then run the bytecode in forks of a warm parent."""

import re
from contextlib import ExitStack
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.languages import failures
from judge.languages.classes import LONG, Member
from judge.languages.model import (
    SESSION_MARK,
    Call,
    Code,
    Provided,
    RunMain,
    Signature,
    Source,
    Statement,
    Task,
    Unusable,
)
from judge.languages.program import Program
from judge.languages.protocol import Error
from judge.languages.python import rules
from judge.languages.python.harness.channel import JOB_FILE, frame
from judge.languages.python.harness.loader import COMMON_MODULES
from judge.languages.python.harness.terminal import CONSOLE_COMMANDS
from judge.languages.python.language import HARNESS, LANGUAGE, SMALL_MODULES
from judge.notes import Note
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import Access, Limits, ProcessResult, Script
from judge.sandbox.process import Process
from judge.sandbox.runtime import python_folders, site_folders
from judge.values import Type

_READER = "judge.languages.python.harness.usage"
_SHAPES = "judge.languages.python.harness.shapes"
_SESSION = "judge.languages.python.harness.session"
_OBJECTS = "judge.languages.python.harness.objects"
_EVENT_LOOP = "judge.languages.python.harness.event_loop"
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_WRAPPER = re.compile(
    r"\b(?:lru_)?cache\(|^[ \t]*@(?!(?:static|class)method|property|dataclass)", re.M
)
_DATA_PACKAGES = {
    "numpy.random": r"\b(numpy|pandas|matplotlib)\b",
    "pandas": r"\bpandas\b",
    "matplotlib.pyplot": r"\bmatplotlib\b|\.plot\b",
}
_USUAL: tuple[str, ...] = (*COMMON_MODULES, "dataclasses", "threading")
_CONSOLE = re.compile(
    r"^[ \t]*(?:(?:import|from) (msvcrt|winsound)\b|(os\.system|subprocess\.\w+)"
    rf"""\(\[?["'](?i:{"|".join(CONSOLE_COMMANDS)})\b)""",
    re.MULTILINE,
)
_MOST_ENDLESS_STATEMENTS = 3
_MOST_NOTES = 5
_IMPORT_MARGIN = 1.5


class _Built(Struct):
    """The harness's two replies to a build: what it compiled, then what loading met."""

    bytecode: str = ""
    error: Error | None = None
    skipped: list[tuple[str, Error]] = []
    serves: bool = False
    """Loading left the process fit to go on and serve the first case, which saves a fork."""
    uses: dict[str, list[rules.Use]] = {}


def build(code: Code, task: Task, sandbox: Sandbox, resources: ExitStack) -> "PythonProgram":
    box = resources.enter_context(sandbox.box(Access(read=python_folders())))
    sources = (code.main, *code.helpers)
    for source in sources:
        box.write(source.name, source.text.encode())
    # A parent that has imported less forks faster, so there is one for each kind of need.
    modules = _imported_modules("\n".join(source.text for source in sources))
    preload = _USUAL if task.common_names or modules - {*SMALL_MODULES} else SMALL_MODULES
    packages = _packages(sources, task) or _data_packages(code.main.text, task)
    preload += ("numpy",) if "numpy" in modules and "numpy" not in packages else ()
    preload += (*packages, _READER) if rules.needs_reading(task) else packages
    preload += (_SHAPES,) if any(map(_needs_types, task.functions)) else ()
    preload += (_SESSION,) if task.module else ()
    members = task.classes.members if task.classes else ()
    preload += (_OBJECTS,) if members else ()
    preload += (_SHAPES,) if any(map(_has_parts, members)) and _SHAPES not in preload else ()
    if sandbox.name == "landlock" and "asyncio" in modules:
        preload += ("asyncio", _EVENT_LOOP)
    if sandbox.name == "wasm":  # There a package must be compiled first, which takes seconds.
        others = modules - {re.split("[./]", each.name)[0] for each in sources} - {"judge"}
        preload += tuple(n for n in sorted(others) if PathFinder.find_spec(n, [*site_folders()]))
    program = PythonProgram(code, task, box, Script(HARNESS, preload))
    if task.runs_main and (found := _CONSOLE.findall(code.main.text)):
        program.allow(Note("console_calls", {"names": ", ".join(sorted({*map("".join, found)}))}))
    program.compile(() if sandbox.confined else packages)
    return program


def _imported_modules(text: str) -> set[str]:
    listed = (part for found in _IMPORT.findall(text) for part in "".join(found).split(","))
    return {part.split()[0].partition(".")[0] for part in listed if part.strip()}


def _packages(sources: tuple[Source, ...], task: Task) -> tuple[str, ...]:
    """The lab's packages that this code needs, which are imported before its time counts."""
    if not task.packages:
        return ()
    named = LANGUAGE.mentions("\n".join(source.text for source in sources))
    named -= {re.split("[./]", helper.name)[0] for helper in sources[1:]}
    if any(_has_arrays(function) for function in task.functions):
        named.add("numpy")
    # A doctest may import any of them.
    packages = tuple(name for name in task.packages if task.module or name.split(".")[0] in named)
    LANGUAGE.check_packages(name for name in packages if "." not in name)
    # NumPy would load its random numbers only on demand, too late for them to be seeded.
    return (*packages, "numpy.random") if "numpy" in packages else packages


def _data_packages(text: str, task: Task) -> tuple[str, ...]:
    """Doctests load a notebook for each case, which must not import these each time."""
    if not task.module or task.allowed is not None:
        return ()
    used = (name for name, sign in _DATA_PACKAGES.items() if re.search(sign, text))
    return tuple(name for name in used if find_spec(name.partition(".")[0]))


class PythonProgram(Program):
    def __init__(self, code: Code, task: Task, box: Box, script: Script) -> None:
        super().__init__(code, task, box)
        self._script = script
        self._provided = [s.name for s in (code.main, *code.helpers) if isinstance(s, Provided)]
        setting = (box.inside(box.files), code.main.name, bool(code.helpers), task.common_names)
        wraps = any(_WRAPPER.search(source.text) for source in (code.main, *code.helpers))
        self._setting = (*setting, [*map(_kind, task.classes_of_values)], wraps, *self._provided)
        # Opaque here: only this student's own processes ever unmarshal it.
        self.bytecode = b""
        self._load_seconds = self._import_seconds = 0.0
        self._members = [*map(_member, task.classes.members if task.classes else ())]
        self._kinds = {
            function.name: ([*map(_kind, function.types)], function.watched)
            for function in task.functions
            if _needs_types(function)
        }

    def compile(self, packages: tuple[str, ...]) -> None:
        """Compile and try loading; a top-level statement that does not end is left out.

        `packages` are those that each process will have to import, as no warm parent has.
        """
        endless: list[int] = []
        while True:
            result = self._try_loading(endless, packages)
            if result is None:
                self.notes += [note for note in self.broken_rules.values() if note.has("rule")]
                return
            line = result.stderr.rpartition(b"@")[2]
            if len(endless) == _MOST_ENDLESS_STATEMENTS or not re.fullmatch(rb"\d{1,9}", line):
                raise self._unusable(result)
            endless.append(int(line))
            code = "top_level_limit" if result.breach else "top_level_exit"
            self.notes.append(
                Note(code, failures.locate(self.code, self.code.main.name, int(line)))
            )

    def _try_loading(self, endless: list[int], packages: tuple[str, ...]) -> ProcessResult | None:
        """Compile and load once. Returns how the process ended, if loading was cut short."""
        main, task = self.code.main, self.task
        names = None if task.runs_main else [*map(_own_name, task.functions)]
        starts = [start for _, start in main.cells]
        sources = (main, *self.code.helpers) if rules.needs_reading(task) else ()
        details = (main.text, starts, names, endless, [each.name for each in sources], packages)
        request = frame(("build", self._setting, *details, bool(task.module)))
        limits = self._prepare(task.limits)
        with ExitStack() as cleanup:
            process = cleanup.enter_context(self.box.start(self._script, task.limits))
            # Parsing is the judge's work, so a tight limit does not bound it.
            result = process.ask(request, replace(limits, cpu_seconds=10 + 20 * len(packages)))
            if (compiled := _read(result)) is None:
                raise self._unusable(result)
            if compiled.error:
                raise Unusable(failures.of_error(compiled.error, self.code)[1])
            self.bytecode = bytes.fromhex(compiled.bytecode)
            self._import_seconds = _IMPORT_MARGIN * result.cpu_seconds if packages else 0
            self._apply_rules(compiled.uses)
            result = process.ask(b"\n", limits)
            if (loaded := _read(result)) is None:
                return result
            if loaded.serves and result.status is None:
                self._process = process
                cleanup.pop_all()
        self._load_seconds = result.cpu_seconds
        for code, error in loaded.skipped[:_MOST_NOTES]:
            if code in ("input", "exit", "error", "demo", "cell"):
                params = failures.of_error(error, self.code)[1].params
                self.notes.append(Note(f"top_level_{code}", params))
        return None

    def _apply_rules(self, uses: dict[str, list[rules.Use]]) -> None:
        for function in self.task.functions if rules.needs_reading(self.task) else ():
            name = _own_name(function)
            if name in uses:
                own = [use for use in uses[name] if use.file not in self._provided]
                if note := rules.broken_rule(
                    replace(function, name=name), own, self.code, self.task
                ):
                    self.broken_rules[function.name] = note
            elif function.forbid or function.require:
                # One that only comes into being as the code runs would escape the rules.
                self.broken_rules[function.name] = self._explain_error(
                    name, Error("missing_function")
                )[1]

    def _unusable(self, result: ProcessResult) -> Unusable:
        if result.breach:
            verdict, problem = failures.of_breach(result.breach, self.task.limits)
        else:
            verdict, problem = failures.of_ending(result.status)
        return Unusable(problem, verdict)

    def allowance(self, limits: Limits) -> Limits:
        # The code is loaded again for each input, which is not the student's choice.
        seconds = self._load_seconds + self._import_seconds
        return (
            replace(limits, cpu_seconds=limits.cpu_seconds + seconds) if seconds >= 0.01 else limits
        )

    def start(self, main: RunMain | None, nonce: int) -> Process:
        if not main:
            return self.box.start(self._script, self.task.limits)
        how = (bool(self.code.main.cells), main.argv, bool(main.talk), main.draws)
        request = frame(("run", self._setting, self.bytecode, nonce, *how))
        if not main.talk:
            (self.box.scratch / JOB_FILE).write_bytes(request)
            return self.box.start(self._script, self.task.limits, main.stdin.encode())
        process = self.box.start(self._script, self.task.limits)
        process.send(request)
        return process

    def preamble(self) -> bytes:
        return frame(("serve", self._setting, self.bytecode))

    def encode_step(self, step: Call, nonce: int, more: bool) -> bytes:
        if operations := self.task.operations(step):
            calls, folder = [each[1:] for each in operations], self._setting[0]
            return frame((more, nonce, "calls", folder, self._members, calls, len(calls) > LONG))
        kinds = self._kinds.get(step.function)
        return frame((more, nonce, "call", step.function, step.args, kinds))

    def encode_statement(self, step: Statement, nonce: int, more: bool) -> bytes:
        return frame((more, nonce, "statement", step.source, self.task.module))


def _own_name(function: Signature) -> str:
    return function.name.removeprefix(SESSION_MARK)


def _has_parts(member: Member) -> bool:
    return any(kind.of for kind in member.types)


def _member(member: Member) -> tuple[Any, ...]:
    """A member as the harness's `objects` takes it."""
    return (
        "special" if member.is_special else member.form,
        member.owner if member.form == "new" else member.name,
        [at for at, owner in enumerate(member.objects) if owner],
        *(member.makes, member.has_value, member.prints, bool(member.raises)),
        [*map(_kind, member.types)] if _has_parts(member) else None,
    )


def _has_arrays(function: Signature) -> bool:
    return any(part.array for _name, kind in function.params for part in kind.parts())


def _needs_types(function: Signature) -> bool:
    """Whether its arguments or result are more than plain data, or its arguments come back."""
    parts = (part for kind in function.types for part in kind.parts())
    special = any(part.class_name or part.name == "set" for part in parts)
    return special or bool(function.watched) or _has_arrays(function)


def _kind(kind: Type) -> tuple[Any, ...]:
    """A type as the harness's `shapes` takes it."""
    name = "array" if kind.array else kind.name
    return (name, kind.class_name, kind.fields, *map(_kind, kind.of))


def _read(result: ProcessResult) -> _Built | None:
    try:
        return None if result.breach else msgspec.json.decode(result.reply or b"", type=_Built)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
