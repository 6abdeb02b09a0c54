"""The record of what `verify` found in one lab."""

from typing import Any

from msgspec import Struct

from judge.notes import Note


class Escape(Struct, frozen=True, kw_only=True):
    """A mutant that got full marks in some draws, and an input that shows it to be wrong."""

    line: int
    change: str
    passes: int
    draws: int
    allowed: bool
    """It passes more rarely than the bank's `mutant_pass_rate`."""
    case: dict[str, Any]
    """The keys of a case in the bank that would catch it."""


class Proof(Struct, frozen=True, kw_only=True):
    lab: str
    seeds: int
    holes: list[Note]
    finished: bool = False
    """False if the draws could not be made, so that no wrong program was tried."""
    references: int = 0
    slowest_seconds: float = 0
    constant_points: float = 0
    mistakes: int = 0
    without_hint: list[str] = []
    mutants: int = 0
    equivalent: int = 0
    """Mutants that no input was found to tell from the reference."""
    escapes: list[Escape] = []

    @property
    def proven(self) -> bool:
        return not self.holes and all(escape.allowed for escape in self.escapes)
