"""What the editor is given: each language's files, and the lines to mark."""

import secrets
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from judge.authoring.starter import starters
from judge.bank.model import Lab
from judge.course.supplied import parts_of, provided_sources
from judge.grading.own_input import example_input, form_of
from judge.languages.registry import LANGUAGES, is_notebook, language_of
from judge.reports import wording
from judge.reports.place import next_step
from judge.results import Result
from judge.text import decode, one_line
from judge.values import clip
from judge.web import limits
from judge.web.models import Member, Opening, Submission
from judge.web.student import drafts
from judge.web.submitting import has_examples, suffixes_of
from judge.web.versions import lab_of

Tabs = list[tuple[str, str]]
"""Each file's name and text."""
_MOST_MARKS = 10


class Mark(Struct, frozen=True):
    """Words to show under a line of the editor."""

    file: str
    line: int
    kind: str
    text: str


def marks_of(result: Result) -> list[Mark]:
    """One for each line that an error arose on, and for each of the place of the fault."""
    found: dict[tuple[str, int], Mark] = {}
    seen = (*result.counterexamples, *result.cases)
    for problem in (each.problem for each in seen if each.problem):
        at = problem.params
        if "line" in at and "file" in at and "cell" not in at:
            words = ": ".join(filter(None, (at.get("type"), at.get("message"))))
            text = clip(one_line(words or wording.sentence(problem).replace("`", "")), 300)
            found.setdefault((at["file"], at["line"]), Mark(at["file"], at["line"], "error", text))
    marks = [*found.values()][:_MOST_MARKS]
    if place := result.shown_place:
        text = next_step(place)
        marks += [Mark(place.file, line, "place", text) for line in place.lines]
    return marks


def starter_tabs(lab: Lab) -> dict[str, Tabs]:
    """By language."""
    files, found = starters(lab), {}
    for language in lab.languages:
        own = [name for name in files if language_of(name) == language and not is_notebook(name)]
        names = parts_of(lab, language) or own or [lab.file + LANGUAGES[language].suffixes[0]]
        found[language] = [(name, files.get(name, "")) for name in names]
    return found


def tabs_of(submission: Submission, starter: Tabs) -> Tabs:
    """Its text files; none if it is a notebook. A lone file gets the usual name."""
    files = submission.files
    if is_notebook(next(iter(files))):
        return []
    texts = ((name, decode(content)) for name, content in files.items() if not is_notebook(name))
    tabs = [(name, text) for name, text in texts if text is not None]
    return [(starter[0][0], tabs[0][1])] if len(tabs) == len(starter) == 1 else tabs


def editor_page(
    member: Member, opening: Opening, history: Sequence[Submission], wanted: int | None
) -> dict[str, Any]:
    """For student/editor.html. `wanted` is an earlier submission to start from."""
    lab = lab_of(opening)
    starts = starter_tabs(lab)
    usable = [s for s in history if s.language in starts and not is_notebook(s.file_name)]
    latest = {each.language: each for each in usable}
    kept = member.drafts.filter(opening=opening, language__in=lab.languages).order_by("saved_at")
    saved = {each.language: drafts.as_json(each) for each in kept}
    languages: dict[str, dict[str, Any]] = {}
    for name, starter in starts.items():
        sent = tabs_of(latest[name], starter) if name in latest else []
        languages[name] = {
            "draft": saved.get(name) or {"files": sent or starter, "revision": 0},
            "starter": starter,
            "parts": parts_of(lab, name),
            "provided": [(each.name, each.text) for each in provided_sources(lab, name)],
            "lexer": LANGUAGES[name].lexer,
            "syntax": msgspec.to_builtins(LANGUAGES[name].syntax),
            "sent": {"id": latest[name].pk, "files": sent} if sent else None,
        }
    current = next(reversed(saved), usable[-1].language if usable else lab.languages[0])
    tabs, recalled = None, next((each for each in usable if each.pk == wanted), None)
    if recalled and (tabs := tabs_of(recalled, starts[recalled.language])):
        current = recalled.language
    form = form_of(lab)
    return {
        "editor": languages,
        "current": current,
        "tabs": tabs or languages[current]["draft"]["files"],
        "recalled": bool(tabs),
        "input_form": form,
        "own_input": example_input(lab) if form else None,
        "key": secrets.token_hex(16),
        "suffixes": suffixes_of(lab),
        "has_examples": has_examples(lab),
        "limits": limits,
        "problem": "",
    }
