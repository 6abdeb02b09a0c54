"""Which row of a gradebook each score belongs in."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.gradebook.directory import Claim, Directory, rivals
from judge.gradebook.layout import Layout
from judge.gradebook.roster import Person
from judge.i18n import _


class Score(Struct, frozen=True):
    id: str
    name: str
    aliases: tuple[str, ...]
    system: str
    score: float | None
    """None where the judge failed."""
    max_score: float
    handed_in: bool = True

    @property
    def label(self) -> str:
        return Person(self.id, self.name).label

    @property
    def is_blank(self) -> bool:
        """It says only that a roster named them."""
        return not self.handed_in and not self.score


class Seat(Struct, frozen=True):
    layout: Layout
    row: int
    person: Person


def assign(seats: Sequence[Seat], scores: Sequence[Score]) -> tuple[dict[int, Score], list[str]]:
    """The score of each seat that has one, by position, and the students who have no seat."""
    layout = seats[0].layout
    places: dict[Person, list[int]] = {}
    for index, seat in enumerate(seats):
        places.setdefault(replace(seat.person, section=""), []).append(index)
    people = list(places)
    claims = [Claim((each.id, *each.aliases), each.name, each.system) for each in scores]
    found = Directory(layout.header.system, people).find_all(claims)

    def doubt(claimants: Sequence[int], meant: Sequence[int]) -> UsageError:
        seat = seats[places[people[meant[0]]][0]]
        place = seat.layout.table.place(seat.row)
        return _doubt(place, [scores[each] for each in claimants], [people[each] for each in meant])

    for index, each in enumerate(found):
        if len(each.people) > 1 and not scores[index].is_blank:
            raise doubt([index], each.people)
    owners: dict[int, Score] = {}
    seated = set()
    for person_at, claimants in rivals(found).items():
        # A roster that could not be joined to the download leaves a blank beside the real score.
        first, *others = [each for each in claimants if not scores[each].is_blank] or claimants[:1]
        if others and found[others[0]].evidence == found[first].evidence:
            raise doubt([first, *others], [person_at])
        seated.add(first)
        owners |= dict.fromkeys(places[people[person_at]], scores[first])
    strangers = [each for at, each in enumerate(scores) if at not in seated and not each.is_blank]
    if not owners or (strangers and all(each.is_blank for each in owners.values())):
        message = _(
            "{file}: none of its students matches the graded work. Export the gradebook of this "
            "class and assignment, or grade again with it as --roster."
        )
        raise UsageError(message.format(file=layout.table.file))
    return owners, [each.label for each in strangers]


def _doubt(place: str, scores: Sequence[Score], people: Sequence[Person]) -> UsageError:
    message = _(
        "{place}: the work of {students} and the rows of {people} cannot be paired. Grade again "
        "with a roster that has the work's id in the right row under the header `Alias`, or "
        "delete those rows and enter their grades by hand."
    )
    students = ", ".join(each.label for each in scores[:5])
    rows = ", ".join(each.label for each in people[:5])
    return UsageError(message.format(place=place, students=students, people=rows))
