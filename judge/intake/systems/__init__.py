"""How each course system lays out a download.

A module's `read` takes the entries at the top of one. It gives None if they are not that system's,
and otherwise the students and the entries that belong to none.
"""

from collections.abc import Sequence

from judge.intake.entry import Entry
from judge.intake.students import Student

Found = tuple[list[Student], list[Entry]]


def prevail(matched: int, others: Sequence[Entry]) -> bool:
    """One odd name in a plain class makes no download of it, nor one added file the reverse."""
    return matched > 0 and matched >= sum(entry.may_be_work for entry in others)
