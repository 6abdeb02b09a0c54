"""The ledger: the class as the last finished run left it.

It is stored, so a field may be added, with a default, but none may change its name on disk.
"""

from collections.abc import Collection

from msgspec import Struct, field

from judge.i18n import Text
from judge.intake.students import GroupWork
from judge.notes import Note
from judge.policy import NO_MARKS, Adjusted, Assignment, Marks, Receipt
from judge.results import Ungraded
from judge.sandbox.model import SandboxName

FORMAT = 1
BEFORE_LEDGER = ""
"""The source of what was graded before there was a ledger."""


class Fingerprint(Struct, frozen=True, kw_only=True):
    """Digests of all that a result depends on. They are empty for one from BEFORE_LEDGER."""

    submission: str = ""
    bank: str = ""
    reference: str = ""
    judge: str = ""
    compiler: str = ""
    seed: int
    sandbox: bool
    wasm: bool = False

    @property
    def sandbox_name(self) -> SandboxName | None:
        return ("wasm" if self.wasm else "landlock") if self.sandbox else None


class LabWork(Struct, frozen=True, kw_only=True):
    """What one student handed in for one lab, and what it scored."""

    source: str | None = None
    """The download that it came from, as a path from the output folder."""
    fingerprint: Fingerprint | None = field(default=None, name="basis")
    """None if nothing was handed in."""
    record: str = ""
    """The file that holds the result and the code."""
    score: Adjusted = Adjusted(0, 0)
    receipt: Receipt = Receipt()
    untimed: bool = False
    """A late penalty is in force, and the receipt says nothing."""
    system: str = "plain"
    folder: str = ""
    """The student's folder in a Moodle download. Each assignment has its own."""
    group: GroupWork | None = None
    override_basis: float | None = None
    """What the lab was out of when an override gave it a bare score."""
    marks: Marks = NO_MARKS
    marked: str = ""
    """The digest of the submission that they had when those marks were first read."""


NO_WORK = LabWork()


class StoredPerson(Struct, frozen=True, kw_only=True):
    """A student as the ledger knows them, over all downloads and rosters."""

    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    download_ids: tuple[tuple[str, str], ...] = field(default=(), name="handles")
    """Each course system that they came from, the latest last, with their id in its download."""
    on_roster: bool = field(default=False, name="listed")
    notes: tuple[Note, ...] = ()
    work: dict[str, LabWork] = field(default_factory=dict, name="filings")
    """By lab."""
    ungraded: dict[str, list[Ungraded]] = {}
    """By source."""
    page_digest: str = field(default="", name="stamp")
    """Of their page together with all that went into it."""

    def work_in(self, lab: str) -> LabWork:
        return self.work.get(lab, NO_WORK)

    def takes_part(self, labs: Collection[str]) -> bool:
        """Whether a download or its roster named them for any of these labs."""
        return any(lab in labs and work.source is not None for lab, work in self.work.items())


class LabState(Struct, frozen=True, kw_only=True):
    """A lab as it was last graded."""

    seed: int
    max_score: float
    title: Text = {}
    file: str = ""
    rubric: dict[str, float] = {}
    shown: bool = True
    """False while the course has no such lab. Its results wait in case it comes back."""


class ScoreChange(Struct, frozen=True):
    """A final score that is not what the run before gave."""

    student: str
    lab: str
    before: float | None
    after: float | None
    causes: tuple[str, ...]


class Ledger(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    seed: int
    """The last that was given or drawn, which a new lab gets."""
    course: str | None = None
    fresh_starts: int = field(default=0, name="era")
    """How often --fresh was given. After each, no earlier record is of use."""
    labs: dict[str, LabState] = {}
    people: list[StoredPerson] = []
    strays: dict[str, list[Ungraded]] = {}
    """By source, the files that are nobody's."""
    patterns: dict[str, str] = {}
    """By source, the --pattern with which it was read."""
    policies: list[str] = []
    """The policy files, the latest first, as paths from the output folder."""
    assignments: list[Assignment] = []
    score_changes: list[ScoreChange] = field(default_factory=list, name="moves")

    def shown_lab_ids(self) -> list[str]:
        return [name for name, lab in self.labs.items() if lab.shown]
