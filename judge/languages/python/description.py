"""Python's suffixes, rule words and syntax."""

from judge.languages.description import Description, Syntax

DESCRIPTION = Description(
    title="Python",
    suffixes=(".py", ".ipynb"),
    notebook_suffixes=(".ipynb",),
    missing_file_errors=("FileNotFoundError",),
    rule_constructs=(
        *("recursion", "loops", "for", "while", "comprehension", "if", "in", "lambda", "class"),
        *("try", "global", "nonlocal", "yield", "slice", "indexing", "assignment"),
        *("several statements", "+", "-", "*", "/", "//", "%", "**"),
    ),
    lexer="python",
    syntax=Syntax(
        comment="#.*",
        quotes=('"""', "'''", '"', "'"),
        string_prefix="[bfrBFR]{0,2}",
        marker=r"@\w+",
        keywords="""and as assert async await break class continue def del elif else except finally
            for from global if import in is lambda nonlocal not or pass raise return try while with
            yield""",
        known_names="""True False None abs all any bool dict divmod enumerate filter float input int
            isinstance len list map max min open print range reversed round self set sorted str sum
            tuple zip""",
        opens_block=r"^[^#]*[:([{]\s*(?:#.*)?$",
    ),
)
