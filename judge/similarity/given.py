"""The code that the class was given, which is nobody's own."""

from collections.abc import Sequence
from pathlib import Path

from judge.authoring.starter import starters
from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.languages.model import Unusable
from judge.languages.source import read_source
from judge.reports.wording import sentence
from judge.similarity.outline import outline
from judge.suffixes import HEADER_SUFFIXES, language_of


def given_outlines(lab: Lab, ignored: Sequence[Path]) -> dict[str, list[str]]:
    """By language: those of the lab's starter files, and of the files of `--ignore`."""
    files = [(name, text.encode()) for name, text in starters(lab).items()]
    outlines: dict[str, list[str]] = {}
    for name, data in (*files, *map(_read, ignored)):
        language = "cpp" if name.lower().endswith(HEADER_SUFFIXES) else language_of(name)
        if not language:
            message = _("{file} is not Python, Java or C++. Give --ignore a file of code.")
            raise UsageError(message.format(file=name))
        try:
            source = read_source(name, data)
        except Unusable as unusable:
            raise UsageError(sentence(unusable.problem)) from None
        outlines.setdefault(language, []).append(outline(language, [source]).text)
    return outlines


def _read(file: Path) -> tuple[str, bytes]:
    try:
        return str(file), file.read_bytes()
    except OSError as error:
        message = _("{file}: {reason}. Give --ignore a file of code.")
        raise UsageError(message.format(file=file, reason=error.strerror)) from error
