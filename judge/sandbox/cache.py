"""Keep what is built from our own harnesses between runs. No student's code goes in."""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from judge.sandbox.cleanup import temporary_folder
from judge.sandbox.windows import ascii_path

KEPT_DAYS = 30
_DAY = 24 * 60 * 60


def cached(name: str, recipe: bytes, build: Callable[[Path], None], fallback: Path) -> Path:
    """A folder that `build` has filled, once for this recipe. It is in the cache or `fallback`."""
    key = hashlib.sha256(recipe).hexdigest()[:16]
    root = cache_folder() or fallback
    folder = root / f"{name}-{key}"
    if not folder.exists():
        with _lock(root / f"{name}.lock"), temporary_folder(root) as staging:
            if not folder.exists():
                (made := staging / "made").mkdir()
                build(made)
                made.rename(folder)
        if root != fallback:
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
    with path.open("ab") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                with suppress(OSError):  # It gives up after ten seconds.
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
