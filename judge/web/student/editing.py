"""What the editor starts with, in each of a lab's languages."""

from collections.abc import Sequence

from msgspec import Struct

from judge.authoring.starter import starters
from judge.bank.model import Lab
from judge.suffixes import LANGUAGE_NAMES, SUFFIXES, language_of
from judge.text import decode
from judge.web.models import Submission


class Sheet(Struct, frozen=True):
    language: str
    name: str
    file: str
    starter: str
    text: str
    """What was last sent in this language, or else the starter."""


def sheets(lab: Lab, history: Sequence[Submission] = ()) -> dict[str, Sheet]:
    latest = {each.language: each for each in history if is_editable(each.file_name)}
    files = {language_of(n): (n, text) for n, text in starters(lab).items() if is_editable(n)}
    made = {}
    for language in lab.languages:
        file, starter = files.get(language, (lab.file + SUFFIXES[language][0], ""))
        text = text_of(latest[language]) if language in latest else None
        made[language] = Sheet(language, LANGUAGE_NAMES[language], file, starter, text or starter)
    return made


def is_editable(file_name: str) -> bool:
    return not file_name.lower().endswith(".ipynb")


def text_of(submission: Submission) -> str | None:
    return decode(bytes(submission.content)) if is_editable(submission.file_name) else None
