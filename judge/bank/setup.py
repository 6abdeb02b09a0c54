"""Read what a case gives a run beside its input, and what it asks beside the answer."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import replace

from judge.bank import keys
from judge.bank.document import Node
from judge.bank.keys import TEXT, WORDS, Form, Key, Section, Values, whole
from judge.bank.layout import FIELD, check_fields, fill, names_in
from judge.bank.model import NO_SETUP, Draws, Entry, Function, Setup
from judge.bank.recipe.model import Items, Numbers, Shape
from judge.i18n import _
from judge.languages.registry import is_header, language_of

MAX_FILES, MAX_ARGUMENTS, MAX_DRAWS, MAX_RUNS = 50, 200, 2000, 1000
MAX_ARGUMENT_CHARACTERS = 8000
"""In all. Windows takes little more."""
_MOST_OUTCOMES = 32_767
"""The least RAND_MAX that C allows."""
_TEXTS = Form("list", {"type": "array", "items": TEXT.schema})
_DRAWS = Section(
    "Fixed random numbers",
    "A case's `draws`.",
    Key(
        "range",
        Form("`low..high`", {"type": "string"}),
        "The whole numbers from which the program draws.",
        required=True,
    ),
    Key("numbers", _TEXTS, "What it gets, in order. After the last, they repeat.", required=True),
)
FOR_ANY_KIND = (
    Key(
        "given",
        keys.names_with(TEXT),
        "Files that the code finds where it runs, each with its text. With `random`, `{name}` "
        "stands for a value.",
    ),
    Key(
        "writes",
        keys.either(WORDS, keys.names_with(TEXT)),
        "Files that the code must write: their names, or each with its right text. Without a "
        "text, the reference's.",
    ),
    Key(
        "runs",
        whole(1, MAX_RUNS),
        "How often each input is run. The checker judges all the answers, as `case.runs`.",
        1,
    ),
)
FOR_PROGRAMS = (
    *FOR_ANY_KIND,
    Key("argv", _TEXTS, "A whole program's command-line arguments, after its name."),
    Key(
        "status",
        keys.either(whole(0, 255), keys.choice("reference")),
        "The exit status with which a whole program must end. `reference`: the reference's.",
        0,
    ),
    Key("draws", _DRAWS, "The random numbers that a whole program gets."),
)


def read_setup(
    values: Values, inherited: Setup = NO_SETUP, drawn: dict[str, Shape] | None = None
) -> Setup:
    """The setup of a case, or of one of its `inputs`. `drawn` are the values of its `random`."""
    nodes, changes = values.nodes, dict[str, Any]()
    if drawn is not None:
        for node in _templates(values):
            check_fields(node, drawn)
    if "argv" in nodes:
        changes["argv"] = _read_argv(nodes["argv"])
    if "given" in nodes:
        changes["given"] = inherited.given | _read_files(nodes["given"])
    if "writes" in nodes:
        node = nodes["writes"]
        names = node.one_or_more() if node.is_list or node.is_scalar else _keys_of(node)
        changes["writes"] = tuple(_file_names(node, names))
    if "status" in nodes:
        node = nodes["status"]
        if not (node.string() == "reference" or node.string().isdecimal()):
            node.fail(_("Write an exit status from 0 to 255 here, or `reference`."))
        changes["status"] = None if node.string() == "reference" else node.whole(0, 255)
    if "draws" in nodes:
        changes["draws"] = _read_draws(values["draws"], drawn)
    if "runs" in nodes:
        changes["runs"] = values["runs"]
    return replace(inherited, **changes)


def check_setups(entry: Entry, case: Values, function: Function) -> None:
    """Refuse what nothing would judge."""
    if not entry.fixed and written_files(case):
        message = _("Drawn inputs have no one right text. Write only the names: [{names}].")
        case.nodes["writes"].fail(message.format(names=", ".join(entry.setup.writes)))
    for setup in entry.setups():
        if setup.runs > 1 and not function.checker:
            message = _("Only a checker can judge many runs together. Name one, or remove `runs`.")
            (case.nodes.get("runs") or case.nodes["inputs"]).fail(message)
        if function.interactor and (setup.writes or setup.status != 0):
            nodes = (case.nodes.get(key) for key in ("writes", "status", "inputs"))
            message = _("The interactor alone judges this run. Remove `writes` and `status`.")
            next(filter(None, nodes)).fail(message)


def written_files(values: Values) -> dict[str, str]:
    """The right text of the files in `writes`, where the bank spells it out."""
    node = values.nodes.get("writes")
    return {} if not node or node.is_list or node.is_scalar else _read_files(node)


def names_used(values: Values) -> set[str]:
    """The random values that the setup of a case lays out."""
    return {name for node in _templates(values) for name in names_in(node)}


def filled(setup: Setup, values: dict[str, Any], shapes: dict[str, Shape]) -> Setup:
    """A setup with drawn values in place of their names."""

    def words(templates: tuple[str, ...]) -> Iterator[str]:
        for template in templates:
            alone = FIELD.fullmatch(template)
            if alone and not alone[2] and isinstance(shape := shapes.get(alone[1]), Items):
                each = ({alone[1]: item} for item in values[alone[1]])
                yield from (fill(template, item, {alone[1]: shape.of}) for item in each)
            else:
                yield fill(template, values, shapes)

    if draws := setup.draws:
        draws = replace(draws, numbers=tuple(words(draws.numbers)) or (str(draws.low),))
    given = {name: fill(text, values, shapes) for name, text in setup.given.items()}
    return replace(setup, argv=tuple(words(setup.argv)), given=given, draws=draws)


def made_by_hook(made: dict[str, Any], inherited: Setup) -> Setup:
    """The setup in what a generator or `smaller` made. Raises ValueError or TypeError."""
    argv, given = made.get("argv", inherited.argv), inherited.given | made.get("given", {})
    texts = (*given, *given.values())
    if made.keys() - {"args", "stdin", "argv", "given"} or isinstance(argv, str):
        raise ValueError
    if not all(isinstance(text, str) for text in texts) or not all(map(_is_file_name, given)):
        raise ValueError
    return replace(inherited, argv=tuple(map(str, argv)), given=given)


def as_bank_keys(setup: Setup) -> dict[str, Any]:
    """The keys of a case that has this setup."""
    found: dict[str, Any] = {"argv": [*setup.argv], "given": setup.given, "writes": [*setup.writes]}
    found["status"] = "reference" if setup.status is None else setup.status
    found["runs"] = setup.runs if setup.runs > 1 else 0
    if draws := setup.draws:
        found["draws"] = {"range": f"{draws.low}..{draws.high}", "numbers": [*draws.numbers]}
    return {name: value for name, value in found.items() if value}


def _templates(values: Values) -> Iterator[Node]:
    nodes = values.nodes
    yield from nodes["argv"].items() if "argv" in nodes else ()
    yield from (
        (text for _name, text in nodes["given"].entries().values()) if "given" in nodes else ()
    )
    yield from values["draws"]["numbers"].items() if "draws" in nodes else ()


def _read_argv(node: Node) -> tuple[str, ...]:
    argv = tuple(item.string() for item in node.items())
    whole_line = " ".join(argv)
    if len(argv) > MAX_ARGUMENTS or len(whole_line) > MAX_ARGUMENT_CHARACTERS or "\0" in whole_line:
        message = _("Write at most {count} arguments, of {limit} characters of plain text in all.")
        node.fail(message.format(count=MAX_ARGUMENTS, limit=MAX_ARGUMENT_CHARACTERS))
    return argv


def _read_files(node: Node) -> dict[str, str]:
    if node.is_list or (node.is_scalar and node.string()):
        node.fail(
            _("Write each file's name and its text here, as in {example}.").format(
                example='{in.txt: "3\\n1\\n"}'
            )
        )
    texts = (text.string() for _name, text in node.entries().values())
    return dict(zip(_file_names(node, _keys_of(node)), texts, strict=True))


def _keys_of(node: Node) -> list[Node]:
    return [key for key, _value in node.entries().values()]


def _file_names(owner: Node, nodes: list[Node]) -> list[str]:
    if len(nodes) > MAX_FILES:
        owner.fail(_("More than {limit} files. Use fewer.").format(limit=MAX_FILES))
    names = [node.string() for node in nodes]
    for node, name in zip(nodes, names, strict=True):
        if not _is_file_name(name) or any(other.startswith(f"{name}/") for other in names):
            message = _(
                "`{name}` cannot be a file of a case. Write a name such as in.txt or data/in.csv, "
                "which is no code, no folder, and has no `..`."
            )
            node.fail(message.format(name=name[:80]))
    return names


def _is_file_name(name: str) -> bool:
    """Whether every system takes it as a path below the working folder."""
    parts = name.split("/")
    if any(not part.strip(". ") or len(part.encode()) > 200 for part in parts) or len(parts) > 8:
        return False
    last = PurePosixPath(name).name
    is_code = language_of(last) or is_header(last) or name.startswith("labjudge-")
    return not is_code and name.isprintable() and not set(name) & set('\\:*?"<>|')


def _read_draws(values: Values, drawn: dict[str, Shape] | None) -> Draws:
    ends = values["range"].string().replace(" ", "").split("..")
    valid = len(ends) == 2 and all(end.removeprefix("-").isdecimal() for end in ends)
    low, high = map(int, ends) if valid else (1, 0)
    if not 0 <= high - low < _MOST_OUTCOMES:
        message = _("Write a range such as 1..6, of at most {limit} whole numbers.")
        values["range"].fail(message.format(limit=_MOST_OUTCOMES))
    if not 0 < len(items := values["numbers"].items()) <= MAX_DRAWS:
        values["numbers"].fail(_("Write from 1 to {limit} numbers here.").format(limit=MAX_DRAWS))
    numbers = []
    for item in items:
        if not (drawn and (field := FIELD.fullmatch(item.string()))):
            numbers.append(str(item.whole(low, high)))
            continue
        shape = drawn.get(field[1])
        shape = shape.of if isinstance(shape, Items) else shape
        if field[2] or not isinstance(shape, Numbers) or shape.decimals is not None:
            item.fail(_("Name a whole number here, or a list of them."))
        numbers.append(field[0])
    return Draws(low, high, tuple(numbers))
