"""Temporary folders that go away even when the judge is killed."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

# The read ends when the last holder of the pipe dies, however it dies. The pause lets the
# processes that were working in the folder follow it.
_SWEEP = 'read line; sleep 0.2; chmod -R u+rwx "$1"; rm -rf "$1"'


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix=".labjudge-", dir=parent)).resolve()
    with ExitStack() as stack:
        if os.name == "posix":
            janitor = subprocess.Popen(
                ["/bin/sh", "-c", _SWEEP, "labjudge-janitor", folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            stack.enter_context(janitor)
            stack.callback(janitor.kill)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder
