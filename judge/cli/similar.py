"""`labjudge similar [PATH]`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from judge.bank.model import Lab
from judge.cli.console import with_progress
from judge.course.folder import find_course
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.download import describe, open_download
from judge.intake.entry import Entry
from judge.intake.students import Student
from judge.parallel import in_parallel, usable_cores
from judge.reports.wording import one_line
from judge.sandbox.cleanup import temporary_folder


def run(options: Namespace) -> int:
    if not find_spec("copydetect"):
        raise UsageError(_("`similar` needs copydetect. Install labjudge[similar] with pip."))
    from judge.similarity import report
    from judge.similarity.given import given_outlines
    from judge.similarity.ranking import rank
    from judge.similarity.work import Reader, Skipped, Work

    course = find_course(options.course)
    labs = course.labs(options.lab)
    other_labs = course.other_labs(labs)
    source, out = options.path or course.submissions, options.out
    if out.resolve().is_relative_to(source.resolve()):
        message = _("{folder} is among the submissions. Give --out a folder elsewhere.")
        raise UsageError(message.format(folder=out))
    given = {lab.id: given_outlines(lab, options.ignore) for lab in labs}
    with ExitStack() as stack:
        print(_("Course {course}").format(course=one_line(str(course.root))))
        students = _students(source, [*labs, *other_labs], options, stack)
        sys.stdout.flush()  # Or each forked worker would print it again.
        jobs = options.jobs or usable_cores()
        with in_parallel(Reader(labs, other_labs).open, students, jobs) as results:
            tracked = with_progress(results, len(students), _("Reading"))
            read = [each for result in tracked for each in result]
    findings = []
    for lab in labs:
        works = [each for each in read if each.lab == lab.id and isinstance(each, Work)]
        skipped = [each for each in read if each.lab == lab.id and isinstance(each, Skipped)]
        findings.append(report.Finding(lab, rank(works, given[lab.id]), skipped))
    page, table = report.page(findings, options.top), report.table(findings)
    _write(out, {report.TABLE: table, report.PAGE: page})
    print(*report.summary(findings), sep="\n")
    print(_("Side by side: {file}").format(file=one_line(str(out / report.PAGE))))
    return 0


def _students(
    source: Path, labs: Sequence[Lab], options: Namespace, stack: ExitStack
) -> list[Student]:
    download = open_download(source, labs, stack, options.pattern)
    if said := describe(download):
        print(said)
    students = download.students
    if options.roster:
        from judge.gradebook.matching import match
        from judge.gradebook.roster import read_roster

        students = match(read_roster(options.roster), download).students
    # The members of a group hand in one submission, which is no copy of itself.
    by_files: dict[object, Student] = {}
    for student in sorted(students, key=lambda each: each.id):
        if files := tuple(_places(student.handed_in())):
            by_files.setdefault(files, student)
    return list(by_files.values())


def _places(entries: Sequence[Entry]) -> Iterator[str]:
    for entry in entries:
        yield from (entry.path,) if entry.path else _places(entry.inside or ())


def _write(out: Path, files: Mapping[str, bytes]) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        with temporary_folder(out) as staging:
            for name, content in files.items():
                (staging / name).write_bytes(content)
                os.replace(staging / name, out / name)
    except (PermissionError, FileExistsError, NotADirectoryError, IsADirectoryError) as error:
        message = _("{folder}: {reason}. Give --out a folder that you can write in.")
        raise UsageError(message.format(folder=out, reason=error.strerror)) from error
