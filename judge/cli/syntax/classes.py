"""The commands that take a class from its download to its gradebook."""

from pathlib import Path

from judge.cli.syntax.shared import RUNNING, Commands
from judge.i18n import _


def add(commands: Commands) -> None:
    grade = commands.add(
        "grade", _("grade a class and write its reports"), f"{RUNNING} --out --roster"
    )
    grade.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help=_("a folder or zip of submissions (default: the course's submissions/)"),
    )
    grade.add_argument(
        "--pattern",
        metavar="TEXT",
        help=_(
            "how a plain download names each student's file or folder, such as '{id}_{name}_{file}'"
        ),
    )
    grade.add_argument(
        "--fresh",
        action="store_true",
        help=_("forget the results that --out has for these labs, and run everything"),
    )
    purpose = _("write the reports again from the stored results, without running any submission")
    report = commands.add("report", purpose, "--course --out --jobs")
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
