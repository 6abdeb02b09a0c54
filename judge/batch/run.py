"""Grade a class, or write its reports again: plan, run the workers, and publish."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Protocol

from msgspec import UNSET, Struct
from msgspec.structs import replace

from judge import results
from judge.bank.model import Lab
from judge.batch.class_report import ClassReport
from judge.batch.groups import behaviour_groups
from judge.batch.ledger import LabState, LabWork, Ledger
from judge.batch.matching import match_students
from judge.batch.merging import Merge, fingerprint_of
from judge.batch.output_folder import OutputFolder, Staging
from judge.batch.pages import class_page
from judge.batch.plan import Plan, Planner
from judge.batch.score_changes import score_changes
from judge.batch.worker import Batch, Finished, open_worker, warm_up
from judge.course.folder import Course, find_course
from judge.grading.peers import MOST_TRIED
from judge.grading.runner import DrawnCases
from judge.grading.service import Grader, new_seed
from judge.i18n import _
from judge.intake.download import Download, describe, open_download
from judge.intake.students import Student
from judge.parallel import in_parallel, usable_cores
from judge.reports.wording import heading
from judge.results import Adjustment, ClassRun, MarksGiven
from judge.sandbox.choice import open_sandbox
from judge.sandbox.model import SandboxName
from judge.scores.files import sheet_csv
from judge.scores.sheet import Row, ScoreSheet


class Progress(Protocol):
    """Shows a run while it lasts."""

    def say(self, line: str) -> None: ...
    def track(self, students: Iterable[Finished], total: int) -> Iterable[Finished]: ...


class GradeOptions(Struct, frozen=True, kw_only=True):
    """What to grade, and how: the flags of `labjudge grade`."""

    course: Course
    labs: list[Lab]
    source: Path
    sandbox_name: SandboxName | None
    pattern: str | None = None
    roster: Path | None = None
    groups: Path | None = None
    policy: Path | None = None
    seed: int | None = None
    fresh: bool = False
    jobs: int | None = None


class GradedClass(Struct, frozen=True):
    report: ClassReport
    ran: int
    """How many submissions were run."""
    elsewhere: int
    """How many were kept from earlier downloads."""


def grade_class(folder: OutputFolder, options: GradeOptions, progress: Progress) -> GradedClass:
    course, other_labs = options.course, options.course.other_labs(options.labs)
    folder.require_outside(options.source)
    with ExitStack() as stack:
        download, rostered = _open_class(options, other_labs, stack)
        stack.enter_context(folder.locked())
        before = folder.open_ledger(seed_given=options.seed is not None) or Ledger(
            seed=new_seed() if options.seed is None else options.seed
        )
        ledger, remarks = _with_labs(_with_override_bases(before), options)
        source, pattern = folder.relative(options.source), options.pattern or ""
        ledger = replace(
            ledger,
            course=folder.relative(course.root),
            fresh_starts=ledger.fresh_starts + options.fresh,
            strays=ledger.strays | {source: download.strays},
            patterns=ledger.patterns | {source: pattern},
        )
        merge = Merge(
            labs=options.labs,
            other_labs=other_labs,
            fingerprints={
                lab.id: fingerprint_of(lab, ledger.labs[lab.id].seed, options.sandbox_name)
                for lab in options.labs
            },
            source=source,
            system=download.system,
            rostered=rostered is not None,
            renamed=before.patterns.get(source, pattern) != pattern,
            fresh=options.fresh,
            fresh_starts=ledger.fresh_starts,
        )
        matches = match_students(ledger.people, download, rostered, source, merge.fingerprints)
        plan = Planner(folder, ledger, course, options.policy).grading(merge, matches)
        plan.remarks.extend(remarks)
        for line in filter(None, [heading(course.root, ledger.seed), describe(download)]):
            progress.say(line)
        private = filter(None, (options.roster, options.groups, options.policy))
        marks = (each.path for lab in plan.batch.labs if (each := lab.policy.marks_file))
        secrets = (
            *course.secrets,
            *marks,
            options.source,
            folder.path,
            *download.secrets,
            *private,
        )
        batch = replace(plan.batch, drawn=_draw_cases(plan, secrets), secrets=secrets)
        students = [match.student for match in matches if match.student]
        spread = students[:: max(1, len(students) // MOST_TRIED)]
        plan = replace(plan, batch=replace(batch, classmates=spread))
        folder.begin_grading(before)
        staging = stack.enter_context(folder.staging())
        done = _run_workers(plan, staging, options.jobs, progress)
        ledger, rows = _concluded(ledger, plan, done)
        report = _publish(folder, staging, plan, ledger, rows)
        folder.records.keep_only({w.record for each in ledger.people for w in each.work.values()})
    return GradedClass(report, sum(each.ran for each in done), plan.elsewhere)


def write_reports(
    folder: OutputFolder,
    course_root: Path | None,
    policy: Path | None,
    jobs: int | None,
    progress: Progress,
) -> ClassReport:
    """Write the reports from the stored results. A stopped run's records stay, for it to resume."""
    with folder.locked():
        before = folder.require_results(folder.open_ledger())
        course = graded_course(folder, before, course_root)
        plan = Planner(folder, before, course, policy).reports()
        progress.say(heading(course.root, before.seed))
        with folder.staging() as staging:
            ledger, rows = _concluded(before, plan, _run_workers(plan, staging, jobs, progress))
            changes = ledger.score_changes
            # The class page goes on listing the last regrade, until a score changes again.
            ledger = replace(ledger, score_changes=changes or before.score_changes)
            if ledger.shown_lab_ids()[0] in course.banks():
                ledger = replace(ledger, course=folder.relative(course.root))
            return replace(_publish(folder, staging, plan, ledger, rows), score_changes=changes)


def _open_class(
    options: GradeOptions, other_labs: Sequence[Lab], stack: ExitStack
) -> tuple[Download, list[Student] | None]:
    """The download, and with a roster the students as it names them."""
    labs = [*options.labs, *other_labs]
    if (listed := options.roster or options.groups) is None:
        return open_download(options.source, labs, stack, options.pattern), None
    from judge.gradebook.groups import with_groups
    from judge.gradebook.matching import match
    from judge.gradebook.roster import read_roster

    roster = read_roster(listed)
    if file := options.groups:
        people = with_groups(roster.people, roster.system, read_roster(file), str(file))
        roster = replace(roster, people=people)
    download = open_download(options.source, labs, stack, options.pattern, roster.names_by_id())
    return download, match(roster, download, by_member=bool(options.groups)).students


def graded_course(folder: OutputFolder, ledger: Ledger, given: Path | None) -> Course:
    """The course that was given, or else the one that was graded, from wherever this is run."""
    if given is None and ledger.course and (folder.absolute(ledger.course) / "testcases").is_dir():
        return Course(folder.absolute(ledger.course))
    return find_course(given)


def _with_override_bases(ledger: Ledger) -> Ledger:
    """The ledger with what each override was out of, which release 0.2 did not store."""

    def with_basis(lab: str, work: LabWork) -> LabWork:
        if work.override_basis or not work.score.by_hand:
            return work
        return replace(work, override_basis=ledger.labs[lab].max_score)

    people = [
        replace(person, work={lab: with_basis(lab, work) for lab, work in person.work.items()})
        for person in ledger.people
    ]
    return replace(ledger, people=people)


def _with_labs(ledger: Ledger, options: GradeOptions) -> tuple[Ledger, list[str]]:
    """The ledger with the labs to grade, and a remark on each that the course has lost."""
    seed, banks, remarks, states = options.seed, options.course.banks(), [], {}
    for name, state in ledger.labs.items():
        states[name] = replace(state, shown=name in banks)
        if state.shown and name not in banks:
            message = _("The course has no lab `{name}` now. Its results are kept, but not shown.")
            remarks.append(message.format(name=name))
    for lab in options.labs:
        own = states.get(lab.id, ledger).seed if seed is None else seed
        states[lab.id] = LabState(seed=own, max_score=lab.max_score, title=lab.title, file=lab.file)
    ordered = {name: states[name] for name in (*banks, *states) if name in states}
    seeds = [states[lab.id].seed for lab in options.labs]
    last = ledger.seed if seed is None and ledger.seed in seeds else seeds[0]
    return replace(ledger, seed=last, labs=ordered), remarks


def _draw_cases(plan: Plan, secrets: Sequence[Path]) -> dict[str, DrawnCases]:
    """Draw once for all workers. A lone regrade draws its own, and so starts one sandbox."""
    merge = plan.batch.merge
    if not plan.due or (len(plan.jobs) == 1 and plan.kept):
        return {}
    with open_sandbox(merge.sandbox_name, secrets) as sandbox:
        warm_up(sandbox)
        return {
            lab.id: Grader(lab, sandbox, merge.fingerprints[lab.id].seed).drawn
            for lab in merge.labs
            if lab.id in plan.due
        }


def _run_workers(
    plan: Plan, staging: Staging, cores: int | None, progress: Progress
) -> list[Finished]:
    if not plan.jobs:
        return []
    opener = partial(open_worker, plan.batch, staging)
    with in_parallel(opener, plan.jobs, cores or usable_cores()) as done:
        return [*progress.track(done, len(plan.jobs))]


def _concluded(ledger: Ledger, plan: Plan, done: Sequence[Finished]) -> tuple[Ledger, list[Row]]:
    """The ledger as this run leaves it, and the rows of its score sheet."""
    shown = sorted([*plan.kept, *done], key=lambda each: each.person.id)
    after = {person.id: person for person in (*plan.not_shown, *(each.person for each in shown))}
    labs = ledger.shown_lab_ids()
    people = [person for _id, person in sorted(after.items()) if person.takes_part(person.work)]
    sources = {work.source for person in people for work in person.work.values()}
    sources.add(plan.batch.merge.source)
    rubrics = {lab.id: lab.column.rubric for lab in plan.batch.labs}
    ledger = replace(
        ledger,
        labs={
            name: replace(state, rubric=rubrics.get(name, state.rubric))
            for name, state in ledger.labs.items()
        },
        people=people,
        strays={
            source: each for source, each in ledger.strays.items() if source in sources and each
        },
        patterns={source: each for source, each in ledger.patterns.items() if source in sources},
        policies=[*plan.policy_files],
        assignments=plan.batch.assignments,
        score_changes=[c for was in plan.before for c in score_changes(was, after[was.id], labs)],
    )
    return ledger, [each.row for each in shown]


def _publish(
    folder: OutputFolder, staging: Staging, plan: Plan, ledger: Ledger, rows: list[Row]
) -> ClassReport:
    """Write the class's files beside the new pages, and then move them all into place."""
    report = ClassReport(
        course=folder.absolute(ledger.course or ".").name,
        sheet=ScoreSheet(
            [lab.column for lab in plan.batch.labs], rows, declared=ledger.assignments
        ),
        run=_class_run(plan.batch.run, ledger, rows),
        score_changes=ledger.score_changes,
        remarks=plan.remarks,
        policies=[*map(folder.absolute, ledger.policies)],
        groups={
            lab.id: behaviour_groups(lab.id, rows, ledger, folder.records)
            for lab in plan.batch.labs
        },
    )
    staging.write_class(
        results=results.document(report.run, _encoded_results(plan.batch, ledger, rows)),
        scores=sheet_csv(report.sheet),
        class_page=class_page(report).encode(errors="replace"),
    )
    folder.publish(staging, ledger, {row.page for row in rows}, plan.policy_files)
    return report


def _class_run(run: ClassRun, ledger: Ledger, rows: Sequence[Row]) -> ClassRun:
    strays = {(s.file, s.reason.code): s for each in ledger.strays.values() for s in each}
    adjustments = [
        Adjustment(row.student, lab, score.adjusted.raw, score.adjusted.final, score.adjusted.why)
        for row in rows
        for lab, score in row.scores.items()
        if score.adjusted.why
    ]
    ungraded = [*strays.values(), *(each for row in rows for each in row.ungraded)]
    works = (work for person in ledger.people for work in person.work.values())
    run = run.including(work.fingerprint.sandbox_name for work in works if work.fingerprint)
    marks = [
        MarksGiven(row.student, lab, each.marks.points, each.marks.comment, row.grade_of([lab]))
        for row in rows
        for lab, each in row.scores.items()
        if each.criteria
    ]
    return replace(run, ungraded=ungraded, adjustments=adjustments, marks=marks or UNSET)


def _encoded_results(batch: Batch, ledger: Ledger, rows: Sequence[Row]) -> Iterator[bytes]:
    """The lines of results.json, read from the records one at a time."""
    people = {person.id: person for person in ledger.people}
    for row in rows:
        for lab in batch.labs:
            work = people[row.student].work_in(lab.id)
            is_lost = any(note in lab.lost.notes for note in row.scores[lab.id].result.notes)
            if work.fingerprint and not is_lost:
                yield batch.records.encoded(work.record, row.student)
            else:
                result = lab.lost if is_lost else lab.missing
                yield results.encode(replace(result, student=row.student))
