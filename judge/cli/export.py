"""`labjudge export`."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from judge.bank.document import choose_from
from judge.course.folder import find_course
from judge.errors import UsageError
from judge.gradebook import account
from judge.gradebook.feedback import entry_name, write_feedback
from judge.gradebook.filling import Filled, Named, Score, fill
from judge.gradebook.layout import read_file
from judge.gradebook.workbook import scores_xlsx
from judge.i18n import Text, _
from judge.ledger.policies import require_applied
from judge.ledger.standings import Standing, read_cells, read_standings
from judge.ledger.store import read_ledger
from judge.reports import folder
from judge.reports.wording import one_line
from judge.sandbox.interrupts import uninterrupted
from judge.sandbox.janitor import temporary_folder

WORKBOOK = "scores.xlsx"
_OURS = (folder.SCORES, folder.RESULTS, folder.INDEX, folder.STUDENTS, WORKBOOK)


class _Names(Struct, frozen=True):
    id: str
    file: str
    title: Text


def run(options: Namespace) -> int:
    if options.column is not None and (not options.gradebook or len(set(options.lab)) > 1):
        raise UsageError(_("--column goes with --gradebook and one --lab."))
    if options.gradescope:
        return _autograder(options)
    out = options.out
    with folder.locked(out), temporary_folder(out) as staging:
        standings = read_standings(out)
        require_applied(out)
        labs = _chosen_labs(options, standings)
        filled = _fill(options, labs, standings) if options.gradebook else {}
        written = {}
        if filled:
            (staging / options.gradebook.name).write_bytes(filled[labs[-1]].data)
            written[options.gradebook.name] = _("Gradebook to upload: {file}")
        for name in _write_feedback(staging, labs, standings):
            written[name] = _("Feedback files for Moodle: {file}")
        (staging / WORKBOOK).write_bytes(scores_xlsx(read_cells(out)))
        written[WORKBOOK] = _("Scores: {file}")
        _move_in(staging, out, [*written])
    for lab, each in filled.items():
        print(one_line(account.headline(each, lab)))
        for heading, students in account.remarks(each):
            print(f"  {heading}: {len(students)}", *map(one_line, students), sep="\n    ")
    if any(each.formulas for each in filled.values()):
        print(_("Excel updates this workbook's formulas; in LibreOffice, press Ctrl+Shift+F9."))
    for name, line in written.items():
        print(line.format(file=one_line(str(out / name))))
    return 3 if any(each.unscored for each in filled.values()) else 0


def _autograder(options: Namespace) -> int:
    from judge.gradescope.package import write_autograder

    course = find_course(options.course)
    labs = course.labs(options.lab)
    file = write_autograder(course, labs, options.out, options.seed, options.no_sandbox)
    line = _("Autograder for {labs} of the course {course}: {file}")
    print(
        one_line(line.format(labs=", ".join(lab.id for lab in labs), course=course.root, file=file))
    )
    return 0


def _chosen_labs(options: Namespace, standings: Sequence[Standing]) -> list[str]:
    graded = list(dict.fromkeys(lab for each in standings for lab in each.scores))
    for lab in options.lab:
        if lab not in graded:
            message = _("{folder} has no results for `{lab}`.").format(folder=options.out, lab=lab)
            raise UsageError(f"{message} {choose_from(lab, graded)}")
    handed_in = [lab for lab in graded if any(lab in each.handed_in for each in standings)]
    labs = list(dict.fromkeys(options.lab)) or handed_in or graded
    if options.gradebook and not options.lab and len(labs) != 1:
        message = _("{folder} has results for several labs. Give --lab one of: {labs}.")
        raise UsageError(message.format(folder=options.out, labs=", ".join(labs)))
    return labs


def _fill(options: Namespace, labs: list[str], standings: list[Standing]) -> dict[str, Filled]:
    """Each lab's goes on from the one before, so the last has them all."""
    source: Path = options.gradebook
    data, target = read_file(source), options.out / source.name
    if target.exists() and target.samefile(source):
        message = _("{file} would be overwritten by its filled copy. Move it out of {folder}.")
        raise UsageError(message.format(file=source, folder=options.out))
    if source.name.casefold() in _OURS or source.name.startswith((folder.LEDGER, ".lock")):
        message = _("{file}: labjudge keeps its own file of that name in {folder}. Rename yours.")
        raise UsageError(message.format(file=source, folder=options.out))
    filled: dict[str, Filled] = {}
    for lab in labs:
        scores = [_score(each, lab) for each in standings if lab in each.scores]
        new = fill(data, str(source), _named(options, lab), scores, options.column)
        if any(each.column == new.column for each in filled.values()):
            message = _("{file}: the column `{column}` can hold only one lab. Give one --lab.")
            raise UsageError(message.format(file=source, column=new.column))
        filled[lab], data = new, new.data
    return filled


def _score(student: Standing, lab: str) -> Score:
    final, most = student.scores[lab].final, student.max_scores[lab]
    known = student.id, student.name, student.aliases, student.system
    return Score(*known, final, most, handed_in=lab in student.handed_in)


def _named(options: Namespace, lab: str) -> Named:
    """As it was graded, wherever this command is run. The first release recorded only its id."""
    ledger = read_ledger(options.out)
    if ledger and (state := ledger.labs[lab]).file:
        return _Names(lab, state.file, state.title)
    course = find_course(options.course)
    return course.read_banks([lab])[0] if lab in course.banks() else _Names(lab, "", {})


def _write_feedback(staging: Path, labs: list[str], standings: list[Standing]) -> Iterator[str]:
    """A zip for each lab, as Moodle numbers the participants of each assignment anew."""
    for lab in labs:
        pages = {
            name: each.page for each in standings if (name := entry_name(each.folders.get(lab, "")))
        }
        if lost := next((page for page in pages.values() if not page.is_file()), None):
            message = _("{file} is missing. Run `labjudge report` to write it again.")
            raise UsageError(message.format(file=lost))
        if pages:
            write_feedback(staging / f"feedback-{lab}.zip", pages.items())
            yield f"feedback-{lab}.zip"


def _move_in(staging: Path, out: Path, names: list[str]) -> None:
    with uninterrupted():
        for name in names:
            try:
                os.replace(staging / name, out / name)
            except (PermissionError, IsADirectoryError) as error:
                message = _("{file}: {reason}. Close it if it is open, or move it away.")
                raise UsageError(message.format(file=out / name, reason=error.strerror)) from error
