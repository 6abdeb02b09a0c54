"""What `grade` says as it ends."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.course.model import Lab
from judge.i18n import _, ngettext
from judge.reports.attention import topics
from judge.reports.folder import INDEX, SCORES
from judge.reports.overview import Row, summarise
from judge.reports.terminal import Ink
from judge.reports.wording import one_line, points
from judge.results import Run

_MOST_FAULTS = 5


def closing_summary(
    labs: Sequence[Lab], rows: Sequence[Row], run: Run, out: Path, seconds: float, ink: Ink
) -> Iterator[str]:
    done = ngettext(
        "Graded {count} student in {seconds} s", "Graded {count} students in {seconds} s", len(rows)
    )
    yield ink("bold", done.format(count=len(rows), seconds=f"{seconds:.1f}"))
    width = max(len(lab.id) for lab in labs)
    for lab in labs:
        summary = summarise(lab, rows)
        figures = _(
            "{graded} graded · mean {mean} · median {median} · {full} with full marks"
        ).format(
            graded=summary.graded,
            mean=points(summary.mean),
            median=points(summary.median),
            full=summary.full,
        )
        yield f"  {one_line(lab.id):<{width}}  {figures}"
    if not run.sandbox:
        warning = _(
            "Graded without the sandbox: submissions could read and change files, "
            "including these results."
        )
        yield ink("yellow", warning)
    for topic in topics(rows, run.ungraded):
        yield ink("red" if topic.key == "judge" else "yellow", f"{topic.title}: {topic.count}")
        for concern in [*topic.items][:_MOST_FAULTS] if topic.key in ("judge", "extra") else ():
            yield f"  {concern.lab}: {concern.text}"
    yield _("Scores: {file}").format(file=one_line(str(out / SCORES)))
    yield _("Reports: {file}").format(file=one_line(str(out / INDEX)))
