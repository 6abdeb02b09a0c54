import csv

from judge.reports.overview import Row
from judge.reports.scores import write_scores
from judge.results import Note, Ungraded


def test_a_semicolon_is_kept_but_starts_no_formula(tmp_path):
    row = Row("007", "007.html", {}, [Ungraded("007", "a;b;=1+1.txt", Note("not_code"))])
    write_scores(tmp_path / "scores.csv", [], [row])
    with (tmp_path / "scores.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["notes"].startswith("a;b;'=1+1.txt was not graded")
