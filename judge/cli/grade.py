"""`labjudge grade [PATH]`."""

import sys
import time
from argparse import Namespace

from judge.batch.output_folder import OutputFolder
from judge.batch.policies import chosen_labs
from judge.batch.run import GradeOptions, grade_class
from judge.cli.class_summary import closing_summary
from judge.cli.console import TerminalProgress, require_sandbox
from judge.course.folder import find_course
from judge.i18n import _, ngettext
from judge.reports.terminal import Colours


def run(options: Namespace) -> int:
    started = time.monotonic()
    course, folder = find_course(options.course), OutputFolder(options.out)
    asked = GradeOptions(
        course=course,
        labs=chosen_labs(options.lab, folder, options.policy, course),
        source=options.path or course.submissions,
        sandbox_name=require_sandbox(options),
        pattern=options.pattern,
        roster=options.roster,
        groups=options.groups,
        policy=options.policy,
        seed=options.seed,
        fresh=options.fresh,
        jobs=options.jobs,
    )
    graded = grade_class(folder, asked, TerminalProgress(_("Grading")))
    colours, rows = Colours(sys.stdout), graded.report.sheet.rows
    scores = [row.scores[lab.id] for row in rows for lab in asked.labs]
    done = ngettext(
        "Graded {count} student in {seconds} s", "Graded {count} students in {seconds} s", len(rows)
    )
    print(
        colours("bold", done.format(count=len(rows), seconds=f"{time.monotonic() - started:.1f}"))
    )
    if kept := sum(score.result.status != "missing" for score in scores) - graded.ran:
        message = _("Submissions run: {ran}. Unchanged, so not run: {kept}.")
        print(message.format(ran=graded.ran, kept=kept))
    if graded.elsewhere:
        message = _("Kept from earlier downloads: {count}. To forget them, add --fresh.")
        print(message.format(count=graded.elsewhere))
    print(*closing_summary(graded.report, folder, colours), sep="\n")
    return 3 if any(score.adjusted.raw is None for score in scores) else 0
