"""Read the file in which an instructor writes deadlines, penalties, extensions and overrides."""

import re
from collections.abc import Collection
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

import yaml
from msgspec.structs import replace

from judge.bank.document import Fields, Node, choose_from, read_document
from judge.course.folder import RESERVED_IDS
from judge.i18n import _
from judge.policy import BY_STUDENT, Assignment, Extension, LabPolicy, MarksFile, Override, Rules
from judge.results import add_points
from judge.scores.policy_values import (
    change_of,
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
_OF_TIME = (*_SHARED, "deadline", "extensions")
_OF_LAB = (*_OF_TIME, "overrides", "files", "marks")
_OF_ASSIGNMENT = (*_OF_TIME, "title")
_OF_LATE = ("flat", *_PERIODS, "most")
_OF_OVERRIDE = ("score", "add", "reason")
_EXCUSED = ("excused", "ยกเว้น")
_LONGEST_REASON = 1000


def read_policy(file: Path, labs: Collection[str] | None) -> dict[str, LabPolicy]:
    """Each lab's policy. With `labs`, a name that is not among them is refused."""
    document = read_document(file)
    _rejoin_commas(document.tree, {*_OF_LAB, *_OF_ASSIGNMENT, "labs", *_OF_LATE, *_OF_OVERRIDE})
    if (version := document.entries().get("format")) and version[1].whole(1) > FORMAT:
        version[1].fail(_("This policy is for a later labjudge. Upgrade to read it."))
    top = document.fields((), ("format", "labs", "assignments", *_SHARED))
    shared = {key: top[key] for key in _SHARED if key in top}
    named = {key: top[key].entries() if key in top else {} for key in ("labs", "assignments")}
    if shared and not any(named.values()):
        next(iter(shared.values())).fail(
            _("These rules apply to no lab. Name each lab under `labs`, with its `deadline`.")
        )
    policy = {}
    inherited: dict[str, tuple[Node, Fields, Assignment]] = {}
    for key, node in named["assignments"].values():
        fields = node.fields(("labs",), _OF_ASSIGNMENT)
        assignment = _assignment(key, fields, labs, inherited)
        inherited |= dict.fromkeys(assignment.labs, (key, shared | fields, assignment))
    for name, (key, node) in named["labs"].items():
        _require_lab(key, labs)
        own = node.fields((), _OF_LAB)
        if name not in inherited:
            policy[name] = _lab_policy(key, shared | own)
            continue
        key, fields, assignment = inherited[name]
        for timed in (each for each in _OF_TIME if each in own):
            message = _("`{lab}` has the deadline of `{assignment}`. Move `{key}` there.")
            own[timed].fail(message.format(lab=name, assignment=assignment.id, key=timed))
        inherited[name] = key, fields | own, assignment
    for name, (key, fields, assignment) in inherited.items():
        policy[name] = replace(_lab_policy(key, fields), assignment=assignment)
    return policy


def _require_lab(node: Node, labs: Collection[str] | None) -> None:
    if labs is not None and (name := node.string()) not in labs:
        message = _("The course has no lab `{name}`.").format(name=name)
        node.fail(f"{message} {choose_from(name, labs)}")


def _assignment(
    key: Node, fields: Fields, labs: Collection[str] | None, taken: Collection[str]
) -> Assignment:
    name = key.string()
    if not re.fullmatch(r"[\w\u0e00-\u0e7f][\w\u0e00-\u0e7f.-]{0,59}", name):
        key.fail(_("Give the assignment a short id such as week3. Its `title` may be any text."))
    own: list[str] = []
    for item in fields["labs"].one_or_more():
        _require_lab(item, labs)
        if (lab := item.string()) in (*own, *taken):
            message = _("`{lab}` is already in an assignment. Name it once.")
            item.fail(message.format(lab=lab))
        own.append(lab)
    if name.casefold() in map(str.casefold, (*own, *(labs or ()), *RESERVED_IDS)):
        key.fail(_("A lab or a column of scores.csv has this name. Choose another."))
    title = " ".join(fields["title"].string().split()) if "title" in fields else ""
    return Assignment(name, title or name, tuple(own))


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
    extensions, overrides, files = {}, {}, {}
    for kind in BY_STUDENT:
        for student, (key, node) in fields[kind].entries().items() if kind in fields else ():
            places[kind, student] = key.place
            if kind == "extensions":
                extensions[student] = _extension(node, deadline, zone)
            elif kind == "overrides":
                overrides[student] = _override(node)
            else:
                files[student] = node.string().strip().replace("\\", "/")
    times = filter(None, [deadline, *(extension.until for extension in extensions.values())])
    return LabPolicy(
        rules=rules,
        zone=zone or next((time.tzinfo for time in times), None),
        extensions=extensions,
        overrides=overrides,
        files=files,
        marks_file=_marks_file(fields["marks"]) if "marks" in fields else None,
        places=places,
    )


def _marks_file(node: Node) -> MarksFile:
    """Its path is as it was typed, which is from the policy's folder."""
    fields = {"file": node} if node.is_scalar else node.fields(("file",), ("columns", "comments"))
    if not (name := fields["file"].string().strip().replace("\\", "/")) or not name.isprintable():
        node.fail(_("Name a spreadsheet here, as in `marks: marks.xlsx`."))
    named = fields["columns"].entries() if "columns" in fields else {}
    columns = {criterion: value.string() for criterion, (_key, value) in named.items()}
    return MarksFile(
        Path(name), columns, fields["comments"].string() if "comments" in fields else ""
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
    fields = node.fields(("reason",), ("score", "add"))
    if ("score" in fields) == ("add" in fields):
        node.fail(_("Give either `score`, the final score, or `add`, the points to add to it."))
    reason = " ".join(fields["reason"].string().split())
    if not 0 < len(reason) <= _LONGEST_REASON:
        message = _("Give the reason, in at most {count} characters. The student will read it.")
        fields["reason"].fail(message.format(count=_LONGEST_REASON))
    if "add" in fields:
        return Override(add_points([change_of(fields["add"])]), reason, added=True)
    score, out_of = score_of(fields["score"])
    return Override(add_points([score]), reason, out_of=out_of)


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
