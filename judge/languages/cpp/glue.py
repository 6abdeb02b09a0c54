"""The code that follows the student's, and calls the lab's functions wherever they are defined."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from judge.languages.cpp import templates
from judge.languages.cpp.outline import outline
from judge.languages.model import Signature, Source
from judge.values import Type, classes_in

FILE = "labjudge glue"
"""What the compiler calls these lines."""

# A student's macros are in force here, so every name is a keyword or starts with `labjudge`.
_ARGUMENTS = "static_cast<decltype(labjudge_each)>(labjudge_each)..."
_OWNER = "decltype(labjudge_probe)::labjudge_owner"
_ATTEMPT = """\
if (labjudge::attempt(labjudge::First(), labjudge_arguments,
    labjudge::Probe<{picker}, {owner}, {watched}>(),
    [](auto labjudge_probe) -> decltype(labjudge_probe.{pick}(&{name}, labjudge::First())) {{
        return {{}};
    }},
    [](auto labjudge_probe, auto&&... labjudge_each) -> decltype({call}) {{ return {call}; }}))
    return;"""

_SHAPE = """\
template <> struct labjudge::Shape<{number}> {{
    static constexpr int labjudge_links = {links};
    static constexpr const char* labjudge_names[] = {{{names}}};
    template <class labjudge_T, class labjudge_V>
    static auto labjudge_visit(labjudge_T& labjudge_it, labjudge_V labjudge_visitor)
        -> decltype({visit}) {{ return {visit}; }}
}};"""


class Target(NamedTuple):
    """A place where one of the lab's functions is defined."""

    function: str
    owner: tuple[str, ...]
    in_class: bool
    instance: str = ""
    """Its name in C++, with the types for it if it is a template."""


def find_targets(sources: Sequence[Source], functions: Sequence[Signature]) -> list[Target]:
    """Where the functions are defined: outside any class first, then in `Solution`, then others."""
    outlines = [outline(source.text) for source in sources]
    namespaces = {name for each in outlines for name in each.namespaces}
    wanted = {function.name: function for function in functions}
    targets = {}
    for each in outlines:
        for found in each.definitions:
            if found.name in wanted and found.scope is not None:
                owner = (*found.scope, *found.qualifier)
                in_class = bool(owner) and owner[-1] not in namespaces
                rank = (bool(owner), owner[-1:] != ("Solution",))
                instance = templates.instance(found, wanted[found.name])
                targets[Target(found.name, owner, in_class, instance)] = rank
    return sorted(targets, key=targets.__getitem__)[: 3 * len(functions)]


def needs_preprocessor(sources: Sequence[Source], functions: Sequence[Signature]) -> bool:
    """Whether a macro or a conditional may decide where one of these functions is defined."""
    text = "\n".join(source.text for source in sources)
    named = any(function.name in text or "##" in text for function in functions)
    return named and bool(re.search(r"#\s*(?:define|if)", text))


def glue(functions: Sequence[Signature], targets: Sequence[Target], sequences: str = "") -> str:
    """`sequences` is the code that makes calls on the lab's classes."""
    lines = ["", "", f'#line 1 "{FILE}"']
    classes = classes_in(kind for function in functions for kind in function.types)
    # A struct is taken for the first of these whose fields it has, so the longest go first.
    lines += map(_shape, count(), sorted(classes, key=lambda kind: -len(kind.fields)))
    for arity in sorted({len(function.params) for function in functions}):
        lines += [f"struct labjudge_picker{arity} {{", *_picks(arity), "};"]
    lines.append(
        "void labjudge::dispatch(labjudge::Size labjudge_function,"
        " const labjudge::Value* labjudge_arguments) {"
    )
    lines.append(sequences)
    for number, function in enumerate(functions):
        lines.append(f"if (labjudge_function == {number}) {{")
        for target in targets:
            if target.function == function.name:
                lines += _attempts(
                    target, f"::labjudge_picker{len(function.params)}", function.watched
                )
        lines.append("}")
    return "\n".join([*lines, 'labjudge::fail("signature");', "}", ""])


def _shape(number: int, kind: Type) -> str:
    members = ", ".join(f"labjudge_it.{field}" for field in kind.fields)
    return _SHAPE.format(
        number=number,
        links=len(kind.fields) - len(kind.of),
        names=", ".join(f'"{field}"' for field in kind.fields),
        visit=f"labjudge_visitor({members})",
    )


def _picks(arity: int) -> Iterator[str]:
    """Deduce the parameters. Among overloads, the lab's number of them beats a greater one."""
    names = [f"labjudge_{index}" for index in range(arity)]
    for rank, more in (("First", []), ("Second", ["labjudge_more..."])):
        for pick, pointer, suffix in (
            ("labjudge_plain", "*", ""),
            ("labjudge_method", "labjudge_class::*", ""),
            ("labjudge_method", "labjudge_class::*", " const"),
        ):
            deduced = ["class labjudge_result", *(f"class {name}" for name in names)]
            deduced += ["class labjudge_class"] if pointer != "*" else []
            deduced += ["class... labjudge_more"] if more else []
            yield (
                f"template <{', '.join(deduced)}> labjudge::Types<{', '.join(names)}> {pick}("
                f"labjudge_result ({pointer})({', '.join(names + more)}){suffix},"
                f" labjudge::{rank});"
            )


def _attempts(target: Target, picker: str, watched: Sequence[int] = ()) -> Iterator[str]:
    path = "".join(f"::{name}" for name in target.owner)
    member = f"template {target.instance}" if "<" in target.instance else target.instance
    name = f"{_OWNER}::{member}" if target.in_class else f"{path}::{target.instance}"
    fields = {"picker": picker, "owner": path if target.in_class else "void", "name": name}
    fields["watched"] = f"{sum(1 << at for at in watched)}u"
    yield _ATTEMPT.format(pick="labjudge_plain", call=f"{name}({_ARGUMENTS})", **fields)
    if target.in_class:
        call = f"labjudge::instance<typename {_OWNER}>().{member}({_ARGUMENTS})"
        yield _ATTEMPT.format(pick="labjudge_method", call=call, **fields)
