"""The commands and their flags. Every command loads all of this, so it imports little."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from judge import kinds
from judge.i18n import LANGUAGES, _

_RUNNING = "--course --lab --seed --jobs --sandbox --no-sandbox"
_GRADING = "--course --jobs --sandbox --no-sandbox"


def add_commands(parser: argparse.ArgumentParser) -> None:
    commands = _Commands(parser)
    for add in (_add_grading, _add_authoring, _add_export, _add_similar, _add_website):
        add(commands)
    commands.add("doctor", _("try each protection and language on this machine"), "--sandbox")


class _Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self._flags = _shared_flags()
        parser.add_argument("--lang", **self._flags["--lang"])
        self._commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(self, name: str, purpose: str, shared: str = "") -> argparse.ArgumentParser:
        """A command, which `judge.cli.<name>.run` carries out, with these shared flags."""
        added = self._commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(no_sandbox=False)
        one_of = added.add_mutually_exclusive_group() if "--no-sandbox" in shared else added
        for flag in (*shared.split(), "--lang"):
            (one_of if "sandbox" in flag else added).add_argument(flag, **self._flags[flag])
        return added


def _add_grading(commands: _Commands) -> None:
    """The commands that take a class from its download to its reports."""
    grade = commands.add(
        "grade", _("grade a class and write its reports"), f"{_RUNNING} --out --roster"
    )
    _add_submissions(grade)
    grade.add_argument(
        "--pattern",
        metavar="TEXT",
        help=_(
            "how a plain download names each student's file or folder, such as '{id}_{name}_{file}'"
        ),
    )
    grade.add_argument(
        "--groups",
        type=Path,
        metavar="FILE",
        help=_("a list of students with their groups; every member gets the group's score"),
    )
    grade.add_argument(
        "--fresh",
        action="store_true",
        help=_("forget the results that --out has for these labs, and run everything"),
    )
    purpose = _("write the reports again from the stored results, without running any submission")
    report = commands.add("report", purpose, "--course --out --jobs")
    hint = commands.add("hint", _("write one hint for a group of wrong programs"), "--course --out")
    hint.add_argument(
        "group", type=_whole(1, 10**9), metavar="GROUP", help=_("its number, from the class page")
    )
    hint.add_argument("text", metavar="TEXT", help=_("what the students should look at"))
    hint.add_argument("--thai", default="", metavar="TEXT", help=_("the same hint in Thai"))
    hint.add_argument(
        "--label",
        default="",
        metavar="TEXT",
        help=_("the group's name for staff, to follow the words 'Programs that'"),
    )
    for command in (grade, report):
        command.add_argument(
            "--policy",
            type=Path,
            metavar="FILE",
            help=_(
                "deadlines, penalties, extensions and overrides "
                "(default: as last time, or the course's policy.yaml)"
            ),
        )


def _add_authoring(commands: _Commands) -> None:
    """The commands with which a lab is written, proven, handed out and practised."""
    check = commands.add("check", _("grade one file and explain the result"), f"{_RUNNING} --json")
    check.add_argument("file", type=Path, metavar="FILE", help=_("the file that you wrote"))
    check.add_argument("--steps", action="store_true", help=_("show the failing run line by line"))
    verify = commands.add(
        "verify", _("prove that a bank catches wrong programs"), f"{_RUNNING} --seeds"
    )
    verify.add_argument(
        "labs", nargs="*", metavar="LAB", help=_("the labs to prove (default: all)")
    )
    init = commands.add("init", _("start a course from the three example labs"))
    init.add_argument("folder", type=Path, metavar="DIR", help=_("the new course's folder"))
    new = commands.add("new", _("add a small working lab to edit"), "--course")
    new.add_argument("lab", metavar="LAB", help=_("the new lab's id, such as lab8"))
    kind = new.add_mutually_exclusive_group()
    kind.add_argument(
        "--kind",
        choices=sorted(kinds.templates()),
        default="functions",
        help=_("what students write (default: functions)"),
    )
    kind.add_argument(
        "--program",
        dest="kind",
        action="store_const",
        const="program",
        help=_("a program that reads stdin, not a function"),
    )
    purpose = _("add a lab from a test suite, an Otter or OK assignment or a Kattis package")
    bring = commands.add("import", purpose, "--course")
    bring.add_argument("path", type=Path, metavar="PATH", help=_("a file, a folder or a zip"))
    bring.add_argument("--lab", metavar="ID", help=_("the new lab's id (default: from PATH)"))
    handout = commands.add(
        "handout",
        _("write what students get: statements, starter files and checks without the answers"),
        "--course --lab --jobs --sandbox --no-sandbox",
    )
    handout.add_argument("folder", type=Path, metavar="DIR", help=_("where to write it"))


def _add_export(commands: _Commands) -> None:
    export = commands.add(
        "export",
        _("write the scores for a course system, or a Gradescope autograder"),
        "--course --lab --out --seed --no-sandbox",
    )
    target = export.add_mutually_exclusive_group()
    target.add_argument(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help=_("fill a copy of this gradebook export (CSV or xlsx) from the results in --out"),
    )
    target.add_argument(
        "--gradescope",
        action="store_true",
        help=_("write an autograder zip; --seed and --no-sandbox apply to it"),
    )
    export.add_argument(
        "--column",
        metavar="NAME",
        help=_("the gradebook's column to fill (default: the one named for the lab)"),
    )
    export.add_argument(
        "--zero-missing",
        action="store_true",
        help=_("write 0 over an earlier grade where nothing was handed in"),
    )


def _add_similar(commands: _Commands) -> None:
    purpose = _("list pairs of submissions that look copied")
    similar = commands.add("similar", purpose, "--course --lab --roster --jobs")
    _add_submissions(similar)
    similar.add_argument(
        "--out",
        type=Path,
        default=Path("out"),
        metavar="DIR",
        help=_("where to write similar.html and similar.csv (default: out)"),
    )
    similar.add_argument(
        "--pattern", metavar="PATTERN", help=_("how the files are named, as for `grade`")
    )
    similar.add_argument(
        "--ignore",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=_("code that everyone was given, such as a lecture's; may be repeated"),
    )
    similar.add_argument(
        "--top",
        type=_whole(1, 1000),
        default=30,
        metavar="N",
        help=_("how many pairs of each lab the page shows (default: 30)"),
    )


def _add_submissions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help=_("a folder or zip of submissions (default: the course's submissions/)"),
    )


def _add_website(commands: _Commands) -> None:
    """The commands of the online judge."""
    _add_serve(commands.add("serve", _("run the website, with its graders"), _GRADING))
    worker = commands.add("worker", _("add graders to a website"), _GRADING)
    _add_storage(worker, queue=True)
    _add_submit(commands.add("submit", _("send your code to a website, and show its result")))
    backup = commands.add("backup", _("copy a website's database into one file"))
    backup.add_argument("file", type=Path, metavar="FILE", help=_("the backup to write"))
    _add_storage(backup)
    restore = commands.add("restore", _("fill an empty website from a backup"))
    restore.add_argument("file", type=Path, metavar="FILE", help=_("the backup to read"))
    _add_storage(restore)
    courses = commands.add("courses", _("list a website's courses, or add one"))
    add = courses.add_argument
    add("--add", type=Path, metavar="FOLDER", help=_("add this course; its code runs as you"))
    add("--id", metavar="ID", help=_("its part of the address (default: the folder's name)"))
    add("--title", metavar="TEXT", help=_("its name on the pages"))
    add("--instructor", metavar="USERNAME", help=_("who teaches it; a new one gets a password"))
    _add_storage(courses)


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
        type=_whole(0, 65535),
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
    add("files", type=Path, nargs="+", metavar="FILE", help=_("your files, or their folder or zip"))
    add("--url", metavar="URL", help=_("the website (default: LABJUDGE_URL)"))
    add("--token", metavar="TOKEN", help=_("from its API tokens page (default: LABJUDGE_TOKEN)"))
    add("--lab", metavar="ID", help=_("the lab, where several are open"))
    add("--examples", action="store_true", help=_("try the examples, and use no attempt"))
    add("--json", action="store_true", help=_("print the website's answer"))


def _whole(least: int, most: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.removeprefix("-").isdecimal() and least <= int(text[:30]) <= most):
            message = _("give a whole number from {least} to {most}")
            raise argparse.ArgumentTypeError(message.format(least=least, most=most))
        return int(text)

    return convert


def _shared_flags() -> dict[str, dict[str, Any]]:
    return {
        "--course": {
            "type": Path,
            "metavar": "DIR",
            "help": _("the course (default: the nearest folder with testcases/, else the example)"),
        },
        "--lab": {
            "action": "append",
            "default": [],
            "metavar": "ID",
            "help": _("only this lab; may be repeated"),
        },
        "--out": {
            "type": Path,
            "default": Path("out"),
            "metavar": "DIR",
            "help": _("where to write the scores and reports (default: out)"),
        },
        "--seed": {
            "type": _whole(-(2**63), 2**63 - 1),
            "metavar": "N",
            "help": _("draw the cases of this seed"),
        },
        "--seeds": {
            "type": _whole(1, 100_000),
            "default": 200,
            "metavar": "N",
            "help": _("how many draws to try (default: 200)"),
        },
        "--jobs": {
            "type": _whole(1, 256),
            "metavar": "N",
            "help": _("how many cores to use (default: all)"),
        },
        "--roster": {
            "type": Path,
            "metavar": "FILE",
            "help": _("the class list, or the course system's gradebook export (CSV or xlsx)"),
        },
        "--json": {"action": "store_true", "help": _("print the results document")},
        "--sandbox": {
            "choices": ("landlock", "wasm"),
            "help": _("the sandbox (default: landlock where it works, else wasm)"),
        },
        "--no-sandbox": {"action": "store_true", "help": _("run code without confining it")},
        "--lang": {"choices": LANGUAGES, "help": _("the language (default: from the locale)")},
    }
