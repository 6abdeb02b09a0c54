"""The one path by which any submission is graded."""

import errno
import os
import shutil

from msgspec.structs import replace

from judge.bank.model import Lab, case_name
from judge.errors import JudgeFault
from judge.grading.diagnosis import Diagnoser
from judge.grading.examiner import Examiner, Paper
from judge.grading.feedback import Feedback
from judge.grading.marking import mark
from judge.grading.record import case_result
from judge.grading.scoring import Sitting, sit_paper
from judge.intake.submission import Submission
from judge.languages.model import Unusable
from judge.results import CaseResult, Note, Result, add_points
from judge.sandbox.model import MB
from judge.suffixes import LANGUAGE_NAMES


class Grader:
    """Grades one lab on one paper, for any number of students."""

    def __init__(self, examiner: Examiner, paper: Paper) -> None:
        self.lab = examiner.lab
        self._examiner = examiner
        self._paper = paper
        self._diagnoser = Diagnoser(examiner, paper)

    def grade(self, student: str, submission: Submission | None, practise: bool = False) -> Result:
        """`practise` tries a program with full marks on unscored inputs as well."""
        lab = self.lab
        result = Result(
            student=student, lab=lab.id, status="missing", score=0, max_score=lab.max_score
        )
        if submission is None:
            return result
        result = replace(
            result, file=submission.file, language=submission.language, notes=[*submission.notes]
        )
        if self._paper.fault:
            return failed(lab, result, self._paper.fault)
        try:
            return self._run(result, submission, practise)
        except JudgeFault as fault:
            return failed(lab, result, Note.of(fault))
        except Exception as error:  # Whatever it is, it must not end the class's run.
            detail = f"{type(error).__name__}: {error}"
            return failed(lab, result, Note("system", {"detail": detail}))

    def _run(self, result: Result, submission: Submission, practise: bool) -> Result:
        examiner, paper = self._examiner, self._paper
        try:
            if submission.language not in self.lab.languages:
                names = ", ".join(LANGUAGE_NAMES[each] for each in self.lab.languages)
                raise Unusable(Note("wrong_language", {"languages": names}))
            with examiner.build(submission.code) as program:
                sittings = sit_paper(examiner, program, paper)
                feedback = Feedback(examiner, program, sittings)
                feedback.gather(self._diagnoser, paper.seed if practise else None)
            result = replace(
                result,
                notes=[*result.notes, *program.notes, *feedback.notes],
                counterexample=feedback.counterexample,
                diagnosis=feedback.diagnosis,
            )
        except Unusable as unusable:
            if all(case.hidden for case in paper.cases):  # No case would say why.
                result = replace(
                    result, notes=[*result.notes, Note("unusable", unusable.problem.as_cause())]
                )
            sittings = [
                Sitting(case, (mark(examiner.hooks, case.questions[0], unusable.outcome),))
                for case in paper.cases
            ]
        cases = [case_result(sitting) for sitting in sittings]
        if any(case.verdict in ("runtime_error", "compile_error") for case in cases):
            self._rule_out_full_disk()
        score = add_points(case.points for case in cases)
        return replace(result, status="graded", score=score, cases=cases)

    def _rule_out_full_disk(self) -> None:
        """A program or compiler that could not write its files is not the student's fault."""
        folder = self._examiner.sandbox.folder
        if shutil.disk_usage(folder).free < self.lab.limits.scratch_mb * MB:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder.parent))


def failed(lab: Lab, result: Result, reason: Note) -> Result:
    """The judge's fault is never a zero."""
    cases = [
        CaseResult(
            name=case_name(title),
            verdict="judge_error",
            points=0,
            max_points=entry.points,
            hidden=entry.hidden,
        )
        for entry in lab.entries
        for title in entry.names
    ]
    notes = [*result.notes, reason]
    return replace(result, status="judge_error", score=None, notes=notes, cases=cases)
