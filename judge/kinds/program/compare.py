"""Compare what a whole program printed with what was expected."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from msgspec.structs import asdict

from judge.bank.model import Comparison
from judge.kinds.unordered import unmatched
from judge.notes import Note
from judge.values import Tolerance, clip, close_enough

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
    if how.order != "fixed":
        return _compare_lines(expected, actual, how)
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
        if wanted and found and _are_numbers(wanted[0], found[0]) and how.tolerance:
            params |= asdict(how.tolerance)
        return Note(code, params)
    return None


def _compare_lines(expected: str, actual: str, how: Comparison) -> Note | None:
    """For lines that may come in any order."""
    wanted, found = _lines(expected, how), _lines(actual, how)
    left, right = ([_words(line, how) for _number, line in side] for side in (wanted, found))
    missing, extra = unmatched(
        left, right, how.tolerance or Tolerance(0, 0), how.order == "any_deep"
    )
    if extra is not None:
        number, line = found[extra]
        repeated = any(line == other for _number, other in wanted)
        code = "line_repeated" if repeated else "line_extra"
        return Note(code, {"number": number, "text": clip(line, 120)})
    return (
        None if missing is None else Note("line_missing", {"text": clip(wanted[missing][1], 120)})
    )


def _lines(text: str, how: Comparison) -> list[tuple[int, str]]:
    text = text.removesuffix("\n") if how.space == "exact" else text.rstrip(" \t\r\n")
    lines = enumerate(text.split("\n") if text else (), 1)
    return [each for each in lines if how.space != "tokens" or each[1].strip(" \t\r\f\v")]


def _words(line: str, how: Comparison) -> list[str | float]:
    words = _TOKENS[how.space].findall(line.casefold() if how.ignore_case else line)
    return [float(w) if how.tolerance and _NUMBER.fullmatch(w) else w for w in words]


def _tokens(text: str, how: Comparison) -> Iterator[re.Match[str]]:
    end = len(text if how.space == "exact" else text.rstrip(" \t\r\n"))
    return _TOKENS[how.space].finditer(text, 0, end)


def _are_numbers(wanted: str, found: str) -> bool:
    return bool(_NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(found))


def _same(wanted: str, found: str, how: Comparison) -> bool:
    if wanted == found or (how.ignore_case and wanted.casefold() == found.casefold()):
        return True
    if how.tolerance is None or not _are_numbers(wanted, found):
        return False
    return close_enough(float(wanted), float(found), how.tolerance)
