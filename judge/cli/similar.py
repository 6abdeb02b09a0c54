"""`labjudge similar [PATH]`: list the pairs of submissions that look alike."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from judge.bank.model import Lab
from judge.cli.console import with_progress
from judge.course.folder import find_course
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.download import describe, open_download
from judge.intake.students import Student
from judge.parallel import in_parallel, usable_cores
from judge.text import one_line


def run(options: Namespace) -> int:
    if not find_spec("copydetect"):
        raise UsageError(_("`similar` needs copydetect. Install labjudge[similar] with pip."))
    from judge.similarity import report
    from judge.similarity.ranking import rank
    from judge.similarity.reading import Reader, one_per_group, starter_code

    course = find_course(options.course)
    labs = course.labs(options.lab)
    other_labs = course.other_labs(labs)
    source, out = options.path or course.submissions, options.out
    if out.resolve().is_relative_to(source.resolve()):
        message = _("{folder} is among the submissions. Give --out a folder elsewhere.")
        raise UsageError(message.format(folder=out))
    starters = {lab.id: starter_code(lab, options.ignore) for lab in labs}
    with ExitStack() as stack:
        print(_("Course {course}").format(course=one_line(str(course.root))))
        students = one_per_group(_students(source, [*labs, *other_labs], options, stack))
        sys.stdout.flush()  # Or each forked worker would print it again.
        jobs = options.jobs or usable_cores()
        with in_parallel(Reader(labs, other_labs).open, students, jobs) as results:
            tracked = with_progress(results, len(students), _("Reading"))
            read = [each for result in tracked for each in result]
    rankings = [rank(lab, read, starters[lab.id]) for lab in labs]
    report.write(out, rankings, options.top)
    print(*report.summary(rankings), sep="\n")
    print(_("Side by side: {file}").format(file=one_line(str(out / report.PAGE))))
    return 0


def _students(
    source: Path, labs: Sequence[Lab], options: Namespace, stack: ExitStack
) -> list[Student]:
    download = open_download(source, labs, stack, options.pattern)
    if said := describe(download):
        print(said)
    if options.roster:
        from judge.gradebook.matching import match
        from judge.gradebook.roster import read_roster

        return match(read_roster(options.roster), download).students
    return download.students
