"""A second click, tab or reload in Chromium, and two requests at once on each database."""

import pytest
from playwright.sync_api import expect

from judge.web.models import Opening, Submission, Token, User
from tests.support import TWICE, write
from tests.web.room import come_back_to, expect_code, write_code
from tests.web.servers import Served
from tests.web.site import RIGHT, opened, person


@pytest.fixture
def desk(room):
    person("teacher", "instructor")
    return room.seat(username="teacher")


def test_a_double_click_adds_five_minutes_and_an_older_settings_tab_leaves_them(desk):
    opening = opened(minutes_ago=-60)
    settings = desk.context.new_page()
    settings.goto(f"/staff/labs/{opening.pk}/settings/")
    desk.goto(f"/staff/labs/{opening.pk}/")
    desk.click("text=Start now")
    desk.dblclick("text=Add 5 minutes", delay=60)
    expect(desk.get_by_text("5 more minutes")).to_be_visible()
    started = Opening.objects.get().start
    settings.fill("#id_attempt_limit", "3")
    settings.click("text=Save")
    expect(settings.get_by_text("The changes are saved")).to_be_visible()
    assert Opening.objects.values_list("start", "minutes", "attempt_limit").get() == (
        started,
        50,
        3,
    )


def test_a_question_is_answered_with_yes_or_cancel(desk):
    opening = opened(minutes_ago=10)
    for button, minutes in (("Cancel", 45), ("Yes, change it", 5)):
        desk.goto(f"/staff/labs/{opening.pk}/settings/")
        desk.fill("#id_minutes", "5")
        desk.click("text=Save")
        desk.click(f"text={button}")
        expect(desk.locator(".tabs")).to_be_visible()
        assert Opening.objects.get().minutes == minutes
    desk.click("text=History")
    expect(desk.locator("tbody")).to_contain_text("Length in minutes: 45 → 5")


def test_slips_outlast_a_double_click_a_reload_and_the_language_button(room, desk, tmp_path):
    desk.goto("/staff/people/roster/")
    (tmp_path / "class.csv").write_text("id,name\n001,Mali Example\n")
    desk.set_input_files("[name=file]", tmp_path / "class.csv")
    desk.click("button:text('Preview')")
    desk.dblclick("text=Yes, import it")
    desk.click(".callout >> text=First passwords")
    desk.dblclick("text=Make the passwords")
    password = desk.inner_text(".password")
    desk.reload()
    desk.click("text=ไทย")
    expect(desk.locator("html")).to_have_attribute("lang", "th")
    assert desk.inner_text(".password") == password
    assert User.objects.get(username="001").check_password(password)
    elsewhere = room.seat(username="teacher")
    elsewhere.goto(desk.url)
    expect(elsewhere.locator(".password")).to_have_count(0)


def test_reloading_a_new_token_makes_no_other(page):
    page.goto("/tokens/")
    page.click("text=Make a token")
    token = page.input_value("#token")
    page.reload()
    assert (page.input_value("#token"), Token.objects.count()) == (token, 1)


def test_the_same_code_after_a_lost_answer_and_a_reload_costs_one_attempt(page, grade_queued):
    held = []
    page.route("**/submit/", lambda route: held.append(route.fetch()))
    write_code(page, RIGHT.decode())
    page.click("[value=scored]")
    expect(page.locator("#progress")).to_have_text("Sending…")
    while not held:
        page.wait_for_timeout(20)
    page.unroute("**/submit/")
    page.reload()
    grade_queued()
    page.press("[value=scored]", "Enter")
    expect(page.locator("#progress")).to_contain_text("no further attempt")
    assert Submission.objects.count() == 1
    page.click("text=ไทย")
    expect(page.locator("#history")).not_to_contain_text("Accepted")
    expect(page.locator("#history time")).to_contain_text("UTC")


def test_an_older_tab_follows_the_draft(page):
    older = page.context.new_page()
    older.goto(page.url)
    write_code(page, "an hour's work")
    expect_code(older, "an hour's work")
    older.press("#code", "Control+End")
    older.press("#code", "!")
    come_back_to(page)
    page.reload()
    expect_code(page, "an hour's work!")


def test_the_board_keeps_its_filter_and_tells_of_changed_files(desk, tmp_path, use_course):
    use_course(write(tmp_path, TWICE))
    desk.goto(f"/staff/labs/{opened('twice').pk}/?stage=solved")
    desk.fill("[name=q]", "ann")
    desk.press("[name=q]", "Enter")
    desk.wait_for_url("**q=ann")
    expect(desk.get_by_text("Nobody fits")).to_be_visible()
    write(tmp_path, {"reference/twice/solution.py": "def twice(n):\n    return n + n\n"})
    expect(desk.get_by_text("files have changed on disk")).to_be_visible()


AT_ONCE = """
    import time
    from concurrent.futures import ThreadPoolExecutor
    from pathlib import Path
    from django.conf import settings
    from judge.web.submitting import receive

    teacher, opening = person("teacher", "instructor"), opened("twice")

    def press(page, keys, **form):
        clients = [logged_in(teacher, SERVER_NAME="localhost") for _key in keys]
        address = f"/staff/labs/{opening.pk}/{page}/"
        with ThreadPoolExecutor(len(keys)) as pool:
            sent = pool.map(lambda c, key: c.post(address, form | {"once": key}), clients, keys)
            assert {each.status_code for each in sent} == {302}

    def graded():
        while Submission.objects.exclude(state="done").exists():
            time.sleep(0.05)

    press("clock", "aaabbc", action="more")
    print(sorted(each.fields["minutes"] for each in Change.objects.all()))
    receive(person("ann"), opening, "twice.py", b"def twice(n): return n * n")
    graded()
    Path(settings.SITE.course, "reference/twice/solution.py").write_text("twice = lambda n: n * n")
    press("rejudge", "ddd")
    graded()
    print(Rejudge.objects.count(), list(ScoreChange.objects.values_list("before", "after")))
    press("clock", "ef", action="end")
    print(Change.objects.count(), [each.username for each in Opening.objects.get().students()])
    """


def test_the_clock_and_a_rejudge_take_each_press_once(tmp_path, set_up):
    with Served(tmp_path / "data", course=write(tmp_path / "course", TWICE), **set_up) as server:
        assert server.run(AT_ONCE).splitlines() == [
            "[[45, 50], [50, 55], [55, 60]]",
            "1 [(1.0, 3.0)]",
            "5 ['ann']",
        ]
