"""Match each score to its row of a gradebook."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.gradebook.groups import Groups, is_group_name
from judge.gradebook.layout import Layout
from judge.gradebook.lookup import Candidates, Evidence, Identity, RosterIndex, rivals
from judge.gradebook.normalise import name_keys
from judge.gradebook.roster import Person
from judge.i18n import _


class Score(Struct, frozen=True):
    """A student's score for one lab, with all that is known of who they are."""

    id: str
    name: str
    aliases: tuple[str, ...]
    system: str
    score: float | None
    """None where the judge failed, or while it waits."""
    max_score: float
    handed_in: bool = True
    enrolled: bool = False
    """They have an account on the website, so they are more than a name on a roster."""
    in_doubt: bool = False
    """Some work that went to nobody, or to somebody else, may be theirs."""
    waiting: bool = False
    """The website is still grading some of their work."""
    unmarked: bool = False
    """Marks by hand are still to come."""

    @property
    def share(self) -> float | None:
        return self.score and self.score / (self.max_score or 1)

    @property
    def label(self) -> str:
        return Person(self.id, self.name).label

    @property
    def is_blank(self) -> bool:
        """Whether it says only that a roster named them."""
        return not (self.handed_in or self.enrolled or self.score)


class PersonRow(Struct, frozen=True):
    """A row of a gradebook, with the person whom it lists."""

    layout: Layout
    index: int
    person: Person


class Pairing(Struct, frozen=True):
    """Which score goes into which row, by the row's position."""

    owners: dict[int, Score]
    paired: set[str]
    """The ids of the scores that have a row as one student's."""
    strangers: list[str]
    """The students who have work and no row."""
    by_name: set[int]
    """The rows that nothing but a name ties to their score."""
    shared: set[int]
    """The rows that get a group's score."""
    doubtful: set[int]
    """The rows of those without work to whom some may belong."""


def match_rows(rows: Sequence[PersonRow], scores: Sequence[Score], by_member: bool) -> Pairing:
    """Pair scores with rows. With `by_member`, one without work gets the score of their group."""
    layout = rows[0].layout
    places: dict[Person, list[int]] = {}
    for index, row in enumerate(rows):
        places.setdefault(replace(row.person, section=""), []).append(index)
    people = list(places)
    identities = [Identity((each.id, *each.aliases), each.name, each.system) for each in scores]
    found = RosterIndex(layout.header.system, people).find_all(identities)
    groups, offers = Groups(people), dict[int, list[int]]()
    for index, identity in enumerate(identities):
        for member in groups.named(identity, found[index].people):
            offers.setdefault(member, []).append(index)
            found[index] = Candidates(Evidence.NONE, ())

    def doubt(contenders: Sequence[int], meant: Sequence[int]) -> UsageError:
        row = rows[places[people[meant[0]]][0]]
        place = row.layout.table.place(row.index)
        return _doubt(
            place, [scores[each] for each in contenders], [people[each] for each in meant]
        )

    for index, each in enumerate(found):
        if len(each.people) > 1 and not scores[index].is_blank:
            raise doubt([index], each.people)
    own = {}
    for person, contenders in rivals(found).items():
        # A roster that could not be joined to the download leaves a blank beside the real score.
        real = [each for each in contenders if not scores[each].is_blank]
        if real and found[real[0]].evidence == Evidence.NAME:
            # But a blank with the same name is a namesake's, whose row this may be.
            names = name_keys(scores[real[0]].name or scores[real[0]].id)
            real = [at for at in contenders if at in real or names & name_keys(scores[at].name)]
        first, *others = real or contenders[:1]
        if others and found[others[0]].evidence == found[first].evidence:
            raise doubt([first, *others], [person])
        own[person] = first
    with_work = {person: index for person, index in own.items() if scores[index].handed_in}
    if by_member:
        offers = groups.offers(with_work) | offers
    offers = {person: each for person, each in offers.items() if person not in with_work}
    shared = {p: e[0] for p, e in offers.items() if len({scores[at].share for at in e}) == 1}
    doubtful = offers.keys() - shared.keys()
    unknown_group = layout.header.system == "canvas" and any(
        found[at].evidence == Evidence.KEY and is_group_name(scores[at].name, people[person].name)
        for person, at in with_work.items()
        if not (scores[at].enrolled or groups.of(person))
    )
    doubtful |= {p for p, at in own.items() if unknown_group or scores[at].in_doubt} - offers.keys()
    chosen = own | shared
    used = {*own.values(), *shared.values()}
    strangers = [each for at, each in enumerate(scores) if at not in used and not each.is_blank]
    if not chosen or (strangers and all(scores[at].is_blank for at in chosen.values())):
        message = _(
            "{file}: none of its students matches the graded work. Export the gradebook of this "
            "class and assignment, or grade again with it as --roster."
        )
        if any(each.enrolled for each in scores):
            message = _(
                "{file}: none of its students has an account here. Check that it is of the same "
                "class, or import it as a roster first."
            )
        raise UsageError(message.format(file=layout.table.file))

    def rows_of(positions: Iterable[int]) -> set[int]:
        return {row for person in positions for row in places[people[person]]}

    # A Brightspace download has nothing but names to go by.
    by_name = (p for p, at in with_work.items() if found[at].evidence == Evidence.NAME)
    return Pairing(
        owners={row: scores[at] for person, at in chosen.items() for row in rows_of([person])},
        paired={scores[at].id for at in own.values()},
        strangers=[each.label for each in strangers],
        by_name=rows_of(p for p in by_name if scores[own[p]].system != "brightspace"),
        shared=rows_of(shared),
        doubtful=rows_of(doubtful - with_work.keys()),
    )


def _doubt(place: str, scores: Sequence[Score], people: Sequence[Person]) -> UsageError:
    message = _(
        "{place}: the work of {students} and the rows of {people} cannot be paired. Grade again "
        "with a roster that has the work's id in the right row under the header `Alias`, or "
        "delete those rows and enter their grades by hand."
    )
    students = ", ".join(each.label for each in scores[:5])
    rows = ", ".join(each.label for each in people[:5])
    return UsageError(message.format(place=place, students=students, people=rows))
