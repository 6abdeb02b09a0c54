"""How a starter file writes a lab's types and functions in C."""

from collections.abc import Iterable, Iterator, Sequence

from judge.languages.base import Stub
from judge.languages.c.glue import usual_members
from judge.languages.c.headings import LISTS, dimensions, members
from judge.languages.model import NOT_WRITTEN, Signature
from judge.values import NODES, Type

_HEADERS = ("stdbool", "stdio", "stdlib", "string")
INCLUDES = "".join(f"#include <{name}.h>\n" for name in _HEADERS)
COMMON_INCLUDES = INCLUDES + "".join(
    f"#include <{name}.h>\n" for name in ("ctype", "limits", "math", "stdint")
)
_SCALARS = {"bool": "bool", "int": "int", "float": "double", "str": "char *", "none": "void"}


def functions(stubs: Sequence[Stub]) -> str:
    kinds = [kind for stub in stubs for kind in stub.function.types]
    parts = (part for kind in kinds for part in reversed([*kind.parts()]))
    structs = dict.fromkeys(_struct(part) for part in parts if _is_struct(part))
    bodies = (
        f'{_heading(stub.function)} {{\n{_comments(stub)}    assert(!"{NOT_WRITTEN}");\n}}\n'
        for stub in stubs
    )
    return "\n".join(("#include <assert.h>\n" + INCLUDES, *structs, *bodies))


def missing_structs(kinds: Iterable[Type], text: str) -> str:
    """The definitions of those that `text` lacks."""
    return "".join({_tag(k): _struct(k) for k in kinds if not members(text, _tag(k))}.values())


def _comments(stub: Stub) -> str:
    return "".join(f"    /* {line} */\n" for line in stub.comments)  # C89 has no other kind.


def _is_struct(kind: Type) -> bool:
    return kind.name in ("tuple", "record", *NODES)


def _tag(kind: Type) -> str:
    return kind.class_name or "_".join(part.class_name or part.name for part in kind.parts())


def _struct(kind: Type) -> str:
    # A node's links follow its value.
    types = (*kind.of, *[kind] * (len(kind.fields) - len(kind.of)))
    lines = map(_declared, types, usual_members(kind))
    return f"struct {_tag(kind)} {{\n" + "".join(f"    {line};\n" for line in lines) + "};\n"


def _declared(kind: Type, name: str) -> str:
    if kind.name in (*LISTS, "optional"):
        is_pointer = kind.name == "optional" and kind.of[0].name == "str"
        return _declared(kind.of[0], name if is_pointer else f"*{name}")
    if _is_struct(kind):
        return f"struct {_tag(kind)} {'*' * (kind.name in NODES)}{name}"
    return f"{_SCALARS[kind.name]} {name}".replace("* ", "*")


def _heading(function: Signature) -> str:
    returns = function.returns
    outputs = ["int *result_size", "int *result_columns"][: dimensions(returns)]
    inside = ", ".join([*_parameters(function), *outputs]) or "void"
    if returns.name == "int":  # The bank does not say how large it gets.
        return f"long long {function.name}({inside})"
    return _declared(returns, f"{function.name}({inside})")


def _parameters(function: Signature) -> Iterator[str]:
    for at, (name, kind) in enumerate(function.params):
        by_address = at in function.watched and kind.name not in ("str", *LISTS)
        yield _declared(kind, f"*{name}" if by_address else name)
        lengths = ((), ("size",), ("rows", "columns"))[min(dimensions(kind), 2)]
        yield from (f"int {name}_{length}" for length in lengths)
