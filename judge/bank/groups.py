"""A bank's `groups`: cases that earn their points together."""

from msgspec.structs import replace

from judge.bank import keys
from judge.bank.document import Node, choose_from
from judge.bank.keys import NAME, TRANSLATED, Key, Section, Values
from judge.bank.model import Entry, Group, Lab
from judge.i18n import _

_GROUP = Section(
    "A group",
    "Each value of `groups`.",
    Key("title", TRANSLATED, "Its name for people. Without it, its key."),
    Key(
        "points",
        keys.number(0, 10_000),
        "What it is worth, divided among its cases by their own `points`. Without it, their sum.",
    ),
    Key(
        "score",
        keys.choice("all", "share", "worst"),
        "`all`: nothing unless every case passes. `share`: each case earns its part. `worst`: "
        "the lowest partial credit of any case holds for them all.",
        "all",
    ),
)
KEY = Key("groups", keys.names_with(_GROUP), "Cases that are scored together.")
CASE_KEY = Key("group", NAME, "The one of `groups` that it belongs to.")


def with_groups(lab: Lab, bank: Values) -> Lab:
    """The lab with its groups, and with each group's points divided among its cases."""
    declared = bank["groups"].entries() if "groups" in bank else {}
    members = _members(bank["cases"]) if "cases" in bank else []
    for name, node, _fields in members:
        if name not in declared:
            message = _("There is no group `{name}`. Add it under `groups`.").format(name=name)
            node.fail(f"{message} {choose_from(name, declared)}" if declared else message)
    groups, entries = {}, lab.entries
    for name, (key, node) in declared.items():
        values = _GROUP.values(node)
        own = [entry for entry in entries if entry.group == name]
        if not own:
            message = _("No case is in this group. Give one `group: {name}`, or remove it.")
            key.fail(message.format(name=name))
        groups[name] = Group(values["title"] or {"en": name}, values["score"])
        weight = sum(entry.points * len(entry.names) for entry in own)
        total = weight if values["points"] is None else values["points"]
        for points in (fields.get("points") for each, _node, fields in members if each == name):
            if points and total and not points.number():
                points.fail(
                    _("This case would not count. Give it points, or take it out of the group.")
                )
        factor = total / (weight or 1)
        entries = tuple(_scaled(e, factor) if e.group == name else e for e in entries)
    return replace(lab, groups=groups, entries=entries)


def _members(cases: Node) -> list[tuple[str, Node, dict[str, Node]]]:
    """Each case that names a group: that name, where it stands, and all the case's values."""
    found = (
        {name: node for name, (_key, node) in case.entries().items()} for case in cases.items()
    )
    return [(each["group"].string(), each["group"], each) for each in found if "group" in each]


def _scaled(entry: Entry, factor: float) -> Entry:
    points = round(entry.points * factor, 12)
    return replace(entry, points=int(points) if points % 1 == 0 else points)
