import pytest

from judge.errors import UsageError
from tests.downloads import plain, zip_bytes, zipped
from tests.intake.classes import BOARD, MAZE, WORK, Class
from tests.support import write


def test_students_are_folders_files_or_zips(opened):
    names = ("007/a.py", "007.py", "01_lab7.py", "01-MAZE (1).cpp", "hanoi_01.py", "maze.py")
    entries = dict.fromkeys((*names, "s (1).py", "03.rar", "list.xlsx", ".DS_Store"), "")
    zips = {"02_lab7.ZIP": zip_bytes(WORK), "slides.zip": zip_bytes({"a.pdf": ""})}
    seen = opened(entries | zips)
    counts = {id: len(each.student.items) for id, each in seen.items()}
    assert counts == {"007": 2, "01": 3, "02": 1, "maze": 1, "s (1)": 1}
    assert seen["02"].files == {"fifteen": "02_lab7.ZIP/lab7.py"}
    assert seen.strays == {"03.rar": "archive", "list.xlsx": "stray", "slides.zip": "stray"}


@pytest.mark.parametrize(
    "ids",
    [
        ["ann_2026_8_work", "bo_2026_8_work"],
        ["hw_2026_8_ann", "hw_2026_8_bo"],
        ["ann_20260828_01_a"],
        ["lab_7_1_ann", "lab_7_2_bo"],
        ["ann_101_9001_work", "bo", "cy"],
    ],
)
def test_numbers_in_names_make_no_canvas_download(opened, ids):
    assert list(opened({f"{id}.py": BOARD for id in ids})) == ids


@pytest.mark.parametrize("ids", [["ann_101_9001_a", "bo_102_9002_a"], ["submission_1"], ["ann"]])
def test_folders_keep_their_names(opened, ids):
    seen = opened(plain(dict.fromkeys(ids, WORK)))
    assert (seen.system, list(seen)) == ("plain", ids)


def test_the_zip_that_a_class_came_from_is_no_student(opened):
    entries = plain({"ann": WORK, "bo": WORK})
    seen = opened(entries | {"all.zip": zip_bytes({f"all/{n}": t for n, t in entries.items()})})
    assert (list(seen), seen.strays) == (["ann", "bo"], {"all.zip": "whole_class"})


def test_a_lone_zip_is_a_student_or_a_class(opened):
    assert list(opened({"ann.zip": zip_bytes(WORK | {"maze.py": MAZE})})) == ["ann"]
    assert list(opened({"all.zip": zip_bytes(plain(dict.fromkeys("abc", WORK)))})) == [*"abc"]


@pytest.mark.parametrize("name", [".", "nothing"])
def test_a_class_without_students_is_refused(tmp_path, name):
    with pytest.raises(UsageError, match="submissions"):
        Class(tmp_path / name)


def test_a_linked_student_is_listed_and_not_followed(tmp_path):
    write(tmp_path, plain({"ann": WORK}) | {"ann/a.zip": zip_bytes(WORK)})
    (tmp_path / "bo").symlink_to(tmp_path / "ann")
    (tmp_path / "cy.zip").symlink_to(tmp_path / "ann/a.zip")
    seen = Class(tmp_path)
    assert (seen["bo"].labs, seen["bo"].ungraded) == ({}, [("bo", "link")])
    assert (seen["cy"].labs, seen["cy"].ungraded) == ({}, [("cy.zip", "link")])


@pytest.mark.parametrize(
    ("pattern", "entry", "name", "file"),
    [
        ("{id}_{name}_{file}", "007_แอน สมมติ_my_lab7.py", "แอน สมมติ", "my_lab7.py"),
        ("{id}_{name}", "007_Ann_Example/src/a.py", "Ann_Example", "src/a.py"),
        ("{id}_{name}/{file}", "007_Ann/a.py", "Ann", "a.py"),
        ("{name} ({id})", "Ann (007).py", "Ann", "Ann (007).py"),
        ("HW7-{id}.py", "hw7-007.py", "", "hw7-007.py"),
        ("hw*_{id}", "hw_007.py", "", "hw_007.py"),
        ("section */{id}", "section 2/007/a.py", "", "a.py"),
        ("{id} - {file}", "week 7/007 - a.py", "", "a.py"),
        ("{id}_*", "007_101_9001_a.py", "", "007_101_9001_a.py"),
    ],
)
def test_a_pattern_gives_id_name_and_file(opened, pattern, entry, name, file):
    seen = opened({entry: BOARD}, pattern)
    assert (seen.system, list(seen), seen["007"].student.name) == ("plain", ["007"], name)
    assert seen["007"].files == {"fifteen": file}


def test_one_students_folders_are_not_the_class(opened):
    assert list(opened({"007_Ann/src/a.py": BOARD, "007_Ann/test/b.py": ""}, "{id}_{name}")) == [
        "007"
    ]


def test_what_fits_no_pattern_is_listed_even_in_a_wrapper_that_fits(opened):
    names = ("1_Ann.py", "2_Bo.py", "3_Cy.py", "odd.py", "class_list.xlsx")
    seen = opened({f"week_7/{name}": BOARD for name in names}, "{id}_{name}")
    assert list(seen) == ["1", "2", "3"]
    assert seen.strays == {"odd.py": "unnamed", "class_list.xlsx": "stray"}


@pytest.mark.parametrize("pattern", ["", "{name}", "{id}{name}", "{id}_{id}", "{id}_{x}", r"(\d+)"])
def test_a_wrong_pattern_is_refused_with_an_example(tmp_path, pattern):
    with pytest.raises(UsageError, match=r"as in '{id}_{name}_{file}'"):
        Class(tmp_path, pattern)


def test_a_pattern_that_nothing_fits_shows_a_name(opened):
    # A search that went back over each field's choices would never end here.
    with pytest.raises(UsageError, match="One of them is '___"):
        opened({"_" * 200 + ".py": ""}, "{id}" + "_*" * 12 + "_!")


def test_a_zip_and_its_folder_read_alike_so_that_a_regrade_reuses_results(tmp_path):
    entries = plain({"ann": WORK | {"a.zip": zip_bytes({"m.py": MAZE}), "a.py": "#" * (2 << 20)}})
    folder, zip_ = Class(write(tmp_path / "a", entries)), Class(zipped(tmp_path / "b.zip", entries))
    assert folder["ann"].files == {"fifteen": "lab7.py", "maze": "a.zip/m.py"}
    assert (folder["ann"].labs, folder["ann"].ungraded) == (zip_["ann"].labs, zip_["ann"].ungraded)
