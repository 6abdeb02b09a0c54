"""Real processes for tests and benchmarks: `serve`, `worker`, PostgreSQL and Redis."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
from glob import glob
from pathlib import Path

from tests.support import ROOT, command, environment


def until(condition, seconds=120):
    """What `condition()` gives, once that is true."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Running:
    """A process that is ready once it has printed `ready`."""

    stop_signal = signal.SIGTERM

    def __init__(self, arguments, ready, **options):
        self.arguments, self._ready, self._options = arguments, ready, options
        self.start()

    def start(self):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            self.arguments,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            **self._options,
        )
        try:
            until(lambda: self._ready in self.output or self.process.poll() is not None)
            assert self.process.poll() is None, self.output
        except BaseException:
            self.kill()
            raise

    @property
    def output(self):
        return os.pread(self._log.fileno(), 1 << 20, 0).decode(errors="replace")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        try:
            return self.process.wait(60)
        finally:
            self.kill()

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.stop()


class Served(Running):
    """`labjudge serve`. `variables` go into its environment, and into that of `run`."""

    def __init__(self, data, *flags, course=ROOT, **variables):
        self.data = data
        own = {"LABJUDGE_DATA": str(data), "LABJUDGE_COURSE": str(course)}
        self.environment = environment(**own, **variables)
        arguments = command("serve", "--jobs", 1, *flags, "--port", 0)
        super().__init__(arguments, "Ctrl-C", env=self.environment)
        address = re.search(r"Listening on (http://.*:(\d+))/", self.output)
        self.url, self.arguments[-1] = address[1], address[2]  # A restart keeps the port.
        login = re.search(r"Username: (\S+)\s+Password: (\S+)", self.output)
        self.username, self.password = login.groups() if login else (None, None)

    def run(self, source):
        """What this Python prints, run on the site's database with models and helpers imported."""
        start = "import django\ndjango.setup()\n"
        start += "from judge.web.models import *\nfrom tests.web.site import *\n"
        done = subprocess.run(
            [sys.executable, "-c", start + textwrap.dedent(source)],
            env=self.environment | {"DJANGO_SETTINGS_MODULE": "judge.web.settings"},
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout


class Worker(Running):
    def __init__(self, *flags, cwd=None, **variables):
        arguments = command("worker", "--jobs", 1, *flags)
        super().__init__(arguments, "Ctrl-C", env=environment(**variables), cwd=cwd)


class Redis(Running):
    """It saves nothing, so a restart loses the queue."""

    def __init__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="redis-")
        self.url = f"unix://{self._folder.name}/socket"
        arguments = ["redis-server", "--port", "0", "--unixsocket", self.url[7:], "--save", ""]
        super().__init__(arguments, "eady to accept connections", cwd=self._folder.name)

    def __exit__(self, *_error):
        self.stop()
        self._folder.cleanup()


class Postgres(Running):
    """On a socket in a folder of its own. It refuses to run as root, so then it runs as nobody."""

    stop_signal = signal.SIGINT

    def __init__(self):
        found = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"))
        programs = Path(found).resolve().parent
        self._folder = tempfile.TemporaryDirectory(prefix="postgres-")
        self._databases = 0
        folder = self._folder.name
        options = {"cwd": folder}
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            options |= {"user": "nobody", "extra_groups": []}
        creation = ["-U", "judge", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [programs / "initdb", *creation, "data"], check=True, capture_output=True, **options
        )
        arguments = [programs / "postgres", "-D", "data", "-k", folder, "-h", ""]
        super().__init__(arguments, "ready to accept connections", **options)

    def new_database(self):
        import psycopg

        self._databases += 1
        url = f"postgresql://judge@{self._folder.name.replace('/', '%2F')}"
        with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE site{self._databases}")
        return f"{url}/site{self._databases}"

    def __exit__(self, *_error):
        self.stop()
        self._folder.cleanup()
