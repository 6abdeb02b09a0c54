"""Everyone's final scores, as the last run left them in an output folder."""

from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import _
from judge.ledger.earlier import read_earlier
from judge.ledger.edition import Edition, kept_labs
from judge.ledger.model import Filing, Ledger
from judge.ledger.records import Records
from judge.ledger.store import read_ledger, records_of
from judge.policy import Adjusted
from judge.reports.folder import STUDENTS, page_names
from judge.reports.scores import Cell, score_cells
from judge.sandbox.janitor import temporary_folder


class Standing(Struct, frozen=True):
    id: str
    name: str
    aliases: tuple[str, ...]
    system: str
    page: Path
    scores: dict[str, Adjusted]
    max_scores: dict[str, float]
    folder: str
    """Their folder in a Moodle download. Each assignment has its own, so prefer `folders`."""
    folders: dict[str, str]
    handed_in: frozenset[str]
    """The labs for which they handed something in."""


def read_standings(out: Path) -> list[Standing]:
    ledger = require_results(out, read_ledger(out) or read_earlier(out))
    people = [*ledger.shown_people()]
    most = {lab: ledger.labs[lab].max_score for lab in ledger.shown_labs()}
    standings = []
    for person, page in zip(people, page_names(each.id for each in people), strict=True):
        filings = {lab: person.filings.get(lab, Filing()) for lab in most}
        systems = [system for system, _id in person.handles if system != "plain"]
        folders = {lab: filing.folder for lab, filing in filings.items() if filing.folder}
        standings.append(
            Standing(
                id=person.id,
                name=person.name,
                aliases=person.aliases,
                system=systems[-1] if systems else "plain",
                page=out / STUDENTS / page,
                scores={lab: filing.score for lab, filing in filings.items()},
                max_scores=most,
                folder=next(reversed(folders.values()), ""),
                folders=folders,
                handed_in=frozenset(lab for lab, filing in filings.items() if filing.basis),
            )
        )
    return standings


def read_cells(out: Path) -> list[list[Cell]]:
    """Those of scores.csv, with numbers as numbers. It needs no course."""
    with ExitStack() as stack:
        ledger, records = read_ledger(out), records_of(out)
        if ledger is None:
            records = Records(stack.enter_context(temporary_folder()))
            ledger = read_earlier(out, records)
        ledger = require_results(out, ledger)
        labs = kept_labs(ledger, ledger.shown_labs(), records, [], out)
        edition = Edition(labs, {lab.id: ledger.labs[lab.id].seed for lab in labs}, records, {})
        rows = [
            edition.row(person, "", edition.completed(edition.stored(person)))
            for person in ledger.shown_people()
        ]
    return score_cells(labs, rows)


def require_results(out: Path, ledger: Ledger | None) -> Ledger:
    if ledger is None or not ledger.shown_labs():
        message = _("{folder} has no results. Run `labjudge grade` first, or give its --out.")
        raise UsageError(message.format(folder=out))
    return ledger
