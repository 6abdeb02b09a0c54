"""The files of one input: those that a program is given, and those that it wrote."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from judge.languages.model import Code, Part, Provided, Task
from judge.languages.registry import language_of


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
def beside_the_code(folder: Path, files: Mapping[str, str]) -> Iterator[None]:
    """Lend files to a program that looks for them in its own folder."""
    before = {name: (folder / name).read_bytes() for name in files if (folder / name).is_file()}
    put_files(folder, files)
    try:
        yield
    finally:
        for name in files:
            (folder / name).unlink()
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
            text = path.read_bytes().decode("utf-8-sig", errors="replace")
            found[name] = text.replace("\r\n", "\n")
    return found
