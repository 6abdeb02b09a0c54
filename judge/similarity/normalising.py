"""Normalise code: take away its names, comments and layout, which a copier changes first."""

import re
from collections.abc import Sequence

import numpy as np
from copydetect.utils import filter_code
from msgspec import Struct
from numpy.typing import NDArray

from judge.languages.base import language
from judge.languages.model import Source
from judge.languages.registry import LANGUAGES

Numbers = NDArray[np.int64]

_THAI = re.compile("[\u0e00-\u0e7f]")


class NormalForm(Struct, frozen=True):
    """The normalised text of a student's files."""

    text: str
    lines: NDArray[np.int32]
    """For each character, the line that it came from, counted from 0 through all the files."""


def normalise(language_name: str, sources: Sequence[Source]) -> NormalForm:
    """Join the files and normalise them, remembering the line of each character."""
    texts, lines, first = [], [], 0
    for source in sources:
        # Not every lexer takes a vowel mark for part of a name.
        code = language(language_name).normalise(_THAI.sub("x", source.text))
        # The lexer drops the line ends at the start, and then the offsets would be wrong.
        start = len(code) - len(code.lstrip("\n"))
        text, offsets = filter_code(code[start:], source.name, LANGUAGES[language_name].lexer)
        places = start + _places(len(text), offsets)
        ends = [found.start() for found in re.finditer("\n", code)]
        texts.append(text)
        lines.append(first + np.searchsorted(ends, places))
        first += len(ends) + 1
    return NormalForm("".join(texts), np.concatenate(lines).astype(np.int32))


def _places(length: int, offsets: Numbers) -> Numbers:
    """The offset in the code of each character of the normal form.

    Each row of `offsets` has a place in the normal form, and how much was dropped before it.
    """
    kept = np.arange(length)
    if len(offsets) < 2:
        return kept
    # copydetect gives a class's name too small an offset.
    after, dropped = offsets[1:, 0], np.maximum.accumulate(offsets[1:, 1])
    places: Numbers = kept + dropped[np.minimum(np.searchsorted(after, kept), len(after) - 1)]
    return places
