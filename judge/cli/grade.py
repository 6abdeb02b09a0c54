"""`labjudge grade [PATH]`."""

import sys
import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from judge.bank.model import Lab
from judge.cli.class_output import Outcome, concluded, publish, work_through
from judge.cli.class_plan import Plan, plan_grading
from judge.cli.class_worker import warm_up
from judge.cli.console import require_sandbox
from judge.course.folder import find_course
from judge.errors import UsageError
from judge.grading.runner import DrawnCases
from judge.grading.service import Grader
from judge.i18n import _
from judge.intake.download import Download, describe, open_download
from judge.intake.students import Student
from judge.ledger.opening import begin, open_ledger, with_labs
from judge.ledger.roll import call_roll
from judge.ledger.round import Round, basis_of
from judge.ledger.store import path_from
from judge.reports import folder
from judge.reports.summary import closing_summary, grading_lines
from judge.reports.terminal import Ink
from judge.reports.wording import heading
from judge.sandbox.base import open_sandbox


def run(options: Namespace) -> int:
    started = time.monotonic()
    course = find_course(options.course)
    labs = course.labs(options.lab)
    other_labs = course.other_labs(labs)
    source, out = options.path or course.submissions, options.out
    confined = require_sandbox(options.no_sandbox)
    with ExitStack() as stack:
        download, matched = _open_class(options, source, [*labs, *other_labs], stack)
        stack.enter_context(folder.locked(out))
        before = open_ledger(out, options.seed)
        ledger, remarks = with_labs(out, before, course, labs, options.seed)
        name, pattern = path_from(out, source), options.pattern or ""
        ledger = replace(
            ledger,
            era=ledger.era + options.fresh,
            strays=ledger.strays | {name: download.strays},
            patterns=ledger.patterns | {name: pattern},
        )
        this = Round(
            labs=labs,
            other_labs=other_labs,
            bases={lab.id: basis_of(lab, ledger.labs[lab.id].seed, confined) for lab in labs},
            source=name,
            system=download.system,
            rostered=matched is not None,
            renamed=before.patterns.get(name, pattern) != pattern,
            fresh=options.fresh,
            era=ledger.era,
        )
        seats = call_roll(ledger.people, download, matched)
        plan = plan_grading(out, ledger, course, this, seats, options.policy)
        plan.remarks.extend(remarks)
        print(*filter(None, [heading(course.root, ledger.seed), describe(download)]), sep="\n")
        sys.stdout.flush()
        secrets = (*course.secrets, source, out, *download.secrets, *_private(options))
        papers = _set_papers(plan, confined, secrets)
        begin(out, before)
        staging = stack.enter_context(folder.staging_in(out))
        work = replace(plan.work, papers=papers, secrets=secrets, staging=staging)
        done = work_through(work, plan.items, options.jobs, _("Grading"))
        outcome = publish(out, work, plan, *concluded(ledger, plan, done))
    return _finish(outcome, plan, sum(each.ran for each in done), time.monotonic() - started)


def _open_class(
    options: Namespace, source: Path, labs: Sequence[Lab], stack: ExitStack
) -> tuple[Download, list[Student] | None]:
    """The download, and with a roster the students as it names them."""
    if options.out.resolve().is_relative_to(source.resolve()):
        message = _("{folder} is among the submissions. Give --out a folder elsewhere.")
        raise UsageError(message.format(folder=options.out))
    if options.roster is None:
        return open_download(source, labs, stack, options.pattern), None
    from judge.gradebook.matching import match
    from judge.gradebook.roster import read_roster

    roster = read_roster(options.roster)
    download = open_download(source, labs, stack, options.pattern)
    return download, match(roster, download).students


def _private(options: Namespace) -> list[Path]:
    return [file for file in (options.roster, options.policy) if file]


def _set_papers(plan: Plan, confined: bool, secrets: Sequence[Path]) -> dict[str, DrawnCases]:
    """Once for all workers. A lone regrade sets its own, and so starts one sandbox, not two."""
    this = plan.work.round
    if not plan.due or (len(plan.items) == 1 and plan.kept):
        return {}
    with open_sandbox(confined, secrets) as sandbox:
        warm_up(sandbox)
        return {
            lab.id: Grader(lab, sandbox, this.bases[lab.id].seed).drawn
            for lab in this.labs
            if lab.id in plan.due
        }


def _finish(outcome: Outcome, plan: Plan, ran: int, seconds: float) -> int:
    ink, rows, labs = Ink(sys.stdout), outcome.report.rows, plan.work.round.bases
    marks = [row.marks[lab] for row in rows for lab in labs]
    kept = sum(mark.status != "missing" for mark in marks) - ran
    lines = grading_lines(len(rows), ran, kept, plan.elsewhere, seconds, ink)
    print(*lines, *closing_summary(outcome.report, outcome.out, ink), sep="\n")
    return 3 if any(mark.score is None for mark in marks) else 0
