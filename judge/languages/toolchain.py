"""Find a compiler, and keep what is built from our own harnesses between runs."""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from judge.errors import JudgeFault
from judge.languages.description import Tool
from judge.sandbox.base import Sandbox
from judge.sandbox.cleanup import temporary_folder
from judge.sandbox.model import ProcessResult
from judge.sandbox.windows import ascii_path
from judge.values import clip

KEPT_DAYS = 30
_DAY = 24 * 60 * 60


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
    """A folder that `build` has filled, once for this tool and recipe. No student code goes in."""
    key = hashlib.sha256(identity(tool).encode() + recipe).hexdigest()[:16]
    root = cache_folder() or sandbox.folder
    folder = root / f"{tool.stem}-{key}"
    if not folder.exists():
        with _lock(root / f"{tool.stem}.lock"), temporary_folder(root) as staging:
            if not folder.exists():
                (made := staging / "made").mkdir()
                build(made)
                made.rename(folder)
        if root != sandbox.folder:
            _prune(root)
    with suppress(OSError):  # The cache may be read-only by now.
        if time.time() - folder.stat().st_mtime > _DAY:
            os.utime(folder)
    return folder


def _prune(root: Path) -> None:
    """Remove what has not been used for a month. It grows only by a build, so each build prunes."""
    for entry in root.iterdir():
        with suppress(OSError):  # Another run may be pruning too.
            if entry.suffix == ".lock" or time.time() - entry.lstat().st_mtime < KEPT_DAYS * _DAY:
                continue
            if entry.is_dir():
                # Moved away first, so that nobody finds half of it under its name.
                with temporary_folder(root) as aside:
                    entry.rename(aside / "old")
            else:
                entry.unlink()


def cache_folder() -> Path | None:
    """labjudge's cache, or None where the home folder cannot be written, as in containers."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(home).absolute() / "labjudge"
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return ascii_path(folder) if os.access(folder, os.W_OK) else None


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    """Hold a lock, so that workers wait for the first to build a folder and do not all build it."""
    with path.open("wb") as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
