"""The command that looks for copied work."""

from pathlib import Path

from judge.cli.syntax.shared import Commands, whole
from judge.i18n import _


def add(commands: Commands) -> None:
    purpose = _("list pairs of submissions that look copied")
    similar = commands.add("similar", purpose, "--course --lab --roster --jobs")
    similar.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help=_("a folder or zip of submissions (default: the course's submissions/)"),
    )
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
        type=whole(1, 1000),
        default=30,
        metavar="N",
        help=_("how many pairs of each lab the page shows (default: 30)"),
    )
