"""Join a download's students to the people on a roster."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.gradebook.groups import Groups, is_group_name
from judge.gradebook.lookup import Candidates, Evidence, Identity, RosterIndex, rivals
from judge.gradebook.moodle_feedback import folder_name
from judge.gradebook.normalise import are_one_name, bare_number, id_key
from judge.gradebook.roster import Person, Roster
from judge.intake.download import Download
from judge.intake.students import GroupWork, Student
from judge.notes import Note


class Matched(Struct, frozen=True):
    students: list[Student]
    """Everyone on the roster, and then whoever could not be joined to one of them."""
    strangers: list[str]
    """The ids of those who match nobody."""
    ambiguous: dict[str, list[str]]
    """For each id that might be several people, or shares one, the people's ids."""


def match(roster: Roster, download: Download, by_member: bool = False) -> Matched:
    """Join work to people. Work that is named for a group goes to all of its members.

    With `by_member` and none such, so does a member's work. Everyone keeps their own.
    """
    people, students, system = roster.people, download.students, download.system
    identities = [Identity((each.id, *each.aliases), each.name, system) for each in students]
    found = RosterIndex(roster.system, people).find_all(identities)
    groups, offers = Groups(people), dict[int, list[int]]()
    own = [*found]
    for index, identity in enumerate(identities):
        for member in groups.named(identity, found[index].people):
            offers.setdefault(member, []).append(index)
            own[index] = Candidates(Evidence.NONE, ())
    owners = {
        person: first
        for person, (first, *others) in rivals(own).items()
        if not others or own[others[0]].evidence < own[first].evidence
    }
    if by_member:
        offers = groups.offers(owners) | offers
    shared = {
        person: offered[0]
        for person, offered in offers.items()
        if len(offered) == 1 and person not in owners
    }
    placed = {*owners.values(), *shared.values()}
    loose = [index for index in range(len(students)) if index not in placed]
    doubts = {person: [students[each].id for each in offered] for person, offered in offers.items()}
    for index in loose:
        for person in own[index].people:
            doubts.setdefault(person, []).append(students[index].id)
    unknown_group = _unknown_group(roster, download, owners, groups)
    joined = []
    for at, listed in enumerate(people):
        if at in owners:
            joined.append(_joined(listed, students[owners[at]], own[owners[at]], system))
        elif at in shared:
            joined.append(_member(listed, students[shared[at]], roster.system, system))
        else:
            joined.append(_absent(listed, doubts.get(at, []), unknown_group))
    taken = {id_key(each.id) for each in joined}
    strangers, ambiguous = [], {}
    for index in loose:
        candidates = [people[person] for person in own[index].people]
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
    if found.evidence == Evidence.ALIAS and not are_one_name(student.name, person.name):
        student = replace(student, origin="")  # The number may be a group's.
    return replace(
        student,
        id=chosen,
        name=person.name or student.name,
        aliases=tuple(each for each in aliases if each != chosen),
        receipt=receipt,
        notes=notes,
    )


def _member(person: Person, work: Student, roster_system: str, system: str) -> Student:
    """A member with the group's work. They take none of its ids, which are not theirs."""
    receipt, notes, origin = work.receipt, work.notes, ""
    if system == roster_system == "moodle":
        origin = folder_name(person.name, person.key)
        receipt = person.receipt
        if person.unread_time:
            notes += (Note("unread_time", {"text": person.unread_time}),)
    return replace(
        work,
        id=person.id,
        name=person.name,
        aliases=person.aliases,
        receipt=receipt,
        notes=notes,
        origin=origin,
        group=GroupWork(person.group, work.id),
    )


def _unknown_group(
    roster: Roster, download: Download, owners: dict[int, int], groups: Groups
) -> str:
    """The name on some Canvas work that is not its owner's, and so is that of their group."""
    if roster.system == download.system == "canvas":
        for person, index in owners.items():
            name = download.students[index].name
            if is_group_name(name, roster.people[person].name) and not groups.of(person):
                return name
    return ""


def _absent(person: Person, doubts: Sequence[str], unknown_group: str) -> Student:
    notes: tuple[Note, ...] = ()
    if doubts:
        notes = (Note("maybe_theirs", {"id": ", ".join(doubts[:5])}),)
    elif unknown_group:
        notes = (Note("maybe_in_group", {"group": unknown_group}),)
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
