"""Write files without ever replacing someone's work."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from judge.bank.files import CLUTTER
from judge.course import manifest
from judge.errors import UsageError
from judge.i18n import _

_CLUTTER = {*CLUTTER, ".DS_Store", ".git"}


def write_new(folder: Path, files: Mapping[str, bytes]) -> None:
    """All of the files or, if one of them is there already, none."""
    for path in (folder / name for name in files):
        blockers = [each for each in path.parents if os.path.lexists(each) and not each.is_dir()]
        for taken in [path] if os.path.lexists(path) else blockers:
            raise already_there(taken)
    try:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                file.write(data)
    except PermissionError as error:
        message = _("{file} cannot be written. Choose a folder of your own.")
        raise UsageError(message.format(file=error.filename)) from error


def already_there(path: Path) -> UsageError:
    message = _("{file} is there already, so nothing was written. Choose another name.")
    return UsageError(message.format(file=path))


def with_manifest(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files of a handout, after those that mark it as one."""
    marker = b"# An older labjudge stops at this file. Upgrade it.\nformat: 2\n"
    marked = {f"testcases/{manifest.MARKER}": marker, **files}
    digests = {name: _digest(data) for name, data in sorted(marked.items())}
    made = manifest.Manifest(manifest.FORMAT, manifest.own_version(), digests)
    return {manifest.MANIFEST: msgspec.json.format(msgspec.json.encode(made)) + b"\n", **marked}


def earlier_handout(folder: Path) -> list[Path]:
    """The files that a new handout may replace. Any other file in the folder is a refusal."""
    if not os.path.lexists(folder):
        return []
    made = manifest.read_manifest(folder).files if (folder / manifest.MANIFEST).is_file() else {}
    files = []
    for file in _files(folder) if folder.is_dir() else [folder]:
        files.append(file)
        name = file.relative_to(folder).as_posix()
        ours = name in made and not file.is_symlink() and made[name] == _digest(file.read_bytes())
        if not ours and name != manifest.MANIFEST:
            message = _(
                "{file} was edited, or is not part of a handout, so nothing was written. "
                "Choose a new or empty folder."
            )
            raise UsageError(message.format(file=file))
    return files


def replace_handout(folder: Path, files: Mapping[str, bytes]) -> None:
    for file in earlier_handout(folder):
        file.unlink()
        for parent in file.parents:
            if parent == folder or any(parent.iterdir()):
                break
            parent.rmdir()
    write_new(folder, files)


def _files(folder: Path) -> Iterable[Path]:
    for path in sorted(folder.iterdir()):
        if path.name not in _CLUTTER:
            yield from _files(path) if path.is_dir() and not path.is_symlink() else [path]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
