"""A folder, a zip or a file for each student, named for them."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from judge.bank.model import Lab
from judge.intake.entry import Entry
from judge.intake.files import COPY_MARK
from judge.intake.students import Student, unnamed
from judge.intake.systems import Found


def read(entries: Sequence[Entry], labs: Sequence[Lab]) -> Found:
    names = "|".join(re.escape(name) for lab in labs for name in (lab.id, lab.file))
    # As in `6630001021_lab7 (1).py` and `lab7_6630001021.py`.
    lab_part = re.compile(
        rf"(?<=.)[-_ ](?:{names})(?:{COPY_MARK})?$|^(?:{names})[-_ ](?=\d)", re.IGNORECASE
    )
    people: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.may_be_work:
            id = entry.name if entry.is_folder else lab_part.sub("", PurePosixPath(entry.name).stem)
            people.setdefault(id, []).append(unnamed(entry))
    others = [entry for entry in entries if not entry.may_be_work]
    return [Student.of(id, own) for id, own in people.items()], others
