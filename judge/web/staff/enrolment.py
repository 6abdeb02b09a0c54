"""Who is in the class and since when, and their first passwords."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, check_password
from django.db import transaction
from django.db.models import QuerySet
from msgspec import Struct

from judge.web.accounts.passwords import first_password, hash_first_password
from judge.web.models import EnrolmentChange, Member, Role, Token, User

Entropy = Callable[[User], bytes]
"""Gives the secret from which a person's first password is made."""


class Slip(Struct, frozen=True):
    person: Member
    password: str


def students(viewer: Member) -> QuerySet[Member]:
    return viewer.people().filter(role=Role.STUDENT, is_active=True)


def without_password(viewer: Member) -> QuerySet[Member]:
    never = {"account__password__startswith": UNUSABLE_PASSWORD_PREFIX, "account__last_login": None}
    return students(viewer).filter(**never)


def sections(viewer: Member) -> list[str]:
    names = students(viewer).exclude(section="").values_list("section", flat=True).distinct()
    return sorted(names, key=lambda name: (len(name) if name.isdecimal() else 0, name))


def record_enrolments(earlier: Mapping[Member, str | None], author: Member | None) -> None:
    """Record who has joined, moved or left. `earlier` has each one's `place` before."""
    EnrolmentChange.objects.bulk_create(
        EnrolmentChange(member=member, before=before, after=member.place, author=author)
        for member, before in earlier.items()
        if before != member.place
    )
    revoke_idle_tokens()


def revoke_idle_tokens() -> None:
    """Whoever is in no course has no tokens, so that none comes back with them."""
    Token.objects.exclude(user__in=Member.objects.filter(is_active=True).values("account")).delete()


def remove(people: Sequence[Member], author: Member | None) -> None:
    earlier = {member: member.place for member in people}
    for member in people:
        member.is_active = False
    Member.objects.bulk_update(people, ["is_active"], batch_size=200)
    record_enrolments(earlier, author)


@transaction.atomic
def give_passwords(accounts: QuerySet[User], entropy: Entropy) -> int:
    """Their old password, logins and tokens stop working. Gives their number."""
    Token.objects.filter(user__in=accounts).delete()
    chosen = list(accounts.select_for_update(no_key=True))
    for account in chosen:
        account.password = hash_first_password(first_password(entropy(account)))
        account.must_change_password = True
    User.objects.bulk_update(chosen, ["password", "must_change_password"], batch_size=200)
    return len(chosen)


def unused_slips(people: QuerySet[Member], entropy: Entropy) -> Iterable[Slip]:
    """The passwords that `entropy` gave, of those people who still have them."""
    given = people.filter(account__must_change_password=True).select_related("account")
    for person in given.order_by("section", "username"):
        password = first_password(entropy(person.account))
        if check_password(password, person.account.password):
            yield Slip(person, password)
