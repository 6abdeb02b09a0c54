"""The flags that several commands take."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from judge.i18n import LANGUAGES, _

RUNNING = "--course --lab --seed --jobs --no-sandbox"


class Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self._flags = _flags()
        parser.add_argument("--lang", **self._flags["--lang"])
        self._commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(self, name: str, purpose: str, shared: str = "") -> argparse.ArgumentParser:
        """A command, which `judge.cli.<name>.run` carries out, with these shared flags."""
        added = self._commands.add_parser(name, help=purpose, description=purpose)
        for flag in (*shared.split(), "--lang"):
            added.add_argument(flag, **self._flags[flag])
        return added


def whole(least: int, most: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.removeprefix("-").isdecimal() and least <= int(text[:30]) <= most):
            message = _("give a whole number from {least} to {most}")
            raise argparse.ArgumentTypeError(message.format(least=least, most=most))
        return int(text)

    return convert


def _flags() -> dict[str, dict[str, Any]]:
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
            "type": whole(-(2**63), 2**63 - 1),
            "metavar": "N",
            "help": _("draw the cases of this seed"),
        },
        "--seeds": {
            "type": whole(1, 100_000),
            "default": 200,
            "metavar": "N",
            "help": _("how many draws to try (default: 200)"),
        },
        "--jobs": {
            "type": whole(1, 256),
            "metavar": "N",
            "help": _("how many cores to use (default: all)"),
        },
        "--roster": {
            "type": Path,
            "metavar": "FILE",
            "help": _("the class list, or the course system's gradebook export (CSV or xlsx)"),
        },
        "--json": {"action": "store_true", "help": _("print the results document")},
        "--no-sandbox": {"action": "store_true", "help": _("run code without confining it")},
        "--lang": {"choices": LANGUAGES, "help": _("the language (default: from the locale)")},
    }
