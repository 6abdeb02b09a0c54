"""Compile the policy's system calls into two seccomp programs, which a child is under both of.

Installing a program costs in proportion to its length. So the long allowlist is installed once,
in the warm parent, and each child adds a short program that takes back what it may not use.
"""

import errno
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from judge.sandbox import kernel, policy


def available() -> bool:
    """Whether libseccomp is installed."""
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError:
        return False
    return True


@cache
def for_parent() -> bytes:
    """The allowlist: every call that the warm parent or any child may make."""
    import pyseccomp as lib

    rules = lib.SyscallFilter(lib.ERRNO(errno.EPERM))
    rules.set_attr(lib.Attr.CTL_OPTIMIZE, 2)  # A binary search instead of a list.
    rules.add_rule(lib.ALLOW, kernel.LANDLOCK_RESTRICT_SELF)  # Old versions lack its name.
    conditional = [when for when in policy.SOMETIMES if when.call not in _calls(policy.FOR_PARENT)]
    tables = (policy.ALWAYS, policy.TO_EXECUTE, policy.FOR_CHILDREN, policy.FOR_PARENT)
    for call in sorted(_calls(*tables) - {when.call for when in conditional}):
        _add(rules, lib.ALLOW, call)
    for call, argument, mask, values, _reason in conditional:
        for value in values:
            _add(rules, lib.ALLOW, call, lib.Arg(argument, lib.MASKED_EQ, mask, value))
    for call in policy.MISSING:
        _add(rules, lib.ERRNO(errno.ENOSYS), call)
    for call in sorted(_calls(policy.FEIGNED)):
        _add(rules, lib.ERRNO(0), call)
    for command in policy.FEIGNED_FCNTLS:
        _add(rules, lib.ERRNO(0), "fcntl", lib.Arg(1, lib.MASKED_EQ, policy.WORD, command))
    return _export(rules)


def for_child(pid: int, execute: bool, children: bool) -> bytes:
    """The denylist: the calls of the allowlist that this child may not make."""
    placeholder = policy.OWN_PID.to_bytes(4, sys.byteorder)
    return _for_any_child(execute, children).replace(placeholder, pid.to_bytes(4, sys.byteorder))


@cache
def _for_any_child(execute: bool, children: bool) -> bytes:
    import pyseccomp as lib

    rules, refuse = lib.SyscallFilter(lib.ALLOW), lib.ERRNO(errno.EPERM)
    kept = _calls(policy.TO_EXECUTE if execute else {}, policy.FOR_CHILDREN if children else {})
    for call in sorted(_calls(policy.TO_EXECUTE, policy.FOR_CHILDREN, policy.FOR_PARENT) - kept):
        narrowed = [when for when in policy.SOMETIMES if when.call == call]
        if not narrowed or call not in _calls(policy.FOR_PARENT):
            _add(rules, refuse, call)
            continue
        values = sorted(value for when in narrowed for value in when.values)
        for condition in _none_of(values, narrowed[0].mask):
            _add(rules, refuse, call, lib.Arg(narrowed[0].argument, *condition))
    return _export(rules)


def _none_of(values: list[int], mask: int) -> Iterator[tuple[int, ...]]:
    """Conditions of which one holds just when an argument is none of these sorted values.

    A rule can test an argument only once, so a gap between values is covered by aligned blocks.
    """
    import pyseccomp as lib

    if len(values) == 1:
        yield (lib.MASKED_EQ, mask, 0) if values[0] == mask else (lib.NE, values[0])
        return
    yield from ((lib.LT, values[0]), (lib.GT, values[-1]))
    for below, above in pairwise(values):
        start = below + 1
        while start < above:
            size = min(start & -start, 1 << (above - start).bit_length() - 1)
            yield lib.MASKED_EQ, mask & -size, start
            start += size


def _calls(*tables: dict[str, str]) -> set[str]:
    return {call for table in tables for names in table for call in names.split()}


def _add(rules: Any, action: int, call: str, *conditions: object) -> None:
    import pyseccomp as lib

    if (number := lib.resolve_syscall(lib.Arch.NATIVE, call)) >= 0:
        rules.add_rule(action, number, *conditions)


def _export(rules: Any) -> bytes:
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
