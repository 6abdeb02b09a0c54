"""`submission_{number}/`, beside a record that says whose each is."""

from collections.abc import Sequence
from datetime import datetime, timezone

from judge.bank.model import Lab
from judge.intake.attempts import choose
from judge.intake.entry import Entry
from judge.intake.limits import GRADESCOPE_RECORD
from judge.intake.students import Student, unnamed
from judge.intake.systems import Found, prevail
from judge.policy import Receipt

_UNDATED = datetime.min.replace(tzinfo=timezone.utc)


def read(entries: Sequence[Entry], labs: Sequence[Lab]) -> Found | None:
    record = next((each for each in entries if each.name == GRADESCOPE_RECORD), None)
    if record is None or record.is_folder or record.problem:
        return None
    folders = [
        each for each in entries if each is not record and each.name.startswith("submission_")
    ]
    others = [each for each in entries if not each.name.startswith("submission_")]
    if not prevail(len(folders), others):
        return None
    from judge.intake.systems.gradescope_record import Submitter, read_record

    submissions = read_record(record)
    people: dict[str, tuple[Submitter, dict[datetime, list[Entry]]]] = {}
    for folder in folders:
        key = folder.name if folder.is_folder else folder.name.partition(".")[0]
        submitters, time = submissions.get(key, ([], None))
        # Each member of a group has the group's files. Work that is nobody's is still graded.
        for each in submitters or [Submitter()]:
            _first, attempts = people.setdefault(each.sid or each.email or key, (each, {}))
            attempts.setdefault(time or _UNDATED, []).append(unnamed(folder))
    students = []
    for id, (submitter, attempts) in people.items():
        chosen, time, notes = choose(attempts)
        aliases = (submitter.email,) if submitter.email not in ("", id) else ()
        receipt = Receipt(None if time is _UNDATED else time)
        students.append(
            Student.of(
                id, chosen, name=submitter.name, receipt=receipt, notes=notes, aliases=aliases
            )
        )
    return students, others
