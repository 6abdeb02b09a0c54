"""Java's suffix, compiler, exceptions and syntax."""

from judge.languages.description import Description, Tool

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
    known_errors={
        "unsplit": r'For input string: "[-\d.]+[ ,]+[-\d]',
        "line_end": 'For input string: ""|empty String',
    },
    lexer="java",
    lacks=("doctests", "__repr__"),
)
