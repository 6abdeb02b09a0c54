"""Recognise the usual slips of typing in a YAML file that has been found faulty."""

import re

import yaml

from judge.i18n import _

_BARE_TYPE = re.compile(r"""\{.*:\s*((?:list|array|dict|tuple)\[[\w\[\], ]*\])""", re.IGNORECASE)
_NO_SPACE = re.compile(r"\s*(?:- )?(\w+:[^\s:]+)")
_SIGN = re.compile(r"[\[,-]\s*(\*\*?|%)\s*(?:[,\]]|$)")


def explain_syntax(text: str, error: yaml.MarkedYAMLError) -> tuple[int, str]:
    """The line to correct, and how."""
    lines = text.split("\n")
    at, start = (mark.line if mark else None for mark in (error.problem_mark, error.context_mark))
    at = at or 0
    # A parser notices a slip on its own line, on the next, or at the end of what it began.
    for number in (at, at - 1, at if start is None else start):
        if 0 <= number < len(lines) and (cure := _cure(lines[number][:2000])):
            return number + 1, cure
    message = _(
        "This is not valid YAML ({detail}). Check the indentation, quotes and brackets "
        "on this line and those above it."
    )
    return at + 1, message.format(detail=" ".join(filter(None, (error.context, error.problem))))


def foreign_marks(text: str) -> str | None:
    if re.match(r"\s*[\xa0\u3000]|\s*\u200b", text):
        return _("This line is indented with special spaces, as pasted text is. Type them again.")
    if re.match(r"\s*(?:- )?\w+(?::\xa0|\xa0+:)|\w+\xa0$", text):
        return _("There is a special space beside this colon, as in pasted text. Type it again.")
    if re.search(r"(?:^|[:\[,] *)[\u201c\u2018]", text):
        return _("These are a word processor's curly quotes. Type straight ones.")
    return None


def _cure(line: str) -> str | None:
    if re.match(r" *-?\t", line):
        return _("This line has a tab in its indentation, which YAML forbids. Use spaces.")
    if line.startswith("```"):
        return _("This line marks code in Markdown and is no part of the file. Remove it.")
    if foreign := foreign_marks(line):
        return foreign
    if found := _BARE_TYPE.search(line) or _SIGN.search(line):
        message = _("YAML takes these marks for its own. Put quotes around them: {text}")
        return message.format(text=f'"{found[1]}"')
    if found := _NO_SPACE.match(line):
        return _("Put a space after the colon in `{found}`.").format(found=found[1][:40])
    return None
