"""Plan a run: whose results or page must be made anew, and whether the policy can be applied."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.batch.ledger import Ledger, StoredPerson
from judge.batch.marks import class_marks
from judge.batch.matching import StudentMatch
from judge.batch.merging import NO_FILES, Merge, StudentFiles
from judge.batch.output_folder import OutputFolder, page_names
from judge.batch.policies import (
    Policies,
    assignments_in,
    open_policies,
    require_applicable,
    with_student_ids,
)
from judge.batch.shown_labs import ShownLab, graded_lab, kept_lab, with_pages
from judge.batch.worker import Batch, Finished, Job
from judge.course.fingerprint import (
    bank_fingerprint,
    digest,
    lab_fingerprint,
    package_fingerprint,
    reference_fingerprint,
)
from judge.course.folder import Course
from judge.course.lab_files import read_statement
from judge.errors import UsageError
from judge.i18n import _, language
from judge.policy import Assignment
from judge.results import ClassRun
from judge.scores.sheet import LabColumn

_WRITES_PAGES = ("reports", "locale", "batch/pages.py", "scores/sheet.py")


class Plan(Struct, frozen=True):
    """What one run has to do, and what it can leave as it is."""

    batch: Batch
    policy_files: dict[str, bytes]
    remarks: list[str]
    before: list[StoredPerson]
    """Everyone as the last run left them, under the ids that they have now."""
    jobs: list[Job] = []
    kept: list[Finished] = []
    """Those whose results and page stand as they are."""
    not_shown: list[StoredPerson] = []
    """Those who have no place in the labs that are shown."""
    due: set[str] = set()
    """The labs in which something may have to be run."""
    elsewhere: int = 0
    """How many submissions to the chosen labs are kept though this download lacks them."""


class Planner(Struct, frozen=True):
    """Plans a run on one output folder. `policy` is the file that was given, if one was."""

    folder: OutputFolder
    ledger: Ledger
    course: Course
    policy: Path | None

    def grading(self, merge: Merge, matches: list[StudentMatch]) -> Plan:
        before = [match.person for match in matches]
        matches = self._with_assigned_files(merge, matches)
        if not self.ledger.people:  # With nothing to compare, only the workers read the files.
            plan = self._empty_plan(merge, before, before)
            _check_unread(plan.batch, matches)
            plan.jobs.extend(zip(matches, page_names(each.id for each in before), strict=True))
            plan.due.update(merge.fingerprints)
            return plan
        files = {m.person.id: merge.read(m.student)[1] for m in matches if m.student}
        merge = merge.with_replaced(matches, files)
        people = [merge.merged(match, files.get(match.person.id, NO_FILES)) for match in matches]
        plan = self._empty_plan(merge, before, people)
        in_download = {match.person.id: match for match in matches if match.student}
        for person, page in _shown_people(plan, people):
            self._add(plan, person, page, in_download.get(person.id))
        elsewhere = sum(
            lab not in files.get(person.id, NO_FILES).digests
            for person in people
            for lab in merge.fingerprints
            if person.work[lab].fingerprint
        )
        return replace(plan, elsewhere=elsewhere)

    def reports(self) -> Plan:
        people = self.ledger.people
        plan = self._empty_plan(Merge(other_labs=self.course.other_labs([])), people, people)
        plan.jobs.extend((StudentMatch(each), page) for each, page in _shown_people(plan, people))
        return plan

    def _policies(self) -> Policies:
        ledger, course = self.ledger, self.course
        known = [*dict.fromkeys([*course.banks(), *ledger.labs])]
        return open_policies(self.folder, self.policy, ledger.policies, course.root, known)

    def _with_assigned_files(self, merge: Merge, matches: list[StudentMatch]) -> list[StudentMatch]:
        """The matches, each with the files that the policy assigns to a lab."""
        policies = {lab: each for lab, each in self._policies().by_lab.items() if each.files}
        labs = [LabColumn.of(lab) for lab in (*merge.labs, *merge.other_labs) if lab.id in policies]
        by_lab, _remarks = with_student_ids(policies, labs, [match.person for match in matches])
        assigned: dict[str, dict[str, str]] = {}
        for lab, policy in by_lab.items():
            for student, file in policy.files.items():
                assigned.setdefault(student, {})[lab] = file
        return [
            replace(match, student=replace(match.student, assigned=assigned[match.person.id]))
            if match.student and match.person.id in assigned
            else match
            for match in matches
        ]

    def _empty_plan(
        self, merge: Merge, before: list[StoredPerson], people: Sequence[StoredPerson]
    ) -> Plan:
        ledger, policies = self.ledger, self._policies()
        labs, changed = self._shown_labs(merge)
        assignments = assignments_in(policies.by_lab)
        changed += _unfinished(assignments, ledger.shown_lab_ids())
        by_lab, nobodies = with_student_ids(policies.by_lab, [lab.column for lab in labs], people)
        for lab in labs:
            policy, rubric = by_lab[lab.id], lab.column.rubric
            marks, doubts = class_marks(lab.id, rubric, policy, people, self.folder.path)
            by_lab[lab.id] = replace(policy, marks=marks)
            nobodies += doubts
        run = ClassRun(
            seed=ledger.seed,
            seeds={lab.id: lab.seed for lab in labs if lab.seed != ledger.seed},
        ).including(_sandboxes(people, labs, merge))
        banks = [lab.bank and (lab_fingerprint(lab.bank), read_statement(lab.bank)) for lab in labs]
        columns = [lab.column for lab in labs]
        batch = Batch(
            labs=[replace(lab, policy=by_lab[lab.id]) for lab in labs],
            merge=merge,
            records=self.folder.records,
            run=run,
            language=language(),
            assignments=assignments,
            pages_digest=digest(
                language(), package_fingerprint(_WRITES_PAGES), banks, columns, assignments, run
            ),
        )
        return Plan(batch, policies.files, [*changed, *policies.remarks, *nobodies], before)

    def _shown_labs(self, merge: Merge) -> tuple[list[ShownLab], list[str]]:
        """The labs of the reports, and a remark on each whose bank does not match its results."""
        banks = {lab.id: lab for lab in (*merge.labs, *merge.other_labs)}
        labs, remarks = [], []
        for name in self.ledger.shown_lab_ids():
            if name in merge.fingerprints:
                labs.append(graded_lab(banks[name], self.ledger.labs[name].seed))
                continue
            labs.append(kept_lab(name, self.ledger, self.folder.records, banks.get(name)))
            if name not in banks:
                message = _("{folder} has no readable bank for `{name}`, so its pages say less.")
                remarks.append(message.format(folder=self.course.root, name=name))
            elif _has_changed(banks[name], self.ledger.people):
                message = _(
                    "`{name}` has changed since it was graded. Grade it to bring it up to date."
                )
                remarks.append(message.format(name=name))
        return labs, remarks

    def _add(self, plan: Plan, person: StoredPerson, page: str, match: StudentMatch | None) -> None:
        """Make the person a job, unless their results and their page both stand."""
        batch = plan.batch
        stored = {lab.id: lab.stored_result(person, batch.records) for lab in batch.labs}
        if due := {lab for lab in stored if batch.is_due(lab, person.work_in(lab), stored[lab])}:
            plan.due.update(due)
            plan.jobs.append((match or StudentMatch(person), page))
            return
        done = batch.scored(
            person, page, {lab.id: stored[lab.id] or lab.lost for lab in batch.labs}
        )
        if person.page_digest == batch.page_digest(done, self.folder.read_page(page)):
            plan.kept.append(done)
        else:
            plan.jobs.append((StudentMatch(done.person), page))


def _unfinished(assignments: Sequence[Assignment], graded: Sequence[str]) -> Iterator[str]:
    """A remark on each assignment of which only some labs are graded."""
    for each in assignments:
        if 0 < len(left := [lab for lab in each.labs if lab not in graded]) < len(each.labs):
            message = _("`{name}` has no total until these labs are graded too: {labs}.")
            yield message.format(name=each.id, labs=", ".join(left))


def _shown_people(plan: Plan, people: Sequence[StoredPerson]) -> list[tuple[StoredPerson, str]]:
    """Those who are shown, each with their page. The others go to `plan.not_shown`."""
    shown = [lab.id for lab in plan.batch.labs]
    for person in people:
        _check_policy(plan.batch, person)
    plan.not_shown.extend(person for person in people if not person.takes_part(shown))
    return with_pages(people, plan.batch.labs)


def _check_policy(batch: Batch, person: StoredPerson) -> None:
    for lab in batch.labs:
        if (work := person.work_in(lab.id)).fingerprint:
            require_applicable(lab.policy, person, work)


def _check_unread(batch: Batch, matches: Sequence[StudentMatch]) -> None:
    """Check the policy, reading a student's files only if it fails for a lab they might have."""
    merge = batch.merge
    everything = StudentFiles(dict.fromkeys(merge.fingerprints, "any"))
    for match in matches if any(lab.policy.places for lab in batch.labs) else ():
        try:
            _check_policy(batch, merge.merged(match, everything))
        except UsageError:
            assert match.student is not None
            _check_policy(batch, merge.merged(match, merge.read(match.student)[1]))


def _sandboxes(
    people: Iterable[StoredPerson], labs: Sequence[ShownLab], merge: Merge
) -> set[str | None]:
    """That of this run, and those of the results that it leaves as they are."""
    kept = [
        graded
        for person in people
        for lab in labs
        if (graded := person.work_in(lab.id).fingerprint)
        and not (lab.id in merge.fingerprints and graded.submission)
    ]
    return {each.sandbox_name for each in (*merge.fingerprints.values(), *kept)}


def _has_changed(lab: Lab, people: Iterable[StoredPerson]) -> bool:
    fingerprints = (person.work_in(lab.id).fingerprint for person in people)
    graded = next((each for each in fingerprints if each and each.bank), None)
    if graded is None:
        return False
    return (graded.bank, graded.reference) != (bank_fingerprint(lab), reference_fingerprint(lab))
