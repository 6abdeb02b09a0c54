"""What `similar` reads, writes and refuses."""

import re
from html import unescape

import pytest

from judge.cli import similar as command
from tests import downloads
from tests.cli.classroom import snapshot
from tests.similarity.classes import DISGUISED, HONEST, LECTURE, ORIGINAL, pairs, rows, run, similar
from tests.support import TWICE, labjudge, write

COPIED = HONEST | {"ann": ORIGINAL, "bob": DISGUISED}
NUMBERED = {str(n): {"twice.py": text} for n, text in enumerate(COPIED.values(), 101)}


def page(folder):
    return (folder / "out" / "similar.html").read_text()


def lines(html, kind):
    return [unescape(text) for text in re.findall(rf'class="{kind}" data-n="\d+">(.*)', html)]


@pytest.mark.parametrize("system", downloads.SYSTEMS)
def test_it_reads_every_download(tmp_path, system):
    download = downloads.zipped(tmp_path / "a.zip", downloads.SYSTEMS[system](NUMBERED))
    assert run(write(tmp_path, TWICE), download) == 0
    assert pairs(rows(tmp_path)) == [("106", "107")]


def test_a_roster_gives_the_ids_and_names(tmp_path):
    download = downloads.zipped(tmp_path / "a.zip", downloads.canvas(NUMBERED))
    roster = "Student,ID,SIS User ID,SIS Login ID,Section\nAnn,106,006,a,1\nมานี,107,007,m,1\n"
    write(tmp_path, TWICE | {"roster.csv": roster})
    assert run(tmp_path, download, "--roster", tmp_path / "roster.csv") == 0
    assert [list(row.values())[2:6] for row in rows(tmp_path)] == [["006", "Ann", "007", "มานี"]]


def test_a_group_is_no_copy_of_itself(tmp_path):
    entries = downloads.gradescope({"101": {"twice.py": ORIGINAL}})
    (metadata,) = (name for name in entries if name.endswith(".yml"))
    partner = "  :submitters:\n  - {':name': Bob, ':sid': '102', ':email': bob@example.edu}\n"
    entries[metadata] = entries[metadata].replace("  :submitters:\n", partner)
    assert "Bob" in entries[metadata]
    assert run(write(tmp_path, TWICE), downloads.zipped(tmp_path / "a.zip", entries)) == 0
    assert rows(tmp_path) == []


def test_the_page_marks_the_right_lines_and_warns(tmp_path, capsys):
    own = "class LongNameOfAClass:\n    SIZES = [1 << 4, 1 << 8]\n\n"
    course = TWICE | {"reference/twice/starter.py": LECTURE}
    similar(tmp_path, COPIED | {"ann": f"\n\n{own}{ORIGINAL}{LECTURE}"}, course=course)
    ann = page(tmp_path).split("<pre")[1]
    assert lines(ann, "same") == [line for line in ORIGINAL.splitlines() if '"""' not in line]
    assert lines(ann, "usual") == LECTURE.strip().splitlines()
    for said in (page(tmp_path), capsys.readouterr().out):
        assert "Right answers to a ten-line lab look alike" in said


def test_names_and_code_stay_text(tmp_path, capsys):
    code = ORIGINAL + "# </pre><script>alert(1)</script>\n"
    table = similar(tmp_path, {"=1+1": code, "<b>\x1b[2J": code})
    assert pairs(table) == [("<b>\x1b[2J", "'=1+1")]
    assert "<script" not in page(tmp_path)
    assert "<b>" not in page(tmp_path)
    assert "\x1b" not in page(tmp_path) + capsys.readouterr().out


def test_it_runs_no_code_and_changes_no_score(tmp_path):
    mark = tmp_path / "ran"
    students = COPIED | {"eve": f"open({str(mark)!r}, 'w')\n"}
    first = similar(tmp_path, students)
    assert not mark.exists()
    assert labjudge("grade", cwd=tmp_path).returncode == 0
    before = snapshot(tmp_path / "out")
    # Another process hashes text differently, and here has workers too.
    assert labjudge("similar", "--jobs", 2, cwd=tmp_path).returncode == 0
    assert snapshot(tmp_path / "out") == before
    assert rows(tmp_path) == first


def test_top_limits_the_page_but_not_the_table(tmp_path):
    table = similar(tmp_path, COPIED | dict.fromkeys("xy", LECTURE + HONEST["h5"]), "--top", 1)
    assert len(table) > 1
    assert page(tmp_path).count("<details") == 1


def test_in_thai(tmp_path):
    similar(tmp_path, COPIED, "--lang", "th")
    assert "ไม่ใช่หลักฐานว่าลอก" in page(tmp_path)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["nowhere"], "nowhere"),
        (["--ignore", "nowhere.py"], "Give --ignore a file of code"),
        (["--ignore", "testcases/twice.yaml"], "is not Python, Java, C++, C, "),
        (["--out", "submissions/out"], "among the submissions"),
        (["--out", "testcases/twice.yaml"], "a folder that you can write in"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, monkeypatch, capsys, flags, said):
    monkeypatch.chdir(write(tmp_path, TWICE | {"submissions/ann.py": ORIGINAL}))
    assert run(tmp_path, *flags) == 2
    assert said in capsys.readouterr().err


def test_it_names_the_extra_that_it_needs(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(command, "find_spec", lambda _name: None)
    assert run(tmp_path) == 2
    assert "labjudge[similar]" in capsys.readouterr().err
