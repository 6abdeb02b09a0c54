"""The student's page and the class page."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from msgspec import Struct

from judge import i18n
from judge.course.material import read_statement
from judge.course.model import Lab
from judge.lab import Picture
from judge.languages.model import Source
from judge.reports import wording
from judge.reports.attention import topics
from judge.reports.explanation import Explainer
from judge.reports.listing import listing
from judge.reports.overview import Row, summarise
from judge.reports.pictures import subject
from judge.reports.svg import svg
from judge.results import CaseResult, Result, Run, add_points, encode, for_student

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_REMEMBERED = 500


class Section(Struct, frozen=True):
    """One lab on a student's page."""

    explainer: Explainer
    result: Result
    pictures: Sequence[Picture]
    source: Source | None


class StudentPages:
    def __init__(self, labs: Sequence[Lab], run: Run) -> None:
        # Images would be fetched from elsewhere, and raw HTML could do anything.
        markdown = MarkdownIt("js-default").disable("image")
        self._statements = {lab.id: Markup(markdown.render(read_statement(lab))) for lab in labs}
        self._run = run
        self._template = _environment().get_template("student.html")
        self._case_template = _environment().get_template("case.html")
        self._passes: dict[tuple[str, str, bytes], Markup] = {}

    def render(self, row: Row, sections: Sequence[Section]) -> str:
        safe = [Section(s.explainer, for_student(s.result), s.pictures, s.source) for s in sections]
        return self._template.render(
            row=row,
            sections=safe,
            most=add_points(section.result.max_score for section in sections),
            statements=self._statements,
            run=self._run,
            case_html=self._case,
        )

    def _case(self, section: Section, case: CaseResult, first: bool) -> Markup:
        """A quiet pass reads the same for the whole class, so it is rendered once."""
        shared = case.verdict == "accepted" and not (case.printed or case.stderr)
        key = (i18n.language(), section.result.lab, encode(case) if shared else b"")
        if key in self._passes:
            return self._passes[key]
        html = Markup(self._case_template.render(section=section, case=case, first=first))
        if shared and len(self._passes) < _MOST_REMEMBERED:
            self._passes[key] = html
        return html


def compile_templates() -> None:
    for name in _environment().list_templates(["html", "css"]):
        _environment().get_template(name)


def class_page(course: str, labs: Sequence[Lab], rows: Sequence[Row], run: Run) -> str:
    script = (_TEMPLATES / "class.js").read_text(encoding="utf-8")
    return (
        _environment()
        .get_template("class.html")
        .render(
            script=Markup(script),
            script_hash="sha256-" + b64encode(sha256(script.encode()).digest()).decode(),
            course=course,
            rows=rows,
            summaries=[summarise(lab, rows) for lab in labs],
            topics=topics(rows, run.ungraded, _prose),
            most=add_points(lab.max_score for lab in labs),
            run=run,
        )
    )


def _prose(text: str) -> Markup:
    """Our words or the course's, with what stands between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "_": i18n._,
        "ngettext": i18n.ngettext,
        "language": i18n.language,
        "explain": partial(Explainer.explain, dress=_prose),
        "listing": listing,
        "subject": subject,
    }
    environment.filters |= {
        "pick": i18n.pick,
        "points": wording.points,
        "prose": _prose,
        "sentence": partial(wording.sentence, dress=_prose),
        "verdict": wording.verdict_name,
        "line": wording.one_line,
        "svg": svg,
        "quote": quote,
    }
    return environment
