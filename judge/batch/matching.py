"""Recognise a download's students among the people whom the ledger already has."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.batch.ledger import LabWork, StoredPerson
from judge.errors import UsageError
from judge.gradebook.normalise import are_strangers
from judge.i18n import _
from judge.intake.download import Download
from judge.intake.students import Student


class StudentMatch(Struct, frozen=True):
    """A person of the ledger, with the student that they are in this download."""

    person: StoredPerson
    student: Student | None = None
    """None if they are in neither this download nor its roster."""
    lost_an_id: bool = False
    """An id that was theirs in a download is now somebody else's."""


def match_students(
    people: Sequence[StoredPerson],
    download: Download,
    rostered: Sequence[Student] | None,
    source: str,
    labs: Collection[str],
) -> list[StudentMatch]:
    """Everybody, old and new, in order of id. `rostered` are the students that a roster made."""
    students = _with_members(download, people, source, labs) if rostered is None else rostered
    unclaimed = {person.id: person for person in people}
    present = {student.id for student in students}
    own_ids = _download_ids(download, students)
    known_as = _known_as(people, download.system)
    # Before the groups were known, their work had rows of its own, under ids that are nobody's.
    of_groups = {(download.system, each.group.id) for each in students if each.group}
    of_groups -= {(download.system, each) for each in own_ids}
    present |= {p.id for p in people if not p.on_roster and of_groups & {*p.download_ids}}
    matches = {}
    for student, download_id in zip(students, own_ids, strict=True):
        other = known_as.get(download_id or "")
        if other not in unclaimed or (other in present and other != student.id):
            other = None
        if rostered is None:
            ids = [other or student.id]
        else:
            # Their row from before there was a roster, under an id that it knows as theirs.
            aliased = [a for a in student.aliases if a in unclaimed and a not in present]
            ids = [student.id, *filter(None, [other]), *aliased]
        earlier = [unclaimed.pop(each) for each in dict.fromkeys(ids) if each in unclaimed]
        if earlier and rostered is None and download.system == "moodle" and not student.group:
            _require_same(earlier[0], student)
        person = _merged(earlier) if earlier else StoredPerson(id=student.id)
        person = _described(person, student, rostered=rostered is not None)
        if download_id is not None:
            latest = (download.system, download_id)
            person = replace(
                person, download_ids=(*(h for h in person.download_ids if h != latest), latest)
            )
        own_notes = tuple(note for note in student.notes if note.type.topic != "unmatched")
        matches[person.id] = StudentMatch(person, replace(student, notes=own_notes))
    matches |= {name: StudentMatch(person) for name, person in unclaimed.items()}
    claimed = {match.person.download_ids[-1] for match in matches.values() if _has_files(match)}
    return [_without_lost_ids(matches[name], claimed | of_groups) for name in sorted(matches)]


def _with_members(
    download: Download, people: Sequence[StoredPerson], source: str, labs: Collection[str]
) -> list[Student]:
    """The download's students, with the groups that a roster gave this same download before."""
    works = [(p, w) for p in people for w in map(p.work_in, labs) if w.source == source]
    members: dict[str, dict[str, tuple[StoredPerson, LabWork]]] = {}
    for person, work in works:
        if work.group:
            members.setdefault(work.group.id, {})[person.id] = person, work
    if not members:
        return download.students
    known_as = _known_as(people, download.system)
    authors = {id for p, w in works if w.fingerprint and not w.group for _of, id in p.download_ids}
    students = [each for each in download.students if each.id in authors or each.id not in members]
    present = {known_as.get(each.id) for each in students}
    return students + [
        replace(each, id=p.id, name=p.name, aliases=(), origin=work.folder, group=work.group)
        for each in download.students
        for p, work in members.get(each.id, {}).values()
        if p.id not in present
    ]


def _require_same(person: StoredPerson, student: Student) -> None:
    """Refuse an id that came back as somebody else's: Moodle numbers each assignment anew."""
    if not person.on_roster and are_strangers(student.name, person.name):
        message = _(
            "{id} is {name} in this download, but {other} in the earlier results. Give this "
            "assignment another --out."
        )
        raise UsageError(message.format(id=student.id, name=student.name, other=person.name))


def _has_files(match: StudentMatch) -> bool:
    student = match.student
    return bool(student and student.paths and not student.group and match.person.download_ids)


def _without_lost_ids(match: StudentMatch, claimed: set[tuple[str, str]]) -> StudentMatch:
    """The match without the ids that a corrected roster has given to somebody else."""
    person = match.person
    lost = claimed.intersection(
        person.download_ids[:-1] if _has_files(match) else person.download_ids
    )
    if not lost:
        return match
    names = {name for _system, name in lost}.difference(
        match.student.aliases if match.student else ()
    )
    download_ids = tuple(
        download_id for download_id in person.download_ids if download_id not in lost
    )
    aliases = tuple(alias for alias in person.aliases if alias not in names)
    return StudentMatch(
        replace(person, download_ids=download_ids, aliases=aliases), match.student, lost_an_id=True
    )


def _download_ids(download: Download, students: Sequence[Student]) -> list[str | None]:
    """Each one's id in the download. Gradescope's groups share their files, and have one each."""
    owners: dict[object, list[str]] = {}
    for student in download.students:
        owners.setdefault(student.paths, []).append(student.id)
    return [
        next(
            (name for name in ids if name in (student.id, *student.aliases) or len(ids) == 1), None
        )
        for student in students
        for ids in [owners.get(student.paths, []) if student.paths and not student.group else []]
    ]


def _known_as(people: Sequence[StoredPerson], system: str) -> dict[str, str]:
    """Whose each id is. A late student's own folder may go by any id that only they have."""
    claims: dict[str, list[str]] = {}
    for person in people if system == "plain" else ():
        for alias in person.aliases:
            claims.setdefault(alias, []).append(person.id)
    known = {alias: ids[0] for alias, ids in claims.items() if len(ids) == 1}
    known |= {person.id: person.id for person in people}
    return known | {
        download_id: person.id
        for person in people
        for of, download_id in person.download_ids
        if of == system
    }


def _merged(people: Sequence[StoredPerson]) -> StoredPerson:
    first, *others = people
    work, ungraded = dict(first.work), dict(first.ungraded)
    for other in others:
        for lab, theirs in other.work.items():
            if not (lab in work and work[lab].fingerprint):
                work[lab] = theirs
        ungraded |= other.ungraded
    return replace(
        first,
        aliases=tuple(alias for each in people for alias in (each.id, *each.aliases)),
        download_ids=tuple(
            dict.fromkeys(download_id for each in people for download_id in each.download_ids)
        ),
        work=work,
        ungraded=ungraded,
    )


def _described(person: StoredPerson, student: Student, rostered: bool) -> StoredPerson:
    """The person with this download's names. What a roster said, only a roster changes."""
    name = student.name or person.name
    if rostered:
        notes = tuple(note for note in student.notes if note.type.topic == "unmatched")
        loose = any(
            note.code not in ("maybe_theirs", "maybe_in_group", "unread_time") for note in notes
        )
        person = replace(person, id=student.id, on_roster=not loose, notes=notes)
    elif person.on_roster:
        name = person.name or student.name
    aliases = dict.fromkeys((student.id, *student.aliases, *person.aliases))
    return replace(person, name=name, aliases=tuple(a for a in aliases if a != person.id))
