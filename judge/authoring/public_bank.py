"""A bank without its hidden cases and its comments."""

from itertools import compress
from pathlib import Path

import yaml
from yaml.representer import SafeRepresenter

from judge.bank.cases import default_name
from judge.bank.document import Node, read_document
from judge.bank.files import answer_file, input_files
from judge.bank.model import Entry, Lab
from judge.languages.suites.model import LabSuite
from judge.results import add_points

_FOR_INSTRUCTORS = ("verify", "share", "minutes")


def public_bank(file: Path, lab: Lab, shown: list[bool]) -> dict[str, bytes]:
    """The bank and the inputs that it names, by their paths in `testcases/`.

    `shown` says for each of the lab's entries whether it is handed out.
    """
    root = read_document(file)
    if lab.suite:
        return {file.name: _written(root, _suite_keys(root, lab.suite))}
    cases = root.entries()["cases"][1]
    files: dict[str, bytes] = {}
    kept = []
    position = 0
    for number, item in enumerate(cases.items(), 1):
        fields = item.entries()
        inputs = input_files(fields["files"][1], file.parent) if "files" in fields else []
        if shown[position]:
            kept.append(_copy(item))
            if "name" not in fields:  # It goes by its place, which changes as others are left out.
                kept[-1].value[:0] = _tree({"name": default_name(number)}).value
            answers = [each for one in inputs if (each := answer_file(one, item))]
            for each in (*inputs, *answers):
                files[each.relative_to(file.parent).as_posix()] = each.read_bytes()
        position += len(inputs) or 1
    changed: dict[str, yaml.Node] = {"cases": yaml.SequenceNode(cases.tree.tag, kept)}
    changed["groups"] = _tree(_groups(lab, [*compress(lab.entries, shown)]))
    return files | {file.name: _written(root, changed)}


def _suite_keys(root: Node, suite: LabSuite) -> dict[str, yaml.Node]:
    settings = root.entries()["tests"][1].entries() if suite.shown_patterns else {}
    pairs = [tuple(map(_copy, settings[pattern])) for pattern in suite.shown_patterns]
    tests = yaml.MappingNode("tag:yaml.org,2002:map", pairs)
    return {"suite": _tree([*suite.parts[0].suite.tests]), "tests": tests}


def _written(root: Node, changed: dict[str, yaml.Node]) -> bytes:
    tree = _copy(root)
    tree.value = [
        (key, changed.get(key.value, value))
        for key, value in tree.value
        if key.value not in _FOR_INSTRUCTORS
    ]
    return yaml.serialize(tree, allow_unicode=True, width=100).encode()


def _groups(lab: Lab, shown: list[Entry]) -> dict[str, object]:
    """Those with a case that is handed out, each worth only what such cases are."""
    return {
        name: {"title": dict(group.title), "score": group.score, "points": add_points(points)}
        for name, group in lab.groups.items()
        if (points := [entry.points * len(entry.names) for entry in shown if entry.group == name])
    }


def _copy(node: Node) -> yaml.Node:
    """With merges (`<<`) carried out, as what one overrides may be a hidden case's input."""
    tree = node.tree
    if isinstance(tree, yaml.MappingNode):
        pairs = [(_copy(key), _copy(value)) for key, value in node.entries().values()]
        return yaml.MappingNode(tree.tag, pairs, flow_style=tree.flow_style)
    if isinstance(tree, yaml.SequenceNode):
        return yaml.SequenceNode(tree.tag, [*map(_copy, node.items())], flow_style=tree.flow_style)
    assert isinstance(tree, yaml.ScalarNode)
    return yaml.ScalarNode(tree.tag, tree.value, style=tree.style or None)


def _tree(value: object) -> yaml.Node:
    return SafeRepresenter(sort_keys=False).represent_data(value)
