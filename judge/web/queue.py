"""Tell idle workers at once that there is work. A message is a submission's id in ASCII.

The database is the record: workers look there too, so a lost message only costs a moment.
"""

import logging
import os
import sqlite3
import time
from functools import cache
from typing import Any

from django.conf import settings

from judge.web.site import Site

WAIT_SECONDS = 1
_NAME = "labjudge"
_POLL_SECONDS = 0.04
_REST_SECONDS = 5
"""A queue that has failed is left alone for this long, so that it holds nobody up."""
_log = logging.getLogger(__name__)


class _Queue:
    """A connection to huey's storage, without huey's tasks, which are pickled."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._storage: Any = None
        self._resting_until = 0.0
        self._errors: tuple[type[Exception], ...] = (OSError, sqlite3.Error)
        if site.queue:
            from redis import RedisError

            self._errors = (OSError, RedisError)

    def call(self, method: str, *args: object) -> Any:
        """Call the storage. Gives None while the queue is out of order."""
        if time.monotonic() < self._resting_until:
            return None
        try:
            self._storage = self._storage or open_storage(self._site)
            return getattr(self._storage, method)(*args)
        except self._errors as error:
            _log.warning("The queue failed (%s). Work goes on through the database.", error)
            self._storage, self._resting_until = None, time.monotonic() + _REST_SECONDS
            return None


def open_storage(site: Site) -> Any:
    from huey.storage import RedisStorage, SqliteStorage

    if not site.queue:
        return SqliteStorage(_NAME, str(site.data / "queue.sqlite3"), fsync=False, timeout=2)
    from redis import ConnectionPool

    pool = ConnectionPool.from_url(
        site.queue, socket_connect_timeout=1, socket_timeout=WAIT_SECONDS + 1
    )
    return RedisStorage(_NAME, blocking=True, read_timeout=WAIT_SECONDS, connection_pool=pool)


@cache
def _queue(site: Site, _process: int) -> _Queue:
    """This process's own queue, as a connection must not cross a fork."""
    return _Queue(site)


def announce(submission: int) -> None:
    _queue(settings.SITE, os.getpid()).call("enqueue", b"%d" % submission)


def take(wait: bool) -> int | None:
    """The next id. With `wait`, it gives one a second to come."""
    queue = _queue(settings.SITE, os.getpid())
    deadline = time.monotonic() + WAIT_SECONDS * wait
    blocks = wait and bool(settings.SITE.queue)
    while True:
        message = queue.call("dequeue") if blocks or queue.call("queue_size") else None
        if message and len(message) < 19 and bytes(message).isdigit():
            return int(message)
        if time.monotonic() >= deadline:
            return None
        time.sleep(_POLL_SECONDS)


def problem(site: Site) -> Exception | None:
    """Why the queue cannot be used now."""
    try:
        storage = open_storage(site)
        storage.queue_size()
        storage.close()
    except Exception as error:  # Redis, its URL's options and SQLite each have their own.
        return error
    return None
