"""A whole lab, and two courses through a term, in Chromium against `labjudge serve`."""

import csv
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support import ROOT, TWICE, labjudge, write
from tests.web.axe import barriers
from tests.web.room import write_code
from tests.web.site import PASSWORD, RIGHT, WRONG

ROSTER = (
    "Student ID;Name;Section\r\n"
    "0063001;Mali Example;1\r\n"
    "0063002;ต้นกล้า ตัวอย่าง;1\r\n"
    "0063003;Dao Example;2\r\n"
)
GRADEBOOK = "id,name,Lab 7 (20)\n0063001,Mali Example,{}\n0063002,ต้นกล้า ตัวอย่าง,{}\n"
PATIENCE = 30_000


@pytest.fixture
def log_in(served, browser):
    """Somebody sits down at a computer of their own, with the password that they were given."""
    complaints = []
    expect.set_options(timeout=PATIENCE)

    def sit_down(username, password):
        context = contexts.enter_context(browser.new_context(timezone_id="Asia/Bangkok"))
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda said: "Policy" in said.text and complaints.append(said.text))
        page.goto(served.url)
        page.fill("#id_username", username)
        page.fill("#id_password", password)
        page.keyboard.press("Enter")
        page.fill("#id_new_password", PASSWORD)
        page.fill("#id_again", PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_text("Your password is changed").wait_for()
        return page

    with ExitStack() as contexts:
        yield sit_down
    expect.set_options(timeout=None)
    assert complaints == []
    assert "Traceback" not in served.output


def shows(place, text):
    expect(place).to_contain_text(text)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def choose_file(page, label, text):
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label(label, exact=True).set_input_files(file)


def download(page, name):
    with page.expect_download() as started:
        press(page, name, "link")
    return started.value.suggested_filename, started.value.path().read_text("utf-8-sig")


def submit(page, code):
    write_code(page, code.decode())
    # After the end the button looks disabled, and the server still has the last word.
    page.locator("[value=scored]").click(force=True)


def test_a_whole_lab(served, log_in):
    teacher = log_in(served.username, served.password)
    press(teacher, "Import a roster", "link")
    choose_file(teacher, "Roster", ROSTER)
    press(teacher, "Preview")
    press(teacher, "Yes, import it")
    shows(teacher.locator("main"), "3 students have no password yet")
    press(teacher, "First passwords", "link")
    press(teacher, "Make the passwords")
    slip = teacher.locator(".slip", has_text="Mali Example")
    shows(slip, served.url)
    mali = log_in(slip.locator(".login").inner_text(), slip.locator(".password").inner_text())
    expect(mali.locator(".lab-card")).to_have_count(0)

    press(teacher, "Labs", "link")
    press(teacher, re.compile("Open for a class.*15-puzzle"), "link")
    expect(teacher.get_by_label("Length in minutes")).to_have_value("45")
    expect(teacher.get_by_label("Time zone")).to_have_value("Asia/Bangkok")
    teacher.get_by_label("For", exact=True).select_option("1")
    press(teacher, "Open the lab")
    row = teacher.locator("tr", has_text="Mali Example")
    shows(row, "Not submitted")
    teacher.get_by_label("Name or id").fill("half typed")

    mali.reload()
    mali.locator(".lab-card a").first.click()
    submit(mali, WRONG)
    shows(mali.locator("#result"), "when the blank is counted as a tile")
    shows(mali.locator("#result"), "The smallest failing input")
    # One draw in a thousand lets this mistake through, and the board names it then too.
    shows(row, "Count the blank as a tile")
    shows(teacher.locator(".troubles"), "Count the blank as a tile")

    submit(mali, RIGHT)
    shows(mali.locator("#standing"), "10 / 10")
    shows(row, "Solved")
    expect(teacher.get_by_label("Name or id")).to_have_value("half typed")

    press(teacher, "End now")
    shows(teacher.locator("main"), "The lab has ended for everyone")
    submit(mali, RIGHT + b"# too late\n")
    shows(mali.locator("#problem"), "This lab has ended")

    press(teacher, "Submissions", "link")
    expect(teacher.locator("tbody tr")).to_have_count(2)
    press(teacher, "Download", "link")
    name, scores = download(teacher, "Download CSV")
    assert name == "fifteen-1-scores.csv"
    assert list(csv.reader(scores.splitlines())) == [
        ["student", "name", "fifteen", "total", "max", "notes"],
        ["0063001", "Mali Example", "10", "10", "10", ""],
        ["0063002", "ต้นกล้า ตัวอย่าง", "0", "0", "10", "fifteen: not handed in"],
    ]
    choose_file(teacher, "Exported gradebook", GRADEBOOK.format("", ""))
    press(teacher, "Fill the gradebook")
    filled = download(teacher, "Download the filled gradebook")
    assert filled == ("class.csv", GRADEBOOK.format(20, 0))


def import_roster(teacher, text):
    press(teacher, "Import a roster", "link")
    choose_file(teacher, "Roster", text)
    press(teacher, "Preview")
    press(teacher, "Yes, import it")
    shows(teacher.locator("main"), "The roster is imported")


def open_lab(teacher, title):
    press(teacher, "Labs", "link")
    press(teacher, re.compile(f"Open for a class.*{title}"), "link")
    press(teacher, "Open the lab")
    shows(teacher.locator("main"), "Not submitted")


def enter(student, course):
    student.click(".bar .course")
    press(student, course, "link")
    expect(student.locator(".lab-card")).to_have_count(1)
    student.locator(".lab-card a").first.click()


def test_two_courses_side_by_side_through_a_term(served, log_in, tmp_path):
    bank = TWICE["testcases/twice.yaml"] + "rubric: {Style: {points: 2, deductions: {Terse: 1}}}\n"
    folder = write(tmp_path / "other", TWICE | {"testcases/twice.yaml": bank})
    flags = ["--add", folder, "--id", "ds", "--title", "Data Structures", "--instructor", "kit"]
    added = labjudge("courses", *flags, "--data", served.data).stdout
    first = log_in(served.username, served.password)
    second = log_in("kit", re.search(r"Password: (\S+)", added)[1])

    import_roster(first, ROSTER)
    press(first, "First passwords", "link")
    press(first, "Make the passwords")
    password = first.locator(".slip", has_text="Mali Example").locator(".password").inner_text()
    import_roster(second, "id,name\n63001,Mali Example\n63009,Noi Madeup\n")  # As Excel saves it.
    open_lab(first, "15-puzzle")
    open_lab(second, "twice")
    assert second.request.get(first.url).status == first.request.get(second.url).status == 404

    mali = log_in("0063001", password)
    shows(mali.locator("h1"), "Your courses")
    press(mali, ROOT.name, "link")
    mali.locator(".lab-card a").first.click()
    submit(mali, WRONG)
    shows(mali.locator("#result"), "The smallest failing input")
    shows(first.locator(".troubles"), "Count the blank as a tile")
    assert barriers(mali) == barriers(first) == []
    submit(mali, RIGHT)
    shows(mali.locator("#standing"), "10 / 10")
    enter(mali, "Data Structures")
    submit(mali, b"def twice(n):\n    return n + n\n")
    shows(mali.locator("#standing"), "3 / ")

    press(second, "End now")
    shows(second.locator("main"), "The lab has ended for everyone")
    press(second, "Marking", "link")
    press(second, "Start marking")
    second.get_by_label("Terse").check()
    press(second, "Save and go on")
    press(second, "Release the marks")
    press(second, "Yes, change it")
    shows(second.locator("main"), "Hide the marks again")
    mali.reload()
    press(mali, "Your marks", "link")
    shows(mali.locator("main"), "4 / 5")
    mali.locator("main textarea").fill("It is short, but is it unclear?")
    press(mali, "Ask for a second look")
    shows(mali.locator("main"), "is it unclear?")
    press(second, "Mali Example", "link")
    second.fill("[name=answer]", "It needs a docstring.")
    press(second, re.compile("^Save$"))
    shows(second.locator("main"), "It needs a docstring.")
    mali.reload()
    shows(mali.locator("main"), "It needs a docstring.")
    assert barriers(mali) == []

    for teacher, total in ((first, "10"), (second, "4")):
        press(teacher, "Scores", "link")
        shows(teacher.locator("tr", has_text="Mali Example"), total)
        table = csv.DictReader(download(teacher, "Download CSV")[1].splitlines())
        assert [row["total"] for row in table if row["name"] == "Mali Example"] == [total]

    second.get_by_role("link", name="Course", exact=True).click()
    second.get_by_label("This term has ended").check()
    press(second, "Save")
    shows(second.locator("main"), "The changes are saved")
    second.get_by_label("Name of the new term").fill("Next term")
    press(second, "Start a new term")
    import_roster(second, "id,name\n64001,Fah Sample\n")
    open_lab(second, "twice")
    assert mali.request.get(second.url).status == 404
    mali.reload()
    shows(mali.locator("main"), "This term has ended")
    shows(mali.locator("main"), "4 / 5")
