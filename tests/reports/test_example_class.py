"""The example class, graded once and read in a browser."""

import subprocess
import sys
from typing import get_args

import pytest
from playwright.sync_api import expect

from judge.results import Verdict
from tests.cli.classroom import Graded
from tests.support import ROOT, environment


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    done = subprocess.run(
        [sys.executable, ROOT / "grade.py", "--seed", "7"],
        cwd=folder,
        env=environment(),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return Graded(done, folder / "out")


@pytest.fixture
def index(graded, visit):
    return visit(graded.out / "index.html")


@pytest.fixture
def student(graded, visit):
    return lambda name: visit(graded.out / "students" / f"{name}.html")


def test_it_shows_every_verdict_but_judge_error(graded):
    """The memory hog asks for all at once, as filling new pages can outlast the CPU limit."""
    cases = [case for result in graded.document["results"] for case in result["cases"]]
    assert {case["verdict"] for case in cases} == set(get_args(Verdict)) - {"judge_error"}


def test_every_page_fits_a_phone_and_requests_nothing(graded, phone_width):
    widths = {page.name: phone_width(page) for page in graded.out.rglob("*.html")}
    assert len(widths) == len(graded.scores) + 1
    assert set(widths.values()) == {360}, widths


def test_a_phone_shows_the_totals_without_scrolling(graded, visit):
    total = visit(graded.out / "index.html", 360).locator("#students td:last-child").first
    box = total.bounding_box()
    assert box["x"] + box["width"] <= 360


def test_the_table_sorts_as_numbers_both_ways(graded, index):
    totals = sorted((row["total"] for row in graded.scores.values()), key=float)
    for order in (totals, totals[::-1]):
        index.get_by_role("button", name="Total").click()
        assert index.locator("#students td:last-child").all_inner_texts() == order
    index.get_by_role("button", name="Student").click()
    assert index.locator("#students tbody th").all_inner_texts() == [*graded.scores]


def test_the_table_filters_by_name(graded, index):
    for typed, names in (("BEA", ["0003-bea-blank"]), ("มานี", ["0002-มานี-สมมติ"])):
        index.get_by_role("searchbox").fill(typed)
        assert index.locator("#students tbody th:visible").all_inner_texts() == names
    index.get_by_role("searchbox").fill("")
    assert index.locator("#students tbody th:visible").count() == len(graded.scores)


def test_a_shared_mistake_is_one_click_from_the_code(index):
    group = index.locator(".group", has_text="Programs that count the blank as a tile")
    expect(group.locator(".tag")).to_have_text("2")
    group.get_by_role("link", name="ปิติ").click()
    expect(index.locator("#fifteen-code .line").first).to_be_in_viewport()
    expect(index.locator("#fifteen").get_by_text("Your code", exact=True)).to_be_in_viewport()
    assert index.locator("#fifteen .code .k").count()


def test_folded_code_opens_from_the_file_name(student):
    page = student("0001-ada-allright")
    expect(page.locator("#maze .code")).to_be_hidden()
    page.get_by_role("link", name="maze.py").click()
    expect(page.locator("#maze .line").first).to_be_in_viewport()


def test_the_class_figures_agree_with_the_scores(graded, index):
    scores = [row["fifteen"] for row in graded.scores.values()]
    bars = index.locator("#lab-fifteen .spread b").all_inner_texts()
    assert [int(bar or 0) for bar in bars] == [scores.count(str(n)) for n in range(11)]
    firsts = [graded.result(name, "fifteen")["cases"][0]["verdict"] for name in graded.scores]
    rate = round(100 * firsts.count("accepted") / len(firsts))
    expect(index.locator("#lab-fifteen .rate").first).to_have_text(f"{rate}%")


def test_a_wrong_maze_gets_a_hint_and_two_pictures_large_enough_to_read(student):
    maze = student("0003-bea-blank").locator("#maze")
    expect(maze.locator(".callout")).to_contain_text("Hint")
    boxes = [each.bounding_box() for each in maze.locator(".example svg").all()]
    assert len(boxes) == 2
    assert all(max(box["width"], box["height"]) >= 160 for box in boxes)


def test_an_error_marks_the_students_own_line(graded, student):
    problem = graded.result("0006-ivy-index", "fifteen")["cases"][0]["problem"]["params"]
    faulty = student("0006-ivy-index").locator("#fifteen .faulty")
    expect(faulty).to_have_attribute("data-n", str(problem["line"]))
    expect(faulty).to_have_text(problem["source"])


def test_names_in_sentences_show_as_code(index, student):
    names = ["findshortestway", "findShortestWay"]
    assert index.locator("#attention code").all_inner_texts() == names
    assert student("0008-syd-syntax").locator("#maze .case[open] code").all_inner_texts() == names


def test_print_unfolds_the_failures(student):
    page = student("0003-bea-blank")
    failure = page.locator("#maze .wrong_answer dl").last
    assert not failure.evaluate("each => each.checkVisibility()")
    page.emulate_media(media="print")
    assert failure.evaluate("each => each.checkVisibility()")
    expect(page.locator("nav")).to_be_hidden()
