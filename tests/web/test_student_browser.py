"""A student at the lab page, in Chromium."""

import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from judge.web import limits
from judge.web.models import Draft, ExtraTime, Member, Opening, Submission, User
from tests.web.room import code_in, come_back_to, expect_code, log_in, write_code
from tests.web.site import PASSWORD, RIGHT, WRONG, opened, person

DRAFT = "# ฉบับร่าง </textarea>\ndef isBoardLegal(b):\n    return"


def send(page, code=None, kind="scored"):
    if code is not None:
        write_code(page, code.decode())
    page.click(f"[value={kind}]")
    expect(page.locator("#result")).to_contain_text("Being graded")


def log_out(page):
    page.click(".menu summary")
    page.click("text=Log out")
    expect(page.get_by_text("You have logged out")).to_be_visible()


def test_results_arrive_without_a_reload(page, grade_queued):
    page.evaluate("window.same = true")
    result, standing = page.locator("#result"), page.locator("#standing dd")
    send(page, b"def isBoardLegal(b):\n    return 1 / 0\n", "trial")
    grade_queued()
    expect(result).to_contain_text("ZeroDivisionError")
    expect(page.locator(".cm-line.marked")).to_have_text("return 1 / 0")
    expect(standing.nth(1)).to_have_text("0")
    send(page, WRONG)
    grade_queued()
    expect(result).to_contain_text("Hint")
    expect(result.locator(".example svg")).to_be_visible()
    send(page, RIGHT)
    grade_queued()
    expect(standing.nth(2)).to_have_text("10 / 10")
    expect(page.locator("#spoken")).to_have_text("Submission 2: Accepted, 10 / 10")
    expect(page.locator("#history tbody tr")).to_have_count(3)
    assert page.evaluate("window.same")


@pytest.mark.parametrize("language", ["java", "cpp", "c"])
def test_the_starter_of_each_other_language_runs_once_it_is_filled_in(page, grade_queued, language):
    page.select_option("#work select", language)
    code = re.sub("(throw |assert\\().*", "return true;", code_in(page))
    send(page, code.encode(), "trial")
    grade_queued()
    expect(page.locator("#result .verdict .tag")).to_have_text("Wrong answer")
    assert Submission.objects.get().language == language


def test_a_file_is_sent_in_place_of_the_editor(page, tmp_path):
    file = tmp_path / "งาน.py"
    file.write_bytes(b"#" * (limits.FILE_BYTES + 1))
    page.set_input_files("[name=file]", file)
    expect(page.locator("#problem")).to_contain_text("larger than 2 MB")
    file.write_bytes(WRONG)
    page.set_input_files("[name=file]", [])
    page.set_input_files("[name=file]", file)
    send(page, kind="trial")
    assert Submission.objects.values_list("file_name", "content").get() == (file.name, WRONG)
    file.write_bytes(RIGHT)
    for _each in range(2):
        page.click("[value=scored]")
        expect(page.locator("#problem")).to_contain_text("has changed since you chose it")
    assert Submission.objects.count() == 1


def test_a_lost_answer_or_a_double_click_costs_no_second_attempt(page):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/submit/", lose_the_answer, times=1)
    send(page, WRONG)
    assert Submission.objects.count() == 1
    page.hover("[value=scored]")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    write_code(page, "last = 1")
    page.click("[value=trial]")
    expect(page.locator("#result h2")).to_have_text("Examples")
    assert Submission.objects.count() == 2


def test_the_page_says_when_the_server_is_away_and_recovers(page, grade_queued):
    send(page, RIGHT)
    page.context.set_offline(True)
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    grade_queued()
    page.context.set_offline(False)
    expect(page.locator("#result .figure")).to_have_text("10 / 10")
    expect(page.get_by_text("cannot be reached")).to_be_hidden()


def test_what_is_selected_before_the_script_arrives_stays_selected(room):
    page, held = room.seat(), []
    page.route("**/lab.js", lambda route: held.append(route))
    page.goto(f"/labs/{opened().pk}/", wait_until="commit")
    page.wait_for_selector("#history")
    page.locator("#code").select_text()
    held[0].continue_()
    page.wait_for_selector(".cm-content")
    page.keyboard.insert_text("x = 1")
    assert code_in(page) == "x = 1"


def test_a_draft_survives_an_expired_login(page):
    write_code(page, DRAFT)
    Session.objects.all().delete()
    page.click("[value=scored]")
    expect(page.locator("#problem")).to_contain_text("was not sent")
    page.click("text=Log in again")
    log_in(page)
    expect_code(page, DRAFT)


def test_a_page_goes_on_after_a_new_login_in_another_tab(page):
    Session.objects.all().delete()
    other = page.context.new_page()
    other.goto("/")
    log_in(other)
    send(page, RIGHT)
    assert Submission.objects.count() == 1


@pytest.mark.parametrize("logs_out", [True, False])
def test_the_next_student_at_the_computer_finds_no_draft(page, logs_out):
    address = page.url
    write_code(page, DRAFT)
    tab, questions = page.context.new_page(), []
    tab.on("dialog", lambda dialog: [questions.append(dialog.message), dialog.accept()])
    if logs_out:
        tab.goto("/")
        log_out(tab)
        assert (questions, Draft.objects.count()) == ([], 1)
        expect(page.locator("#id_username")).to_be_visible()
    else:
        Session.objects.all().delete()
    tab.goto(address)
    log_in(tab, person("bob").username)
    expect(tab.locator("#code")).to_contain_text("NotImplementedError")
    expect(page.locator("#code")).to_have_count(0)
    assert "isBoardLegal" not in tab.evaluate("JSON.stringify(localStorage)")


def test_an_earlier_submission_comes_back_and_replaces_a_draft_only_if_allowed(page):
    send(page, WRONG)
    write_code(page, DRAFT)
    for answer, text in (("dismiss", DRAFT), ("accept", WRONG.decode())):
        page.click("#history a")
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        page.click("text=Open in the editor")
        page.wait_for_selector(".cm-content")
        page.reload()
        page.wait_for_selector(".cm-content")
        assert code_in(page) == text


def test_the_time_left_is_the_servers_and_follows_extra_time(room):
    opening, page = opened(minutes_ago=15), room.seat()
    page.clock.set_system_time("2001-01-01")
    page.goto(f"/labs/{opening.pk}/")

    def minutes():
        return int(page.text_content(".countdown").partition(":")[0])

    assert 27 <= minutes() <= 30
    ExtraTime.objects.create(opening=opening, member=Member.objects.get(), minutes=20)
    come_back_to(page)
    expect(page.locator("#task")).to_contain_text("with your extra time")
    assert 47 <= minutes() <= 50


def test_the_page_ends_with_the_lab_and_keeps_the_code(page):
    write_code(page, DRAFT)
    Opening.objects.update(start=timezone.now() - timedelta(minutes=45, seconds=-2))
    come_back_to(page)
    expect(page.locator("#news")).to_contain_text("This lab has ended")
    expect(page.locator("[value=scored]")).to_be_disabled()
    page.click("[value=scored]", force=True)
    expect(page.locator("#problem")).to_contain_text("not taken")
    assert (code_in(page), Submission.objects.count()) == (DRAFT, 0)


def test_a_lab_appears_to_those_who_wait_for_it(room):
    page = room.seat()
    page.goto("/")
    expect(page.get_by_text("No lab is open now")).to_be_visible()
    page.wait_for_load_state()
    opened()
    come_back_to(page)
    expect(page.get_by_role("link", name="15-puzzle")).to_be_visible()


def test_a_whole_lab_by_keyboard_alone(room, grade_queued):
    opened()
    User.objects.update(must_change_password=True)
    page = room.computer()
    keys = page.keyboard

    def tab_to(selector):
        page.wait_for_selector(selector)
        page.wait_for_load_state()
        for _each in range(30):
            if page.locator(selector).evaluate("it => it === document.activeElement"):
                return
            keys.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    page.goto("/")
    for field, text in {"username": "ann", "password": PASSWORD + "\n"}.items():
        tab_to(f"#id_{field}")
        keys.type(text)
    for field, text in {"new_password": "green mango", "again": "green mango\n"}.items():
        tab_to(f"#id_{field}")
        keys.type(text)
    tab_to(".lab-card a")
    keys.press("Enter")
    tab_to("[value=scored]")
    assert code_in(page).startswith("def"), "passing through changes nothing"
    tab_to("#code")
    keys.press("Control+a")
    keys.type("def isBoardLegal(b):\nreturn True")
    keys.press("Control+Enter")
    expect(page.locator("#result h2")).to_have_text("Examples")
    keys.press("Escape")
    tab_to("[value=scored]")
    keys.press("Enter")
    expect(page.locator("#result h2")).to_have_text("Submission 1")
    grade_queued()
    expect(page.locator("#result")).to_contain_text("Wrong answer")
    expect(page.locator("[value=scored]")).to_be_focused()
    assert Submission.objects.last().content == b"def isBoardLegal(b):\n    return True"


@pytest.mark.parametrize("locale", ["en", "th"])
def test_every_page_fits_a_small_phone(room, grade_queued, locale):
    Member.objects.update(name="Ann Example " * 8)
    phone = {"viewport": {"width": 320, "height": 600}, "has_touch": True, "is_mobile": True}
    page = room.seat(opened(attempt_limit=10, minutes=20_000), locale=locale, **phone)
    write_code(page, WRONG.decode())
    page.keyboard.press("Control+Home")
    page.tap("[data-do=indent]")
    page.tap("[data-do=outdent]")
    page.tap("[value=scored]")
    page.wait_for_selector("#result .spinner")
    grade_queued()
    expect(page.locator("#result .callout").first).to_be_in_viewport()
    expect(page.locator(".countdown")).to_be_in_viewport()
    sent = Submission.objects.get()
    assert sent.content == WRONG
    for address in (page.url, "/", f"/submissions/{sent.pk}/", "/tokens/", "/password/", "/x/"):
        page.goto(address)
        wide = "[...document.all].filter(e => e.getBoundingClientRect().right > 320)"
        assert page.evaluate("document.documentElement.scrollWidth") == 320, page.evaluate(
            f"{wide}.map(e => e.outerHTML.slice(0, 80))"
        )


def test_it_works_without_scripts(room, grade_queued):
    page = room.seat(opened(), java_script_enabled=False)
    page.fill("#code", RIGHT.decode())
    send(page)
    grade_queued()
    expect(page.locator("#result .figure")).to_have_text("10 / 10")
