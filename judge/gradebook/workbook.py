"""The scores as an xlsx workbook."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

Cell = str | float | None
# What XML cannot hold.
_UNWRITABLE = dict.fromkeys(
    (*range(9), 11, 12, *range(14, 32), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF), "\ufffd"
)


def scores_xlsx(rows: Iterable[Sequence[Cell]]) -> bytes:
    """The first row is the header. Text stays text, whatever it looks like."""
    table = [list(row) for row in rows]
    book = Workbook(write_only=True)
    sheet = book.create_sheet("scores")
    sheet.freeze_panes = "C2"
    for index, column in enumerate(zip(*table, strict=False), 1):
        longest = max(len(str(cell or "")) for cell in column)
        sheet.column_dimensions[get_column_letter(index)].width = min(max(longest + 4, 9), 60)
    if table:
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(table[0]))}{len(table)}"
    for index, row in enumerate(table):
        sheet.append([_cell(sheet, value, heading=index == 0) for value in row])
    written = io.BytesIO()
    book.save(written)
    return written.getvalue()


def _cell(sheet: Any, value: Cell, heading: bool) -> Any:
    if not isinstance(value, str) or not value:
        return None if value == "" else value
    cell = WriteOnlyCell(sheet, value.translate(_UNWRITABLE))
    cell.data_type = "s"
    # So that it is still text after somebody edits it.
    cell.number_format = "@" if len(value) < 256 else "General"
    if heading:
        cell.font = Font(bold=True)
    return cell
