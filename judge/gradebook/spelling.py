"""Ids, names and numbers, apart from how somebody typed them or a spreadsheet saved them."""

import re
import unicodedata
from decimal import Decimal

_UNSEEN = re.compile("[\0-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_DIGITS = str.maketrans("๐๑๒๓๔๕๖๗๘๙０１２３４５６７８９", "0123456789" * 2)
_TITLE = re.compile(
    r"^(?:นางสาว|นาง|นาย|น\.ส\.|ด\.[ชญ]\.|เด็กชาย|เด็กหญิง|(?:mrs?|ms|miss|dr)\b\.?)\s*", re.IGNORECASE
)
LONGEST = 200
"""Of an id or a name."""


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub("", text).split()))


def words(text: str) -> list[str]:
    """In lower case. Thai vowels and tones are marks, which `\\w` would take for gaps."""
    text = unicodedata.normalize("NFKC", tidy(text[: 2 * LONGEST])).casefold().translate(_DIGITS)
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


def squashed(text: str) -> str:
    return "".join(words(text))


def written_id(cell: str) -> str:
    """Without what keeps a spreadsheet from reading it as a number, or is left when it did."""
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
    """Run together, as Canvas writes it; given or family name first; with and without a title."""
    keys = set()
    for form in {name, _TITLE.sub("", tidy(name))}:
        parts = words(form)
        keys |= {"".join(parts[at:] + parts[:at]) for at in range(min(len(parts), 8))}
    return keys


def are_strangers(name: str, other: str) -> bool:
    """They are in one alphabet, and `name`, which may be run together, has no word of `other`."""
    whole, parts = squashed(name), [part for part in words(other) if len(part) > 1]
    comparable = whole and parts and whole[0].isascii() == parts[0][0].isascii()
    return bool(comparable) and not any(part in whole for part in parts)


def number(text: str, decimal_mark: str) -> Decimal | None:
    """`decimal_mark` is the file's, and decides what 1,000 and 1.000 mean."""
    text = "".join(unicodedata.normalize("NFKC", text).translate(_DIGITS).split())
    grouping = "," if decimal_mark == "." else "."
    if re.fullmatch(rf"[1-9]\d{{0,2}}(\{grouping}\d{{3}})+(\{decimal_mark}\d+)?", text):
        text = text.replace(grouping, "")
    found = re.fullmatch(r"[0-9]{1,9}([.,][0-9]{1,20})?([Ee]\+?0?[0-6])?", text)
    return Decimal(text.replace(",", ".")) if found else None
