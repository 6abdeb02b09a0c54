"""Write one lab's scores into the instructor's own gradebook export."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.gradebook.columns import Column, candidates, decimal_mark, unclear_column
from judge.gradebook.groups import with_groups
from judge.gradebook.layout import Layout, find_layouts
from judge.gradebook.normalise import number, squashed
from judge.gradebook.roster import Roster, is_preview, no_students, people_in
from judge.gradebook.row_matching import Pairing, PersonRow, Score, match_rows
from judge.i18n import Text, _

__all__ = ["Filled", "LabNames", "Score", "fill"]

# Canvas's marks for an excused student, and for one who was not set the assignment.
_EXEMPT = ("ex", "excused", "exempt", "na")


class LabNames(Protocol):
    """What a gradebook's header may call a lab."""

    @property
    def id(self) -> str: ...
    @property
    def file(self) -> str: ...
    @property
    def title(self) -> Text: ...


class Filled(Struct, frozen=True):
    """A filled gradebook, and what was done to it. Its lists name students, as `name (id)`."""

    data: bytes
    system: str
    column: str
    maximum: float | None = None
    """None if the gradebook states none, and the scores are written as they are."""
    count: int = 0
    replaced: list[str] = []
    """Their cell had another grade."""
    kept: list[str] = []
    """Excused or locked, so their cell is as it was; as it is for the next two."""
    unscored: list[str] = []
    """The judge failed."""
    absent: list[str] = []
    """In the gradebook, with no score."""
    waiting: list[str] = []
    """Their work is still being graded."""
    unmarked: list[str] = []
    """Their marks by hand are still to come."""
    earlier: list[str] = []
    """They handed nothing in, and keep the grade that they had."""
    strangers: list[str] = []
    """With a score, and no row."""
    doubtful: list[str] = []
    """They have no work of their own, but some may belong to them."""
    by_name: list[str] = []
    shared: list[str] = []
    """They got their group's score."""
    paired: set[str] = set()
    """The ids of the scores that have a row of their own."""
    formulas: bool = False
    """A workbook has some, whose stored values may now be stale."""


def fill(
    data: bytes,
    name: str,
    lab: LabNames,
    scores: Sequence[Score],
    column: str | None = None,
    zero_missing: bool = False,
    groups: tuple[Roster, str] | None = None,
) -> Filled:
    """Fill the column named `column`, or else the lab's, in the gradebook `data`.

    The 0 for handing nothing in replaces an earlier grade only with `zero_missing`. `groups` is a
    list of groups with its file's name. A Moodle worksheet has its own, if it is for group work.
    """
    sheets = _choose(find_layouts(data, name), lab, column)
    rows = [PersonRow(layout, *each) for layout, _column in sheets for each in people_in(layout)]
    if not rows:
        raise no_students(name)
    first, chosen = sheets[0]
    system = first.header.system
    if groups:
        people = with_groups([row.person for row in rows], system, *groups)
        rows = [replace(row, person=person) for row, person in zip(rows, people, strict=True)]
    pairing = match_rows(rows, scores, by_member=bool(groups) or system == "moodle")
    filled = Filled(data, system, chosen.header, strangers=pairing.strangers, paired=pairing.paired)
    if first.table.sheet:
        from judge.gradebook.xlsx import has_formulas

        filled = replace(filled, formulas=has_formulas(data))
    for layout, chosen in sheets:
        own = {at: row for at, row in enumerate(rows) if row.layout is layout}
        filled = _fill_sheet(filled, layout, chosen, own, pairing, zero_missing)
    return filled


def _choose(layouts: list[Layout], lab: LabNames, given: str | None) -> list[tuple[Layout, Column]]:
    """The lab's column in each sheet, as a workbook may have a sheet for each section."""
    names = lab.id, lab.file, *lab.title.values()
    fit = [(each, column) for each in layouts for column in candidates(each, names, given)]
    titles = {squashed(column.title) for _layout, column in fit}
    if len(titles) != 1 or len({layout.table.sheet for layout, _column in fit}) < len(fit):
        raise unclear_column(layouts, lab.id, given, [column for _layout, column in fit])
    for layout, column in fit:
        if not column.in_points:
            message = _(
                "{file}: the column `{column}` is not in points. Have the course system show it "
                "as points, and export it again."
            )
            raise UsageError(message.format(file=layout.table.file, column=column.header))
    return fit


def _fill_sheet(
    filled: Filled,
    layout: Layout,
    column: Column,
    rows: dict[int, PersonRow],
    pairing: Pairing,
    zero_missing: bool,
) -> Filled:
    mark, changes = decimal_mark(layout), {}
    for at, row in rows.items():
        score = pairing.owners.get(at)
        old, label = layout.table.cell(row.index, column.index), row.person.label
        if score is None and is_preview(row.person, layout.header.system):
            continue
        if squashed(old) in _EXEMPT or squashed(layout.cell(row.index, "changeable")) == "no":
            filled.kept.append(label)
        elif at in pairing.doubtful and not zero_missing:
            filled.doubtful.append(label)
        elif score is None:
            filled.absent.append(label)
        elif score.unmarked:
            filled.unmarked.append(label)
        elif score.score is None:
            (filled.waiting if score.waiting else filled.unscored).append(label)
        elif not (score.handed_in or zero_missing) and squashed(old) and number(old, mark) != 0:
            filled.earlier.append(f"{label}: {old}")
        else:
            maximum = _maximum(layout, row.index, column, mark)
            new = changes[row.index, column.index] = _scaled(score.score, score.max_score, maximum)
            if number(old, mark) not in (None, new):
                filled.replaced.append(f"{label}: {old} → {new:f}")
            if at in pairing.by_name:
                filled.by_name.append(f"{label} ← {score.label}")
            if at in pairing.shared:
                filled.shared.append(f"{label} ← {score.label}")
            filled = replace(filled, maximum=None if maximum is None else float(maximum))
    data = layout.table.rewrite(filled.data, changes, mark)
    return replace(filled, data=data, count=filled.count + len(changes))


def _maximum(layout: Layout, row: int, column: Column, mark: str) -> Decimal | None:
    written = layout.cell(row, "maximum") if layout.header.system == "moodle" else column.maximum
    if written is None:
        return None
    if not (maximum := number(written, mark)):
        message = _(
            "{file}: the column `{column}` is out of `{maximum}`. Give it a number of points "
            "above 0, and export it again."
        )
        file = layout.table.file
        raise UsageError(message.format(file=file, column=column.header, maximum=written))
    return maximum


def _scaled(score: float, out_of: float, maximum: Decimal | None) -> Decimal:
    """The score out of `maximum`, to the two places that every system keeps."""
    value = Decimal(str(score))
    if maximum is not None and out_of:
        if score == out_of:
            return maximum.normalize()
        value = value * maximum / Decimal(str(out_of))
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP).normalize()
