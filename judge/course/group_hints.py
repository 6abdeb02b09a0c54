"""The hints that an instructor wrote for groups of wrong programs, a file for each.

A file holds inputs and digests of what the group answered, and nobody's code.
"""

import json
import os
import tempfile
import zlib
from pathlib import Path

import yaml
from msgspec import Struct
from msgspec.structs import replace

from judge import codec
from judge.bank.document import Node, read_document
from judge.bank.model import Input
from judge.errors import UsageError
from judge.i18n import Text, _
from judge.results import RIGHT, Behaviour, BehaviourRecord, Diagnosis, Finding, Result

FOLDER = "mistakes/groups"
MOST_CHARACTERS = 2000
_PREFIX = "group-"
_HEADING = "# Edit `label` and `hint` freely. The rest tells which programs get the hint.\n"


class GroupHint(Struct, frozen=True):
    name: str
    """The group's number when the hint was written."""
    label: Text
    hint: Text
    behaviour: BehaviourRecord

    @property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(mistake_of(self.name), self.hint, self.label)


def mistake_of(group: int | str) -> str:
    """The `mistake` of a result that has this group's hint."""
    return f"{_PREFIX}{group}"


def is_group_hint(mistake: str) -> bool:
    return mistake.startswith(_PREFIX)


def input_text(given: Input) -> str:
    """An input as a record has it."""
    return json.dumps(codec.encode(given.stored()), separators=(",", ":"))


def case_digest(key: str) -> str:
    """A case's input as a record has it."""
    return f"c{zlib.crc32(ascii(key).encode())}"


def input_from(text: str) -> Input:
    return Input.from_stored(*codec.decode(json.loads(text)))


def read_group_hints(folder: Path) -> list[GroupHint]:
    """Those of the lab whose folder this is."""
    return [*map(_read, sorted((folder / FOLDER).glob("[!._]*.yaml")))]


def _read(file: Path) -> GroupHint:
    fields = read_document(file).fields(("hint", "function", "inputs", "cases"), ("label",))
    inputs = {}
    for item in fields["inputs"].items():
        text, does = item.pair()
        try:
            input_from(text.string())
        except (ValueError, TypeError):
            text.fail(_("This is not an input that labjudge wrote. Undo the edit, or remove it."))
        inputs[text.string()] = _behaviour(does)
    cases = {key: _behaviour(node) for key, (_key, node) in fields["cases"].entries().items()}
    label = fields["label"].text() if "label" in fields else {}
    record = BehaviourRecord(fields["function"].string(), inputs, cases)
    return GroupHint(file.stem, label, fields["hint"].text(), record)


def _behaviour(node: Node) -> Behaviour:
    text = node.string()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 20 else text


def save_hint(folder: Path, result: Result, words: Text, label: str) -> Path:
    """Write the hint for the group of this result, in place of any that it has."""
    words = {code: text.strip() for code, text in words.items() if text.strip()}
    if not words:
        raise UsageError(_("The hint is empty. Write what the students should look at."))
    if max(map(len, (label, *words.values()))) > MOST_CHARACTERS:
        message = _("A hint may have {most} characters. Shorten it.")
        raise UsageError(message.format(most=MOST_CHARACTERS))
    if not result.behaviour:
        if result.diagnosis:
            message = _("This group has the hint of a known mistake. Edit that in {file}.")
            raise UsageError(message.format(file=folder / "mistakes" / "hints.yaml"))
        raise UsageError(
            _("These programs do not run, or not steadily, so no hint can be tied to them.")
        )
    before = hint_of(result, read_group_hints(folder))
    labels = {"en": label.strip()} if label.strip() else {}
    if before and label.strip() in ("", *before.label.values()):
        labels = before.label
    name = before.name if before else str(result.group)
    return _write(folder, GroupHint(name, labels, words, result.behaviour))


def hint_file(folder: Path, name: str) -> Path:
    return folder / FOLDER / f"{name}.yaml"


def _write(folder: Path, hint: GroupHint) -> Path:
    record, file = hint.behaviour, hint_file(folder, hint.name)
    words = ({"label": hint.label} if hint.label else {}) | {"hint": hint.hint}
    inputs = [[text, does] for text, does in record.inputs.items()]
    rest = {"function": record.function, "inputs": inputs, "cases": record.cases}
    text = _HEADING + yaml.safe_dump(words, allow_unicode=True, sort_keys=False)
    text += yaml.safe_dump(rest, sort_keys=False, default_flow_style=None, width=100)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as aside:
            Path(aside, file.name).write_text(text, "utf-8")
            os.replace(Path(aside, file.name), file)
    except OSError as error:
        message = _("{file} cannot be written ({reason}).")
        raise UsageError(message.format(file=file, reason=error.strerror)) from error
    return file


def agree(known: BehaviourRecord, found: BehaviourRecord) -> bool:
    """Whether a program behaves as a group did, on inputs that are enough to tell.

    The bank may have changed since, so those that only one of them has do not count.
    """
    inputs = [
        (does, found.inputs[key]) for key, does in known.inputs.items() if key in found.inputs
    ]
    cases = [(does, found.cases[key]) for key, does in known.cases.items() if key in found.cases]
    return (
        2 * len(inputs) >= len(known.inputs)
        and all(before == now for before, now in inputs + cases)
        and any(now != RIGHT for _before, now in inputs + cases)
    )


def hint_of(result: Result, hints: list[GroupHint]) -> GroupHint | None:
    """The one for this result's group, which may have been written since it was graded."""
    name = result.diagnosis.mistake if result.diagnosis else ""
    if not (found := result.behaviour):
        return None
    own = [each for each in hints if each.behaviour.function == found.function]
    known = (
        each for each in own if name == each.diagnosis.mistake or each.name == str(result.group)
    )
    fitting = (each for each in own if agree(each.behaviour, found))
    return next(known, None) or next(fitting, None)


def with_hints(result: Result, hints: list[GroupHint]) -> Result:
    """The result with its group's hint as that is now, or with none if it was removed."""
    assert result.behaviour
    function, hint = result.behaviour.function, hint_of(result, hints)
    diagnosis = hint.diagnosis if hint else None
    if not result.findings:
        other = result.diagnosis and not is_group_hint(result.diagnosis.mistake)
        return result if other else replace(result, diagnosis=diagnosis)
    by_function = {each.function: each for each in result.findings}
    if diagnosis or function in by_function:
        own = by_function.get(function) or Finding(function)
        by_function[function] = replace(own, diagnosis=diagnosis)
    findings = sorted(by_function.values(), key=lambda each: not each.diagnosis)
    first = findings[0]
    return replace(
        result, findings=findings, counterexample=first.counterexample, diagnosis=first.diagnosis
    )
