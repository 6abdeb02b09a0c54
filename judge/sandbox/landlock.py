"""Build a Landlock ruleset as a descriptor that another process can bind itself with."""

import os
import struct
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from pathlib import Path

from judge.sandbox import kernel

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << n for n in range(6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE

READ = _READ_FILE | _READ_DIR
EXECUTE = READ | _EXECUTE
WRITE = READ | _WRITE_FILE | _TRUNCATE | _MAKE_FILE | _MAKE_DIR
WRITE |= _REMOVE_FILE | _REMOVE_DIR | _REFER


@cache
def abi() -> int:
    """The kernel's Landlock version, or 0."""
    try:
        return kernel.call(kernel.LANDLOCK_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def ruleset(grants: Collection[tuple[str, int]], secrets: frozenset[Path]) -> int:
    """Forbid every path but those granted, and of those, whatever lies in a secret."""
    known = (1 << {1: 13, 2: 14}.get(abi(), 15)) - 1
    rules = kernel.call(kernel.LANDLOCK_CREATE_RULESET, struct.pack("Q", known), 8, 0)
    for name, granted in grants:
        for path, possible in _targets(name, secrets):
            target = os.open(path, os.O_PATH)
            try:
                kernel.call(
                    kernel.LANDLOCK_ADD_RULE,
                    rules,
                    1,
                    struct.pack("=Qi", granted & known & possible, target),
                    0,
                )
            finally:
                os.close(target)
    return rules


@lru_cache(128)
def _targets(name: str, secrets: frozenset[Path]) -> list[tuple[str, int]]:
    """The paths that a grant comes to, each with the rights that its kind of file can have."""
    paths = _without_secrets(Path(name).resolve(), secrets)
    return [(str(path), ~0 if path.is_dir() else _OF_FILES) for path in paths]


def _without_secrets(path: Path, secrets: Collection[Path]) -> Iterator[Path]:
    """`path`, or its entries if a secret is inside, since Landlock can only allow."""
    if path in secrets or not os.path.exists(path):
        return
    inside = [secret for secret in secrets if str(secret).startswith(os.path.join(path, ""))]
    if not inside:
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():
            yield from _without_secrets(entry, inside)
