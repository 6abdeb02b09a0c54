"""Tell which system a download is from, and where in it the class lies."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import ExitStack, suppress
from typing import Literal

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.intake import limits
from judge.intake.attempts import has_code
from judge.intake.entry import Entry
from judge.intake.files import list_files
from judge.intake.systems import Found, blackboard, brightspace, canvas, gradescope, moodle
from judge.languages.model import Unusable
from judge.results import Note

System = Literal["plain", "canvas", "moodle", "blackboard", "brightspace", "gradescope"]
_MOST_WRAPPERS = 4
_Reader = Callable[[Sequence[Entry], Sequence[Lab]], Found | None]
# Canvas is last, as the others' names may hold its two numbers by chance.
_READERS: tuple[tuple[System, _Reader], ...] = (
    ("gradescope", gradescope.read),
    ("moodle", moodle.read),
    ("blackboard", blackboard.read),
    ("brightspace", brightspace.read),
    ("canvas", canvas.read),
)


def recognise(entries: Sequence[Entry], labs: Sequence[Lab]) -> tuple[System, Found] | None:
    for inside, around in levels(entries):
        for system, read in _READERS:
            if found := read(inside, labs):
                return system, (found[0], around + found[1])
    return None


def levels(entries: Sequence[Entry]) -> Iterator[tuple[Sequence[Entry], list[Entry]]]:
    """The top, then each folder that wraps the rest, with the files that lie around it."""
    around: list[Entry] = []
    yield entries, around
    for _wrapper in range(_MOST_WRAPPERS):
        # The zip that it was unpacked from often still lies beside it.
        match [each for each in entries if each.may_be_work and not each.is_zip]:
            case [only] if only.is_folder and not only.problem:
                around = around + [each for each in entries if each is not only]
                if sum(each.is_zip for each in around) > 1:
                    return
                try:
                    entries = only.children()
                except OSError:
                    return
                yield entries, around
            case _:
                return


def why_no_student(zip_: Entry, beside: Set[str], labs: Sequence[Lab]) -> Note | None:
    """For a zip that lies where a student's would. `beside` names the work that is not zipped."""
    from judge.intake.own_zips import OwnZips

    with ExitStack() as stack, suppress(Unusable, OSError):
        top = OwnZips(stack).open(zip_)
        if _is_a_class(top, beside, labs):
            return Note("whole_class")
        if beside and not has_code(top) and not list_files(top)[1]:
            return Note("stray")
    return None


def holds_the_class(zip_: Entry, labs: Sequence[Lab]) -> bool:
    """For a zip that lies alone in a folder, and is more likely a class's than a student's."""
    from judge.intake.own_zips import OwnZips

    with ExitStack() as stack:
        try:
            top = OwnZips(stack).open(zip_)
        except Unusable as unusable:
            return unusable.problem.code in ("zip_crowded", "file_too_large")
        folders = max(sum(each.is_folder for each in inside) for inside, _around in levels(top))
        return folders > 2 or _is_a_class(top, set(), labs)


def _is_a_class(top: Sequence[Entry], beside: Set[str], labs: Sequence[Lab]) -> bool:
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
