"""The files of one input: those that a program is given, and those that it wrote."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from judge.languages.model import Code, Part, Provided, Task
from judge.languages.registry import language_of
from judge.sandbox.base import Box


def own_data(code: Code, task: Task) -> dict[str, str]:
    """The files that a student handed in which are no code, and not the lab's to give."""
    taken = {
        name.partition("/")[0]
        for name in (*task.case_files, *(task.data.names if task.data else ()))
    }
    return {
        each.name: each.text
        for each in code.helpers
        if not (isinstance(each, Part | Provided) or language_of(each.name, headers=True))
        and each.name.partition("/")[0] not in taken
        and not each.name.lower().startswith(".labjudge")  # A harness may trust such a file.
    }


def put_files(folder: Path, files: Mapping[str, str]) -> int:
    """Write files in place of any that are there, and never through a link to the lab's data.

    Returns their size.
    """
    size = 0
    for name, text in files.items():
        path = folder / name
        if (top := folder / name.partition("/")[0]).is_symlink():
            if top != path:
                continue  # The folder that it leads to has been given the file.
            path.unlink()
        path.parent.mkdir(parents=True, exist_ok=True)
        size += path.write_bytes(text.encode())
    return size


@contextmanager
def beside_the_code(box: Box, files: Mapping[str, str], writes: Iterable[str]) -> Iterator[None]:
    """Lend files to a program that looks in its own folder, where links let it write others."""
    folder = box.files
    linked = {name for name in writes if box.has_links and "/" not in name}
    linked = {name for name in linked if not (folder / name).is_dir()}
    names = {*files, *linked}
    before = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    put_files(folder, files)
    for name in linked:
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(box.scratch / name)
    try:
        yield
    finally:
        for name in names:
            (folder / name).unlink(missing_ok=True)
        for name, data in before.items():
            (folder / name).write_bytes(data)


def read_written(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Those of the files that are there. The scratch limit has bounded their size."""
    found = {}
    for name in names:
        path = folder / name
        with suppress(OSError):
            if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
                continue
            if not os.access(path, os.R_OK):  # C++ makes a copy unreadable until it sets its mode.
                path.chmod(0o600)
            text = path.read_bytes().decode("utf-8-sig", errors="replace")
            found[name] = text.replace("\r\n", "\n")
    return found
