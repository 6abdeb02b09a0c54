"""One worker's share of a class: from a student's files to their results and their page."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.audience import Audience
from judge.bank.hooks import Hooks
from judge.bank.model import Lab
from judge.course.fingerprint import digest
from judge.grading.pictures import with_pictures
from judge.grading.recording import Recorder, failed
from judge.grading.runner import DrawnCases
from judge.grading.service import Grader
from judge.i18n import speaking
from judge.intake.submission import Submission
from judge.languages.python.language import LIKELIEST_SCRIPT
from judge.ledger.edition import Edition, lost, missing
from judge.ledger.model import Filing, Person
from judge.ledger.records import Record, Work
from judge.ledger.roll import Seat
from judge.ledger.round import Handed, Round
from judge.notes import Note
from judge.reports.folder import STUDENTS
from judge.reports.overview import Row
from judge.reports.pages import Section, StudentPages, compile_templates
from judge.results import ClassRun, Result
from judge.sandbox.base import Sandbox, open_sandbox


class Done(Struct, frozen=True):
    person: Person
    row: Row
    ran: int = 0
    """How many of their submissions were run."""


class ClassWork(Struct, frozen=True, kw_only=True):
    edition: Edition
    run: ClassRun
    look: str
    """A digest of all that every page depends on."""
    language: str
    round: Round = Round()
    papers: dict[str, DrawnCases] = {}
    secrets: tuple[Path, ...] = ()
    staging: Path = Path()

    @contextmanager
    def open(self) -> Iterator[Callable[[tuple[Seat, str]], Done]]:
        with speaking(self.language), ExitStack() as resources:
            yield _Worker(self, resources).finish

    def is_due(self, lab: str, filing: Filing, result: Result | None) -> bool:
        wanted = self.round.basis_for(lab, filing)
        return wanted is not None and (filing.basis != wanted or not _is_final(result))

    def stamp(self, person: Person, row: Row, page: bytes) -> str:
        """While it equals `person.stamp`, the page need not be written again."""
        filings = (person.filings.get(lab.id, Filing()) for lab in self.edition.labs)
        shown = [(filing.record, filing.score) for filing in filings]
        written = sha256(page).hexdigest()
        return digest(self.look, row.student, row.name, row.ungraded, shown, written)


class _Worker:
    """It starts a sandbox only when there is something to run."""

    def __init__(self, work: ClassWork, resources: ExitStack) -> None:
        self._work, self._resources = work, resources
        self._records = work.edition.records
        self._graders: dict[str, Grader] = {}
        self._ran = 0

    def finish(self, item: tuple[Seat, str]) -> Done:
        """A seat that has no student holds a person who has been `receive`d."""
        (seat, page), work, self._ran = item, self._work, 0
        person, submissions, handed = seat.person, dict[str, Submission](), Handed()
        if seat.student:
            submissions, handed = work.round.read(seat.student)
            person = work.round.receive(seat, handed)
        filings, sections = dict(person.filings), []
        for lab in work.edition.labs:
            filings[lab.id], section = self._lab(person, lab, submissions.get(lab.id), handed.fault)
            sections.append(section)
        results = {section.result.lab: section.result for section in sections}
        person = work.edition.settled(replace(person, filings=filings), results)
        row = work.edition.row(person, page, results)
        html = self._pages.render(row, sections).encode(errors="replace")
        (work.staging / STUDENTS / page).write_bytes(html)
        return Done(replace(person, stamp=work.stamp(person, row, html)), row, self._ran)

    def _lab(
        self, person: Person, lab: Lab, submission: Submission | None, fault: Note | None
    ) -> tuple[Filing, Section]:
        work, filing = self._work, person.filings.get(lab.id, Filing())
        if filing.basis is None:
            return filing, self._section(lab, Record(missing(lab), None))
        record = self._records.read(filing.record) if filing.record else None
        if not work.is_due(lab.id, filing, record.result if record else None):
            return filing, self._section(lab, record or Record(lost(lab), None))
        basis = work.round.basis_for(lab.id, filing)
        assert basis is not None
        name = work.round.record_name(person.id, lab.id, basis)
        left = self._records.read(name)  # By a run that was stopped.
        if left and _is_final(left.result):
            return replace(filing, basis=basis, record=name), self._section(lab, left)
        if submission is None and record and record.work:
            submission = record.work.submission()
        if submission:
            self._ran += 1
            made = Record(self._grader(lab).grade(submission, Audience.CLASS), Work.of(submission))
        elif fault:
            made = Record(failed(lab, missing(lab), fault), None)
        else:
            made = record or Record(lost(lab), None)
        section = self._section(lab, made)
        if not _is_final(made.result):  # The last finished run may still point at the other name.
            name = digest(name, made.result.notes)
        self._records.write(name, Record(section.result, made.work))
        return replace(filing, basis=basis, record=name), section

    def _section(self, lab: Lab, record: Record) -> Section:
        result = record.result
        if not result.title:
            result = with_pictures(Hooks(lab), Recorder(lab).upgraded(result))
        return Section(result, record.work.source if record.work else None)

    def _grader(self, lab: Lab) -> Grader:
        if lab.id not in self._graders:
            seed, drawn = self._work.round.bases[lab.id].seed, self._work.papers.get(lab.id)
            self._graders[lab.id] = Grader(lab, self._sandbox, seed, drawn)
        return self._graders[lab.id]

    @cached_property
    def _sandbox(self) -> Sandbox:
        confined = all(basis.sandbox for basis in self._work.round.bases.values())
        sandbox = self._resources.enter_context(open_sandbox(confined, self._work.secrets))
        if not self._work.papers:
            warm_up(sandbox)
        return sandbox

    @cached_property
    def _pages(self) -> StudentPages:
        return StudentPages(self._work.edition.labs, self._work.run)


def warm_up(sandbox: Sandbox) -> None:
    """The templates compile while the sandbox starts. Forked workers inherit them."""
    sandbox.hurry(LIKELIEST_SCRIPT)
    compile_templates()


def _is_final(result: Result | None) -> bool:
    """Where the judge failed, every run tries again."""
    return result is not None and result.status != "judge_error"
