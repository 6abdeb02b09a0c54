"""Match each score to its row of a gradebook."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.gradebook.layout import Layout
from judge.gradebook.lookup import Identity, RosterIndex, rivals
from judge.gradebook.roster import Person
from judge.i18n import _


class Score(Struct, frozen=True):
    """A student's score for one lab, with all that is known of who they are."""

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
        """Whether it says only that a roster named them."""
        return not self.handed_in and not self.score


class PersonRow(Struct, frozen=True):
    """A row of a gradebook, with the person whom it lists."""

    layout: Layout
    index: int
    person: Person


def match_rows(
    rows: Sequence[PersonRow], scores: Sequence[Score]
) -> tuple[dict[int, Score], list[str]]:
    """The score of each row that has one, by position, and the students who have no row."""
    layout = rows[0].layout
    places: dict[Person, list[int]] = {}
    for index, row in enumerate(rows):
        places.setdefault(replace(row.person, section=""), []).append(index)
    people = list(places)
    identities = [Identity((each.id, *each.aliases), each.name, each.system) for each in scores]
    found = RosterIndex(layout.header.system, people).find_all(identities)

    def doubt(contenders: Sequence[int], meant: Sequence[int]) -> UsageError:
        row = rows[places[people[meant[0]]][0]]
        place = row.layout.table.place(row.index)
        return _doubt(
            place, [scores[each] for each in contenders], [people[each] for each in meant]
        )

    for index, each in enumerate(found):
        if len(each.people) > 1 and not scores[index].is_blank:
            raise doubt([index], each.people)
    owners: dict[int, Score] = {}
    paired = set()
    for person_at, contenders in rivals(found).items():
        # A roster that could not be joined to the download leaves a blank beside the real score.
        real = [each for each in contenders if not scores[each].is_blank]
        first, *others = real or contenders[:1]
        if others and found[others[0]].evidence == found[first].evidence:
            raise doubt([first, *others], [person_at])
        paired.add(first)
        owners |= dict.fromkeys(places[people[person_at]], scores[first])
    strangers = [each for at, each in enumerate(scores) if at not in paired and not each.is_blank]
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
