"""Give each student the marks that the policy's spreadsheet has for them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from judge.batch.ledger import LabWork, StoredPerson
from judge.errors import UsageError
from judge.i18n import _
from judge.policy import NO_MARKS, LabPolicy, Marks, MarksFile


def class_marks(
    lab: str,
    rubric: Mapping[str, float],
    policy: LabPolicy,
    people: Sequence[StoredPerson],
    output: Path,
) -> tuple[dict[str, Marks], list[str]]:
    """By student, their marks in a lab; and what the instructor should check."""
    if not (source := policy.marks_file):
        return {}, []
    place = policy.places["marks", ""]
    if not rubric:
        message = _("{place}: `{lab}` has no `rubric` in its bank. Add one, as in `{example}`.")
        raise UsageError(message.format(place=place, lab=lab, example="rubric: {Style: 3}"))
    for name in (name for name in source.columns if name not in rubric):
        message = _("{place}: the rubric of `{lab}` has no `{name}`. It has: {names}.")
        raise UsageError(message.format(place=place, lab=lab, name=name, names=", ".join(rubric)))
    if source.path.resolve().is_relative_to(output.resolve()):
        message = _("{place}: the next run could replace {file}. Keep it outside {folder}.")
        raise UsageError(message.format(place=place, file=source.path, folder=output))
    if source.path.exists():
        return _matched(lab, rubric, source, people)
    kept = {person.id: person.work_in(lab).marks.within(rubric) for person in people}
    message = _("{place}: {file} is not there, so the marks are as they were.")
    return kept, [message.format(place=place, file=source.path)]


def marked_submission(work: LabWork, marks: Marks) -> str:
    """The digest of the submission that these marks were given to, as far as that is known."""
    if marks == NO_MARKS or work.fingerprint is None:
        return ""
    return (work.marked if marks == work.marks else "") or work.fingerprint.submission


def _matched(
    lab: str, rubric: Mapping[str, float], source: MarksFile, people: Sequence[StoredPerson]
) -> tuple[dict[str, Marks], list[str]]:
    from judge.gradebook.lookup import Evidence, Identity, RosterIndex
    from judge.gradebook.roster import Person
    from judge.scores.marks_file import read_marks

    rows = [*read_marks(source, lab, rubric)]
    students = [Person(each.id, each.name, aliases=each.aliases) for each in people]
    named = [Identity((r.person.id, *r.person.aliases), r.person.name, "plain") for r in rows]
    marks: dict[str, Marks] = {}
    remarks = []
    for row, found in zip(rows, RosterIndex("plain", students).find_all(named), strict=True):
        meant = [students[each] for each in found.people]
        words = {"place": row.place, "id": row.person.label}
        words["people"] = ", ".join(each.label for each in meant[:5])
        if not meant:
            remarks.append(
                _("{place}: no student has the id `{id}`, so this did nothing.").format(**words)
            )
        elif meant[1:]:
            message = _("{place}: `{id}` could be any of {people}. Write one of those ids.")
            raise UsageError(message.format(**words))
        elif marks.get(meant[0].id, NO_MARKS) not in (NO_MARKS, row.marks):
            message = _("{place}: {id} is already named above. Remove one of the two.")
            raise UsageError(message.format(**words))
        else:
            marks[meant[0].id] = row.marks
            if found.evidence == Evidence.NAME and row.person.id != row.person.name:
                message = _("{place}: {id} was taken for {people} by name alone. Check it.")
                remarks.append(message.format(**words))
    return marks, remarks
