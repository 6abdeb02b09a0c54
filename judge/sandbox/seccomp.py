"""Compile the policy's system calls into a seccomp program."""

import errno
import os
import sys
from functools import cache

from judge.sandbox import policy


def available() -> bool:
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError:
        return False
    return True


def program_for(pid: int, execute: bool, children: bool) -> bytes:
    placeholder = policy.OWN_PID.to_bytes(4, sys.byteorder)
    return compiled(execute, children).replace(placeholder, pid.to_bytes(4, sys.byteorder))


@cache
def compiled(execute: bool, children: bool) -> bytes:
    import pyseccomp as lib

    rules = lib.SyscallFilter(lib.ERRNO(errno.EPERM))
    # A binary search instead of a list: the kernel walks the program once for every call
    # number when it installs it.
    rules.set_attr(lib.Attr.CTL_OPTIMIZE, 2)

    def add(action: int, call: str, *conditions: object) -> None:
        if (number := lib.resolve_syscall(lib.Arch.NATIVE, call)) >= 0:
            rules.add_rule(action, number, *conditions)

    tables = [*policy.ALWAYS]
    tables += policy.TO_EXECUTE if execute else ()
    tables += policy.FOR_CHILDREN if children else ()
    allowed = " ".join(tables).split()
    for call in allowed:
        add(lib.ALLOW, call)
    for call in policy.MISSING:
        add(lib.ERRNO(errno.ENOSYS), call)
    for when in policy.SOMETIMES:
        for value in when.values if when.call not in allowed else ():
            add(lib.ALLOW, when.call, lib.Arg(when.argument, lib.MASKED_EQ, when.mask, value))
    with open(os.memfd_create("seccomp"), "r+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
