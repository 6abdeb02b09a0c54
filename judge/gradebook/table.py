"""A sheet of text cells, however its file stores them, and how large one may be."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal

from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import _

MAX_MB = 20
MAX_ROWS = 50_000
MAX_COLUMNS = 2000
MAX_CELLS = 2_000_000

Changes = Mapping[tuple[int, int], Decimal]
"""Numbers to write, by row and column, both counted from 0."""


class Table(Struct, frozen=True):
    file: str
    rows: list[list[str]]
    """With the empty ones, so that row n of a spreadsheet is `rows[n - 1]`."""
    rewrite: Callable[[bytes, Changes, str], bytes]
    """Given the whole file, changes to this table and the decimal mark, the new file."""
    separator: str = ""
    """Empty in a workbook."""
    sheet: str = ""

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""

    def place(self, row: int) -> str:
        where = _("{file}, sheet {sheet}, row {row}") if self.sheet else _("{file}, row {row}")
        return where.format(file=self.file, sheet=self.sheet, row=row + 1)


def within_limits(rows: Iterable[list[str]], file: str) -> list[list[str]]:
    kept, cells = [], 0
    for row in rows:
        kept.append(row)
        cells += len(row)
        if len(kept) > MAX_ROWS or cells > MAX_CELLS or any(row[MAX_COLUMNS:]):
            raise too_large(file)
    return kept


def too_large(file: str) -> UsageError:
    message = _(
        "{file} has more than {rows} rows, {columns} columns or {cells} cells. "
        "Export one class, with fewer columns."
    )
    rows, columns, cells = (f"{most:,}" for most in (MAX_ROWS, MAX_COLUMNS, MAX_CELLS))
    return UsageError(message.format(file=file, rows=rows, columns=columns, cells=cells))
