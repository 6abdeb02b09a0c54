"""Normalise ids, names and numbers, however they were typed or a spreadsheet saved them."""

import re
import unicodedata
from decimal import Decimal

_UNSEEN = re.compile("[\0-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_DIGITS = str.maketrans("๐๑๒๓๔๕๖๗๘๙０１２３４５６７８９", "0123456789" * 2)
_TITLE = re.compile(
    r"^(?:นางสาว|นาง|นาย|น\.ส\.|ด\.[ชญ]\.|เด็กชาย|เด็กหญิง|(?:mrs?|ms|miss|dr)\b\.?)\s*", re.IGNORECASE
)
LONGEST = 200
"""The most characters in an id or a name."""


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub("", text).split()))


def words(text: str) -> list[str]:
    """The words in lower case. Thai vowels and tones are marks, which `\\w` would take for gaps."""
    text = unicodedata.normalize("NFKC", tidy(text[: 2 * LONGEST])).casefold().translate(_DIGITS)
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


def squashed(text: str) -> str:
    return "".join(words(text))


def written_id(cell: str) -> str:
    """An id, without the marks that a spreadsheet needs for text or adds to a number."""
    text = tidy(cell).translate(_DIGITS)
    if found := re.fullmatch(r"""="(.*)"|'(\d+|[=+\-@].*)|(\d+)[.,]00?""", text):
        return found[1] or found[2] or found[3] or ""
    return text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text


def id_key(text: str) -> str:
    return tidy(text).translate(_DIGITS).casefold().removeprefix("#")


def bare_number(text: str) -> str:
    """A numeric id without leading zeros, dashes and spaces; empty for any other."""
    key = id_key(text)
    return re.sub("[- ]", "", key).lstrip("0") if re.fullmatch(r"\d[\d\- ]*", key) else ""


def name_keys(name: str) -> set[str]:
    """A name run together as by Canvas: given or family name first, with and without a title."""
    keys = set()
    for form in {name, without_title(name)}:
        parts = words(form)
        keys |= {"".join(parts[at:] + parts[:at]) for at in range(min(len(parts), 8))}
    return keys


def are_strangers(name: str, other: str) -> bool:
    """Whether two names in one alphabet share no word. `name` may be run together."""
    whole, parts = squashed(name), [part for part in words(other) if len(part) > 1]
    comparable = whole and parts and whole[0].isascii() == parts[0][0].isascii()
    return bool(comparable) and not any(part in whole for part in parts)


def are_one_name(name: str, other: str) -> bool:
    """Whether two names agree, if only in one whole word. Another alphabet is no excuse."""
    shared = set(words(without_title(name))) & set(words(other))
    return any(len(word) > 1 for word in shared) or bool(name_keys(name) & name_keys(other))


def without_title(name: str) -> str:
    return _TITLE.sub("", tidy(name))


def number(text: str, decimal_mark: str) -> Decimal | None:
    """A cell's number. The file's `decimal_mark` decides what 1,000 and 1.000 mean."""
    text = "".join(unicodedata.normalize("NFKC", text).translate(_DIGITS).split())
    grouping = "," if decimal_mark == "." else "."
    if re.fullmatch(rf"[1-9]\d{{0,2}}(\{grouping}\d{{3}})+(\{decimal_mark}\d+)?", text):
        text = text.replace(grouping, "")
    found = re.fullmatch(r"[0-9]{1,9}([.,][0-9]{1,20})?([Ee]\+?0?[0-6])?", text)
    return Decimal(text.replace(",", ".")) if found else None
