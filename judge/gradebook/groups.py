"""Group work: who shares a piece of work that was handed in once."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from judge.errors import UsageError
from judge.gradebook.lookup import Identity, RosterIndex
from judge.gradebook.normalise import name_keys, squashed, words
from judge.gradebook.roster import Person, Roster
from judge.i18n import _

_NO_GROUP = "defaultgroup"
"""Moodle's name for all who are in none."""


class Groups:
    """The groups of a roster's people, who are known by their positions."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._members: dict[str, list[int]] = {}
        for index, person in enumerate(people):
            if (key := squashed(person.group)) not in ("", _NO_GROUP):
                self._members.setdefault(key, []).append(index)

    def named(self, identity: Identity, meant: Sequence[int]) -> list[int]:
        """The members of the group that this work is named for.

        `meant` are those whom it would match as one student's. Theirs it stays if it bears their
        name, or is a plain folder with their id: a section may be called `1`, and so may they.
        """
        if identity.system == "plain":
            return [] if meant else self._members.get(squashed(identity.ids[0]), [])
        names = name_keys(identity.name)
        if any(names & name_keys(self._people[each].name) for each in meant):
            return []
        return self._members.get(squashed(identity.name), [])

    def of(self, person: int) -> list[int]:
        """Everyone in this person's group, themselves too."""
        return self._members.get(squashed(self._people[person].group), [])

    def offers(self, owners: Mapping[int, int]) -> dict[int, list[int]]:
        """For each person, the work of their group's members, given each owner's work."""
        offers: dict[int, list[int]] = {}
        for person, work in owners.items():
            for member in self.of(person):
                offers.setdefault(member, []).append(work)
        return offers


def is_group_name(name: str, owner: str) -> bool:
    """Whether the name on a Canvas file is not that of the user whose id it has."""
    parts = [part for part in words(owner) if len(part) > 1]
    return bool(name and parts) and not any(part in squashed(name) for part in parts)


def with_groups(people: Sequence[Person], system: str, groups: Roster, file: str) -> list[Person]:
    """The people, each in the group that another list gives them."""
    listed = [each for each in groups.people if each.group]
    if not listed:
        message = _("{file} names no groups. Head one column `Group` or `Team`.")
        raise UsageError(message.format(file=file))
    identities = [Identity((each.id, *each.aliases), each.name, "plain") for each in listed]
    names: dict[int, str] = {}
    for member, found in zip(listed, RosterIndex(system, people).find_all(identities), strict=True):
        if len(found.people) > 1:
            message = _("{place}: `{id}` could be any of {people}. Write one of those ids.")
            ids = ", ".join(people[each].id for each in found.people[:5])
            raise UsageError(message.format(place=file, id=member.id, people=ids))
        names |= dict.fromkeys(found.people, member.group)
    if not names:
        message = _("{file}: none of its students is in this class. Give this class's groups.")
        raise UsageError(message.format(file=file))
    return [replace(person, group=names.get(at, "")) for at, person in enumerate(people)]
