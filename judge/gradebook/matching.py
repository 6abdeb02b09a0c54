"""Join a download's students to the people on a roster."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.gradebook.lookup import Candidates, Evidence, Identity, RosterIndex, rivals
from judge.gradebook.normalise import bare_number, id_key
from judge.gradebook.roster import Person, Roster
from judge.intake.download import Download
from judge.intake.students import Student
from judge.notes import Note


class Matched(Struct, frozen=True):
    students: list[Student]
    """Everyone on the roster, and then whoever could not be joined to one of them."""
    strangers: list[str]
    """The ids of those who match nobody."""
    ambiguous: dict[str, list[str]]
    """For each id that might be several people, or shares one, the people's ids."""


def match(roster: Roster, download: Download) -> Matched:
    people, students = roster.people, download.students
    identities = [
        Identity((each.id, *each.aliases), each.name, download.system) for each in students
    ]
    found = RosterIndex(roster.system, people).find_all(identities)
    owners = {
        person: first
        for person, (first, *others) in rivals(found).items()
        if not others or found[others[0]].evidence < found[first].evidence
    }
    placed = set(owners.values())
    loose = [index for index in range(len(students)) if index not in placed]
    doubts: dict[int, list[str]] = {}
    for index in loose:
        for person in found[index].people:
            doubts.setdefault(person, []).append(students[index].id)
    joined = [
        _joined(person, students[owners[index]], found[owners[index]], download.system)
        if index in owners
        else _absent(person, doubts.get(index, []))
        for index, person in enumerate(people)
    ]
    taken = {id_key(each.id) for each in joined}
    strangers, ambiguous = [], {}
    for index in loose:
        candidates = [people[person] for person in found[index].people]
        student = _unmatched(students[index], candidates, taken)
        joined.append(student)
        if candidates:
            ambiguous[student.id] = [each.id for each in candidates]
        else:
            strangers.append(student.id)
    return Matched(joined, strangers, ambiguous)


def _joined(person: Person, student: Student, found: Candidates, system: str) -> Student:
    chosen, notes, receipt = person.id, student.notes, student.receipt
    number = bare_number(chosen)
    if number and student.id.isdecimal() and student.id.lstrip("0") == number == chosen:
        chosen = student.id  # With the zeros that a spreadsheet took from the roster.
    # Another assignment's worksheet has the same people, with other numbers and other times.
    if receipt.time is None and (found.evidence == Evidence.KEY or system == "plain"):
        receipt = replace(receipt, time=person.receipt.time)
        if person.unread_time:
            notes += (Note("unread_time", {"text": person.unread_time}),)
    aliases = dict.fromkeys((student.id, *student.aliases, person.id, *person.aliases))
    return replace(
        student,
        id=chosen,
        name=person.name or student.name,
        aliases=tuple(each for each in aliases if each != chosen),
        receipt=receipt,
        notes=notes,
    )


def _absent(person: Person, doubts: Sequence[str]) -> Student:
    notes = (Note("maybe_theirs", {"id": ", ".join(doubts[:5])}),) if doubts else ()
    return Student(person.id, (), name=person.name, aliases=person.aliases, notes=notes)


def _unmatched(student: Student, candidates: Sequence[Person], taken: set[str]) -> Student:
    """An unmatched student, under their own id unless somebody on the roster has that."""
    listed = {"id": student.id, "people": ", ".join(each.label for each in candidates[:5])}
    if not candidates:
        note = Note("not_on_roster", {"id": student.id})
    else:
        note = Note("ambiguous_match" if len(candidates) > 1 else "match_taken", listed)
    chosen = student.id
    if id_key(chosen) in taken:
        while id_key(chosen) in taken:
            chosen += "~"
        taken.add(id_key(chosen))
    return replace(student, id=chosen, notes=(*student.notes, note))
