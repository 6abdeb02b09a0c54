"""The scores as CSV, for a spreadsheet or a gradebook."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from judge.course.model import Lab
from judge.reports.attention import concerns_of
from judge.reports.overview import Row
from judge.reports.wording import points
from judge.results import add_points
from judge.values import clip

_MOST_NOTES = 2000


def write_scores(path: Path, labs: Sequence[Lab], rows: Sequence[Row]) -> None:
    most = points(add_points(lab.max_score for lab in labs))
    # The byte-order mark is how Excel knows to show Thai.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["student", "name", *(_as_text(lab.id) for lab in labs), "total", "max", "notes"]
        )
        for row in rows:
            scores = [*(row.marks[lab.id].score for lab in labs), row.total]
            cells = ["" if score is None else points(score) for score in scores]
            writer.writerow([_as_text(row.student), "", *cells, most, _as_text(_notes(row))])


def _notes(row: Row) -> str:
    concerns = (each for each in concerns_of(row) if each.topic != "extra")
    notes = " | ".join(f"{each.lab}: {each.text}" if each.lab else each.text for each in concerns)
    # Where the list separator is a semicolon, a spreadsheet would start a new cell at one.
    return re.sub(r';(?=[\s"]*[=+\-@])', ";'", clip(notes, _MOST_NOTES).replace("\t", " "))


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
