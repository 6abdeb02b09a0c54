"""Read marks by hand from a spreadsheet that has a column for each criterion."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from judge.errors import UsageError
from judge.gradebook.columns import Column, decimal_mark, grade_columns
from judge.gradebook.layout import Layout, find_layouts, read_file
from judge.gradebook.normalise import number, squashed
from judge.gradebook.roster import Person, people_in
from judge.i18n import _
from judge.policy import Marks, MarksFile
from judge.reports.wording import points
from judge.results import add_points
from judge.values import clip

LONGEST_COMMENT = 5000
_COMMENT = ("comment", "comments", "feedback", "ความเห็น", "ความคิดเห็น")
_BLANK = ("", "-", "\N{EN DASH}")


class MarkedRow(Struct, frozen=True):
    person: Person
    place: str
    marks: Marks


def read_marks(source: MarksFile, lab: str, rubric: Mapping[str, float]) -> Iterator[MarkedRow]:
    """The rows that have a mark or a comment. A workbook may have a sheet for each section."""
    layouts = find_layouts(read_file(source.path), str(source.path))
    sheets = [(layout, _columns(layout, source, lab, rubric)) for layout in layouts]
    marked = [(layout, columns) for layout, columns in sheets if columns] or sheets[:1]
    for layout, columns in marked:
        for name in (name for name in rubric if name not in columns):
            raise _no_column(layout, source, name)
        comment = _column(layout, lab, _COMMENT, source.comments)
        if source.comments and not comment:
            raise _no_column(layout, source, source.comments)
        mark = decimal_mark(layout)
        for row, person in people_in(layout):
            place, given = layout.table.place(row), {}
            for name, column in columns.items():
                if (cell := layout.table.cell(row, column.index)) not in _BLANK:
                    given[name] = _points(cell, column, rubric[name], mark, place)
            text = clip(layout.table.cell(row, comment.index), LONGEST_COMMENT) if comment else ""
            if given or text:
                yield MarkedRow(person, place, Marks(given, text))


def _columns(
    layout: Layout, source: MarksFile, lab: str, rubric: Mapping[str, float]
) -> dict[str, Column]:
    found = {name: _column(layout, lab, [name], source.columns.get(name, "")) for name in rubric}
    return {name: column for name, column in found.items() if column}


def _column(layout: Layout, lab: str, names: Sequence[str], given: str) -> Column | None:
    """The one that is headed as the policy says, or else `lab: name`, or else `name`."""
    for headers in [[given]] if given else ([lab + name for name in names], names):
        wanted = set(map(squashed, headers))
        fit = [c for c in grade_columns(layout) if wanted & {squashed(c.title), squashed(c.header)}]
        if fit[1:]:
            message = _("{file}: two columns are headed `{column}`. Rename one.")
            raise UsageError(message.format(file=layout.table.file, column=fit[0].title))
        if fit:
            return fit[0]
    return None


def _no_column(layout: Layout, source: MarksFile, name: str) -> UsageError:
    message = _(
        "{file}: no column is headed `{name}`. Add it, or name another under `marks` in the "
        "policy. Its columns are: {columns}."
    )
    listed = clip(", ".join(f"`{title}`" for title in layout.titles if title), 1500)
    wanted = source.columns.get(name, name)
    return UsageError(message.format(file=layout.table.file, name=wanted, columns=listed))


def _points(cell: str, column: Column, most: float, mark: str, place: str) -> float:
    """A cell as points out of `most`. The cell or its column may say that it is out of others."""
    typed, _slash, own = cell.replace("%", "/100").partition("/")
    stated = own or column.maximum
    score, out_of = number(typed, mark), number(stated, mark) if stated else most
    if score is None or not out_of or float(score) > float(out_of):
        message = _("{place}: `{column}` has `{found}`. Write a number from 0 to {most}.")
        top, found = points(float(out_of or most)), clip(cell, 60)
        raise UsageError(message.format(place=place, column=column.header, found=found, most=top))
    return add_points([float(score) * most / float(out_of)])
