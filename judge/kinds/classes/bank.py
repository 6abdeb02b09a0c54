"""Read a bank's `classes`, and the sequences of calls of its cases."""

from collections.abc import Iterator
from typing import Any, NoReturn

from msgspec import Struct
from msgspec.structs import asdict, astuple

from judge.bank.cases import COUNTS, Item, KindReader, Source
from judge.bank.document import Fields, Node, choose_from
from judge.bank.exceptions import EXCEPTION_NAME
from judge.bank.keys import NAME, WORDS, Form, Key, Values, names_with, whole
from judge.bank.model import Comparison, Fixed, Function, Input, Rules
from judge.bank.recipe.model import Bound, Numbers, Recipe, Span
from judge.bank.recipe.read import MAX_VALUES, read_recipe
from judge.bank.rules import read_rules
from judge.bank.types import Types
from judge.i18n import _
from judge.kinds.classes.draw import Drawn, SequenceRecipe
from judge.kinds.classes.members import CLASS, ClassReader, check_name
from judge.kinds.functions.bank import READER as FUNCTIONS
from judge.languages.classes import BadCall, Class, Classes, Member, Objects
from judge.values import Raised, Type

MAX_CALLS = 100_000
"""In one sequence."""
_USUAL_CALLS = Span(Bound(1), Bound(20))
_ARGS, _EXPECTED, _RAISES = (
    next(key for key in FUNCTIONS.input_keys if key.name == name)
    for name in ("args", "expected", "raises")
)


class ClassesReader(KindReader):
    key = Key(
        "classes",
        names_with(
            CLASS,
            type="object",
            minProperties=1,
            propertyNames={"pattern": "^[A-Za-z_][A-Za-z0-9_]*$"},
        ),
        "The classes that students write, by name.",
    )
    input_keys = (_ARGS, _EXPECTED, _RAISES)
    input_parts = (
        Key(
            "calls",
            Form("list, or `low..high`", {"type": ["array", "string", "integer"]}),
            "For a class: the calls to make on the object that `args` makes, such as "
            "`[[put, 5], [get]]`. With `random`, how many to draw; without it, 1..20.",
        ),
    )
    case_keys = (
        Key("class", NAME, "The class of the first object. Needed where the lab has several."),
        Key("methods", WORDS, "For a class, with `random`: draw only these methods or attributes."),
        Key(
            "objects",
            whole(1, 20),
            "For a class, with `random`: at most this many objects of it are used side by side.",
            2,
        ),
    )

    def claims(self, case: Node) -> bool:
        return not {"class", "calls"}.isdisjoint(case.entries())

    def functions(
        self, bank: Values, comparison: Comparison, rules: Rules, packages: tuple[str, ...]
    ) -> dict[str, Function]:
        if not (entries := bank["classes"].entries()):
            bank["classes"].fail(_("Name at least one class here."))
        read = {check_name(key): CLASS.values(node) for key, node in entries.values()}
        types = Types(bank)
        classes = tuple(ClassReader(n, read, types, comparison).read(read[n]) for n in read)
        _check_constructors(classes, {name: key for name, (key, _node) in entries.items()})
        return {
            each.name: Function(
                each.name,
                each.members[0].params,
                each.members[0].returns,
                rules=read_rules(read[each.name], packages, rules),
                classes=classes,
            )
            for each in classes
        }

    def sources(self) -> dict[str, Source]:
        sources = super().sources()
        drawn = Source(self.random, (*COUNTS, "calls", "methods", "objects"))
        written = Source(sources["args"].read, (*sources["args"].companions, "calls"))
        own = sources | {"random": drawn, "args": written}
        return {name: Source(each.read, (*each.companions, "class")) for name, each in own.items()}

    def choose_function(
        self, node: Node, values: Values, functions: dict[str, Function]
    ) -> Function:
        if "function" in values:
            values.nodes["function"].fail(_("Name a class with `class`, not `function`."))
        if "class" not in values and len(functions) > 1:
            node.fail(_("`{key}` is missing. Add it here.").format(key="class"))
        name = values.nodes["class"].choice(functions) if "class" in values else min(functions)
        if needed := next(filter(None, _constructor(functions[name]).objects), None):
            message = _(
                "`{name}` needs an object to be made. Start from `class: {needed}`, "
                "and make this one in `calls`."
            )
            node.fail(message.format(name=name, needed=needed))
        return functions[name]

    def fixed(self, values: Values, function: Function) -> Fixed:
        objects, first = Objects(Classes(function.classes), function.name), _constructor(function)
        where = values.nodes.get("args") or values.nodes["calls"]
        if len(items := values["args"] or []) != len(first.params):
            _refuse(where, BadCall("arity", "args", dict(first.params)))
        if "calls" in values and values["calls"].is_scalar:
            values["calls"].fail(
                _(
                    "Write the calls as a list, such as [[put, 5], [get]]. "
                    "To draw them, add `random`."
                )
            )
        calls, members = [], []
        for node in values["calls"].items() if "calls" in values else ():
            head, *own = node.one_or_more() or _refuse(node, BadCall("head"))
            try:
                members.append(objects.member(head.string(), len(own)))
                calls.append([head.string(), *_arguments(members[-1], own)])
                objects.add(calls[-1])
            except BadCall as bad:
                _refuse(node, bad)
        given = Input(function.name, [_arguments(first, items), calls])
        if "raises" in values:
            if calls or "expected" in values:
                message = _("For a call, write `{raises: …}` at its place in `expected`.")
                values.nodes["raises"].fail(message)
            return Fixed(given, where.place, [_raised(values.nodes["raises"], first)])
        if "expected" not in values:
            return Fixed(given, where.place)
        if len(answers := values["expected"].items()) != len(calls):
            values["expected"].fail(_("Write one answer for each call, with null for none."))
        expected = [True, *map(_answer, answers, members)]
        return Fixed(given, values["expected"].place, expected)

    def recipe(self, item: Item, inputs: int) -> Recipe:
        values, node = item.values, item.values["random"]
        if node.is_scalar and node.string() and not node.flag():
            node.fail(_("Write `key: value` entries here."))
        length = _length(values["calls"])
        if length.high.offset * inputs > MAX_VALUES:
            message = _(
                "These inputs could hold more than {limit} values. Use fewer or shorter ones."
            )
            node.fail(message.format(limit=MAX_VALUES))
        members = _reachable(item.function, values["methods"], item.node)
        names = [
            key for member in members for name in _plain(member) for key in _keys(member, name)
        ]
        described = {} if node.is_scalar else node.fields((), dict.fromkeys(names))
        each = inputs * length.high.offset
        return SequenceRecipe(
            shapes=(("calls", Numbers(length)),),
            params=("calls",),
            layout=None,
            least=length.low.offset,
            place=node.place,
            first=item.function.name,
            members=tuple(_drawn(member, node, described, each) for member in members),
            objects=values["objects"],
            most_calls=length.high.offset,
        )


def _constructor(function: Function) -> Member:
    return next(each.members[0] for each in function.classes if each.name == function.name)


def _check_constructors(classes: tuple[Class, ...], keys: dict[str, Node]) -> None:
    made: set[str] = {""}
    while ready := {c.name for c in classes if {*c.members[0].objects} <= made} - made:
        made |= ready
    for name in sorted(keys.keys() - made):
        message = _(
            "No first `{name}` can be made, as its `init` needs one. Use a method for that."
        )
        keys[name].fail(message.format(name=name))


def _arguments(member: Member, nodes: list[Node]) -> list[Any]:
    return [
        node.string() if owner else node.value(kind)
        for node, (_name, kind), owner in zip(nodes, member.params, member.objects, strict=True)
    ]


def _answer(node: Node, member: Member) -> Any:
    """A call's written answer, in the form of `answers.read_answer`."""
    if not (node.is_scalar or node.is_list) and [*node.entries()] == ["raises"]:
        return _raised(node.entries()["raises"][1], member)
    if member.prints and not (member.has_value or member.makes):
        return node.string()
    node, *printed = node.pair() if member.prints else [node]
    if member.makes:
        value = not member.may_make_none or node.string() not in ("null", "None", "~", "")
    else:
        value = node.value(member.returns)
    return (value, printed[0].string()) if printed else value


def _raised(node: Node, member: Member) -> Raised:
    if (name := EXCEPTION_NAME.read(node)) not in member.raises:
        message = _("Add `raises: {exception}` to `{name}` under `classes`.")
        own = member.owner if member.form == "new" else member.name
        node.fail(message.format(exception=name, name=own))
    return Raised(name)


def _refuse(node: Node, bad: BadCall) -> NoReturn:
    messages = {
        "head": _("Write a call as [put, 5], [b.put, 5] or [b = Queue, 3]."),
        "unnamed": _("Give the new object a name, as in [b = {word}, …]."),
        "object": _("No object is named `{word}` here. {choice}"),
        "member": _("The class has no method or attribute `{word}`. {choice}"),
        "arity": _("`{word}` needs one value for each parameter: [{known}]."),
        "argument": _("Name an object of the class {word} here. Make one with [b = {word}, …]."),
        "no_object": _("`{word}` returns no object, so remove the name and the `=`."),
        "taken": _("An object is already named `{word}`. Choose another name."),
    }
    choice, known = choose_from(bad.word, bad.known), ", ".join(bad.known)
    node.fail(messages[bad.reason].format(word=bad.word, known=known, choice=choice))


def _length(node: Node | None) -> Span:
    if node is None:
        return _USUAL_CALLS
    if not node.is_scalar:
        node.fail(_("With `random`, write how many calls to draw, such as 1..30."))
    ((_name, shape),) = read_recipe(node, {"calls": node}, {"calls": Type("int")}, 1).shapes
    assert isinstance(shape, Numbers)
    if not 0 <= shape.span.low.offset <= shape.span.high.offset <= MAX_CALLS:
        node.fail(_("Write a number from {least} to {most}.").format(least=0, most=MAX_CALLS))
    return shape.span


def _reachable(function: Function, chosen: Node | None, case: Node) -> list[Member]:
    """The chosen members of the class, and of the classes that those take or return."""
    classes = {each.name: each for each in function.classes}
    names = {member.name for each in function.classes for member in each.members[1:]}
    if chosen:
        names = {node.choice(sorted(names)) for node in chosen.one_or_more()}
    owners = [function.name]
    members: list[Member] = []
    for owner in owners:
        own = [m for m in classes[owner].members if m.form == "new" or m.name in names]
        if len(own) == 1 and not members:
            message = _("There is nothing to call on `{name}`. Give it `methods` or `attributes`.")
            (chosen or case).fail(message.format(name=owner))
        members += own
        others = (name for member in own for name in (*member.objects, member.makes))
        owners += [name for name in dict.fromkeys(others) if name and name not in owners]
    return members


def _plain(member: Member) -> dict[str, Type]:
    """The parameters that are not objects."""
    pairs = zip(member.params, member.objects, strict=True)
    return {name: kind for (name, kind), owner in pairs if not owner}


def _keys(member: Member, param: str) -> Iterator[str]:
    """The keys of `random` that describe a parameter, the most exact last."""
    yield from (param, f"{member.owner}.{param}")
    if member.form == "method":
        yield f"{member.name}.{param}"


def _drawn(member: Member, node: Node, described: Fields, times: int) -> Drawn:
    types = _plain(member)
    own = {
        name: described[key] for name in types for key in _keys(member, name) if key in described
    }
    recipe = read_recipe(node, own, types, times)
    return Drawn(**asdict(recipe), member=member, related=_names_another(recipe.shapes))


def _names_another(part: Any) -> bool:
    if isinstance(part, Bound):
        return bool(part.name)
    inner = astuple(part) if isinstance(part, Struct) else part
    return isinstance(inner, tuple) and any(map(_names_another, inner))


READER = ClassesReader()
