"""The code that makes calls on a student's classes, and the step that asks for a sequence."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from judge.languages import protocol
from judge.languages.class_code import accessor, split_types, without_comments
from judge.languages.classes import LONG, NOWHERE, OPERATORS, Class, Classes, Member, Operation
from judge.languages.cpp import types

SPECIAL = {name: f"{{0}} {sign} {{1}}" for name, sign in OPERATORS.items()} | {
    "__len__": "{0}.size()",
    "__contains__": "{0}.contains({1})",
    "__getitem__": "{0}[{1}]",
}
TEXT_METHODS = ("toString", "to_string", "str")
"""Any of these serves in place of `operator<<`."""
_TEMPLATE = r"(?:\btemplate\s*<([^;{}]{1,200})>\s*)?"
_BRACE = re.compile(r"\b(?:namespace|class|struct)\s+([\w:]+)\s*{|[{}]")
# A student's macros are in force here, so every name is a keyword or starts with `labjudge`.
_USE = "[](auto labjudge_it) -> decltype(({0})) {{ return {0}; }}"


def spelt(own: Class, code: str) -> str:
    """How code outside names the class, or "" if there is none. `code` has no comments.

    A template gets the types of the first values that its methods take, as `Stack<int>`.
    """
    name = own.name_in("cpp")
    last = name.partition("<")[0].rpartition(":")[2]
    head = rf"{_TEMPLATE}\b(?:class|struct)\s+{last}\b\s*(?:final\s*)?[:{{]"
    if not (found := re.search(head, code)):
        return (
            name
            if re.search(rf"\busing\s+{last}\s*=|\btypedef\b[^;]{{1,200}}\b{last}\s*;", code)
            else ""
        )
    if ":" not in name.partition("<")[0]:
        name = "::".join([*_scopes_open_after(code[: found.start()]), name])
    if "<" in name or not found[1]:
        return name
    count = sum("=" not in each for each in split_types(found[1]))
    members = sorted(own.members, key=lambda each: (each.is_special, each.form != "method"))
    taken = [[k for k, o in zip(m.types[1:], m.objects, strict=True) if not o] for m in members]
    kinds = next((each[-count:] for each in taken if len(each) >= count > 0), [])
    names = [types.spell(kind, "std::") for kind in kinds] or ["int"] * count
    return f"{name}<{', '.join(names)}>"


def _scopes_open_after(code: str) -> list[str]:
    """The named namespaces and classes that are still open at its end."""
    scopes: list[str] = []
    for each in _BRACE.finditer(code):
        if each[0] == "}":
            del scopes[-1:]
        else:
            scopes.append(each[1] or "")
    return [*filter(None, scopes)]


def accessors(member: Member) -> list[str]:
    """The methods that may stand for an attribute."""
    verbs = ("get", "is") if member.form == "get" else ("set",)
    names = (
        name for verb in verbs for name in (accessor(verb, member.name), f"{verb}_{member.name}")
    )
    return [*names, member.name]


def glue(classes: Classes, text: str) -> str:
    """The start of `dispatch`, for a step whose function is not one of the lab's functions."""
    code = without_comments(text)
    names = {name: spelt(each, code) for name, each in classes.named.items()}
    lines = [
        "if (signed(labjudge_function) < 0)",
        "return labjudge::run_calls(labjudge_arguments, [](labjudge::Size labjudge_member) {",
    ]
    for number, member in enumerate(classes.members):
        if all(names[name] for name in (member.owner, member.makes, *member.objects) if name):
            made = f"::{names[member.makes]}" if member.makes else "void"
            uses = ",\n".join(map(_USE.format, dict.fromkeys(_ways(member, names))))
            lines.append(
                f"if (labjudge_member == {number})"
                f" return labjudge::perform< {made}, ::{names[member.owner]}>(\n{uses});"
            )
    return "\n".join([*lines, "return false; });"])


def _ways(member: Member, names: dict[str, str]) -> Iterator[str]:
    """The expressions that may make the call, the most exact first."""
    owner = f"::{names[member.owner]}"
    own = f"labjudge_it.template object< {owner}>(-1)"
    for loose, of_object in (("false", "object"), ("true", "object"), ("true", "either")):
        args = [
            f"labjudge_it.template {of_object}< ::{names[taken]}>({at})"
            if taken
            else f"labjudge_it.template given<'{_letter(kind.name)}', {loose}>({at})"
            for at, (kind, taken) in enumerate(zip(member.types[1:], member.objects, strict=True))
        ]
        listed = ", ".join(args)
        if member.form == "new":
            ways = [f"labjudge_it.template make< {owner}>({listed})"]
            ways += [ways[0].replace("make", "fill", 1)] if of_object == "either" else []
        elif member.name == "__str__":
            ways = [f"(void(labjudge_it.text() << {own}), labjudge::Text())"]
            ways += [f"{own}.{name}()" for name in TEXT_METHODS]
        elif member.name == "__iter__":
            ways = [f"labjudge_it.items({own})"]
        elif member.name == "__setitem__":
            ways = [f"labjudge_it.assign({own}[{args[0]}], 1)"]
        elif member.name == "__getitem__":  # The other overload may add what it does not find.
            ways = [f"{each}[{args[0]}]" for each in (own.replace("< ", "<const ", 1), own)]
        elif member.is_special:
            ways = [SPECIAL[member.name].format(own, *args)]
        elif member.form == "method":
            ways = [f"{own}.{member.name}({listed})"]
        else:
            field = f"{own}.{member.name}"
            if member.form == "set":
                field = (
                    f"{field} = {args[0]}"
                    if member.objects[0]
                    else f"labjudge_it.assign({field}, 0)"
                )
            ways = [*(f"{own}.{name}({listed})" for name in accessors(member)), field]
        yield from (way if member.has_value or member.makes else f"void({way})" for way in ways)


def _letter(type_name: str) -> str:
    return type_name[0] if type_name in ("bool", "int", "float", "str") else "x"


def step_details(operations: Sequence[Operation]) -> list[Any]:
    """The function's number, the types and the arguments of the call that objects.cpp reads."""
    letters, calls = ["i"], []
    for member, number, target, result, args in operations:
        taken = [arg for arg, owner in zip(args, member.objects, strict=True) if owner]
        taken += [target] if target != NOWHERE else []
        goes_on = bool(member.raises) or len(operations) > LONG
        values = map(protocol.as_sent, args, member.types[1:])
        calls.append((number, target, result, member.prints, goes_on, taken, *values))
        letters.append(f"(iiiiili{''.join(map(types.letters, member.types[1:]))})")
    return [NOWHERE, "".join(letters), len(calls), *calls]
