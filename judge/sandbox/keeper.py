"""End an unconfined process with all that it started, even if the judge is killed first."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

if sys.platform == "win32":
    from judge.sandbox.windows import Keeper

else:
    # The reads end when the judge does, however it ends. The last line names the living groups.
    _WATCH = 'while read line; do last=$line; done; [ -z "$last" ] || kill -s KILL -- $last'

    class Keeper:
        """Keeps processes that each lead a group of their own."""

        def __init__(self) -> None:
            self._groups: set[int] = set()
            self._watcher = subprocess.Popen(
                ["/bin/sh", "-c", _WATCH, "labjudge-keeper"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

        def keep(self, pid: int) -> None:
            self._groups.add(pid)
            self._tell()

        def end(self, pid: int) -> None:
            if pid in self._groups:
                with suppress(OSError):
                    os.killpg(pid, signal.SIGKILL)
                self._groups.remove(pid)
                self._tell()

        def close(self) -> None:
            for pid in list(self._groups):
                self.end(pid)
            with self._watcher:
                self._watcher.kill()

        def _tell(self) -> None:
            assert self._watcher.stdin
            with suppress(OSError):
                self._watcher.stdin.write(b"".join(b" -%d" % pid for pid in self._groups) + b"\n")


__all__ = ["Keeper"]
