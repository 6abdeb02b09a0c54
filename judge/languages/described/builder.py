"""Find a described language's tool, and build a program with it in the sandbox."""

import glob
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePosixPath

from judge.errors import JudgeFault
from judge.languages import toolchain
from judge.languages.description import PLACEHOLDER, Description
from judge.languages.model import Code, Source
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import Access, Executable, Limits, ProcessResult

LIMITS = Limits(
    cpu_seconds=60, sleep_seconds=20, memory_mb=2048, scratch_mb=512, scratch_entries=10_000
)
_PROGRAM = "labjudge-program.exe" if sys.platform == "win32" else "labjudge-program"
_CACHE = "cache"
_SYSTEM_TOOLS = ("/bin", "/usr/bin", "/usr/lib", "/usr/libexec")
"""A compiler may start the system's assembler and linker."""
_ASKING_SECONDS = 60


class Builder:
    """The commands of one language, with this machine's paths in them."""

    def __init__(self, description: Description, sandbox: Sandbox) -> None:
        assert description.commands and description.tool
        self._commands, self._sandbox = description.commands, sandbox
        self._suffixes = description.suffixes
        self.tool, self._home = locate(description)
        home = {"home": glob.escape(str(self._home))}
        patterns = (_filled(each, home) for each in self._commands.reads)
        self._reads = tuple(path for pattern in patterns for path in sorted(glob.glob(pattern)))
        self.sample = Code("", Source(f"sample{self._suffixes[0]}", self._commands.sample))

    @property
    def run_access(self) -> Access:
        return Access(self._reads, (str(self.tool),))

    def names(self, code: Code) -> dict[str, str]:
        """The student's name for each file. The main one gets a name that every tool accepts."""
        helpers = {each.name: each.name for each in code.helpers}
        main = "main" + PurePosixPath(code.main.name).suffix.lower()
        while main in helpers:
            main = f"labjudge_{main}"
        return {main: code.main.name} | helpers

    def write(self, code: Code, box: Box) -> None:
        for name, source in zip(self.names(code), (code.main, *code.helpers), strict=True):
            box.write(name, source.text.encode())

    def run_command(self, code: Code, box: Box, limits: Limits, seed: int) -> Executable:
        return self._command(self._commands.run, code, box, box.files, limits, seed)

    def build(self, code: Code, target: Box) -> tuple[ProcessResult, Path] | None:
        """Put the built program in `target`, or else say what failed, and in which folder."""
        if not self._commands.build:
            return None
        with self._built(code, self._warm_cache()) as (result, box):
            if result.breach or result.status:
                return result, box.files
            if (made := box.scratch / _PROGRAM).exists():
                # A confined linker may not mark it as executable.
                Path(shutil.move(made, target.files / _PROGRAM)).chmod(0o700)
        return None

    @contextmanager
    def _built(self, code: Code, cache: Path | None) -> Iterator[tuple[ProcessResult, Box]]:
        access = Access((), (str(self.tool), *self._reads, *_SYSTEM_TOOLS), children=True)
        with self._sandbox.box(access) as box:
            self.write(code, box)
            if cache:  # A copy, which ends with the build, so that no student's reaches another.
                shutil.copytree(cache, box.scratch / _CACHE, dirs_exist_ok=True)
            command = self._command(self._commands.build, code, box, box.scratch, LIMITS, 0)
            with box.start(command, LIMITS, b"") as process:
                yield process.finish(LIMITS), box

    def _warm_cache(self) -> Path | None:
        """What building the sample leaves in `{cache}`, if the language uses that."""
        words = (*self._commands.build, *self._commands.environment.values())
        if not any("{cache}" in word for word in words):
            return None

        def fill(folder: Path) -> None:
            with self._built(self.sample, folder) as (result, box):
                if result.breach or result.status:
                    raise toolchain.fault(self.tool.name, result)
                shutil.copytree(box.scratch / _CACHE, folder, dirs_exist_ok=True)

        return toolchain.cached(self._sandbox, self.tool, repr(self._commands).encode(), fill)

    def _command(
        self, words: Sequence[str], code: Code, box: Box, output: Path, limits: Limits, seed: int
    ) -> Executable:
        files = [box.files / name for name in self.names(code)]
        values = {
            "tool": self.tool,
            "home": self._home,
            "main": files[0],
            "folder": box.files,
            "program": output / _PROGRAM,
            "cache": box.scratch / _CACHE,
            "memory_mb": limits.memory_mb,
            "seed": seed % (2**31 - 2) + 1,  # Some tools take 0 as no seed.
        }
        sources = [str(file) for file in files if file.suffix.lower() in self._suffixes]
        argv = [
            each
            for word in words
            for each in (sources if word == "{sources}" else [_filled(word, values)])
        ]
        environment = {
            "HOME": str(box.scratch),
            "PATH": os.pathsep.join((str(self.tool.parent), os.defpath)),
            **{name: _filled(each, values) for name, each in self._commands.environment.items()},
        }
        return Executable(tuple(argv), environment, reserves_memory=True)


def _filled(text: str, values: Mapping[str, object]) -> str:
    return re.sub(PLACEHOLDER, lambda found: str(values[found[1]]), text)


def locate(description: Description) -> tuple[Path, Path]:
    """The tool itself, behind any version manager's stand-in, and the folder that it is part of."""
    assert description.commands and description.tool
    tool = toolchain.find(description.tool).absolute()
    if not (asking := description.commands.home):
        return tool.resolve(), tool.resolve().parents[1]
    home = _ask(tool, asking[1:])
    return Path(shutil.which(tool.name, path=home / "bin") or tool).resolve(), home


@cache
def _ask(tool: Path, arguments: tuple[str, ...]) -> Path:
    # From the top folder, since a version manager obeys the files of the one that it is run in.
    try:
        said = subprocess.run(
            (tool, *arguments),
            cwd=tool.anchor,
            input="",
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_ASKING_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise JudgeFault("system", {"detail": f"{tool.name}: {error}"}) from error
    if said.returncode or not os.path.isdir(home := said.stdout.strip()):
        detail = (said.stderr + said.stdout).strip()[:300]
        raise JudgeFault("system", {"detail": f"{tool.name} {' '.join(arguments)}: {detail}"})
    return Path(home)
