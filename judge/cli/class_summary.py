"""What `grade` and `report` say as they end."""

from collections.abc import Iterator, Sequence

from judge.batch.class_report import ClassReport, figures
from judge.batch.ledger import ScoreChange
from judge.batch.output_folder import OutputFolder
from judge.batch.score_changes import causes_text
from judge.i18n import _
from judge.reports.adjustments import score_text
from judge.reports.terminal import Colours
from judge.reports.wording import sandbox_line
from judge.scores.attention import Topic, topics
from judge.scores.sheet import GradebookItem, Row
from judge.text import one_line

_MOST_FAULTS, _MOST_LISTED = 5, 20


def closing_summary(report: ClassReport, folder: OutputFolder, colours: Colours) -> Iterator[str]:
    items = [*map(GradebookItem.of, report.sheet.labs), *report.sheet.assignments]
    width = max(len(item.id) for item in items)
    for item in items:
        parts = "" if item.labs == (item.id,) else f" · {' + '.join(item.labs)}"
        yield f"  {one_line(item.id):<{width}}  {figures(item, report.sheet.rows).text}{parts}"
    if not report.run.sandbox:
        warning = _(
            "Graded without the sandbox: submissions could read and change files, "
            "including these results."
        )
        yield colours("yellow", warning)
    if "wasm" in report.run.sandboxes:
        yield f"  {sandbox_line(report.run.sandboxes)}"
    yield from (colours("yellow", line) for line in _first(map(one_line, report.remarks), ""))
    for topic in topics(report.sheet.rows, report.run.ungraded):
        yield colours("red" if topic.key == "judge" else "yellow", f"{topic.title}: {topic.count}")
        yield from _details(topic)
    if report.score_changes:
        yield colours("bold", _("Scores that moved") + f": {len(report.score_changes)}")
        yield from _first(map(_change_line, report.score_changes))
    for file in report.policies:
        yield _("Policy: {file}").format(file=one_line(str(file)))
    yield _("Scores: {file}").format(file=one_line(str(folder.scores_file)))
    yield _("Reports: {file}").format(file=one_line(str(folder.class_page_file)))


def _details(topic: Topic) -> Iterator[str]:
    items = topic.items.items()
    if topic.key in ("judge", "extra"):
        yield from (f"  {each.lab}: {each.text}" for each in [*topic.items][:_MOST_FAULTS])
    elif topic.key == "missing":
        yield from (f"  {one_line(each.lab)}: {_names(rows)}" for each, rows in items)
    elif topic.key == "unmatched":
        yield from _first(f"{_names(rows)}: {each.text}" for each, rows in items)
    elif topic.key == "policy":
        yield from _first(f"{_names(rows)}, {each.lab}: {each.text}" for each, rows in items)
    elif topic.key == "files":  # Those that may be all of somebody's work.
        yield from _first(
            f"{_names(without)}: {each.text}" if rows else each.text
            for each, rows in items
            if (without := [*filter(_has_nothing, rows)]) or not rows
        )


def _has_nothing(row: Row) -> bool:
    return all(score.result.status == "missing" for score in row.scores.values())


def _names(rows: Sequence[Row]) -> str:
    names = [
        one_line(
            f"{row.student} ({row.name})" if row.name not in ("", row.student) else row.student
        )
        for row in rows[:_MOST_LISTED]
    ]
    return ", ".join([*names, *_more(len(rows))])


def _change_line(change: ScoreChange) -> str:
    scores = f"{score_text(change.before)} → {score_text(change.after)}"
    return f"{one_line(change.student)}  {one_line(change.lab)}  {scores}  ({causes_text(change)})"


def _first(lines: Iterator[str], indent: str = "  ") -> list[str]:
    found = [*lines]
    return [indent + line for line in (*found[:_MOST_LISTED], *_more(len(found)))]


def _more(count: int) -> list[str]:
    more = _("and {count} more in the class report").format(count=count - _MOST_LISTED)
    return [more] if count > _MOST_LISTED else []
