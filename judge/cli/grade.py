"""`labjudge grade [PATH]`."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from judge import results
from judge.cli.class_worker import ClassWork, Graded
from judge.cli.console import with_progress
from judge.course.folder import find_course
from judge.course.model import Lab
from judge.errors import UsageError
from judge.grading.examiner import Examiner
from judge.grading.parallel import in_parallel, usable_cores
from judge.grading.single import new_seed
from judge.i18n import _, language
from judge.intake.students import Student, find_students
from judge.languages.python.language import LIKELIEST_SCRIPT
from judge.reports import folder
from judge.reports.overview import Row
from judge.reports.pages import class_page, compile_templates
from judge.reports.scores import write_scores
from judge.reports.summary import closing_summary
from judge.reports.terminal import Ink
from judge.reports.wording import heading
from judge.results import Run, Ungraded
from judge.sandbox.base import open_sandbox
from judge.sandbox.janitor import temporary_folder
from judge.sandbox.support import obstacle


def run(options: Namespace) -> int:
    started = time.monotonic()
    course = find_course(options.course)
    labs = course.labs(options.lab)
    other_labs = course.other_labs(labs)
    source, out = options.path or course.submissions, options.out
    confined = _require_sandbox(options.no_sandbox)
    with ExitStack() as stack:
        students, strays = _find_class(source, out, [*labs, *other_labs], stack)
        seed = _choose_seed(options.seed, out)
        print(heading(course.root, seed))
        sys.stdout.flush()
        secrets = (*course.secrets, source, out, students[0].paths[0].parent)
        with open_sandbox(confined, secrets) as sandbox:
            sandbox.hurry(LIKELIEST_SCRIPT)
            compile_templates()  # While the sandbox warms up; forked workers inherit them.
            papers = [Examiner(lab, sandbox).set_paper(seed) for lab in labs]
        staging = _enter_output(out, stack)
        record = Run(seed=seed, sandbox=confined)
        work = ClassWork(labs, other_labs, papers, record, secrets, staging, language())
        items = list(zip(students, folder.page_names(each.id for each in students), strict=True))
        with in_parallel(work.open, items, options.jobs or usable_cores()) as graded:
            rows = _collect(with_progress(graded, len(items), _("Grading")), staging)
        record = replace(record, ungraded=strays + [each for row in rows for each in row.ungraded])
        _write_class(staging, course.root.name, labs, rows, record)
    lines = closing_summary(labs, rows, record, out, time.monotonic() - started, Ink(sys.stdout))
    print(*lines, sep="\n")
    return 3 if any(row.total is None for row in rows) else 0


def _require_sandbox(declined: bool) -> bool:
    if not declined and (reason := obstacle()):
        message = _(
            "Other people's code needs the sandbox, and there is none here: {reason}. "
            "To run it anyway, with your own rights, add --no-sandbox."
        )
        raise UsageError(message.format(reason=reason))
    return not declined


def _choose_seed(given: int | None, out: Path) -> int:
    seed = results.stored_seed(out / folder.RESULTS) if given is None else given
    return new_seed() if seed is None else seed


def _find_class(
    source: Path, out: Path, labs: Sequence[Lab], stack: ExitStack
) -> tuple[list[Student], list[Ungraded]]:
    if out.resolve().is_relative_to(source.resolve()):
        message = _("{folder} is among the submissions. Give --out a folder elsewhere.")
        raise UsageError(message.format(folder=out))
    left_out: list[Ungraded] = []
    if source.is_file() and source.suffix.lower() == ".zip":
        from judge.intake.archive import unpack

        source, left_out = unpack(source, stack.enter_context(temporary_folder()))
    students, strays = find_students(source, labs)
    return students, left_out + strays


def _enter_output(out: Path, stack: ExitStack) -> Path:
    try:
        return stack.enter_context(folder.replacing(out))
    except (PermissionError, FileExistsError, NotADirectoryError) as error:
        message = _("{folder}: {reason}. Give --out a folder that you can write in.")
        raise UsageError(message.format(folder=out, reason=error.strerror)) from error


def _collect(graded: Iterable[Graded], staging: Path) -> list[Row]:
    """Results go straight to disk; only their brief rows stay in memory."""
    rows = []
    with (staging / "results.lines").open("wb") as lines:
        for row, encoded in graded:
            rows.append(row)
            lines.writelines(each + b"\n" for each in encoded)
    return rows


def _write_class(staging: Path, name: str, labs: list[Lab], rows: list[Row], record: Run) -> None:
    with (
        (staging / "results.lines").open("rb") as lines,
        (staging / folder.RESULTS).open("wb") as file,
    ):
        file.writelines(results.document(record, (line[:-1] for line in lines)))
    write_scores(staging / folder.SCORES, labs, rows)
    page = class_page(name, labs, rows, record)
    (staging / folder.INDEX).write_bytes(page.encode(errors="replace"))
