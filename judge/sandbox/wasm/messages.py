"""What the judge and a host say to each other, on the host's stdin and stdout.

The judge sends a marshalled `Job`, then bytes whenever the host wants input, then None to have the
instance removed. The host sends messages that start with `HEADER`.
"""

import struct
from enum import IntEnum
from typing import NamedTuple

HEADER = struct.Struct("<BId")
"""A message's kind, the length of its data, and the CPU seconds that the host has used."""


class Kind(IntEnum):
    STDOUT = 1
    STDERR = 2
    REPLIES = 3
    BEGUN = 4
    WANTS_INPUT = 5
    ENDED = 6
    """With the exit status."""
    LACKS = 7
    """With the name of what the code needs and WebAssembly does not have."""
    TRAPPED = 8
    """With wasmtime's reason."""
    REMOVED = 9


class Job(NamedTuple):
    module: str
    """Whose `main` to run. With none, the instance only saves the bytecode of `preload`."""
    preload: list[str]
    mounts: list[tuple[str, str, bool]]
    """Each folder that it can reach, its path inside, and whether it may be changed."""
    environment: dict[str, str]
    memory_bytes: int
    stdin_is_file: bool
    time_factor: float
