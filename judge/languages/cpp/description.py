"""C++'s suffixes, compiler, exceptions and syntax."""

from judge.languages.description import Description, Tool

GXX = Tool(
    "g++", "g++", {"linux": "g++", "win32": "MinGW-w64", "darwin": "Xcode Command Line Tools"}
)
DESCRIPTION = Description(
    title="C++",
    suffixes=(".cpp", ".cc", ".cxx", ".c++"),
    header_suffixes=(".h", ".hpp", ".hh"),
    spellings=("c++",),
    tool=GXX,
    exceptions={
        "ValueError": "std::invalid_argument",
        "TypeError": "std::invalid_argument",
        "IndexError": "std::out_of_range",
        "KeyError": "std::out_of_range",
        "ZeroDivisionError": "std::domain_error",
        "OverflowError": "std::overflow_error",
        "ArithmeticError": "std::domain_error",
        "RuntimeError": "std::runtime_error",
        "FileNotFoundError": "std::runtime_error",
        "AssertionError": "std::logic_error",
        "Exception": "std::exception",
    },
    standards=tuple(
        f"{kind}++{year}" for kind in ("c", "gnu") for year in (98, 11, 14, 17, 20, 23)
    ),
    lexer="cpp",
    lacks=("doctests", "__repr__"),
)
