"""How a sandboxed Python is started, and what it needs to read."""

import os
import site
import sys
import sysconfig
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
CORES = os.sched_getaffinity(0) if sys.platform == "linux" else set()
"""The cores that the judge was started with, before any worker kept to one."""


@cache
def site_folders() -> tuple[str, ...]:
    """Where this Python's packages are installed."""
    folders = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        folders.append(site.getusersitepackages())
    return tuple(folder for folder in folders if os.path.isdir(folder))


@cache
def python_folders() -> tuple[str, ...]:
    """What a sandboxed Python must be able to read."""
    # The folder above the standard library holds the shared libraries of a conda or pyenv build.
    return (os.path.dirname(sysconfig.get_path("stdlib")), *site_folders())


def python_argv(module: str, *arguments: str) -> list[str]:
    """A command that calls `module.main()` with no site hooks. It must drop `sys.path[0]`."""
    interpreter = getattr(sys, "_base_executable", sys.executable)
    start = f"import sys; sys.path[0] = sys.argv[1]; import {module} as m; m.main()"
    return [interpreter, "-S", "-B", "-c", start, str(PACKAGE.parent), *arguments]


def clean_environment() -> dict[str, str]:
    """A process's variables: the same on every run, and none of the user's secrets."""
    # Some Pythons do not start without the first two. On Windows, wasmtime reads the third.
    inherited = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PROCESSOR_ARCHITECTURE")
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONPATH": os.pathsep.join(site_folders()),
        "PYTHONHASHSEED": "0",  # Sets keep one order, so the same code gets the same score.
        "MALLOC_ARENA_MAX": "1",  # Else each thread reserves 64 MB of address space.
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        "MPLBACKEND": "Agg",  # A plot must not wait for someone to close its window.
    }
