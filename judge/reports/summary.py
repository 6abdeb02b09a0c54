"""What `grade` and `report` say as they end."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.i18n import _, ngettext
from judge.reports.adjustments import causes, score_text
from judge.reports.attention import Topic, topics
from judge.reports.folder import INDEX, SCORES
from judge.reports.overview import ClassReport, Row, summarise
from judge.reports.terminal import Ink
from judge.reports.wording import one_line, points
from judge.results import Move

_MOST_FAULTS, _MOST_LISTED = 5, 20


def grading_lines(
    students: int, ran: int, kept: int, elsewhere: int, seconds: float, ink: Ink
) -> Iterator[str]:
    done = ngettext(
        "Graded {count} student in {seconds} s", "Graded {count} students in {seconds} s", students
    )
    yield ink("bold", done.format(count=students, seconds=f"{seconds:.1f}"))
    if kept:
        yield _("Submissions run: {ran}. Unchanged, so not run: {kept}.").format(ran=ran, kept=kept)
    if elsewhere:
        message = _("Kept from earlier downloads: {count}. To forget them, add --fresh.")
        yield message.format(count=elsewhere)


def closing_summary(report: ClassReport, out: Path, ink: Ink) -> Iterator[str]:
    width = max(len(lab.id) for lab in report.labs)
    for lab in report.labs:
        summary = summarise(lab, report.rows)
        figures = _(
            "{graded} graded · mean {mean} · median {median} · {full} with full marks"
        ).format(
            graded=summary.graded,
            mean=points(summary.mean),
            median=points(summary.median),
            full=summary.full,
        )
        yield f"  {one_line(lab.id):<{width}}  {figures}"
    if not report.run.sandbox:
        warning = _(
            "Graded without the sandbox: submissions could read and change files, "
            "including these results."
        )
        yield ink("yellow", warning)
    yield from (ink("yellow", line) for line in _first(map(one_line, report.remarks), ""))
    for topic in topics(report.rows, report.run.ungraded):
        yield ink("red" if topic.key == "judge" else "yellow", f"{topic.title}: {topic.count}")
        yield from _details(topic)
    if report.moves:
        yield ink("bold", _("Scores that moved") + f": {len(report.moves)}")
        yield from _first(map(_move, report.moves))
    for file in report.policies:
        yield _("Policy: {file}").format(file=one_line(str(file)))
    yield _("Scores: {file}").format(file=one_line(str(out / SCORES)))
    yield _("Reports: {file}").format(file=one_line(str(out / INDEX)))


def _details(topic: Topic) -> Iterator[str]:
    items = topic.items.items()
    if topic.key in ("judge", "extra"):
        yield from (f"  {each.lab}: {each.text}" for each in [*topic.items][:_MOST_FAULTS])
    elif topic.key == "missing":
        yield from (f"  {one_line(each.lab)}: {_names(rows)}" for each, rows in items)
    elif topic.key == "unmatched":
        yield from _first(f"{_names(rows)}: {each.text}" for each, rows in items)
    elif topic.key == "files":  # Those that may be all of somebody's work.
        yield from _first(
            f"{_names(without)}: {each.text}" if rows else each.text
            for each, rows in items
            if (without := [*filter(_has_nothing, rows)]) or not rows
        )


def _has_nothing(row: Row) -> bool:
    return all(mark.status == "missing" for mark in row.marks.values())


def _names(rows: Sequence[Row]) -> str:
    names = [
        one_line(
            f"{row.student} ({row.name})" if row.name not in ("", row.student) else row.student
        )
        for row in rows[:_MOST_LISTED]
    ]
    return ", ".join([*names, *_more(len(rows))])


def _move(move: Move) -> str:
    scores = f"{score_text(move.before)} → {score_text(move.after)}"
    return f"{one_line(move.student)}  {one_line(move.lab)}  {scores}  ({causes(move)})"


def _first(lines: Iterator[str], indent: str = "  ") -> list[str]:
    found = [*lines]
    return [indent + line for line in (*found[:_MOST_LISTED], *_more(len(found)))]


def _more(count: int) -> list[str]:
    more = _("and {count} more in the class report").format(count=count - _MOST_LISTED)
    return [more] if count > _MOST_LISTED else []
