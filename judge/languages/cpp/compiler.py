"""Run g++ in the sandbox, and keep the parts of the harness that it builds only once."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path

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
    # An optimiser deletes endless loops and recursions, and takes most of a compile's time.
    "-O0",
    "-g1",  # Lines, for a crash.
    "-D_GLIBCXX_ASSERTIONS",
    "-fsanitize=bounds,return,integer-divide-by-zero",
    *("-fPIC", "-pthread", "-pipe", "-w", "-Wfatal-errors"),
)
_OPTIONAL_FLAGS = (
    "-ftrivial-auto-var-init=zero",  # An unset variable gives the same score on every run.
    "-fstack-clash-protection",  # A huge local array is seen as a stack overflow.
    "-fno-diagnostics-show-caret",  # A quoted line of the student's is never read as a message.
    "-fno-caret-diagnostics",  # The same, for clang.
)
_GOLD = ("-fuse-ld=gold", "-Wl,--no-mmap-output-file")
"""It links in a third of the time. To map its output it would need fallocate, which is refused."""
_ENVIRONMENT = {"LC_ALL": "C", "CCACHE_DISABLE": "1"}


class Compiler:
    """g++, or a clang that answers to that name."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._tool = toolchain.find(GXX)
        self._prefix = self._tool.resolve().parents[1]
        self.libraries = (str(self._prefix / "lib"), str(self._prefix / "lib64"))
        self.harness = self._cached("harness", self._build_harness)
        self.flags = (*_FLAGS, *(self.harness / "flags").read_text().split())

    @cached_property
    def precompiled(self) -> Path:
        """A folder with `usual.h.gch`, and the `instances.o` that goes with it."""
        return self._cached("usual", self._precompile)

    def access(self, *read: Path) -> Access:
        # A g++ that is installed elsewhere may still lean on the system's tools and headers.
        prefixes = dict.fromkeys((self._prefix, Path("/usr")))
        tools = [each / name for each in prefixes for name in ("bin", "lib", "lib64", "libexec")]
        tools += sorted(self._prefix.glob("*-linux-*"))
        headers = (*(each / "include" for each in prefixes), "/usr/local/include", HARNESS, *read)
        return Access(tuple(map(str, headers)), tuple(map(str, tools)), children=True)

    def start(self, box: Box, arguments: Sequence[object], limits: Limits) -> Process:
        argv = tuple(map(str, (self._tool, *arguments)))
        path = os.pathsep.join((str(self._tool.resolve().parent), os.defpath))
        return box.start(Executable(argv, _ENVIRONMENT | {"PATH": path}), limits, b"")

    def link_flags(self, library: bool) -> list[str]:
        flags = ["-pthread", *(["-shared"] if library else [])]
        if _LINUX:
            flags += ["-Wl,--gc-sections", "-ldl"]
            flags += _GOLD if shutil.which("ld.gold", path=os.defpath) else ()
            exports = f"--version-script={HARNESS / 'exports.map'}"
            flags += ["-Wl,-z,defs,-Bsymbolic", "-Xlinker", exports] if library else ["-pie"]
        return flags

    def _cached(self, name: str, build: Callable[[Path], None]) -> Path:
        return toolchain.cached(self.sandbox, self._tool, name.encode() + _recipe(), build)

    def _build_harness(self, folder: Path) -> None:
        (folder / "flags").write_text(" ".join(filter(self._accepts, _OPTIONAL_FLAGS)))
        common = (STANDARD, "-fPIC", "-pipe", "-pthread")
        libraries = ["-ldl"] if _LINUX else []
        jobs: dict[str, Sequence[object]] = {
            "faults.o": (*common, "-c", HARNESS / "faults.cpp"),
            "values.o": (*common, "-O1", "-c", HARNESS / "values.cpp"),
            f"host{EXECUTABLE}": (*common, HARNESS / "host.cpp", *libraries),
        }
        self._make(folder, jobs)

    def _precompile(self, folder: Path) -> None:
        flags = (STANDARD, *self.flags)
        jobs: dict[str, Sequence[object]] = {
            "usual.h.gch": (*flags, "-x", "c++-header", HARNESS / "usual.h"),
            "instances.o": (*flags, "-g0", "-ffunction-sections", "-c", HARNESS / "instances.cpp"),
        }
        self._make(folder, jobs)

    def _accepts(self, flag: str) -> bool:
        arguments = ("-Werror", flag, "-fsyntax-only", "-x", "c++", "-")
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
                    raise toolchain.fault("g++", result)
                move_output(made, folder / made.name)


def move_output(made: Path, place: Path) -> None:
    """Move a built file, and mark it as executable, which a confined linker may not."""
    shutil.move(made, place)
    place.chmod(0o700)


@cache
def _recipe() -> bytes:
    """All that the cached files depend on.

    That includes paths and times, as clang rejects a precompiled header whose sources were touched.
    """
    files = (Path(__file__), *sorted(HARNESS.rglob("*.*")))
    return repr([(file, file.stat().st_mtime_ns, file.read_bytes()) for file in files]).encode()
