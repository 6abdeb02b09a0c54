"""The web server: gunicorn, or waitress on Windows, on a socket that `serve` keeps open."""

import errno
import os
import socket
import sys
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.template import engines
from django.urls import get_resolver

from judge.errors import UsageError
from judge.i18n import _
from judge.parallel import usable_cores
from judge.reports.pages import compile_templates
from judge.sandbox.cleanup import die_with_parent
from judge.web.configuration import configure
from judge.web.site import Site

MOST_PROCESSES = 8
THREADS = 8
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


def answer(site: Site, listener: socket.socket) -> None:
    configure(site)
    if sys.platform == "win32":
        from waitress import serve

        serve(load(), sockets=[listener], threads=2 * THREADS, connection_limit=500)
    else:
        _gunicorn(load(), listener)


def _gunicorn(application: WSGIHandler, listener: socket.socket) -> None:
    from gunicorn.app.base import BaseApplication

    chosen = {
        "bind": f"fd://{os.dup(listener.fileno())}",
        "backlog": _BACKLOG,
        "workers": min(usable_cores(), MOST_PROCESSES),
        "worker_class": "gthread",
        "threads": THREADS,
        "worker_connections": 500,
        "keepalive": 5,
        "graceful_timeout": 3,
        "timeout": 120,
        "loglevel": "warning",
        "control_socket_disable": True,
        "post_fork": lambda _arbiter, _worker: die_with_parent(),
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name in chosen.keys() & self.cfg.settings.keys():
                self.cfg.set(name, chosen[name])

        def load(self) -> Any:
            return application

    Application().run()
