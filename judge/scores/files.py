"""Write the score sheet as a CSV file, as a workbook, or into a course system's gradebook."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from judge.reports.wording import points
from judge.results import add_points
from judge.scores.attention import concerns_of
from judge.scores.sheet import GradebookItem, LabColumn, LabScore, Row, ScoreSheet
from judge.values import clip

if TYPE_CHECKING:
    from judge.gradebook.filling import Filled
    from judge.gradebook.roster import Roster

_MOST_NOTES = 2000
Cell = str | float | None


def sheet_cells(sheet: ScoreSheet) -> Iterator[list[Cell]]:
    """The header and a line for each student. Text is as it came, even if it is like a formula."""
    items = [*map(GradebookItem.of, sheet.labs), *sheet.assignments]
    marked = [lab for lab in sheet.labs if lab.rubric]
    parts = [f"{lab.id}: {name}" for lab in marked for name in ("raw score", *lab.rubric)]
    yield ["student", "name", *(item.id for item in items), *parts, "total", "max", "notes"]
    for row in sheet.rows:
        finals = (row.grade_of(item.labs) for item in items)
        earned = (cell for lab in marked for cell in _parts(lab, row.scores.get(lab.id)))
        most = add_points(lab.out_of for lab in sheet.labs if lab.id in row.scores)
        yield [row.student, row.name, *finals, *earned, row.grade_of(row.scores), most, _notes(row)]


def _parts(lab: LabColumn, score: LabScore | None) -> list[Cell]:
    """The judge's points, and those of each criterion."""
    given = score.marks.points if score else {}
    return [score.adjusted.raw if score else None, *map(given.get, lab.rubric)]


def sheet_csv(sheet: ScoreSheet) -> bytes:
    return cells_csv(sheet_cells(sheet))


def sheet_xlsx(sheet: ScoreSheet) -> bytes:
    from judge.gradebook.xlsx import scores_xlsx

    return scores_xlsx(sheet_cells(sheet))


def fill_gradebook(
    sheet: ScoreSheet,
    item: GradebookItem,
    data: bytes,
    file_name: str,
    column: str | None,
    zero_missing: bool = False,
    groups: "tuple[Roster, str] | None" = None,
) -> "Filled":
    """A gradebook export with the final scores of one lab or assignment in it."""
    from judge.gradebook.filling import Score, fill

    scores = []
    for row in sheet.rows:
        parts = row.scores_in(item.labs)
        known_as = row.student, row.name, row.aliases, row.system
        handed_in = any(
            p.result.status != "missing" or p.adjusted.by_hand or p.marks.points for p in parts
        )
        most = add_points(part.max_score for part in parts)
        in_doubt = any(note.code in ("maybe_in_group", "maybe_theirs") for _lab, note in row.notes)
        total, unmarked = row.grade_of(item.labs), any(part.awaits_marks for part in parts)
        waiting = any(note.code == "still_grading" for _lab, note in row.notes)
        if parts:
            scores.append(
                Score(
                    *known_as, total, most, handed_in, sheet.enrolled, in_doubt, waiting, unmarked
                )
            )
    return fill(data, file_name, item, scores, column, zero_missing, groups)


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
