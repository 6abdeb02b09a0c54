"""Open an output folder's ledger, and bring its labs into line with the course."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.bank.model import Lab
from judge.course.fingerprint import bank_fingerprint, reference_fingerprint
from judge.course.folder import Course
from judge.errors import UsageError
from judge.grading.service import new_seed
from judge.i18n import _
from judge.ledger.earlier import read_earlier
from judge.ledger.edition import kept_labs
from judge.ledger.model import LabState, Ledger, Person
from judge.ledger.store import path_from, read_ledger, records_of, write_ledger


def open_ledger(out: Path, seed: int | None = None) -> Ledger:
    """An empty one if the folder has no results. The caller holds the folder's lock."""
    if ledger := read_ledger(out):
        return ledger
    try:
        ledger = read_earlier(out, records_of(out))
    except UsageError:
        if seed is None:
            raise
    if ledger:
        write_ledger(out, ledger)
    return ledger or Ledger(seed=new_seed() if seed is None else seed)


def begin(out: Path, ledger: Ledger) -> None:
    """Make room for records. A first run notes its seed, without which it could not resume."""
    records_of(out).folder.mkdir(parents=True, exist_ok=True)
    if not ledger.labs:
        write_ledger(out, ledger)


def with_labs(
    out: Path, ledger: Ledger, course: Course, labs: Sequence[Lab], seed: int | None
) -> tuple[Ledger, list[str]]:
    """With the labs that are about to be graded, and a remark on each that the course has lost."""
    banks, remarks, states = course.banks(), [], {}
    for name, state in ledger.labs.items():
        states[name] = replace(state, shown=name in banks)
        if state.shown and name not in banks:
            message = _("The course has no lab `{name}` now. Its results are kept, but not shown.")
            remarks.append(message.format(name=name))
    for lab in labs:
        own = states.get(lab.id, ledger).seed if seed is None else seed
        states[lab.id] = LabState(seed=own, max_score=lab.max_score, title=lab.title, file=lab.file)
    ordered = {name: states[name] for name in (*banks, *states) if name in states}
    seeds = [states[lab.id].seed for lab in labs]
    last = ledger.seed if seed is None and ledger.seed in seeds else seeds[0]
    return replace(ledger, seed=last, course=path_from(out, course.root), labs=ordered), remarks


def shown_labs(
    out: Path, ledger: Ledger, course: Path, graded: Sequence[Lab], others: Sequence[Lab]
) -> tuple[list[Lab], list[str]]:
    """Those of the reports, and a remark on each of `others` that its results do not match."""
    labs = {lab.id: lab for lab in graded}
    names = [name for name in ledger.shown_labs() if name not in labs]
    labs |= {lab.id: lab for lab in kept_labs(ledger, names, records_of(out), others, course)}
    banks, remarks = {lab.id: lab for lab in others}, []
    for name in names:
        if name not in banks:
            message = _("{folder} has no readable bank for `{name}`, so its pages say less.")
            remarks.append(message.format(folder=course, name=name))
        elif _has_changed(banks[name], ledger.people):
            message = _(
                "`{name}` has changed since it was graded. Grade it to bring it up to date."
            )
            remarks.append(message.format(name=name))
    return [labs[name] for name in ledger.shown_labs()], remarks


def all_confined(people: Iterable[Person], shown: Collection[str], graded: Collection[str]) -> bool:
    """Whether every result that this run leaves as it is came from the sandbox."""
    return all(
        filing.basis.sandbox
        for person in people
        for lab, filing in person.filings.items()
        if filing.basis and lab in shown and not (lab in graded and filing.basis.submission)
    )


def _has_changed(lab: Lab, people: Iterable[Person]) -> bool:
    bases = (person.filings[lab.id].basis for person in people if lab.id in person.filings)
    basis = next((each for each in bases if each and each.bank), None)
    if basis is None:
        return False
    return (basis.bank, basis.reference) != (bank_fingerprint(lab), reference_fingerprint(lab))
