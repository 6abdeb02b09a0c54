"""Which person on a roster an id or a name means. It never chooses between two."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum

from msgspec import Struct

from judge.gradebook.roster import Person
from judge.gradebook.spelling import are_strangers, bare_number, id_key, name_keys

_NUMBERING = ("canvas", "moodle", "brightspace")
"""Their downloads give a number of their own, which may by chance be another student's id."""


class Evidence(IntEnum):
    NONE = 0
    NAME = 1
    PART_OF_ID = 2
    RESPELT_ID = 3
    ID = 4
    KEY = 5
    ALIAS = 6


class Claim(Struct, frozen=True):
    """What is known of whoever handed something in."""

    ids: tuple[str, ...]
    name: str
    system: str


class Found(Struct, frozen=True):
    evidence: Evidence
    people: tuple[int, ...]
    """By position. More than one is an ambiguity."""


class Directory:
    def __init__(self, system: str, people: Sequence[Person]) -> None:
        self._system = system
        self._people = people
        self._ids = _index({id_key(each) for each in _ids(person)} for person in people)
        self._numbers = _index({bare_number(each) for each in _ids(person)} for person in people)
        self._mailboxes = _index({_mailbox(each) for each in _ids(person)} for person in people)
        self._given = _index(set(map(id_key, person.given)) for person in people)
        self._names = _index(name_keys(person.name or person.id) for person in people)

    def find_all(self, claims: Sequence[Claim]) -> list[Found]:
        found = [self._by_id(claim) for claim in claims]
        # With the system's own ids on both sides, a namesake with another id is somebody else.
        keyed = any(each.evidence == Evidence.KEY for each in found) or self._system != "moodle"
        keyed = keyed and any(person.key for person in self._people)
        return [
            each
            if each.people or (keyed and claim.system == self._system)
            else self._by_name(claim)
            for claim, each in zip(claims, found, strict=True)
        ]

    def _by_id(self, claim: Claim) -> Found:
        keys = {id_key(each) for each in claim.ids}
        if given := _look_up(self._given, keys):
            return _found(Evidence.ALIAS, given)
        shared = Counter(index for key in keys for index in self._ids.get(key, ()))
        if shared:
            ranks = {index: (count, self._has_key(index, claim)) for index, count in shared.items()}
            best = max(ranks.values())
            people = [index for index, rank in ranks.items() if rank == best]
            if best == (1, True) and claim.system == "moodle":
                # A group's folder has the group's number, which may also be a participant's.
                return _found(Evidence.KEY, self._called(claim, people))
            if best[1]:
                return _found(Evidence.KEY, people)
            return self._checked(claim, keys, _found(Evidence.ID, people))
        respelt = {
            *_look_up(self._numbers, map(bare_number, keys)),
            *_look_up(self._ids, map(_mailbox, keys)),
            *_look_up(self._mailboxes, keys),
        }
        if respelt:
            return self._checked(claim, keys, _found(Evidence.RESPELT_ID, respelt))
        # As in `6630001021 Somchai`. A short number could be anything.
        parts = re.findall(r"(?<![a-z\d])[a-z]{0,3}\d{5,}(?![a-z\d])", id_key(claim.ids[0]))
        within = {*_look_up(self._ids, parts), *_look_up(self._numbers, map(bare_number, parts))}
        return _found(Evidence.PART_OF_ID, within if claim.system == "plain" else ())

    def _has_key(self, index: int, claim: Claim) -> bool:
        key = id_key(self._people[index].key)
        return claim.system == self._system and bool(key) and key in map(id_key, claim.ids)

    def _checked(self, claim: Claim, keys: set[str], found: Found) -> Found:
        """A system's short number counts as a student's id only if nothing speaks against that."""
        if claim.system not in _NUMBERING or not all(re.fullmatch(r"\d{1,7}", k) for k in keys):
            return found
        named = set(self._by_name(claim).people)
        if agreed := named.intersection(found.people):
            return _found(found.evidence, agreed)
        if claim.system == self._system:
            return _found(Evidence.NONE, ())
        return _found(
            found.evidence, {*named, *found.people} if named else self._called(claim, found.people)
        )

    def _called(self, claim: Claim, people: Iterable[int]) -> list[int]:
        return [each for each in people if not are_strangers(claim.name, self._people[each].name)]

    def _by_name(self, claim: Claim) -> Found:
        name = claim.name or (claim.ids[0] if claim.system == "plain" else "")
        return _found(Evidence.NAME, _look_up(self._names, name_keys(name)))


def rivals(found: Sequence[Found]) -> dict[int, list[int]]:
    """For each person, the claims that mean only them, those with the best evidence first."""
    claims = defaultdict(list)
    for index in sorted(range(len(found)), key=lambda index: -found[index].evidence):
        if len(found[index].people) == 1:
            claims[found[index].people[0]].append(index)
    return claims


def _found(evidence: Evidence, people: Iterable[int]) -> Found:
    unique = tuple(sorted(set(people)))
    return Found(evidence if unique else Evidence.NONE, unique)


def _ids(person: Person) -> tuple[str, ...]:
    return person.id, *person.aliases


def _mailbox(text: str) -> str:
    return id_key(text).partition("@")[0] if "@" in text else ""


def _index(keys_of_each: Iterable[set[str]]) -> dict[str, list[int]]:
    index = defaultdict(list)
    for position, keys in enumerate(keys_of_each):
        for key in keys - {""}:
            index[key].append(position)
    return index


def _look_up(index: dict[str, list[int]], keys: Iterable[str]) -> list[int]:
    # A few namesakes show the ambiguity, and all of them would take quadratic time.
    return [position for key in keys for position in index.get(key, [])[:20]]
