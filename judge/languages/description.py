"""The facts about a language that can be known without loading any of its code."""

from msgspec import Struct


class Tool(Struct, frozen=True):
    """The compiler that a language needs."""

    command: str
    apt_package: str
    """The least that a server has to install for it."""
    installers: dict[str, str]
    """What a person should install, by `sys.platform`. Any other system goes by "linux"."""


class Syntax(Struct, frozen=True):
    """How the website's editor colours a language for which it has no grammar."""

    comment: str = ""
    quotes: tuple[str, ...] = ('"', "'")
    """What opens and closes a string, longest first."""
    keywords: str = ""
    known_names: str = ""


class Commands(Struct, frozen=True, kw_only=True):
    """How a described language is built and run. `course.languages` says what each field means."""

    home: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    run: tuple[str, ...]
    environment: dict[str, str] = {}
    extra_seconds: float = 0
    extra_mb: int = 0
    imports: str = ""
    message: str = ""
    errors: dict[str, str] = {}
    starter: str = ""
    sample: str


class Description(Struct, frozen=True, kw_only=True):
    title: str
    suffixes: tuple[str, ...]
    """Of files that can be handed in as an answer. A new file gets the first."""
    notebook_suffixes: tuple[str, ...] = ()
    """Those of `suffixes` whose files hold cells and output, and are not plain source text."""
    header_suffixes: tuple[str, ...] = ()
    """Of files that are only ever helpers."""
    spellings: tuple[str, ...] = ()
    """What a bank may write in place of its name, in lower case."""
    tool: Tool | None = None
    exceptions: dict[str, str] = {}
    """Its own name for an exception that a bank names, where the two differ."""
    missing_file_errors: tuple[str, ...] = ()
    """The exceptions that come of opening a file that is not there."""
    known_errors: dict[str, str] = {}
    """Errors that have their own words, in the note `error_other_NAME`: how each message starts."""
    rule_constructs: tuple[str, ...] = ()
    """What a lab's `rules` may name beside library names. Without any, it cannot check rules."""
    standards: tuple[str, ...] = ()
    """What a bank's `compiler` may choose from. Without any, that key does not apply to it."""
    lexer: str
    """Its name in Pygments."""
    syntax: Syntax | None = None
    lacks: tuple[str, ...] = ()
    """What a lab may ask for that it cannot answer: a kind of lab, a type's name, or "raises"."""
    commands: Commands | None = None
    """For a language that has no folder, and so answers only whole programs."""


PLACEHOLDER = r"\{(\w+)\}"
"""In `Commands`."""
