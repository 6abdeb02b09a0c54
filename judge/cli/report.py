"""`labjudge report`: the reports again, from the stored results."""

import sys
from argparse import Namespace

from judge.batch.output_folder import OutputFolder
from judge.batch.run import write_reports
from judge.cli.class_summary import closing_summary
from judge.cli.console import TerminalProgress
from judge.i18n import _, ngettext
from judge.reports.terminal import Colours


def run(options: Namespace) -> int:
    folder, progress = OutputFolder(options.out), TerminalProgress(_("Writing"))
    report = write_reports(folder, options.course, options.policy, options.jobs, progress)
    colours, count = Colours(sys.stdout), len(report.sheet.rows)
    wrote = ngettext(
        "Wrote the reports of {count} student", "Wrote the reports of {count} students", count
    )
    print(colours("bold", wrote.format(count=count)))
    print(*closing_summary(report, folder, colours), sep="\n")
    return 0
