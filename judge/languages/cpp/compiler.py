"""Run g++ or gcc in the sandbox, and keep the parts of the harness that it builds only once."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar

from judge.languages import toolchain
from judge.languages.cpp.description import GXX
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import Access, Executable, Limits
from judge.sandbox.process import Process

HARNESS = Path(__file__).resolve().with_name("harness")
LIMITS = Limits(cpu_seconds=30, sleep_seconds=10, memory_mb=1024, scratch_mb=128)
"""The CPU time is for all the runs of the compiler that one submission needs."""
_TRUSTED_LIMITS = Limits(cpu_seconds=300, sleep_seconds=60, memory_mb=2048, scratch_mb=512)
_LINUX = sys.platform == "linux"
EXECUTABLE = ".exe" if sys.platform == "win32" else ""
STANDARD = "-std=gnu++17"

_FLAGS = (
    *("-gdwarf-4", "-g1"),  # Lines, for a crash. In version 5, addr2line may name the wrong file.
    "-DONLINE_JUDGE",
    "-fsanitize=integer-divide-by-zero",
    "-fno-stack-protector",  # Its random number would lie just past the end of an array.
    *("-fPIC", "-pthread", "-pipe", "-Wfatal-errors"),
)
_OPTIONAL_FLAGS = (
    "-ftrivial-auto-var-init=zero",  # An unset variable gives the same score on every run.
    "-fstack-clash-protection",  # A huge local array is seen as a stack overflow.
    "-fno-finite-loops",  # An optimiser may not delete an endless loop.
    "-fno-aggressive-loop-optimizations",
    "-fno-diagnostics-show-caret",  # A quoted line of the student's is never read as a message.
    "-fno-caret-diagnostics",  # The same, for clang.
)
_GOLD = ("-fuse-ld=gold", "-Wl,--no-mmap-output-file")
"""It links in a third of the time. To map its output it would need fallocate, which is refused."""
_ENVIRONMENT = {"LC_ALL": "C", "CCACHE_DISABLE": "1"}


class Compiler:
    """g++, or a clang that answers to that name. C has a subclass."""

    tool = GXX
    language = "c++"
    """As `-x` names it."""
    folders: tuple[Path, ...] = (HARNESS,)
    """Those of the harness's sources."""
    own_flags: tuple[str, ...] = ("-D_GLIBCXX_ASSERTIONS", "-fsanitize=bounds,return")
    optional_flags: tuple[str, ...] = _OPTIONAL_FLAGS
    wrapped: tuple[str, ...] = ("malloc", "calloc", "realloc", "strdup", "_Znwm", "_Znam")
    """The functions that heap.c stands in for."""
    own_parts: ClassVar[Mapping[str, Sequence[object]]] = {
        "exceptions.o": (STANDARD, HARNESS / "faults.cpp"),
        "values.o": (STANDARD, "-O1", HARNESS / "values.cpp"),
        "heap.o": ("-x", "c", "-O1", "-fexceptions", "-DWITH_NEW", HARNESS / "heap.c"),
    }
    """How to compile the parts of the harness that differ between the languages."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._tool = toolchain.find(self.tool)
        self._prefix = self._tool.resolve().parents[1]
        self.libraries = (str(self._prefix / "lib"), str(self._prefix / "lib64"))
        self.harness = self._cached("harness", self._build_harness)
        self.flags = (*_FLAGS, *self.own_flags, *(self.harness / "flags").read_text().split())

    @cached_property
    def precompiled(self) -> Path:
        """A folder with `usual.h.gch`, and the `instances.o` that goes with it."""
        return self._cached("usual", self._precompile)

    @cached_property
    def sequences(self) -> Path:
        """A folder with `objects.o`, for labs of classes."""
        job = (STANDARD, "-O1", "-fPIC", "-pipe", "-c", HARNESS / "objects.cpp")
        return self._cached("objects", lambda folder: self._make(folder, {"objects.o": job}))

    def access(self, *read: Path) -> Access:
        # A g++ that is installed elsewhere may still lean on the system's tools and headers.
        prefixes = dict.fromkeys((self._prefix, Path("/usr")))
        tools = [each / name for each in prefixes for name in ("bin", "lib", "lib64", "libexec")]
        tools += sorted(self._prefix.glob("*-linux-*"))
        headers = (
            *(each / "include" for each in prefixes),
            "/usr/local/include",
            *self.folders,
            *read,
        )
        return Access(tuple(map(str, headers)), tuple(map(str, tools)), children=True)

    def start(self, box: Box, arguments: Sequence[object], limits: Limits) -> Process:
        argv = tuple(map(str, (self._tool, *arguments)))
        path = os.pathsep.join((str(self._tool.resolve().parent), os.defpath))
        return box.start(Executable(argv, _ENVIRONMENT | {"PATH": path}), limits, b"")

    def runtime(self, calls: bool, shared: bool) -> list[object]:
        """The objects that go before the student's, for a whole program or one that takes calls."""
        parts = ["faults.o", *({"exceptions.o"} & self.own_parts.keys())]
        parts += ["values.o"] if calls else []
        parts += ["linked_host.o"] if calls and not shared else []
        parts += ["start.o"] if _LINUX and not shared else []
        return [self.harness / part for part in parts]

    def heap(self, no_leaks: bool) -> list[object]:
        """What to link for zeroed memory, and for finding leaks. The sanitizer has its own heap."""
        parts = [self.harness / part for part in ("heap.o", *(["leaks.o"] if no_leaks else []))]
        return [*parts, *(f"-Wl,--wrap={name}" for name in self.wrapped)] if _LINUX else []

    def link_flags(self, shared: bool) -> list[str]:
        flags = ["-pthread", *(["-shared"] if shared else [])]
        if _LINUX:
            flags += ["-Wl,--gc-sections", "-ldl", "-fno-use-linker-plugin"]
            flags += _GOLD if (self._prefix / "bin/ld.gold").exists() else ()
            exports = f"--version-script={HARNESS / 'exports.map'}"
            library = ["-Wl,-z,defs,-Bsymbolic", "-Xlinker", exports]
            flags += library if shared else ["-pie", "-Wl,--wrap=main"]
        return flags

    def _cached(self, name: str, build: Callable[[Path], None]) -> Path:
        recipe = name.encode() + _recipe(self.folders)
        return toolchain.cached(self.sandbox, self._tool, recipe, build)

    def _build_harness(self, folder: Path) -> None:
        (folder / "flags").write_text(" ".join(filter(self._accepts, self.optional_flags)))
        host = ("-x", self.language, HARNESS / "host.c")
        in_c = ["faults", "sanitizers", *(["start", "leaks"] if _LINUX else [])]
        parts: dict[str, Sequence[object]] = {
            **{f"{name}.o": ("-x", "c", HARNESS / f"{name}.c") for name in in_c},
            "linked_host.o": ("-DLINKED", *host),
            **{name: job for name, job in self.own_parts.items() if _LINUX or name != "heap.o"},
        }
        common = ("-fPIC", "-pipe", "-pthread", "-I", HARNESS)
        jobs = {name: (*common, "-c", *job) for name, job in parts.items()}
        on_linux = ("-x", "c", HARNESS / "start.c", "-Wl,--wrap=main", "-ldl") if _LINUX else ()
        self._make(folder, jobs | {f"host{EXECUTABLE}": (*common, *host, *on_linux)})

    def _precompile(self, folder: Path) -> None:
        flags = (STANDARD, "-O0", "-w", *self.flags)
        jobs: dict[str, Sequence[object]] = {
            "usual.h.gch": (*flags, "-x", "c++-header", HARNESS / "usual.h"),
            "instances.o": (*flags, "-g0", "-ffunction-sections", "-c", HARNESS / "instances.cpp"),
        }
        self._make(folder, jobs)

    def _accepts(self, flag: str) -> bool:
        arguments = ("-Werror", flag, "-fsyntax-only", "-x", self.language, "-")
        with (
            self.sandbox.box(self.access()) as box,
            self.start(box, arguments, _TRUSTED_LIMITS) as run,
        ):
            return run.finish(_TRUSTED_LIMITS).status == 0

    def _make(self, folder: Path, jobs: Mapping[str, Sequence[object]]) -> None:
        """Build each job's file, all at once, since the other workers are waiting for these."""
        with ExitStack() as stack:
            started = []
            for name, arguments in jobs.items():
                box = stack.enter_context(self.sandbox.box(self.access()))
                process = self.start(box, (*arguments, "-o", name), _TRUSTED_LIMITS)
                started.append((box.scratch / name, stack.enter_context(process)))
            for made, process in started:
                result = process.finish(_TRUSTED_LIMITS)
                if result.breach or result.status:
                    raise toolchain.fault(self.tool.command, result)
                move_output(made, folder / made.name)


def move_output(made: Path, place: Path) -> None:
    """Move a built file, and mark it as executable, which a confined linker may not."""
    shutil.move(made, place)
    place.chmod(0o700)


@cache
def _recipe(folders: tuple[Path, ...]) -> bytes:
    """All that the cached files depend on.

    That includes paths and times, as clang rejects a precompiled header whose sources were touched.
    """
    files = sorted(
        file for each in folders for file in (each.with_name("compiler.py"), *each.rglob("*.*"))
    )
    return repr([(file, file.stat().st_mtime_ns, file.read_bytes()) for file in files]).encode()
