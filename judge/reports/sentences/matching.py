"""How a download met the roster."""

MATCHING: dict[str, str] = {}
