"""C's suffixes, compiler, standards and syntax."""

from judge.languages.description import OPEN_BRACE, SLASH_COMMENT, Description, Syntax, Tool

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
    syntax=Syntax(
        comment=SLASH_COMMENT,
        quotes=('"', "'"),
        marker=r"#[ \t]*\w+(?:[ \t]*<[^<>\n]*>)?",
        keywords="""auto bool break case char const continue default do double else enum extern
            float for goto if inline int long register restrict return short signed sizeof static
            struct switch typedef union unsigned void volatile while""",
        known_names="true false NULL EOF FILE size_t printf scanf malloc free strlen",
        opens_block=OPEN_BRACE,
    ),
)
