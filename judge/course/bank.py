"""Read a bank, refusing any fault with its file, line and cure."""

from pathlib import Path, PureWindowsPath

from judge.course.document import Fields, Node, choose_from, read_document
from judge.course.entries import read_entries
from judge.course.model import Comparison, Function, HookName, Lab
from judge.i18n import _
from judge.sandbox.model import Limits
from judge.suffixes import SUFFIXES
from judge.values import MAIN, Type, parse_type

FORMAT = 1
_OPTIONAL = (
    *("title", "file", "functions", "program", "common_names", "limits", "compare", "verify"),
    *("languages", "data", "share", "minutes"),
)
_SPACE = ("tokens", "lines", "exact")


def read_bank(file: Path, folder: Path) -> Lab:
    root = read_document(file)
    # A later format may have other keys, so its number is looked at before them.
    if (version := root.entries().get("format")) and version[1].whole() != FORMAT:
        version[1].fail(_("This labjudge reads format 1. Write `format: 1`, or upgrade labjudge."))
    fields = root.fields(("format", "cases"), _OPTIONAL)
    whole_program = "program" in fields
    if whole_program == ("functions" in fields):
        root.fail(_("Give either `functions`, or `program: {}` for a lab that reads stdin."))
    functions = _program(fields["program"]) if whole_program else _functions(fields["functions"])
    verify = fields["verify"].fields(("mutant_pass_rate",)) if "verify" in fields else None
    return Lab(
        id=file.stem,
        folder=folder,
        title=fields["title"].text() if "title" in fields else {"en": file.stem},
        file=Path(fields["file"].string()).stem if "file" in fields else file.stem,
        functions=functions,
        whole_program=whole_program,
        common_names="common_names" in fields and fields["common_names"].flag(),
        limits=_limits(fields["limits"]) if "limits" in fields else Limits(),
        comparison=_comparison(fields["compare"]) if "compare" in fields else Comparison(),
        mutant_pass_rate=verify["mutant_pass_rate"].number(0, 1) if verify else 0,
        entries=read_entries(fields["cases"], functions, whole_program, file.parent),
        languages=_languages(fields["languages"]) if "languages" in fields else tuple(SUFFIXES),
        data_files=tuple(folder / _below(n) for n in fields["data"].items())
        if "data" in fields
        else (),
        shared=tuple(map(_below, fields["share"].items())) if "share" in fields else (),
        minutes=fields["minutes"].whole(1, 525_600) if "minutes" in fields else None,
    )


def _languages(node: Node) -> tuple[str, ...]:
    for item in node.items():
        if item.string() not in SUFFIXES:
            item.fail(choose_from(item.string(), SUFFIXES))
    return tuple(item.string() for item in node.items())


def _below(node: Node) -> str:
    path = PureWindowsPath(node.string())
    if path.anchor or ".." in path.parts or not path.parts:
        node.fail(_("Write a path inside the lab's folder under reference/, without `..`."))
    return path.as_posix()


def _program(node: Node) -> dict[str, Function]:
    checker = _hook(node.fields((), ("checker",)), "checker")
    return {MAIN: Function(MAIN, (("stdin", Type("str")),), Type("str"), checker=checker)}


def _functions(node: Node) -> dict[str, Function]:
    functions = {}
    for name, (key, value) in node.entries().items():
        if not (name.isidentifier() and name.isascii()):
            key.fail(_("Write only the function's name here: letters, digits and `_`."))
        fields = value.fields(("params", "returns"), ("reader", "checker"))
        params = tuple((param, _type(t)) for param, (_key, t) in fields["params"].entries().items())
        functions[name] = Function(
            name,
            params,
            _type(fields["returns"]),
            _hook(fields, "reader"),
            _hook(fields, "checker"),
        )
    if not functions:
        node.fail(_("Name at least one function here."))
    return functions


def _hook(fields: Fields, key: str) -> HookName | None:
    return HookName("checker", fields[key].string(), fields[key].place) if key in fields else None


def _type(node: Node) -> Type:
    try:
        return parse_type(node.string())
    except ValueError:
        message = _(
            "`{found}` is not a type. Use bool, int, float, str, list[T], tuple[A, B], "
            "dict[str, T] or dict[int, T]."
        )
        node.fail(message.format(found=node.string()))


def _limits(node: Node) -> Limits:
    ranges = {"memory_mb": (32, 16384), "output_mb": (1, 64), "scratch_mb": (1, 1024)}
    fields = node.fields((), ("cpu_seconds", "sleep_seconds", *ranges))
    cpu = fields["cpu_seconds"].number(0.05, 600) if "cpu_seconds" in fields else 1
    sleep = fields["sleep_seconds"].number(0.05, 600) if "sleep_seconds" in fields else cpu + 2
    sizes = {key: fields[key].whole(*ranges[key]) for key in ranges if key in fields}
    return Limits(cpu, sleep, **sizes)


def _comparison(node: Node) -> Comparison:
    fields = node.fields((), ("tolerance", "ignore_case", "space"))
    space = fields["space"].string() if "space" in fields else _SPACE[0]
    if space not in _SPACE:
        fields["space"].fail(choose_from(space, _SPACE))
    return Comparison(
        tolerance=fields["tolerance"].number(0, 1) if "tolerance" in fields else None,
        ignore_case="ignore_case" in fields and fields["ignore_case"].flag(),
        space=space,
    )
