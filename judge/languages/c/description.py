"""C's suffixes, compiler, standards and syntax."""

from judge.languages.description import Description, Tool

GCC = Tool(
    "gcc",
    "build-essential",
    {"linux": "build-essential", "win32": "MinGW-w64", "darwin": "Xcode Command Line Tools"},
)
DESCRIPTION = Description(
    title="C",
    suffixes=(".c",),
    header_suffixes=(".h",),
    tool=GCC,
    standards=tuple(f"{kind}{year}" for kind in ("c", "gnu") for year in (89, 99, 11, 17, 23)),
    lacks=("dict", "raises", "classes", "doctests"),
    lexer="c",
)
