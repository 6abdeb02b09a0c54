"""Parse the command line, in the reader's language."""

import argparse
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NoReturn

from judge.cli.syntax import add_commands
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
        from judge.text import one_line

        cure = _("See `{command} --help`.").format(command=self.prog)
        self.exit(2, f"labjudge: {one_line(message)}. {cure}\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_given: object) -> None:
        from importlib.metadata import version

        print("labjudge", version("labjudge"))
        parser.exit()


def chosen_language(argv: Sequence[str]) -> str:
    """The reader's language, found before parsing, so that help and complaints are in it too."""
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


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="labjudge", description=_("Grade programming labs."))
    parser.add_argument("--version", action=_Version, nargs=0, help=_("show the version"))
    add_commands(parser)
    return parser
