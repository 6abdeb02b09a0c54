"""Find a compiler, and keep what is built from our own harnesses between runs."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.errors import JudgeFault
from judge.languages.description import Tool
from judge.sandbox.base import Sandbox
from judge.sandbox.janitor import temporary_folder
from judge.sandbox.windows import plainly_named


def find(tool: Tool) -> Path:
    found = shutil.which(tool.command)
    if not found:
        package = tool.installers.get(sys.platform, tool.installers["linux"])
        raise JudgeFault("tool_missing", {"tool": tool.command, "package": package})
    return Path(found)


def cached(sandbox: Sandbox, tool: Path, recipe: bytes, build: Callable[[Path], None]) -> Path:
    """A folder that `build` has filled, once for this tool and recipe. No student code goes in."""
    real = tool.resolve()
    identity = f"{real} {real.stat().st_mtime_ns} ".encode() + recipe
    root = cache_folder() or sandbox.folder
    folder = root / f"{tool.stem}-{hashlib.sha256(identity).hexdigest()[:16]}"
    if not folder.exists():
        with _lock(root / f"{tool.stem}.lock"), temporary_folder(root) as staging:
            if not folder.exists():
                (made := staging / "made").mkdir()
                build(made)
                made.rename(folder)
    return folder


def cache_folder() -> Path | None:
    """None where the home folder cannot be written, as in some containers."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(home).absolute() / "labjudge"
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return plainly_named(folder) if os.access(folder, os.W_OK) else None


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    """Workers that need the same folder wait for the first instead of building it too."""
    with path.open("wb") as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
