"""Tell which system a download is from, and where in it the class lies."""

from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import ExitStack, suppress
from functools import partial
from typing import Literal

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.intake import limits
from judge.intake.files import Item, list_files
from judge.intake.students import has_code
from judge.intake.systems import Found, blackboard, brightspace, canvas, gradescope, levels, moodle
from judge.languages.model import Unusable
from judge.notes import Note

System = Literal["plain", "canvas", "moodle", "blackboard", "brightspace", "gradescope"]
_Reader = Callable[[Sequence[Item], Sequence[Lab]], Found | None]
_READERS: tuple[tuple[System, _Reader], ...] = (
    ("gradescope", gradescope.read),
    ("moodle", moodle.read),
    ("blackboard", blackboard.read),
    ("brightspace", brightspace.read),
)


def recognise(
    items: Sequence[Item], labs: Sequence[Lab], known: Mapping[str, str] | None = None
) -> tuple[System, Found] | None:
    # Canvas is last, as the others' names may hold its two numbers by chance.
    last: tuple[System, _Reader] = "canvas", partial(canvas.read, known=known or {})
    for inside, around in levels(items):
        for system, read in (*_READERS, last):
            if found := read(inside, labs):
                return system, (found[0], around + found[1])
    return None


def why_no_student(zip_: Item, beside: Set[str], labs: Sequence[Lab]) -> Note | None:
    """Why a zip among the students' is not one's. `beside` names the work that is not zipped."""
    from judge.intake.zips import StudentZips

    with ExitStack() as stack, suppress(Unusable, OSError):
        top = StudentZips(stack).open(zip_)
        if _is_a_class(top, beside, labs):
            return Note("whole_class")
        if beside and not has_code(top) and not list_files(top)[1]:
            return Note("stray")
    return None


def holds_the_class(zip_: Item, labs: Sequence[Lab]) -> bool:
    """Whether a zip that lies alone in a folder is more likely a class's than a student's."""
    from judge.intake.zips import StudentZips

    with ExitStack() as stack:
        try:
            top = StudentZips(stack).open(zip_)
        except Unusable as unusable:
            return unusable.problem.code in ("zip_crowded", "file_too_large")
        folders = max(sum(each.is_folder for each in inside) for inside, _around in levels(top))
        return folders > 2 or _is_a_class(top, set(), labs)


def _is_a_class(top: Sequence[Item], beside: Set[str], labs: Sequence[Lab]) -> bool:
    for inside, _around in levels(top):
        names = {each.name for each in inside}
        if len(names & beside) > 1 or limits.GRADESCOPE_RECORD in names:
            return True
    try:
        system, (students, _others) = recognise(top, labs) or ("plain", ([], []))
    except UsageError:
        return True
    # One student's `draft_1_2_final.py` is no Canvas download.
    return len(students) > (system == "canvas")
