"""`labjudge report`: the reports again, from the stored results."""

import sys
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from judge.cli.class_output import concluded, publish, work_through
from judge.cli.class_plan import plan_reports
from judge.course.folder import Course, find_course
from judge.i18n import _, ngettext
from judge.ledger.model import Ledger
from judge.ledger.opening import open_ledger
from judge.ledger.standings import require_results
from judge.ledger.store import path_from, path_to
from judge.reports import folder
from judge.reports.summary import closing_summary
from judge.reports.terminal import Ink
from judge.reports.wording import heading


def run(options: Namespace) -> int:
    out = options.out
    with folder.locked(out):
        before = require_results(out, open_ledger(out))
        course = _course(options.course, out, before)
        plan = plan_reports(out, before, course, options.policy)
        print(heading(course.root, before.seed))
        with folder.staging_in(out) as staging:
            work = replace(plan.work, staging=staging)
            done = work_through(work, plan.items, options.jobs, _("Writing"))
            ledger, rows = concluded(before, plan, done)
            moves = ledger.moves
            # The class page goes on listing the last regrade, until something moves again.
            ledger = replace(ledger, moves=moves or before.moves)
            if ledger.shown_labs()[0] in course.banks():
                ledger = replace(ledger, course=path_from(out, course.root))
            report = publish(out, work, plan, ledger, rows).report
    ink = Ink(sys.stdout)
    wrote = ngettext(
        "Wrote the reports of {count} student", "Wrote the reports of {count} students", len(rows)
    )
    print(ink("bold", wrote.format(count=len(rows))))
    print(*closing_summary(replace(report, moves=moves), out, ink), sep="\n")
    return 0


def _course(given: Path | None, out: Path, ledger: Ledger) -> Course:
    """The one that was graded, from wherever this is run."""
    if given is None and ledger.course and (path_to(out, ledger.course) / "testcases").is_dir():
        return Course(path_to(out, ledger.course))
    return find_course(given)
