"""Write one lab's scores into the instructor's own gradebook export."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Protocol

from msgspec import Struct

from judge.errors import UsageError
from judge.gradebook.columns import Column, candidates, decimal_mark, not_plain
from judge.gradebook.directory import Claim, Directory, rivals
from judge.gradebook.layout import Layout, find_layouts
from judge.gradebook.matching import label
from judge.gradebook.roster import Person, people_in
from judge.gradebook.spelling import number, squashed
from judge.i18n import Text, _

# Canvas's marks for an excused student, and for one who was not set the assignment.
_EXEMPT = ("ex", "excused", "exempt", "na")


class Named(Protocol):
    """What a gradebook's header may call a lab."""

    @property
    def id(self) -> str: ...
    @property
    def file(self) -> str: ...
    @property
    def title(self) -> Text: ...


class Score(Struct, frozen=True):
    id: str
    name: str
    aliases: tuple[str, ...]
    system: str
    score: float | None
    """None where the judge failed."""
    max_score: float


class Filled(Struct, frozen=True):
    """The new file. Its lists name students, as `name (id)`."""

    data: bytes
    system: str
    column: str
    maximum: float | None
    """None if the gradebook states none, and the scores are written as they are."""
    count: int
    replaced: list[str]
    """Their cell had another grade."""
    kept: list[str]
    """Excused or locked, so their cell is as it was; as it is for the next two."""
    unscored: list[str]
    """The judge failed."""
    absent: list[str]
    """In the gradebook, with no score."""
    strangers: list[str]
    """With a score, and no row."""


def fill(
    data: bytes, name: str, lab: Named, scores: Sequence[Score], column: str | None = None
) -> Filled:
    layout, chosen = _choose(find_layouts(data, name), lab, column)
    rows = list(people_in(layout))
    owners, strangers = _owners(layout, rows, scores)
    mark, changes, maximum = decimal_mark(layout), {}, None
    lists: dict[str, list[str]] = {"replaced": [], "kept": [], "unscored": [], "absent": []}
    for row, person in rows:
        old, score = layout.table.cell(row, chosen.index), owners.get(row)
        if squashed(old) in _EXEMPT or squashed(layout.cell(row, "changeable")) == "no":
            lists["kept"].append(label(person))
        elif score is None or score.score is None:
            lists["unscored" if score else "absent"].append(label(person))
        else:
            maximum = _maximum(layout, row, chosen, mark)
            new = changes[row, chosen.index] = _scaled(score.score, score.max_score, maximum)
            if number(old, mark) not in (None, new):
                lists["replaced"].append(f"{label(person)}: {old} → {new:f}")
    written = layout.table.rewrite(changes, mark)
    most = None if maximum is None else float(maximum)
    system = layout.header.system
    return Filled(written, system, chosen.header, most, len(changes), **lists, strangers=strangers)


def _choose(layouts: list[Layout], lab: Named, given: str | None) -> tuple[Layout, Column]:
    names = lab.id, lab.file, *lab.title.values()
    fit = [(each, column) for each in layouts for column in candidates(each, names, given)]
    if len(fit) != 1:
        raise not_plain(layouts, lab.id, given, [column for _layout, column in fit])
    layout, column = fit[0]
    if not column.in_points:
        message = _(
            "{file}: the column `{column}` is not in points. Have the course system show it "
            "as points, and export it again."
        )
        raise UsageError(message.format(file=layout.table.file, column=column.header))
    return layout, column


def _owners(
    layout: Layout, rows: list[tuple[int, Person]], scores: Sequence[Score]
) -> tuple[dict[int, Score], list[str]]:
    """The score of each row that has one, and the students who have no row."""
    places: dict[Person, list[int]] = {}
    for row, person in rows:
        places.setdefault(
            Person(person.id, person.name, aliases=person.aliases, key=person.key), []
        ).append(row)
    people = list(places)
    claims = [Claim((each.id, *each.aliases), each.name, each.system) for each in scores]
    found = Directory(layout.header.system, people).find_all(claims)

    def doubt(claimants: Sequence[int], meant: Sequence[int]) -> UsageError:
        message = _(
            "{place}: cannot tell whether the work of {students} belongs to {people}. "
            "Grade again with a roster that has the work's id in the right row under the header "
            "`Alias`, or delete those rows and enter their grades by hand."
        )
        return UsageError(
            message.format(
                place=layout.table.place(places[people[meant[0]]][0]),
                students=_(" or ").join(_label(scores[each]) for each in claimants[:5]),
                people=_(" or ").join(label(people[each]) for each in meant[:5]),
            )
        )

    for index, each in enumerate(found):
        if len(each.people) > 1:
            raise doubt([index], each.people)
    owners: dict[int, Score] = {}
    placed = set()
    for person_at, (first, *others) in rivals(found).items():
        # A zero may only mean that the roster's student was never joined to their work.
        hollow = not scores[first].score and any(scores[each].score for each in others)
        if hollow or (others and found[others[0]].evidence == found[first].evidence):
            raise doubt([first, *others], [person_at])
        placed.add(first)
        owners |= dict.fromkeys(places[people[person_at]], scores[first])
    if not owners:
        message = _(
            "{file}: none of its students has a score. Export the gradebook of this class and "
            "assignment, or grade again with it as --roster."
        )
        raise UsageError(message.format(file=layout.table.file))
    return owners, [_label(each) for index, each in enumerate(scores) if index not in placed]


def _label(score: Score) -> str:
    return label(Person(score.id, score.name))


def _maximum(layout: Layout, row: int, column: Column, mark: str) -> Decimal | None:
    written = layout.cell(row, "maximum") if layout.header.system == "moodle" else column.maximum
    maximum = number(written, mark)
    if written and not maximum:
        message = _(
            "{file}: the column `{column}` is out of `{maximum}`. Give it a number of points "
            "above 0, and export it again."
        )
        file = layout.table.file
        raise UsageError(message.format(file=file, column=column.header, maximum=written))
    return maximum


def _scaled(score: float, out_of: float, maximum: Decimal | None) -> Decimal:
    """To two places, which every system keeps."""
    value = Decimal(str(score))
    if maximum is not None and out_of:
        if score == out_of:
            return maximum.normalize()
        value = value * maximum / Decimal(str(out_of))
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP).normalize()
