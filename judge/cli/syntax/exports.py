"""The command that writes for a course system."""

from pathlib import Path

from judge.cli.syntax.shared import Commands
from judge.i18n import _


def add(commands: Commands) -> None:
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
