"""Turn the lists that a bank declares as arrays into NumPy's."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DTYPES = {"bool": "bool", "int": "int64", "float": "float64"}


def with_arrays(value: Any, kind: tuple[Any, ...]) -> Any:
    """`kind` is the name of a type, and then the kinds of its parts."""
    name, *parts = kind
    if name == "array":
        import numpy

        dimensions = 0
        while kind[0] == "array":
            kind, dimensions = kind[1], dimensions + 1
        array = numpy.array(value, _DTYPES[kind[0]])
        # An empty list does not show how many dimensions it has.
        lacking = (0,) * (dimensions - array.ndim)
        return numpy.empty(array.shape + lacking, array.dtype) if lacking else array
    if name == "list":
        return [with_arrays(item, parts[0]) for item in value]
    if name == "dict":
        return {key: with_arrays(item, parts[1]) for key, item in value.items()}
    return tuple(map(with_arrays, value, parts)) if name == "tuple" else value
