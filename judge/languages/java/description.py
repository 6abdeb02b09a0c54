"""Java's suffix, compiler, exceptions and syntax."""

from judge.languages.description import (
    BRACE_KEYWORDS,
    OPEN_BRACE,
    SLASH_COMMENT,
    Description,
    Syntax,
    Tool,
)

JAVAC = Tool(
    "javac",
    "default-jdk-headless",
    {"linux": "default-jdk", "win32": "OpenJDK", "darwin": "OpenJDK"},
)
DESCRIPTION = Description(
    title="Java",
    suffixes=(".java",),
    tool=JAVAC,
    exceptions={
        "ValueError": "IllegalArgumentException",
        "TypeError": "IllegalArgumentException",
        "IndexError": "IndexOutOfBoundsException",
        "KeyError": "NoSuchElementException",
        "ZeroDivisionError": "ArithmeticException",
        "OverflowError": "ArithmeticException",
        "ArithmeticError": "ArithmeticException",
        "RuntimeError": "IllegalStateException",
        "FileNotFoundError": "IOException",
    },
    missing_file_errors=("FileNotFoundException", "NoSuchFileException"),
    lexer="java",
    syntax=Syntax(
        comment=SLASH_COMMENT,
        quotes=('"""', '"', "'"),
        marker=r"@\w+",
        keywords=f"""{BRACE_KEYWORDS} abstract assert boolean byte extends final finally implements
            import instanceof interface package record super synchronized throws var yield""",
        known_names="""true false null ArrayDeque ArrayList Arrays Boolean Character Collections
            Deque Double HashMap HashSet Integer LinkedList List Long Map Math Object Queue Scanner
            Set String StringBuilder System""",
        opens_block=OPEN_BRACE,
    ),
    lacks=("doctests", "__repr__"),
)
