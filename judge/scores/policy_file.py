"""Read the file in which an instructor writes deadlines, penalties, extensions and overrides."""

from collections.abc import Collection
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

import yaml
from msgspec.structs import replace

from judge.bank.document import Fields, Node, choose_from, read_document
from judge.i18n import _
from judge.policy import Extension, LabPolicy, Override, Rules
from judge.results import add_points
from judge.scores.policy_values import (
    is_span,
    moment_of,
    percent_of,
    score_of,
    span_of,
    typed,
    zone_of,
)

FORMAT = 1
_SHARED = ("timezone", "grace", "late")
"""Given at the top for every lab, or under one lab for it alone."""
_PERIODS = {"per_day": timedelta(days=1), "per_hour": timedelta(hours=1)}
_OF_LAB = (*_SHARED, "deadline", "extensions", "overrides")
_OF_LATE = ("flat", *_PERIODS, "most")
_OF_OVERRIDE = ("score", "reason")
_EXCUSED = ("excused", "ยกเว้น")
_LONGEST_REASON = 1000


def read_policy(file: Path, labs: Collection[str] | None) -> dict[str, LabPolicy]:
    """Each lab's policy. With `labs`, a name that is not among them is refused."""
    document = read_document(file)
    _rejoin_commas(document.tree, {*_OF_LAB, *_OF_LATE, *_OF_OVERRIDE})
    if (version := document.entries().get("format")) and version[1].whole(1) > FORMAT:
        version[1].fail(_("This policy is for a later labjudge. Upgrade to read it."))
    top = document.fields((), ("format", "labs", *_SHARED))
    shared = {key: top[key] for key in _SHARED if key in top}
    if shared and not ("labs" in top and top["labs"].entries()):
        next(iter(shared.values())).fail(
            _("These rules apply to no lab. Name each lab under `labs`, with its `deadline`.")
        )
    policy = {}
    for name, (key, node) in top["labs"].entries().items() if "labs" in top else ():
        if labs is not None and name not in labs:
            message = _("The course has no lab `{name}`.").format(name=name)
            key.fail(f"{message} {choose_from(name, labs)}")
        own = node.fields((), _OF_LAB)
        policy[name] = _lab_policy(key, shared | own)
    return policy


def _lab_policy(lab: Node, fields: Fields) -> LabPolicy:
    zone = zone_of(fields["timezone"]) if "timezone" in fields else None
    deadline = moment_of(fields["deadline"], zone) if "deadline" in fields else None
    rules = replace(
        _penalty(fields["late"]) if "late" in fields else Rules(),
        deadline=deadline,
        grace=span_of(fields["grace"]) if "grace" in fields else timedelta(),
    )
    if not (deadline or rules.flat_percent or rules.percent_each):
        rules = Rules()  # A lab that is named only for its overrides has no use for the grace.
    places = {("lab", ""): lab.place} | {(key, ""): node.place for key, node in fields.items()}
    extensions, overrides = {}, {}
    for kind in ("extensions", "overrides"):
        for student, (key, node) in fields[kind].entries().items() if kind in fields else ():
            places[kind, student] = key.place
            if kind == "extensions":
                extensions[student] = _extension(node, deadline, zone)
            else:
                overrides[student] = _override(node)
    times = filter(None, [deadline, *(extension.until for extension in extensions.values())])
    return LabPolicy(
        rules=rules,
        zone=zone or next((time.tzinfo for time in times), None),
        extensions=extensions,
        overrides=overrides,
        places=places,
    )


def _penalty(node: Node) -> Rules:
    if isinstance(node.tree.value, str):
        if typed(node) not in ("", "none"):
            node.fail(_("Say how it applies, as in `late: {flat: 20%}` or `late: {per_day: 10%}`."))
        return Rules()
    fields = node.fields((), _OF_LATE)
    percents = {key: percent_of(each) for key, each in fields.items()}
    period, *others = [key for key in _PERIODS if key in fields] or ["per_day"]
    if others:
        fields[others[0]].fail(_("Give `per_day` or `per_hour`, not both."))
    return Rules(
        flat_percent=percents.get("flat", 0),
        percent_each=percents.get(period, 0),
        period=_PERIODS[period],
        most_percent=percents.get("most", 100),
    )


def _extension(node: Node, deadline: datetime | None, zone: tzinfo | None) -> Extension:
    if typed(node).rstrip(".") in _EXCUSED:
        return Extension()
    if is_span(node):
        return Extension(extra=span_of(node))
    if not any(map(str.isdigit, node.string())):
        node.fail(_("Write a new deadline, added time such as `2 days`, or `excused`."))
    until = moment_of(node, zone or (deadline.tzinfo if deadline else None))
    if deadline and until < deadline:
        node.fail(_("This is before the lab's deadline. Check its year and month."))
    return Extension(until)


def _override(node: Node) -> Override:
    if isinstance(node.tree.value, str):
        node.fail(_("An override needs its reason. Write it as `{score: 8, reason: Appeal}`."))
    fields = node.fields(_OF_OVERRIDE)
    reason = " ".join(fields["reason"].string().split())
    if not 0 < len(reason) <= _LONGEST_REASON:
        message = _("Give the reason, in at most {count} characters. The student will read it.")
        fields["reason"].fail(message.format(count=_LONGEST_REASON))
    return Override(add_points([score_of(fields["score"])]), reason)


def _rejoin_commas(node: yaml.Node, keys: Collection[str]) -> None:
    """Mend values that YAML ended at a comma inside {braces}, as in `7,5` or `Upheld, see email`.

    What follows the comma goes back to its value, unless it has one itself or is among `keys`.
    """
    if not isinstance(node, yaml.MappingNode):
        return
    entries: list[tuple[yaml.Node, list[yaml.Node]]] = []
    for key, value in node.value:
        _rejoin_commas(value, keys)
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
