"""The web server: waitress, on a socket that `serve` keeps open.

It reads a whole request before a thread sees it, and sends the answer after the thread has gone,
so a slow client holds up nobody.
"""

import errno
import logging
import socket
import sys
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.template import engines
from django.urls import get_resolver
from waitress import serve

from judge.errors import UsageError
from judge.i18n import _
from judge.parallel import usable_cores
from judge.reports.pages import compile_templates
from judge.web import limits
from judge.web.configuration import configure
from judge.web.site import Site

MOST_PROCESSES = 8
THREADS = 8
SILENT_SECONDS = 30
"""A connection that carries nothing for this long is closed."""
_MOST_FILES = 10_200
_BACKLOG = 4096


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            message = _("Port {port} is taken, or not yours to use. Give another --port.")
        else:
            message = _("{host} is not an address of this machine. Give another --host.")
        raise UsageError(message.format(host=host, port=port)) from error


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def load() -> WSGIHandler:
    """The site with its views and templates ready, or each first request would compile them."""
    get_resolver().reverse_dict  # noqa: B018
    compile_templates()
    templates: Any = engines["jinja2"]
    for name in templates.env.list_templates(["html"]):
        if name.startswith(("web/", "accounts/", "student/")):
            templates.env.get_template(name)
    return WSGIHandler()


def processes() -> int:
    return 1 if sys.platform == "win32" else min(usable_cores(), MOST_PROCESSES)


def answer(site: Site, listener: socket.socket) -> None:
    configure(site)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A rush is no fault.
    serve(
        load(),
        sockets=[listener],
        backlog=_BACKLOG,
        threads=THREADS,
        connection_limit=_most_connections(),
        asyncore_use_poll=True,
        channel_timeout=SILENT_SECONDS,
        cleanup_interval=SILENT_SECONDS // 4,
        max_request_body_size=limits.READ_BYTES,
        clear_untrusted_proxy_headers=False,  # Django's settings say which to trust.
        log_socket_errors=False,
        _quiet=True,
    )


def _most_connections() -> int:
    if sys.platform == "win32":
        return 500  # Its select() takes no more.
    import resource

    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return files // 2 - 100  # A large request waits in a file of its own.
