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
    init = commands.add("init", _("start a course from the three example labs"))
    init.add_argument("folder", type=Path, metavar="DIR", help=_("the new course's folder"))
    new = commands.add("new", _("add a small working lab to edit"), "--course")
    new.add_argument("lab", metavar="LAB", help=_("the new lab's id, such as lab8"))
    new.add_argument(
        "--program", action="store_true", help=_("a program that reads stdin, not a function")
    )
    handout = commands.add(
        "handout",
        _("write what students get: statements, starter files and checks without the answers"),
        "--course --lab --jobs --no-sandbox",
    )
    handout.add_argument("folder", type=Path, metavar="DIR", help=_("where to write it"))
