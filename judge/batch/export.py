"""Write an output folder's scores for a course system: workbook, gradebook and feedback files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.document import choose_from
from judge.batch.ledger import Ledger
from judge.batch.output_folder import WORKBOOK, OutputFolder
from judge.batch.policies import require_applied
from judge.batch.records import Records
from judge.batch.shown_labs import kept_lab, row_of, with_pages
from judge.course.folder import find_course
from judge.errors import UsageError
from judge.gradebook.filling import Filled
from judge.gradebook.layout import read_file
from judge.gradebook.moodle_feedback import entry_name, write_feedback
from judge.i18n import _
from judge.scores.files import fill_gradebook, sheet_xlsx
from judge.scores.sheet import LabColumn, ScoreSheet


class ExportOptions(Struct, frozen=True, kw_only=True):
    """What to export: the flags of `labjudge export`."""

    labs: Sequence[str] = ()
    gradebook: Path | None = None
    column: str | None = None
    course: Path | None = None


class Exported(Struct, frozen=True):
    """The files that were written."""

    filled: dict[str, Filled]
    """By lab, how its column of the gradebook was filled."""
    gradebook: Path | None
    feedback: list[Path]
    workbook: Path


def export_scores(folder: OutputFolder, options: ExportOptions) -> Exported:
    with folder.locked(), folder.stored_results() as (ledger, records), folder.adding() as new:
        require_applied(folder, ledger)
        sheet = stored_sheet(ledger, records)
        labs = _chosen_labs(folder, sheet, options)
        filled, gradebook, feedback = {}, None, []
        if options.gradebook:
            filled = _fill(folder, sheet, labs, options.gradebook, options)
            new.file(options.gradebook.name).write_bytes(filled[labs[-1].id].data)
            gradebook = new.places[options.gradebook.name]
        for lab in labs:  # A zip for each, as Moodle numbers each assignment's participants anew.
            if pages := dict(_feedback_pages(folder, ledger, sheet, lab.id)):
                name = f"feedback-{lab.id}.zip"
                write_feedback(new.file(name), pages.items())
                feedback.append(new.places[name])
        new.file(WORKBOOK).write_bytes(sheet_xlsx(sheet))
    return Exported(filled, gradebook, feedback, new.places[WORKBOOK])


def stored_sheet(ledger: Ledger, records: Records) -> ScoreSheet:
    """The score sheet as the last run left it. It needs no course."""
    labs = [kept_lab(name, ledger, records, None) for name in ledger.shown_lab_ids()]
    rows = []
    for person, page in with_pages(ledger.people, labs):
        results = {lab.id: lab.stored_result(person, records) or lab.lost for lab in labs}
        rows.append(row_of(person, page, labs, results))
    return ScoreSheet([lab.column for lab in labs], rows)


def _chosen_labs(
    folder: OutputFolder, sheet: ScoreSheet, options: ExportOptions
) -> list[LabColumn]:
    graded = {lab.id: lab for lab in sheet.labs}
    for lab in options.labs:
        if lab not in graded:
            message = _("{folder} has no results for `{lab}`.").format(folder=folder.path, lab=lab)
            raise UsageError(f"{message} {choose_from(lab, graded)}")
    handed_in = [
        lab for lab in graded if any(r.scores[lab].result.status != "missing" for r in sheet.rows)
    ]
    labs = [*dict.fromkeys(options.labs)] or handed_in or [*graded]
    if options.gradebook and not options.labs and len(labs) != 1:
        message = _("{folder} has results for several labs. Give --lab one of: {labs}.")
        raise UsageError(message.format(folder=folder.path, labs=", ".join(labs)))
    return [graded[lab] for lab in labs]


def _fill(
    folder: OutputFolder,
    sheet: ScoreSheet,
    labs: list[LabColumn],
    file: Path,
    options: ExportOptions,
) -> dict[str, Filled]:
    """Fill a column for each lab. Each goes on from the one before, so the last has them all."""
    data = read_file(file)
    folder.require_room_for_copy(file)
    filled: dict[str, Filled] = {}
    for lab in labs:
        new = fill_gradebook(sheet, _named(lab, options.course), data, str(file), options.column)
        if any(each.column == new.column for each in filled.values()):
            message = _("{file}: the column `{column}` can hold only one lab. Give one --lab.")
            raise UsageError(message.format(file=file, column=new.column))
        filled[lab.id], data = new, new.data
    return filled


def _named(lab: LabColumn, course_root: Path | None) -> LabColumn:
    """The lab with the names that a gradebook may use. The first release recorded only its id."""
    if lab.file or lab.id not in (course := find_course(course_root)).banks():
        return lab
    (bank,) = course.read_banks([lab.id])
    return replace(lab, file=bank.file, title=bank.title)


def _feedback_pages(
    folder: OutputFolder, ledger: Ledger, sheet: ScoreSheet, lab: str
) -> Iterator[tuple[str, Path]]:
    """The page of each student from Moodle, under the name by which Moodle takes it back."""
    moodle_folders = {person.id: person.work_in(lab).folder for person in ledger.people}
    for row in sheet.rows:
        if name := entry_name(moodle_folders[row.student]):
            if not (page := folder.page_file(row.page)).is_file():
                message = _("{file} is missing. Run `labjudge report` to write it again.")
                raise UsageError(message.format(file=page))
            yield name, page
