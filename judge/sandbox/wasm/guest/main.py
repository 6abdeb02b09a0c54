"""The image's program. `warm_up` runs before the snapshot, and `WitWorld` in each instance."""

import gc
import os
import py_compile
import shutil
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path

import _startup
import wit_world

from judge.sandbox.wasm.guest import descriptors, stand_ins

_USUAL = (
    "array bisect collections copy csv dataclasses datetime decimal enum fractions functools heapq "
    "itertools json math operator queue random re statistics string textwrap traceback typing"
)
"""In the snapshot, so that no student's time goes on importing them."""
_SELDOM_USED = ("_pyrepl", "curses", "email", "encodings", "http", "pydoc_data", "xml", "xmlrpc")
_NEVER_USED = ("__pycache__", "config-*", "ensurepip", "idlelib", "turtledemo", "venv")


def warm_up(modules: list[str], environment: dict[str, str], sites: list[str], made: str) -> None:
    """Import a harness's `modules`, and put the standard library in the folder `made`."""
    sys.pycache_prefix = "/bytecode"
    _copy_library(made)
    os.environ.update(environment)
    for name in _USUAL.split():
        import_module(name)
    os.chdir(made)  # There is no "/" to be in.
    stderr = sys.stderr
    descriptors.install()
    stand_ins.install(("/python", *sites))
    try:
        for module in [*map(import_module, modules)]:
            getattr(module, "warm_up", int)()
    except BaseException:
        sys.stderr = stderr  # So that the build says what went wrong.
        raise
    sys.path[:] = "/python", *sites
    stand_ins.compiled_in.cache_clear()  # Packages may be installed after the snapshot.
    gc.collect()
    gc.freeze()


def _copy_library(made: str) -> None:
    """An instance has no library of its own, but for the modules in the snapshot."""
    unwanted = shutil.ignore_patterns(*_NEVER_USED)
    for folder, folders, files in os.walk("/python"):
        left_out = unwanted(folder, folders)
        folders[:] = [name for name in folders if name not in left_out]
        os.makedirs(made + folder)
        for file in (Path(folder, name) for name in files):
            shutil.copyfile(file, f"{made}{file}")
            if file.suffix == ".py" and file.parts[2] not in _SELDOM_USED:
                unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
                target = made + cache_from_source(str(file))
                py_compile.compile(str(file), target, invalidation_mode=unchecked)


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def prepare(self, preload: list[str], keeps_bytecode: bool) -> None:
        sys.dont_write_bytecode = not keeps_bytecode
        for name in preload:
            with suppress(Exception):  # The student's own import will say so.
                import_module(name)

    def run(self, module: str, stdin_is_file: bool) -> None:
        descriptors.connect(stdin_is_file)
        os.chdir(os.environ.pop("PWD"))
        try:
            _startup.on_large_stack(sys.modules[module].main)
        finally:
            descriptors.end(1)
