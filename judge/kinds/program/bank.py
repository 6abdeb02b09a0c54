"""Read a bank's `program`, and the stdin and stdout of its cases."""

import re
from pathlib import Path
from string import Formatter
from typing import Any

from msgspec.structs import replace

from judge.bank.cases import COUNTS, Item, KindReader, Source, hook
from judge.bank.document import Node
from judge.bank.files import answer_file, input_files, path_inside
from judge.bank.keys import NAME, TEXT, WORDS, Key, Section, Values, number
from judge.bank.layout import FIELD, check_fields, field_text
from judge.bank.model import Comparison, CourseFile, Entry, Fixed, Function, Input, Rules, Setup
from judge.bank.recipe.model import Recipe
from judge.bank.recipe.read import implied_type, read_recipe
from judge.bank.setup import FOR_PROGRAMS, names_used, read_setup
from judge.i18n import _
from judge.text import decode
from judge.values import MAIN, Type

MAX_FILE_BYTES = 16 << 20
_PROGRAM = Section(
    "A whole program",
    "The value of `program`. Usually `{}`.",
    Key(
        "checker",
        hook("checker"),
        "A function of `checker.py` that judges the output, in place of `compare`.",
    ),
    Key(
        "interactor",
        NAME.read_by(lambda node: CourseFile(path_inside(node), node.place)),
        "A program in `reference/<lab>/` that talks to the student's, and judges it.",
    ),
    Key(
        "validator",
        NAME.read_by(lambda node: CourseFile(path_inside(node), node.place)),
        "A program in `reference/<lab>/` that reads the student's output, and judges it.",
    ),
    Key(
        "flags",
        WORDS.read_by(lambda node: tuple(each.string() for each in node.one_or_more())),
        "More arguments for the interactor or the validator.",
    ),
    Key(
        "full_score",
        number(0, 10_000),
        "The number in their `score.txt` that earns all of a case's points.",
    ),
)


class Validator(CourseFile, frozen=True):
    """A program that judges the student's: while they talk, or else by what it printed."""

    talks: bool
    flags: tuple[str, ...]
    full_score: float | None


def _validator(program: Values) -> Validator | None:
    if file := program["interactor"] or program["validator"]:
        talks, flags = bool(program["interactor"]), program["flags"] or ()
        return Validator(file.name, file.place, talks, flags, program["full_score"])
    for key in filter(program.__contains__, ("flags", "full_score")):
        message = _("`{key}` needs `interactor` or `validator` beside it. Add one, or remove this.")
        program.nodes[key].fail(message.format(key=key))
    return None


class ProgramReader(KindReader):
    key = Key("program", _PROGRAM, "Students write a program that reads stdin and writes stdout.")
    mixes = False
    input_keys = (
        Key("stdin", TEXT, "A whole program's input, in place of `args`."),
        Key("stdout", TEXT, "Its right output. Without it, the reference's."),
    )
    setup_keys = FOR_PROGRAMS
    input_optional = True
    case_keys = (
        Key(
            "files",
            NAME,
            "For a whole program, a pattern below `testcases/`. Each file is a case, and the "
            "`.ans`, `.out` or `.sol` file beside it is its answer.",
        ),
        Key(
            "layout",
            NAME,
            "For a whole program's `random`, the text of stdin, with `{name}` for each value. "
            "Without it, each value has a line.",
        ),
    )

    def functions(
        self, bank: Values, comparison: Comparison, rules: Rules, packages: tuple[str, ...]
    ) -> dict[str, Function]:
        params, checker = (("stdin", Type("str")),), bank["program"]["checker"]
        judges = [key for key in ("checker", "interactor", "validator") if bank["program"][key]]
        if judges[1:]:
            message = _("Give exactly one of: {names}.")
            bank.nodes["program"].fail(message.format(names=", ".join(judges)))
        main = Function(MAIN, params, Type("str"), checker=checker, rules=rules)
        return {MAIN: replace(main, interactor=_validator(bank["program"]))}

    def sources(self) -> dict[str, Source]:
        random = Source(self.random, (*COUNTS, "layout"))
        return super().sources() | {"random": random, "files": Source(_from_files)}

    def choose_source(self, node: Node, section: Section) -> tuple[Source, Values]:
        if "raises" in node.entries():
            node.fail(_("Only a function can answer with an exception. Expect `stdout` instead."))
        return super().choose_source(node, section)

    def fixed(self, values: Values, function: Function) -> Fixed:
        nodes = values.nodes
        place = (nodes.get("stdout") or nodes.get("stdin") or next(iter(nodes.values()))).place
        return Fixed(Input(MAIN, [values["stdin"] or ""]), place, values["stdout"])

    def recipe(self, item: Item, inputs: int) -> Recipe:
        node = item.values["random"]
        if node.is_scalar and node.string():
            node.fail(_("Write `key: value` entries here."))
        described = node.fields((), node.entries())
        types = {name: implied_type(value) for name, value in described.items()}
        layout = _layout(item.values, [*types])
        recipe = read_recipe(node, described, types, inputs)
        if "layout" in item.values:
            check_fields(item.values.nodes["layout"], dict(recipe.shapes))
        return StdinRecipe(recipe.shapes, recipe.params, layout, recipe.least, recipe.place)


class StdinRecipe(Recipe, frozen=True):
    """A recipe whose values are laid out as the text of stdin."""

    def args(self, values: dict[str, Any]) -> list[Any]:
        assert self.layout is not None
        shapes = dict(self.shapes)
        return [
            "".join(
                text + (field_text(name, between, values, shapes) if name else "")
                for text, name, between, _conversion in Formatter().parse(self.layout)
            )
        ]


def _layout(case: Values, names: list[str]) -> str:
    """The template of stdin for `str.format`, in which only `{name}` is special."""
    if not names or not all(map(str.isidentifier, names)):
        message = _("Name each part of the input here, as in {example}.")
        case["random"].fail(message.format(example="n: 1..9"))
    if "layout" not in case:
        elsewhere = names_used(case)
        return "".join(f"{{{name}}}\n" for name in names if name not in elsewhere)
    doubled = (case["layout"].removesuffix("\n") + "\n").replace("{", "{{").replace("}", "}}")
    return re.sub(rf"\{{({FIELD.pattern})\}}", r"\1", doubled)


def _from_files(item: Item) -> list[Entry]:
    files = input_files(item.values.nodes["files"], item.folder)
    setup = read_setup(item.values)
    return [item.fixed_entry([_from_file(f, item.node, setup)], label=f.stem) for f in files]


def _from_file(file: Path, case: Node, setup: Setup) -> Fixed:
    given, answer = Input(MAIN, [_read_text(file, case)], setup), answer_file(file, case)
    if answer:
        return Fixed(given, f"{answer}:1", _read_text(answer, case))
    return Fixed(given, f"{file}:1")


def _read_text(file: Path, case: Node) -> str:
    text = decode(file.read_bytes()) if file.stat().st_size <= MAX_FILE_BYTES else None
    if text is None:
        message = _("{file} is not text of at most {limit} MB. Replace it.")
        case.fail(message.format(file=file, limit=MAX_FILE_BYTES >> 20))
    return text


READER = ProgramReader()
