"""The editor's colours and keys, in Chromium."""

import random

HIGHLIGHT = """async ([texts, language]) => {
  const { highlight } = await import("/static/labjudge/highlight.js");
  return texts.map((text) => highlight(text, language));
}"""
COPY = "[...document.querySelector('.copy').children].map((line) => line.textContent).join('\\n')"


def test_each_language_is_coloured_by_its_own_rules(page):
    samples = {
        "python": (
            "def f(): # 'a\n  return f\"#\\\"\" + '''x\nif''' // 1e-3, 'open",
            'keyword:def call:f comment:# \'a keyword:return string:f"#\\"" '
            "string:'''x string:if''' number:1e-3 string:'open",
        ),
        "java": (
            "@Override int x1 = '\"'; /* if\n*/ String def // \"",
            "marker:@Override keyword:int string:'\"' comment:/* if comment:*/ known:String "
            'comment:// "',
        ),
        "cpp": (
            "#include <map>\nauto ifค่า = 1'000; /* open",
            "marker:#include <map> keyword:auto number:1'000 comment:/* open",
        ),
    }
    for language, (code, expected) in samples.items():
        [lines] = page.evaluate(HIGHLIGHT, [[code], language])
        told = " ".join(f"{kind}:{text}" for line in lines for kind, text in line if kind)
        assert told == expected


def test_colouring_never_changes_the_text(page):
    draw = random.Random(1)
    bits = [*"\"'\\\n#/*@( \tก่😀", '"""', "'''", "if", "f", "12", "<b>", "&amp;"]
    texts = ["".join(draw.choices(bits, k=draw.randrange(25))) for _each in range(150)]
    for language in ("python", "java", "cpp", "c"):
        for text, lines in zip(texts, page.evaluate(HIGHLIGHT, [texts, language]), strict=True):
            assert "\n".join("".join(piece for _kind, piece in line) for line in lines) == text
    page.focus("#code")
    for text in texts[:25]:
        page.keyboard.insert_text(text)
        page.keyboard.press(draw.choice(["ArrowUp", "Backspace", "Shift+ArrowUp", "Control+z"]))
        assert page.evaluate(COPY) == page.input_value("#code")


def test_keys_indent_and_undo_takes_them_back(page):
    for language, start, keys, expected in [
        ("python", "if a:  # b", "Enter x Enter Backspace y", "if a:  # b\n    x\ny"),
        ("python", "# note:", "Enter x", "# note:\nx"),
        ("python", "if a:\n\tif b:", "Enter x", "if a:\n\tif b:\n\t\tx"),
        ("python", "ab", "Tab x", "ab  x"),
        ("python", "a\n\nb", "Control+a Tab Tab Shift+Tab", "    a\n\n    b"),
        ("python", "      a", "Shift+Tab x", "  ax"),
        ("python", "a\nb", "Control+a Tab Control+z", "a\nb"),
        ("python", "a", "Escape Tab", "a"),
        ("cpp", "if (a) {", "Enter x Enter }", "if (a) {\n    x\n}"),
    ]:
        page.select_option("#work select", language)
        page.fill("#code", start)
        for key in keys.split():
            page.keyboard.press(key)
        assert page.input_value("#code") == expected, keys


def test_the_caret_stays_in_view_and_the_copy_under_the_text(page):
    page.fill("#code", "x = 1\n" * 200 + "# " + "ยาวมาก long " * 40)
    area, box = (
        page.eval_on_selector(
            selector,
            "it => [it.scrollWidth - it.clientWidth - it.scrollLeft, it.scrollLeft,"
            " it.scrollHeight - it.clientHeight - it.scrollTop, it.scrollTop]",
        )
        for selector in ("#code", ".editor")
    )
    assert area == [0, 0, 0, 0]
    assert box[0] < 50 < box[1]
    assert box[2] < 50 < box[3]


def test_a_huge_text_is_shown_plain(page):
    page.fill("#code", "x" * 100_001)
    assert page.locator(".coloured").count() == 0
    page.fill("#code", "return")
    assert page.text_content(".coloured .keyword") == "return"
