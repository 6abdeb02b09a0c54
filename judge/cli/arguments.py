"""The commands and their flags."""

import argparse
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

from judge.i18n import LANGUAGES, N_, _, locale_language

# What argparse says for itself; `parse` has it look these up in our catalogue.
ARGPARSE_MESSAGES = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("show this help message and exit"),
    N_("the following arguments are required: %s"),
    N_("unrecognized arguments: %s"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("expected one argument"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a later flag shares its start.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        from judge.reports.wording import one_line

        cure = _("See `{command} --help`.").format(command=self.prog)
        self.exit(2, f"labjudge: {one_line(message)}. {cure}\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_given: object) -> None:
        from importlib.metadata import version

        print("labjudge", version("labjudge"))
        parser.exit()


def chosen_language(argv: Sequence[str]) -> str:
    """Found before parsing, so that help and complaints are in it too."""
    words = " ".join(argv).replace("--lang=", "--lang ").split()
    given = [code for flag, code in pairwise(words) if flag == "--lang"]
    return given[-1] if given and given[-1] in LANGUAGES else locale_language()


def parse(argv: Sequence[str]) -> argparse.Namespace:
    own_words = vars(argparse)["_"]
    vars(argparse)["_"] = _
    try:
        return _parser().parse_args(argv)
    finally:
        vars(argparse)["_"] = own_words


def _whole(least: int, most: int) -> Callable[[str], int]:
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
        "--json": {"action": "store_true", "help": _("print the results document")},
        "--no-sandbox": {"action": "store_true", "help": _("run code without confining it")},
        "--lang": {"choices": LANGUAGES, "help": _("the language (default: from the locale)")},
    }


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="labjudge", description=_("Grade programming labs."))
    parser.add_argument("--version", action=_Version, nargs=0, help=_("show the version"))
    flags = _flags()
    parser.add_argument("--lang", **flags["--lang"])
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, names: str) -> argparse.ArgumentParser:
        added: argparse.ArgumentParser = commands.add_parser(
            name, help=purpose, description=purpose
        )
        for flag in (*names.split(), "--lang"):
            added.add_argument(flag, **flags[flag])
        return added

    shared = "--course --lab --seed --jobs --no-sandbox"
    command("grade", _("grade a class and write its reports"), f"{shared} --out").add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help=_("a folder or zip of submissions (default: the course's submissions/)"),
    )
    command("check", _("grade one file and explain the result"), f"{shared} --json").add_argument(
        "file", type=Path, metavar="FILE", help=_("the file that you wrote")
    )
    command(
        "verify", _("prove that a bank catches wrong programs"), f"{shared} --seeds"
    ).add_argument("labs", nargs="*", metavar="LAB", help=_("the labs to prove (default: all)"))
    command("doctor", _("try each protection and language on this machine"), "")
    return parser
