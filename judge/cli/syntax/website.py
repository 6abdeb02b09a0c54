"""The commands of the online judge."""

import argparse
from pathlib import Path

from judge.cli.syntax.shared import Commands, whole
from judge.i18n import _

_GRADING = "--course --jobs --no-sandbox"


def add(commands: Commands) -> None:
    _add_serve(commands.add("serve", _("run the website, with its graders"), _GRADING))
    worker = commands.add("worker", _("add graders to a website"), _GRADING)
    _add_storage(worker, queue=True)
    _add_submit(commands.add("submit", _("send a file to a website, and show its result")))
    backup = commands.add("backup", _("copy a website's database into one file"))
    backup.add_argument("file", type=Path, metavar="FILE", help=_("the backup to write"))
    _add_storage(backup)
    restore = commands.add("restore", _("fill an empty website from a backup"))
    restore.add_argument("file", type=Path, metavar="FILE", help=_("the backup to read"))
    _add_storage(restore)


def _add_storage(parser: argparse.ArgumentParser, queue: bool = False) -> None:
    add = parser.add_argument
    add("--data", metavar="DIR", help=_("the website's own folder (default: labjudge-data)"))
    add("--database", metavar="URL", help=_("a PostgreSQL database (default: SQLite, in --data)"))
    if queue:
        add("--queue", metavar="URL", help=_("a Redis queue (default: SQLite, in --data)"))


def _add_serve(parser: argparse.ArgumentParser) -> None:
    _add_storage(parser, queue=True)
    add = parser.add_argument
    add(
        "--port",
        type=whole(0, 65535),
        default=8000,
        metavar="N",
        help=_("the port to listen on (default: 8000; 0 takes a free one)"),
    )
    add("--host", metavar="ADDRESS", help=_("where to listen (default: this machine only)"))
    add("--url", metavar="URL", help=_("the address that students use; https turns on HTTPS"))
    add("--time-zone", metavar="NAME", help=_("such as Asia/Bangkok (default: UTC)"))
    add("--no-worker", action="store_true", help=_("leave all grading to `labjudge worker`"))
    add("--check", action="store_true", help=_("run Django's deployment check, and stop"))
    add("--reset-password", metavar="USER", help=_("print a new password for USER, and stop"))


def _add_submit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help=_("the file that you wrote"))
    add("--url", metavar="URL", help=_("the website (default: LABJUDGE_URL)"))
    add("--token", metavar="TOKEN", help=_("from its API tokens page (default: LABJUDGE_TOKEN)"))
    add("--lab", metavar="ID", help=_("the lab, where several are open"))
    add("--examples", action="store_true", help=_("try the examples, and use no attempt"))
    add("--json", action="store_true", help=_("print the website's answer"))
