"""The record as the files that `grade` and `export` write, and as zips that `grade` reads."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.gradebook.filling import Score
from judge.policy import Adjusted
from judge.reports.folder import page_names
from judge.reports.overview import Mark, Row, mark_of
from judge.results import Note, Status
from judge.web.models import Kind, Opening, Role, Submission, User
from judge.web.staff.progress import participants
from judge.web.standings import Standing, standings
from judge.web.versions import lab_of
from judge.web.viewing import stored_result

_AT_ONCE = 50
"""Files or results in memory."""
_NOTHING = Standing(None, Adjusted(0, 0), 0, 0, None)


class Work(Struct, frozen=True):
    standing: Standing
    max_score: float


class Sheet:
    """Each student's work on each lab: of its openings, the latest that they took part in."""

    def __init__(self, openings: Iterable[Opening]) -> None:
        self.openings = sorted(openings, key=lambda each: (each.start, each.pk))
        labs = {each.lab: lab_of(each) for each in self.openings}
        self.labs = [labs[id] for id in sorted(labs)]
        work: dict[User, dict[str, Work]] = {}
        for opening in self.openings:
            found, people = standings(opening), participants(opening)
            most = lab_of(opening).max_score
            for pk in found.keys() & people.keys():
                own = work.setdefault(people[pk], {})
                if found[pk].latest or found[pk].adjusted.why or opening.lab not in own:
                    own[opening.lab] = Work(found[pk], most)
        self._work = dict(sorted(work.items(), key=lambda item: item[0].username))

    def rows(self) -> list[Row]:
        results = ((each.pk, stored_result(each)) for each in _read(self._counting(), "result"))
        marks = {pk: mark_of(result) for pk, result in results if result}
        rows = []
        for student in self._work:
            own = {lab.id: self._of(student, lab).standing for lab in self.labs}
            row = Row(student.username, "", {id: _mark(own[id], marks) for id in own}, [])
            adjusted = {id: standing.adjusted for id, standing in own.items()}
            notes = [(id, Note("still_grading")) for id in own if own[id].pending]
            rows.append(replace(row, name=student.name, adjusted=adjusted, notes=notes))
        return rows

    def scores(self, lab: Lab) -> list[Score]:
        scores = []
        for student in self._work:
            work = self._of(student, lab)
            known_as = student.username, student.name, tuple(student.aliases), student.system
            scores.append(Score(*known_as, work.standing.adjusted.final, work.max_score))
        return scores

    def pending(self) -> int:
        return sum(work.standing.pending for own in self._work.values() for work in own.values())

    def write_counting(self, file: IO[bytes]) -> None:
        """A folder for each student, with the file that counts, or that waits to be graded."""
        folders = self._folders()
        standings = (work.standing for own in self._work.values() for work in own.values())
        chosen = filter(None, (each.submission or each.latest for each in standings))
        _write_zip(file, {each.pk: folders[each.user_id] for each in chosen})

    def write_attempts(self, file: IO[bytes]) -> None:
        """A folder for each attempt, so that `grade` gives each a row."""
        folders, counts, places = self._folders(), Counter[int](), {}
        sent = Submission.objects.filter(
            opening__in=self.openings, kind=Kind.SCORED, user__role=Role.STUDENT
        )
        for pk, user in sent.order_by("received_at", "pk").values_list("pk", "user"):
            if user in folders:
                counts[user] += 1
                places[pk] = f"{folders[user]}.{counts[user]:03}"
        _write_zip(file, places)

    def _of(self, student: User, lab: Lab) -> Work:
        return self._work[student].get(lab.id) or Work(_NOTHING, lab.max_score)

    def _counting(self) -> list[int]:
        standings = (work.standing for own in self._work.values() for work in own.values())
        return [each.submission.pk for each in standings if each.submission]

    def _folders(self) -> dict[int, str]:
        """A folder that begins with a dot would be passed over, or be the one above."""
        names = page_names(re.sub(r"^\.", "_", student.username) for student in self._work)
        return {s.pk: n.removesuffix(".html") for s, n in zip(self._work, names, strict=True)}


def _mark(standing: Standing, marks: dict[int, Mark]) -> Mark:
    if standing.submission:
        return marks[standing.submission.pk]
    status: Status = "graded" if standing.latest else "missing"
    return Mark(status, standing.adjusted.raw, (), [], None, None, None)


def _read(pks: Sequence[int], *fields: str) -> Iterator[Submission]:
    for start in range(0, len(pks), _AT_ONCE):
        yield from Submission.objects.filter(pk__in=pks[start : start + _AT_ONCE]).only(*fields)


def _write_zip(file: IO[bytes], folders: dict[int, str]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for each in _read(list(folders), "file_name", "content", "received_at"):
            received = timezone.localtime(each.received_at).timetuple()[:6]
            entry = zipfile.ZipInfo(f"{folders[each.pk]}/{each.file_name}", received)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, bytes(each.content), zipfile.ZIP_DEFLATED)
