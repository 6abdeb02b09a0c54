import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from judge.text import decode

CODE = "def twice(n):\n    return 2 * n\n"
WORDS = ("ก", "นับ", "ได้", "แถว", "คี่", "ผลรวม", "ค่าเฉลี่ย", "ตรวจสอบ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp874"])
@pytest.mark.parametrize("line", ["# {}\n", "{} = 1\n", "print('{}')\n", "row_{}_1 = []\n"])
def test_one_thai_word_is_read_in_any_amount_of_code(encoding, line):
    for word in WORDS:
        for before, after in (("", ""), (CODE, ""), ("", CODE), (CODE * 70, CODE * 200)):
            text = before + line.format(word) + after
            assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("─│★→½")
@example("\x1b[31mé")
@example("+/v8")
def test_valid_utf8_is_never_read_as_anything_else(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("text", ["# für Jürgen\n", "# “row” \N{EN DASH} done…\n"])
def test_western_windows_text(text):
    assert decode(text.encode("cp1252")) == text


@given(st.binary().map(lambda data: data.replace(b"\0", b"").replace(b"\n", b"")))
def test_stray_bytes_in_a_comment_leave_the_code_alone(stray):
    assert decode(CODE.encode() + b"# " + stray).startswith(CODE)


def test_line_ends_become_plain():
    assert decode(b"a\r\nb\rc\n\r\n") == "a\nb\nc\n\n"


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_text(data):
    assert decode(data) == ""


@pytest.mark.parametrize("data", [b"\0", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"a" * 9000 + b"\0"])
def test_binary_is_not_text(data):
    assert decode(data) is None


@pytest.mark.parametrize("rows", [1, 300])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José García", "cp1252"),
        ("สมมติ ตัวอย่าง", "cp874"),
        ("สมมติ García", "utf-8"),
        ("สมมติ García", "utf-16"),
    ],
)
def test_prose_tells_western_names_from_thai_ones(name, encoding, rows):
    text = "id,name\n" + f"6630001021,{name}\n" * rows
    assert decode(text.encode(encoding), prose=True) == text
