"""Leave no folder, process or half-done step behind when the judge is interrupted or killed."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_PR_SET_PDEATHSIG = 1
# The read ends when the last holder of the pipe dies, however it dies. The pause lets the
# processes that were working in the folder follow it.
_REMOVE_AT_END = 'read line; sleep 0.2; chmod -R u+rwx "$1"; rm -rf "$1"'


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder, which on POSIX goes away even if the judge is killed."""
    folder = Path(tempfile.mkdtemp(prefix=".labjudge-", dir=parent)).resolve()
    with ExitStack() as stack:
        if os.name == "posix":
            remover = subprocess.Popen(
                ["/bin/sh", "-c", _REMOVE_AT_END, "labjudge-cleanup", folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            stack.enter_context(remover)
            stack.callback(remover.kill)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def die_with_parent() -> None:
    """On Linux, have the kernel kill this process when its parent dies, even by SIGKILL."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C and termination until the block ends. Windows cannot."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
