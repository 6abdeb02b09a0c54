"""Write an output folder's scores for a course system: workbook, gradebook and feedback files."""

from collections.abc import Sequence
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
from judge.gradebook.roster import Person
from judge.i18n import _
from judge.scores.files import fill_gradebook, sheet_xlsx
from judge.scores.sheet import GradebookItem, ScoreSheet


class ExportOptions(Struct, frozen=True, kw_only=True):
    """What to export: the flags of `labjudge export`."""

    labs: Sequence[str] = ()
    gradebook: Path | None = None
    column: str | None = None
    course: Path | None = None
    zero_missing: bool = False


class Exported(Struct, frozen=True):
    """The files that were written."""

    filled: dict[str, Filled]
    """By lab, how its column of the gradebook was filled."""
    gradebook: Path | None
    feedback: list[Path]
    withheld: list[str]
    """The students whose pages were left out of it."""
    unchecked: bool
    """Neither a roster nor a worksheet has shown that its numbers are participants'."""
    workbook: Path


def export_scores(folder: OutputFolder, options: ExportOptions) -> Exported:
    with folder.locked(), folder.stored_results() as (ledger, records), folder.adding() as new:
        require_applied(folder, ledger)
        sheet = stored_sheet(ledger, records)
        labs = _chosen_labs(folder, sheet, options)
        filled, gradebook, feedback, withheld = {}, None, [], []
        if options.gradebook:
            filled = _fill(folder, sheet, labs, options.gradebook, options)
            with new.file(options.gradebook.name) as file:
                file.write_bytes(filled[labs[-1].id].data)
            gradebook = new.places[options.gradebook.name]
        for lab in labs:  # A zip for each, as Moodle numbers each assignment's participants anew.
            name = f"feedback-{lab.id}.zip"
            pages, doubtful = _feedback_pages(folder, ledger, sheet, lab, filled.get(lab.id))
            withheld += doubtful
            if pages:
                with new.file(name) as file:
                    write_feedback(file, pages.items())
                feedback.append(new.places[name])
            elif doubtful:
                folder.remove(name)  # An earlier one would have their pages.
        with new.file(WORKBOOK) as file:
            file.write_bytes(sheet_xlsx(sheet))
    by_worksheet = any(each.system == "moodle" for each in filled.values())
    unchecked = bool(feedback) and not (by_worksheet or any(p.on_roster for p in ledger.people))
    return Exported(filled, gradebook, feedback, withheld, unchecked, new.places[WORKBOOK])


def stored_sheet(ledger: Ledger, records: Records) -> ScoreSheet:
    """The score sheet as the last run left it. It needs no course."""
    labs = [kept_lab(name, ledger, records, None) for name in ledger.shown_lab_ids()]
    rows = []
    for person, page in with_pages(ledger.people, labs):
        results = {lab.id: lab.stored_result(person, records) or lab.lost for lab in labs}
        rows.append(row_of(person, page, labs, results))
    return ScoreSheet([lab.column for lab in labs], rows, declared=ledger.assignments)


def _chosen_labs(
    folder: OutputFolder, sheet: ScoreSheet, options: ExportOptions
) -> list[GradebookItem]:
    """The labs and assignments that were named, or else those with work."""
    graded = {each.id: each for each in (*map(GradebookItem.of, sheet.labs), *sheet.assignments)}
    with_work = [
        lab.id
        for lab in sheet.labs
        if any(row.scores[lab.id].result.status != "missing" for row in sheet.rows)
    ]
    wholes = {lab: each.id for each in sheet.declared for lab in each.labs}
    usual = (wholes.get(lab, lab) for lab in with_work or [lab.id for lab in sheet.labs])
    labs = [*dict.fromkeys(options.labs or usual)]
    for lab in labs if options.labs or options.gradebook else ():
        if lab not in graded and lab in wholes.values():
            message = _("Some labs of `{name}` are not graded. Run `labjudge grade --lab {name}`.")
            raise UsageError(message.format(name=lab))
        if lab not in graded:
            message = _("{folder} has no results for `{lab}`.").format(folder=folder.path, lab=lab)
            raise UsageError(f"{message} {choose_from(lab, graded)}")
    if options.gradebook and not options.labs and len(labs) != 1:
        message = _("{folder} has results for several labs. Give --lab one of: {labs}.")
        raise UsageError(message.format(folder=folder.path, labs=", ".join(labs)))
    return [graded[lab] for lab in labs if lab in graded]


def _fill(
    folder: OutputFolder,
    sheet: ScoreSheet,
    labs: list[GradebookItem],
    file: Path,
    options: ExportOptions,
) -> dict[str, Filled]:
    """Fill a column for each lab. Each goes on from the one before, so the last has them all."""
    data = read_file(file)
    folder.require_room_for_copy(file)
    filled: dict[str, Filled] = {}
    for lab in labs:
        named = _named(lab, options.course)
        new = fill_gradebook(sheet, named, data, str(file), options.column, options.zero_missing)
        if any(each.column == new.column for each in filled.values()):
            message = _(
                "{file}: the column `{column}` can hold only one lab. Give one --lab, or join the "
                "labs under `assignments` in the policy."
            )
            raise UsageError(message.format(file=file, column=new.column))
        filled[lab.id], data = new, new.data
    return filled


def _named(lab: GradebookItem, course_root: Path | None) -> GradebookItem:
    """The lab with the names that a gradebook may use. The first release recorded only its id."""
    if lab.file or lab.labs != (lab.id,):
        return lab
    if lab.id not in (course := find_course(course_root)).banks():
        return lab
    (bank,) = course.read_banks([lab.id])
    return replace(lab, file=bank.file, title=bank.title)


def _feedback_pages(
    folder: OutputFolder,
    ledger: Ledger,
    sheet: ScoreSheet,
    item: GradebookItem,
    filled: Filled | None,
) -> tuple[dict[str, Path], list[str]]:
    """The pages under the names by which Moodle takes them back, and the students left out.

    Moodle goes by the number alone. That of unmatched work may be a group's, and so also that of
    some other participant.
    """
    people = {person.id: person for person in ledger.people}
    pages, doubtful = {}, []
    for row in sheet.rows:
        person = people[row.student]
        origins = (person.work_in(lab).folder for lab in item.labs)
        if not (name := entry_name(next(filter(None, origins), ""))):
            continue
        rowless = filled and filled.system == "moodle" and row.student not in filled.paired
        if rowless or (person.notes and not person.on_roster):
            doubtful.append(Person(row.student, row.name).label)
        elif (page := folder.page_file(row.page)).is_file():
            pages[name] = page
        else:
            message = _("{file} is missing. Run `labjudge report` to write it again.")
            raise UsageError(message.format(file=page))
    return pages, doubtful
