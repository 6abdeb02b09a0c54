"""The website's work as a score sheet, and as zips that `grade` reads."""

import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import IO

from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from judge.batch.output_folder import page_names
from judge.notes import Note
from judge.policy import Assignment
from judge.results import add_points, decode
from judge.scores.sheet import LabColumn, LabScore, ResultBrief, Row, ScoreSheet
from judge.web.models import Kind, Member, Opening, Role, Submission
from judge.web.openings import by_assignment
from judge.web.rubrics import Rubric
from judge.web.staff.progress import participants
from judge.web.standings import Standing, standings
from judge.web.versions import lab_of, readable

_AT_ONCE = 50
"""Files or results in memory."""


class _Work(Struct, frozen=True):
    """A student's standing in one opening, and what that opening is out of."""

    standing: Standing
    opening: Opening
    max_score: float


class ClassWork:
    """Each student's work on each lab that they had: the latest opening that they took part in.

    That may be another section's, so that a student who moved has one grade in either's file.
    """

    def __init__(self, openings: Iterable[Opening], viewer: Member | None = None) -> None:
        self._chosen = chosen = sorted(openings, key=lambda each: (each.start, each.pk))
        labs = {each.lab: lab_of(each) for each in chosen}
        self._rubrics = {lab: Rubric(o).points for lab, o in {o.lab: o for o in chosen}.items()}
        self.labs = [
            replace(LabColumn.of(labs[id]), rubric=self._rubrics[id]) for id in sorted(labs)
        ]
        people = {each: participants(each, viewer) for each in chosen}
        assignments = {}
        for group in by_assignment(chosen):
            if whole := group[0].assignment:
                assignments[whole.name] = Assignment(
                    whole.name, whole.title, (*(o.lab for o in group),)
                )
                # Whoever took part in one of its labs has all of them in their total.
                either = {k: v for o in group for k, v in people[o].items()}
                people.update((each, either) for each in group)
        self._assignments = [*assignments.values()]
        everyone = {pk: member for some in people.values() for pk, member in some.items()}
        sections = ["", *(each.section for each in chosen)]
        others = Opening.objects.filter(
            course__in=[each.course_id for each in chosen], lab__in=labs
        )
        others = others.exclude(section__in=sections)
        found = {*chosen, *(readable(others) if all(each.section for each in chosen) else ())}
        self.openings = sorted(found, key=lambda each: (each.start, each.pk))
        work: dict[Member, dict[str, _Work]] = {}
        for opening in self.openings:
            most = add_points([lab_of(opening).max_score, opening.rubric_points])
            for pk, standing in standings(opening, people.get(opening, ())).items():
                if pk in people.get(opening, everyone if standing.took_part else ()):
                    own = work.setdefault(everyone[pk], {})
                    if standing.took_part or opening.lab not in own:
                        own[opening.lab] = _Work(standing, opening, most)
        self._work = dict(sorted(work.items(), key=lambda item: item[0].username))

    @property
    def students(self) -> list[Member]:
        """In the order of the sheet's rows."""
        return [*self._work]

    def opening_of(self, student: Member, lab: str) -> Opening:
        return self._work[student][lab].opening

    def score_sheet(self, with_notes: bool = True) -> ScoreSheet:
        """The final scores. The notes on them cost a reading of every result that counts."""
        counting = _read(self._counting(), "result") if with_notes else ()
        briefs = {each.pk: ResultBrief.of(decode(each.result)) for each in counting if each.result}
        rows = []
        for student, own in self._work.items():
            work = dict(sorted(own.items()))
            notes = [(lab, Note("still_grading")) for lab in work if work[lab].standing.pending]
            notes += [
                (lab, Note("other_section", {"section": each.opening.section}))
                for lab, each in work.items()
                if each.opening not in self._chosen
            ]
            notes += [
                (lab, Note("marked_earlier")) for lab in work if work[lab].standing.marked_earlier
            ]
            row = Row(
                student=student.username,
                name=student.name,
                aliases=tuple(student.aliases),
                system=student.system,
                scores={
                    lab: _score(each, briefs, self._rubrics[lab]) for lab, each in work.items()
                },
                notes=notes,
            )
            rows.append(row)
        return ScoreSheet(self.labs, rows, enrolled=True, declared=self._assignments)

    def pending(self) -> int:
        return sum(work.standing.pending for own in self._work.values() for work in own.values())

    def write_counting(self, file: IO[bytes]) -> None:
        """A folder for each student, with the file that counts, or that waits to be graded."""
        folders = self._folders()
        standings = (work.standing for own in self._work.values() for work in own.values())
        chosen = filter(None, (each.submission or each.latest for each in standings))
        _write_zip(file, {each.pk: folders[each.member_id] for each in chosen})

    def write_attempts(self, file: IO[bytes]) -> None:
        """A folder for each attempt, so that `grade` gives each a row."""
        folders, counts, places = self._folders(), Counter[int](), {}
        sent = Submission.objects.filter(
            opening__in=self.openings, kind=Kind.SCORED, member__role=Role.STUDENT
        )
        for pk, member in sent.order_by("received_at", "pk").values_list("pk", "member"):
            if member in folders:
                counts[member] += 1
                places[pk] = f"{folders[member]}.{counts[member]:03}"
        _write_zip(file, places)

    def _counting(self) -> list[int]:
        standings = (work.standing for own in self._work.values() for work in own.values())
        return [each.submission.pk for each in standings if each.submission]

    def _folders(self) -> dict[int, str]:
        """Each student's folder. With a dot first, it would be passed over or be the one above."""
        names = page_names(re.sub(r"^\.", "_", student.username) for student in self._work)
        return {s.pk: n.removesuffix(".html") for s, n in zip(self._work, names, strict=True)}


def _score(work: _Work, briefs: dict[int, ResultBrief], criteria: Collection[str]) -> LabScore:
    standing = work.standing
    brief = briefs.get(standing.submission.pk) if standing.submission else None
    brief = brief or ResultBrief("graded" if standing.latest else "missing")
    return LabScore(
        standing.adjusted, work.max_score, brief, marks=standing.marks, criteria=criteria
    )


def _read(pks: Sequence[int], *fields: str) -> Iterator[Submission]:
    for start in range(0, len(pks), _AT_ONCE):
        yield from Submission.objects.filter(pk__in=pks[start : start + _AT_ONCE]).only(*fields)


def _write_zip(file: IO[bytes], folders: dict[int, str]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for each in _read(list(folders), "file_name", "content", "received_at"):
            received = timezone.localtime(each.received_at).timetuple()[:6]
            for name, content in each.files.items():
                entry = zipfile.ZipInfo(f"{folders[each.pk]}/{name}", received)
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
