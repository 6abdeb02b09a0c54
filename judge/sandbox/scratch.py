"""Measure and empty a folder that an untrusted process may have filled in any shape."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path


def exceeds(folder: Path, limit: int, most_entries: int) -> bool:
    """Whether `folder` holds more than `limit` bytes, too many entries or any that hide."""
    entries = 0
    pending = [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entries += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        limit -= entry.stat(follow_symlinks=False).st_size
                    if limit < 0 or entries > most_entries:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            continue  # The process is still at work there.
        except OSError:
            return True
    return limit < 0


def empty(folder: Path) -> None:
    """Remove all in `folder`, even what rmtree cannot: locked, or deeper than any path."""
    if sys.platform == "win32":
        _empty_on_windows(folder)
        return
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry)
                continue
            path = Path(entry)
            path.chmod(0o700)
            for inner in path.iterdir():
                if inner.is_dir() and not inner.is_symlink():
                    inner.chmod(0o700)
                inner.rename(folder / os.urandom(8).hex())
            path.rmdir()


def _empty_on_windows(folder: Path) -> None:
    """Remove what can go. A file that the program or a virus scanner holds open stays for now."""
    for path in folder.iterdir():
        with suppress(OSError):
            if path.is_dir() and not path.is_symlink():
                # The prefix lifts the limit of 260 characters from a path on a drive.
                shutil.rmtree(rf"\\?\{path}" if path.drive[1:] == ":" else path, True)
            else:
                path.chmod(0o600)  # Nor can one that is read-only.
                path.unlink()
