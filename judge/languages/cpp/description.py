"""C++'s suffixes, compiler, exceptions and syntax."""

from judge.languages.description import (
    BRACE_KEYWORDS,
    OPEN_BRACE,
    SLASH_COMMENT,
    Description,
    Syntax,
    Tool,
)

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
    syntax=Syntax(
        comment=SLASH_COMMENT,
        quotes=('"', "'"),
        marker=r"#[ \t]*\w+(?:[ \t]*<[^<>\n]*>)?",
        keywords=f"""{BRACE_KEYWORDS} auto bool constexpr decltype delete friend goto inline
            namespace noexcept operator signed sizeof static_cast struct template typedef typename
            union unsigned using virtual""",
        known_names="""true false nullptr array cerr cin cout deque endl map pair priority_queue
            queue set size_t stack std string tuple unordered_map unordered_set vector""",
        opens_block=OPEN_BRACE,
    ),
    lacks=("doctests", "__repr__"),
)
