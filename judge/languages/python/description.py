"""Python's suffixes, rule words and syntax."""

from judge.languages.description import Description

DESCRIPTION = Description(
    title="Python",
    suffixes=(".py", ".ipynb"),
    notebook_suffixes=(".ipynb",),
    missing_file_errors=("FileNotFoundError",),
    known_errors={
        "unsplit": r"(invalid literal for int|could not convert string).*: '[-\d.]+[ ,]+[-\d]",
        "fraction": r"invalid literal for int.*: '-?\d+\.\d+'",
    },
    rule_constructs=(
        *("recursion", "loops", "for", "while", "comprehension", "if", "in", "lambda", "class"),
        *("try", "global", "nonlocal", "yield", "slice", "indexing", "assignment"),
        *("several statements", "+", "-", "*", "/", "//", "%", "**"),
    ),
    lexer="python",
)
