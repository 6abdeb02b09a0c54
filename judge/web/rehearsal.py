"""Find a fault in a lab's own code before it costs a room its scores."""

from django.conf import settings

from judge.errors import UsageError
from judge.grading.service import Grader
from judge.reports.wording import sentence
from judge.sandbox.base import open_sandbox
from judge.sandbox.support import obstacle
from judge.web.course import course

_THE_LABS_OWN = ("hook_failed", "reference_failed")
"""What this machine lacks, such as a compiler, the workers may have."""


def rehearse(lab: str, seed: int) -> None:
    """Draw the scoring inputs and have the reference answer them. A fault is a UsageError.

    It takes a while, so no transaction may be open.
    """
    found = course()
    (read,) = found.labs([lab])
    with open_sandbox(not obstacle(), (settings.SITE.data, *found.secrets)) as sandbox:
        fault = Grader(read, sandbox, seed).drawn.fault
    if fault and fault.code in _THE_LABS_OWN:
        raise UsageError(sentence(fault))
