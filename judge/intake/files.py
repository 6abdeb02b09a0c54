"""List what one student handed in, never following a link."""

import os
import stat
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath

from judge.languages.model import Source, Unusable
from judge.languages.source import read_source
from judge.results import Note
from judge.suffixes import language_of

MAX_FILES = 2000
MAX_DEPTH = 16
MAX_FILE_MB = 1
MAX_NOTEBOOK_MB = 32
"""A notebook carries its plots with it. Its code is held to the limit of any file."""
MAX_TOTAL_MB = 64
COPY_MARK = r" ?\(\d+\)"
"""What a browser adds to the name of a file that it downloads again."""
_ARCHIVES = (".zip", ".rar", ".7z", ".gz", ".tar")
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules"}
_TOOL_FOLDERS = {".git", ".idea", ".vscode", ".vs", ".venv", ".ipynb_checkpoints"}


class File:
    def __init__(self, path: Path, name: str, size: int) -> None:
        self.path = path
        self.name = PurePosixPath(name)
        self.size = size
        self.language = language_of(name)

    @cached_property
    def content(self) -> Source | Unusable:
        limit = MAX_NOTEBOOK_MB if self.name.suffix.lower() == ".ipynb" else MAX_FILE_MB
        if self.size > limit << 20:
            return self._too_large(limit)
        try:
            source = read_source(self.name.name, self.path.read_bytes())
        except Unusable as unusable:
            return unusable
        return source if len(source.text) <= MAX_FILE_MB << 20 else self._too_large(MAX_FILE_MB)

    @property
    def text(self) -> str:
        return self.content.text if isinstance(self.content, Source) else ""

    def _too_large(self, limit: int) -> Unusable:
        return Unusable(Note("file_too_large", {"file": str(self.name), "limit": limit}))


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVES)


def is_clutter(name: str) -> bool:
    """What systems and editors leave behind, which no student means to hand in."""
    hidden = name in (".DS_Store", ".gitignore", ".gitkeep") or name.startswith("._")
    return hidden or name in _TOOL_FOLDERS or name.lower() in _CLUTTER


def readable_name(name: str) -> str:
    """A name whose bytes are not UTF-8 could not be written into a report."""
    return os.fsencode(name).decode(errors="backslashreplace")


def list_files(paths: Iterable[Path]) -> tuple[list[File], dict[str, Note]]:
    """The files, shallowest first, and by name those that are refused with the reason."""
    files: list[File] = []
    refused: dict[str, Note] = {}
    pending = [(path, "" if _is_folder(path) else readable_name(path.name)) for path in paths]
    room = MAX_TOTAL_MB << 20
    for seen, (path, name) in enumerate(pending):
        if seen > MAX_FILES:
            refused[f"{name} …"] = Note("too_many_files", {"limit": MAX_FILES})
            break
        status = path.lstat()
        if stat.S_ISREG(status.st_mode):
            file = File(path, name, status.st_size)
            cost = file.size if file.language and file.size <= MAX_NOTEBOOK_MB << 20 else 0
            if cost > room:
                refused[name] = Note("too_much", {"limit": MAX_TOTAL_MB})
            else:
                room -= cost
                files.append(file)
        elif not stat.S_ISDIR(status.st_mode):
            refused[name] = Note("link")
        elif name.count("/") >= MAX_DEPTH:
            refused[name] = Note("too_deep", {"limit": MAX_DEPTH})
        elif name and (path / "pyvenv.cfg").exists():
            refused[name] = Note("environment")
        else:
            inside = sorted(each for each in os.listdir(path) if not is_clutter(each))
            pending += [
                (path / each, f"{name}/{readable_name(each)}".lstrip("/")) for each in inside
            ]
    return files, refused


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
