"""The editor, its tabs, drafts and Run, in Chromium and in Firefox."""

import json

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from judge import results
from judge.web.models import Draft, Submission
from tests.grading.test_supplied import SEVERAL
from tests.support import ROOT, TWICE, write
from tests.web.axe import barriers
from tests.web.room import code_in, come_back_to, expect_code, write_code
from tests.web.site import opened

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
DRAFT = "# ฉบับร่าง </textarea></script>\ndef isBoardLegal(b):\n    return"


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def parse_at_once(page):
    """CodeMirror parses for 20 ms and then when idle, which a test's keys do not wait for."""
    page.evaluate("() => { const now = Date.now(); Date.now = () => now; }")


def send(page, kind, grade):
    with page.expect_response("**/submit/"):
        page.click(f"[value={kind}]")
    grade()


def saved(page):
    """A page that is put away saves at once, which spares a test the wait."""
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("#saved.saved")).to_be_visible()


def tab(page, name):
    return page.get_by_role("tab", name=name)


def test_keys_indent_close_brackets_undo_and_search(page):
    parse_at_once(page)
    for language, start, keys, expected in [
        ("python", "if a:  # b", "Enter x Enter Backspace y", "if a:  # b\n    x\ny"),
        ("python", "if a:\n    b\n    els", "e :", "if a:\n    b\nelse:"),
        ("python", "a\nb", "Control+a Tab Tab Shift+Tab", "    a\n    b"),
        ("python", "a\nb", "Control+a Tab Control+z", "a\nb"),
        ("python", "f", "( [ 1 ] ) x", "f([1])x"),
        ("python", "def f():\n    return 1", "Control+a x", "x"),
        ("python", "a + 1", "Control+a (", "(a + 1)"),
        ("python", "a", "Control+/", "# a"),
        ("python", "a", "Escape Tab", "a"),
        ("java", "class A ", "{ Enter x", "class A {\n    x\n}"),
        ("c", "int f() ", "{ Enter x", "int f() {\n    x\n}"),
    ]:
        page.select_option("#work select", language)
        write_code(page, start)
        press(page, keys)
        expect_code(page, expected)
    expect(page.locator("#code .type")).to_have_text("int")
    # CodeMirror's own rules apply, though the content policy allows no <style>.
    expect(page.locator(".cm-scroller")).to_have_css("display", "flex")
    page.click("[data-do=find]")
    page.keyboard.type("x")
    page.fill("[name=replace]:not(button)", "y")
    page.press("[name=replace]:not(button)", "Enter")
    page.get_by_role("button", name="Replace all").click()
    expect_code(page, "int f() {\n    y\n}")
    page.focus("#code")
    press(page, "Control+Alt+g 1")
    page.get_by_role("button", name="Go", exact=True).click()
    expect(page.locator(".cm-activeLine")).to_have_text("int f() {")
    assert not Submission.objects.exists()


def test_thai_is_typed_and_deleted_a_mark_at_a_time_and_a_draft_survives(page):
    write_code(page, "# ")
    page.keyboard.type("ที่นี่")
    press(page, "Backspace")
    expect_code(page, "# ที่นี")
    write_code(page, DRAFT)
    page.select_option("#work select", "cpp")
    write_code(page, "int x;")
    page.reload()
    expect_code(page, "int x;")
    page.click("text=ไทย")
    expect(page.get_by_role("textbox", name="โค้ดของคุณ: lab7.cpp")).to_be_visible()
    page.select_option("#work select", "python")
    expect_code(page, DRAFT)


def test_a_draft_follows_to_another_computer_and_an_older_page_overwrites_nothing(room):
    opening = opened()
    here, there = room.seat(opening), room.seat(opening)
    there.route("**/drafts/python/?seen=*", lambda route: route.abort())
    write_code(here, DRAFT)
    saved(here)
    write_code(there, "older")
    expect(there.locator("#rival")).to_be_visible()
    assert json.loads(Draft.objects.get().files) == [["lab7.py", DRAFT]]
    there.click("text=Load that draft")
    expect_code(there, DRAFT)
    there.focus("#code")
    press(there, "Control+z")
    expect_code(there, "older")
    saved(there)
    come_back_to(here)
    expect_code(here, "older")
    write_code(here, "first")
    saved(here)
    write_code(there, "second")
    there.evaluate("dispatchEvent(new Event('online'))")
    there.click("text=Keep this one")
    saved(there)
    assert json.loads(Draft.objects.get().files) == [["lab7.py", "second"]]


def test_a_draft_of_release_0_2_moves_to_the_server(room):
    page = room.seat(opened(id=1))
    stored = json.loads((ROOT / "tests/fixtures/stored/draft-1.json").read_text("utf-8"))
    page.evaluate("stored => void Object.assign(localStorage, stored)", stored)
    page.reload()
    expect_code(page, "int x;")
    saved(page)
    page.evaluate("localStorage.clear()")
    page.reload()
    expect_code(page, "int x;")


def test_parts_are_tabs_a_provided_file_is_fixed_and_an_error_is_marked_in_its_file(
    room, use_course, tmp_path, grade_queued
):
    use_course(write(tmp_path, SEVERAL))
    page = room.seat(opened("area"))
    expect(page.get_by_role("tab")).to_have_text(["width.py", "height.py", "shape.py"])
    write_code(page, "def of(n):\n    return n + 1\n")
    tab(page, "width.py").focus()
    press(page, "ArrowLeft")
    expect(page.locator("#code")).to_contain_text("import width")
    before = code_in(page)
    page.focus("#code")
    press(page, "x Backspace Backspace Enter")
    assert code_in(page) == before
    tab(page, "height.py").click()
    expect(page.locator("[data-do=remove]")).to_be_hidden()
    write_code(page, "def of(n):\n    return twice(n)\n")
    tab(page, "width.py").click()
    send(page, "scored", grade_queued)
    page.click("#marks >> text=height.py, line 2")
    expect(page.locator(".remark")).to_contain_text("NameError")
    page.click("[data-do=find]")
    assert barriers(page) == []
    press(page, "Escape Control+Home Enter")
    expect(page.locator(".marked")).to_have_text("return twice(n)")
    write_code(page, "from extra import twice\nof = twice\n")
    expect(page.locator(".marked")).to_have_count(0)
    page.click("[data-do=add]")
    for name in ("shape.py", "extra", "extra.py"):
        page.fill("#file-name", name)
        page.press("#file-name", "Enter")
    expect(tab(page, "extra.py")).to_have_attribute("aria-selected", "true")
    write_code(page, "def twice(n):\n    return 2 * n\n")
    send(page, "scored", grade_queued)
    expect(page.locator("#result .figure")).to_have_text("3 / 3")
    page.click("[data-do=rename]")
    page.fill("#file-name", "other.py")
    page.press("#file-name", "Enter")
    expect(tab(page, "other.py")).to_be_visible()
    page.reload()
    tab(page, "other.py").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("[data-do=remove]")
    expect(page.get_by_role("tab")).to_have_count(3)


def test_run_upload_and_the_place_of_a_fault(room, use_course, tmp_path, grade_queued):
    use_course(write(tmp_path, TWICE))
    page = room.seat(opened("twice", attempt_limit=1))
    write_code(page, "def twice(n):\n    print('n is', n)\n    return 8 // n\n")
    send(page, "run", grade_queued)
    expect(page.locator("#output pre")).to_have_text(["twice(1)", "n is 1", "8"])
    page.fill("[name=input]", "twice(1, 2)")
    page.press("[name=input]", "Control+Enter")
    expect(page.locator("#output")).to_contain_text("one value for each parameter: [n]")
    page.fill("[name=input]", "twice(0)")
    send(page, "run", grade_queued)
    expect(page.locator(".marked")).to_have_text("return 8 // n")
    expect(page.locator("#history")).to_contain_text("Nothing sent yet")
    files = write(tmp_path / "own", {"a.py": "from b import twice", "b.py": "twice = abs"})
    page.set_input_files("[name=file]", [files / "a.py", files / "b.py"])
    expect(page.locator("#chosen li")).to_have_text(["a.py", "b.py"])
    send(page, "trial", grade_queued)
    assert sorted(Submission.objects.get(kind="trial").files) == ["a.py", "b.py"]
    page.click("text=Back to the editor")
    page.once("dialog", lambda dialog: dialog.accept())
    send(page, "scored", grade_queued)
    sent = Submission.objects.filter(kind="scored")
    place = results.Place("twice.py", [3], "operator")
    placed = replace(results.decode(sent.get().result), place=place)
    sent.update(result=results.encode(placed).decode())
    page.reload()
    expect(page.locator(".marked.is-place")).to_have_text("return 8 // n")


def test_a_described_language_is_coloured_and_indented(room, use_course, tmp_path):
    bank = "format: 1\nprogram: {}\nlanguages: [javascript]\ncases: [{stdin: '1', stdout: '2'}]"
    use_course(write(tmp_path, {"testcases/one.yaml": bank}))
    page = room.seat(opened("one"))
    parse_at_once(page)
    write_code(page, "if (iffy == 'if') /* if */ ")
    press(page, "{ Enter x")
    expect_code(page, "if (iffy == 'if') /* if */ {\n    x\n}")
    expect(page.locator("#code :is(.keyword, .string)")).to_have_text(["if", "'if'"])
