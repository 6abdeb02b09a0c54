"""Read a bank's `cases`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.bank.document import Fields, Node, choose_from
from judge.bank.exceptions import read_name
from judge.bank.model import Entry, Fixed, Function, HookName, Input, case_name
from judge.i18n import Text, _
from judge.text import decode
from judge.values import MAIN, Raised

MAX_INPUTS = 10_000
MAX_FILE_BYTES = 16 << 20
_COMMON = ("name", "points", "visible", "function")


def read_entries(
    node: Node, functions: dict[str, Function], whole_program: bool, folder: Path
) -> tuple[Entry, ...]:
    entries: list[Entry] = []
    names: set[str] = set()
    inputs = 0
    for number, item in enumerate(node.items(), 1):
        for entry in _EntryReader(item, number, functions, whole_program, folder).entries():
            for name in map(case_name, entry.names):
                if name in names:
                    item.fail(_("Two cases are named `{name}`. Rename one.").format(name=name))
                names.add(name)
            inputs += len(entry.fixed) or len(entry.names) * entry.inputs_each
            if inputs > MAX_INPUTS:
                item.fail(_("More than {limit} inputs. Use fewer.").format(limit=MAX_INPUTS))
            entries.append(entry)
    if not entries:
        node.fail(_("Add at least one case."))
    return tuple(entries)


def _is_input(file: Path) -> bool:
    """`sum/*` matches the answers too, and `*.in` the `._1.in` that macOS leaves."""
    return file.is_file() and file.suffix != ".ans" and not file.name.startswith(".")


def input_files(node: Node, folder: Path) -> list[Path]:
    pattern = PurePosixPath(node.string().replace("\\", "/"))
    files = []
    if pattern.parts and not Path(pattern).anchor and ".." not in pattern.parts:
        with suppress(ValueError):  # From a pattern such as `**.in`.
            files = [*filter(_is_input, folder.glob(str(pattern)))]
    if not files:
        message = _("No file in {folder} matches. Write a pattern such as sum/*.in.")
        node.fail(message.format(folder=folder))
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def default_name(number: int) -> Text:
    return {"en": f"case {number}", "th": f"กรณีที่ {number}"}


class _EntryReader:
    def __init__(
        self,
        node: Node,
        number: int,
        functions: dict[str, Function],
        whole_program: bool,
        folder: Path,
    ) -> None:
        self._node = node
        self._folder = folder
        self._given, self._wanted = ("stdin", "stdout") if whole_program else ("args", "expected")
        self._whole_program = whole_program
        self._answers = (self._wanted,) if whole_program else (self._wanted, "raises")
        kinds = {
            self._given: self._answers,
            "inputs": (),
            "generator": ("count", "inputs_each"),
            "random": ("count", "inputs_each", *(["layout"] if whole_program else [])),
            **({"files": ()} if whole_program else {}),
        }
        every_key = {*_COMMON, *kinds, *(key for keys in kinds.values() for key in keys)}
        if whole_program and "raises" in node.entries():
            node.fail(_("Only a function can answer with an exception. Expect `stdout` instead."))
        chosen = [kind for kind in kinds if kind in node.fields((), sorted(every_key))]
        if len(chosen) != 1:
            node.fail(_("Give exactly one of: {names}.").format(names=", ".join(kinds)))
        self._fields = node.fields(chosen, (*_COMMON, *kinds[chosen[0]]))
        self._function = self._choose(functions)
        name = self._fields.get("name")
        self._name = name.text() if name else default_name(number)

    def entries(self) -> Iterator[Entry]:
        fields = self._fields
        if "generator" in fields or "random" in fields:
            count = fields["count"].whole(1, MAX_INPUTS) if "count" in fields else 1
            each = fields["inputs_each"].whole(1, MAX_INPUTS) if "inputs_each" in fields else 1
            names = (
                [self._numbered(str(n + 1)) for n in range(count)] if count > 1 else [self._name]
            )
            entry = Entry(tuple(names), *self._scoring(shown=True), inputs_each=each)
            if named := fields.get("generator"):
                yield replace(entry, generator=HookName("generators", named.string(), named.place))
            else:
                from judge.bank.randoms import read_recipe

                recipe = read_recipe(fields, self._function, self._whole_program, count * each)
                yield replace(entry, recipe=recipe)
        elif "files" in fields:
            for file in input_files(fields["files"], self._folder):
                yield self._fixed_entry(self._numbered(file.stem), [self._from_file(file)])
        elif "inputs" in fields:
            items = fields["inputs"].items()
            if not items:
                fields["inputs"].fail(_("Add at least one input."))
            fixed = [self._fixed(item.fields([self._given], self._answers)) for item in items]
            yield self._fixed_entry(self._name, fixed)
        else:
            yield self._fixed_entry(self._name, [self._fixed(fields)])

    def _choose(self, functions: dict[str, Function]) -> Function:
        node = self._fields.get("function")
        if node is None and len(functions) > 1:
            self._node.fail(_("`{key}` is missing. Add it here.").format(key="function"))
        name = node.string() if node else next(iter(functions))
        if node and name not in functions:
            node.fail(choose_from(name, functions))
        return functions[name]

    def _scoring(self, shown: bool) -> tuple[str, float, bool]:
        points = self._fields["points"].number(0, 10_000) if "points" in self._fields else 1
        visible = self._fields["visible"].flag() if "visible" in self._fields else shown
        return self._function.name, int(points) if points % 1 == 0 else points, not visible

    def _numbered(self, label: str) -> Text:
        return {code: f"{text} {label}" for code, text in self._name.items()}

    def _fixed_entry(self, name: Text, fixed: list[Fixed]) -> Entry:
        return Entry((name,), *self._scoring(shown=False), fixed=tuple(fixed))

    def _fixed(self, fields: Fields) -> Fixed:
        function, given, wanted = self._function, fields[self._given], fields.get(self._wanted)
        items = [given] if self._given == "stdin" else given.items()
        if len(items) != len(function.params):
            message = _("Write one value for each parameter, in one list: [{names}].")
            given.fail(message.format(names=", ".join(name for name, _type in function.params)))
        args = [
            item.value(kind) for item, (_name, kind) in zip(items, function.params, strict=True)
        ]
        if raises := fields.get("raises"):
            if wanted:
                raises.fail(_("Give exactly one of: {names}.").format(names="expected, raises"))
            return Fixed(Input(function.name, args), raises.place, Raised(read_name(raises)))
        expected = wanted.value(function.returns) if wanted else None
        return Fixed(Input(function.name, args), (wanted or given).place, expected)

    def _from_file(self, file: Path) -> Fixed:
        answer = file.with_suffix(".ans")
        given = Input(MAIN, [self._read(file)])
        if answer.exists():
            return Fixed(given, f"{answer}:1", self._read(answer))
        return Fixed(given, f"{file}:1")

    def _read(self, file: Path) -> str:
        text = decode(file.read_bytes()) if file.stat().st_size <= MAX_FILE_BYTES else None
        if text is None:
            message = _("{file} is not text of at most {limit} MB. Replace it.")
            self._node.fail(message.format(file=file, limit=MAX_FILE_BYTES >> 20))
        return text
