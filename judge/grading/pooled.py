"""Set a handout's questions, whose answers were stored when it was made."""

from collections.abc import Sequence

from judge.bank.model import Input, Lab
from judge.course.pool import Pool
from judge.grading.examiner import Examiner
from judge.grading.marking import Question
from judge.languages.model import Outcome
from judge.sandbox.base import Sandbox


class PooledExaminer(Examiner):
    def __init__(self, lab: Lab, sandbox: Sandbox, pool: Pool) -> None:
        super().__init__(lab, sandbox)
        self.pool = pool

    def questions(self, inputs: Sequence[Input]) -> list[Question]:
        return [*map(self.question, inputs)]

    def question(self, given: Input, answered: Outcome | None = None) -> Question:
        return Question(given, self.pool.answer(given))
