"""A real spreadsheet reads each export, and what it saves can be read and filled again."""

import shutil
import subprocess

import pytest
from openpyxl import load_workbook

from judge.gradebook.filling import fill
from judge.gradebook.roster import parse_roster
from tests.cli.classroom import RIGHT, course_with, grade
from tests.gradebook.books import HEADERS, LAB, SYSTEMS, book, cells, saved, scores, workbook
from tests.support import labjudge, write

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
PEOPLE = [["007", "=1+1"], ["6630001021", "สมชาย สมมติ"]]
COMMAS_UTF8 = "44,34,76"


@pytest.fixture(scope="module")
def resaved(tmp_path_factory):
    """A folder with the exports, and in `xlsx/` and `csv/` what LibreOffice made of them."""
    folder = course_with(tmp_path_factory.mktemp("office"), {"007.py": RIGHT})
    write(folder, {"class.csv": saved([["id", "name"], *PEOPLE]).encode()})
    out = grade(folder, "--roster", "class.csv").out
    assert labjudge("export", cwd=folder).returncode == 0
    (out / "scores.xlsx").rename(out / "workbook.xlsx")
    own = [["id", "Lab 7 (25)", "Double"], ["0066001", "", "=2*B2"], ["0066002", "", "=2*B3"]]
    (out / "own.xlsx").write_bytes(fill(workbook(own), "own.xlsx", LAB, scores("plain")).data)
    for system in SYSTEMS:
        filled = fill(book(system).encode(), "book.csv", LAB, scores(system))
        (out / f"{system}.csv").write_bytes(filled.data)

    def convert(form, files, *options):
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        target = ["--convert-to", form, "--outdir", out / form.partition(":")[0]]
        command = ["soffice", profile, "--headless", *options, *target, *files]
        subprocess.run(command, check=True, capture_output=True, timeout=120)

    convert("xlsx", out.glob("*.csv"), f"--infilter=CSV:{COMMAS_UTF8}")
    convert("xlsx", out.glob("*.xlsx"))
    convert(f"csv:Text - txt - csv (StarCalc):{COMMAS_UTF8}", out.glob("xlsx/*.xlsx"))
    return out


def rows(file):
    return [*load_workbook(file, data_only=True).active.values]


@pytest.mark.parametrize("form", ["xlsx", "csv"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_filled_gradebook_keeps_its_students_and_scores(resaved, system, form):
    file = resaved / form / f"{system}.{form}"
    before = parse_roster(book(system).encode(), "book.csv")
    after = parse_roster(file.read_bytes(), file.name)
    assert (after.system, [(p.name, p.receipt) for p in after.people]) == (
        system,
        [(p.name, p.receipt) for p in before.people],
    )
    again = fill(file.read_bytes(), file.name, LAB, scores(system))
    assert (again.column, again.count, again.replaced) == (HEADERS[system], 2, [])
    table = rows(file) if form == "xlsx" else cells(file.read_text(encoding="utf-8"))
    at = next(row.index(HEADERS[system]) for row in table if HEADERS[system] in row)
    assert [str(row[at]) for row in table if "Example" in str(row)] == ["18.75"]


def test_ids_and_names_stay_text_and_scores_are_numbers(resaved):
    found = [[*row[:3]] for row in rows(resaved / "xlsx/workbook.xlsx")[1:]]
    assert found == [[*PEOPLE[0], 3], [*PEOPLE[1], 0]]
    found = [row[1:3] for row in rows(resaved / "xlsx/scores.xlsx")[1:]]
    assert found == [("'=1+1", 3), ("สมชาย สมมติ", 0)]


def test_a_workbooks_formulas_use_the_new_scores(resaved):
    assert rows(resaved / "xlsx/own.xlsx")[1:] == [("0066001", 18.75, 37.5), ("0066002", 25, 50)]
