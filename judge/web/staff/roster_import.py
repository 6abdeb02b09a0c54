"""Work out what a roster would change in the class, and then change it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from hashlib import sha256

from django.contrib.auth.hashers import make_password
from django.db import transaction
from msgspec import Struct

from judge.gradebook.lookup import Evidence, Identity, RosterIndex, rivals
from judge.gradebook.normalise import are_strangers, bare_number, id_key
from judge.gradebook.roster import Person, Roster
from judge.web.accounts.control import controlled_by
from judge.web.models import Course, EnrolmentChange, Member, Opening, Role, User
from judge.web.openings import is_over, window_with
from judge.web.staff.enrolment import record_enrolments, remove, revoke_idle_tokens

_FROM_ROSTER = ("name", "section", "email", "aliases", "system", "is_active")


class Update(Struct, frozen=True):
    """An account as it is, and as the roster would leave it."""

    old: Member
    new: Member


class Doubt(Struct, frozen=True):
    """Someone in the file who may have an account already. They get a new one, unless staff say."""

    person: Person
    account: Member

    @property
    def key(self) -> str:
        return f"{self.account.pk} {self.person.id}"


class AffectedLab(Struct, frozen=True):
    opening: Opening
    joining: list[Member]
    leaving: list[Member]


class Plan(Struct, frozen=True):
    course: Course
    added: list[Member] = []
    returning: list[Update] = []
    moved: list[Update] = []
    updated: list[Update] = []
    same: list[Update] = []
    staff: list[Member] = []
    """Named in the roster, and left as they are."""
    absent: dict[str, list[Member]] = {}
    """By section, the students whom it does not name."""
    renamed: dict[str, str] = {}
    """Sections that only have a new name, and so keep their labs."""
    doubts: list[Doubt] = []
    taken: list[Person] = []
    """Left out, as their id is the login of someone with another name."""

    @property
    def changes(self) -> list[Update]:
        return [*self.returning, *self.moved, *self.updated]

    @property
    def digest(self) -> str:
        """It differs if the class has changed since the plan was shown."""
        people = [
            *self.added,
            *(member for each in self.changes for member in (each.old, each.new)),
        ]
        people += [member for members in self.absent.values() for member in members]
        facts = [(member.username, *_roster_fields(member)) for member in people]
        return sha256(ascii((facts, self.renamed)).encode()).hexdigest()

    def affected_labs(self) -> Iterator[AffectedLab]:
        """The running labs that someone would gain or lose. Whoever has submitted keeps theirs."""
        places: list[tuple[Member, str | None, str | None]]
        places = [(member, None, member.place) for member in self.added]
        for each in (*self.returning, *self.moved):
            before = each.old.place
            places.append((each.new, before and self.renamed.get(before, before), each.new.place))
        for opening in self.course.openings.order_by("start"):
            if window_with(opening, 0).state == "upcoming" or is_over(opening):
                continue
            own = self.renamed.get(opening.section, opening.section)
            keeping = set(opening.submissions.values_list("member", flat=True))
            lab = AffectedLab(opening, [], [])
            for member, *sections in places:
                had, has = (each is not None and own in ("", each) for each in sections)
                if had != has and (has or member.pk not in keeping):
                    (lab.joining if has else lab.leaving).append(member)
            if lab.joining or lab.leaving:
                yield lab


def plan_import(
    course: Course, roster: Roster, section: str = "", settled: Collection[str] = ()
) -> Plan:
    """`section` takes the place of the roster's. `settled` has the doubts that are one person."""
    members = list(course.members.order_by("username"))
    accounts, doubts = _match(roster, members, settled)
    plan, updates, logins = Plan(course, doubts=doubts), [], _Logins(course)
    for index, person in enumerate(roster.people):
        known = accounts.get(index)
        if known and known.is_staff:
            plan.staff.append(known)
            continue
        if known:
            member = copy(known)
        elif login := logins.take(person):
            member = Member(course=course, account=login, username=person.id)
        else:
            plan.taken.append(person)
            continue
        member.name = person.name or member.name
        member.section = section or person.section or member.section
        member.email = person.email or member.email
        ids = dict.fromkeys([*member.aliases, person.id, *person.aliases])
        member.aliases = [each for each in ids if each != member.username]
        member.system, member.is_active = roster.system, True
        if known:
            updates.append(Update(known, member))
        else:
            plan.added.append(member)
    enrolled = [member for member in members if member.place is not None]
    plan.renamed.update(_renamed(enrolled, updates, plan.added))
    for update in updates:
        old, new = update.old, update.new
        if not old.is_active:
            plan.returning.append(update)
        elif plan.renamed.get(old.section, old.section) != new.section:
            plan.moved.append(update)
        else:
            differs = _roster_fields(old) != _roster_fields(new)
            (plan.updated if differs else plan.same).append(update)
    named = set(accounts.values())
    for member in enrolled:
        own = plan.renamed.get(member.section, member.section)
        if member not in named and section in ("", own):
            plan.absent.setdefault(own, []).append(member)
    return plan


@transaction.atomic
def carry_out(plan: Plan, dropped: Collection[str], author: Member) -> int:
    """Remove the absent of the sections in `dropped`, and count them. No login changes."""
    for old, new in plan.renamed.items():
        plan.course.openings.filter(section=old).update(section=new)
        plan.course.members.filter(section=old).update(section=new)
        past = EnrolmentChange.objects.filter(member__course=plan.course)
        past.filter(before=old).update(before=new)
        past.filter(after=old).update(after=new)
    for assistant in plan.course.members.filter(role=Role.ASSISTANT):
        assistant.sections = [plan.renamed.get(each, each) for each in assistant.sections]
        assistant.save(update_fields=["sections"])
    revoke_idle_tokens()
    User.objects.bulk_create(each.account for each in plan.added if not each.account.pk)
    Member.objects.bulk_create(plan.added)
    emails = {each.new.account_id: each.new.email for each in plan.changes}
    accounts = controlled_by(author).in_bulk(emails)
    for pk, account in accounts.items():
        account.email = emails[pk] or account.email
    User.objects.bulk_update(accounts.values(), ["email"], batch_size=200)
    Member.objects.bulk_update([each.new for each in plan.changes], _FROM_ROSTER, batch_size=200)
    earlier: dict[Member, str | None] = dict.fromkeys(plan.added)
    for each in (*plan.returning, *plan.moved):
        earlier[each.new] = each.old.place and plan.renamed.get(each.old.place, each.old.place)
    record_enrolments(earlier, author)
    leaving = {member: own for own in dropped for member in plan.absent.get(own, ())}
    for member, own in leaving.items():
        member.section = own
    remove([*leaving], author)
    return len(leaving)


class _Logins:
    """Finds the account that a newcomer has from another course, by login or email address."""

    def __init__(self, course: Course) -> None:
        accounts = list(User.objects.prefetch_related("memberships"))
        self._by_login = {id_key(each.username): each for each in accounts}
        counts = Counter(id_key(each.email) for each in accounts)
        self._by_email = {id_key(a.email): a for a in accounts if counts[id_key(a.email)] == 1}
        self._by_number = defaultdict(list)
        for each in accounts:
            self._by_number[bare_number(each.username) or None].append(each)
        self._used = set(course.members.values_list("account", flat=True))

    def take(self, person: Person) -> User | None:
        """Their account, or a new one that is not saved yet. None if their id is a stranger's."""
        by_email = self._by_email.get(id_key(person.email)) if "@" in person.email else None
        found = by_login = self._by_login.get(id_key(person.id))
        if by_email and by_email.pk not in self._used:
            found = by_email
        elif by_login:
            if _is_another(by_login, person) or by_login.pk in self._used:
                return None
        elif len(alike := self._by_number[bare_number(person.id)]) == 1:  # Excel drops zeros.
            named = person.name and any(each.name for each in alike[0].memberships.all())
            if named and not _is_another(alike[0], person) and alike[0].pk not in self._used:
                found = alike[0]
        if not found:
            return User(username=person.id, email=person.email, password=make_password(None))
        self._used.add(found.pk)
        return found


def _is_another(account: User, person: Person) -> bool:
    names = [each.name for each in account.memberships.all() if each.name]
    return bool(names) and all(are_strangers(name, person.name) for name in names)


def _roster_fields(member: Member) -> list[object]:
    return [getattr(member, field) for field in _FROM_ROSTER]


def _match(
    roster: Roster, members: Sequence[Member], settled: Collection[str]
) -> tuple[dict[int, Member], list[Doubt]]:
    """By position in the roster, each person's account: by login, or else as `grade` matches."""
    by_login = {id_key(member.username): member for member in members}
    logins = (by_login.get(id_key(person.id)) for person in roster.people)
    accounts = {index: member for index, member in enumerate(logins) if member}
    places = [index for index in range(len(roster.people)) if index not in accounts]
    people, taken = [roster.people[index] for index in places], set(accounts.values())
    others = [member for member in members if member not in taken]
    found = RosterIndex(roster.system, people).find_all(
        [
            Identity((member.username, *member.aliases), member.name, member.system)
            for member in others
        ]
    )
    for at, (first, *rest) in rivals(found).items():
        best, member = found[first].evidence, others[first]
        alone = not rest or found[rest[0]].evidence < best
        # A name alone may be a namesake's, and a short id may be another system's.
        by_email = "@" in member.email and id_key(member.email) == id_key(people[at].email)
        agrees = by_email or not are_strangers(member.name, people[at].name)
        if alone and best > Evidence.NAME and agrees:
            accounts[places[at]] = member
            taken.add(member)
    doubts = []
    for member, candidates in zip(others, found, strict=True):
        for at in candidates.people:
            if member not in taken and places[at] not in accounts and not member.is_staff:
                doubts.append(Doubt(people[at], member))
                if doubts[-1].key in settled:
                    accounts[places[at]] = member
                    taken.add(member)
    return accounts, doubts


def _renamed(
    enrolled: Sequence[Member], updates: Sequence[Update], added: Sequence[Member]
) -> dict[str, str]:
    """A section is renamed if the file lacks it, and gives most of it one name that is new."""
    sizes = Counter(member.section for member in enrolled)
    in_file = {each.new.section for each in updates} | {member.section for member in added}
    flows = Counter((each.old.section, each.new.section) for each in updates if each.old.is_active)
    sources = defaultdict(list)
    for (old, new), count in flows.items():
        if old and old not in in_file and new not in sizes and 2 * count > sizes[old]:
            sources[new].append(old)
    return {old[0]: new for new, old in sources.items() if len(old) == 1}
