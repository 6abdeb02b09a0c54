"""The scores as CSV, for a spreadsheet or a gradebook."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from judge.bank.model import Lab
from judge.reports.attention import concerns_of
from judge.reports.overview import Row
from judge.reports.wording import points
from judge.results import add_points
from judge.values import clip

_MOST_NOTES = 2000
Cell = str | float | None


def write_scores(path: Path, labs: Sequence[Lab], rows: Sequence[Row]) -> None:
    path.write_bytes(scores_csv(labs, rows))


def score_cells(labs: Sequence[Lab], rows: Sequence[Row]) -> list[list[Cell]]:
    """The header and a line for each student. Text is as it came, even if it is like a formula."""
    most = add_points(lab.max_score for lab in labs)
    cells: list[list[Cell]] = [
        ["student", "name", *(lab.id for lab in labs), "total", "max", "notes"]
    ]
    for row in rows:
        finals = (row.score(lab.id).final for lab in labs)
        cells.append([row.student, row.name, *finals, row.total, most, _notes(row)])
    return cells


def scores_csv(labs: Sequence[Lab], rows: Sequence[Row]) -> bytes:
    return cells_csv(score_cells(labs, rows))


def cells_csv(cells: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(map(_written, line) for line in cells)
    # The byte-order mark is how Excel knows to show Thai.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _notes(row: Row) -> str:
    concerns = (each for each in dict.fromkeys(concerns_of(row)) if each.topic != "extra")
    notes = " | ".join(f"{each.lab}: {each.text}" if each.lab else each.text for each in concerns)
    return clip(notes, _MOST_NOTES).replace("\t", " ")


def _written(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else points(cell)
    # Where the list separator is a semicolon, a spreadsheet would start a new cell at one.
    return _as_text(re.sub(r';(?=[\s"]*[=+\-@])', ";'", cell))


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
