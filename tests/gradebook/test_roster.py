"""Reading class lists and gradebooks as people save them."""

import csv
import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from judge.errors import UsageError
from judge.gradebook.roster import parse_roster, read_roster
from tests.downloads import zip_bytes
from tests.gradebook.books import SYSTEMS, book, bytes_of, cells, saved, workbook


def read(data):
    return parse_roster(data.encode() if isinstance(data, str) else data, "class.csv")


def listed(data):
    return [(each.id, each.name) for each in read(data).people]


@pytest.mark.parametrize(
    ("system", "ann"),
    [
        ("canvas", ("0066001", "Example, Ann", "Section 1", "", ("101", "ann"))),
        ("moodle", ("ann@example.edu", "Ann Example", "", "ann@example.edu", ("101",))),
        ("blackboard", ("0066001", "Ann Example", "", "", ("ann",))),
        ("brightspace", ("0066001", "Ann Example", "", "", ("ann",))),
        ("plain", ("0066001", "Ann Example", "1", "ann@example.edu", ("ann@example.edu",))),
    ],
)
def test_each_systems_export(system, ann):
    roster = read(book(system))
    first = roster.people[0]
    assert (roster.system, len(roster.people)) == (system, 3)
    assert (first.id, first.name, first.section, first.email, first.aliases) == ann


def each_cell(change):
    return lambda rows: saved([[change(cell) for cell in row] for row in rows]).encode()


SAVINGS = {
    "semicolons": lambda rows: saved(rows, ";").encode(),
    "sep line": lambda rows: ("sep=;\r\n" + saved(rows, ";")).encode(),
    "bars": lambda rows: saved(rows, "|").encode(),
    "utf-16 tabs": lambda rows: saved(rows, "\t", quoting=csv.QUOTE_ALL).encode("utf-16"),
    "utf-16 big-endian": lambda rows: ("\ufeff" + saved(rows)).encode("utf-16-be"),
    "marked utf-8": lambda rows: saved(rows).encode("utf-8-sig"),
    "thai windows": lambda rows: saved(rows).encode("cp874"),
    "old mac": lambda rows: saved(rows).replace("\r\n", "\r").encode(),
    "title": lambda rows: saved(
        [["Programming 1"], ["Section", "1"], ["Name", "Dr X"], [], *rows]
    ).encode(),
    "empty rows": lambda rows: saved([rows[0], [], [""] * 6, *rows[1:], ["  "], []]).encode(),
    "header again": lambda rows: saved([*rows[:-1], rows[0], rows[-1]]).encode(),
    "footer": lambda rows: saved(
        [*rows, [], ["Total", ""], ["Printed on 5 October"], ["```"]]
    ).encode(),
    "upper case": lambda rows: saved([[cell.upper() for cell in rows[0]], *rows[1:]]).encode(),
    "columns reversed": lambda rows: saved([row[::-1] for row in rows]).encode(),
    "spaces": each_cell(lambda cell: f" {cell}\xa0"),
    "xlsx": workbook,
    "xlsx after a cover sheet": lambda rows: workbook([["Programming 1"]], [["Grades"], [], *rows]),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_another_way_of_saving_gives_the_same_class(system, saving):
    assert read(SAVINGS[saving](cells(book(system)))) == read(book(system))


@pytest.mark.parametrize(
    "text",
    [
        "ลำดับ,รหัสนิสิต,ชื่อ-นามสกุล\n1,00123,Ann Example",
        "เลขที่,รหัสประจำตัวนักศึกษา,คำนำหน้า,ชื่อ,นามสกุล\n1,๐๐๑๒๓,นางสาว,Ann,Example\n,รวม 1 คน",
        "รหัส (ID),ชื่อ - สกุล (Name)\n00123,Ann Example",
        "No.,student_id,Surname,Given name\n1,00123,Example,Ann",
        "student,name,fifteen,total,max,notes\n00123,Ann Example,1,1,10,",
        "Name,SID,Email,Role\nAnn Example,00123,ann@example.edu,Student",
        'id,name\n"=""00123""",Ann Example',
        "id,name\n'00123,Ann Example",
        "id,name\n00123.0,Ann Example",
        "id,name,Lab 7\nMax,,10\n00123,Ann Example",
        "00123,Ann Example",
        "1,00123,Ann,Example",
    ],
)
def test_a_class_list(text):
    assert listed(text) == [("00123", "Ann Example")]


def test_one_column_is_enough():
    assert listed("6630001021\n6630001022\n") == [("6630001021", ""), ("6630001022", "")]
    assert listed("Name\nAnn Example\nMax\n") == [("Ann Example", "Ann Example"), ("Max", "Max")]
    assert listed("Username\nmean\nAB 1234\n") == [("mean", ""), ("AB 1234", "")]
    assert listed("Email\nann@example.edu\n") == [("ann@example.edu", "")]


def test_a_name_does_not_pass_for_a_missing_id():
    with pytest.raises(UsageError, match="row 3: `Bob Sample` has no id"):
        read("id,name\n1,Max\n,Bob Sample")


@pytest.mark.parametrize(
    "header",
    [
        [["รหัส", "ชื่อ-นามสกุล", "", "", "", "Sec"]],
        [["รหัส", "ชื่อ", "", "นามสกุล", "", "Sec"]],
        [["รหัส", "ชื่อ-นามสกุล", "", "", "", "Sec"], ["", "คำนำหน้า", "ชื่อ", "นามสกุล"]],
    ],
    ids=range(3),
)
def test_a_merged_header_covers_the_whole_name(header):
    rows = [["1", "นาย", "สมชาย", "สมมติ", "ปกติ", "1"], ["2", "นางสาว", "แอน", "ตัวอย่าง", "ปกติ", "1"]]
    made = Workbook()
    for row in header + rows:
        made.active.append(row)
    made.active.merge_cells("B1:C1" if header[0][3] else "B1:D1")
    for data in (bytes_of(made), saved(header + rows)):
        assert listed(data) == [("1", "นาย สมชาย สมมติ"), ("2", "นางสาว แอน ตัวอย่าง")]


def test_a_remark_without_a_header_is_no_part_of_the_name():
    assert listed("id,name,\n1,Ann Example,repeating") == [("1", "Ann Example")]


@pytest.mark.parametrize(
    ("sheets", "sections"),
    [
        ({"Sec 1": "12", "Sec 2": "3"}, ["Sec 1", "Sec 1", "Sec 2"]),
        ({"All": "123", "A": "12", "B": "3"}, ["A", "A", "B"]),
        ({"Lab 1": "12", "Lab 2": "12"}, ["", ""]),
        ({"Class": "12"}, ["", ""]),
    ],
)
def test_a_sheet_of_part_of_the_class_is_its_section(sheets, sections):
    made = Workbook()
    for title, ids in sheets.items():
        sheet = made.create_sheet(title)
        for cell in ("id", *ids):
            sheet.append([cell])
    assert [each.section for each in read(bytes_of(made)).people] == sections


def test_a_western_windows_file_keeps_its_accents():
    assert listed("id,name\n1,José García\n".encode("cp1252")) == [("1", "José García")]


def test_numbers_in_a_workbook_are_ids_as_they_are_shown():
    made = Workbook()
    for row in (["id", "name"], [6630001021.0, "Ann"], [123, "Bob"]):
        made.active.append(row)
    made.active["A3"].number_format = "00000"
    made.active.cell(200_000, 1).number_format = "0"
    assert listed(bytes_of(made)) == [("6630001021", "Ann"), ("00123", "Bob")]


def test_a_sheet_for_each_section_is_one_class():
    first, second = [["id", "name"], ["1", "Ann"]], [["id", "name", "email"], ["2", "Bob"]]
    assert listed(workbook(first, second)) == [("1", "Ann"), ("2", "Bob")]


def test_a_student_in_two_sections_is_one_person():
    (ann,) = read("id,name,section\n1,Ann,A\n1,Ann,B").people
    assert ann.section == "A"


def test_a_worksheet_gives_the_time_of_each_submission():
    times = [each.receipt.time for each in read(book("moodle")).people]
    assert times == [datetime(2026, 8, 28, 21, 19), datetime(2026, 8, 29, 0, 34), None]


@pytest.mark.parametrize(
    ("header", "participant"),
    [
        (
            "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Offen;Abgabe;Zeit",
            "Teilnehmer/in",
        ),
        ("ตัวระบุ;ชื่อเต็ม;อีเมล;สถานะ;เกรด;คะแนนเต็ม;เปลี่ยนได้;แก้ไขล่าสุด (ส่ง);แก้ไขล่าสุด (เกรด)", "ผู้เข้าร่วม "),
    ],
)
def test_a_worksheet_in_another_language_is_known_by_its_shape(header, participant):
    row = f"{participant}101;Ann Example;ann@example.edu;x;;25,00;y;28.08.2026 21:19;-"
    roster = read(f"{header}\n{row}\n")
    (ann,) = roster.people
    assert (roster.system, ann.key, ann.name, ann.email) == (
        "moodle",
        "101",
        "Ann Example",
        "ann@example.edu",
    )
    assert ann.receipt.time == datetime(2026, 8, 28, 21, 19)


def test_blackboard_in_another_language_is_known_by_its_shape():
    roster = read("Nachname,Vorname,Benutzername,Lab 7 [Gesamt: 25 Punkte] |66\nExample,Ann,ann,")
    assert (roster.system, roster.people[0].key) == ("blackboard", "ann")


def test_a_long_online_text_is_no_obstacle():
    assert read(book("moodle").replace("See me", "x" * 300_000)) == read(book("moodle"))


def with_part(name, content):
    with zipfile.ZipFile(io.BytesIO(workbook([["id"], ["1"]]))) as old:
        return zip_bytes({each: old.read(each) for each in old.namelist()} | {name: content})


def sheet(rows):
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    xml = f'<worksheet xmlns="{space}"><sheetData>{rows}</sheetData></worksheet>'
    return with_part("xl/worksheets/sheet1.xml", xml)


REFUSED = {
    "is empty": lambda: b"",
    "lists no students": lambda: "id,name\n",
    "the file begins `colour, size`": lambda: "colour,size\nred,3\n",
    "row 3: a spreadsheet has rounded the id to 6.63E.09": lambda: "id\n1\n6.63E+09\n",
    "row 3: the id 1 is also in row 2": lambda: "id,name\n1,Ann\n1,Bob\n",
    "row 2: a quotation mark": lambda: 'id,name\n1,"Ann\n2,Bob\n',
    "row 3: a quotation mark": lambda: 'id,name\n1,Ann\n2,"Bob',
    "longer than 200": lambda: "id,name\n1," + "x" * 201,
    "neither CSV nor xlsx": lambda: b"\x89PNG\0\0\0\rIHDR",
    "neither CSV nor": lambda: "<html><table><tr><td>id",
    "old Excel file": lambda: b"\xd0\xcf\x11\xe0" + bytes(100),
    "larger than 20 MB": lambda: b"id\n" + b"1" * (20 << 20),
    "more than 50,000 rows": lambda: "id\n" + "1\n" * 50_000,
    "2,000,000 cells": lambda: "id,name\n" + "," * 2_000_001,
    "is damaged": lambda: workbook([["id"], ["1"]])[:-200],
    "not an xlsx workbook": lambda: zip_bytes({"ann/lab7.py": ""}),
    "damaged, or": lambda: with_part("xl/sharedStrings.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a/>'),
    "unpacks to more than 100 MB": lambda: with_part("xl/media/a.png", bytes(100 << 20)),
    "50,000 rows": lambda: sheet('<row r="1000000"><c><v>1</v></c></row>'),
    "2,000 columns": lambda: "id" + ",x" * 2000 + "\n1",
    "columns or 2,000,000 cells": lambda: sheet('<row><c r="XFD1"/></row>' * 300),
    "with fewer columns": lambda: with_part("xl/styles.xml", "<xf/>" * 400_000),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(cause):
    with pytest.raises(UsageError, match=f"^class.csv.*{cause}"):
        read(REFUSED[cause]())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"nowhere\.csv: No such file"):
        read_roster(tmp_path / "nowhere.csv")


@given(
    st.sampled_from(SYSTEMS),
    st.booleans(),
    st.integers(0),
    st.integers(0, 40),
    st.binary(max_size=6),
)
def test_a_damaged_file_is_read_or_refused(system, zipped, at, length, noise):
    data = workbook(cells(book(system))) if zipped else book(system).encode()
    at %= len(data)
    try:
        people = read(data[:at] + noise + data[at + length :]).people
    except UsageError as error:
        assert str(error).startswith("class.csv")
    else:
        assert all(each.id for each in people)
