"""The commands that take a class from its download to its gradebook."""

from pathlib import Path

from judge.cli.syntax.shared import RUNNING, Commands
from judge.i18n import _


def add(commands: Commands) -> None:
    grade = commands.add("grade", _("grade a class and write its reports"), f"{RUNNING} --out")
    grade.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help=_("a folder or zip of submissions (default: the course's submissions/)"),
    )
