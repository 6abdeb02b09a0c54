"""Each system's gradebook for one small class, and ways to save it differently.

Ann and Bob hand in; Somchai does not. Lab 7 is out of 25.
"""

import csv
import io

from openpyxl import Workbook

from judge.gradebook.filling import Score
from tests.support import EXAMPLE, FIXTURES

SYSTEMS = ("canvas", "moodle", "blackboard", "brightspace", "plain")
(LAB,) = EXAMPLE.read_banks(["fifteen"])
HEADERS = {
    "canvas": "Lab 7 (4567)",
    "moodle": "Grade",
    "blackboard": "Lab 7 [Total Pts: 25 Score] |660463",
    "brightspace": (
        "Lab 7 Points Grade <Numeric MaxPoints:25 Weight:10 Category:Labs CategoryWeight:30>"
    ),
    "plain": "Lab 7 (25)",
}
DOWNLOAD_IDS = {
    "canvas": ("101", "102"),
    "moodle": ("101", "102"),
    "blackboard": ("ann", "bob"),
    "brightspace": ("35244", "35245"),
    "plain": ("0066001", "0066002"),
}


def book(system):
    return (FIXTURES / "gradebooks" / f"{system}.csv").read_bytes().decode().replace("\r\n", "\n")


def cells(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def saved(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    made = Workbook()
    made.remove(made.active)
    for rows in sheets:
        sheet = made.create_sheet()
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    return bytes_of(made)


def bytes_of(made):
    data = io.BytesIO()
    made.save(data)
    return data.getvalue()


def score(id_, points, name="", system="plain", aliases=(), **more):
    return Score(id_, name, aliases, system, points, 10, **more)


def scores(system):
    """Ann has 7.5 of 10, and Bob all 10."""
    ann, bob = DOWNLOAD_IDS[system]
    return [score(ann, 7.5, "Ann Example", system), score(bob, 10, "Bob Sample", system)]


def changes(before, after):
    """The cells that differ, as (header, new value), in order."""
    return [
        (header, new)
        for old_row, new_row in zip(before, after, strict=True)
        for header, old, new in zip(before[0], old_row, new_row, strict=True)
        if old != new
    ]
