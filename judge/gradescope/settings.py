"""What an autograder zip remembers from its export."""

from msgspec import Struct

SETTINGS, COURSE = "autograder.json", "course"


class Settings(Struct, frozen=True, kw_only=True):
    format: int = 1
    seed: int
    """Fixed here, so that handing in again never draws other cases."""
    allow_unconfined: bool
    language: str
