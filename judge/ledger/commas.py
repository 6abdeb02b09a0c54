"""Inside {braces} YAML ends a value at any comma, as in `7,5` or `Upheld, see my email`."""

from collections.abc import Collection

import yaml


def rejoin(node: yaml.Node, keys: Collection[str]) -> None:
    """What follows a comma goes back to its value, unless it has one itself or is among `keys`."""
    if not isinstance(node, yaml.MappingNode):
        return
    entries: list[tuple[yaml.Node, list[yaml.Node]]] = []
    for key, value in node.value:
        rejoin(value, keys)
        continues = node.flow_style and entries and _is_bare(entries[-1][1][-1]) and _is_bare(key)
        if continues and value.value == "" and key.value.partition(":")[0] not in keys:
            entries[-1][1].append(key)
        else:
            entries.append((key, [value]))
    node.value = [(key, _joined(parts)) for key, parts in entries]


def _is_bare(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and bool(node.value) and not node.style


def _joined(parts: list[yaml.Node]) -> yaml.Node:
    first, *rest = parts
    if not rest:
        return first
    text = first.value + "".join(
        ("," if part.start_mark.index == before.end_mark.index + 1 else ", ") + part.value
        for before, part in zip(parts, rest, strict=False)
    )
    return yaml.ScalarNode(first.tag, text, first.start_mark, rest[-1].end_mark)
