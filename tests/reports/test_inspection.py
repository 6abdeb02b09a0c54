"""The place and the stepper on a report's pages, in a browser."""

from playwright.sync_api import expect

from tests.grading.labs import write_lab
from tests.grading.test_place import BANK, RIGHT
from tests.support import labjudge, write

WRONG = RIGHT.replace("x > least:", "x >= least:  # <b>bold</b>")


def test_a_report_marks_the_place_and_steps_through_the_run(visit, tmp_path):
    course = write_lab(tmp_path, BANK, RIGHT)
    write(course, {f"submissions/{name}/lab.py": WRONG for name in ("ann", "bob")})
    assert labjudge("grade", cwd=course).returncode == 0
    (report,) = course.glob("out/**/ann.html")
    page = visit(report)
    expect(page.locator(".place")).to_contain_text("Look at the comparison on line 4.")
    expect(page.locator("#lab-code .placed")).to_have_text("if x >= least:  # <b>bold</b>")
    assert "x &gt; least" not in report.read_text(encoding="utf-8")

    page.get_by_text("The run, step by step").click()
    state, pointer = page.locator(".state:visible"), page.locator(".pointer:visible span")
    page.locator("label:visible", has_text="Next").click()
    expect(state.locator(".changed")).to_have_text("total = 0")
    page.keyboard.press("ArrowRight")
    expect(state).to_contain_text("After line 3")
    line = page.locator(".stepper .line[data-n='3']")
    assert abs(pointer.bounding_box()["y"] - line.bounding_box()["y"]) < 2
    page.locator("label:visible", has_text="Back").click()
    expect(state).to_contain_text("After line 2")

    expect(visit(course / "out/index.html").locator(".comes")).to_contain_text("if x > least:")
