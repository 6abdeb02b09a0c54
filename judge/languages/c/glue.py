"""The C code that follows the student's, and calls the lab's functions through their headings.

Each argument is read into a variable that is declared just as the student declared the parameter,
so the compiler knows the types, and refuses code for a heading that does not suit the lab.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from judge.languages.c.headings import LISTS, Heading, Parameter, Roles, dimensions, members, roles
from judge.languages.cpp.glue import FILE
from judge.languages.model import Signature
from judge.values import NODES, SCALARS, Type

_WRONG = "labjudge_wrong_parameters();"
_OPENINGS = {"list": "[", "sequence": '{"tuple":[', "tuple": '{"tuple":[', "set": '{"set":['}


class _Unsuited(Exception):
    """The heading cannot take the lab's arguments, or give its result."""


def glue(functions: Sequence[Signature], headings: Mapping[str, Heading], text: str) -> str:
    """`text` is the student's code, in which structs are looked up."""
    lines = ["", "", f'#line 1 "{FILE}"', '#include "glue.h"']
    lines.append("void labjudge_dispatch(long labjudge_function) {")
    for number, function in enumerate(functions):
        heading = headings.get(function.name)
        if heading and (found := roles(heading, function)):
            try:
                body = [*_Call(function, heading, found, text).lines()]
            except _Unsuited:
                continue
            lines += [f"if (labjudge_function == {number}) {{", *body, "return;", "}"]
    return "\n".join([*lines, _WRONG, "}", ""])


def shape(value: Any, kind: Type) -> list[int]:
    """What is sent ahead for each argument: its length, its longest row's, then each row's."""
    if kind.name == "str":
        return [len(value.encode())]
    rows = [*map(len, value)] if dimensions(kind) > 1 else []
    return [len(value), max(rows, default=0), *rows] if dimensions(kind) else []


def beyond_c(kind: Type, outermost: bool = True) -> bool:
    """Whether it holds an array with no place for its length, or nodes within something else."""
    if dimensions(kind) > 2 or (not outermost and (dimensions(kind) or kind.name in NODES)):
        return True
    while dimensions(kind):
        kind, outermost = kind.of[0], False
    nested_nodes = kind.name in NODES and not outermost
    return nested_nodes or any(beyond_c(part, False) for part in kind.of)


def usual_members(kind: Type) -> Sequence[str]:
    """Those of a record, or of the struct that a starter file has for a tuple."""
    count = len(kind.of)
    return kind.fields or ("first", "second", "third", *(f"item{n}" for n in range(4, count + 1)))


class _Call:
    """The statements that read one function's arguments, call it, and write what it gave."""

    def __init__(self, function: Signature, heading: Heading, roles: Roles, text: str) -> None:
        self._function, self._heading, self._roles, self._text = function, heading, roles, text
        self._kinds = [kind for _name, kind in function.params]
        self._loops = 0

    def lines(self) -> Iterator[str]:
        heading, function = self._heading, self._function
        yield from (f"long* labjudge_shape{n} = labjudge_shape();" for n in range(len(self._kinds)))
        # A parameter may have the function's own name.
        yield f"__typeof__({function.name})* labjudge_called = {function.name};"
        for parameter in heading.parameters:
            yield f"{parameter.variable};"
            yield from self._fill(parameter)
        call = f"labjudge_called({', '.join(each.name for each in heading.parameters)})"
        yield f"{call};" if heading.is_void else f"__auto_type labjudge_result = {call};"
        yield from self._write_result()
        by_position = {at: each for each, at in self._roles.arguments.items()}
        for index, at in enumerate(function.watched):
            yield _emit("," if index else ',"after":[')
            lengths = [f"labjudge_shape{at}[0]", f"labjudge_shape{at}[2 + {{row}}]"]
            parameter, kind = by_position[at], self._kinds[at]
            yield from self._write(_value_of(parameter, kind), kind, parameter.base, lengths)
        yield _emit("]" if function.watched else "")

    def _fill(self, parameter: Parameter) -> Iterator[str]:
        name, roles = parameter.name, self._roles
        if parameter in roles.arguments:
            kind = self._kinds[roles.arguments[parameter]]
            yield f"__builtin_memset(&{name}, 0, sizeof {name});"
            if (value := _value_of(parameter, kind)) != name:
                yield f"labjudge_make_room({name}, 1);"
            yield from self._read(value, kind, parameter.base, parameter.extent)
        elif parameter in roles.lengths:
            at, axis = roles.lengths[parameter]
            if parameter.depth:
                yield f"labjudge_make_room({name}, labjudge_shape{at}[0]);"
                row = self._counter()
                yield f"{_loop(row, f'labjudge_shape{at}[0]')} "
                yield f"{name}[{row}] = labjudge_shape{at}[2 + {row}]; }}"
            else:
                yield f"{name} = labjudge_shape{at}[{axis}];"
        elif parameter.depth:
            yield f"{name} = labjudge_buffer();"
        elif any(each.depth for each in roles.outputs):
            yield f"{name} = 100000;"  # The room in an output.
        else:
            raise _Unsuited

    def _counter(self) -> str:
        self._loops += 1
        return f"labjudge_{self._loops}"

    def _members(self, kind: Type, base: str) -> Iterator[tuple[str, Type]]:
        own = members(self._text, base) if kind.name == "tuple" else []
        return zip(own if len(own) == len(kind.of) else usual_members(kind), kind.of, strict=False)

    def _read(self, into: str, kind: Type, base: str, least: str = "") -> Iterator[str]:
        if kind.name in SCALARS:
            yield f"labjudge_read_{kind.name}({into});"
            return
        if kind.name == "optional":
            yield f"if (!labjudge_length()) {into} = 0; else {{"
            if (held := _held_by(into, kind)) != into:
                yield f"labjudge_make_room({into}, 1);"
            yield from self._read(held, kind.of[0], base)
            yield "}"
            return
        if kind.name in ("tuple", "record"):
            for member, of in self._members(kind, base):
                yield from self._read(f"{into}.{member}", of, "")
            return
        index, count = self._counter(), self._counter()
        yield f"long {count} = labjudge_length();"
        if kind.name in LISTS:
            yield f"labjudge_make_room({into}, ({least}+0 > {count} ? {least}+0 : {count}));"
            yield _loop(index, count)
            yield from self._read(f"{into}[{index}]", kind.of[0], base)
            yield "}"
            return
        # The links that still wait for a node, in the order in which the nodes come.
        value, *links = kind.fields
        node = f"(*labjudge_links[{index}])"
        yield f"{{ __typeof__({into})** labjudge_links = labjudge_buffer();"
        yield f"long labjudge_waiting = 1; labjudge_links[0] = &{into};"
        yield _loop(index, count)
        yield "if (!labjudge_length()) continue;" if kind.name == "tree" else ""
        yield f"{node} = labjudge_allocate(1, sizeof *{node});"
        yield from self._read(f"{node}->{value}", kind.of[0], "")
        yield from (f"labjudge_links[labjudge_waiting++] = &{node}->{link};" for link in links)
        yield "} }"

    def _write_result(self) -> Iterator[str]:
        heading, kind = self._heading, self._function.returns
        result = heading.result._replace(name="labjudge_result")
        given = [] if heading.is_void else [result]
        given += [each for each in self._roles.outputs if each.depth]
        if not given or kind.name == "none":
            yield _emit("null")
        elif kind.name in LISTS:
            yield from self._write_list(kind, given)
        elif kind.name == "tuple" and len(given) >= len(kind.of):
            yield _emit(_OPENINGS["tuple"])
            for index, (each, of) in enumerate(zip(given[-len(kind.of) :], kind.of, strict=True)):
                yield _emit("," if index else "")
                yield from self._write(_value_of(each, of), of, each.base)
            yield _emit("]}")
        else:
            # Beside an output, a returned number tells only how it went.
            last = given[-1] if kind.name != "bool" and not result.depth else given[0]
            yield from self._write(_value_of(last, kind), kind, last.base)

    def _write_list(self, kind: Type, given: Sequence[Parameter]) -> Iterator[str]:
        """Its items are returned or in an output, and so is its length."""
        pointers = [each for each in given if each.depth]
        if not pointers:
            # It is no array. A function that may print its answer can return anything.
            yield (
                _emit("null")
                if self._function.may_print
                else "labjudge_write_int(labjudge_result);"
            )
            return
        items = pointers[0] if given[0].depth and not self._heading.is_void else None
        items = items or min(pointers, key=lambda each: each.is_named_as_length)
        sizes = [each for each in given if each is not items]
        lengths = [f"{each.name}[0]" if each.depth else each.name for each in sizes]
        if sizes[1:] and sizes[1].depth == 2:
            lengths[1] += "[{row}]"
        if not lengths and dimensions(kind) == 1:  # It is as long as the first array.
            arrays = (at for at, each in enumerate(self._kinds) if dimensions(each))
            lengths = [f"labjudge_shape{at}[0]" for at in arrays]
        if len(lengths) < dimensions(kind):
            raise _Unsuited
        yield f"if (!{items.name} && {lengths[0]}) {_emit('null')} else {{"
        yield from self._write(items.name, kind, items.base, lengths)
        yield "}"

    def _write(self, of: str, kind: Type, base: str, lengths: Sequence[str] = ()) -> Iterator[str]:
        if kind.name in SCALARS:
            yield f"labjudge_write_{kind.name}({of});"
        elif kind.name == "optional":
            yield f"if (!{of}) {_emit('null')} else {{"
            yield from self._write(_held_by(of, kind), kind.of[0], base)
            yield "}"
        elif kind.name in NODES:
            yield from self._write_nodes(of, kind)
        elif kind.name in LISTS:
            index = self._counter()
            yield f"{_emit(_OPENINGS[kind.name])} {_loop(index, lengths[0])}"
            yield f"labjudge_emit_item({index});"
            inner = [length.format(row=index) for length in lengths[1:]]
            yield from self._write(f"{of}[{index}]", kind.of[0], base, inner)
            yield "}" + _emit("]" if kind.name == "list" else "]}")
        else:
            named = kind.name == "record"
            yield _emit('{"dict":[' if named else _OPENINGS["tuple"])
            for number, (member, part) in enumerate(self._members(kind, base)):
                yield _emit(("," if number else "") + (f'["{member}",' if named else ""))
                yield from self._write(f"{of}.{member}", part, "")
                yield _emit("]" if named else "")
            yield _emit("]}")

    def _write_nodes(self, first: str, kind: Type) -> Iterator[str]:
        value, *links = kind.fields
        index, node = self._counter(), self._counter()
        yield f"if (!{first}) {_emit('null')} else {{ __typeof__({first}) {node};"
        yield f"labjudge_first_node({first});" + _emit('{"nodes":[')
        yield f"for (long {index} = 0; ({node} = labjudge_node({index})); ++{index}) {{"
        yield f"labjudge_emit_item({index}); {_emit('[')}"
        yield from self._write(f"{node}->{value}", kind.of[0], "")
        yield from (f"labjudge_emit_link({node}->{link});" for link in links)
        yield f"{_emit(']')} }} {_emit(']}')} }}"


def _value_of(parameter: Parameter, kind: Type) -> str:
    """The parameter, or what it points to if it passes a value of this type by its address."""
    if kind.name == "str" or kind.name in LISTS or parameter.depth <= kind.may_be_none:
        return parameter.name
    return f"{parameter.name}[0]"


def _held_by(pointer: str, optional: Type) -> str:
    """`T | None` is a pointer that may be NULL, which a string is already."""
    return pointer if optional.of[0].name == "str" else f"{pointer}[0]"


def _loop(index: str, count: str) -> str:
    return f"for (long {index} = 0; {index} < (long)({count}); ++{index}) {{"


def _emit(json: str) -> str:
    quoted = json.replace('"', '\\"')
    return f'labjudge_emit("{quoted}");' if json else ""
