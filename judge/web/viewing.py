"""A stored submission as a person may see it."""

from contextlib import suppress

from judge.audience import for_student
from judge.course.group_hints import with_hints
from judge.grading.recording import Recorder
from judge.intake.submission import Submission as Work
from judge.intake.submission import read_upload, read_uploads
from judge.languages.base import read_source
from judge.languages.model import Source, Unusable
from judge.results import Result, decode
from judge.web.course import group_hints_of
from judge.web.models import Member, Submission
from judge.web.openings import is_over
from judge.web.versions import lab_of


def stored_result(submission: Submission) -> Result | None:
    """The whole result, for staff. None until it has been graded."""
    if not submission.result:
        return None
    result = decode(submission.result)
    if result.behaviour and (hints := group_hints_of(submission.opening)) is not None:
        return with_hints(result, hints)
    return result if result.title else Recorder(lab_of(submission.opening)).upgraded(result)


def ungraded_result(submission: Submission) -> Result:
    """One that says nothing, with which the code is listed plainly."""
    language = submission.language
    return Result(student="", lab="", language=language, status="graded", score=None, max_score=0)


def result_for(viewer: Member, submission: Submission) -> Result | None:
    """The result without hidden cases, for a student. The draw is shown once the lab is over."""
    result = stored_result(submission)
    if result is None or viewer.is_staff:
        return result
    return for_student(result, unseal=is_over(submission.opening))


def code_of(submission: Submission) -> Work:
    """What is graded: the main file, with those that it uses."""
    (name, content), *others = (files := submission.files).items()
    whole = read_uploads(files, lab_of(submission.opening), name) if others else None
    return whole or read_upload(name, content, submission.language)


def sources_of(submission: Submission) -> list[Source]:
    """The files that can be read as text, such as a notebook's cells, with the main one first."""
    found = []
    for name, content in submission.files.items():
        with suppress(Unusable):
            found.append(read_source(name, content))
    return found
