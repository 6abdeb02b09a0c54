"""A bank's `rubric`: the points that people give, beside those of the cases."""

from judge.bank import keys
from judge.bank.document import Node
from judge.bank.keys import Key, Section
from judge.bank.model import Criterion
from judge.i18n import _
from judge.results import add_points

MOST_CRITERIA, MOST_DEDUCTIONS, LONGEST_NAME = 20, 50, 200
LEAST_POINTS, MOST_POINTS = 0.01, 10_000
_POINTS = keys.number(LEAST_POINTS, MOST_POINTS)
_CRITERION = Section(
    "A criterion",
    "Each value of `rubric`. A number alone is its `points`.",
    Key("points", _POINTS, "What it is worth.", required=True),
    Key(
        "deductions",
        keys.names_with(_POINTS),
        "The faults that markers can tick on the website, each with the points that it takes.",
    ),
)


def _read_rubric(node: Node) -> tuple[Criterion, ...]:
    return tuple(_criterion(name, each) for name, each in _named(node, MOST_CRITERIA).items())


def _criterion(name: str, node: Node) -> Criterion:
    if node.is_scalar:
        return Criterion(name, _points(node))
    nodes = _CRITERION.values(node).nodes
    listed = _named(nodes["deductions"], MOST_DEDUCTIONS) if "deductions" in nodes else {}
    deductions = {text: _points(each) for text, each in listed.items()}
    return Criterion(name, _points(nodes["points"]), deductions)


def _points(node: Node) -> float:
    return add_points([_POINTS.read(node)])


def _named(node: Node, most: int) -> dict[str, Node]:
    named: dict[str, Node] = {}
    for typed, (key, value) in node.entries().items():
        name = " ".join(typed.split())
        if not 0 < len(name) <= LONGEST_NAME:
            key.fail(_("Give it a name of at most {count} characters.").format(count=LONGEST_NAME))
        if name.casefold() in map(str.casefold, named):
            key.fail(_("`{key}` is given twice. Remove one.").format(key=name))
        if len(named) == most:
            key.fail(_("There may be at most {count} of these.").format(count=most))
        named[name] = value
    return named


KEY = Key(
    "rubric",
    keys.names_with(keys.either(_POINTS, _CRITERION)).read_by(_read_rubric),
    "What staff mark by hand, such as style. Its points are added to those of the cases.",
)
