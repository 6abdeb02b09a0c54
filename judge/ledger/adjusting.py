"""Bring a lab's policy to bear on the class, or say why it cannot be."""

from collections.abc import Mapping, Sequence
from datetime import tzinfo
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.ledger.model import Filing, Person
from judge.policy import Adjusted, Extension, NeedsTime, Override, Receipt, Rules, adjust
from judge.reports.wording import points


class Terms(Struct, frozen=True, kw_only=True):
    """One lab's policy. Until it is `addressed`, students are named as the file types them."""

    rules: Rules = Rules()
    zone: tzinfo | None = None
    """In which a course system's time is read, if it states none."""
    extensions: dict[str, Extension] = {}
    overrides: dict[str, Override] = {}
    places: dict[tuple[str, str], str] = {}
    """The file and line of each key, with a student or an empty one."""


def addressed(
    policy: Mapping[str, Terms], labs: Sequence[Lab], people: Sequence[Person]
) -> tuple[dict[str, Terms], list[str]]:
    """Each lab's terms with students under their own ids, and a remark on each name of nobody."""
    index = _index(people) if policy else []
    by_lab, remarks = {}, []
    for lab in labs:
        terms = policy.get(lab.id, Terms())
        places, ids = dict(terms.places), {}
        taken = set()
        for (kind, typed), place in terms.places.items():
            if kind in ("extensions", "overrides") and typed in getattr(terms, kind):
                student = _find(index, typed, place)
                if student is None:
                    message = _("{place}: no student has the id `{id}`, so this did nothing.")
                    remarks.append(message.format(place=place, id=typed))
                elif (kind, student) in taken:
                    message = _("{place}: {id} is already named above. Remove one of the two.")
                    raise UsageError(message.format(place=place, id=student))
                else:
                    taken.add((kind, student))
                    ids[typed], places[kind, student] = student, place
        for typed, override in terms.overrides.items():
            if override.score > lab.max_score:
                message = _("{place}: `{lab}` is out of {most}. Write a score of at most that.")
                place, most = terms.places["overrides", typed], points(lab.max_score)
                raise UsageError(message.format(place=place, lab=lab.id, most=most))
        by_lab[lab.id] = replace(
            terms,
            extensions={ids[key]: each for key, each in terms.extensions.items() if key in ids},
            overrides={ids[key]: each for key, each in terms.overrides.items() if key in ids},
            places=places,
        )
    return by_lab, remarks


def final_score(terms: Terms, student: str, filing: Filing, raw: float | None) -> Adjusted:
    receipt = filing.receipt if filing.basis else Receipt()
    if receipt.time and receipt.time.tzinfo is None:
        receipt = replace(receipt, time=receipt.time.replace(tzinfo=terms.zone))
    extension, override = terms.extensions.get(student), terms.overrides.get(student)
    return adjust(raw, terms.rules, receipt, extension, override)


def lacks_receipt(terms: Terms, student: str, filing: Filing) -> bool:
    return _can_lose(terms, student) and bool(filing.basis) and filing.receipt == Receipt()


def require_applicable(terms: Terms, person: Person, filing: Filing) -> None:
    """It needs no score, so it is asked before anything runs."""
    try:
        final_score(terms, person.id, filing, None)
    except NeedsTime as lack:
        _refuse_timed(terms, person.id, filing.system.title(), lack.rule)
    if not _can_lose(terms, person.id):
        return
    if filing.receipt.time and filing.receipt.late is None and not terms.rules.deadline:
        message = _(
            "{place}: this lab has a late penalty and no `deadline`. Add one, or `late: none`."
        )
        raise UsageError(message.format(place=terms.places["lab", ""]))
    if filing.receipt == Receipt() and any(note.code == "unread_time" for note in person.notes):
        message = _(
            "{place}: the roster's time for {id} could not be read, and this lab's penalty needs "
            "it. Give the worksheet as Moodle wrote it, in English or Thai."
        )
        raise UsageError(message.format(place=terms.places["lab", ""], id=person.id))


def _can_lose(terms: Terms, student: str) -> bool:
    exempt = student in terms.overrides or terms.extensions.get(student) == Extension()
    return bool(terms.rules.flat_percent or terms.rules.percent_each) and not exempt


def _refuse_timed(terms: Terms, student: str, system: str, rule: str) -> NoReturn:
    key, cure = {
        "percent_each": (("late", ""), _("Use a flat penalty, as in `late: {flat: 20%}`.")),
        "grace": (("grace", ""), _("Remove it, or write `grace: 0` under this lab.")),
        "extension": (("extensions", student), _("Write `excused` to waive the penalty.")),
    }[rule]
    message = _(
        "{place}: this rule needs the time of each submission, and a {system} download says only "
        "whether it was late."
    )
    raise UsageError(f"{message.format(place=terms.places[key], system=system)} {cure}")


def _index(people: Sequence[Person]) -> list[dict[str, set[str]]]:
    """Ways to find a student, the surest first."""
    exact: dict[str, set[str]] = {}
    loose: dict[str, set[str]] = {}
    for person in people:
        exact[person.id] = {person.id}
        for name in (person.id, *person.aliases):
            loose.setdefault(name.casefold(), set()).add(person.id)
    return [exact, loose]


def _find(index: list[dict[str, set[str]]], typed: str, place: str) -> str | None:
    exact, loose = index
    found = sorted(exact.get(typed) or loose.get(typed.strip().casefold()) or set())
    if len(found) > 1:
        message = _("{place}: `{id}` could be any of {people}. Write one of those ids.")
        raise UsageError(message.format(place=place, id=typed, people=", ".join(found[:5])))
    return found[0] if found else None
