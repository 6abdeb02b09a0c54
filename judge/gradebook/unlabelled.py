"""Know a table by its shape, where its header is in another language or is missing."""

import re
from collections.abc import Callable, Sequence

from judge.gradebook.headers import Columns, System
from judge.gradebook.spelling import tidy, written_id

Rows = Sequence[list[str]]
PARTICIPANT = re.compile(r"[^\d@]{2,40}?(\d{1,12})")


def translated_worksheet(rows: Rows, at: int, known: Columns, system: System) -> Columns | None:
    """Moodle's has `Participant 7` first, and the grade just before a maximum that all share."""
    if system not in ("plain", "moodle") or sum(map(bool, rows[at])) < 6:
        return None
    if "scale" in known or {"identifier", "grade", "maximum", "submitted"} <= known.keys():
        return None
    body = [row for row in rows[at + 1 :] if any(map(str.strip, row))]
    if not body or re.search(r"\d", rows[at][0]):
        return None
    if not all(PARTICIPANT.fullmatch(row[0].strip()) for row in body):
        return None
    cells = [[*map(tidy, column)] for column in zip(*body, strict=False)]
    maximum = known.get("maximum") or _last(cells, _is_maximum)
    if not maximum or maximum < 3:
        return None
    times = [index for index in range(maximum + 1, len(cells)) if _is_times(cells[index])]
    if not times:
        return None
    columns = {"identifier": 0, "grade": maximum - 1, "maximum": maximum, "submitted": times[0]}
    if 2 * len(set(cells[1])) > len(body):  # Under blind marking the status stands here.
        columns["name"] = 1
    if email := _last(cells[:maximum], lambda column: all("@" in cell for cell in column)):
        columns["email"] = email
    return columns | {role: index for role, index in known.items() if role != "grade"}


def translated_blackboard(header: list[str], known: Columns) -> Columns | None:
    """Its first three columns are always these, and a grade column ends in its number."""
    if any(re.search(r"\]\s*\|\s*\d+\s*$", cell) for cell in header[3:]):
        return {"last": 0, "first": 1, "username": 2} | known
    return None


def bare_list(rows: Rows) -> Columns | None:
    """Ids with no header, and perhaps a name and an email address beside each."""
    body = [row for row in rows if any(map(str.strip, row))]
    cells = list(zip(*body, strict=False))

    def those(pattern: str) -> list[int]:
        return [
            index
            for index, column in enumerate(cells)
            if all(re.fullmatch(pattern, written_id(cell)) for cell in column)
        ]

    ids, names = those(r"[A-Za-z]{0,3}\d{4,}"), those(r"[^\d@]+")
    if len(ids) != 1:
        return None
    columns = dict(zip(("first", "last"), names, strict=False))
    return columns | dict(zip(("number", "email"), ids + those(r"\S+@\S+"), strict=False))


def _last(cells: Sequence[Sequence[str]], test: Callable[[Sequence[str]], bool]) -> int | None:
    return next((index for index in reversed(range(len(cells))) if test(cells[index])), None)


def _is_maximum(column: Sequence[str]) -> bool:
    return len(set(column)) == 1 and bool(re.fullmatch(r"\d{1,5}([.,]\d+)?", column[0]))


def _is_times(column: Sequence[str]) -> bool:
    return all(cell == "-" or re.search(r"\d:\d\d", cell) for cell in column)
