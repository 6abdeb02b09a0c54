"""Read a bank's `program`, and the stdin and stdout of its cases."""

import re
from pathlib import Path
from typing import Any

from judge.bank.cases import COUNTS, Item, KindReader, Source, hook
from judge.bank.document import Node, choose_from
from judge.bank.files import input_files
from judge.bank.keys import NAME, TEXT, Key, Section, Values
from judge.bank.model import Comparison, Entry, Fixed, Function, Input, Rules
from judge.bank.recipe.model import Choice, Items, Numbers, Pair, Recipe, Shape
from judge.bank.recipe.read import read_recipe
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
)


class ProgramReader(KindReader):
    key = Key("program", _PROGRAM, "Students write a program that reads stdin and writes stdout.")
    mixes = False
    input_keys = (
        Key("stdin", TEXT, "A whole program's input, in place of `args`."),
        Key("stdout", TEXT, "Its right output. Without it, the reference's."),
    )
    case_keys = (
        Key(
            "files",
            NAME,
            "For a whole program, a pattern below `testcases/`. Each file is a case, and the "
            "`.ans` file beside it is its answer.",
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
        return {MAIN: Function(MAIN, params, Type("str"), checker=checker, rules=rules)}

    def sources(self) -> dict[str, Source]:
        random = Source(self.random, (*COUNTS, "layout"))
        return super().sources() | {"random": random, "files": Source(_from_files)}

    def choose_source(self, node: Node, section: Section) -> tuple[Source, Values]:
        if "raises" in node.entries():
            node.fail(_("Only a function can answer with an exception. Expect `stdout` instead."))
        return super().choose_source(node, section)

    def fixed(self, values: Values, function: Function) -> Fixed:
        place = values.nodes.get("stdout", values.nodes["stdin"]).place
        return Fixed(Input(MAIN, [values["stdin"]]), place, values["stdout"])

    def recipe(self, item: Item, inputs: int) -> Recipe:
        node = item.values["random"]
        if node.is_scalar and node.string():
            node.fail(_("Write `key: value` entries here."))
        described = node.fields((), node.entries())
        types = {name: _implied_type(value) for name, value in described.items()}
        layout = _layout(item.values, [*types])
        recipe = read_recipe(node, described, types, inputs)
        return StdinRecipe(recipe.shapes, recipe.params, layout, recipe.least, recipe.place)


class StdinRecipe(Recipe, frozen=True):
    """A recipe whose values are laid out as the text of stdin."""

    def args(self, values: dict[str, Any]) -> list[Any]:
        assert self.layout is not None
        texts = {name: _as_text(values[name], shape) for name, shape in self.shapes}
        return [self.layout.format_map(texts)]


def _implied_type(node: Node) -> Type:
    """The type that a random value's keys suggest, as a whole program declares none."""
    if node.is_scalar:
        ends = node.string().split("..")
        return Type("float" if any("." in end for end in ends) else "int")
    if node.is_list:
        return Type("tuple", tuple(map(_implied_type, node.pair())))
    fields = node.fields((), node.entries())
    if "letters" in fields or "one_of" in fields:
        return Type("str")
    if "decimals" in fields:
        return Type("float")
    if "range" in fields:
        return _implied_type(fields["range"])
    return Type("list", (_implied_type(fields["of"]) if "of" in fields else Type("int"),))


def _layout(case: Values, names: list[str]) -> str:
    """The template of stdin for `str.format`, in which only `{name}` is special."""
    if not names or not all(map(str.isidentifier, names)):
        message = _("Name each part of the input here, as in {example}.")
        case["random"].fail(message.format(example="n: 1..9"))
    if "layout" not in case:
        return "".join(f"{{{name}}}\n" for name in names)
    pieces = re.split(r"\{([^\W\d]\w*)\}", case["layout"].removesuffix("\n") + "\n")
    for name in pieces[1::2]:
        if name not in names:
            case.nodes["layout"].fail(choose_from(name, names))
    return "".join(
        f"{{{piece}}}" if index % 2 else piece.replace("{", "{{").replace("}", "}}")
        for index, piece in enumerate(pieces)
    )


def _as_text(value: Any, shape: Shape) -> str:
    """A value as a program reads it: a list on one line, and a list of lists a row to a line."""
    if isinstance(shape, Numbers) and shape.decimals is not None:
        return f"{value:.{shape.decimals}f}"
    if isinstance(shape, Pair):
        return f"{_as_text(value[0], shape.first)} {_as_text(value[1], shape.second)}"
    if isinstance(shape, Items):
        mark = " " if isinstance(shape.of, Numbers | Choice) else "\n"
        return mark.join(_as_text(item, shape.of) for item in value)
    return str(value)


def _from_files(item: Item) -> list[Entry]:
    files = input_files(item.values.nodes["files"], item.folder)
    return [item.fixed_entry([_from_file(file, item.node)], label=file.stem) for file in files]


def _from_file(file: Path, case: Node) -> Fixed:
    given, answer = Input(MAIN, [_read_text(file, case)]), file.with_suffix(".ans")
    if answer.exists():
        return Fixed(given, f"{answer}:1", _read_text(answer, case))
    return Fixed(given, f"{file}:1")


def _read_text(file: Path, case: Node) -> str:
    text = decode(file.read_bytes()) if file.stat().st_size <= MAX_FILE_BYTES else None
    if text is None:
        message = _("{file} is not text of at most {limit} MB. Replace it.")
        case.fail(message.format(file=file, limit=MAX_FILE_BYTES >> 20))
    return text


READER = ProgramReader()
