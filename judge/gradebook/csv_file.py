"""Read CSV, and change some of its cells while every other byte stays."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from judge.errors import UsageError
from judge.gradebook.table import MAX_CELLS, Changes, Table, too_large, within_limits
from judge.i18n import _
from judge.text import decode

SEPARATORS = ",;\t|"
_VIEWS = {
    codecs.BOM_UTF8: "latin-1",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def text_of(data: bytes, file: str) -> str:
    text = decode(data, prose=True)
    if text is None or re.match(r"\s*(%PDF|<(!doctype|html|table|\?xml))", text, re.IGNORECASE):
        message = _("{file} is neither CSV nor xlsx. Save it as one of them from a spreadsheet.")
        raise UsageError(message.format(file=file))
    # A last line with an end lets a quote that is left open there be seen.
    return text.lstrip("\ufeff").removesuffix("\n") + "\n"


def first_rows(text: str, separator: str, count: int) -> list[list[str]]:
    """The first rows, which show whether this is the file's separator."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        for row in islice(_reader(text[:500_000], separator, strict=False), count):
            rows.append(row)
    return rows


def read_table(text: str, separator: str, file: str) -> Table:
    if text.count(separator) > MAX_CELLS:
        raise too_large(file)
    rows = within_limits(_checked_rows(text, separator, file), file)
    return Table(file, rows, partial(_rewrite, separator), separator)


def _reader(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    # A Moodle worksheet holds whatever students typed as online text.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _checked_rows(text: str, separator: str, file: str) -> Iterator[list[str]]:
    """The rows, refusing an unclosed quote, which would swallow the students below it."""
    count = 0
    try:
        for row in _reader(text, separator, strict=False):
            if any("\n" in cell for cell in row):
                break
            count += 1
            yield row
        else:
            return
        for row in islice(_reader(text, separator, strict=True), count, None):
            count += 1
            yield row
    except csv.Error as error:
        message = _(
            "{file}, row {row}: a quotation mark is not closed. "
            "Correct that row, or export the file again."
        )
        raise UsageError(message.format(file=file, row=count + 1)) from error


def _rewrite(separator: str, data: bytes, changes: Changes, decimal_mark: str) -> bytes:
    mark = next((each for each in _VIEWS if data.startswith(each)), b"")
    # Quotes, separators and digits are the same bytes in every encoding that we read but UTF-16,
    # and Latin-1 gives any other byte back as it was.
    view = _VIEWS.get(mark, "latin-1")
    text = data[len(mark) :].decode(view)
    wanted: dict[int, dict[int, str]] = {}
    for (row, column), number in changes.items():
        wanted.setdefault(row, {})[column] = f"{number:f}".replace(".", decimal_mark)
    lines = []
    for row, (cells, end) in enumerate(_raw_rows(text, separator)):
        for column, value in wanted.get(row, {}).items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = _in_place_of(cells[column], value, separator)
        lines.append(separator.join(cells) + end)
    return mark + "".join(lines).encode(view)


def _raw_rows(text: str, separator: str) -> Iterator[tuple[list[str], str]]:
    """The cells as they are written, split where the csv module splits them, and each line end."""
    plain = re.escape(separator)
    field = re.compile(rf'((?: *"[^"]*(?:""[^"]*)*")?[^{plain}\r\n]*)({plain}|\r\n|\r|\n|\Z)')
    cells = []
    for found in field.finditer(text):
        cells.append(found[1])
        if found[2] != separator:
            yield cells, found[2]
            cells = []


def _in_place_of(old: str, value: str, separator: str) -> str:
    indent = old[: len(old) - len(old.lstrip(" "))]
    quoted = old.startswith('"', len(indent)) or separator in value
    return f'{indent}"{value}"' if quoted else indent + value
