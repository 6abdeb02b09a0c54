"""Servers that the website's benchmark and tests start for themselves."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from glob import glob
from pathlib import Path
from typing import Any, TypeVar

import psycopg

Found = TypeVar("Found")
Own = TypeVar("Own", bound="Running")


def until(condition: Callable[[], Found], seconds: float = 180) -> Found:
    """What `condition()` gives, once that is true."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"it did not happen in {seconds} s")
        time.sleep(0.05)
    return found


class Running:
    """A process that is ready once it has printed `ready`."""

    stop_signal = signal.SIGTERM

    def __init__(self, arguments: list[Any], ready: str, **options: Any) -> None:
        self.arguments, self._ready, self._options = arguments, ready, options
        self.start()

    def start(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - read after the process has ended
        self.process = subprocess.Popen(
            self.arguments,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            **self._options,
        )
        try:
            until(lambda: self._ready in self.output or self.process.poll() is not None)
            if self.process.poll() is not None:
                raise RuntimeError(f"{self.arguments} ended:\n{self.output}")
        except BaseException:
            self.kill()
            raise

    @property
    def output(self) -> str:
        return os.pread(self._log.fileno(), 1 << 20, 0).decode(errors="replace")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self) -> int:
        self.process.send_signal(self.stop_signal)
        try:
            return self.process.wait(60)
        finally:
            self.kill()

    def __enter__(self: Own) -> Own:
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()


class Redis(Running):
    """It saves nothing, so a restart loses the queue."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="redis-")
        self.socket = f"{self._folder.name}/socket"
        self.url = f"unix://{self.socket}"
        arguments = ["redis-server", "--port", "0", "--unixsocket", self.socket, "--save", ""]
        super().__init__(arguments, "eady to accept connections", cwd=self._folder.name)

    def __exit__(self, *_error: object) -> None:
        self.stop()
        self._folder.cleanup()


class Postgres(Running):
    """On a socket in a folder of its own. It refuses to run as root, so then it runs as nobody."""

    stop_signal = signal.SIGINT

    def __init__(self) -> None:
        found = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"))
        programs = Path(found).resolve().parent
        self._folder = tempfile.TemporaryDirectory(prefix="postgres-")
        self._databases = 0
        folder = self._folder.name
        options: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            options |= {"user": "nobody", "extra_groups": []}
        creation = ["-U", "judge", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [programs / "initdb", *creation, "data"], check=True, capture_output=True, **options
        )
        arguments = [programs / "postgres", "-D", "data", "-k", folder, "-h", ""]
        super().__init__(arguments, "ready to accept connections", **options)

    def new_database(self) -> str:
        self._databases += 1
        url = f"postgresql://judge@{self._folder.name.replace('/', '%2F')}"
        with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE site{self._databases}")
        return f"{url}/site{self._databases}"

    def __exit__(self, *_error: object) -> None:
        self.stop()
        self._folder.cleanup()
