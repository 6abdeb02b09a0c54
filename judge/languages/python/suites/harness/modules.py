"""Import modules from their bytecode, where the files on disk are empty."""

from __future__ import annotations

import os
from importlib.machinery import ModuleSpec, PathFinder
from types import CodeType, ModuleType
from typing import Any


class Compiled:
    """An import hook. Files are named by their paths from `root`, with forward slashes."""

    def __init__(self, root: str, codes: dict[str, CodeType]) -> None:
        self.root = root
        self.codes = codes

    def name_of(self, path: str) -> str:
        path = os.path.normpath(path)
        inside = path.startswith(self.root + os.sep)
        return path[len(self.root) + 1 :].replace(os.sep, "/") if inside else ""

    def code_at(self, path: str) -> CodeType | None:
        return self.codes.get(self.name_of(path))

    def loads(self, name: str) -> bool:
        return name in self.codes

    def find_spec(
        self, name: str, path: Any, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin and self.loads(self.name_of(spec.origin))):
            return None
        spec.loader.exec_module = self.exec_module  # type: ignore[method-assign,union-attr]
        if code := self.code_at(spec.origin):
            spec.loader.get_code = lambda _name: code  # type: ignore[union-attr]
        return spec

    def exec_module(self, module: ModuleType) -> None:
        exec(self.codes[self.name_of(str(module.__file__))], vars(module))
