"""The names here are written out as each system writes them, apart from our own builders."""

from datetime import datetime, timedelta, timezone

import pytest
from msgspec.structs import replace

from judge.errors import UsageError
from judge.policy import Receipt
from tests.downloads import (
    SYSTEMS,
    TIME,
    blackboard,
    brightspace,
    canvas,
    gradescope,
    moodle,
    zip_bytes,
)
from tests.intake.classes import BOARD, LABS, MAZE, OLD_BOARD, WORK

ANN, THAI = ("101", "Ann Example"), ("102", "สมมติ ตัวอย่าง")
TWO = {
    ANN: {"lab7.py": "import my_tools\n" + BOARD, "my_tools.py": "1"},
    THAI: {"งาน 7_ส่ง.py": BOARD, "work.zip": zip_bytes({"src/maze.py": MAZE})},
}
COURSE_SYSTEMS = [name for name in SYSTEMS if name != "plain"]
LATER = TIME + timedelta(hours=15)
UUID = "0b9c1f52-7a3e-4d11-9c0e-5f6a7b8c9d0e"


def assert_two(seen, system):
    assert (seen.system, list(seen)) == (system, ["101", "102"])
    assert seen["101"].files == {"fifteen": "lab7.py"}
    assert seen["101"].helpers == {"my_tools.py": "1"}
    assert seen["102"].files == {"fifteen": "งาน 7_ส่ง.py", "maze": "work.zip/src/maze.py"}
    assert set(seen["101"].student.paths).isdisjoint(seen["102"].student.paths)
    assert not seen["101"].ungraded + seen["102"].ungraded


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_gives_ids_and_the_students_own_names(opened, system):
    seen = opened(SYSTEMS[system](TWO))
    assert_two(seen, system)
    assert not seen.strays
    names = {"plain": "", "canvas": "ตัวอย่างสมมติ"}
    assert seen["102"].student.name == names.get(system, THAI[1])
    assert seen.line == ("" if system == "plain" else f"{system.title()} download. Students: 2.")


@pytest.mark.parametrize("system", COURSE_SYSTEMS)
def test_wrapping_folders_clutter_and_the_zip_left_beside(opened, system):
    entries = SYSTEMS[system](TWO)
    wrapped = {f"week 7/งาน/{name}": text for name, text in entries.items()}
    clutter = {f"__MACOSX/week 7/._{n}": "" for n in entries} | {"week 7/.DS_Store": ""}
    beside = {"week 7/notes.pdf": "", "week 7/first.zip": zip_bytes(entries)}
    seen = opened(wrapped | clutter | beside)
    assert_two(seen, system)
    assert seen.strays.keys() == {"notes.pdf", "first.zip"}


@pytest.mark.parametrize("system", COURSE_SYSTEMS)
def test_a_download_that_lies_alone_in_a_folder_is_opened(opened, system):
    assert_two(opened({"lab 7.zip": zip_bytes(SYSTEMS[system](TWO))}), system)


@pytest.mark.parametrize("system", COURSE_SYSTEMS)
def test_a_class_of_one(opened, system):
    seen = opened(SYSTEMS[system]({ANN: {"a.zip": zip_bytes(WORK), "b.zip": zip_bytes({})}}))
    assert (seen.system, seen["101"].files) == (system, {"fifteen": "a.zip/lab7.py"})


def test_downloads_side_by_side_are_not_taken_for_students(opened):
    with pytest.raises(UsageError, match=r"one at a time, such as 'a.zip'"):
        opened({"a.zip": zip_bytes(canvas(TWO)), "b.zip": zip_bytes(moodle(TWO))})


def test_what_was_added_to_a_download_is_listed(opened):
    seen = opened(canvas(TWO) | {"solution.py": BOARD, "marks.xlsx": ""})
    assert seen.strays == {"solution.py": "unnamed", "marks.xlsx": "stray"}


@pytest.mark.parametrize(
    ("entry", "id", "name", "late", "file"),
    [
        ("exampleann_101_9001_lab7.py", "101", "exampleann", False, "lab7.py"),
        ("exampleann_LATE_101_9001_lab7-2.py", "101", "exampleann", True, "lab7.py"),
        (f"exampleann_101_9001_Main-{UUID}.py", "101", "exampleann", False, "Main.py"),
        ("example_ann_late_101_9001_6630_7_a.py", "101", "example_ann", True, "6630_7_a.py"),
        ("exampleann_101_9001_lab-7.py", "101", "exampleann", False, "lab-7.py"),
        ("exampleann_101_9001_lab-7-1.py", "101", "exampleann", False, "lab-7.py"),
        ("exampleann_101_9001_a-6630001021.py", "101", "exampleann", False, "a-6630001021.py"),
        ("exampleann_101_9001_my_LATE_a.py", "101", "exampleann", False, "my_LATE_a.py"),
        ("anon_101_9001_lab7.py", "101", "", False, "lab7.py"),
        ("anon_LATE_101_9001_lab7.py", "101", "", True, "lab7.py"),
        ("LATE_anon_Xy3Qz_9001_lab7.py", "Xy3Qz", "", True, "lab7.py"),
    ],
)
def test_canvas_names(opened, entry, id, name, late, file):
    seen = opened({entry: BOARD})[id]
    assert (seen.student.name, seen.student.receipt) == (name, Receipt(late=late))
    assert seen.files == {"fifteen": file}


def test_canvas_takes_the_highest_attachment_of_each_file(opened):
    seen = opened(
        {
            "ann_LATE_101_998_lab7.py": OLD_BOARD,
            "ann_LATE_101_999_tools.py": "1",
            "ann_LATE_101_1000_lab7-1.py": "import tools\nopen('a.txt'), open('b-1.txt')\n" + BOARD,
            "ann_LATE_101_1001_a-1.txt": "2",
            "ann_LATE_101_1002_b-1.txt": "3",
            "bo_102_text.html": "<p>typed",
        }
    )
    ann = seen["101"]
    assert ann.text.endswith(BOARD)
    assert ann.helpers == {"tools.py": "1", "a.txt": "2", "b-1.txt": "3"}
    assert ann.notes == {"latest_upload": {"file": "lab7.py", "chosen": "lab7-1.py"}}
    assert ann.ungraded == [("ann_LATE_101_998_lab7.py", "superseded")]
    assert seen["102"].ungraded == [("text.html", "not_code")]
    assert seen.line.endswith("was taken: 1. Marked late: 1.")


def test_canvas_loses_no_part_that_looks_like_a_resubmission(opened):
    seen = opened({"ann_101_1_part-1.py": BOARD, "ann_101_2_part-2.py": MAZE})["101"]
    assert (seen.labs.keys(), seen.ungraded) == ({"fifteen", "maze"}, [])


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_of_every_age(opened, joint):
    seen = opened(moodle(TWO, joint))
    assert_two(seen, "moodle")
    folder = "Ann Example_101_assignsubmission_file" + joint.rstrip("/")
    assert (seen["101"].student.origin, seen["101"].student.receipt) == (folder, Receipt())


def test_moodle_blind_typed_and_in_groups(opened):
    seen = opened(
        {
            "Participant_7_assignsubmission_comments/a.txt": "",
            "Participant_7_assignsubmission_file/src/lab7.py": BOARD,
            "Bo_2_Example_8_assignsubmission_onlinetext/onlinetext.html": "",
            "Default group_assignsubmission_file/lab7.py": BOARD,
        }
    )
    names = {id: each.student.name for id, each in seen.items()}
    assert names == {"7": "", "8": "Bo_2_Example", "Default group": "Default group"}
    assert seen["7"].student.origin == "Participant_7_assignsubmission_file"
    assert seen["7"].files == {"fifteen": "src/lab7.py"}
    assert seen["8"].ungraded == [("onlinetext.html", "not_code")]


@pytest.mark.parametrize(
    ("usernames", "receipts"),
    [(["s_ann", "s_bo"], True), (["a_b"], True), (["ann_e", "bo.e"], False), (["007"], False)],
)
def test_blackboard_usernames_and_titles_with_underscores(opened, usernames, receipts):
    entries = blackboard(dict.fromkeys(usernames, WORK), title="Lab_7_งาน", receipts=receipts)
    seen = opened(entries)
    assert list(seen) == usernames
    assert {each.student.receipt for each in seen.values()} == {Receipt(TIME)}


def test_blackboard_takes_the_latest_attempt_whole(opened):
    first = blackboard({"ann": {"lab7.py": OLD_BOARD, "maze.py": MAZE}})
    ann = opened(blackboard({"ann": {"new.py": BOARD}}, LATER) | first)["ann"]
    assert (ann.files, ann.student.receipt) == ({"fifteen": "new.py"}, Receipt(LATER))
    assert ann.notes == {"latest_attempt": {"count": 2, "time": "2026-08-29 12:19"}}
    assert ann.ungraded == [(name, "superseded") for name in first if name.endswith(".py")]


@pytest.mark.parametrize("build", [blackboard, brightspace])
def test_a_report_sent_afterwards_is_neither_a_zero_nor_late(opened, build):
    ann = opened(build({ANN: WORK}) | build({ANN: {"report.pdf": ""}}, LATER))["101"]
    assert (ann.text, ann.student.receipt) == (BOARD, Receipt(TIME))
    assert list(ann.notes) == ["earlier_attempt_used"]
    assert [code for _name, code in ann.ungraded] == ["no_code"]


@pytest.mark.parametrize(
    ("original", "file"),
    [("งาน (1).py", "งาน (1).py"), ("../../x.py", "x.py"), ("C:\\a\\x.py", "x.py")],
)
def test_a_blackboard_receipt_in_any_language_restores_a_name(opened, original, file):
    attempt = "Lab 7_ann_e_attempt_2026-08-28-21-19-00"
    receipt = (
        "ชื่อ: แอน (สมมติ) ตัวอย่าง (ann_e)\r\n\r\nไฟล์:\r\n"
        f"\tชื่อไฟล์เดิม: {original}\r\n\tชื่อไฟล์: {attempt}_0e070e32%281%29.py\r\n"
    )
    seen = opened({f"{attempt}.txt": receipt.encode(), f"{attempt}_0e070e32%281%29.py": BOARD})
    assert seen["ann_e"].student.name == "แอน (สมมติ) ตัวอย่าง"
    assert seen["ann_e"].files == {"fifteen": file}


def test_two_blackboard_assignments_in_one_folder(opened):
    seen = opened(blackboard({ANN: WORK}) | blackboard({ANN: {"m.py": MAZE}}, LATER, "Lab 8"))
    assert seen["101"].labs.keys() == {"fifteen", "maze"}
    assert seen["101"].student.receipt == Receipt()


@pytest.mark.parametrize("joint", [" - ", "/"])
@pytest.mark.parametrize(
    ("when", "time"),
    [
        ("Aug 28, 2019 919 PM", datetime(2019, 8, 28, 21, 19)),
        ("Aug 8, 2019 1205 AM", datetime(2019, 8, 8, 0, 5)),
        ("Sept. 8, 2019 1205 p.m", datetime(2019, 9, 8, 12, 5)),
        ("Aug 28, 2019 9_19\u202fPM", datetime(2019, 8, 28, 21, 19)),
        ("28 August 2019 2119", datetime(2019, 8, 28, 21, 19)),
        ("2019-08-28 0019", datetime(2019, 8, 28, 0, 19)),
        ("8-9-2019 919 PM", None),
        ("28 août 2019 2119", datetime(2019, 8, 28, 21, 19)),
        ("28 marraskuuta 2019 2119", datetime(2019, 11, 28, 21, 19)),
        ("28 listopada 2019 2119", None),
    ],
)
def test_brightspace_names_and_times(opened, when, time, joint):
    seen = opened({f"35244-46138 - Ann - Marie Example - {when}{joint}Ann - 7.py": BOARD})["35244"]
    assert (seen.student.name, seen.student.receipt) == ("Ann - Marie Example", Receipt(time))
    assert (seen.files, seen.student.aliases) == ({"fifteen": "Ann - 7.py"}, ("35244-46138",))


@pytest.mark.parametrize("joint", [" - ", "/"])
def test_a_brightspace_upload_replaces_only_what_it_has(opened, joint):
    first = {"lab7.py": OLD_BOARD, "tools.py": "1", "spare.py": "2", "maze.py": MAZE}
    second = {"fixed.py": "import tools, spare\n" + BOARD, "spare.py": "3"}
    entries = brightspace({ANN: first}, TIME, joint) | brightspace({ANN: second}, LATER, joint)
    ann = opened(entries)["101"]
    assert ann.files == {"fifteen": "fixed.py", "maze": "maze.py"}
    assert (ann.helpers, ann.student.receipt) == (
        {"tools.py": "1", "spare.py": "3"},
        Receipt(LATER),
    )
    assert [note.code for note in ann.labs["maze"].notes] == ["latest_attempt", "earlier_file"]
    old = f"101-46138 - Ann Example - Aug 28, 2026 919 PM{joint}"
    assert ann.ungraded == [(f"{old}lab7.py", "superseded"), (f"{old}spare.py", "superseded")]


@pytest.mark.parametrize(("later", "main"), [("main.py", "main.py"), ("tools.py", "lab7.py")])
def test_a_later_whole_program_wins_whatever_its_name(opened, later, main):
    lab = next(lab for lab in LABS if lab.id == "fifteen")
    program = replace(lab, kind="program")
    entries = brightspace({ANN: {"lab7.py": "import tools"}}) | brightspace(
        {ANN: {later: ""}}, LATER
    )
    assert opened(entries, None, [program])["101"].files == {"fifteen": main}


def test_brightspace_never_guesses_the_order_or_the_person(opened):
    twins = {("1", "Ann Example"): WORK, ("2", "Ann Example"): WORK, ("2", "Bo Example"): WORK}
    assert list(opened(brightspace(twins))) == ["1", "2 Ann Example", "2 Bo Example"]
    with pytest.raises(UsageError, match="cannot read the time '8-9-2019 919'"):
        opened({f"1-2 - Ann - {day}-2019 919 - a.py": BOARD for day in ("8-9", "9-8")})


RECORD = """\
---
submission_1:
  :submitters:
  - :name: &ann Ann Example
    :sid: 00750
    :email: ann@example.edu
  - :name: "\\u0e1a\\u0e35 Example"
    :sid:
    :email: bee@example.edu
  :created_at: 2026-08-28 14:19:03.123456000 Z
  :results:
    output: !binary |-
      /w==
    tests: [{name: x, created_at: 2001-01-01 00:00:00 Z}, []]
  :history:
  - :submitters: [{":name": Nobody, ":sid": '9'}]
    :created_at: 2001-01-01 00:00:00 Z
submission_2:
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2026-08-29 01:00:00.000000000 Z
    zone: !ruby/object:ActiveSupport::TimeZone {name: Asia/Bangkok}
    time: *1
  :submitters:
  - :name: *ann
    :sid: '00750'
submission_3:
  :submitters: [{":name": No, ":sid": '3'}]
  :created_at: 2026-08-28 21:19:03.000000000 +07:00
"""


def test_gradescope_groups_resubmissions_and_rubys_yaml(opened):
    entries = {f"submission_{n}/lab7.py": f"{BOARD}# {n}" for n in range(1, 5)}
    seen = opened(entries | {"submission_metadata.yml": RECORD})
    utc = timezone.utc
    assert {id: (s.student.name, s.text[-1], s.student.receipt.time) for id, s in seen.items()} == {
        "00750": ("Ann Example", "2", datetime(2026, 8, 29, 1, tzinfo=utc)),
        "bee@example.edu": ("บี Example", "1", datetime(2026, 8, 28, 14, 19, 3, 123456, utc)),
        "3": ("No", "3", datetime(2026, 8, 28, 14, 19, 3, tzinfo=utc)),
        "submission_4": ("", "4", None),
    }
    assert seen["00750"].student.aliases == ("ann@example.edu",)
    assert seen["00750"].ungraded == [("submission_1", "superseded")]


@pytest.mark.parametrize(
    ("record", "cause"),
    [("a: b\n c: d", "line 2"), ("", "no submitters"), ("[" * 9999, "nest"), (b"\xff", "UTF-8")],
    ids=range(4),
)
def test_a_broken_gradescope_record_is_refused(opened, record, cause):
    with pytest.raises(UsageError, match=f"(?i)submission_metadata.yml.*{cause}.*Export"):
        opened({"submission_1/a.py": BOARD, "submission_metadata.yml": record})


def test_a_gradescope_student_may_hand_in_a_record_of_their_own(opened):
    seen = opened(gradescope({ANN: WORK | {"submission_metadata.yml": RECORD}}))
    assert list(seen) == ["101"]


@pytest.mark.parametrize(
    ("name", "user", "file"),
    [
        ("team_1_101_9001_lab7.py", "101", "lab7.py"),
        ("team_1_LATE_101_9001_lab7.py", "101", "lab7.py"),
        ("team_2026_1_101_9001_lab7.py", "101", "lab7.py"),
        ("exampleann_101_9001_6630001021_lab7.py", "101", "6630001021_lab7.py"),
        ("exampleann_101_9001_7_lab7.py", "101", "7_lab7.py"),
    ],
)
def test_canvas_numbers_beside_a_groups_or_a_files_own(in_zip, name, user, file):
    for others in ({}, {"samplebob_102_9002_lab7.py": BOARD}):
        assert in_zip({name: BOARD} | others)[user].files == {"fifteen": file}
