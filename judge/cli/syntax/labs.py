"""The commands with which a lab is written, proven, handed out and practised."""

from pathlib import Path

from judge.cli.syntax.shared import RUNNING, Commands
from judge.i18n import _


def add(commands: Commands) -> None:
    check = commands.add("check", _("grade one file and explain the result"), f"{RUNNING} --json")
    check.add_argument("file", type=Path, metavar="FILE", help=_("the file that you wrote"))
    verify = commands.add(
        "verify", _("prove that a bank catches wrong programs"), f"{RUNNING} --seeds"
    )
    verify.add_argument(
        "labs", nargs="*", metavar="LAB", help=_("the labs to prove (default: all)")
    )
