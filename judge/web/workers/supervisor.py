"""The processes of `serve` or `worker`: start them, replace the dead, and renew their claims.

Models are imported inside the functions, as a spawned process has to configure Django first.
"""

import gc
import logging
import multiprocessing
import os
import secrets
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from django.db import Error as DatabaseError
from django.db import connections

from judge.course.folder import find_course
from judge.sandbox.cleanup import die_with_parent
from judge.sandbox.model import SandboxName
from judge.sandbox.runtime import CORES
from judge.web.configuration import configure
from judge.web.site import Site

_TICK_SECONDS = 2
_STOP_SECONDS = 5
_log = logging.getLogger(__name__)
_Job = Callable[[], None]


class Supervisor:
    def __init__(
        self, site: Site, sandbox_name: SandboxName | None, more_secrets: tuple[Path, ...] = ()
    ) -> None:
        self._site = site
        self._sandbox_name = sandbox_name
        self._secrets = (site.data, *find_course(site.course).secrets, *more_secrets)
        self._context: Any = multiprocessing.get_context(
            "fork" if sys.platform == "linux" else "spawn"
        )
        self._running: dict[BaseProcess, _Job] = {}
        self._name = f"{socket.gethostname()[:60]} {secrets.token_hex(4)}"

    def add(self, job: _Job) -> None:
        connections.close_all()  # A connection must not cross a fork.
        gc.freeze()
        process = self._context.Process(target=_begin, args=(job, os.getpid()))
        process.start()
        self._running[process] = job

    def add_graders(self, jobs: int) -> None:
        """Start `jobs` graders, and one more that stays free for quick work while programs loop."""
        from judge.web.workers import scheduler  # noqa: F401 - imported once, before the forks

        grade = partial(_grade, self._site, self._name, self._sandbox_name, self._secrets)
        # A grader and its children take turns, so on one core none waits for another to wake.
        cores = sorted(CORES) if jobs == len(CORES) else [None] * jobs
        for core in cores:
            self.add(partial(grade, express=False, core=core))
        self.add(partial(grade, express=True, core=None))

    def watch(self) -> None:
        """Replace dead processes and renew the claims of the living, until interrupted."""
        from judge.web.workers import claims, release

        while True:
            wait([process.sentinel for process in self._running], _TICK_SECONDS)
            dead = [process for process in self._running if not process.is_alive()]
            try:
                claims.release(self._names(dead), crashed=True)
                claims.renew(self._names(list(self._running)))
                claims.release_expired()
                release.require_same()
            except DatabaseError as error:
                _log.warning("The database failed (%s). Trying again.", str(error).strip())
                connections.close_all()
            for process in dead:
                _log.warning(
                    "Process %s ended with %s. Replacing it.", process.pid, process.exitcode
                )
                time.sleep(0.2)  # One that cannot start must not spin.
                self.add(self._running.pop(process))

    def __enter__(self) -> "Supervisor":
        return self

    def __exit__(self, *_error: object) -> None:
        from judge.web.workers import claims

        for process in self._running:
            process.terminate()
        for process in self._running:
            process.join(_STOP_SECONDS)
            process.kill()
        with suppress(DatabaseError):
            claims.release(self._names(list(self._running)), crashed=False)
        connections.close_all()

    def _names(self, processes: list[BaseProcess]) -> list[str]:
        return [f"{self._name} {process.pid}" for process in processes]


def _begin(job: _Job, parent: int) -> None:
    die_with_parent()
    if sys.platform == "linux" and os.getppid() != parent:
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The supervisor decides.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        job()


def _grade(
    site: Site,
    supervisor: str,
    sandbox_name: SandboxName | None,
    hidden: tuple[Path, ...],
    express: bool,
    core: int | None,
) -> None:
    if core is not None and sys.platform == "linux":
        os.sched_setaffinity(0, {core})
    configure(site)
    from judge.web.workers.scheduler import keep_grading

    keep_grading(f"{supervisor} {os.getpid()}", sandbox_name, hidden, express)
