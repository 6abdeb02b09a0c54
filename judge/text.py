"""Bytes to text."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp874", "cp1252"]


def decode(data: bytes) -> str | None:
    """The text of a file, with plain line ends; None if it is not text."""
    # Code is too full of symbols for the usual test of whether text looks like prose.
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if best is None or "\0" in (text := str(best)):
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n")
