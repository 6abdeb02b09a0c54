"""Read a bank, refusing any fault with its file, line and cure."""

from importlib import import_module
from pathlib import Path

import msgspec

from judge import kinds
from judge.bank import keys
from judge.bank.cases import KindReader, case_section
from judge.bank.document import Node, read_document
from judge.bank.files import MAX_BYTES, MAX_FILES, path_inside, read_data_files
from judge.bank.keys import FLAG, TEXT, TRANSLATED, WORDS, Form, Key, Section, Values, listed
from judge.bank.model import Comparison, Function, Lab, Rules
from judge.bank.rules import LANGUAGE_TITLE, RULES, read_packages, read_rules
from judge.bank.settings import COMPARE, LIMITS, read_comparison, read_limits
from judge.i18n import _
from judge.languages.registry import LANGUAGES, RULE_LANGUAGES

FORMAT = 1
SCHEMA_FILE = "bank.schema.json"
_READERS: dict[str, KindReader] = {
    name: import_module(f"judge.kinds.{name}.bank").READER for name in kinds.NAMES
}
_KIND_KEYS = [reader.key for reader in _READERS.values()]
_VERIFY = Section(
    "Verification",
    "The value of `verify`.",
    Key(
        "mutant_pass_rate",
        keys.number(0, 1),
        "A wrong mutant may get full marks in a smaller share of the draws than this.",
        0,
    ),
)
BANK = Section(
    "The bank",
    "The top of `testcases/<lab>.yaml`. "
    f"It needs either {listed((key.name for key in _KIND_KEYS), ' or ')}.",
    Key(
        "format",
        Form(f"`{FORMAT}`", {"const": FORMAT}),
        "The version of this format.",
        required=True,
    ),
    Key("title", TRANSLATED, "The lab's name for people. Without it, the lab's id."),
    Key(
        "file",
        TEXT,
        "The file name that students were asked for, which decides between several files. "
        "Without it, the lab's id.",
    ),
    *_KIND_KEYS,
    Key(
        "cases",
        keys.list_of(case_section([*_READERS.values()])),
        "What is tried, and for how many points.",
        required=all(reader.needs_cases for reader in _READERS.values()),
    ),
    Key("common_names", FLAG, "Supply the imports and includes that LeetCode does.", False),
    Key("limits", LIMITS, "Time, memory and output."),
    Key("compare", COMPARE, "When an answer equals the expected one."),
    Key("verify", _VERIFY, "What `labjudge verify` lets pass."),
    Key(
        "languages",
        WORDS,
        f"Those in which the lab may be answered: {listed(LANGUAGES)}. Without it, all; with "
        f"`rules`, only {LANGUAGE_TITLE}.",
    ),
    Key(
        "packages",
        WORDS.read_by(read_packages),
        f"The third-party packages that {LANGUAGE_TITLE} code may use, by the names that it "
        "imports. `[]` allows none. Without it, all that are installed.",
    ),
    Key("rules", RULES, f"What every function's {LANGUAGE_TITLE} code must use, or do without."),
    Key(
        "data",
        WORDS,
        "Files, folders or patterns in `reference/<lab>/` that programs may read: "
        f"{MAX_FILES} files and {MAX_BYTES >> 20} MB at most.",
    ),
    Key(
        "share",
        WORDS.read_by(lambda node: tuple(map(path_inside, node.one_or_more()))),
        "The hooks in `reference/<lab>/`, and the modules that they import, which a handout may "
        "give to students.",
    ),
    Key(
        "minutes",
        keys.whole(1, 366 * 24 * 60),
        "The length that the website offers when the lab is opened.",
    ),
    oneOf=keys.exactly_one(key.name for key in _KIND_KEYS),
)
"""The whole format. The reader, the schema and the reference page all follow from it."""


def schema_json() -> bytes:
    """The format as JSON Schema, for editors."""
    return msgspec.json.format(msgspec.json.encode(keys.json_schema(BANK))) + b"\n"


def read_bank(file: Path, folder: Path) -> Lab:
    """Read the lab that `file` describes, whose other files are in `folder`."""
    root = read_document(file)
    # A later format may have other keys, so its number is looked at before them.
    if (version := root.entries().get("format")) and version[1].whole() != FORMAT:
        version[1].fail(_("This labjudge reads format 1. Write `format: 1`, or upgrade labjudge."))
    chosen = [name for name, reader in _READERS.items() if reader.is_chosen(root)]
    cases = ["cases"] if all(_READERS[name].needs_cases for name in chosen) else []
    bank = Values(BANK, root.fields([*BANK.required, *cases], BANK.keys, _homes))
    if len(chosen) != 1:
        root.fail(_("Give either `functions`, or `program: {}` for a lab that reads stdin."))
    reader = _READERS[chosen[0]]
    packages = bank["packages"]
    comparison = read_comparison(bank["compare"], Comparison())
    rules = read_rules(bank, packages or (), Rules())
    functions = reader.functions(bank, comparison, rules, packages or ())
    limits, language_limits = read_limits(bank["limits"])
    verify = bank["verify"]
    return Lab(
        id=file.stem,
        folder=folder,
        title=bank["title"] or {"en": file.stem},
        file=Path(bank["file"]).stem if "file" in bank else file.stem,
        functions=functions,
        kind=chosen[0],
        common_names=bank["common_names"],
        limits=limits,
        comparison=comparison,
        mutant_pass_rate=verify["mutant_pass_rate"],
        entries=tuple(reader.entries(bank, functions, file.parent)),
        languages=_languages(bank["languages"], functions),
        data_files=read_data_files(bank["data"], folder) if "data" in bank else (),
        shared=bank["share"] or (),
        minutes=bank["minutes"],
        language_limits=language_limits,
        packages=packages,
    )


def _homes() -> dict[str, str]:
    """The key under which each of the next level belongs, for one whose indentation was lost."""
    # At the top, these are more likely meant as `title`, `functions`, `file` or `languages`.
    ambiguous = ("name", "function", "files", *LANGUAGES)
    return {
        name: key.name
        for key in reversed(BANK.keys.values())
        if (section := next(key.form.sections(), None))
        for name in section.keys
        if name not in ambiguous
    }


def _languages(node: Node | None, functions: dict[str, Function]) -> tuple[str, ...]:
    has_rules = any(function.rules != Rules() for function in functions.values())
    if node is None:
        return RULE_LANGUAGES if has_rules else tuple(LANGUAGES)
    chosen = {*map(_language, node.one_or_more())}
    if not chosen:
        node.fail(_("Add at least one value."))
    if has_rules and not chosen.issubset(RULE_LANGUAGES):
        node.fail(
            _("`rules` can be checked only in Python. Write `languages: [python]`, or remove them.")
        )
    return tuple(language for language in LANGUAGES if language in chosen)


def _language(node: Node) -> str:
    spellings = {word: name for name, each in LANGUAGES.items() for word in each.spellings}
    return spellings.get(node.string().lower()) or node.choice(LANGUAGES, any_case=True)
