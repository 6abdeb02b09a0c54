"""What is asked of a sandbox, and what it reports."""

from typing import Literal

from msgspec import Struct

SandboxName = Literal["landlock", "wasm"]
MB = 1 << 20
REPLIES_VARIABLE = "LABJUDGE_REPLIES"
"""Names the file to which a process appends its replies, one line each."""


class Limits(Struct, frozen=True):
    """What a process may use: time and output for each request, the others over its life."""

    cpu_seconds: float = 1
    sleep_seconds: float = 3
    memory_mb: int = 256
    output_mb: int = 16
    scratch_mb: int = 16
    threads: int = 64
    scratch_entries: int = 1000


class Access(Struct, frozen=True):
    """What the processes of a box may do beyond reading its files and writing its scratch."""

    read: tuple[str, ...] = ()
    execute: tuple[str, ...] = ()
    """Files and folders that may be read and executed. With any, the box's files may be too."""
    children: bool = False
    """May start processes, which then count towards its limits. For compilers only."""


class Script(Struct, frozen=True):
    """The `main()` of one of our modules, in a Python that has already imported `preload`.

    A warm parent calls the module's `warm_up()` once, before it forks.
    """

    module: str
    preload: tuple[str, ...] = ()


class Executable(Struct, frozen=True):
    """A program to execute, such as a compiler or what it built."""

    argv: tuple[str, ...]
    environment: dict[str, str] = {}
    reserves_memory: bool = False
    """Maps far more than it uses, as a JVM does, so only measured memory bounds it."""


Command = Script | Executable
Breach = Literal["cpu", "sleep", "memory", "output", "reply", "scratch", "threads"]
"""The limit that a process passed."""


class ProcessResult(Struct, frozen=True):
    """What a process did between a request and its next reply, or its end."""

    reply: bytes | None
    stdout: bytes
    stderr: bytes
    cpu_seconds: float
    slept_seconds: float
    breach: Breach | None
    """The limit that it was measured to have passed. The process is then gone."""
    status: int | None
    """Its exit status, or minus the signal that ended it; None while it lives."""


class Usage(Struct, frozen=True):
    """One sample of what a process holds, and whether it sleeps."""

    peak_bytes: int
    threads: int = 0
    asleep: bool = False
    unlinked_bytes: int = 0
    """The size of files that it holds open after deleting them."""
