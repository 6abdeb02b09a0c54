"""The reader's language, and messages in it."""

import gettext
import locale
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "th")
Text = dict[str, str]
"""A course's own words, by language."""

_current = ContextVar("language", default="en")


def language() -> str:
    return _current.get()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _current.set(code)
    try:
        yield
    finally:
        _current.reset(token)


def locale_language() -> str:
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows has none of these, and names such as `th-TH` that `getlocale` refuses.
    chosen = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "th" if chosen.lower().startswith("th") else "en"


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    return gettext.translation("labjudge", Path(__file__).with_name("locale"), [code])


def _(message: str) -> str:
    return _catalogue(language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message for the catalogue; `_` translates it where it is shown."""
    return message


def pick(text: Mapping[str, str]) -> str:
    """A course's text in the reader's language, else in the first that it has."""
    return text.get(language()) or next(iter(text.values()))
