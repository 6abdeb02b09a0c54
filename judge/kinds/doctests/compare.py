"""Compare the texts of two values, or of printed lines, by what they say."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress

from judge.bank.model import Comparison
from judge.values import Tolerance, close_enough

_USUAL = Tolerance(1e-9, 1e-9)
_NOISY_DIGITS = 12
"""A float that is printed this long was not rounded on purpose."""
_MAX_DEPTH = 100
_TOKEN = re.compile(
    r"""(?x)(?P<text>b?(?:'(?:\\.|[^\\'\n])*'|"(?:\\.|[^\\"\n])*"))
    | (?P<number>-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)
    | \w+ | \s+ | ."""
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PLAIN_WORDS = {"True", "False", "None", "nan", "inf", "set", "frozenset", "array", "j"}
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:(?:u?int|float|str_)\d*\(([^()]*)\)|(True|False)_)")

_Token = tuple[str, str]
"""Its class, which is `text`, `number` or nothing, and its characters."""


def same_value(expected: str, actual: str, how: Comparison) -> bool:
    """Whatever the spaces, the quotes, the order of a set or dict, or a float's last digits."""
    expected = _NUMPY_SCALAR.sub(r"\1\2", expected)
    actual = _NUMPY_SCALAR.sub(r"\1\2", actual)
    return expected == actual or _same(expected, actual, how, spelt=False)


def same_text(expected: str, actual: str, how: Comparison) -> bool:
    """As `same_value`, for text whose spaces count, and in which 2.5 is not 2.50."""
    return expected == actual or _same(expected, actual, how, spelt=True)


def looks_plain(text: str) -> bool:
    """Whether it reads as nothing but numbers, strings and containers of them."""
    return all(
        kind or word in _PLAIN_WORDS or word in "()[]{},:+-"
        for kind, word in _tokens(text, spelt=False)
    )


def _same(expected: str, actual: str, how: Comparison, spelt: bool) -> bool:
    if len(actual) > 20 * len(expected) + 1000:  # The student's text is not worth reading.
        return False
    order = "fixed" if spelt else how.order
    wanted, found = (_sorted(_tokens(text, spelt), order) for text in (expected, actual))
    return len(wanted) == len(found) and all(
        one == other
        or (one[0] == other[0] == "number" and _same_number(one[1], other[1], how, spelt))
        for one, other in zip(wanted, found, strict=True)
    )


def _same_number(expected: str, actual: str, how: Comparison, spelt: bool) -> bool:
    whole = [text.lstrip("-").isdecimal() for text in (expected, actual)]
    if all(whole) or (spelt and any(whole)):
        return False
    if spelt and not how.tolerance and max(len(expected), len(actual)) < _NOISY_DIGITS:
        return False
    if whole[0] and not how.tolerance and abs(float(actual) - float(expected)) >= 0.5:
        return False  # However large a whole number is, its neighbour is another.
    return close_enough(float(expected), float(actual), how.tolerance or _USUAL)


def _tokens(text: str, spelt: bool) -> Iterator[_Token]:
    for found in _TOKEN.finditer(text):
        kind, word = found.lastgroup or "", found[0]
        if spelt or not word.isspace():
            yield kind, _requoted(word) if kind == "text" and not spelt else word


def _requoted(string: str) -> str:
    if string[0] != "'" or "\\" in string:
        with suppress(SyntaxError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return repr(ast.literal_eval(string))
    return string


def _sorted(tokens: Iterator[_Token], order: str, closer: str = "", depth: int = 0) -> list[_Token]:
    """The tokens up to `closer`, with the items of each set and dict in one order."""
    items: list[list[_Token]] = [[]]
    end = []
    for token in tokens:
        if token[1] == closer:
            end = [token]
            break
        if token[1] == ",":
            items.append([])
        else:
            items[-1].append(token)
            if token[1] in _CLOSERS and depth < _MAX_DEPTH:
                items[-1] += _sorted(tokens, order, _CLOSERS[token[1]], depth + 1)
    any_order = closer == "]" and (order == "any_deep" or (order == "any" and depth == 1))
    if end and (closer == "}" or any_order):
        items[1:] = [item[1:] if item[:1] == [("", " ")] else item for item in items[1:]]
        items.sort(key=lambda item: [*map(_rank, item)])
    return [token for item in items for token in (("", ","), *item)][1:] + end


def _rank(token: _Token) -> tuple[str, float, str]:
    kind, word = token
    return (kind, float(f"{float(word):.8g}"), "") if kind == "number" else (kind, 0, word)
