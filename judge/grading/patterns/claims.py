"""What the two sorts of statement have in common."""

from typing import Any

from judge.kinds.base import Parameters
from judge.values import Type

Claim = tuple[str, tuple[tuple[str, Any], ...]]
"""The end of a note's code, and its parameters."""
FAILURES_NEEDED = 3
ORDERED = ("list", "sequence", "linked", "str")


def claim(code: str, **params: Any) -> Claim:
    return code, (*params.items(),)


def named_values(parameters: Parameters, values: list[Any]) -> list[tuple[int, str, Any, Type]]:
    """The values that a sentence can point at. A program's fields have no names."""
    every = [*zip(range(len(values)), parameters.names, values, parameters.kinds, strict=True)]
    if all(parameters.names):
        return every
    lists = [each for each in every if each[3].name in ("list", "str")]
    return lists if len(lists) == 1 else every if len(every) == 1 else []
