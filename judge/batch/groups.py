"""The wrong programs of a graded class, in groups that behave alike."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from judge.batch.ledger import Ledger, StoredPerson
from judge.batch.records import Records
from judge.reports.groups import MOST_COMPARED, Example, typical
from judge.results import Result
from judge.scores.sheet import Row

MOST_GROUPS = 100
"""Of one lab, on the class page."""


class BehaviourGroup(Struct, frozen=True):
    rows: list[Row]
    example: Example


def behaviour_groups(
    lab: str, rows: Sequence[Row], ledger: Ledger, records: Records
) -> list[BehaviourGroup]:
    """Largest first. Results without a group, as those of release 0.2, go by their hint."""
    members: dict[int | str, list[Row]] = {}
    for row in rows:
        result = row.scores[lab].result
        if key := result.group or (result.diagnosis and result.diagnosis.mistake):
            members.setdefault(key, []).append(row)
    people = {person.id: person for person in ledger.people}
    groups = []
    for own in sorted(members.values(), key=len, reverse=True)[:MOST_GROUPS]:
        found = _examples(lab, [people[row.student] for row in own], records)
        if examples := [*islice(found, MOST_COMPARED)]:
            groups.append(BehaviourGroup(own, typical(examples)))
    return groups


def _examples(lab: str, people: Sequence[StoredPerson], records: Records) -> Iterator[Example]:
    for person in people:
        if record := records.read(person.work_in(lab).record):
            source = record.submission.source if record.submission else None
            yield Example(person.id, record.result, source)


def members_of(group: int, ledger: Ledger, records: Records) -> list[Result]:
    works = (work for person in ledger.people for work in person.work.values() if work.record)
    results = (records.result(work.record) for work in works)
    return [result for result in results if result and result.group == group]
