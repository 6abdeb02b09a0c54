"""Load a suite's modules from bytecode, and the student's as a lab of functions would."""

from __future__ import annotations

import _imp
import builtins
import marshal
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from types import ModuleType
from typing import Any

from judge.languages.python.harness import errors, statements
from judge.languages.python.harness.loader import run_leniently
from judge.languages.python.suites.harness import guards, stand_ins
from judge.languages.python.suites.harness.modules import Compiled


class Importer(Compiled):
    def __init__(self, root: str, job: dict[str, Any], after_loading: Callable[[], object]) -> None:
        self.suite = marshal.loads(job["suite"])
        super().__init__(root, self.suite | (marshal.loads(job["secret"]) if job["secret"] else {}))
        self.stands_in = not job["own"]
        self.wanted: dict[str, tuple[list[str], ...]] = job["wanted"]
        self.suite_modules: list[ModuleType] = []
        self.subjects: dict[str, ModuleType] = {}
        self.read_source = False
        self._own, self._units, self._after_loading = {*job["own"]}, job["units"], after_loading
        self._streams = _streams()
        errors.PROVIDED.update(os.path.join(root, *name.split("/")) for name in job["provided"])
        if self.stands_in:
            sys.addaudithook(self._notice_reading)
        self._closed_files = job["closed"]
        self._closed = {os.path.basename(name)[:-3] for name in job["closed"]}
        self._closed -= {os.path.basename(name)[:-3] for name in (*self._own, "__init__.py")}

    def is_suites(self, file: str) -> bool:
        return file in self.suite

    def is_students(self, file: str) -> bool:
        return file.startswith(self.root) or file in self._own or file == "<string>"

    def loads(self, name: str) -> bool:
        return name in self.codes or name in self.wanted or name in self._own

    def exec_module(self, module: ModuleType) -> None:
        name = self.name_of(str(module.__file__))
        if name in self._closed_files and self._students_import():
            raise ModuleNotFoundError(f"No module named {module.__name__!r}", name=module.__name__)
        if name in self.suite:
            vars(module).update(guards.NAMES)
            self.suite_modules.append(module)
        if name in self.codes:
            super().exec_module(module)
        elif self.stands_in:
            stand_ins.reach(module.__name__)
            names, _at_import, starred, _early = self.wanted[name]
            vars(module)["__all__"] = [each for each in starred if each in names]
            module.__class__ = stand_ins.StandInModule
        else:
            try:
                self._run_students(name, module)
            finally:
                self._after_loading()
            if name in self.wanted:
                self._offer(module, *self.wanted[name][1:3])

    def _students_import(self) -> bool:
        """As by `importlib`, which does not call `__import__`."""
        files = (frame.f_code.co_filename for frame, _line in traceback.walk_stack(None))
        nearest = next((f for f in files if self.is_suites(f) or f.startswith(self.root)), "")
        return nearest.startswith(self.root)

    def _run_students(self, name: str, module: ModuleType) -> None:
        path = str(module.__file__)
        if name not in self._units or _streams() != self._streams:
            with open(path, encoding="utf-8") as file:
                text = file.read()
        if stand_ins.State.testing and _streams() != self._streams:
            # The test feeds or captures the file's top-level code, so that is what it tests.
            exec(compile(text, path, "exec", dont_inherit=True), vars(module))
            return
        if name in self._units:
            units = marshal.loads(self._units[name])
            for _line, code in units:
                _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
        else:
            units = statements.compile_each(statements.parse(text, path), path)
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            run_leniently(units, vars(module))

    def _offer(self, module: ModuleType, at_import: list[str], starred: list[str]) -> None:
        """Let the tests import what they ask for, so that a missing name costs only its own."""
        self.subjects[module.__name__] = module
        names = vars(module)
        if starred:
            names["__all__"] = [name for name in starred if name in names]

        def missing(name: str) -> Any:
            if name in at_import and not stand_ins.State.testing:
                return stand_ins.stand_in(name)
            message = f"module {module.__name__!r} has no attribute {name!r}"
            raise AttributeError(message, name=name, obj=module)

        names.setdefault("__getattr__", missing)

    def keep_students_out(self) -> None:
        """Refuse the student's code the tests' own modules, and a solution that they use."""
        real = builtins.__import__

        def guarded(name: str, *args: Any, **keywords: Any) -> Any:
            taken = (args[2] if len(args) > 2 else None) or ()
            closed = not self._closed.isdisjoint((*name.split("."), *taken))
            if closed and self.is_students(sys._getframe(1).f_code.co_filename):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            return real(name, *args, **keywords)

        builtins.__import__ = guarded

    def _notice_reading(self, event: str, args: tuple[Any, ...]) -> None:
        opens = event == "open" and isinstance(args[0], str | os.PathLike)
        if opens and self.name_of(os.path.abspath(args[0])) in self.wanted:
            self.read_source = True
            stand_ins.reach(str(args[0]))


def _streams() -> list[int]:
    capture = sys.stdout, sys.stdin, builtins.input, builtins.print, builtins.open
    return [*map(id, capture), os.fstat(1).st_ino]
