"""A stored submission as a person may see it."""

from judge.audience import for_student
from judge.grading.recording import Recorder
from judge.intake.submission import read_upload
from judge.languages.model import Code, Source
from judge.results import Result, decode
from judge.web.models import Member, Submission
from judge.web.openings import is_over
from judge.web.versions import lab_of


def stored_result(submission: Submission) -> Result | None:
    """The whole result, for staff. None until it has been graded."""
    if not submission.result:
        return None
    result = decode(submission.result)
    return result if result.title else Recorder(lab_of(submission.opening)).upgraded(result)


def result_for(viewer: Member, submission: Submission) -> Result | None:
    """The result without hidden cases, for a student. The draw is shown once the lab is over."""
    result = stored_result(submission)
    if result is None or viewer.is_staff:
        return result
    return for_student(result, unseal=is_over(submission.opening))


def source_of(submission: Submission) -> Source | None:
    """The code as it was graded, such as a notebook's cells; None if it cannot be read as code."""
    code = read_upload(submission.file_name, bytes(submission.content), submission.language).code
    return code.main if isinstance(code, Code) else None
