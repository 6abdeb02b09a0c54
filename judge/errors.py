"""The two ways a run goes wrong that are not a student's doing."""

from typing import Any


class UsageError(Exception):
    """A wrong call or unusable input. The message names the file, the place and the cure."""


class JudgeFault(Exception):
    """The judge or the course's own code failed. It never becomes a zero.

    `code` and `params` become a note, which `reports.wording` puts into words.
    """

    def __init__(self, code: str, params: dict[str, Any]) -> None:
        super().__init__(code, params)
        self.code = code
        self.params = params
