"""`labjudge init DIR`."""

import shlex
from argparse import Namespace

from judge.authoring.scaffold import course_files
from judge.authoring.writing import write_new
from judge.errors import UsageError
from judge.i18n import _
from judge.text import one_line


def run(options: Namespace) -> int:
    folder = options.folder
    if (folder / "testcases").exists():
        message = _("{folder} is a course already. Add a lab to it with `labjudge new LAB`.")
        raise UsageError(message.format(folder=folder))
    write_new(folder, course_files())
    made = _("Made a course in {folder}, with three labs and a made-up class in submissions/.")
    print(one_line(made.format(folder=folder)), "", sep="\n")
    print(f"  cd {one_line(shlex.quote(str(folder)))}")
    steps = {
        "grade": _("grade that class into out/"),
        "new LAB": _("add a small working lab to edit"),
        "verify LAB": _("prove that a bank catches wrong programs"),
        "handout DIR": _("write what students get"),
    }
    for command, purpose in steps.items():
        print(f"  labjudge {command:<12} # {purpose}")
    return 0
