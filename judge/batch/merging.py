"""Merge a download into the ledger: whose work it adds, replaces or withdraws."""

import sys
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.batch.ledger import BEFORE_LEDGER, Fingerprint, LabWork, StoredPerson
from judge.batch.matching import StudentMatch
from judge.batch.records import StoredSubmission
from judge.course.fingerprint import (
    bank_fingerprint,
    compiler_fingerprint,
    digest,
    judge_fingerprint,
    reference_fingerprint,
)
from judge.intake.students import Student
from judge.intake.submission import Submission, cut_short, read_student
from judge.notes import Note
from judge.policy import Receipt
from judge.results import Ungraded
from judge.sandbox.model import SandboxName

_UNREADABLE = "unreadable"


class StudentFiles(Struct, frozen=True):
    """What a download holds for one student, without the code."""

    digests: dict[str, str] = {}
    """Of each submission, by lab."""
    ungraded: list[Ungraded] = []
    fault: Note | None = None
    """Why a lab that has no digest may have been handed in all the same."""


NO_FILES = StudentFiles()


class Merge(Struct, frozen=True, kw_only=True):
    """One download, and the labs to grade in it. The empty one changes nothing."""

    labs: list[Lab] = []
    other_labs: list[Lab] = []
    fingerprints: dict[str, Fingerprint] = {}
    """Of each lab to grade, without a submission."""
    source: str | None = None
    system: str = "plain"
    rostered: bool = False
    renamed: bool = False
    """The source is read with another --pattern than last time, which gives other ids."""
    fresh: bool = False
    fresh_starts: int = 0
    replaced: frozenset[tuple[str, str]] = frozenset()
    """Each source and lab of which this download is a later state, so that what it lacks goes."""

    @property
    def sandbox_name(self) -> SandboxName | None:
        return next((each.sandbox_name for each in self.fingerprints.values()), None)

    def read(self, student: Student) -> tuple[dict[str, Submission], StudentFiles]:
        try:
            submissions, ungraded = read_student(student, self.labs, self.other_labs)
        except OSError as error:
            return {}, StudentFiles(fault=Note("system", {"detail": str(error)}))
        digests = {lab: StoredSubmission.of(each).digest for lab, each in submissions.items()}
        return submissions, StudentFiles(digests, ungraded, cut_short(ungraded))

    def merged(self, match: StudentMatch, files: StudentFiles) -> StoredPerson:
        """The person with this download's work, whose results may be yet to come."""
        person, student = match.person, match.student
        old = {lab.id: person.work_in(lab.id) for lab in self.labs}
        digests = files.digests
        if files.fault:
            here = [lab for lab, w in old.items() if w.source == self.source or not w.fingerprint]
            digests = dict.fromkeys(here if digests else here or old, _UNREADABLE) | digests
        work = person.work | {
            lab: self._handed_in(lab, each, student, digests[lab])
            if student and lab in digests
            else self._not_handed_in(lab, each, match)
            for lab, each in old.items()
        }
        sources = {each.source for each in work.values()}
        ungraded = {source: each for source, each in person.ungraded.items() if source in sources}
        if student and self.source is not None:
            # A file of a lab that is not being graded keeps the reason that it had.
            had = {each.file: each for each in ungraded.pop(self.source, ())}
            if files.ungraded:
                ungraded[self.source] = [
                    had.get(each.file, each) if each.reason.code == "other_lab" else each
                    for each in files.ungraded
                ]
        return replace(person, work=work, ungraded=ungraded)

    def wanted(self, lab: str, work: LabWork, language: str | None) -> Fingerprint | None:
        """The fingerprint that its result must have. None if it is not to be graded, or cannot."""
        if lab not in self.fingerprints or not (work.fingerprint and work.fingerprint.submission):
            return None
        bank = next(each for each in self.labs if each.id == lab)
        # A score stands on a machine that has no compiler for it.
        compiler = compiler_fingerprint(bank, language) or work.fingerprint.compiler
        return replace(
            self.fingerprints[lab], submission=work.fingerprint.submission, compiler=compiler
        )

    def record_name(self, student: str, lab: str, fingerprint: Fingerprint) -> str:
        return digest(student, lab, fingerprint, self.fresh_starts)

    def with_replaced(
        self, matches: Sequence[StudentMatch], files: Mapping[str, StudentFiles]
    ) -> "Merge":
        """Find which earlier downloads this one is a later state of, and not an addition to.

        A path is not enough to tell: every download may be submissions.zip, and late/ is used
        again and again. It is the same only with half of its students and half of a lab's work.
        """
        replaced = frozenset(
            (source, lab)
            for source in {self.source or BEFORE_LEDGER, BEFORE_LEDGER}
            for lab in self._replaced_labs(source, matches, files)
        )
        return replace(self, replaced=replaced)

    def _replaced_labs(
        self, source: str, matches: Sequence[StudentMatch], files: Mapping[str, StudentFiles]
    ) -> Iterator[str]:
        everything = {digest for each in files.values() for digest in each.digests.values()}
        present: list[bool] = []
        still: dict[str, list[bool]] = {lab: [] for lab in self.fingerprints}
        for match in matches:
            had = {
                lab: work.fingerprint.submission
                for lab, work in match.person.work.items()
                if work.source == source and work.fingerprint
            }
            moved = match.lost_an_id and not everything.isdisjoint(had.values())
            if had:
                present.append(moved or bool(match.student and match.student.paths))
            for lab in had.keys() & still.keys():
                still[lab].append(moved or lab in files.get(match.person.id, NO_FILES).digests)
        for lab, found in still.items():
            if source == BEFORE_LEDGER:  # Not even the path is known, so it takes more than half.
                same = _half(present) and (2 * sum(found) > len(found) or not found)
            else:
                lone = self.system == "plain" and len(found) == 1
                same = self.renamed or (_half(present) and (lone or _half(found)))
            if same:
                yield lab

    def _handed_in(self, lab: str, old: LabWork, student: Student, submission: str) -> LabWork:
        same = old.fingerprint is not None and old.fingerprint.submission == submission
        folder = student.origin or ("" if student.group or self.system == "moodle" else old.folder)
        work = replace(old, source=self.source, folder=folder, group=student.group)
        if not same or self.fresh:
            fingerprint = replace(self.fingerprints[lab], submission=submission)
            work = replace(work, fingerprint=fingerprint, record="")
        if same and student.receipt == Receipt():  # As when the worksheet is not given again.
            return work
        return replace(work, receipt=student.receipt, system=self.system)

    def _not_handed_in(self, lab: str, old: LabWork, match: StudentMatch) -> LabWork:
        if old.source is not None and not self.fresh and (old.source, lab) not in self.replaced:
            return old
        enrolled = match.person.on_roster and not (self.rostered or self.fresh)
        stays = match.student or old.score.by_hand or (enrolled and old.source is not None)
        none = LabWork(source=self.source if stays else None)
        if old.score.by_hand:
            return replace(none, score=old.score, override_basis=old.override_basis)
        return none


def fingerprint_of(lab: Lab, seed: int, sandbox_name: SandboxName | None) -> Fingerprint:
    return Fingerprint(
        bank=bank_fingerprint(lab),
        reference=reference_fingerprint(lab),
        judge=digest(judge_fingerprint(), sys.version_info[:2]),
        seed=seed,
        sandbox=bool(sandbox_name),
        wasm=sandbox_name == "wasm",
    )


def _half(found: Sequence[bool]) -> bool:
    return 2 * sum(found) >= len(found)
