"""`labjudge check FILE`."""

import sys
from argparse import Namespace

from judge import results
from judge.cli.console import confine_own_code
from judge.course.folder import find_course
from judge.grading.single import check, find_labs, hurried_sandbox, is_success, new_seed
from judge.reports import terminal
from judge.reports.explanation import Explainer
from judge.reports.pictures import illustrate
from judge.reports.wording import heading


def run(options: Namespace) -> int:
    course = find_course(options.course, options.file)
    seed = new_seed() if options.seed is None else options.seed
    confined = confine_own_code(options.no_sandbox)
    checked = []
    with hurried_sandbox(course, confined) as sandbox:
        handins = find_labs(options.file, course, options.lab)
        print(heading(course.root, seed), file=sys.stderr if options.json else sys.stdout)
        for handin in handins:
            checked.append(check(handin, sandbox, seed))
            if not options.json:
                explainer, ink = Explainer(handin.lab), terminal.Ink(sys.stdout)
                print(
                    "",
                    *terminal.report(explainer, *illustrate(explainer, checked[-1]), ink),
                    sep="\n",
                )
    if options.json:
        pieces = results.document(
            results.Run(seed=seed, sandbox=confined), map(results.encode, checked)
        )
        print(b"".join(pieces).decode(), end="")
    if any(result.status == "judge_error" for result in checked):
        return 3
    return 0 if all(map(is_success, checked)) else 1
