"""Read a bank, refusing any fault with its file, line and cure."""

from pathlib import Path

from judge.bank.data import path_inside, read_data_files
from judge.bank.document import Fields, Node, read_document
from judge.bank.entries import read_entries
from judge.bank.functions import check_order, read_comparison, read_functions, read_program
from judge.bank.limits import read_limits
from judge.bank.model import Function, Lab, Rules
from judge.bank.rules import read_packages, read_rules
from judge.i18n import _
from judge.suffixes import SUFFIXES

FORMAT = 1
SCHEMA = Path(__file__).with_name("bank.schema.json")
"""The same format, for editors and for the reference page."""
_OPTIONAL = (
    *("title", "file", "functions", "program", "common_names", "limits", "compare", "verify"),
    *("languages", "packages", "rules", "data", "share", "minutes"),
)
_MOST_MINUTES = 366 * 24 * 60


def read_bank(file: Path, folder: Path) -> Lab:
    root = read_document(file)
    # A later format may have other keys, so its number is looked at before them.
    if (version := root.entries().get("format")) and version[1].whole() != FORMAT:
        version[1].fail(_("This labjudge reads format 1. Write `format: 1`, or upgrade labjudge."))
    fields = root.fields(("format", "cases"), _OPTIONAL)
    whole_program = "program" in fields
    if whole_program == ("functions" in fields):
        root.fail(_("Give either `functions`, or `program: {}` for a lab that reads stdin."))
    packages = read_packages(fields["packages"]) if "packages" in fields else None
    comparison = read_comparison(fields.get("compare"))
    rules = read_rules(fields["rules"], packages or (), Rules()) if "rules" in fields else Rules()
    if whole_program:
        functions = read_program(fields["program"], rules)
    else:
        functions = read_functions(fields["functions"], comparison, rules, packages or ())
        if "compare" in fields:
            check_order(fields["compare"], [*functions.values()])
    limits, language_limits = read_limits(fields.get("limits"))
    verify = fields["verify"].fields((), ("mutant_pass_rate",)) if "verify" in fields else {}
    return Lab(
        id=file.stem,
        folder=folder,
        title=fields["title"].text() if "title" in fields else {"en": file.stem},
        file=Path(fields["file"].string()).stem if "file" in fields else file.stem,
        functions=functions,
        kind="program" if whole_program else "functions",
        common_names="common_names" in fields and fields["common_names"].flag(),
        limits=limits,
        comparison=comparison,
        mutant_pass_rate=verify["mutant_pass_rate"].number(0, 1) if verify else 0,
        entries=read_entries(fields["cases"], functions, whole_program, file.parent),
        languages=_languages(fields, functions),
        data_files=read_data_files(fields["data"], folder) if "data" in fields else (),
        shared=tuple(map(path_inside, fields["share"].one_or_more())) if "share" in fields else (),
        minutes=fields["minutes"].whole(1, _MOST_MINUTES) if "minutes" in fields else None,
        language_limits=language_limits,
        packages=packages,
    )


def _languages(fields: Fields, functions: dict[str, Function]) -> tuple[str, ...]:
    has_rules = any(function.rules != Rules() for function in functions.values())
    if "languages" not in fields:
        return ("python",) if has_rules else tuple(SUFFIXES)
    chosen = {*map(_language, fields["languages"].one_or_more())}
    if not chosen:
        fields["languages"].fail(_("Add at least one value."))
    if has_rules and chosen != {"python"}:
        fields["languages"].fail(
            _("`rules` can be checked only in Python. Write `languages: [python]`, or remove them.")
        )
    return tuple(language for language in SUFFIXES if language in chosen)


def _language(node: Node) -> str:
    return "cpp" if node.string().lower() == "c++" else node.choice(SUFFIXES, any_case=True)
