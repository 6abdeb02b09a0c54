"""The ledger as the reports show it: its labs, and each person's results and row."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.grading.recording import failed
from judge.grading.recording import missing as missing
from judge.ledger.adjusting import Terms, final_score, lacks_receipt
from judge.ledger.model import Filing, Ledger, Person
from judge.ledger.records import Records
from judge.notes import Note
from judge.reports.fitting import fitted, has_cases_of, stand_in
from judge.reports.overview import Row, mark_of
from judge.results import Result, Ungraded, add_points


class Edition(Struct, frozen=True):
    labs: list[Lab]
    seeds: dict[str, int]
    records: Records
    terms: dict[str, Terms]

    def stored(self, person: Person) -> dict[str, Result | None]:
        """None where a result is yet to come, or its record is lost."""
        return {
            lab.id: self.records.result(filing.record) if filing.basis else missing(lab)
            for lab in self.labs
            for filing in [person.filings.get(lab.id, Filing())]
        }

    def completed(self, results: Mapping[str, Result | None]) -> dict[str, Result]:
        return {lab.id: results[lab.id] or lost(lab) for lab in self.labs}

    def settled(self, person: Person, results: Mapping[str, Result]) -> Person:
        """With the policy applied to each raw score."""
        filings = dict(person.filings)
        for lab, result in results.items():
            filing = filings.get(lab, Filing())
            terms = self.terms[lab]
            # Read from its record, 3 has become 3.0.
            raw = None if result.score is None else add_points([result.score])
            score = final_score(terms, person.id, filing, raw)
            untimed = lacks_receipt(terms, person.id, filing)
            filings[lab] = replace(filing, score=score, untimed=untimed)
        return replace(person, filings=filings)

    def row(self, person: Person, page: str, results: Mapping[str, Result]) -> Row:
        notes = [("", note) for note in person.notes]
        adjusted = {}
        for lab in self.labs:
            filing = person.filings.get(lab.id, Filing())
            if filing.score.why:
                adjusted[lab.id] = filing.score
            if filing.untimed:
                notes.append((lab.id, Note("no_receipt")))
            if filing.basis and not (
                filing.basis.seed == self.seeds[lab.id]
                and (filing.basis.submission or has_cases_of(lab, results[lab.id]))
            ):
                notes.append((lab.id, Note("outdated")))
        marks = {lab: mark_of(result) for lab, result in results.items()}
        return Row(person.id, page, marks, _ungraded(person), person.name, adjusted, notes)


def lost(lab: Lab) -> Result:
    return failed(lab, missing(lab), Note("record_lost"))


def kept_labs(
    ledger: Ledger, names: Iterable[str], records: Records, banks: Sequence[Lab], course: Path
) -> list[Lab]:
    """Labs that are not being graded, as they were when they were, whatever their banks are now."""
    labs = []
    for name in names:
        state = ledger.labs[name]
        lab = next((each for each in banks if each.id == name), None)
        lab = lab or replace(
            stand_in(name, course / "reference" / name),
            title=state.title or {"en": name},
            file=state.file or name,
        )
        filings = (person.filings[name] for person in ledger.people if name in person.filings)
        results = (records.result(filing.record) for filing in filings if filing.basis)
        sample = next(
            (each for each in results if each and each.max_score == state.max_score), None
        )
        labs.append(fitted(lab, sample or replace(missing(lab), max_score=state.max_score)))
    return labs


def _ungraded(person: Person) -> list[Ungraded]:
    """A file that one run left to another lab is not news once that lab has been graded."""
    graded = {lab for lab, filing in person.filings.items() if filing.basis}
    files = {
        (each.file, each.reason.code): replace(each, student=person.id)
        for files in person.ungraded.values()
        for each in files
        if not (each.reason.code == "other_lab" and each.reason.params["lab"] in graded)
    }
    return [*files.values()]
