"""How each course system lays out a download.

A module's `read` takes the items at the top of one. It gives None if they are not that system's,
and otherwise the students and the items that belong to none.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from judge.intake.files import Item
from judge.intake.students import Student

_MAX_WRAPPERS = 4
_Part = TypeVar("_Part")
Found = tuple[list[Student], list[Item]]


def group_items(
    items: Sequence[Item], parse: Callable[[Item], tuple[str, _Part] | None]
) -> tuple[dict[str, list[_Part]], list[Item]]:
    """What `parse` makes of the items, by the key that it gives, and those that it refuses."""
    groups: dict[str, list[_Part]] = {}
    others = []
    for item in items:
        if parsed := parse(item):
            groups.setdefault(parsed[0], []).append(parsed[1])
        else:
            others.append(item)
    return groups, others


def are_most(matched: int, others: Sequence[Item]) -> bool:
    """Whether enough names fit a system: neither one odd name nor one added file decides."""
    return matched > 0 and matched >= sum(item.may_be_work for item in others)


def levels(items: Sequence[Item]) -> Iterator[tuple[Sequence[Item], list[Item]]]:
    """The top, then each folder that wraps the rest, with the files that lie around it."""
    around: list[Item] = []
    yield items, around
    for _wrapper in range(_MAX_WRAPPERS):
        # The zip that it was unpacked from often still lies beside it.
        match [each for each in items if each.may_be_work and not each.is_zip]:
            case [only] if only.is_folder and not only.problem:
                around = around + [each for each in items if each is not only]
                if sum(each.is_zip for each in around) > 1:
                    return
                try:
                    items = only.children()
                except OSError:
                    return
                yield items, around
            case _:
                return
