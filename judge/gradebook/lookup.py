"""Look up a student on a roster by id or name, never choosing between two people."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum

from msgspec import Struct

from judge.gradebook.normalise import are_one_name, are_strangers, bare_number, id_key, name_keys
from judge.gradebook.roster import Person

_NUMBERING = ("canvas", "moodle", "brightspace")
"""Their downloads give a number of their own, which may by chance be another student's id."""


class Evidence(IntEnum):
    """What a match rests on, weakest first."""

    NONE = 0
    NAME = 1
    PART_OF_ID = 2
    RESPELT_ID = 3
    ID = 4
    KEY = 5
    ALIAS = 6


class Identity(Struct, frozen=True):
    """What is known of whoever handed something in."""

    ids: tuple[str, ...]
    name: str
    system: str


class Candidates(Struct, frozen=True):
    """The people that an identity may mean."""

    evidence: Evidence
    people: tuple[int, ...]
    """Their positions on the roster. More than one is an ambiguity."""


class RosterIndex:
    """A roster's people, by each spelling of their ids and names."""

    def __init__(self, system: str, people: Sequence[Person]) -> None:
        self._system = system
        self._people = people
        self._ids = _index({id_key(each) for each in _ids(person)} for person in people)
        self._numbers = _index({bare_number(each) for each in _ids(person)} for person in people)
        self._mailboxes = _index({_mailbox(each) for each in _ids(person)} for person in people)
        self._given = _index(set(map(id_key, person.given)) for person in people)
        self._names = _index(name_keys(person.name or person.id) for person in people)

    def find_all(self, identities: Sequence[Identity]) -> list[Candidates]:
        found = [self._by_id(identity) for identity in identities]
        # With the system's own ids on both sides, a namesake with another id is somebody else.
        keyed = any(each.evidence == Evidence.KEY for each in found) or self._system != "moodle"
        keyed = keyed and any(person.key for person in self._people)
        return [
            each
            if each.people or (keyed and identity.system == self._system)
            else self._namesakes(identity)
            for identity, each in zip(identities, found, strict=True)
        ]

    def _namesakes(self, identity: Identity) -> Candidates:
        """Those who have the name, and no id that shows them to be somebody else."""
        kinds = {_kind_of_id(each, identity.system) for each in identity.ids} - {""}
        people = [
            each
            for each in self._by_name(identity).people
            if kinds.isdisjoint(_kind_of_id(id, self._system) for id in _ids(self._people[each]))
        ]
        return _candidates(Evidence.NAME, people)

    def _by_id(self, identity: Identity) -> Candidates:
        keys = {id_key(each) for each in identity.ids}
        if given := _look_up(self._given, keys):
            return _candidates(Evidence.ALIAS, given)
        shared = Counter(index for key in keys for index in self._ids.get(key, ()))
        if shared:
            ranks = {
                index: (count, self._has_key(index, identity)) for index, count in shared.items()
            }
            best = max(ranks.values())
            people = [index for index, rank in ranks.items() if rank == best]
            if best == (1, True) and identity.system == "moodle":
                # A group's folder has the group's number, which may also be a participant's.
                return _candidates(Evidence.KEY, self._called(identity, people))
            if best[1]:
                return _candidates(Evidence.KEY, people)
            return self._checked(identity, keys, _candidates(Evidence.ID, people))
        respelt = {
            *_look_up(self._numbers, map(bare_number, keys)),
            *_look_up(self._ids, map(_mailbox, keys)),
            *_look_up(self._mailboxes, keys),
        }
        if respelt:
            return self._checked(identity, keys, _candidates(Evidence.RESPELT_ID, respelt))
        # As in `6630001021 Somchai`. A short number could be anything.
        parts = re.findall(r"(?<![a-z\d])[a-z]{0,3}\d{5,}(?![a-z\d])", id_key(identity.ids[0]))
        within = {*_look_up(self._ids, parts), *_look_up(self._numbers, map(bare_number, parts))}
        return _candidates(Evidence.PART_OF_ID, within if identity.system == "plain" else ())

    def _has_key(self, index: int, identity: Identity) -> bool:
        key = id_key(self._people[index].key)
        return identity.system == self._system and bool(key) and key in map(id_key, identity.ids)

    def _checked(self, identity: Identity, keys: set[str], found: Candidates) -> Candidates:
        """Check a match on a system's short number, which may be another's id, by the name."""
        if identity.system not in _NUMBERING or not all(re.fullmatch(r"\d{1,7}", k) for k in keys):
            return found
        named = set(self._by_name(identity).people)
        if agreed := named.intersection(found.people):
            return _candidates(found.evidence, agreed)
        if identity.system == self._system:
            return _candidates(Evidence.NONE, ())
        return _candidates(
            found.evidence,
            {*named, *found.people} if named else self._called(identity, found.people),
        )

    def _called(self, identity: Identity, people: Iterable[int]) -> list[int]:
        """Those of these people whose name allows it. Moodle's numbers mean nothing without it."""

        def fits(name: str) -> bool:
            if identity.system == "moodle" and identity.name and name:
                return are_one_name(identity.name, name)
            return not are_strangers(identity.name, name)

        return [each for each in people if fits(self._people[each].name)]

    def _by_name(self, identity: Identity) -> Candidates:
        name = identity.name or (identity.ids[0] if identity.system == "plain" else "")
        return _candidates(Evidence.NAME, _look_up(self._names, name_keys(name)))


def rivals(found: Sequence[Candidates]) -> dict[int, list[int]]:
    """For each person, the identities that mean only them, those with the best evidence first."""
    identities = defaultdict(list)
    for index in sorted(range(len(found)), key=lambda index: -found[index].evidence):
        if len(found[index].people) == 1:
            identities[found[index].people[0]].append(index)
    return identities


def _candidates(evidence: Evidence, people: Iterable[int]) -> Candidates:
    unique = tuple(sorted(set(people)))
    return Candidates(evidence if unique else Evidence.NONE, unique)


def _ids(person: Person) -> tuple[str, ...]:
    return person.id, *person.aliases


def _kind_of_id(text: str, system: str) -> str:
    """What nobody has two of: an address at one domain, or a school's number of one length."""
    key = id_key(text)
    if "@" in key:
        return key[key.index("@") :]
    shortest = 8 if system in _NUMBERING else 5
    return f"{len(key)} digits" if key.isdecimal() and len(key) >= shortest else ""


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
