"""Bytes to text."""

from charset_normalizer import from_bytes

# The library tries these in this order. It would try cp1252 before Thai, so Latin-1 stands in.
_ENCODINGS = ["utf_16", "utf_8", "cp874", "latin_1"]


def decode(data: bytes) -> str | None:
    """The text of a file, with plain line ends; None if it is not text."""
    # Code does not look like prose, so nothing is sampled: the first encoding that fits wins.
    best = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if best is None or "\0" in (text := str(best)):
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n")
