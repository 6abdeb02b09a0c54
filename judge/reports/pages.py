"""The student's page and the class page."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from msgspec import Struct

from judge import i18n
from judge.audience import for_student
from judge.bank.model import Lab
from judge.course.lab_files import read_statement
from judge.languages.model import Source
from judge.reports import adjustments, explanation, wording
from judge.reports.attention import topics
from judge.reports.compiled import template_cache
from judge.reports.listing import listing
from judge.reports.overview import ClassReport, Row, summarise
from judge.reports.svg import svg
from judge.results import CaseResult, ClassRun, Result, add_points

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_REMEMBERED = 500


class Section(Struct, frozen=True):
    """One lab on a student's page."""

    result: Result
    source: Source | None


class StudentPages:
    def __init__(self, labs: Sequence[Lab], run: ClassRun) -> None:
        self._statements = {lab.id: statement_html(lab) for lab in labs}
        self._run, self._seeds = run, _seeds(labs, run)
        self._template = environment().get_template("student.html")
        self._passes: dict[tuple[str, str, str], Markup] = {}

    def render(self, row: Row, sections: Sequence[Section]) -> str:
        safe = [Section(for_student(s.result), s.source) for s in sections]
        return self._template.render(
            row=row,
            sections=safe,
            most=add_points(section.result.max_score for section in sections),
            statements=self._statements,
            run=self._run,
            seeds=self._seeds,
            case_html=self._case,
        )

    def _case(self, section: Section, case: CaseResult, first: bool) -> Markup:
        """Render a case. A quiet pass reads the same for the whole class, so it is kept."""
        shared = case.verdict == "accepted" and not (case.printed or case.stderr)
        key = (i18n.language(), section.result.lab, repr(case) if shared else "")
        if key in self._passes:
            return self._passes[key]
        html = _case_html(section, case, first)
        if shared and len(self._passes) < _MOST_REMEMBERED:
            self._passes[key] = html
        return html


def result_html(result: Result, source: Source | None = None) -> Markup:
    """Hint, smallest input, picture, cases and code, to put in another page with `result_css`.

    All of `result` is shown, so a student's page takes `for_student` of it.
    """
    section = Section(result, source)
    template = environment().get_template("result.html")
    return Markup(template.render(section=section, case_html=_case_html))


def statement_html(lab: Lab) -> Markup:
    """In the reader's language; empty if the lab has none."""
    return markdown_html(read_statement(lab))


def markdown_html(text: str) -> Markup:
    from markdown_it import MarkdownIt

    # Images would be fetched from elsewhere, and raw HTML could do anything.
    html = MarkdownIt("js-default").disable("image").render(text)
    # The website's content policy refuses a style attribute.
    return Markup(re.sub(r'<(t[hd]) style="text-align:(\w+)">', r'<\1 class="to-\2">', html))


def result_css() -> str:
    """It uses the colours, `.callout`, `.tag` and `.muted` of base.css."""
    return (_TEMPLATES / "student.css").read_text(encoding="utf-8")


def _case_html(section: Section, case: CaseResult, first: bool) -> Markup:
    template = environment().get_template("case.html")
    return Markup(template.render(section=section, case=case, first=first))


def compile_templates() -> None:
    """Do ahead of time what the first page would wait for."""
    markdown_html("")
    for name in environment().list_templates(["html", "css"]):
        environment().get_template(name)


def class_page(report: ClassReport) -> str:
    script = (_TEMPLATES / "class.js").read_text(encoding="utf-8")
    labs, rows, run = report.labs, report.rows, report.run
    return (
        environment()
        .get_template("class.html")
        .render(
            script=Markup(script),
            script_hash="sha256-" + b64encode(sha256(script.encode()).digest()).decode(),
            report=report,
            rows=rows,
            by_id={row.student: row for row in rows},
            summaries=[summarise(lab, rows) for lab in labs],
            topics=topics(rows, run.ungraded, _prose),
            most=add_points(lab.max_score for lab in labs),
            run=run,
            seeds=_seeds(labs, run),
        )
    )


def _seeds(labs: Sequence[Lab], run: ClassRun) -> str:
    if not run.seeds:
        return str(run.seed)
    return ", ".join(f"{run.seeds.get(lab.id, run.seed)} ({lab.id})" for lab in labs)


def _prose(text: str) -> Markup:
    """Our words or the course's, with what stands between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def environment() -> Environment:
    made = Environment(
        bytecode_cache=template_cache(),
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals |= {
        "_": i18n._,
        "ngettext": i18n.ngettext,
        "language": i18n.language,
        "explain": partial(explanation.explain, dress=_prose),
        "lab_title": explanation.lab_title,
        "case_title": explanation.case_title,
        "case_verdict": explanation.case_verdict,
        "listing": listing,
    }
    made.filters |= {
        "pick": i18n.pick,
        "points": wording.points,
        "prose": _prose,
        "sentence": partial(wording.sentence, dress=_prose),
        "verdict": wording.verdict_name,
        "line": wording.one_line,
        "score": adjustments.score_text,
        "change": adjustments.change_text,
        "reason": partial(adjustments.reason, dress=_prose),
        "account": adjustments.account,
        "causes": adjustments.causes,
        "svg": svg,
        "quote": quote,
    }
    return made
