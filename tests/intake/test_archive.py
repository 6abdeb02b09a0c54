import stat
import zipfile

import pytest

from judge.errors import UsageError
from judge.intake import archive


def zipped(folder, *entries):
    file = folder / "class.zip"
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as made:
        for entry in entries:
            made.writestr(entry, "print(1)\n" * 20)
    return file


def unpack(file, name="unpacked"):
    (target := file.parent / name).mkdir()
    root, left_out = archive.unpack(file, target)
    names = {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}
    return names, {each.file: each.reason.code for each in left_out}


@pytest.mark.parametrize(
    ("entries", "names"),
    [
        (["a/x.py"], {"a/x.py"}),
        (["a\\x.py", "b\\x.py"], {"a/x.py", "b/x.py"}),
        (["class/a.py", "__MACOSX/class/._a.py"], {"a.py"}),
        (["week 7/a/x.py", "week 7/b/x.py"], {"a/x.py", "b/x.py"}),
        (["สมมติ/งาน7.py"], {"สมมติ/งาน7.py"}),
    ],
)
def test_the_students_are_at_the_top(tmp_path, entries, names):
    assert unpack(zipped(tmp_path, *entries)) == (names, {})


@pytest.mark.parametrize("encoding", ["cp874", "utf-8"])
def test_thai_names_whose_encoding_is_not_marked(tmp_path, encoding):
    name = "สมมติ/งาน7.py".encode(encoding)
    file = zipped(tmp_path, "x" * len(name))
    file.write_bytes(file.read_bytes().replace(b"x" * len(name), name))
    assert unpack(file) == ({"สมมติ/งาน7.py"}, {})


def test_nothing_lands_outside_and_nothing_is_replaced(tmp_path):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    bad = ["../out.py", "..\\out.py", f"{tmp_path}/out.py", "./a.py", "a.py/b.py", "ก" * 90]
    names, left_out = unpack(zipped(tmp_path, "a.py", link, *bad))
    assert names == {"a.py"}
    assert left_out == dict.fromkeys(bad, "bad_name") | {"link.py": "link"}
    assert {path.name for path in tmp_path.iterdir()} == {"class.zip", "unpacked"}


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_GB"])
def test_too_much_is_refused_before_unpacking(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 0)
    with pytest.raises(UsageError, match="Grade it in parts"):
        unpack(zipped(tmp_path, "a.py"))
    assert not [*(tmp_path / "unpacked").iterdir()]


def test_any_damaged_byte_is_harmless_or_refused_with_a_cure(tmp_path):
    file = zipped(tmp_path, "ก.py")
    sound, refused = file.read_bytes(), 0
    for at in range(len(sound)):
        file.write_bytes(sound[:at] + bytes([sound[at] ^ 0xFF]) + sound[at + 1 :])
        try:
            unpack(file, str(at))
        except UsageError as error:
            assert "Download it again" in str(error)
            refused += 1
    assert refused > 20
