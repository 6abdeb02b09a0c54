"""Which column of a gradebook is a lab's, and what it is out of."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from unicodedata import normalize

from msgspec import Struct

from judge.errors import UsageError
from judge.gradebook.headers import IDENTITY
from judge.gradebook.layout import Layout, is_maximum_row
from judge.gradebook.normalise import squashed, tidy, words
from judge.i18n import _
from judge.values import clip

_POINTS = r"(?P<most>\d[\d.,]*)"
_HEADERS = {
    "canvas": r"(?!.*(?:current|final|override) (?:score|points|grade) \()"
    r"(?P<title>.*) ?\((?P<id>\d+)\)",
    # A calculated column says `up to` before its points.
    "blackboard": rf"(?P<title>.*?) ?(?:\[[^][:]*: ?{_POINTS} ?(?P<shown>[^][]*)\] ?(?=\||$)"
    r"|(?<!\] )(?<!\])(?=\|))(?:\| ?(?P<id>\d+))?",
    "brightspace": rf"(?P<title>.*) Points Grade(?: ?<"
    rf"(?:[^<>]*?Max[ _]?Points:? ?{_POINTS})?[^<>]*>)?",
    "plain": rf"(?:Assignment: )?(?P<title>.*?)(?: ?\((?P<shown>Real|Percentage|Letter)\)| ?"
    rf"(?:[(\[/]|out of) ?"
    rf"(?:/|max:?|out of|เต็ม)? ?(?!\d{{4}}){_POINTS} ?(?:points|pts|marks|คะแนน)?[)\]]?)?",
}
_NOT_POINTS = ("percentage", "letter", "text", "completeincomplete")


class Column(Struct, frozen=True):
    index: int
    header: str
    title: str
    id: str = ""
    maximum: str | None = None
    """As it is written; None if the gradebook does not say."""
    in_points: bool = True


def candidates(layout: Layout, names: Sequence[str], given: str | None) -> list[Column]:
    """The columns that fit best. `names` are the lab's."""
    columns = list(grade_columns(layout))
    if given is not None:
        tests = (
            lambda each: each.header == tidy(given),
            lambda each: _words(given) in (_words(each.header), _words(each.title), [each.id]),
        )
    else:
        wanted = [parts for name in names if (parts := _words(name))]
        tests = (
            lambda each: _words(each.title) in wanted,
            lambda each: any(_holds(_words(each.title), parts) for parts in wanted),
        )
    for test in tests:
        if fitting := list(filter(test, columns)):
            return fitting
    alone = given is None and len(columns) == 1 and layout.header.system != "plain"
    return columns if alone else []


def grade_columns(layout: Layout) -> Iterator[Column]:
    header, titles = layout.header, layout.titles
    if header.system == "moodle":
        if (index := header.columns.get("grade")) is not None:
            in_points = "scale" not in header.columns
            yield Column(index, titles[index], titles[index], in_points=in_points)
        return
    identity = {index for role, index in header.columns.items() if role in IDENTITY}
    maximums = _maximum_row(layout)
    for index, title in enumerate(titles):
        found = re.fullmatch(_HEADERS[header.system], normalize("NFKC", title[:500]), re.IGNORECASE)
        if found and title and index not in identity:
            parts = found.groupdict("")
            most = None if maximums is None else layout.table.cell(maximums, index)
            in_points = squashed(parts.get("shown", "")) not in _NOT_POINTS
            most = most or parts.get("most") or (most if header.system == "canvas" else None)
            yield Column(index, title, parts["title"].strip(), parts.get("id", ""), most, in_points)


def unclear_column(
    layouts: Sequence[Layout], lab: str, given: str | None, fit: list[Column]
) -> UsageError:
    file = layouts[0].table.file
    columns = fit or [column for layout in layouts for column in grade_columns(layout)]
    if not columns:
        message = _(
            "{file} has no column for grades. Create the assignment in the course system, "
            "and export the gradebook again."
        )
        return UsageError(message.format(file=file))
    if fit:
        message = _("{file}: several columns fit `{name}`. Give --column one of: {columns}.")
    else:
        message = _("{file}: no column is named for `{name}`. Give --column one of: {columns}.")
    listed = clip(", ".join(f"`{each.header}`" for each in columns), 1500)
    return UsageError(
        message.format(file=file, name=lab if given is None else given, columns=listed)
    )


def decimal_mark(layout: Layout) -> str:
    """The decimal mark of the file's own numbers, or else the one that suits its separator."""
    if not layout.table.separator:
        return "."
    cells = (cell for row in layout.body for cell in layout.table.rows[row] if cell)
    marks = Counter(
        found[1]
        for cell in islice(cells, 20_000)
        if (found := re.fullmatch(r"\s*\d+([.,])(?:\d\d?|\d{4,})\s*", cell))
    )
    return max(marks, key=marks.__getitem__, default="," if layout.table.separator == ";" else ".")


def _maximum_row(layout: Layout) -> int | None:
    """The row of maximums: under the header, or in one's own sheet above it or at the foot."""
    for row in chain(layout.body[:10], range(layout.header.row), layout.body[-10:]):
        labels = [cell for cell in layout.table.rows[row] if re.match(r"\s*[^\d\s(]", cell)]
        if len(labels) == 1 and is_maximum_row(layout, row, labels[0]):
            return row
        if any(squashed(each) == "pointspossible" for each in labels):
            return row
    return None


def _words(text: str) -> list[str]:
    """Words and numbers, so that `Lab 07` is `lab7`, and is not `lab70`."""
    parts = re.findall(r"\d+|[^\d ]+", " ".join(words(text)))
    return [part.lstrip("0") or "0" for part in parts]


def _holds(whole: list[str], part: list[str]) -> bool:
    """Whether a title holds a name: `Lab 7: puzzle` holds `lab7`, and `Lab 7.2` does not."""
    return any(
        whole[at : at + len(part)] == part
        and not (
            part[-1].isdigit() and re.fullmatch(r"\d|[a-z]", "".join(whole[at + len(part) :][:1]))
        )
        for at in range(len(whole))
    )
