"""Who a result is for, and what of it they may see."""

from enum import Enum, auto

from msgspec.structs import replace

from judge.notes import Note
from judge.results import CaseResult, Place, Result


class Audience(Enum):
    CLASS = auto()
    """Work that is graded once, after it was handed in. A student may see the drawn inputs."""
    OWN_CHECK = auto()
    """Someone who checks their own file, on a new draw each time."""
    RESUBMITTING = auto()
    """A student who can hand in again, and will meet the same draw.

    Its inputs could be hard-coded, so the drawn cases are sealed and feedback uses other draws.
    """
    EXAMPLES = auto()
    """A student who tries the examples, for no score."""


def for_student(result: Result, unseal: bool = False) -> Result:
    """The result without what only staff may see. `unseal` once no more can be handed in."""
    shown = without_hidden(unsealed(result) if unseal else result)
    notes = [note for note in shown.notes if note.type.for_students]
    return without_change(replace(shown, notes=notes))


def without_change(result: Result) -> Result:
    """The result with only the place of a cure, unless the bank gives students the change too."""

    def told(place: Place | None) -> Place | None:
        return replace(place, change=[]) if place and not place.change_shown else place

    return replace(result, place=told(result.place), partial_place=told(result.partial_place))


def unsealed(result: Result) -> Result:
    cases = [replace(c, hidden=False, sealed=False) if c.sealed else c for c in result.cases]
    return replace(result, cases=cases)


def without_hidden(result: Result) -> Result:
    """The result with only the name, verdict and points of a hidden case, and no note on it."""
    result = replace(result, behaviour=None)
    if not any(case.hidden for case in result.cases):
        return result
    notes = [
        Note("course_failed", {"file": note.params["file"]}) if note.has("quotes_input") else note
        for note in result.notes
    ]
    cases = [_outline(case) if case.hidden else case for case in result.cases]
    return replace(result, notes=notes, cases=cases)


def _outline(case: CaseResult) -> CaseResult:
    """Built anew, so that a field which is added later is hidden until it is named here."""
    return CaseResult(
        name=case.name,
        title=case.title,
        verdict=case.verdict,
        points=case.points,
        max_points=case.max_points,
        group=case.group,
        credit=case.credit,
        hidden=True,
        sealed=case.sealed,
        rule_broken=case.rule_broken,
    )
