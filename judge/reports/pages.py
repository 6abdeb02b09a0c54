"""The templates of every page, and one result as HTML."""

import re
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket, BytecodeCache, FileSystemBytecodeCache
from markupsafe import Markup, escape
from msgspec import Struct

from judge import i18n
from judge.languages.model import Source
from judge.reports import adjustments, explanation, place, steps, wording
from judge.reports.listing import listing
from judge.reports.statement import markdown
from judge.reports.svg import svg
from judge.results import CaseResult, Result
from judge.sandbox.cache import cache_folder
from judge.text import one_line

TEMPLATES = Path(__file__).with_name("templates")


class Section(Struct, frozen=True):
    """One lab on a student's page."""

    result: Result
    source: Source | None


def result_html(result: Result, source: Source | None = None) -> Markup:
    """Hint, smallest input, picture, cases and code, to put in another page with `result_css`.

    All of `result` is shown, so a student's page takes `for_student` of it.
    """
    section = Section(result, source)
    template = environment().get_template("result.html")
    return Markup(template.render(section=section, case_html=case_html))


def result_css() -> str:
    """Style for `result_html`. It needs base.css's colours, `.callout`, `.tag` and `.muted`."""
    return (TEMPLATES / "student.css").read_text(encoding="utf-8")


def case_html(section: Section, case: CaseResult, first: bool) -> Markup:
    template = environment().get_template("case.html")
    return Markup(template.render(section=section, case=case, first=first))


def compile_templates() -> None:
    """Do ahead of time what the first page would wait for."""
    markdown()
    for name in environment().list_templates(["html", "css"]):
        environment().get_template(name)


def prose(text: str) -> Markup:
    """Our words or the course's, with what stands between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


class _Dispensable(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # The cache may be deleted at any time.
            super().dump_bytecode(bucket)


def template_cache() -> BytecodeCache | None:
    """Templates compiled by an earlier run. Compiling is a fifth of a run with little to grade."""
    folder = cache_folder()
    return _Dispensable(str(folder), "template-%s") if folder else None


@cache
def environment() -> Environment:
    made = Environment(
        bytecode_cache=template_cache(),
        loader=FileSystemLoader(TEMPLATES),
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
        "explain": partial(explanation.explain, dress=prose),
        "lab_title": explanation.lab_title,
        "case_title": explanation.case_title,
        "group_title": explanation.group_title,
        "case_verdict": explanation.case_verdict,
        "listing": listing,
        "next_step": place.next_step,
        "change_title": place.change_title,
        "line_label": place.line_label,
        "stepper": steps.stepper,
        "prose": prose,
        "sandbox_line": wording.sandbox_line,
    }
    made.filters |= {
        "pick": i18n.pick,
        "points": wording.points,
        "prose": prose,
        "sentence": partial(wording.sentence, dress=prose),
        "shared_failures": partial(wording.shared_failures, dress=prose),
        "verdict": wording.verdict_name,
        "line": one_line,
        "score": adjustments.score_text,
        "earned": adjustments.earned_text,
        "change": adjustments.change_text,
        "reason": partial(adjustments.reason, dress=prose),
        "account": adjustments.account,
        "svg": svg,
        "quote": quote,
    }
    return made
