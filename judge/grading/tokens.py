"""Compare what a whole program printed with what was expected."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from judge.course.model import Comparison
from judge.results import Note
from judge.values import clip, close_enough

_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_WORD = r"[^ \t\r\n\f\v]+"
_TOKENS = {
    "tokens": re.compile(_WORD),
    "lines": re.compile(_WORD + r"|\n"),
    "exact": re.compile(_WORD + r"|\s"),
}


def compare_output(expected: str, actual: str, how: Comparison) -> Note | None:
    """Where the two first differ, if they do."""
    if expected == actual:
        return None
    for wanted, found in zip_longest(_tokens(expected, how), _tokens(actual, how)):
        if wanted and found and _same(wanted[0], found[0], how):
            continue
        code = "output_differs" if wanted and found else "output_ends" if wanted else "output_extra"
        params: dict[str, object] = {}
        for side, text, token in (("expected", expected, wanted), ("actual", actual, found)):
            at = token.start() if token else len(text)
            start = text.rfind("\n", 0, at) + 1
            line = text[max(start, at - 60) : at] + "".join(text[at : at + 61].partition("\n")[:2])
            params |= {
                side: clip(token[0], 60) if token else "",
                f"{side}_line": text.count("\n", 0, at) + 1,
                f"{side}_text": line,
            }
        return Note(code, params)
    return None


def _tokens(text: str, how: Comparison) -> Iterator[re.Match[str]]:
    end = len(text if how.space == "exact" else text.rstrip(" \t\r\n"))
    return _TOKENS[how.space].finditer(text, 0, end)


def _same(wanted: str, found: str, how: Comparison) -> bool:
    if wanted == found or (how.ignore_case and wanted.casefold() == found.casefold()):
        return True
    if how.tolerance is None or not (_NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(found)):
        return False
    return close_enough(float(wanted), float(found), how.tolerance)
