"""Find a compiler, and keep what is built from our own harnesses between runs."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from judge.errors import JudgeFault
from judge.languages.description import Tool
from judge.sandbox import cache
from judge.sandbox.base import Sandbox
from judge.sandbox.model import ProcessResult
from judge.values import clip


def find(tool: Tool) -> Path:
    found = shutil.which(tool.command)
    if not found:
        package = tool.installers.get(sys.platform, tool.installers["linux"])
        raise JudgeFault("tool_missing", {"tool": tool.command, "package": package})
    return Path(found)


def identity(file: Path) -> str:
    """Text that changes when this file of a tool is replaced. Asking for a version is slower."""
    real = file.resolve()
    status = real.stat()
    return f"{real} {status.st_size} {status.st_mtime_ns}"


def fault(command: str, result: ProcessResult) -> JudgeFault:
    """The fault of a tool that failed at something that no student can affect."""
    said = clip((result.stderr + result.stdout).decode(errors="replace").strip(), 1000)
    return JudgeFault("system", {"detail": f"{command}: {said or result.breach or result.status}"})


def cached(sandbox: Sandbox, tool: Path, recipe: bytes, build: Callable[[Path], None]) -> Path:
    """A folder that `build` has filled, once for this tool and recipe."""
    return cache.cached(tool.stem, identity(tool).encode() + recipe, build, sandbox.folder)
