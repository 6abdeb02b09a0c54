"""Images and formulas in a statement."""

from xml.etree.ElementTree import fromstring

import pytest

from judge.reports.statement import embedded, render
from tests.support import TWICE, labjudge, write

FILES = {"a b.png": b"1", "img/แผน.svg": "<svg/>", "solution.py": "", "solution.png": b"2"}


@pytest.fixture
def folder(tmp_path):
    lab = write(tmp_path / "lab", FILES | {"../other.png": b"3", "big.png": bytes(3 << 20)})
    (lab / "code.png").symlink_to("solution.py")
    (lab / "out.png").symlink_to("../other.png")
    return lab


def test_an_image_of_the_labs_own_is_shown(folder):
    shown = render("![one](<a b.png>) ![two](./img/แผน.svg)", folder, embedded)
    assert '<img src="data:image/png;base64,MQ==" alt="one">' in shown.html
    assert ([*shown.images], shown.faults) == (["a b.png", "img/แผน.svg"], [])


@pytest.mark.parametrize(
    "address",
    [
        "solution.py",
        "solution.png",
        "code.png",
        "out.png",
        "../other.png",
        "big.png",
        "gone.png",
        "%00.png",
        "https://example.org/a.png",
        "//example.org/a.png",
        "data:image/png;base64,MQ==",
    ],
)
def test_any_other_is_left_as_text_with_its_line(folder, address):
    shown = render(f"# Task\n\nSee\n![<b>]({address})", folder, embedded)
    assert "<img" not in shown.html and "&lt;b&gt;" in shown.html
    assert (shown.images, [line for line, _cure in shown.faults]) == ({}, [4])


@pytest.mark.parametrize(
    ("text", "tag", "drawn"),
    [
        (r"$a_1 < b$", "msub", "a1<b"),
        ("$$\n\\frac{1}{n}\n$$", "mfrac", "1n"),
        (r"เมื่อ$\text{ผลรวม} \le 5$แล้ว", "mtext", "ผลรวม≤5"),
        (r"$\text{<script>x</script>}$", "mtext", "<script>x</script>"),
        (r"$\href{javascript:x}{y} \style{color:red}{z}$", "mi", "yz"),
    ],
)
def test_a_formula_becomes_mathml_and_nothing_else(folder, text, tag, drawn):
    html = render(text, folder).html
    math = fromstring(f"<div>{html}</div>").find(".//{*}math")
    assert math.find(f".//{{*}}{tag}") is not None and "".join(math.itertext()) == drawn
    assert not any(word in html for word in ("<script", "href", "style="))


@pytest.mark.parametrize("text", ["It costs $5 or $10.", r"\$x\$", "`$x$`", "$5-$10"])
def test_money_and_code_are_no_formula(folder, text):
    shown = render(text, folder)
    assert (shown.html.count("$"), shown.faults) == (2, [])


@pytest.mark.parametrize("latex", ["x^", r"\fraq{1}{2}", r"\left( x", "{" * 1900 + "x"])
def test_a_broken_formula_stays_as_it_was_typed(folder, latex):
    shown = render(f"One\n\n${latex}$", folder)
    assert f"<code>${latex}$</code>" in shown.html and shown.faults[0][0] == 3


def test_a_handout_has_the_images_and_a_page_that_draws_formulas(tmp_path):
    own = {"statement.th.md": "$2n$ ![](img/a.png) ![](b.png)", "img/a.png": b"1", "c.png": b"2"}
    write(tmp_path, TWICE | {f"reference/twice/{name}": text for name, text in own.items()})
    run = labjudge("handout", "given", cwd=tmp_path)
    assert "statement.th.md:1: An image is not shown." in run.stdout
    assert [*tmp_path.glob("given/**/*.png")] == [tmp_path / "given/twice/img/a.png"]
    page = (tmp_path / "given/twice/statement.th.html").read_text()
    assert all(part in page for part in ('lang="th"', "<math", "base64,MQ=="))
