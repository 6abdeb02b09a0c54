"""A suite's files and tests, as a lab holds them."""

import re
from pathlib import Path, PurePosixPath

from msgspec import Struct

from judge.notes import Note

LANGUAGES = ("python", "java")
"""Those that have a folder `suites`."""


class Suite(Struct, frozen=True):
    """Test code with all that it uses. Every name is a path from `folder`."""

    language: str
    folder: Path
    tests: tuple[str, ...]
    subjects: tuple[str, ...]
    """Where the tests look for the files that they test."""
    code: dict[str, str] = {}
    """The tests and their helpers, whose text never enters a process with the code under test."""
    data: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()

    def gives_answers(self, name: str) -> bool:
        """Whether a helper seems to be a solution, with which the tests compare a student's."""
        namesake = any(PurePosixPath(name).name == PurePosixPath(s).name for s in self.subjects)
        said = re.search(r"(?i:solution|correct|reference|oracle)|(?:^|/)(?:Ref[A-Z]|ref_)", name)
        return name not in self.tests and (namesake or bool(said))


class Test(Struct, frozen=True):
    """A test, as its framework found it."""

    id: str
    """The same for every submission, whatever the values of its parameters."""
    file: str = ""
    owner: str = ""
    function: str = ""
    defined_in: str = ""
    """The class that has its code, which is not `owner` if it is inherited."""
    label: str = ""
    """Its parameters."""
    title: str = ""
    number: str = ""
    points: float | None = None
    hidden: bool = False
    scored: bool = True
    """False for one that cannot fail, or that only feeds a leaderboard."""


class SuitePart(Struct, frozen=True):
    """Tests that share a process, in the order in which they run."""

    suite: Suite
    ids: tuple[str, ...]
    hidden: bool = False


class LabSuite(Struct, frozen=True):
    """A lab's suite. The part with the visible tests has no trace of the hidden ones."""

    whole: Suite
    parts: tuple[SuitePart, ...] = ()
    wanted: frozenset[str] = frozenset()
    """The names that the tests expect a submission to define."""
    shown_patterns: tuple[str, ...] = ()
    """Those of the bank's `tests` that are about a visible test."""
    fault: Note | None = None
    """Why the tests could not be listed."""
