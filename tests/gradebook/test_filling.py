"""Filling one column, and nothing else."""

import codecs
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from judge.errors import UsageError
from judge.gradebook.filling import fill
from judge.gradebook.moodle_feedback import entry_name
from judge.gradebook.xlsx import scores_xlsx
from tests.downloads import zip_bytes
from tests.gradebook.books import (
    HEADERS,
    LAB,
    SYSTEMS,
    book,
    bytes_of,
    cells,
    changes,
    saved,
    score,
    scores,
    workbook,
)


def filled(data, given_scores, column=None):
    data = data.encode() if isinstance(data, str) else data
    return fill(data, "grades.csv", LAB, given_scores, column)


def changed(text, given_scores, column=None):
    return changes(cells(text), cells(filled(text, given_scores, column).data.decode()))


def values(data):
    rows = load_workbook(io.BytesIO(data)).active.values
    return [["" if cell is None else cell for cell in row] for row in rows]


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_systems_column_is_filled_to_its_maximum(system):
    assert changed(book(system), scores(system)) == [
        (HEADERS[system], "18.75"),
        (HEADERS[system], "25"),
    ]
    done = filled(book(system), scores(system))
    assert (done.system, done.column, done.maximum, done.count) == (system, HEADERS[system], 25, 2)
    assert (len(done.absent), done.strangers, done.replaced) == (1, [], [])


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_workbook_is_filled_with_numbers(system):
    rows = cells(book(system))
    after = values(filled(workbook(rows), scores(system)).data)
    assert changes(rows, after) == [(HEADERS[system], 18.75), (HEADERS[system], 25)]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("system", SYSTEMS)
def test_decimal_commas_are_read_and_written(system, separator):
    rows = [
        [c.replace(".", ",") if c[:1].isdigit() else c for c in row] for row in cells(book(system))
    ]
    after = cells(filled(saved(rows, separator), scores(system)).data.decode(), separator)
    assert [value for _header, value in changes(rows, after)] == ["18,75", "25"]


def test_semicolons_with_decimal_points_keep_them():
    assert b";18.75;" in filled(saved(cells(book("canvas")), ";"), scores("canvas")).data


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


@st.composite
def gradebooks(draw):
    """The bytes of a gradebook before and after filling, built side by side, and the scores."""
    separator = draw(st.sampled_from(",;\t"))
    ends = st.sampled_from(["\n", "\r\n", "\r"])
    anything = st.text(' ,;\t"\n\rกขa=', max_size=5).map(quoted)
    plain = st.text('กขa= "', max_size=4).filter(lambda text: not text.lstrip().startswith('"'))
    other = anything | plain | anything.map(" {}".format)
    header = separator.join(["Student ID", "Remark", "Lab 7 (20)", "Quiz", "Room"])
    before = draw(st.sampled_from(["", "วิชา Programming\n\n"])) + header
    after, given_scores = before, []
    for index in range(draw(st.integers(1, 6))):
        old, new = draw(
            st.sampled_from([("", "{}"), ('""', '"{}"'), ("3", "{}"), (' "x"', ' "{}"')])
        )
        row = [f"00{index}7", draw(other), old, draw(other), draw(other)]
        row = row[: draw(st.sampled_from([2, 3, 5, 5]))]
        gap = draw(ends) + draw(st.sampled_from(["", "", "\r\n", separator * 4 + "\n"]))
        before += gap + separator.join(row)
        if index == 0 or draw(st.booleans()):
            points = draw(st.integers(0, 10))
            given_scores.append(score(row[0], points))
            row[2:3] = [(new if len(row) > 2 else "{}").format(2 * points)]
        after += gap + separator.join(row)
    end = draw(ends | st.just(""))
    mark, encoding = draw(
        st.sampled_from(
            [
                (b"", "utf-8"),
                (b"", "cp874"),
                (codecs.BOM_UTF8, "utf-8"),
                (codecs.BOM_UTF16_LE, "utf-16-le"),
                (codecs.BOM_UTF16_BE, "utf-16-be"),
            ]
        )
    )
    return *(mark + (text + end).encode(encoding) for text in (before, after)), given_scores


@settings(max_examples=200)
@given(gradebooks())
def test_every_other_byte_stays(case):
    before, after, given_scores = case
    assert filled(before, given_scores).data == after


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(*[st.sampled_from(["", "<row>&", 3, 2.5, "ก"])] * 3, st.booleans()), min_size=1
    )
)
def test_every_other_cell_of_a_workbook_stays(students):
    before = [["id", "Quiz", "Lab 7 (20)", "Room"]]
    before += [[f"s{index}", *row[:3]] for index, row in enumerate(students)]
    graded = {"s0"} | {f"s{index}" for index, row in enumerate(students) if row[3]}
    after = [[*row[:2], 15, row[3]] if row[0] in graded else row for row in before]
    assert values(filled(workbook(before), [score(each, 7.5) for each in graded]).data) == after


def test_a_workbook_keeps_its_charts_styles_and_formulas():
    made = Workbook()
    sheet = made.active
    for row in (["id", "Lab 7 (20)", "Total"], ["1", 3, "=B2*2"]):
        sheet.append(row)
    sheet["B2"].font = Font(italic=True)
    chart = BarChart()
    chart.add_data(Reference(sheet, 2, 1, 2, 2))
    sheet.add_chart(chart)
    before = parts(bytes_of(made))
    before["xl/workbook.xml"] = before["xl/workbook.xml"].replace(b' fullCalcOnLoad="1"', b"")
    done = filled(zip_bytes(before), [score("1", 5)])
    data, after = done.data, parts(done.data)
    assert done.formulas
    assert list(after) == list(before)
    assert [name for name in before if before[name] != after[name]] == [
        "xl/worksheets/sheet1.xml",
        "xl/workbook.xml",
    ]
    assert b'<calcPr fullCalcOnLoad="1"' in after["xl/workbook.xml"]
    assert values(data)[1] == ["1", 10, "=B2*2"]
    assert load_workbook(io.BytesIO(data)).active["B2"].font.italic


def test_a_formula_is_never_overwritten():
    with pytest.raises(UsageError, match="cell B2 holds a formula"):
        filled(workbook([["id", "Lab 7"], ["1", "=1+1"]]), [score("1", 5)])


def test_a_sheet_for_each_section_is_filled_whole():
    data = workbook([["id", "Lab 7 (20)"], ["1"]], [["id", "name", "Lab 7 (20)"], ["2"]])
    done = filled(data, [score("1", 5), score("2", 10)])
    first, second = load_workbook(io.BytesIO(done.data))
    assert (first["B2"].value, second["C2"].value, done.strangers) == (10, 20, [])
    assert not done.formulas


@pytest.mark.parametrize(
    ("headers", "column", "chosen", "value"),
    [
        ("Lab 70,Lab 07,Lab 7 again", None, "Lab 07", "7.5"),
        ("Lab 7.2,Lab 7b,Week 3: lab7 /4", None, "Week 3: lab7 /4", "3"),
        ("Quiz,15-puzzle [100]", None, "15-puzzle [100]", "75"),
        ("Quiz,เกม 15 ช่อง (5 คะแนน)", None, "เกม 15 ช่อง (5 คะแนน)", "3.75"),
        ("Quiz,Assignment: fifteen (Real)", None, "Assignment: fifteen (Real)", "7.5"),
        ("Lab 7,Quiz （1）", "quiz", "Quiz （1）", "0.75"),  # noqa: RUF001
        ("Lab 7 (10),Lab 7 (0.3)", "Lab 7 (0.3)", "Lab 7 (0.3)", "0.23"),
    ],
)
def test_the_column_and_its_maximum(headers, column, chosen, value):
    text = f"id,{headers}\n1,{',' * headers.count(',')}\n"
    assert changed(text, [score("1", 7.5)], column) == [(chosen, value)]


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Student,ID,Lab 7 (456)", "5"),
        ("Name,ID,Lab 7 (4567)", "5"),
        ("Student,ID,Lab 7 (100)", "50"),
    ],
)
def test_an_assignments_number_is_not_its_maximum(header, value):
    assert changed(f"{header}\nAnn,1,\n", [score("1", 5)])[0][1] == value


def test_a_row_may_give_the_maximum():
    assert changed("รหัส,Lab 7\nคะแนนเต็ม,20\n1,\n", [score("1", 5)]) == [("Lab 7", "10")]


@pytest.mark.parametrize("column", ["Lab 6 (4566)", "lab 6", "4566"])
def test_a_column_is_given_by_header_title_or_number(column):
    done = filled(book("canvas"), scores("canvas"), column)
    assert done.replaced == [
        "Example, Ann (0066001): 9.50 → 7.5",
        "Sample, Bob (0066002): 7.25 → 10",
    ]


def test_a_systems_only_column_needs_no_name():
    text = (
        'Student,ID,SIS Login ID,Section,Homework (9)\nPoints Possible,,,,"1,000.00"\nAnn,1,a,,\n'
    )
    assert changed(text, [score("1", 5, system="canvas")]) == [("Homework (9)", "500")]


def test_without_a_maximum_the_score_is_written_as_it_is():
    text = "OrgDefinedId,Lab 7 Points Grade,End-of-Line Indicator\n#1,,#\n"
    done = filled(text, [score("1", 7.5)])
    assert (done.maximum, done.data.splitlines()[1]) == (None, b"#1,7.5,#")


def test_the_judges_fault_and_an_excuse_leave_the_cell():
    text = "id,Lab 7\n1,4\n2,EX\n3,N/A\n4,\n5,\n"
    blanks = [score(each, 0, handed_in=False) for each in "2346"]
    done = filled(
        text,
        [
            score("1", None),
            *blanks,
            score("7", 1),
        ],
    )
    assert done.data.decode() == text.replace("4,\n", "4,0\n")
    assert (done.unscored, done.kept, done.absent, done.strangers) == (
        ["1"],
        ["2", "3"],
        ["5"],
        ["7"],
    )


def test_a_locked_moodle_grade_stays():
    text = book("moodle").replace("Yes", "No", 1)
    assert changed(text, scores("moodle")) == [("Grade", "25")]


def test_a_zero_from_a_roster_that_matched_nobody_does_not_hide_the_work():
    blank = score("0066001", 0, "แอน ตัวอย่าง", handed_in=False)
    found = changed(book("brightspace"), [blank, *scores("brightspace")])
    assert [value for _header, value in found] == ["18.75", "25"]


@pytest.mark.parametrize(
    ("system", "old", "new", "column", "cause"),
    [
        (
            "canvas",
            "Lab 6",
            "Lab 7",
            None,
            r"several columns fit `fifteen`.*\(4566\)`, `Lab 7 \(4567\)`\.",
        ),
        (
            "canvas",
            "Lab 7 (",
            "Quiz (",
            None,
            r"no column is named.*`Quiz \(4567\)`, `Lab 70 \(4570\)`\.",
        ),
        ("canvas", "", "", "SIS User ID", "no column is named for `SIS User ID`"),
        ("canvas", "25.00", "0.00", None, "out of `0.00`"),
        ("canvas", "25.00", "", None, "out of ``"),
        ("canvas", ",10", ",90", None, "none of its students"),
        ("moodle", "Maximum Grade", "Scale", None, "not in points"),
        ("moodle", "25.00", "", None, "out of ``"),
        ("blackboard", "25 Score", "25 Letter", None, "not in points"),
        ("blackboard", "", "", "Total", "no column is named for `Total`"),
        ("brightspace", "Points Grade", "Weighted Grade", None, "no column for grades"),
        ("brightspace", "สมมติ,สมชาย", "Example,Ann", None, r"row 2.*35244.*0066001.*0066003"),
        ("plain", "Lab 7 (25)", "Phone", None, "no column is named"),
    ],
)
def test_what_is_not_plain_is_refused(system, old, new, column, cause):
    with pytest.raises(UsageError, match=f"^grades.csv.*{cause}"):
        filled(book(system).replace(old, new), scores(system), column)


def test_two_namesakes_for_one_row_are_refused_though_a_roster_gave_it_a_zero():
    both = [score(each, 5, "Ann Example", "brightspace") for each in ("35244", "35245")]
    with pytest.raises(UsageError, match=r"35244.*35245.*0066001"):
        filled(book("brightspace"), [score("0066001", 0, handed_in=False), *both])


def test_text_in_the_scores_workbook_stays_text():
    row = ["00123", "=1+1", 7.5, None, "#N/A", "a\x1bb"]
    sheet = load_workbook(io.BytesIO(scores_xlsx([list("abcdef"), row]))).active
    assert [cell.value for cell in sheet[2]] == [*row[:-1], "a\ufffdb"]
    assert [cell.data_type for cell in sheet[2]] == list("ssnnss")


@pytest.mark.parametrize(
    ("folder", "entry"),
    [
        ("Ann Example_7_assignsubmission_file", "Ann Example_7_assignsubmission_file"),
        ("Ann_7_assignsubmission_onlinetext_", "Ann_7_assignsubmission_file_"),
        ("../x_9_<b>_7_assignsubmission_file", "x 9  b _7_assignsubmission_file"),
    ],
)
def test_a_feedback_folder_has_the_number_where_moodle_looks(folder, entry):
    assert entry_name(folder) == f"{entry}/feedback.html"


@pytest.mark.parametrize("handed_in", [True, False])
def test_one_row_for_two_students_with_one_name_is_refused(handed_in):
    both = [score("001", 9, "Ann Example"), score("002", 0, "Ann Example", handed_in=handed_in)]
    with pytest.raises(UsageError, match=r"001.*002"):
        filled(book("moodle"), both)


def test_a_row_with_another_email_is_a_namesakes_and_a_bare_name_is_remarked_on():
    given = [score("ann2@example.edu", 9, "Ann Example"), score("002", 10, "Bob Sample")]
    done = filled(book("moodle"), given)
    assert (done.count, done.strangers) == (1, ["Ann Example (ann2@example.edu)"])
    assert done.by_name == ["Bob Sample (bob@example.edu) ← Bob Sample (002)"]
