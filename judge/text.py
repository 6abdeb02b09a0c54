"""Turn bytes into text, and keep anybody's text from acting on the screen that shows it."""

import re
from typing import Any

# Control codes, the marks that reorder or join text unseen, and bytes that were never text.
_UNSEEN = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\xa0\xad\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
# Code does not look like prose, so nothing is sampled: the first encoding that fits wins. The
# library tries these in this order. It would try cp1252 before Thai, so Latin-1 stands in.
_CODE: dict[str, Any] = {
    "cp_isolation": ["utf_16", "utf_8", "cp874", "latin_1"],
    "steps": 1,
    "chunk_size": 0,
}
_PROSE: dict[str, Any] = {"cp_isolation": ["utf_16", "utf_8", "cp874", "cp1252"], "threshold": 1.0}


def decode(data: bytes, prose: bool = False) -> str | None:
    """The text of a file, with plain line ends; None if it is not text.

    In `prose`, such as a list of names, the library can tell Western letters from Thai ones.
    """
    try:  # Nearly every file is UTF-8, and loading the library is a twentieth of a `check`.
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        from charset_normalizer import from_bytes

        best = from_bytes(data, preemptive_behaviour=False, **(_PROSE if prose else _CODE)).best()
        if best is None or "\0" in (text := str(best)):
            return None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return visible(text).replace("\n", "\\n")
