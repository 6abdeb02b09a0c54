"""Load and call a lab's trusted Python. Whatever goes wrong in it is the judge's fault."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from judge.bank.alarm import TookTooLong, alarm
from judge.bank.document import choose_from
from judge.bank.model import HookName, Input, Lab
from judge.errors import JudgeFault, UsageError
from judge.i18n import _
from judge.values import show

NEEDED_SECONDS = 20
"""For a generator or checker, without which there is no score."""
EXTRA_SECONDS = 2
"""For a hook that only adds feedback."""

VALID = HookName("generators", "valid")
SMALLER = HookName("smaller", "smaller")
PICTURE = HookName("picture", "picture")


class Hooks:
    """A lab's hooks. Each module is loaded when first needed, as its files then are."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self._loaded: dict[str, ModuleType | None] = {}
        self._stuck: dict[str, JudgeFault] = {}

    def find(self, name: HookName) -> Callable[..., Any] | None:
        found = getattr(self._module(name), name.function, None)
        return found if callable(found) else None

    def functions_in(self, module: str) -> dict[str, Callable[..., Any]]:
        """The public functions that a module defines itself."""
        loaded = self._module(HookName(module, module))
        return {
            name: value
            for name, value in (vars(loaded) if loaded else {}).items()
            if isinstance(value, FunctionType) and value.__module__ == module and name[0] != "_"
        }

    def call(self, name: HookName, *args: Any, seconds: float = NEEDED_SECONDS) -> Any:
        hook = self.find(name)
        with self.guard(name, seconds):
            return hook(*args) if hook else None

    def check_names(self) -> None:
        """Refuse a bank that names a hook which is not there."""
        named = [entry.generator for entry in self.lab.entries]
        named += [hook for f in self.lab.functions.values() for hook in (f.reader, f.checker)]
        for name in filter(None, named):
            try:
                if self.find(name):
                    continue
            except JudgeFault:
                continue  # Broken code is a judge_error of the lab, when it is needed.
            file = self.lab.folder / f"{name.module}.py"
            message = _("{file} has no function `{name}`. Add it there.")
            cure = message.format(file=file, name=name.function)
            if own := self.functions_in(name.module):
                cure += " " + choose_from(name.function, own)
            raise UsageError(f"{name.place}: {cure}")

    def is_valid(self, given: Input) -> bool:
        return not self.find(VALID) or bool(
            self.call(VALID, given.as_case(), seconds=EXTRA_SECONDS)
        )

    def invalid(self, source: HookName, made: Any) -> JudgeFault:
        return self._fault(
            source, _("it gave {value}, which is not valid").format(value=show(made))
        )

    @contextmanager
    def guard(self, name: HookName, seconds: float) -> Iterator[None]:
        """Run a hook's code. One that hung is not waited for a second time."""
        if stuck := self._stuck.get(name.module):
            raise stuck
        try:
            # Its debug prints must not land in `check --json`.
            with alarm(seconds), redirect_stdout(io.StringIO()):
                yield
        except TookTooLong:
            detail = _("it did not end in {limit} s").format(limit=seconds)
            self._stuck[name.module] = self._fault(name, detail)
            raise self._stuck[name.module] from None
        except (Exception, SystemExit) as error:
            import traceback

            frames = traceback.extract_tb(error.__traceback__)
            own = [f for f in frames if Path(f.filename).is_relative_to(self.lab.folder)]
            where = f" ({Path(own[-1].filename).name}:{own[-1].lineno})" if own else ""
            raise self._fault(name, f"{type(error).__name__}: {error}{where}") from error

    def _module(self, name: HookName) -> ModuleType | None:
        if name.module not in self._loaded:
            extra = name.module in (SMALLER.module, PICTURE.module)
            with self.guard(name, EXTRA_SECONDS if extra else NEEDED_SECONDS):
                self._loaded[name.module] = _load(self.lab.folder / f"{name.module}.py")
        return self._loaded[name.module]

    def _fault(self, name: HookName, detail: str) -> JudgeFault:
        file = f"reference/{self.lab.id}/{name.module}.py"
        return JudgeFault(
            "hook_failed", {"file": file, "function": name.function, "detail": detail}
        )


def _load(file: Path) -> ModuleType | None:
    """Import `file` with its folder on the path, and leave no trace for the next lab's."""
    if not file.is_file():
        return None
    known, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    module = ModuleType(file.stem)
    module.__file__ = str(file)
    sys.modules.setdefault(file.stem, module)
    sys.path.insert(0, str(file.parent))
    sys.dont_write_bytecode = True
    try:
        exec(_compiled(file, file.read_bytes()), vars(module))
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(file.parent))
        sys.path_importer_cache.pop(str(file.parent), None)
        for name in sys.modules.keys() - known:
            if Path(getattr(sys.modules[name], "__file__", "") or "").is_relative_to(file.parent):
                del sys.modules[name]
    return module


@lru_cache(64)
def _compiled(file: Path, source: bytes) -> CodeType:
    return compile(source, file, "exec")
