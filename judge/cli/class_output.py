"""What `grade` and `report` share: carry out a plan, and put its outputs in place."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge import results
from judge.cli.class_plan import Plan
from judge.cli.class_worker import ClassWork, Done
from judge.cli.console import with_progress
from judge.ledger.edition import Edition, lost, missing
from judge.ledger.model import Filing, Ledger
from judge.ledger.moves import moves_of
from judge.ledger.roll import Seat
from judge.ledger.store import path_to, write_ledger
from judge.parallel import in_parallel, usable_cores
from judge.reports import folder
from judge.reports.overview import ClassReport, Row
from judge.reports.pages import class_page
from judge.reports.scores import write_scores
from judge.results import Adjustment, ClassRun
from judge.sandbox.interrupts import uninterrupted


class Outcome(Struct, frozen=True):
    out: Path
    ledger: Ledger
    report: ClassReport


def work_through(
    work: ClassWork, items: Sequence[tuple[Seat, str]], jobs: int | None, label: str
) -> list[Done]:
    if not items:
        return []
    sys.stdout.flush()
    with in_parallel(work.open, items, jobs or usable_cores()) as done:
        return [*with_progress(done, len(items), label)]


def concluded(ledger: Ledger, plan: Plan, done: Sequence[Done]) -> tuple[Ledger, list[Row]]:
    """The ledger as this run leaves it, and the rows of its reports."""
    shown = sorted([*plan.kept, *done], key=lambda each: each.person.id)
    after = {person.id: person for person in (*plan.aside, *(each.person for each in shown))}
    labs = ledger.shown_labs()
    moves = [move for was in plan.before for move in moves_of(was, after[was.id], labs)]
    people = [
        person
        for _id, person in sorted(after.items())
        if any(filing.source is not None for filing in person.filings.values())
    ]
    sources = {filing.source for person in people for filing in person.filings.values()}
    sources.add(plan.work.round.source)
    strays = {source: each for source, each in ledger.strays.items() if source in sources and each}
    patterns = {source: each for source, each in ledger.patterns.items() if source in sources}
    ledger = replace(ledger, people=people, strays=strays, patterns=patterns, moves=moves)
    return replace(ledger, policies=[*plan.policies.files]), [each.row for each in shown]


def publish(out: Path, work: ClassWork, plan: Plan, ledger: Ledger, rows: list[Row]) -> Outcome:
    """Write the class's files beside the new pages, and then move them all into place."""
    edition, staging = work.edition, work.staging
    report = ClassReport(
        course=path_to(out, ledger.course or ".").name,
        labs=edition.labs,
        rows=rows,
        run=_class_run(work.run, ledger, rows),
        moves=ledger.moves,
        remarks=plan.remarks,
        policies=[path_to(out, name) for name in ledger.policies],
    )
    with (staging / folder.RESULTS).open("wb") as file:
        file.writelines(results.document(report.run, _encoded(edition, ledger, rows)))
    write_scores(staging / folder.SCORES, edition.labs, rows)
    (staging / folder.INDEX).write_bytes(class_page(report).encode(errors="replace"))
    with uninterrupted():
        folder.move_in(staging, out, {row.page for row in rows})
        plan.policies.keep_copies(out)
        write_ledger(out, ledger)
    if work.round.labs:  # `report` leaves a stopped run's records for it to resume from.
        edition.records.keep_only({f.record for p in ledger.people for f in p.filings.values()})
    return Outcome(out, ledger, report)


def _class_run(run: ClassRun, ledger: Ledger, rows: Sequence[Row]) -> ClassRun:
    strays = {(s.file, s.reason.code): s for each in ledger.strays.values() for s in each}
    adjustments = [
        Adjustment(row.student, lab, score.raw, score.final, score.why)
        for row in rows
        for lab, score in row.adjusted.items()
        if score.why
    ]
    ungraded = [*strays.values(), *(each for row in rows for each in row.ungraded)]
    return replace(run, ungraded=ungraded, adjustments=adjustments)


def _encoded(edition: Edition, ledger: Ledger, rows: Sequence[Row]) -> Iterator[bytes]:
    people = {person.id: person for person in ledger.people}
    for row in rows:
        for lab in edition.labs:
            filing = people[row.student].filings.get(lab.id, Filing())
            is_lost = any(note.code == "record_lost" for note in row.marks[lab.id].notes)
            if filing.basis and not is_lost:
                yield edition.records.encoded(filing.record, row.student)
            else:
                result = lost(lab) if is_lost else missing(lab)
                yield results.encode(replace(result, student=row.student))
