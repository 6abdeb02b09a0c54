"""Recognise a download's students among the people whom the ledger already has."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.gradebook.spelling import are_strangers
from judge.i18n import _
from judge.intake.download import Download
from judge.intake.students import Student
from judge.ledger.model import Filing, Person


class Seat(Struct, frozen=True):
    person: Person
    student: Student | None = None
    """None if they are in neither this download nor its roster."""
    disowned: bool = False
    """An id that was theirs in a download is now somebody else's."""


def call_roll(
    people: Sequence[Person], download: Download, matched: Sequence[Student] | None
) -> list[Seat]:
    """Everybody, old and new, in order of id. `matched` are the students that a roster made."""
    students = download.students if matched is None else matched
    unclaimed = {person.id: person for person in people}
    present = {student.id for student in students}
    handles = _handles(download, students)
    known_as = _known_as(people, download.system)
    seats = {}
    for student, handle in zip(students, handles, strict=True):
        other = known_as.get(handle or "")
        if other not in unclaimed or (other in present and other != student.id):
            other = None
        if matched is None:
            ids = [other or student.id]
        else:
            # Their row from before there was a roster, under an id that it knows as theirs.
            aliased = [a for a in student.aliases if a in unclaimed and a not in present]
            ids = [student.id, *filter(None, [other]), *aliased]
        earlier = [unclaimed.pop(each) for each in dict.fromkeys(ids) if each in unclaimed]
        if earlier and matched is None and download.system == "moodle":
            _require_same(earlier[0], student)
        person = _merged(earlier) if earlier else Person(id=student.id)
        person = _described(person, student, rostered=matched is not None)
        if handle is not None:
            latest = (download.system, handle)
            person = replace(person, handles=(*(h for h in person.handles if h != latest), latest))
        own_notes = tuple(note for note in student.notes if note.type.topic != "unmatched")
        seats[person.id] = Seat(person, replace(student, notes=own_notes))
    seats |= {name: Seat(person) for name, person in unclaimed.items()}
    claimed = {seat.person.handles[-1] for seat in seats.values() if _has_files(seat)}
    return [_disowned(seats[name], claimed) for name in sorted(seats)]


def _require_same(person: Person, student: Student) -> None:
    """Moodle numbers each assignment anew, so one number may come back as somebody else's."""
    if not person.listed and are_strangers(student.name, person.name):
        message = _(
            "{id} is {name} in this download, but {other} in the earlier results. Give this "
            "assignment another --out."
        )
        raise UsageError(message.format(id=student.id, name=student.name, other=person.name))


def _has_files(seat: Seat) -> bool:
    return bool(seat.student and seat.student.paths and seat.person.handles)


def _disowned(seat: Seat, claimed: set[tuple[str, str]]) -> Seat:
    """Without the ids that a corrected roster has given to somebody else."""
    person = seat.person
    lost = claimed.intersection(person.handles[:-1] if _has_files(seat) else person.handles)
    if not lost:
        return seat
    names = {name for _system, name in lost}.difference(
        seat.student.aliases if seat.student else ()
    )
    handles = tuple(handle for handle in person.handles if handle not in lost)
    aliases = tuple(alias for alias in person.aliases if alias not in names)
    return Seat(replace(person, handles=handles, aliases=aliases), seat.student, disowned=True)


def _handles(download: Download, students: Sequence[Student]) -> list[str | None]:
    """Each one's id in the download. The members of a group share their files."""
    owners: dict[object, list[str]] = {}
    for student in download.students:
        owners.setdefault(student.paths, []).append(student.id)
    return [
        next(
            (name for name in ids if name in (student.id, *student.aliases) or len(ids) == 1), None
        )
        for student in students
        for ids in [owners.get(student.paths, []) if student.paths else []]
    ]


def _known_as(people: Sequence[Person], system: str) -> dict[str, str]:
    """Whose each id is. A late student's own folder may go by any id that only they have."""
    claims: dict[str, list[str]] = {}
    for person in people if system == "plain" else ():
        for alias in person.aliases:
            claims.setdefault(alias, []).append(person.id)
    known = {alias: ids[0] for alias, ids in claims.items() if len(ids) == 1}
    known |= {person.id: person.id for person in people}
    return known | {
        handle: person.id for person in people for of, handle in person.handles if of == system
    }


def _merged(people: Sequence[Person]) -> Person:
    first, *others = people
    filings, ungraded = dict(first.filings), dict(first.ungraded)
    for other in others:
        for lab, filing in other.filings.items():
            if not filings.get(lab, Filing()).basis:
                filings[lab] = filing
        ungraded |= other.ungraded
    return replace(
        first,
        aliases=tuple(alias for each in people for alias in (each.id, *each.aliases)),
        handles=tuple(dict.fromkeys(handle for each in people for handle in each.handles)),
        filings=filings,
        ungraded=ungraded,
    )


def _described(person: Person, student: Student, rostered: bool) -> Person:
    """What a roster once said holds until a roster says otherwise."""
    name = student.name or person.name
    if rostered:
        notes = tuple(note for note in student.notes if note.type.topic == "unmatched")
        loose = any(note.code not in ("maybe_theirs", "unread_time") for note in notes)
        person = replace(person, id=student.id, listed=not loose, notes=notes)
    elif person.listed:
        name = person.name or student.name
    aliases = dict.fromkeys((student.id, *student.aliases, *person.aliases))
    return replace(person, name=name, aliases=tuple(a for a in aliases if a != person.id))
