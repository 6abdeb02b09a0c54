"""The labs that the reports show, and each person's row of the score sheet for them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.batch.ledger import Ledger, StoredPerson
from judge.batch.output_folder import page_names
from judge.batch.records import Records
from judge.grading.recording import failed, missing
from judge.intake.students import is_called
from judge.notes import Note
from judge.policy import LabPolicy
from judge.reports.wording import points
from judge.results import CaseResult, Result, Ungraded, add_points
from judge.scores.sheet import LabColumn, LabScore, ResultBrief, Row

_LOST = Note("record_lost")


class ShownLab(Struct, frozen=True):
    """A lab as it was graded, whatever has become of its bank since."""

    column: LabColumn
    seed: int
    missing: Result
    """The result of handing nothing in."""
    lost: Result
    """The result of work whose record is gone or damaged."""
    bank: Lab | None
    """As it is now, if it can be read: for the statement, and what release 0.2 did not store."""
    policy: LabPolicy = LabPolicy()

    @property
    def id(self) -> str:
        return self.column.id

    def stored_result(self, person: StoredPerson, records: Records) -> Result | None:
        """The person's result, or None if it is yet to come or its record is lost."""
        work = person.work_in(self.id)
        return records.result(work.record) if work.fingerprint else self.missing

    def has_cases_of(self, result: Result) -> bool:
        names = [case.name for case in result.cases]
        same_cases = names in ([], [*self.column.case_titles])
        return result.max_score == self.column.max_score and same_cases


def graded_lab(lab: Lab, seed: int) -> ShownLab:
    """A lab that this run grades."""
    return ShownLab(LabColumn.of(lab), seed, missing(lab), failed(lab, missing(lab), _LOST), lab)


def kept_lab(name: str, ledger: Ledger, records: Records, bank: Lab | None) -> ShownLab:
    """A lab that this run does not grade, as the ledger and one of its results describe it."""
    state = ledger.labs[name]
    most = add_points([state.max_score])  # The ledger gives 3 back as 3.0.
    works = (person.work_in(name) for person in ledger.people)
    results = (records.result(work.record) for work in works if work.fingerprint)
    sample = next((r for r in results if r and r.cases and r.max_score == most), None)
    if sample is None and bank and bank.max_score == most:
        sample = failed(bank, missing(bank), _LOST)
    titles = bank.case_titles() if bank else {}  # Release 0.2 stored none.
    cases = [
        CaseResult(
            name=case.name,
            title=case.title or titles.get(case.name, {"en": case.name}),
            verdict="judge_error",
            points=0,
            max_points=case.max_points,
            hidden=case.hidden,
        )
        for case in (sample.cases if sample else ())
    ]
    title = state.title or (bank.title if bank else {"en": name})
    blank = Result(student="", lab=name, status="missing", score=0, max_score=most)
    blank = replace(missing(bank) if bank else blank, max_score=most, title=title)
    lost = replace(blank, status="judge_error", score=None, notes=[_LOST], cases=cases)
    # A rubric changes no result, so a change to it holds at once.
    rubric = LabColumn.of(bank).rubric if bank else state.rubric
    column = LabColumn(name, title, state.file, most, {c.name: c.title for c in cases}, rubric)
    return ShownLab(column, state.seed, blank, lost, bank)


def with_pages(
    people: Iterable[StoredPerson], labs: Sequence[ShownLab]
) -> list[tuple[StoredPerson, str]]:
    """Those who take part in these labs, each with the name of their page."""
    ids = [lab.id for lab in labs]
    shown = [person for person in people if person.takes_part(ids)]
    return [*zip(shown, page_names(person.id for person in shown), strict=True)]


def row_of(
    person: StoredPerson, page: str, labs: Sequence[ShownLab], results: Mapping[str, Result]
) -> Row:
    notes, scores = [("", note) for note in person.notes], {}
    for lab in labs:
        work, result = person.work_in(lab.id), results[lab.id]
        group = work.group.name if work.group else ""
        brief, column = ResultBrief.of(result), lab.column
        scores[lab.id] = LabScore(
            work.score, column.out_of, brief, group, work.marks, column.rubric
        )
        if work.marked and work.fingerprint and work.marked != work.fingerprint.submission:
            notes.append((lab.id, Note("marked_earlier")))
        notes += [(lab.id, note) for note in _policy_notes(lab, person, result)]
        if work.untimed:
            notes.append((lab.id, Note("no_receipt")))
        if (graded := work.fingerprint) and not (
            graded.seed == lab.seed and (graded.submission or lab.has_cases_of(result))
        ):
            notes.append((lab.id, Note("outdated")))
    systems = [system for system, _id in person.download_ids if system != "plain"]
    return Row(
        student=person.id,
        name=person.name,
        aliases=person.aliases,
        system=systems[-1] if systems else "plain",
        scores=scores,
        ungraded=_ungraded(person),
        notes=tuple(notes),
        page=page,
    )


def _policy_notes(lab: ShownLab, person: StoredPerson, result: Result) -> Iterator[Note]:
    """Where the policy does not do what the instructor may think."""
    work, most = person.work_in(lab.id), lab.column.out_of
    if work.override_basis and work.override_basis != most:
        values = {"score": work.score.final or 0, "before": work.override_basis, "most": most}
        yield Note("override_stale", {key: points(value) for key, value in values.items()})
    if (file := lab.policy.files.get(person.id)) and not is_called(result.file or "", file):
        yield Note("file_not_used", {"file": file})


def _ungraded(person: StoredPerson) -> tuple[Ungraded, ...]:
    """Their files that were not graded. One left to another lab goes once that lab is graded."""
    graded = {lab for lab, work in person.work.items() if work.fingerprint}
    files = {
        (each.file, each.reason.code): replace(each, student=person.id)
        for files in person.ungraded.values()
        for each in files
        if not (each.reason.code == "other_lab" and each.reason.params["lab"] in graded)
    }
    return tuple(files.values())
