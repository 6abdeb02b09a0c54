"""The pairs as a page, as a table and as lines for the terminal."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from jinja2 import ChoiceLoader, FileSystemLoader
from msgspec import Struct

from judge.bank.model import Lab
from judge.i18n import N_, _, ngettext, pick
from judge.intake.students import Student
from judge.reports.pages import environment
from judge.reports.scores import Cell, cells_csv
from judge.reports.wording import one_line, visible
from judge.similarity.ranking import Pair, Ranking, Side
from judge.similarity.work import Skipped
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


class Finding(Struct, frozen=True):
    lab: Lab
    ranking: Ranking
    skipped: Sequence[Skipped]


class _Line(Struct, frozen=True):
    kind: str
    """A class of the page's styles."""
    number: int | str
    text: str


def page(findings: Sequence[Finding], top: int) -> bytes:
    shared = environment()
    assert shared.loader
    loader = ChoiceLoader([FileSystemLoader(Path(__file__).with_name("templates")), shared.loader])
    template = shared.overlay(loader=loader).get_template("similar.html")
    helpers = {"lines": _lines, "who": _who, "percent": _percent, "twins": _twins, "why": _why}
    html = template.render(findings=findings, top=top, caution=_(CAUTION), table=TABLE, **helpers)
    return html.encode(errors="replace")


def table(findings: Sequence[Finding]) -> bytes:
    rows: list[Sequence[Cell]] = [
        ("lab", "rank", "student_a", "name_a", "student_b", "name_b", "percent_a", "percent_b")
    ]
    for finding in findings:
        for rank, pair in enumerate(finding.ranking.pairs, 1):
            a, shares = pair.first.work.student, (_percent(pair.first), _percent(pair.second))
            for b in (work.student for work in (pair.second.work, *pair.twins)):
                rows.append((finding.lab.id, rank, a.id, a.name, b.id, b.name, *shares))
    return cells_csv(rows)


def summary(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        lab, ranking = finding.lab, finding.ranking
        counts = _("compared: {compared}, pairs that look alike: {pairs}")
        counts = counts.format(compared=ranking.compared, pairs=len(ranking.pairs))
        yield from ("", one_line(f"{pick(lab.title)} ({lab.id}): {counts}"))
        for pair in ranking.pairs[:_MOST_IN_TERMINAL]:
            shares = f"{_percent(pair.first):3}% {_percent(pair.second):3}%"
            names = (_who(side.work.student) for side in (pair.first, pair.second))
            yield f"  {shares}  {' ~ '.join(names)}  {_twins(pair)}".rstrip()
        if len(ranking.pairs) > _MOST_IN_TERMINAL:
            yield "  …"
        if finding.skipped:
            yield "  " + _("Not compared: {count}").format(count=len(finding.skipped))
    yield from ("", _(CAUTION))


def _who(student: Student) -> str:
    return one_line(f"{student.id} {student.name}".strip())


def _percent(side: Side) -> int:
    return int(100 * side.share)


def _twins(pair: Pair) -> str:
    count = len(pair.twins)
    message = ngettext(
        "and {count} more student with the same code",
        "and {count} more students with the same code",
        count,
    )
    return message.format(count=count) if count else ""


def _why(skipped: Skipped) -> str:
    return _(_REASONS[skipped.reason])


def _lines(side: Side) -> Iterator[_Line]:
    """A line takes the kind of most of its characters."""
    of = side.work.outline.lines
    total = sum(source.text.count("\n") + 1 for source in side.work.sources)
    code, matched, left_out = (
        np.bincount(lines, minlength=total) for lines in (of, of[side.matched], of[side.left_out])
    )
    kinds = np.where(
        2 * left_out > code, "usual", np.where(2 * matched > code - left_out, "same", "")
    )
    first = 0
    for source in side.work.sources:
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
