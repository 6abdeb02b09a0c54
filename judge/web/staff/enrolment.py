"""Turn a roster into accounts, and give accounts their first passwords."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.db import transaction
from django.db.models import QuerySet
from msgspec import Struct

from judge.gradebook.normalise import id_key, name_keys
from judge.gradebook.roster import Person, Roster
from judge.web.accounts.passwords import first_password
from judge.web.models import Role, Token, User

_FROM_ROSTER = ("name", "section", "email", "aliases", "system", "is_active")


class Enrolled(Struct, frozen=True):
    added: list[User]
    changed: list[User]
    same: list[User]
    staff: list[User]
    """Named in the roster, and left as they are."""
    absent: list[User]
    """Students of the roster's sections whom it does not name. They keep their accounts."""


class Slip(Struct, frozen=True):
    person: User
    password: str


def students() -> QuerySet[User]:
    return User.objects.filter(role=Role.STUDENT, is_active=True)


def without_password() -> QuerySet[User]:
    return students().filter(password__startswith=UNUSABLE_PASSWORD_PREFIX)


def sections() -> list[str]:
    names = students().exclude(section="").values_list("section", flat=True).distinct()
    return sorted(names, key=lambda name: (len(name) if name.isdecimal() else 0, name))


@transaction.atomic
def enrol(roster: Roster, section: str = "") -> Enrolled:
    """`section` takes the place of the roster's. No login or password changes."""
    users = list(User.objects.select_for_update(no_key=True).order_by("username"))
    done = Enrolled([], [], [], [], [])
    for person, known in zip(roster.people, _accounts(roster.people, users), strict=True):
        if known and known.is_staff:
            done.staff.append(known)
            continue
        user = known or User(username=person.id, password=make_password(None))
        before = [getattr(user, field) for field in _FROM_ROSTER]
        user.name = person.name or user.name
        user.section = section or person.section or user.section
        user.email = person.email or user.email
        ids = dict.fromkeys([*user.aliases, person.id, *person.aliases])
        user.aliases = [each for each in ids if each != user.username]
        user.system, user.is_active = roster.system, True
        if not known:
            done.added.append(user)
        elif before == [getattr(user, field) for field in _FROM_ROSTER]:
            done.same.append(user)
        else:
            user.save(update_fields=_FROM_ROSTER)
            done.changed.append(user)
    User.objects.bulk_create(done.added)
    named = {*done.added, *done.changed, *done.same}
    covered = {user.section for user in named}
    rest = (user for user in users if user.is_active and not user.is_staff and user not in named)
    done.absent.extend(user for user in rest if user.section in covered)
    return done


def _accounts(people: Sequence[Person], users: Sequence[User]) -> list[User | None]:
    """By login; else, as another export leads with another id, by a shared id and the name."""
    by_login = {id_key(user.username): user for user in users}
    found = [by_login.get(id_key(person.id)) for person in people]
    taken = set(found)
    others = defaultdict(set)
    for user in (each for each in users if each not in taken):
        for key in _keys(user.name, user.username, *user.aliases):
            others[key].add(user)
    for index, person in enumerate(people):
        if not found[index]:
            keys = _keys(person.name, person.id, *person.aliases)
            likely = {user for key in keys for user in others.get(key, ())} - taken
            if len(likely) == 1:
                found[index] = likely.pop()
                taken.add(found[index])
    return found


def _keys(name: str, *ids: str) -> set[tuple[str, str]]:
    """An email address is one person's, whichever language their name is written in."""
    names = name_keys(name)
    return {(id_key(id), each) for id in ids for each in ([""] if "@" in id else names)}


@transaction.atomic
def give_passwords(people: QuerySet[User]) -> list[Slip]:
    """Their old password, logins and tokens stop working."""
    slips = []
    Token.objects.filter(user__in=people).delete()
    for person in people.select_for_update(no_key=True).order_by("section", "username"):
        password, person.password = first_password()
        person.must_change_password = True
        person.save(update_fields=["password", "must_change_password"])
        slips.append(Slip(person, password))
    return slips
