"""The score sheet: each student's final score in each lab, for the command line and the website.

A final score is what `policy.adjust` makes of a raw one. The CSV, the workbook and a filled
gradebook are all made from this sheet, so they cannot disagree.
"""

from collections.abc import Collection, Iterable, Sequence
from sys import intern

from msgspec import Struct

from judge.bank.model import Lab
from judge.i18n import Text
from judge.notes import Note
from judge.policy import NO_MARKS, Adjusted, Assignment, Marks
from judge.results import Diagnosis, Result, Status, Ungraded, add_points


class LabColumn(Struct, frozen=True):
    """A lab, as far as the sheet and the class page need it."""

    id: str
    title: Text
    file: str
    max_score: float
    """The judge's."""
    case_titles: dict[str, Text] = {}
    rubric: dict[str, float] = {}
    """The points of each criterion that is marked by hand."""

    @classmethod
    def of(cls, lab: Lab) -> "LabColumn":
        rubric = {each.name: each.points for each in lab.rubric}
        return cls(lab.id, lab.title, lab.file, lab.max_score, lab.case_titles(), rubric)

    @property
    def out_of(self) -> float:
        """The highest final score."""
        return add_points([self.max_score, *self.rubric.values()])


class GradebookItem(Struct, frozen=True):
    """What takes one column of a gradebook: a lab, or an assignment of several."""

    id: str
    title: Text
    file: str
    labs: tuple[str, ...]
    max_score: float

    @classmethod
    def of(cls, lab: LabColumn) -> "GradebookItem":
        return cls(lab.id, lab.title, lab.file, (lab.id,), lab.out_of)


def assignment_items(
    assignments: Iterable[Assignment], labs: Iterable[LabColumn]
) -> list[GradebookItem]:
    """The assignments that have a total, as all of their labs are among these."""
    most = {lab.id: lab.out_of for lab in labs}
    return [
        GradebookItem(each.id, {"en": each.title}, "", each.labs, add_points(points))
        for each in assignments
        if len(points := [most[lab] for lab in each.labs if lab in most]) == len(each.labs)
    ]


class ResultBrief(Struct, frozen=True):
    """A result without its inputs and outputs, so that thousands fit in memory."""

    status: Status
    passed: tuple[str, ...] = ()
    """The names of the cases."""
    notes: Sequence[Note] = ()
    diagnosis: Diagnosis | None = None
    unrunnable: Note | None = None
    """Why some case could not be run at all."""
    trespass: Note | None = None
    """What the sandbox stopped."""
    group: int | None = None

    @classmethod
    def of(cls, result: Result) -> "ResultBrief":
        problems = [(case.verdict, case.problem) for case in result.cases if case.problem]
        return cls(
            result.status,
            tuple(intern(case.name) for case in result.cases if case.verdict == "accepted"),
            result.notes or (),
            result.diagnosis,
            next((problem for verdict, problem in problems if verdict == "compile_error"), None),
            next((note for _verdict, note in problems if note.type.topic == "trespass"), None),
            result.group,
        )


class LabScore(Struct, frozen=True):
    """One student's score in one lab."""

    adjusted: Adjusted
    max_score: float
    """The column's `out_of`, unless the student took another version of the lab on the website."""
    result: ResultBrief
    group: str = ""
    """The group whose work it is."""
    marks: Marks = NO_MARKS
    criteria: Collection[str] = ()

    @property
    def awaits_marks(self) -> bool:
        """Whether the final score still lacks points that are given by hand."""
        why = self.adjusted.why
        if self.result.status == "missing" or (why and why.code == "overridden"):
            return False
        return any(name not in self.marks.points for name in self.criteria)


class Row(Struct, frozen=True, kw_only=True):
    """One student's line of the sheet."""

    student: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    system: str = "plain"
    """The course system whose ids `student` and `aliases` are."""
    scores: dict[str, LabScore]
    """It lacks a lab that the website never opened to this student."""
    ungraded: Sequence[Ungraded] = ()
    notes: Sequence[tuple[str, Note]] = ()
    """For the instructor, each with its lab or an empty one."""
    page: str = ""
    """The name of their page in an output folder."""

    @property
    def total(self) -> float | None:
        """The sum of the final scores, or None while any lab has none."""
        return self.total_of(self.scores)

    def scores_in(self, labs: Iterable[str]) -> list[LabScore]:
        return [self.scores[lab] for lab in labs if lab in self.scores]

    def total_of(self, labs: Iterable[str]) -> float | None:
        finals = [each.adjusted.final for each in self.scores_in(labs)]
        return None if None in finals or not finals else add_points(filter(None, finals))

    def grade_of(self, labs: Collection[str]) -> float | None:
        """The total to export. Marks that are still to come are no zero, so it waits for them."""
        waits = any(each.awaits_marks for each in self.scores_in(labs))
        return None if waits else self.total_of(labs)


class ScoreSheet(Struct, frozen=True):
    """A column for each lab and a row for each student."""

    labs: list[LabColumn]
    rows: list[Row]
    enrolled: bool = False
    """Each row is a student's account. Otherwise one without work may be just a roster's name."""
    declared: Sequence[Assignment] = ()
    """The course's assignments, whether or not their labs are on this sheet."""

    @property
    def assignments(self) -> list[GradebookItem]:
        return assignment_items(self.declared, self.labs)

    @property
    def max_score(self) -> float:
        return add_points(lab.out_of for lab in self.labs)
