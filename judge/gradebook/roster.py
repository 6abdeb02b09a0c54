"""Who is in the class, from a class list or a course system's gradebook."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.gradebook.headers import IDS, KEYS, PARTICIPANT, System
from judge.gradebook.layout import Layout, find_layouts, is_student, name_columns, read_file
from judge.gradebook.normalise import LONGEST, id_key, name_keys, tidy, written_id
from judge.i18n import _
from judge.policy import Receipt
from judge.times import day_comes_first, read_time

# The best first: the school's own number, then what stays the same from one lab to the next.
_BEST_IDS = {
    "canvas": ("number", "username", "id"),
    "moodle": ("number", "username", "email", "identifier"),
}


class Person(Struct, frozen=True):
    id: str
    name: str = ""
    section: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()
    """All their other ids, the email address among them."""
    receipt: Receipt = Receipt()
    """A Moodle worksheet's time, which has no zone."""
    key: str = ""
    """The id by which the system's own download knows them."""
    given: tuple[str, ...] = ()
    """The aliases that the instructor wrote in, which settle any doubt."""
    unread_time: str = ""
    group: str = ""
    """Work that is handed in under this name is theirs too."""

    @property
    def label(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.name} ({self.id})"


class Roster(Struct, frozen=True):
    system: System
    people: list[Person]

    def names_by_id(self) -> dict[str, str]:
        return {id: each.name for each in self.people for id in (each.id, *each.aliases)}


def read_roster(path: Path) -> Roster:
    return parse_roster(read_file(path), str(path))


def parse_roster(data: bytes, name: str) -> Roster:
    layouts = find_layouts(data, name)
    people: dict[str, tuple[Person, int]] = {}
    sheets = [(layout, [*people_in(layout)]) for layout in layouts]
    members = [{id_key(person.id) for _row, person in listed} for _layout, listed in sheets]
    for (layout, listed), own in zip(sheets, members, strict=True):
        _require_ids(layout, listed)
        section = _section_of(layout.table.sheet, own, members)
        for row, person in listed:
            if is_preview(person, layout.header.system):
                continue
            person = replace(person, section=person.section or section)
            if earlier := people.get(id_key(person.id)):
                person = _listed_again(*earlier, person, layout.table.place(row))
            people[id_key(person.id)] = person, row
    if not people:
        raise no_students(name)
    return Roster(layouts[0].header.system, [each[0] for each in people.values()])


def _require_ids(layout: Layout, listed: Sequence[tuple[int, Person]]) -> None:
    """Refuse a row without an id among rows with one. Its name must not pass for an id."""
    without = [(row, person) for row, person in listed if not _ids(layout, row)]
    if 0 < len(without) < len(listed):
        row, person = without[0]
        message = _("{place}: `{name}` has no id. Add it, or delete the row.")
        raise UsageError(message.format(place=layout.table.place(row), name=person.name))


def _section_of(sheet: str, own: set[str], sheets: Sequence[set[str]]) -> str:
    """A sheet's name, if it lists one part of a workbook's class and not the whole of it."""
    is_part = any(other - own for other in sheets)
    return tidy(sheet) if is_part else ""


def no_students(file: str) -> UsageError:
    return UsageError(_("{file} lists no students. Export it again.").format(file=file))


def people_in(layout: Layout) -> Iterator[tuple[int, Person]]:
    """The people that a table lists, each after the index of their row."""
    day_first = day_comes_first(layout.cell(row, "submitted") for row in layout.body)
    spans = {role: name_columns(layout, role) for role in ("name", "first", "student")}
    section = "section" if "section" in layout.header.columns else "group"
    for row in layout.body:
        if not any(layout.table.rows[row]):
            continue
        ids, name = _ids(layout, row), _name(layout, row, spans)
        if not is_student(layout, row, ids, name):
            continue
        best = _BEST_IDS.get(layout.header.system, IDS)
        chosen = next((ids[role] for role in (*best, "student") if role in ids), name)
        given = tuple(filter(None, map(written_id, re.split("[,;]", layout.cell(row, "alias")))))
        others = dict.fromkeys(each for each in (*ids.values(), *given) if each != chosen)
        if max(map(len, (chosen, name, *others))) > LONGEST:
            message = _("{place}: an id or a name is longer than {limit} characters. Shorten it.")
            raise UsageError(message.format(place=layout.table.place(row), limit=LONGEST))
        written = layout.cell(row, "submitted").strip("-")
        time = read_time(written, day_first) if written else None
        person = Person(
            id=chosen,
            name=name,
            section=written_id(layout.cell(row, section))[:LONGEST],
            email=ids.get("email", ""),
            aliases=tuple(others),
            receipt=Receipt(time),
            key=ids.get(KEYS.get(layout.header.system, ""), ""),
            given=given,
            unread_time="" if time else written[:LONGEST],
            group=written_id(layout.cell(row, "team") or layout.cell(row, "group"))[:LONGEST],
        )
        yield row, person


def _ids(layout: Layout, row: int) -> dict[str, str]:
    columns, system = layout.header.columns, layout.header.system
    # `Student` heads the names in Canvas, and the ids in scores.csv.
    named = columns.keys() & {"name", "first"} or not columns.keys() & IDS
    roles = (*IDS, "student") if named else IDS
    ids = {role: written_id(layout.cell(row, role)) for role in roles if role in columns}
    if system == "brightspace":
        ids = {role: each.removeprefix("#") for role, each in ids.items()}
    if system == "moodle" and (found := PARTICIPANT.fullmatch(ids["identifier"])):
        ids["identifier"] = found[1]
    for each in ids.values():
        if re.fullmatch(r"\d([.,]\d+)?E\+\d\d", each, re.IGNORECASE):
            message = _(
                "{place}: a spreadsheet has rounded the id to {id}. "
                "Export the file again, and give it without saving it from the spreadsheet."
            )
            raise UsageError(message.format(place=layout.table.place(row), id=each))
    return {role: each for role, each in ids.items() if each.strip("-")}


def _name(layout: Layout, row: int, spans: dict[str, range]) -> str:
    cells = {
        role: tidy(" ".join(layout.table.cell(row, column) for column in span))
        for role, span in spans.items()
    }
    parts = tidy(f"{cells['first']} {layout.cell(row, 'last')}")
    student = cells["student"] if layout.header.columns.keys() & IDS else ""
    name = cells["name"] or parts or student
    # Canvas guards a name that begins with an equals sign, and scores.csv any formula.
    found = re.fullmatch(r"""="(.*)"|'([=+\-@].*)""", name)
    return (found[1] or found[2] or "") if found else name


def is_preview(person: Person, system: System) -> bool:
    """Whether this is the account with which an instructor views the course as a student."""
    if system == "blackboard":
        return person.key.endswith("_previewuser")
    unenrolled = person.id == person.key or re.fullmatch("[0-9a-f]{32,}", person.id)
    return system == "canvas" and "teststudent" in name_keys(person.name) and bool(unenrolled)


def _listed_again(first: Person, row: int, second: Person, place: str) -> Person:
    """Join the two rows of somebody in two sections. Two people with one id are a mistake."""
    names = name_keys(first.name), name_keys(second.name)
    if first.key != second.key or (all(names) and not names[0] & names[1]):
        message = _("{place}: the id {id} is also in row {row}, for somebody else. Correct one.")
        raise UsageError(message.format(place=place, id=second.id, row=row + 1))
    return replace(
        first,
        name=first.name or second.name,
        section=first.section or second.section,
        group=first.group or second.group,
        email=first.email or second.email,
        aliases=tuple(dict.fromkeys(first.aliases + second.aliases)),
        given=first.given + second.given,
    )
