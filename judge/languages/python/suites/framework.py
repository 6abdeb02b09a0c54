"""Compile a Python suite once, then run it beside each submission in a fork of a warm pytest."""

import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.languages import failures, toolchain
from judge.languages.model import Code, Provided, Signature, Source, Task, Unusable
from judge.languages.protocol import Error
from judge.languages.python import program, rules
from judge.languages.python.harness.channel import frame
from judge.languages.python.suites import reading
from judge.languages.python.suites.scripts import Scripts
from judge.languages.suites.model import Suite
from judge.languages.suites.session import Event, Framework, Member, Session, broken
from judge.sandbox.base import Sandbox
from judge.sandbox.model import MB, Access, Limits, ProcessResult, Script
from judge.sandbox.process import Process
from judge.sandbox.runtime import python_folders
from judge.values import MAIN, Type

_HARNESS = "judge.languages.python.suites.harness.serve"
_COMPILING = Limits(cpu_seconds=30, sleep_seconds=30, memory_mb=1024)
_PYTEST_MB = 40
_PYTEST_SECONDS = 0.1
"""For what pytest imports when a test first fails, or first asks for a fixture."""
_MOST_KEPT = 32


class _Compiled(Struct):
    bytecode: str = ""
    error: Error | None = None


class _Prepared(NamedTuple):
    bytecode: bytes
    wanted: dict[str, reading.Wanted]
    imports: set[str]


_prepared: WeakKeyDictionary[Sandbox, dict[object, _Prepared]] = WeakKeyDictionary()


class Pytest(Framework):
    def title(self, suite: Suite) -> str:
        text = "".join(suite.code.values())
        signs = {"gradescope_utils": "gradescope-utils", "TestCase": "unittest"}
        return next((title for sign, title in signs.items() if sign in text), "pytest")

    def is_tests(self, text: str) -> bool:
        return bool(re.search(r"(?m)^\s*(?:async )?def test|^class .*TestCase\b", text))

    def used(self, name: str, text: str, others: Collection[str]) -> Iterator[str]:
        return reading.used(name, text, others)

    def helpers(self, name: str, text: str, others: Collection[str]) -> Iterator[str]:
        return reading.helpers(name, text, others)

    def members(self, text: str) -> list[Member]:
        return reading.members(text)

    def without(self, text: str, members: Sequence[Member]) -> str:
        lines = super().without(text, members).split("\n")
        kept = [each for each in reading.members(text) if each not in members]
        for member in members:  # A class needs a body, if all its members have gone.
            if member.owner and not any(each.owner == member.owner for each in kept):
                own = text[member.start : member.end].split("\n")
                first = next(line for line in own if line.strip()[:1] not in ("", "#"))
                if not any(m.start < member.start and member.end <= m.end for m in members):
                    indent = first[: len(first) - len(first.lstrip())]
                    lines[text.count("\n", 0, member.start)] = f"{indent}pass"
        return "\n".join(lines)

    def wanted_names(self, suite: Suite) -> frozenset[str]:
        return frozenset(n for path in suite.subjects for n in reading.wanted(suite, path).names)

    def open(
        self,
        suite: Suite,
        code: Code | None,
        task: Task,
        sandbox: Sandbox,
        resources: ExitStack,
        sealed: str = "",
    ) -> Session:
        session = _PytestSession(suite, code, task, sandbox, resources, sealed)
        resources.callback(session.stop)
        return session


class _PytestSession(Session):
    def __init__(
        self,
        suite: Suite,
        code: Code | None,
        task: Task,
        sandbox: Sandbox,
        resources: ExitStack,
        sealed: str,
    ) -> None:
        super().__init__(suite, code)
        self._task, self._sandbox, self._sealed = task, sandbox, sealed
        self._box = resources.enter_context(sandbox.box(Access(read=python_folders())))
        self._script = Script(_HARNESS, task.packages)
        self._stands_in = code is None
        self._prepared = self._prepare()
        self._units: dict[str, bytes] = {}
        self._files = dict.fromkeys((*suite.code, *suite.subjects), "")
        self._secret = b""
        if code:
            self._add(code)
        self._scripts = Scripts(sandbox, self._box, task.packages, self._secret)

    def _prepare(self) -> _Prepared:
        """What is the same for every submission."""
        known, suite = _prepared.setdefault(self._sandbox, {}), self.suite
        key = (suite.subjects, *suite.code.items())
        if key not in known:
            if len(known) == _MOST_KEPT:
                known.clear()
            known[key] = _Prepared(
                self._compile(suite.code, as_tests=True),
                {path: reading.wanted(suite, path) for path in suite.subjects},
                {n.split(".")[0] for text in suite.code.values() for n in reading.imported(text)},
            )
        return known[key]

    def _compile(self, texts: dict[str, str], as_tests: bool) -> bytes:
        with self._box.start(self._script, _COMPILING) as process:
            result = process.ask(frame(("compile", texts, as_tests)), _COMPILING)
        students = self._sealed and as_tests
        if result.reply is None or result.breach:
            raise (
                Unusable(failures.of_ending(1)[1])
                if students
                else toolchain.fault("pytest", result)
            )
        compiled = msgspec.json.decode(result.reply, type=_Compiled)
        if (error := compiled.error) and students:
            own = [Source(*each) for each in texts.items()]
            raise Unusable(failures.of_error(error, Code("python", own[0], tuple(own)))[1])
        if error:
            raise broken(self._sealed or error.file, error.line, error)
        return bytes.fromhex(compiled.bytecode)

    def _add(self, code: Code) -> None:
        """Put the code where the tests look for it. None of it replaces what they use."""
        subjects = {PurePosixPath(path).name: path for path in self.suite.subjects}
        home = PurePosixPath(self.suite.subjects[0]).parent
        placed: dict[str, Source] = {}
        for source in (code.main, *code.helpers):
            path = source.name if isinstance(source, Provided) else str(home / source.name)
            top = PurePosixPath(source.name).parts[0].removesuffix(".py")
            if isinstance(source, Provided) or source.name in subjects:
                placed[subjects.get(source.name, path)] = source
            elif top not in self._prepared.imports and not path.endswith("conftest.py"):
                placed.setdefault(path, source)
        placed = {path: each for path, each in placed.items() if path not in self.suite.code}
        own = [replace(source, name=path) for path, source in placed.items()]
        self.code = Code(code.language, own[0], tuple(own[1:]))
        if self._sealed:
            texts = {path: each.text for path, each in placed.items() if path.endswith(".py")}
            self._secret = self._compile(texts, as_tests=False)
            self._files |= dict.fromkeys(texts, "")
            return
        self._files |= {path: source.text for path, source in placed.items()}
        for path in (path for path in self.suite.subjects if path in placed):
            others = tuple(each for each in placed.values() if each is not placed[path])
            self._try_loading(path, Code(code.language, placed[path], others))

    def _try_loading(self, path: str, code: Code) -> None:
        """Build a file as for a lab of functions, which finds the top-level code to leave out."""
        wanted, task = self._prepared.wanted[path], self._task
        names = wanted.names or (["_"] if wanted.loads_early else [])
        functions = tuple(Signature(name, (), Type("none")) for name in names)
        with ExitStack() as resources:
            packages = (*task.packages, "pytest")  # The real run has it before the code is loaded.
            trial = replace(task, functions=functions, allowed=None, packages=packages)
            built = program.build(code, trial, self._sandbox, resources)
            built.restart()
            self._units[path] = built.bytecode
            self.notes += built.notes
            if rules.needs_reading(task):
                whole = (replace(task.functions[0], name=MAIN),)
                trial = replace(task, functions=whole, runs_main=True)
                built = program.build(code, trial, self._sandbox, resources)
                built.restart()
                for note in built.broken_rules.values():
                    raise Unusable(note)

    @cached_property
    def _own_mb(self) -> int:
        sizes = [(self.suite.folder / name).stat().st_size for name in self.suite.data]
        return 1 + (sum(sizes) + sum(map(len, self._files.values()))) // MB

    def allowance(self, limits: Limits) -> Limits:
        return replace(
            limits,
            cpu_seconds=limits.cpu_seconds + _PYTEST_SECONDS,
            memory_mb=limits.memory_mb + _PYTEST_MB,
            scratch_mb=limits.scratch_mb + self._own_mb,
            scratch_entries=limits.scratch_entries + 2 * len((*self._files, *self.suite.data)),
        )

    def start(self, only: Sequence[str] | None) -> Process:
        suite, root = self.suite, self._box.scratch
        for name, text in self._files.items():
            _place(root, name).write_bytes(text.encode())
        for name in suite.data:
            shutil.copyfile(suite.folder / name, _place(root, name))
        sources = (self.code.main, *self.code.helpers)
        job: dict[str, Any] = {
            "tests": suite.tests,
            "only": only and [*only],
            "suite": self._prepared.bytecode,
            "closed": [
                name for name in suite.code if name in suite.tests or suite.gives_answers(name)
            ],
            "wanted": {path: tuple(each) for path, each in self._prepared.wanted.items()},
            "units": self._units,
            "secret": self._secret,
            "own": [] if self._stands_in else [source.name for source in sources],
            "provided": [source.name for source in sources if isinstance(source, Provided)],
            "plugins": [name for name in self._task.packages if name.startswith("pytest_")],
        }
        self.preamble = frame(("run", job))
        return self._box.start(self._script, self.allowance(self._task.limits))

    def ask(self, process: Process, limits: Limits) -> tuple[ProcessResult, Event | None]:
        return self._scripts.serve(process, *super().ask(process, limits), limits)

    def stop(self) -> None:
        super().stop()
        self._scripts.close()


def _place(root: Path, name: str) -> Path:
    if "/" in name:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
    return root / name


FRAMEWORK = Pytest()
