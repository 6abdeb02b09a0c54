"""The interface of every sandbox: it lends boxes, and a box starts processes."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from judge.sandbox import scratch
from judge.sandbox.cleanup import temporary_folder
from judge.sandbox.model import Access, Command, Limits, SandboxName, Script
from judge.sandbox.process import Process
from judge.sandbox.windows import ascii_path


class Box(ABC):
    """Two private folders: `files`, which its processes read, and `scratch`, where they work.

    One process runs in a box at a time, and closing it empties `scratch`.
    """

    has_links = sys.platform != "win32"
    """Its processes can follow a link from `files` to `scratch`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = folder / "files"
        self.scratch = folder / "scratch"
        self.files.mkdir(parents=True)
        self.scratch.mkdir()

    def write(self, name: str, data: bytes) -> Path:
        """Put a file among `files`."""
        path = self.files / name
        if "/" in name:
            path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def inside(self, path: Path) -> str:
        """The name by which its processes know one of its folders."""
        return str(path)

    @abstractmethod
    def start(self, command: Command, limits: Limits, stdin: bytes | None = None) -> Process:
        """Start a process. With `stdin`, it reads that from a file and takes no requests."""


class Sandbox(ABC):
    """A source of boxes. Closing it ends its processes and removes its folders."""

    name: SandboxName | None
    """None for the one that confines nothing."""
    executes = True
    """It can start an Executable, and not only a Script."""
    protects_links = False
    """A process can follow a link from its scratch to its files, and not change them by it."""

    def __init__(self) -> None:
        self.resources = ExitStack()
        """Closed with the sandbox. A language may keep a warm compiler here."""
        self.folder = ascii_path(self.resources.enter_context(temporary_folder()))
        self._idle: dict[Access, list[Box]] = {}
        self._boxes = 0

    @property
    def confined(self) -> bool:
        """Whether its processes are kept from the machine's files, network and other processes."""
        return self.name is not None

    @contextmanager
    def box(self, access: Access) -> Iterator[Box]:
        """Lend an empty box. Boxes are kept for the next borrower, as their rules are costly."""
        idle = self._idle.setdefault(access, [])
        if not idle:
            self._boxes += 1
            idle.append(self._new_box(self.folder / str(self._boxes), access))
        box = idle.pop()
        try:
            yield box
        finally:
            scratch.empty(box.files)
            idle.append(box)

    def prestart(self, script: Script, side_by_side: int = 1) -> None:  # noqa: B027 - optional
        """Get ready for `script` now, and later for that many at once, as someone is waiting."""

    def close(self) -> None:
        self.resources.close()

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    @abstractmethod
    def _new_box(self, folder: Path, access: Access) -> Box: ...
