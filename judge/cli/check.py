"""`labjudge check FILE`."""

import sys
from argparse import Namespace

from judge import results
from judge.cli.console import confine_own_code
from judge.course.folder import find_course
from judge.grading.single import check, find_labs, new_seed
from judge.i18n import _
from judge.reports import terminal
from judge.reports.explanation import Explainer
from judge.reports.pictures import illustrate
from judge.reports.wording import one_line


def run(options: Namespace) -> int:
    course = find_course(options.course)
    handins = find_labs(options.file, course, options.lab)
    seed = new_seed() if options.seed is None else options.seed
    confined = confine_own_code(options.no_sandbox)
    heading = _("Course {course}, seed {seed}").format(course=one_line(str(course.root)), seed=seed)
    print(heading, file=sys.stderr if options.json else sys.stdout)
    checked = []
    for handin in handins:
        result = results.without_hidden(check(handin, course, seed, confined))
        checked.append(result)
        if not options.json:
            explainer = Explainer(handin.lab)
            lines = terminal.report(
                explainer, *illustrate(explainer, result), terminal.Ink(sys.stdout)
            )
            print("", *lines, sep="\n")
    if options.json:
        pieces = results.document(
            results.Run(seed=seed, sandbox=confined), map(results.encode, checked)
        )
        print(b"".join(pieces).decode(), end="")
    if any(result.status == "judge_error" for result in checked):
        return 3
    return 0 if all(result.full_marks for result in checked) else 1
