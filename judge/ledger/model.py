"""The ledger as it is stored. Fields may be added, with defaults; none may change."""

from collections.abc import Iterator

from msgspec import Struct

from judge.i18n import Text
from judge.policy import Adjusted, Receipt
from judge.results import Move, Note, Ungraded

FORMAT = 1
EARLIER = ""
"""The source of what was graded before there was a ledger."""


class Basis(Struct, frozen=True, kw_only=True):
    """Digests of all that a result depends on. They are empty for a result from EARLIER."""

    submission: str = ""
    bank: str = ""
    reference: str = ""
    judge: str = ""
    seed: int
    sandbox: bool


class Filing(Struct, frozen=True, kw_only=True):
    """One student's place in one lab."""

    source: str | None = None
    """The download that it came from, as a path from the output folder."""
    basis: Basis | None = None
    """None if nothing was handed in."""
    record: str = ""
    """The file that holds the result and the code."""
    score: Adjusted = Adjusted(0, 0)
    receipt: Receipt = Receipt()
    untimed: bool = False
    """A late penalty is in force, and the receipt says nothing."""
    system: str = "plain"
    folder: str = ""
    """The student's folder in a Moodle download."""


class Person(Struct, frozen=True, kw_only=True):
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    handles: tuple[tuple[str, str], ...] = ()
    """Each course system that they came from, with their id in its download."""
    listed: bool = False
    """A roster named them."""
    notes: tuple[Note, ...] = ()
    filings: dict[str, Filing] = {}
    ungraded: dict[str, list[Ungraded]] = {}
    """By source."""
    stamp: str = ""
    """A digest of their page together with all that went into it."""


class LabState(Struct, frozen=True, kw_only=True):
    seed: int
    max_score: float
    title: Text = {}
    file: str = ""
    shown: bool = True
    """False while the course has no such lab. Its results wait in case it comes back."""


class Ledger(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    seed: int
    """The last that was given or drawn, which a new lab gets."""
    course: str | None = None
    era: int = 0
    """Counts the fresh starts, after each of which no earlier record is of use."""
    labs: dict[str, LabState] = {}
    people: list[Person] = []
    strays: dict[str, list[Ungraded]] = {}
    """By source."""
    patterns: dict[str, str] = {}
    """By source, the --pattern with which it was read."""
    policies: list[str] = []
    """The policy files, the latest first, as paths from the output folder."""
    moves: list[Move] = []

    def shown_labs(self) -> list[str]:
        return [name for name, lab in self.labs.items() if lab.shown]

    def shown_people(self) -> Iterator[Person]:
        labs = self.shown_labs()
        return (person for person in self.people if takes_part(person, labs))


def takes_part(person: Person, labs: list[str]) -> bool:
    return any(lab in labs and each.source is not None for lab, each in person.filings.items())
