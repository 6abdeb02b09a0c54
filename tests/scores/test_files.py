import csv

from judge.notes import Note
from judge.results import Ungraded
from judge.scores.files import sheet_csv
from judge.scores.sheet import Row, ScoreSheet


def test_a_semicolon_is_kept_but_starts_no_formula():
    ungraded = [Ungraded("007", "a;b;=1+1.txt", Note("not_code"))]
    written = sheet_csv(ScoreSheet([], [Row(student="007", scores={}, ungraded=ungraded)]))
    lines = written.decode("utf-8-sig").splitlines()
    assert next(csv.DictReader(lines))["notes"].startswith("a;b;'=1+1.txt was not graded")
