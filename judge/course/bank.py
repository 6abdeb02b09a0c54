"""Read a bank, refusing any fault with its file, line and cure."""

from importlib import import_module
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge import kinds
from judge.bank import groups, keys, rubric, supplied
from judge.bank.cases import KindReader, case_section, read_cases
from judge.bank.demands import COMPILER, read_demands
from judge.bank.document import Node, read_document
from judge.bank.files import MAX_BYTES, MAX_FILES, path_inside, read_data_files
from judge.bank.keys import FLAG, TEXT, TRANSLATED, WORDS, Form, Key, Section, Values, listed
from judge.bank.model import Comparison, Entry, FeedbackParts, Function, Lab, Rules
from judge.bank.rules import LANGUAGE_TITLE, RULES, read_packages, read_rules
from judge.bank.settings import COMPARE, FEEDBACK, LIMITS, read_comparison, read_limits
from judge.bank.types import TYPE_KEYS
from judge.course.languages import read_languages
from judge.i18n import _
from judge.kinds.suite.bank import TESTS, with_tests
from judge.languages.registry import BUILT_IN, LANGUAGES
from judge.values import MAIN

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
    TESTS,
    *TYPE_KEYS,
    Key(
        "cases",
        keys.list_of(case_section([r for r in _READERS.values() if r.input_keys])),
        "What is tried, and for how many points.",
        required=all(reader.needs_cases for reader in _READERS.values()),
    ),
    Key("common_names", FLAG, "Supply the imports and includes that LeetCode does.", False),
    Key("limits", LIMITS, "Time, memory and output."),
    Key("compare", COMPARE, "When an answer equals the expected one."),
    Key("compiler", COMPILER, "The standard, warnings and memory leaks."),
    Key(
        "feedback",
        FEEDBACK,
        "What is said about a wrong program. `false` turns every part off, as for an exam.",
    ),
    Key("verify", _VERIFY, "What `labjudge verify` lets pass."),
    Key(
        "languages",
        WORDS,
        f"Those in which the lab may be answered: {listed(LANGUAGES)}, or the course's own. "
        f"Those beyond {listed(BUILT_IN, ' and ')} answer only whole programs. Without it, all "
        "that can; with "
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
    groups.KEY,
    rubric.KEY,
    *supplied.KEYS,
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
    oneOf=[
        {"anyOf": [reader.schema_if_chosen() for reader in _READERS.values() if reader.mixes]},
        *(reader.schema_if_chosen() for reader in _READERS.values() if not reader.mixes),
    ],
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
    if len(chosen) != 1 and not (chosen and all(_READERS[name].mixes for name in chosen)):
        root.fail(_("Give either `functions`, or `program: {}` for a lab that reads stdin."))
    packages = bank["packages"]
    comparison = read_comparison(bank["compare"], Comparison())
    rules = read_rules(bank, packages or (), Rules())
    asked = {
        name: _READERS[name].functions(bank, comparison, rules, packages or ()) for name in chosen
    }
    functions = _all_functions(root, asked)
    limits, language_limits = read_limits(bank["limits"])
    verify = bank["verify"]
    entries = tuple(_entries(bank, asked, file.parent))
    needs = [*chosen, *("draws" for each in entries for setup in each.setups() if setup.draws)]
    lab = Lab(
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
        entries=entries,
        **read_languages(bank["languages"], file.parent.parent, needs, functions)._asdict(),
        data_files=read_data_files(bank["data"], folder) if "data" in bank else (),
        shared=bank["share"] or (),
        minutes=bank["minutes"],
        language_limits=language_limits,
        packages=packages,
        demands=read_demands(bank["compiler"], MAIN in functions),
        feedback=bank["feedback"] or FeedbackParts(),
        rubric=bank["rubric"] or (),
    )
    lab = supplied.with_supplied_code(groups.with_groups(lab, bank), bank)
    return with_tests(lab, bank, _READERS[lab.kind])


def _all_functions(root: Node, asked: dict[str, dict[str, Function]]) -> dict[str, Function]:
    """Those of every kind in the bank. Any that is not of the first kind names its own."""
    first, *others = asked
    functions = dict(asked[first])
    for kind in others:
        for name, function in asked[kind].items():
            if name in functions:
                root.fail(_("`{key}` is given twice. Remove one.").format(key=name))
            functions[name] = replace(function, kind=kind)
    return functions


def _entries(bank: Values, asked: dict[str, dict[str, Function]], folder: Path) -> list[Entry]:
    readers = {_READERS[kind]: functions for kind, functions in asked.items()}
    if len(readers) > 1:
        return read_cases(bank["cases"], readers, folder)
    ((reader, functions),) = readers.items()
    return reader.entries(bank, functions, folder)


def _homes() -> dict[str, str]:
    """The key under which each of the next level belongs, for one whose indentation was lost."""
    # At the top, these are more likely meant as `title`, `functions`, `file` or `languages`.
    ambiguous = ("name", "function", "files", "linked", "tree", *LANGUAGES)
    return {
        name: key.name
        for key in reversed(BANK.keys.values())
        if (section := next(key.form.sections(), None))
        for name in section.keys
        if name not in ambiguous
    }
