"""From each system's download to its filled gradebook, through the real commands."""

import json
import shutil
import zipfile

import pytest
from openpyxl import load_workbook

from tests import downloads
from tests.gradebook.books import DOWNLOAD_IDS, HEADERS, SYSTEMS, book, cells, changes, saved
from tests.support import TWICE, labjudge, write

RIGHT = {"lab7.py": "def twice(n):\n    return 2 * n\n"}
A_THIRD = {"lab7.py": "def twice(n):\n    return n + 1\n"}
BANK = TWICE["testcases/twice.yaml"].replace("format: 1", "format: 1\n        file: lab7")


def course(folder):
    return write(folder / "course", TWICE | {"testcases/twice.yaml": BANK})


def grade(folder, system, students, *more):
    downloads.zipped(folder / "download.zip", downloads.SYSTEMS[system](students))
    done = labjudge(
        "grade", "download.zip", "--course", course(folder), "--jobs", 1, *more, cwd=folder
    )
    assert done.returncode == 0, done.stderr
    return done


def the_class(system):
    ann, bob = DOWNLOAD_IDS[system]
    return {(ann, "Ann Example"): A_THIRD, (bob, "Bob Sample"): RIGHT, ("999", "Zed Nobody"): RIGHT}


def export(folder, *arguments, status=0):
    done = labjudge("export", *arguments, cwd=folder)
    assert done.returncode == status, done.stderr
    return done.stderr if status == 2 else done.stdout


def text(file, encoding="utf-8-sig"):
    return file.read_bytes().decode(encoding)


@pytest.mark.parametrize("system", SYSTEMS)
def test_from_the_download_to_the_gradebook(tmp_path, system):
    write(tmp_path, {"grades.csv": book(system).encode()})
    grade(tmp_path, system, the_class(system), "--roster", "grades.csv")
    rows = {row[1] or row[0]: row for row in cells(text(tmp_path / "out/scores.csv"))[1:]}
    assert sorted(row[2] for row in rows.values()) == ["0", "1", "3", "3"]
    assert "Nobody on the roster" in next(row[-1] for row in rows.values() if row[0] == "999")

    said = export(tmp_path, "--gradebook", "grades.csv", "--lab", "twice")
    found = changes(cells(book(system)), cells(text(tmp_path / "out/grades.csv")))
    assert found == [(HEADERS[system], value) for value in ("8.33", "25", "0")]
    assert text(tmp_path / "grades.csv") == book(system)
    assert "3 scores" in said and "not in the gradebook: 1" in said and "999" in said
    assert (tmp_path / "out/feedback-twice.zip").exists() == (system == "moodle")


def test_blackboards_own_xls_needs_no_roster(tmp_path):
    before = cells(book("blackboard"))
    write(tmp_path, {"gc.xls": saved(before, "\t").encode("utf-16")})
    grade(tmp_path, "blackboard", the_class("blackboard"))
    said = export(tmp_path, "--gradebook", "gc.xls")
    after = cells(text(tmp_path / "out/gc.xls", "utf-16"), "\t")
    assert [value for _header, value in changes(before, after)] == ["8.33", "25"]
    assert "No result, so these cells are unchanged: 1\n    สมชาย สมมติ (0066003)" in said


def test_gradescopes_students_go_into_a_canvas_gradebook(tmp_path):
    write(tmp_path, {"grades.csv": book("canvas").encode()})
    grade(tmp_path, "gradescope", {("0066002", "Robert Sample"): RIGHT})
    export(tmp_path, "--gradebook", "grades.csv")
    assert "bob,Section 1,7.25,25,4.00" in text(tmp_path / "out/grades.csv")


def test_moodles_times_count_and_its_feedback_zip_has_each_students_page(tmp_path):
    policy = """\
        timezone: Asia/Bangkok
        labs:
          twice: {deadline: 2026-08-28 23:59, late: {per_day: 20%}}
        """
    write(tmp_path, {"grades.csv": book("moodle").encode(), "policy.yaml": policy})
    grade(
        tmp_path, "moodle", the_class("moodle"), "--roster", "grades.csv", "--policy", "policy.yaml"
    )
    export(tmp_path, "--gradebook", "grades.csv")
    assert [row[4] for row in cells(text(tmp_path / "out/grades.csv"))[1:]] == ["8.33", "20", "0"]
    pages = tmp_path / "out/students"
    with zipfile.ZipFile(tmp_path / "out/feedback-twice.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            f"{folder}_assignsubmission_file/feedback.html": (pages / f"{page}.html").read_bytes()
            for folder, page in (
                ("Ann Example_101", "ann@example.edu"),
                ("Bob Sample_102", "bob@example.edu"),
            )
        }


def test_namesakes_stop_the_export_until_an_alias_settles_them(tmp_path):
    gradebook = book("brightspace").replace("สมมติ,สมชาย", "Example,Ann")
    aliases = ["Alias", "", "", "35244"]
    roster = saved([[*row, alias] for row, alias in zip(cells(gradebook), aliases, strict=True)])
    write(tmp_path, {"grades.csv": gradebook.encode(), "roster.csv": roster.encode()})
    grade(tmp_path, "brightspace", the_class("brightspace"), "--roster", "grades.csv")
    assert "(35244)" in export(tmp_path, "--gradebook", "grades.csv", status=2)
    assert not (tmp_path / "out/grades.csv").exists()
    assert "0066003" not in text(tmp_path / "out/students/35244.html")

    grade(tmp_path, "brightspace", the_class("brightspace"), "--roster", "roster.csv")
    export(tmp_path, "--gradebook", "grades.csv")
    assert [row[5] for row in cells(text(tmp_path / "out/grades.csv"))[1:]] == ["0", "25", "8.33"]

    nameless = saved([[row[0], *row[5:]] for row in cells(gradebook)])
    export(write(tmp_path, {"ids.csv": nameless.encode()}), "--gradebook", "ids.csv")
    assert [row[1] for row in cells(text(tmp_path / "out/ids.csv"))[1:]] == ["0", "25", "8.33"]


def test_names_stay_text_in_every_output(tmp_path):
    people = [["=1+1", "=2+2"], ["../x", "<b>bold"], ["007", "@SUM(A1)"]]
    write(tmp_path, {"class.csv": saved([["id", "name", "Lab 7"], *people]).encode()})
    grade(tmp_path, "plain", {"7": RIGHT}, "--roster", "class.csv")
    export(tmp_path, "--gradebook", "class.csv")
    out = tmp_path / "out"
    header, *rows = load_workbook(out / "scores.xlsx").active.iter_rows(max_col=3)
    assert [cell.value for cell in header] == ["student", "name", "twice"]
    assert sorted([cell.value for cell in row[:2]] for row in rows) == sorted(people)
    assert {"".join(cell.data_type for cell in row) for row in rows} == {"ssn"}
    assert not any(c.startswith(("=", "@")) for row in cells(text(out / "scores.csv")) for c in row)
    assert not any("<b>bold" in text(page) for page in out.rglob("*.html"))
    assert {page.parent for page in tmp_path.rglob("*.html")} == {out, out / "students"}
    assert [row[2] for row in cells(text(out / "class.csv"))] == ["Lab 7", "0", "0", "3"]


@pytest.fixture(scope="module")
def two_labs(tmp_path_factory):
    """`a` has all of `twice`, and a third of `thrice`. The judge fails on `b`'s `thrice`."""
    folder = tmp_path_factory.mktemp("two")
    bank = TWICE["testcases/twice.yaml"].replace("twice", "thrice")
    files = {
        "testcases/thrice.yaml": bank,
        "reference/thrice/solution.py": "def thrice(n):\n    return 3 * n\n",
        "submissions/a/lab7.py": RIGHT["lab7.py"],
        "submissions/a/thrice.py": "def thrice(n):\n    return 3\n",
        "submissions/b/thrice.cpp": "int thrice(int n) { return 3 * n; }\n",
    }
    done = labjudge("grade", "--course", write(course(folder), files), cwd=folder, PATH="/nowhere")
    assert done.returncode == 3, done.stderr
    return write(folder, {"book.csv": "id,Lab 7 (6),Thrice (6)\na,,\nb,,5\n"})


def test_two_labs_go_into_one_copy_and_the_judges_fault_is_no_zero(two_labs):
    said = export(
        two_labs, "--gradebook", "book.csv", "--lab", "twice", "--lab", "thrice", status=3
    )
    assert text(two_labs / "out/book.csv") == "id,Lab 7 (6),Thrice (6)\na,6,2\nb,0,5\n"
    assert "The judge failed, so these cells are unchanged: 1\n    b\n" in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--gradebook book.csv", "several labs. Give --lab one of"),
        ("--gradebook book.csv --lab twise", "no results for `twise`"),
        ("--gradebook none.csv --lab twice", "none.csv: No such file"),
        ("--gradebook book.csv --lab twice --column Quiz", "`Lab 7 (6)`, `Thrice (6)`"),
        ("--gradebook out/scores.csv --lab twice", "would be overwritten"),
        ("--gradebook Scores.csv --lab twice", "Rename yours"),
        ("--gradebook book.csv --lab twice --out elsewhere", "has no results"),
        ("--gradebook book.csv --gradescope", "not allowed with"),
        ("--column Quiz", "goes with --gradebook"),
    ],
)
def test_a_wrong_call_changes_nothing(two_labs, arguments, cause):
    shutil.copy(two_labs / "book.csv", two_labs / "Scores.csv")

    def files():
        return {each: each.is_file() and each.read_bytes() for each in two_labs.rglob("*")}

    before = files()
    (complaint,) = export(two_labs, *arguments.split(), status=2).splitlines()
    assert cause in complaint
    assert files() == before


def test_an_output_folder_of_the_first_release_is_exported(tmp_path):
    result = {"student": "007", "lab": "fifteen", "status": "graded", "score": 6, "max_score": 10}
    document = json.dumps({"format": 1, "seed": 7, "results": [result]})
    write(tmp_path, {"out/results.json": document, "book.csv": "id,Lab 7 (5)\n007,\n"})
    export(tmp_path, "--gradebook", "book.csv")
    assert text(tmp_path / "out/book.csv") == "id,Lab 7 (5)\n007,3\n"


def test_gradescope_gets_an_autograder(tmp_path):
    said = export(tmp_path, "--gradescope", "--course", course(tmp_path), "--seed", 5)
    with zipfile.ZipFile(tmp_path / "out/autograder.zip") as archive:
        assert {"setup.sh", "run_autograder"} <= set(archive.namelist())
    assert "autograder.zip" in said


@pytest.mark.parametrize("graded_with", [None, "format: 1\n"])
def test_an_appeal_that_was_not_applied_stops_the_export(tmp_path, graded_with):
    write(tmp_path, {"grades.csv": book("canvas").encode()})
    policy = course(tmp_path) / "policy.yaml"
    if graded_with:
        policy.write_text(graded_with)
    grade(tmp_path, "canvas", the_class("canvas"))
    ann = DOWNLOAD_IDS["canvas"][0]
    policy.write_text(f"labs: {{twice: {{overrides: {{{ann}: {{score: 1.5, reason: Appeal}}}}}}}}")
    assert "policy.yaml has changed" in export(tmp_path, "--gradebook", "grades.csv", status=2)
    assert not (tmp_path / "out/grades.csv").exists()

    assert labjudge("report", cwd=tmp_path).returncode == 0
    export(tmp_path, "--gradebook", "grades.csv")
    policy.unlink()
    export(tmp_path, "--gradebook", "grades.csv")
    found = changes(cells(book("canvas")), cells(text(tmp_path / "out/grades.csv")))
    assert [value for _header, value in found] == ["12.5", "25"]


def test_a_moodle_number_does_not_pass_one_students_work_to_another(tmp_path):
    grade(tmp_path, "moodle", {("11", "Ann Example"): RIGHT})
    before = text(tmp_path / "out/scores.csv")
    downloads.zipped(tmp_path / "next.zip", downloads.SYSTEMS["moodle"]({("11", "Bob"): A_THIRD}))
    done = labjudge("grade", "next.zip", "--course", "course", cwd=tmp_path)
    assert done.returncode == 2 and "11 is Bob in this download, but Ann Example" in done.stderr
    assert text(tmp_path / "out/scores.csv") == before
    grade(tmp_path, "moodle", {("11", "Ann Married"): RIGHT})


def test_an_earlier_grade_stays_unless_a_zero_is_asked_for(tmp_path):
    write(tmp_path, {"book.csv": "id,Lab 7\na,1\nb,2\nc,\n"})
    grade(tmp_path, "plain", {"a": RIGHT}, "--roster", "book.csv")
    said = export(tmp_path, "--gradebook", "book.csv")
    assert text(tmp_path / "out/book.csv") == "id,Lab 7\na,3\nb,2\nc,0\n"
    assert "earlier grades are unchanged: 1\n    b: 2" in said and "--zero-missing" in said
    export(tmp_path, "--gradebook", "book.csv", "--zero-missing")
    assert text(tmp_path / "out/book.csv") == "id,Lab 7\na,3\nb,0\nc,0\n"


@pytest.mark.parametrize("flags", [[], ["--roster", "book.csv"]])
def test_a_row_does_not_get_the_grade_of_a_namesake_who_has_none(tmp_path, flags):
    write(tmp_path, {"book.csv": book("moodle").encode()})
    students = {("555", "Ann Example"): RIGHT, ("102", "Bob Sample"): A_THIRD}
    grade(tmp_path, "moodle", students, *flags)
    assert "Ann Example (555)" in export(tmp_path, "--gradebook", "book.csv")
    ann, bob, _somchai = (row[4] for row in cells(text(tmp_path / "out/book.csv"))[1:])
    assert (ann, bob) == ("0" if flags else "", "8.33")
