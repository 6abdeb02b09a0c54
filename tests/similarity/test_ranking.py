"""Which pairs are listed, and in what order."""

import json

import pytest

from judge.similarity import ranking, reading
from tests.similarity.classes import DISGUISED, HONEST, LECTURE, ORIGINAL, pairs, similar
from tests.support import TWICE

JAVA = """\
public class Twice {
    // COMMENT
    static int twice(int n) {
        int SUM = 0;
        for (int I = 0; I < n; I++) { if (I % 2 == 0) { SUM += 2; } else { SUM += 1 + 1; } }
        return SUM;
    }
}
"""
CPP = """\
#include <vector>
int twice(int n) { /* COMMENT */
    std::vector<int> SUM(n, 2);
    for (int I = 1; I < n; ++I) SUM[I] += SUM[I - 1];
    return SUM.empty() ? 0 : SUM.back();
}
"""


def test_a_copy_is_found_across_names_comments_docstrings_and_layout(tmp_path):
    (row,) = similar(tmp_path, HONEST | {"ann": ORIGINAL, "bob": DISGUISED})
    assert pairs([row]) == [("ann", "bob")]
    assert (row["lab"], row["percent_a"], row["percent_b"]) == ("twice", "100", "100")


@pytest.mark.parametrize(
    ("name", "text"),
    [("Twice.java", JAVA), ("twice.cpp", CPP), ("twice.c", "\n".join(JAVA.splitlines()[1:-1]))],
    ids=["java", "cpp", "c"],
)
def test_in_other_languages(tmp_path, name, text):
    copy = text.replace("SUM", "ผลรวมทั้งหมด").replace("I ", "k ").replace("COMMENT", "mine")
    table = similar(tmp_path, HONEST | {"ann": {name: text}, "bob": {name: copy}})
    assert (pairs(table), table[0]["percent_b"]) == ([("ann", "bob")], "100")


def test_a_copy_in_a_notebook_or_a_helper_file_is_found(tmp_path):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": DISGUISED}]})
    moved = {
        "twice.py": "from tools import go\ndef twice(n):\n    return go(n)\n",
        "tools.py": ORIGINAL.replace("twice", "go"),
    }
    table = similar(tmp_path, HONEST | {"ann": ORIGINAL, "bob": {"a.ipynb": notebook}, "cy": moved})
    assert pairs(table) == [("ann", "bob"), ("ann", "cy")]


def test_a_copy_is_found_inside_padding(tmp_path):
    (row,) = similar(tmp_path, HONEST | {"ann": ORIGINAL, "bob": LECTURE + DISGUISED})
    assert int(row["percent_b"]) < 50 < int(row["percent_a"])


def test_starter_code_is_left_out_though_only_two_kept_it(tmp_path):
    students = HONEST | {name: LECTURE + HONEST[name] for name in ("h1", "h2")}
    assert pairs(similar(tmp_path / "without", students)) == [("h1", "h2")]
    course = TWICE | {"reference/twice/starter.py": LECTURE + "def twice(n):\n    pass\n"}
    assert similar(tmp_path / "starter", students, course=course) == []
    (lecture := tmp_path / "lecture.py").write_text(LECTURE)
    assert similar(tmp_path / "ignored", students, "--ignore", lecture) == []


def test_what_most_of_the_class_shares_is_left_out(tmp_path):
    students = HONEST | {"ann": ORIGINAL, "bob": DISGUISED}
    table = similar(tmp_path, {name: LECTURE + text for name, text in students.items()})
    assert pairs(table) == [("ann", "bob")]


def test_a_class_that_all_wrote_the_same_has_no_pair(tmp_path):
    assert similar(tmp_path, dict.fromkeys("abcdef", ORIGINAL)) == []
    assert "too little code of their own to tell: 6" in (tmp_path / "out/similar.html").read_text()


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "def twice(n):\n    return 2 * n\n"])
def test_too_little_code_is_no_pair(tmp_path, text):
    assert similar(tmp_path, {"ann": text, "bob": text}) == []


def test_a_ring_is_one_entry_and_comes_after_a_rarer_match(tmp_path, capsys):
    ring = dict.fromkeys(("r1", "r2", "r3", "r4"), LECTURE + HONEST["h1"].replace("[k", "[0"))
    table = similar(tmp_path, HONEST | ring | {"x": ORIGINAL, "y": DISGUISED})
    ranked = [(row["rank"], row["student_a"], row["student_b"]) for row in table]
    assert ranked[:4] == [("1", "x", "y"), ("2", "r1", "r2"), ("2", "r1", "r3"), ("2", "r1", "r4")]
    assert "r1 ~ r2  and 2 more students with the same code" in capsys.readouterr().out


def test_each_answer_is_compared_with_a_few_others_only(tmp_path, monkeypatch):
    compared, strength = [], ranking._strength
    monkeypatch.setattr(ranking, "_strength", lambda *a: compared.append(a) or strength(*a))
    ways = (ORIGINAL, LECTURE + HONEST["h1"], HONEST["h4"])
    students = {f"{n:03}": f"{ways[n % 3]}SEED = {n}\n" for n in range(150)}
    rare = "TABLE = sorted({(x, y) for x in range(7) for y in range(x) if x ^ y == 5})[::-1]\n"
    for name in ("050", "149"):
        students[name] = rare + students[name]
    assert pairs(similar(tmp_path, students))[0] == ("050", "149")
    assert len(compared) <= 8 * len(students)


def test_what_is_not_compared_is_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_SECONDS", 0.001)
    students = {
        "binary": {"twice.py": b"\0\1\2\0"},
        "long": "x = 1\n" * 40_000,
        "slow": "x = 1\n" * 30_000,
    }
    assert similar(tmp_path, students) == []
    page = (tmp_path / "out/similar.html").read_text()
    assert "binary <code>twice.py</code>: it cannot be read as code" in page
    assert "long <code>twice.py</code>: it is too large" in page
    assert "slow <code>twice.py</code>: it is too large" in page
