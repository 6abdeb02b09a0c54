"""Compile the policy's system calls into two seccomp programs, which a child is under both of.

Installing a program costs in proportion to its length. So the long allowlist is installed once,
in the warm parent, and each child adds a short program that takes back what it may not use.
"""

import errno
import sys
import tempfile
from functools import cache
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
    narrowed = {w.call: w for w in policy.SOMETIMES if w.call in _calls(policy.FOR_PARENT)}
    for call in sorted(_calls(policy.TO_EXECUTE, policy.FOR_CHILDREN, policy.FOR_PARENT) - kept):
        if when := narrowed.get(call):
            (value,) = when.values
            is_flag = value == when.mask
            otherwise = (lib.MASKED_EQ, value, 0) if is_flag else (lib.NE, value)
            _add(rules, refuse, call, lib.Arg(when.argument, *otherwise))
        else:
            _add(rules, refuse, call)
    return _export(rules)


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
