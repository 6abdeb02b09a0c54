"""The sentence for each code that a result may hold. `{names}` come from the note's params."""

from judge.reports.sentences.faults import FAULTS, HOLES
from judge.reports.sentences.files import FILES
from judge.reports.sentences.matching import MATCHING
from judge.reports.sentences.policy import POLICY
from judge.reports.sentences.programs import ANSWERS, ERRORS, LIMITS, VERDICTS
from judge.reports.sentences.remarks import REMARKS

__all__ = ["SENTENCES", "VERDICTS"]

SENTENCES = ANSWERS | LIMITS | ERRORS | REMARKS | FILES | MATCHING | POLICY | FAULTS | HOLES
