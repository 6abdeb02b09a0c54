"""A class's zip, and the students' own."""

import stat
import tracemalloc
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.errors import UsageError
from judge.intake import limits
from judge.intake.download import open_download
from tests.downloads import SYSTEMS, blackboard, canvas, plain, zip_bytes, zipped
from tests.intake.classes import BOARD, LABS, MAZE, OLD_BOARD, WORK, Class

LINK = zipfile.ZipInfo("link.py")
LINK.external_attr = (stat.S_IFLNK | 0o777) << 16
CLIMBERS = ["../out.py", "..\\out.py", "/out.py", "C:\\out.py", "./a.py", "a.py/b.py", "ก" * 400]


def patched(data, offset, value):
    """With a field changed in the list's record of the last entry."""
    at = data.rindex(b"PK\1\2") + offset
    return data[:at] + value + data[at + len(value) :]


def encrypted(entries):
    return patched(zip_bytes(entries), 8, b"\1")


def nested(depth):
    return zip_bytes({"z.zip": nested(depth - 1)} if depth > 1 else WORK)


def flipped(data):
    for at in range(len(data)):
        yield data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("entries", "files"),
    [
        (["a/x.py"], {"a": "x.py"}),
        (["a\\x.py", "b\\x.py"], {"a": "x.py", "b": "x.py"}),
        (["class/a.py", "__MACOSX/class/._a.py"], {"a": "a.py"}),
        (["week 7/a/x.py", "week 7/b/x.py"], {"a": "x.py", "b": "x.py"}),
        (["ann/x.py", "Ann/y.py", "CON/<b>:.py"], {"ann": "x.py", "Ann": "y.py", "CON": "<b>:.py"}),
    ],
)
def test_the_students_are_at_the_top(in_zip, entries, files):
    seen = in_zip(dict.fromkeys(entries, BOARD))
    assert ({id: each.files["fifteen"] for id, each in seen.items()}, seen.strays) == (files, {})


def test_a_wrapper_around_students_zips(in_zip):
    assert list(in_zip({f"week 7/{id}.zip": zip_bytes(WORK) for id in "ab"})) == ["a", "b"]


@pytest.mark.parametrize("encoding", ["cp874", "utf-8"])
def test_thai_names_whose_encoding_is_not_marked(tmp_path, in_zip, encoding):
    name = "สมมติ/งาน7.py".encode(encoding)
    data = zip_bytes({"x" * len(name): BOARD}).replace(b"x" * len(name), name)
    (tmp_path / "thai.zip").write_bytes(data)
    assert Class(tmp_path / "thai.zip")["สมมติ"].files == {"fifteen": "งาน7.py"}
    assert in_zip({"a/b.zip": data})["a"].files == {"fifteen": "b.zip/สมมติ/งาน7.py"}


def test_a_name_may_be_longer_than_a_file_system_takes(in_zip):
    seen = in_zip(blackboard({"ann": WORK}, title="งานปฏิบัติการ" * 8))
    assert seen["ann"].files == {"fifteen": "lab7.py"}


def test_nothing_lands_outside_and_nothing_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    file = zipped(tmp_path / "class.zip", {"a.py": BOARD} | dict.fromkeys([LINK, *CLIMBERS], "?"))
    with ExitStack() as stack:
        download = open_download(file, LABS, stack)
        (unpacked,) = (path for path in tmp_path.rglob("*") if path.is_file() and path != file)
        assert (unpacked.read_text(), download.secrets) == (BOARD, (file, unpacked.parent))
    assert [*tmp_path.iterdir()] == [file]
    strays = {each.file: each.reason.code for each in download.strays}
    assert strays == dict.fromkeys(CLIMBERS, "bad_name") | {"link.py": "link"}


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_GB", "MAX_INDEX_MB"])
def test_too_much_is_refused(in_zip, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(UsageError, match=r"class.zip holds over .* Grade it in parts"):
        in_zip(WORK)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2])
def test_a_class_may_be_compressed_in_other_ways(tmp_path, method):
    with zipfile.ZipFile(tmp_path / "class.zip", "w", method) as archive:
        archive.writestr("ann.py", BOARD)
    assert Class(tmp_path / "class.zip")["ann"].text == BOARD


def test_a_zip_with_nothing_but_a_refused_entry_names_it(in_zip):
    with pytest.raises(UsageError, match=r"no submissions but '\.\./a\.py'"):
        in_zip({"../a.py": BOARD})
    seen = in_zip({"ann.py": BOARD, "bo.zip": zip_bytes({"../a.py": BOARD})})
    assert seen["bo"].ungraded == [("bo.zip/../a.py", "bad_name")]


def test_an_encrypted_class_is_refused(tmp_path):
    (tmp_path / "class.zip").write_bytes(encrypted(WORK))
    with pytest.raises(UsageError, match=r"class.zip is encrypted"):
        Class(tmp_path / "class.zip")


def test_any_damaged_byte_is_harmless_or_refused_with_a_cure(tmp_path):
    file, refused = tmp_path / "class.zip", 0
    for data in flipped(zip_bytes({"ก.py": BOARD, "ข.py": BOARD})):
        file.write_bytes(data)
        try:
            seen = Class(file)
            assert [each.text for each in seen.values()] + [BOARD] * len(seen.strays) == [BOARD] * 2
        except UsageError as error:
            assert "class.zip" in str(error)
            refused += 1
    assert refused > 20


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (b"", "w.zip", "zip_damaged"),
        (zip_bytes(WORK)[:-30], "w.zip", "zip_damaged"),
        (encrypted(WORK), "w.zip", "zip_encrypted"),
        (nested(4), "w.zip/z.zip/z.zip/z.zip", "zip_nested"),
        (patched(zip_bytes(WORK), 10, b"\x0c"), "w.zip/lab7.py", "zip_method"),
        (zip_bytes({LINK: "../lab7.py"}), "w.zip/link.py", "link"),
        (zip_bytes({"../lab7.py": BOARD}), "w.zip/../lab7.py", "bad_name"),
        (zip_bytes({"a/" * 400 + "lab7.py": BOARD}), "w.zip" + "/a" * 16, "too_deep"),
        (zip_bytes({"v/pyvenv.cfg": "", "v/Lib/lab7.py": BOARD}), "w.zip/v", "environment"),
    ],
    ids=range(9),
)
def test_a_bad_zip_costs_only_its_student(opened, data, name, reason):
    seen = opened(canvas({"1": {"w.zip": data, "m.py": MAZE}, "2": {"w.zip": nested(3)}}))
    assert (seen["1"].files, seen["1"].ungraded) == ({"maze": "m.py"}, [(name, reason)])
    assert seen["2"].text == BOARD


def test_any_damaged_byte_of_a_students_zip_is_harmless_or_explained(in_zip):
    seen = in_zip({f"{at}.zip": data for at, data in enumerate(flipped(zip_bytes(WORK)))})
    assert len(seen) == len(zip_bytes(WORK))
    for each in seen.values():
        if "fifteen" in each.labs:
            problem = getattr(each.labs["fifteen"].code, "problem", None)
            assert (
                problem.code in ("zip_damaged", "file_too_large") if problem else each.text == BOARD
            )


def test_a_students_zips_share_their_limits(in_zip, monkeypatch):
    monkeypatch.setattr(limits, "MAX_OWN_INDEX_MB", 1)
    monkeypatch.setattr(limits, "MAX_TOTAL_MB", 1)
    monkeypatch.setattr(limits, "MAX_FILES", 5)
    monkeypatch.setattr(limits, "MAX_OWN_ENTRIES", 1500)
    many = zip_bytes({f".git/{n}": "" for n in range(800)})
    long_list = zip_bytes({f".git/{n:0900}": "" for n in range(700)})
    padded = bytes(700_000) + zip_bytes({})
    students = {
        "count": {"a.zip": many, "b.zip": many},
        "names": {"a.zip": long_list, "b.zip": long_list},
        "bytes": {"w.zip": zip_bytes({"a.zip": padded, "b.zip": padded})},
        "files": {"w.zip": zip_bytes({f"{n}.txt": "" for n in range(9)})},
    }
    seen = in_zip(plain(students))
    assert seen["count"].ungraded == seen["names"].ungraded == [("b.zip", "zip_crowded")]
    assert seen["bytes"].ungraded == [("w.zip/b.zip", "too_much")]
    assert seen["files"].ungraded[-1] == ("w.zip/5.txt …", "too_many_files")


@pytest.mark.parametrize(("claim", "reason"), [(None, "file_too_large"), (99_999, "zip_damaged")])
def test_a_bomb_is_never_inflated(in_zip, claim, reason):
    bomb = zip_bytes({"lab7.py": bytes(40 << 20)})
    if claim:
        bomb = patched(bomb, 24, claim.to_bytes(4, "little"))
    tracemalloc.start()
    try:
        seen = in_zip({"ann/w.zip": bomb})
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()
    assert seen["ann"].labs["fifteen"].code.problem.code == reason


def test_a_file_beside_a_zip_comes_before_the_zips(opened):
    ann = opened({"ann/a.py": BOARD, "ann.zip": zip_bytes({"lab7.py": OLD_BOARD})})["ann"]
    assert (ann.text, ann.ungraded) == (BOARD, [("ann.zip/lab7.py", "rival")])


PIECES = ("..", ".", "/", "\\", "_", " - ", "1", "=1+1", "<b>", "\n", "ก", "a.py", ".zip", "LATE")
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)


@given(st.sampled_from(list(SYSTEMS)), NAMES, NAMES)
def test_no_name_harms_a_classmate_or_leads_out_of_a_box(tmp_path_factory, system, name, file):
    main = f"open({file!r})\n{BOARD}"
    students = {("101", f"x{name}"): {"lab7.py": main, file: "1"}, "102": WORK, "103": WORK}
    seen = Class(zipped(tmp_path_factory.mktemp("names") / "c.zip", SYSTEMS[system](students)))
    assert seen["102"].text == seen["103"].text == BOARD
    for helper in (name for each in seen.values() if each.labs for name in each.helpers):
        assert (Path("/box") / helper).resolve().parent.is_relative_to("/box")
