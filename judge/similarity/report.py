"""Show the pairs: as a page, as a table and as lines for the terminal."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from jinja2 import ChoiceLoader, FileSystemLoader, Template
from markupsafe import Markup
from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import N_, _, ngettext, pick
from judge.intake.students import Student
from judge.reports.pages import environment
from judge.sandbox.cleanup import temporary_folder
from judge.scores.files import Cell, cells_csv
from judge.similarity.ranking import Pair, Ranking, Side
from judge.similarity.reading import Skipped
from judge.text import one_line, visible
from judge.values import clip

PAGE, TABLE = "similar.html", "similar.csv"
CAUTION = N_(
    "Right answers to a ten-line lab look alike, so a match is a reason to read the code and to "
    "ask, not proof of copying. No score has been changed."
)
_REASONS = {
    "unreadable": N_("it cannot be read as code"),
    "too_large": N_("it is too large to compare"),
}
_MOST_IN_TERMINAL = 10
_MOST_LINES, _MOST_COLUMNS = 2000, 400


class _Line(Struct, frozen=True):
    kind: str
    """A class of the page's styles."""
    number: int | str
    text: str


def write(out: Path, rankings: Sequence[Ranking], top: int) -> None:
    """Write the table of all pairs and the page of each lab's first `top`, each file whole."""
    files = {TABLE: _table(rankings), PAGE: _page(rankings, top)}
    try:
        out.mkdir(parents=True, exist_ok=True)
        with temporary_folder(out) as staging:
            for name, content in files.items():
                (staging / name).write_bytes(content)
                os.replace(staging / name, out / name)
    except (PermissionError, FileExistsError, NotADirectoryError, IsADirectoryError) as error:
        message = _("{folder}: {reason}. Give --out a folder that you can write in.")
        raise UsageError(message.format(folder=out, reason=error.strerror)) from error


def pairs_html(rankings: Sequence[Ranking], top: int, more: str) -> Markup:
    """Each lab's first `top` pairs side by side. `more` is said where there are others."""
    helpers = {
        "lines": _lines,
        "who": _who,
        "percent": _percent,
        "identical": _identical,
        "why": _why,
    }
    shown = {"rankings": rankings, "top": top, "caution": _(CAUTION), "more": more}
    return Markup(_template("pairs.html").render(shown | helpers))


def _page(rankings: Sequence[Ranking], top: int) -> bytes:
    more = _("These are the first {count}. All are in {file}, and --top shows more here.")
    pairs = pairs_html(rankings, top, more.format(count=top, file=TABLE))
    return _template("similar.html").render(pairs=pairs).encode(errors="replace")


def _template(name: str) -> Template:
    shared = environment()
    assert shared.loader
    loader = ChoiceLoader([FileSystemLoader(Path(__file__).with_name("templates")), shared.loader])
    return shared.overlay(loader=loader).get_template(name)


def _table(rankings: Sequence[Ranking]) -> bytes:
    rows: list[Sequence[Cell]] = [
        ("lab", "rank", "student_a", "name_a", "student_b", "name_b", "percent_a", "percent_b")
    ]
    for ranking in rankings:
        for rank, pair in enumerate(ranking.pairs, 1):
            a, shares = pair.first.code.student, (_percent(pair.first), _percent(pair.second))
            for b in (code.student for code in (pair.second.code, *pair.identical)):
                rows.append((ranking.lab.id, rank, a.id, a.name, b.id, b.name, *shares))
    return cells_csv(rows)


def summary(rankings: Sequence[Ranking]) -> Iterator[str]:
    """The lines for the terminal."""
    for ranking in rankings:
        lab = ranking.lab
        counts = _("compared: {compared}, pairs that look alike: {pairs}")
        counts = counts.format(compared=ranking.compared, pairs=len(ranking.pairs))
        yield from ("", one_line(f"{pick(lab.title)} ({lab.id}): {counts}"))
        for pair in ranking.pairs[:_MOST_IN_TERMINAL]:
            shares = f"{_percent(pair.first):3}% {_percent(pair.second):3}%"
            names = (_who(side.code.student) for side in (pair.first, pair.second))
            yield f"  {shares}  {' ~ '.join(names)}  {_identical(pair)}".rstrip()
        if len(ranking.pairs) > _MOST_IN_TERMINAL:
            yield "  …"
        if ranking.skipped:
            yield "  " + _("Not compared: {count}").format(count=len(ranking.skipped))
    yield from ("", _(CAUTION))


def _who(student: Student) -> str:
    return one_line(f"{student.id} {student.name}".strip())


def _percent(side: Side) -> int:
    return int(100 * side.share)


def _identical(pair: Pair) -> str:
    count = len(pair.identical)
    message = ngettext(
        "and {count} more student with the same code",
        "and {count} more students with the same code",
        count,
    )
    return message.format(count=count) if count else ""


def _why(skipped: Skipped) -> str:
    return _(_REASONS[skipped.reason])


def _lines(side: Side) -> Iterator[_Line]:
    """A student's lines for the page, each marked as most of its characters are."""
    of = side.code.normal.lines
    total = sum(source.text.count("\n") + 1 for source in side.code.sources)
    code, matched, left_out = (
        np.bincount(lines, minlength=total) for lines in (of, of[side.matched], of[side.left_out])
    )
    kinds = np.where(
        2 * left_out > code, "usual", np.where(2 * matched > code - left_out, "same", "")
    )
    first = 0
    for source in side.code.sources:
        yield _Line("file", "", one_line(source.name))
        cells, start = {line: cell for cell, line in source.cells}, 1
        for number, text in enumerate(source.text.rstrip("\n").split("\n"), 1):
            if first + number > _MOST_LINES:
                yield _Line("file", "", "…")
                return
            if number in cells:
                start = number
                yield _Line("cell", "", f"[{cells[number]}]")
            shown = visible(clip(text, _MOST_COLUMNS))
            yield _Line(kinds[first + number - 1], number - start + 1, shown)
        first += source.text.count("\n") + 1
