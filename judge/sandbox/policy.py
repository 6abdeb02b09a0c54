"""What a confined process may do. Whatever is not listed fails with "not permitted"."""

import fcntl
import os
import termios
from typing import NamedTuple

# Paths, which Landlock enforces. A language adds its runtime through `Access`.
READABLE = {
    "/lib /lib64 /usr/lib /usr/lib64 /etc/ld.so.cache": "shared libraries",
    "/usr/share/zoneinfo /etc/localtime": "time zones",
    "/etc/mime.types": "Python's mimetypes fails on a table that is there and cannot be read",
    "/dev/urandom /dev/random": "random numbers; without both, a JVM spends seconds making its own",
}
WRITABLE = {"/dev/null": "somewhere to throw output away"}
LOADERS = ("/lib*/ld-*.so*", "/lib/*/ld-*.so*")
"""The kernel executes one of these to start any dynamically linked program."""

# System calls, which seccomp enforces. A name that this processor lacks is passed over.
ALWAYS = {
    "read readv pread64 write writev pwrite64 lseek ftruncate fsync fdatasync sendfile "
    "close close_range dup dup2 dup3 pipe pipe2 getdents getdents64": "descriptors that it holds",
    "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 creat": "Landlock decides",
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink "
    "readlinkat getcwd chdir fchdir umask": "finding its way; imports need these",
    "brk mmap munmap mremap mprotect madvise mincore msync membarrier": "its own memory",
    "futex set_robust_list set_tid_address rseq arch_prctl sched_yield": "threads",
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack "
    "restart_syscall alarm setitimer getitimer": "its own signals and timers",
    "poll ppoll select pselect6 pause nanosleep clock_nanosleep": "waiting, which is limited",
    "clock_gettime clock_getres gettimeofday time times getrusage": "clocks",
    "getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp getrlimit getcpu "
    "sched_getaffinity uname sysinfo getrandom": "facts that runtimes ask for as they start",
    "exit exit_group": "ending",
}
TO_EXECUTE = {
    "execve": "Landlock decides which programs; the confinement stays",
    "socketpair": "a JVM's files need one; it reaches only itself",
    "epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2": "how Node.js and Go wait",
}
FOR_CHILDREN = {
    "clone fork vfork wait4 waitid": "a compiler's driver starts its passes",
    "recvfrom": "rustc hears over a socket pair whether its linker started",
    "flock": "Go locks the files of its cache",
}
FOR_PARENT = {
    "clone wait4 kill tgkill recvmsg setpgid prctl": "the warm parent's work; a child keeps only "
    "what the other tables give it",
}
MISSING = {
    "clone3": "seccomp cannot see its flags; told that it is missing, libc uses clone",
    "copy_file_range": "a JVM or Go copies in another way only if told that it is missing",
}
FEIGNED = {
    "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat "
    "utimensat": "copying a file sets these, and Landlock would let it set those of any file",
    "listxattr llistxattr flistxattr": "copying asks for a file's attributes, and finds none",
}
"""These are not made, and the process is told that they succeeded."""
FEIGNED_FCNTLS = (fcntl.F_SETLK, fcntl.F_SETLKW)
"""SQLite needs its locks granted. A real one could hold up any user of a readable file."""

OWN_PID = 0x5E1F_71D0
"""Stands for the process's own id, which is filled in when it is known."""
WORD = 0xFFFF_FFFF
_CLONE_THREAD = 0x10000
_PR_SET_NAME = 15
_PR_SVE_GET_VL = 51
_AF_UNIX = 1


class When(NamedTuple):
    """Allow `call` when its `argument` (counted from 0), under `mask`, is one of `values`."""

    call: str
    argument: int
    mask: int
    values: tuple[int, ...]
    reason: str


_OPEN_MASK = os.O_TRUNC | os.O_ACCMODE
_OPEN_FLAGS = (
    *(os.O_RDONLY, os.O_WRONLY, os.O_RDWR),
    *(os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC),
)
_FCNTLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC),
    *(fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
)
_IOCTLS = (termios.TCGETS, termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)

SOMETIMES = (
    When("open", 1, _OPEN_MASK, _OPEN_FLAGS, "before ABI 3, Landlock lets a reader truncate"),
    When("openat", 2, _OPEN_MASK, _OPEN_FLAGS, "the same"),
    When("clone", 0, _CLONE_THREAD, (_CLONE_THREAD,), "threads, but no processes"),
    When("kill", 0, WORD, (OWN_PID,), "signals to itself only"),
    When("tgkill", 0, WORD, (OWN_PID,), "abort() and raise()"),
    When("socketpair", 0, WORD, (_AF_UNIX,), "no other family's kernel module"),
    When("prlimit64", 0, WORD, (0,), "its own limits, which it can only lower"),
    When("prctl", 0, WORD, (_PR_SET_NAME,), "naming a thread, but not outliving the judge"),
    When("prctl", 0, WORD, (_PR_SVE_GET_VL,), "a JVM on Arm asks how long its vectors are"),
    When("fcntl", 1, WORD, _FCNTLS, "no F_SETOWN, which would send signals"),
    When("ioctl", 1, WORD, _IOCTLS, "asking about a descriptor, but no device or file control"),
)

OPEN_FILES = 128
STACK_MB = 64
RESERVE_MB = 768
"""Address space beyond the memory limit, for libraries and the stacks of threads."""
