"""Before anything runs: whose results or page must be made anew, and can the policy be applied."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cli.class_worker import ClassWork, Done
from judge.course.fingerprint import digest, lab_fingerprint, package_fingerprint
from judge.course.folder import Course
from judge.course.lab_files import read_statement
from judge.errors import UsageError
from judge.i18n import language
from judge.ledger.adjusting import addressed, require_applicable
from judge.ledger.edition import Edition
from judge.ledger.model import Filing, Ledger, Person, takes_part
from judge.ledger.opening import all_confined, shown_labs
from judge.ledger.policies import Policies, open_policies
from judge.ledger.replacing import replaced_by
from judge.ledger.roll import Seat
from judge.ledger.round import Handed, Round
from judge.ledger.store import records_of
from judge.reports.folder import STUDENTS, page_names, read_page
from judge.results import ClassRun


class Plan(Struct, frozen=True):
    work: ClassWork
    policies: Policies
    remarks: list[str]
    before: list[Person]
    """Everyone as the last run left them, under the ids that they have now."""
    items: list[tuple[Seat, str]] = []
    """For the workers, each with its page."""
    kept: list[Done] = []
    """Those whose results and page stand as they are."""
    aside: list[Person] = []
    """Those who have no place in the labs that are shown."""
    due: set[str] = set()
    """The labs in which something may have to be run."""
    elsewhere: int = 0
    """How many submissions to the chosen labs are kept though this download lacks them."""


def plan_grading(
    out: Path, ledger: Ledger, course: Course, this: Round, seats: list[Seat], policy: Path | None
) -> Plan:
    before = [seat.person for seat in seats]
    if not ledger.people:  # There is nothing to compare with, so only the workers read the files.
        plan = _blank(out, ledger, course, this, before, before, policy)
        _check_unread(plan.work, seats)
        plan.items.extend(zip(seats, page_names(person.id for person in before), strict=True))
        plan.due.update(this.bases)
        return plan
    handed = {seat.person.id: this.read(seat.student)[1] for seat in seats if seat.student}
    this = replace(this, replaced=replaced_by(this, seats, handed))
    people = [this.receive(seat, handed.get(seat.person.id, Handed())) for seat in seats]
    plan = _blank(out, ledger, course, this, before, people, policy)
    seat_of = {seat.person.id: seat for seat in seats if seat.student}
    for person, page in _placed(plan, people):
        _sort(plan, out, person, page, seat_of.get(person.id))
    elsewhere = sum(
        person.filings[lab].basis is not None and lab not in handed.get(person.id, Handed()).digests
        for person in people
        for lab in this.bases
    )
    return replace(plan, elsewhere=elsewhere)


def plan_reports(out: Path, ledger: Ledger, course: Course, policy: Path | None) -> Plan:
    this = Round(other_labs=course.other_labs([]))
    plan = _blank(out, ledger, course, this, ledger.people, ledger.people, policy)
    plan.items.extend((Seat(person), page) for person, page in _placed(plan, ledger.people))
    return plan


def _blank(
    out: Path,
    ledger: Ledger,
    course: Course,
    this: Round,
    before: list[Person],
    people: Sequence[Person],
    policy: Path | None,
) -> Plan:
    labs, changed = shown_labs(out, ledger, course.root, this.labs, this.other_labs)
    known = [*dict.fromkeys([*course.banks(), *ledger.labs])]
    policies = open_policies(out, policy, ledger.policies, course.root, known)
    terms, nobodies = addressed(policies.terms, labs, people)
    seeds = {lab.id: ledger.labs[lab.id].seed for lab in labs}
    confined = all(basis.sandbox for basis in this.bases.values())
    run = ClassRun(
        seed=ledger.seed,
        sandbox=confined and all_confined(people, seeds, this.bases),
        seeds={lab: seed for lab, seed in seeds.items() if seed != ledger.seed},
    )
    material = [(lab_fingerprint(lab), read_statement(lab)) for lab in labs]
    work = ClassWork(
        edition=Edition(labs, seeds, records_of(out), terms),
        run=run,
        look=digest(language(), package_fingerprint(("reports", "locale")), material, run),
        language=language(),
        round=this,
    )
    return Plan(work, policies, [*changed, *policies.remarks, *nobodies], before)


def _placed(plan: Plan, people: Sequence[Person]) -> list[tuple[Person, str]]:
    """Those who are shown, each with their page. The others are put aside."""
    shown, placed = [*plan.work.edition.seeds], list[Person]()
    for person in people:
        _check_policy(plan.work, person)
        (placed if takes_part(person, shown) else plan.aside).append(person)
    return [*zip(placed, page_names(person.id for person in placed), strict=True)]


def _sort(plan: Plan, out: Path, person: Person, page: str, seat: Seat | None) -> None:
    work, edition = plan.work, plan.work.edition
    stored = edition.stored(person)
    due = {
        lab
        for lab, result in stored.items()
        if work.is_due(lab, person.filings.get(lab, Filing()), result)
    }
    if due:
        plan.due.update(due)
        plan.items.append((seat or Seat(person), page))
        return
    results = edition.completed(stored)
    person = edition.settled(person, results)
    row = edition.row(person, page, results)
    if person.stamp == work.stamp(person, row, read_page(out / STUDENTS / page)):
        plan.kept.append(Done(person, row))
    else:
        plan.items.append((Seat(person), page))


def _check_policy(work: ClassWork, person: Person) -> None:
    for lab, filing in person.filings.items():
        if filing.basis and lab in work.edition.terms:
            require_applicable(work.edition.terms[lab], person, filing)


def _check_unread(work: ClassWork, seats: Sequence[Seat]) -> None:
    """A student's files are read only if a rule would be refused for a lab that they may have."""
    this = work.round
    everything = Handed(dict.fromkeys(this.bases, "any"))
    for seat in seats if any(terms.places for terms in work.edition.terms.values()) else ():
        try:
            _check_policy(work, this.receive(seat, everything))
        except UsageError:
            assert seat.student is not None
            _check_policy(work, this.receive(seat, this.read(seat.student)[1]))
