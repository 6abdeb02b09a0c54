"""A lab's rubric on the website, and the points that it makes of a mark."""

from typing import Any

from django.utils import timezone

from judge.bank import model as bank
from judge.policy import NO_MARKS, Marks
from judge.results import add_points
from judge.web.models import Course, Criterion, Deduction, Mark, Opening


class Rubric:
    """The criteria of an opening's lab, as they are now."""

    def __init__(self, opening: Opening) -> None:
        found = _criteria(opening.course_id, opening.lab) if opening.rubric_points else ()
        self.criteria: dict[Criterion, list[Deduction]] = {
            each: [*each.deductions.all()] for each in found
        }
        self.points = {each.name: add_points([each.points]) for each in self.criteria}

    def marks(self, mark: Mark | None) -> Marks:
        """Each criterion's points less its deductions. One added since is still to be marked."""
        if mark is None or not mark.revision:
            return NO_MARKS
        given = {}
        for criterion, deductions in self.criteria.items():
            if (other := mark.other.get(str(criterion.pk))) is not None:
                taken = other + sum(each.points for each in deductions if each.pk in mark.ticked)
                given[criterion.name] = add_points([max(0, criterion.points - taken)])
        return Marks(given, mark.remark)

    def lines(self) -> dict[str, float]:
        """All that decides points, in a form that the history can keep."""
        return self.points | {
            f"{criterion.name}: {each.text}": -each.points
            for criterion, deductions in self.criteria.items()
            for each in deductions
        }


def marks_in(opening: Opening, /, **whose: Any) -> dict[int, Mark]:
    """By member id, each with the submission that was read, but not its file or result."""
    found = Mark.objects.filter(**whose | {"opening": opening.pk})
    found = found.select_related("submission", "marker", "claimed_by")
    return {m.member_id: m for m in found.defer("submission__content", "submission__result")}


def start_rubric(opening: Opening, lab: bank.Lab) -> None:
    """Give a new opening the rubric of the lab's other openings, else last term's or the bank's."""
    course = opening.course
    if not course.openings.filter(lab=lab.id).exclude(pk=opening.pk).exists():
        earlier = [
            bank.Criterion(c.name, c.points, {d.text: d.points for d in c.deductions.all()})
            for c in (_criteria(course.previous_id, lab.id) if course.previous_id else ())
        ]
        replace_rubric(course, lab.id, (*earlier,) or lab.rubric)
    opening.rubric_points = _total(course, lab.id)
    opening.save(update_fields=["rubric_points"])


def replace_rubric(course: Course, lab: str, criteria: tuple[bank.Criterion, ...]) -> None:
    course.criteria.filter(lab=lab).delete()
    for each in criteria:
        made = course.criteria.create(lab=lab, name=each.name, points=each.points)
        Deduction.objects.bulk_create(
            Deduction(criterion=made, text=text, points=points)
            for text, points in each.deductions.items()
        )


def rubric_changed(course: Course, lab: str) -> None:
    """Bring the lab's openings and marks up to date with its criteria."""
    # A restored database may give a removed row's id to a new one.
    criteria = _criteria(course.pk, lab)
    keys = {str(each.pk) for each in criteria}
    ids = {each.pk for criterion in criteria for each in criterion.deductions.all()}
    for mark in Mark.objects.filter(opening__course=course, opening__lab=lab):
        if not (ids >= {*mark.ticked} and keys >= {*mark.other}):
            mark.ticked = [each for each in mark.ticked if each in ids]
            mark.other = {key: off for key, off in mark.other.items() if key in keys}
            mark.save(update_fields=["ticked", "other"])
    changed = {"rubric_points": _total(course, lab), "marks_changed_at": timezone.now()}
    course.openings.filter(lab=lab).update(**changed)


def _total(course: Course, lab: str) -> float:
    return add_points(course.criteria.filter(lab=lab).values_list("points", flat=True))


def _criteria(course: int, lab: str) -> list[Criterion]:
    return [*Criterion.objects.filter(course=course, lab=lab).prefetch_related("deductions")]
