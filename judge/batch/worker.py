"""One worker's share of a class: from a student's files to their results and their page."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.audience import Audience
from judge.bank.hooks import Hooks
from judge.batch.ledger import Fingerprint, LabWork, StoredPerson
from judge.batch.marks import marked_submission
from judge.batch.matching import StudentMatch
from judge.batch.merging import NO_FILES, Merge
from judge.batch.output_folder import Staging
from judge.batch.pages import StudentPages
from judge.batch.policies import final_score, lacks_receipt, override_basis
from judge.batch.records import Record, Records, StoredSubmission
from judge.batch.shown_labs import ShownLab, row_of
from judge.course.fingerprint import digest
from judge.grading.pictures import with_pictures
from judge.grading.recording import Recorder
from judge.grading.runner import DrawnCases
from judge.grading.service import Grader
from judge.i18n import speaking
from judge.intake.students import Student
from judge.intake.submission import Submission
from judge.languages.base import language
from judge.languages.registry import DEFAULT_LANGUAGE
from judge.notes import Note
from judge.policy import NO_MARKS, Assignment
from judge.reports.pages import Section, compile_templates
from judge.results import ClassRun, Result, add_points
from judge.sandbox.base import Sandbox
from judge.sandbox.choice import open_sandbox
from judge.scores.sheet import Row

Job = tuple[StudentMatch, str]
"""A student for a worker, and the name of their page.

If the match has no student, the download has been merged into its person already.
"""


class Finished(Struct, frozen=True):
    """A student whose results and page are up to date."""

    person: StoredPerson
    row: Row
    ran: int = 0
    """How many of their submissions were run."""


class Batch(Struct, frozen=True, kw_only=True):
    """What is the same for every student of one run, and goes to each worker."""

    labs: list[ShownLab]
    merge: Merge
    records: Records
    run: ClassRun
    language: str
    pages_digest: str
    """Of all that every page depends on."""
    assignments: list[Assignment] = []
    drawn: dict[str, DrawnCases] = {}
    secrets: tuple[Path, ...] = ()
    classmates: list[Student] = []
    """Those among whom every worker looks for programs with full marks."""

    def is_due(self, lab: str, work: LabWork, result: Result | None) -> bool:
        """Whether this work, whose stored result that is, has to be graded."""
        wanted = self.merge.wanted(lab, work, result.language if result else None)
        return wanted is not None and (work.fingerprint != wanted or not _is_final(result))

    def scored(self, person: StoredPerson, page: str, results: Mapping[str, Result]) -> Finished:
        """The person and their row, with each lab's policy applied to its raw score."""
        scored = dict(person.work)
        for lab in self.labs:
            work, score = person.work_in(lab.id), results[lab.id].score
            raw = None if score is None else add_points([score])  # A record gives 3 back as 3.0.
            most, marks = lab.column.out_of, lab.policy.marks.get(person.id, NO_MARKS)
            scored[lab.id] = replace(
                work,
                score=final_score(lab.policy, person.id, work, raw, most),
                override_basis=override_basis(lab.policy, person.id, work, most),
                untimed=lacks_receipt(lab.policy, person.id, work),
                marks=marks,
                marked=marked_submission(work, marks),
            )
        person = replace(person, work=scored)
        return Finished(person, row_of(person, page, self.labs, results))

    def page_digest(self, student: Finished, page: bytes) -> str:
        """A digest of a page and its makings. While the ledger has the same, the page stands."""
        row, works = student.row, (student.person.work_in(lab.id) for lab in self.labs)
        shown = [(work.record, work.score, work.group, work.marks) for work in works]
        written = sha256(page).hexdigest()
        return digest(self.pages_digest, row.student, row.name, row.ungraded, shown, written)


@contextmanager
def open_worker(batch: Batch, staging: Staging) -> Iterator[Callable[[Job], Finished]]:
    with speaking(batch.language), ExitStack() as resources:
        yield _Worker(batch, staging, resources).finish


class _Worker:
    """Grades students and writes their pages. It starts a sandbox only if something must run."""

    def __init__(self, batch: Batch, staging: Staging, resources: ExitStack) -> None:
        self._batch, self._staging, self._resources = batch, staging, resources
        self._graders: dict[str, Grader] = {}
        self._ran = 0

    def finish(self, job: Job) -> Finished:
        (match, page), batch, self._ran = job, self._batch, 0
        person, submissions, files = match.person, dict[str, Submission](), NO_FILES
        if match.student:
            submissions, files = batch.merge.read(match.student)
            person = batch.merge.merged(match, files)
        work, sections = dict(person.work), {}
        for lab in batch.labs:
            submission = submissions.get(lab.id)
            work[lab.id], record = self._up_to_date(person, lab, submission, files.fault)
            source = record.submission.source if record.submission else None
            sections[lab.id] = Section(_upgraded(lab, record.result), source)
        results = {lab: section.result for lab, section in sections.items()}
        done = batch.scored(replace(person, work=work), page, results)
        run = batch.run.including(
            w.fingerprint.sandbox_name for w in work.values() if w.fingerprint
        )
        pages = (
            self._pages if run == batch.run else StudentPages(batch.labs, batch.assignments, run)
        )
        html = pages.render(done.row, [*sections.values()]).encode(errors="replace")
        self._staging.write_page(page, html)
        person = replace(done.person, page_digest=batch.page_digest(done, html))
        return Finished(person, done.row, self._ran)

    def _up_to_date(
        self, person: StoredPerson, lab: ShownLab, submission: Submission | None, fault: Note | None
    ) -> tuple[LabWork, Record]:
        """The person's work in one lab with its record, graded if it is due."""
        batch, records, work = self._batch, self._batch.records, person.work_in(lab.id)
        if work.fingerprint is None:
            return work, Record(lab.missing, None)
        record = (records.read(work.record) if work.record else None) or Record(lab.lost, None)
        wanted = batch.merge.wanted(lab.id, work, (submission or record.result).language)
        if wanted is None or not batch.is_due(lab.id, work, record.result):
            return work, record
        name = batch.merge.record_name(person.id, lab.id, wanted)
        left = records.read(name)  # By a run that was stopped.
        if left and _is_final(left.result):
            return replace(work, fingerprint=wanted, record=name), left
        if submission is None and record.submission:
            submission = record.submission.restored()
        if submission:
            self._ran += 1
            result = self._grader(lab).grade(submission, Audience.CLASS)
            if _needs_other_sandbox(result) and _stands(record.result, work.fingerprint, wanted):
                return work, record
            record = Record(result, StoredSubmission.of(submission))
        elif fault:
            record = Record(replace(lab.lost, notes=[fault]), None)
        if not _is_final(record.result):  # The last finished run may still point at the other name.
            name = digest(name, record.result.notes)
        records.write(name, record)
        return replace(work, fingerprint=wanted, record=name), record

    def _grader(self, lab: ShownLab) -> Grader:
        if lab.id not in self._graders:
            assert lab.bank is not None
            drawn = self._batch.drawn.get(lab.id)
            self._graders[lab.id] = grader = Grader(lab.bank, self._sandbox, lab.seed, drawn)
            files = (self._batch.merge.read(each)[0] for each in self._batch.classmates)
            unread = (own[lab.id] for own in files if lab.id in own)
            grader.examiner.peers.classmates = lambda: unread
        return self._graders[lab.id]

    @cached_property
    def _sandbox(self) -> Sandbox:
        batch = self._batch
        sandbox = self._resources.enter_context(
            open_sandbox(batch.merge.sandbox_name, batch.secrets)
        )
        if not batch.drawn:
            warm_up(sandbox)
        return sandbox

    @cached_property
    def _pages(self) -> StudentPages:
        return StudentPages(self._batch.labs, self._batch.assignments, self._batch.run)


def _needs_other_sandbox(result: Result) -> bool:
    return any(note.code in ("not_in_wasm", "wasm_stopped") for note in result.notes)


def _stands(result: Result, had: Fingerprint, wanted: Fingerprint) -> bool:
    """Whether it is a score of the same code, on the same cases."""
    parts = ("submission", "bank", "reference", "seed")
    return _is_final(result) and all(getattr(had, part) == getattr(wanted, part) for part in parts)


def warm_up(sandbox: Sandbox) -> None:
    """Compile the templates while the sandbox starts. Forked workers inherit them."""
    language(DEFAULT_LANGUAGE).warm_up(sandbox)
    compile_templates()


def _upgraded(lab: ShownLab, result: Result) -> Result:
    """A result of release 0.2 with what it lacks to be shown, as far as the course has it."""
    if result.title:
        return result
    if lab.bank is None:
        cases = [
            replace(case, rule_broken=case.problem is not None and case.problem.has("rule"))
            for case in result.cases
        ]
        return replace(result, title=lab.column.title, cases=cases)
    return with_pictures(Hooks(lab.bank), Recorder(lab.bank).upgraded(result))


def _is_final(result: Result | None) -> bool:
    """Whether a result stands. Where the judge failed, every run tries again."""
    return result is not None and result.status != "judge_error"
