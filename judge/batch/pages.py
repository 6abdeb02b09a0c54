"""The student's page and the class page."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256

from markupsafe import Markup

from judge import i18n
from judge.audience import for_student
from judge.batch.class_report import ClassReport, figures, lab_statistics
from judge.batch.score_changes import causes_text
from judge.batch.shown_labs import ShownLab
from judge.policy import Assignment
from judge.reports.pages import TEMPLATES, Section, case_html, environment, prose
from judge.reports.statement import statement_html
from judge.results import CaseResult, ClassRun, add_points
from judge.scores.attention import topics
from judge.scores.sheet import Row, assignment_items

_MOST_REMEMBERED = 500


class StudentPages:
    """Renders the pages of one run's students."""

    def __init__(
        self, labs: Sequence[ShownLab], assignments: Sequence[Assignment], run: ClassRun
    ) -> None:
        self._assignments = assignment_items(assignments, [lab.column for lab in labs])
        self._statements = {lab.id: statement_html(lab.bank) if lab.bank else "" for lab in labs}
        self._rubrics = {lab.id: lab.column.rubric for lab in labs}
        self._by_hand = [each for lab in labs for each in lab.column.rubric.values()]
        self._run, self._seeds = run, _seeds([lab.id for lab in labs], run)
        self._template = environment().get_template("student.html")
        self._passes: dict[tuple[str, ...], tuple[CaseResult, Markup]] = {}

    def render(self, row: Row, sections: Sequence[Section]) -> str:
        safe = [Section(for_student(s.result), s.source) for s in sections]
        return self._template.render(
            row=row,
            sections=safe,
            assignments=self._assignments,
            most=add_points([*(section.result.max_score for section in sections), *self._by_hand]),
            rubrics=self._rubrics,
            statements=self._statements,
            run=self._run,
            seeds=self._seeds,
            case_html=self._case,
        )

    def _case(self, section: Section, case: CaseResult, first: bool) -> Markup:
        """Render a case. A quiet pass reads the same for the whole class, so it is kept."""
        shared = case.verdict == "accepted" and not (case.printed or case.stderr)
        # Two equal answers may yet be written differently, as 0.0 and -0.0 are.
        key = (i18n.language(), section.result.lab, case.name, repr(case.actual) if shared else "")
        if shared and key in self._passes and self._passes[key][0] == case:
            return self._passes[key][1]
        html = case_html(section, case, first)
        if shared and len(self._passes) < _MOST_REMEMBERED:
            self._passes[key] = case, html
        return html


def class_page(report: ClassReport) -> str:
    script = (TEMPLATES / "class.js").read_text(encoding="utf-8")
    labs, rows, run = report.sheet.labs, report.sheet.rows, report.run
    template = environment().get_template("class.html")
    return template.render(
        script=Markup(script),
        script_hash="sha256-" + b64encode(sha256(script.encode()).digest()).decode(),
        report=report,
        rows=rows,
        by_id={row.student: row for row in rows},
        summaries=[lab_statistics(lab, rows, report.groups.get(lab.id, ())) for lab in labs],
        assignments=[(each, figures(each, rows)) for each in report.sheet.assignments],
        topics=topics(rows, run.ungraded, prose),
        causes_text=causes_text,
        most=report.sheet.max_score,
        run=run,
        seeds=_seeds([lab.id for lab in labs], run),
    )


def _seeds(labs: Sequence[str], run: ClassRun) -> str:
    if not run.seeds:
        return str(run.seed)
    return ", ".join(f"{run.seeds.get(lab, run.seed)} ({lab})" for lab in labs)
