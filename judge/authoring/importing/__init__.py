"""Make a lab from the tests that an instructor already has.

Each module in `SOURCES` has `read(path, lab) -> Imported | None`, which gives None for what is
not its own. It only reads: it runs nothing and writes nothing.
"""

SOURCES = ("kattis", "otter", "ok", "suite", "starter_file")
"""In the order in which they are asked."""
