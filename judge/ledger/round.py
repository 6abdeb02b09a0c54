"""What one run of `grade` changes in the ledger, and which results it therefore needs."""

import sys

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.course import fingerprint
from judge.course.fingerprint import digest
from judge.intake.students import Student
from judge.intake.submission import Submission, read_student
from judge.ledger.model import Basis, Filing, Person
from judge.ledger.records import Work
from judge.ledger.roll import Seat
from judge.policy import Receipt
from judge.results import Note, Ungraded

UNREADABLE = "unreadable"


class Handed(Struct, frozen=True):
    """What a download holds for one student, without the code."""

    digests: dict[str, str] = {}
    ungraded: list[Ungraded] = []
    fault: Note | None = None


class Round(Struct, frozen=True, kw_only=True):
    labs: list[Lab] = []
    other_labs: list[Lab] = []
    bases: dict[str, Basis] = {}
    source: str | None = None
    system: str = "plain"
    rostered: bool = False
    renamed: bool = False
    """The source is read with another --pattern than last time, which gives other ids."""
    fresh: bool = False
    era: int = 0
    replaced: frozenset[tuple[str, str]] = frozenset()
    """Each source and lab of which this download is a later state, so that what it lacks goes."""

    def read(self, student: Student) -> tuple[dict[str, Submission], Handed]:
        try:
            submissions, ungraded = read_student(student, self.labs, self.other_labs)
        except OSError as error:
            return {}, Handed(fault=Note("system", {"detail": str(error)}))
        digests = {lab: digest(Work.of(each)) for lab, each in submissions.items()}
        return submissions, Handed(digests, ungraded)

    def receive(self, seat: Seat, handed: Handed) -> Person:
        """The person with this download's filings, whose results may be yet to come."""
        person, student = seat.person, seat.student
        old = {lab.id: person.filings.get(lab.id, Filing()) for lab in self.labs}
        digests = handed.digests
        if handed.fault:
            here = [
                lab for lab, each in old.items() if each.source == self.source or not each.basis
            ]
            digests = dict.fromkeys(here or old, UNREADABLE)
        filings = person.filings | {
            lab: self._filed(lab, filing, student, digests[lab])
            if student and lab in digests
            else self._unfiled(lab, filing, seat)
            for lab, filing in old.items()
        }
        sources = {filing.source for filing in filings.values()}
        ungraded = {source: each for source, each in person.ungraded.items() if source in sources}
        if student and self.source is not None:
            # A file of a lab that is not being graded keeps the reason that it had.
            had = {each.file: each for each in ungraded.pop(self.source, ())}
            if handed.ungraded:
                ungraded[self.source] = [
                    had.get(each.file, each) if each.reason.code == "other_lab" else each
                    for each in handed.ungraded
                ]
        return replace(person, filings=filings, ungraded=ungraded)

    def basis_for(self, lab: str, filing: Filing) -> Basis | None:
        """What its result must rest on. None if it is not to be graded, or cannot be."""
        if lab not in self.bases or not (filing.basis and filing.basis.submission):
            return None
        return replace(self.bases[lab], submission=filing.basis.submission)

    def record_name(self, student: str, lab: str, basis: Basis) -> str:
        return digest(student, lab, basis, self.era)

    def _filed(self, lab: str, old: Filing, student: Student, submission: str) -> Filing:
        same = old.basis is not None and old.basis.submission == submission
        if not same or self.fresh:
            basis = replace(self.bases[lab], submission=submission)
            old = replace(old, basis=basis, record="")
        if same and student.receipt == Receipt():  # As when the worksheet is not given again.
            return replace(old, source=self.source, folder=student.origin or old.folder)
        return replace(
            old,
            source=self.source,
            receipt=student.receipt,
            system=self.system,
            folder=student.origin or old.folder,
        )

    def _unfiled(self, lab: str, old: Filing, seat: Seat) -> Filing:
        if old.source is not None and not self.fresh and (old.source, lab) not in self.replaced:
            return old
        overridden = old.score.why is not None and old.score.why.code == "overridden"
        enrolled = seat.person.listed and not (self.rostered or self.fresh)
        stays = seat.student or overridden or (enrolled and old.source is not None)
        return Filing(source=self.source) if stays else Filing()


def basis_of(lab: Lab, seed: int, sandbox: bool) -> Basis:
    return Basis(
        bank=fingerprint.bank_fingerprint(lab),
        reference=fingerprint.reference_fingerprint(lab),
        judge=digest(fingerprint.judge_fingerprint(), sys.version_info[:2]),
        seed=seed,
        sandbox=sandbox,
    )
