"""One worker's share of `grade`: from a student's files to their page and their results."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from judge import results
from judge.course.model import Lab
from judge.grading.examiner import Examiner, Paper
from judge.grading.grader import Grader, failed
from judge.i18n import speaking
from judge.intake.students import Student
from judge.intake.submission import read_student
from judge.languages.model import Code
from judge.reports.explanation import Explainer
from judge.reports.folder import STUDENTS
from judge.reports.overview import Row, mark_of
from judge.reports.pages import Section, StudentPages
from judge.reports.pictures import illustrate
from judge.results import Note, Run
from judge.sandbox.base import open_sandbox

Graded = tuple[Row, list[bytes]]


class ClassWork(Struct, frozen=True):
    labs: list[Lab]
    other_labs: list[Lab]
    papers: list[Paper]
    run: Run
    secrets: tuple[Path, ...]
    staging: Path
    language: str

    @contextmanager
    def open(self) -> Iterator[Callable[[tuple[Student, str]], Graded]]:
        with speaking(self.language), open_sandbox(self.run.sandbox, self.secrets) as sandbox:
            graders = [
                Grader(Examiner(lab, sandbox), paper)
                for lab, paper in zip(self.labs, self.papers, strict=True)
            ]
            yield _Worker(self, graders).grade


class _Worker:
    def __init__(self, work: ClassWork, graders: list[Grader]) -> None:
        self._work = work
        self._labs = [(grader, Explainer(grader.lab)) for grader in graders]
        self._pages = StudentPages(work.labs, work.run)

    def grade(self, item: tuple[Student, str]) -> Graded:
        student, page = item
        work, unreadable = self._work, None
        try:
            submissions, ungraded = read_student(student, work.labs, work.other_labs)
        except OSError as error:
            submissions, ungraded, unreadable = {}, [], Note("system", {"detail": str(error)})
        sections = []
        for grader, explainer in self._labs:
            submission = submissions.get(grader.lab.id)
            result = grader.grade(student.id, submission)
            if unreadable:
                result = failed(grader.lab, result, unreadable)
            code = submission and submission.code
            source = code.main if isinstance(code, Code) else None
            sections.append(Section(explainer, *illustrate(explainer, result), source))
        marks = {section.result.lab: mark_of(section.result) for section in sections}
        row = Row(student.id, page, marks, ungraded)
        html = self._pages.render(row, sections)
        (work.staging / STUDENTS / page).write_bytes(html.encode(errors="replace"))
        return row, [results.encode(section.result) for section in sections]
