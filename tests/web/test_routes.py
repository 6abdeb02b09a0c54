"""Every route, in every role. A new route fails here until it has a line in ROUTES."""

import json
import re
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from judge.grading.own_input import OwnInput
from judge.web.models import Course, Criterion, Opening, Submission
from judge.web.openings import rejudge
from judge.web.submitting import receive
from judge.web.tokens import issue_token
from tests.support import TWICE, write
from tests.web.site import opened, person

ROLES = ("visitor", "student", "another student", "assistant", "instructor")
LOGIN = "sent to log in"
STAFF = (LOGIN, 403, 403, 200, 200)
INSTRUCTOR = (LOGIN, 403, 403, 403, 200)
STAFF_CHANGE = (LOGIN, 403, 403, 302, 302)
INSTRUCTOR_CHANGE = (LOGIN, 403, 403, 403, 302)
ANYONE_IN = (LOGIN, 200, 200, 200, 200)
OWNER = (LOGIN, 200, 404, 404, 404)
NOT_OPEN = (LOGIN, 404, 404, 200, 200)

CODE = "def twice(n):\n    return n  # {}\n"
OWN_CODE, OWN_NAME, OWN_REASON = "the-students-own-code", "Unseen Example", "a-private-reason"
HIDDEN_INPUT, UNOPENED_TITLE, SEED = "8642097", "An unopened title", 9753108642
BANK = (
    TWICE["testcases/twice.yaml"].rstrip() + f"\n          - {{name: x, args: [{HIDDEN_INPUT}]}}\n"
)
COURSE = {
    **TWICE,
    "testcases/twice.yaml": BANK,
    "testcases/later.yaml": f"        title: {UNOPENED_TITLE}\n{BANK}",
    "reference/later/solution.py": TWICE["reference/twice/solution.py"],
}
COURSE["testcases/twice.yaml"] += "        rubric: {Style: {points: 2, deductions: {Untidy: 1}}}\n"
for _lab in ("twice", "later"):
    COURSE[f"testcases/{_lab}.yaml"] += "        provides: tools.py\n"
    COURSE[f"reference/{_lab}/tools.py"] = "TWO = 2\n"
    COURSE[f"reference/{_lab}/statement.md"] = "![plan](plan.svg) ![no](solution.py) $2n$"
    COURSE[f"reference/{_lab}/plan.svg"] = COURSE[f"reference/{_lab}/answer.svg"] = "<svg/>"


@dataclass
class Visit:
    """`args` name parts of the `world`. With `post` it is a POST, and a tuple in it is a file."""

    answers: tuple
    args: tuple = ()
    query: str = ""
    post: dict | None = None


FILE = {"file": ("twice.py", CODE.format("new"))}
DRAFT = {"files": [["a.py", ""]], "base": 1, "revision": 2, "writer": "w"}
TIMES = {"minutes": 9, "time_zone": "UTC", "counts": "best", "section": "1"}
PERSON = {"username": "new", "role": "instructor", "is_active": "on"}
ROUTES = {
    "login": [Visit((200, 302, 302, 302, 302))],
    "logout": [Visit((LOGIN,) * 5, post={})],
    "language": [Visit((302,) * 5, post={"language": "th"})],
    "password": [Visit(ANYONE_IN)],
    "tokens": [Visit(ANYONE_IN)],
    "courses": [Visit(ANYONE_IN)],
    "revoke_token": [Visit((LOGIN, 302, 404, 404, 404), ("token",), post={})],
    "home": [Visit((LOGIN, 200, 200, 302, 302))],
    "lab": [
        Visit(ANYONE_IN, ("running",)),
        Visit(NOT_OPEN, ("upcoming",)),
        Visit(NOT_OPEN, ("elsewhere",)),
        Visit(NOT_OPEN, ("upcoming",), "?seen=x&awaiting={sent}"),
    ],
    "lab_image": [
        Visit(ANYONE_IN, ("running", "plan.svg")),
        Visit(NOT_OPEN, ("upcoming", "plan.svg")),
        Visit((LOGIN, 404, 404, 404, 404), ("running", "answer.svg")),
        Visit((LOGIN, 404, 404, 404, 404), ("running", "solution.py")),
    ],
    "lab_provided": [
        Visit(ANYONE_IN, ("running", "tools.py")),
        Visit(NOT_OPEN, ("upcoming", "tools.py")),
        Visit((LOGIN, 404, 404, 404, 404), ("running", "solution.py")),
    ],
    "submit": [
        Visit((LOGIN, 302, 302, 302, 302), ("running",), post=FILE),
        Visit((LOGIN, 404, 404, 302, 302), ("upcoming",), post=FILE),
        Visit((LOGIN, 404, 404, 302, 302), ("elsewhere",), post=FILE),
    ],
    "draft": [
        Visit((LOGIN, 200, 204, 204, 204), ("running", "python")),
        Visit((LOGIN, 204, 204, 204, 204), ("running", "python"), post=DRAFT),
        Visit((LOGIN, 404, 404, 204, 204), ("upcoming", "python"), post=DRAFT),
        Visit((LOGIN, 404, 404, 404, 404), ("running", "cobol")),
    ],
    "run": [Visit(OWNER, ("running", "run")), Visit((LOGIN, *[404] * 4), ("running", "sent"))],
    "submission": [Visit(OWNER, ("sent",)), Visit(OWNER, ("sent",), "?seen=x")],
    "submission_file": [Visit(OWNER, ("sent",))],
    "api:labs": [Visit((401, 200, 200, 200, 200))],
    "api:submissions": [
        Visit((401, 200, 200, 200, 200), ("running",)),
        Visit((401, 201, 201, 201, 201), ("running",), post=FILE),
        Visit((401, 404, 404, 200, 200), ("upcoming",)),
        Visit((401, 404, 404, 201, 201), ("elsewhere",), post=FILE),
    ],
    "api:submission": [Visit((401, 200, 404, 404, 404), ("sent",))],
    "marks": [
        Visit(ANYONE_IN, ("running",)),
        Visit((LOGIN, 404, 404, 404, 404), ("upcoming",)),
        Visit((LOGIN, 302, 404, 404, 404), ("running",), post={"question": "Why?"}),
    ],
    "staff:scores": [Visit(STAFF)],
    "staff:marking": [Visit(STAFF, ("running",)), Visit(STAFF, ("upcoming",))],
    "staff:mark_next": [Visit(STAFF_CHANGE, ("running",), post={})],
    "staff:mark": [
        Visit(STAFF, ("running", "student")),
        Visit(STAFF_CHANGE, ("running", "student"), post={"submission": "{sent}", "revision": 1}),
        Visit(
            (LOGIN, 403, 403, 409, 409),
            ("running", "student"),
            post={"submission": "{sent}", "revision": 0},
        ),
    ],
    "staff:rubric": [
        Visit(INSTRUCTOR, ("running",)),
        Visit(INSTRUCTOR_CHANGE, ("upcoming",), post={"new": "Tests", "new-points": 1}),
    ],
    "staff:rubric_from_bank": [Visit(INSTRUCTOR_CHANGE, ("running",), post={})],
    "staff:release": [Visit(INSTRUCTOR_CHANGE, ("running",), post={"hide": ""})],
    "staff:home": [Visit(STAFF)],
    "staff:open_new": [
        Visit(INSTRUCTOR, query="?lab=later"),
        Visit(INSTRUCTOR, query="?lab=later&lab=twice"),
        Visit(INSTRUCTOR_CHANGE, query="?lab=later", post=TIMES),
    ],
    "staff:course_scores": [Visit(INSTRUCTOR, (kind,)) for kind in ("csv", "xlsx")],
    "staff:board": [Visit(STAFF, ("running",)), Visit(STAFF, ("upcoming",))],
    "staff:live": [Visit(STAFF, ("running",))],
    "staff:lab_settings": [
        Visit(INSTRUCTOR, ("running",)),
        Visit(INSTRUCTOR_CHANGE, ("running",), post=TIMES),
    ],
    "staff:clock": [Visit(INSTRUCTOR_CHANGE, ("running",), post={"action": "end"})],
    "staff:delete": [Visit(INSTRUCTOR_CHANGE, ("upcoming",), post={})],
    "staff:submissions": [Visit(STAFF, ("running",))],
    "staff:group": [Visit(STAFF, ("running", "group"))],
    "staff:group_hint": [Visit(INSTRUCTOR_CHANGE, ("running", "group"), post={"en": "Double it."})],
    "staff:similarity": [Visit(INSTRUCTOR, ("running",))],
    "staff:rejudges": [
        Visit(INSTRUCTOR, ("running",)),
        Visit(INSTRUCTOR_CHANGE, ("running",), post={}),
    ],
    "staff:downloads": [
        Visit(INSTRUCTOR, ("running",)),
        Visit(INSTRUCTOR, ("running",), post={"file": ("g.csv", "id,name,twice\n1001,,\n")}),
    ],
    "staff:download": [
        Visit(INSTRUCTOR, ("running", name))
        for name in ("scores.csv", "scores.xlsx", "submissions.zip", "attempts.zip")
    ],
    "staff:student": [Visit(STAFF, ("running", "student"))],
    "staff:extra_time": [Visit(STAFF_CHANGE, ("running", "student"), post={"minutes": 5})],
    "staff:override": [
        Visit(INSTRUCTOR_CHANGE, ("running", "student"), post={"score": 1, "reason": "why"})
    ],
    "staff:submission": [Visit(STAFF, ("sent",))],
    "staff:submission_file": [Visit(INSTRUCTOR, ("sent",))],
    "staff:course_settings": [Visit(INSTRUCTOR), Visit(INSTRUCTOR_CHANGE, post={"title": "New"})],
    "staff:new_term": [Visit(INSTRUCTOR_CHANGE, post={"name": "2570/1"})],
    "staff:people": [Visit(STAFF)],
    "staff:team": [Visit(STAFF)],
    "staff:person": [Visit(STAFF, ("student",)), Visit(STAFF, ("colleague",))],
    "staff:add_person": [Visit(INSTRUCTOR), Visit(INSTRUCTOR, post=PERSON)],
    "staff:edit_person": [
        Visit(INSTRUCTOR, ("student",)),
        Visit(INSTRUCTOR_CHANGE, ("student",), post=PERSON),
    ],
    "staff:reset_password": [
        Visit(STAFF, ("student",), post={}),
        Visit(INSTRUCTOR, ("colleague",), post={}),
        Visit((LOGIN, 403, 403, 403, 403), ("instructor",), post={}),
    ],
    "staff:remove": [Visit(INSTRUCTOR_CHANGE, post={"students": "{student}"})],
    "staff:roster": [
        Visit(INSTRUCTOR),
        Visit(INSTRUCTOR, post={"file": ("r.csv", "id,name\n1009,New Example\n")}),
    ],
    "staff:confirm_roster": [Visit(INSTRUCTOR_CHANGE, post={"upload": "forged"})],
    "staff:slips": [Visit(STAFF, ("made-up",))],
    "staff:changes": [Visit(STAFF, ("running",))],
    "staff:first_passwords": [Visit(INSTRUCTOR), Visit(INSTRUCTOR_CHANGE, post={})],
}


@pytest.fixture
def world(db, tmp_path, use_course, grade_queued):
    use_course(write(tmp_path, COURSE))
    users = {
        "student": person("1001", name=OWN_NAME, section="1"),
        "another student": person("1002", section="1"),
        "assistant": person("helper", "assistant"),
        "instructor": person("teacher", "instructor"),
        "colleague": person("colleague", "assistant"),
        "outsider": person("outsider", "instructor", Course.objects.create(slug="other")),
        "limited": person("limited", "assistant", sections=["3"]),
    }
    running = opened("twice", section="1", seed=SEED, marks_released=True)
    sent = receive(users["student"], running, "twice.py", CODE.format(OWN_CODE).encode())
    run = receive(
        users["student"], running, "a.py", sent.content, "run", own_input=OwnInput("twice(1)")
    )
    files = json.dumps([["twice.py", OWN_CODE]])
    running.drafts.create(member=users["student"], language="python", revision=1, files=files)
    running.overrides.create(member=users["student"], score=1, reason=OWN_REASON)
    found = {"comments": [["twice.py", 2, OWN_REASON]], "other": {Criterion.objects.get().pk: 1}}
    running.marks.create(
        member=users["student"], submission=sent, revision=1, marked_at=running.start, **found
    )
    grade_queued()
    rejudge(running, users["instructor"])
    grade_queued()
    tokens = {role: issue_token(user.account) for role, user in users.items()}
    parts = users | {
        "running": running,
        "upcoming": opened("later", minutes_ago=-60, section="1"),
        "elsewhere": opened("later", section="2"),
        "sent": sent,
        "group": SimpleNamespace(pk=sent.grouping.number),
        "run": run,
        "token": users["student"].account.tokens.get(),
    }
    return SimpleNamespace(users=users, tokens=tokens, pks={k: v.pk for k, v in parts.items()})


def route_names(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from route_names(
                each.url_patterns, f"{each.namespace}:" if each.namespace else ""
            )
        else:
            yield f"{prefix}{each.name or each.pattern}"


def record():
    """All that a request could change, but for when somebody was last seen."""
    return {
        model.__name__: [
            {name: value for name, value in row.items() if name != "last_used_at"}
            for row in model.objects.order_by("pk").values()
        ]
        for model in apps.get_app_config("labjudge").get_models()
    }


def walk(world, role, prefix="", **options):
    """Each visit with its response, made on the same record and then undone."""
    for name, visits in ROUTES.items():
        for visit in visits:
            with transaction.atomic():
                client = Client(**options)
                if role != "visitor" and name.startswith("api:"):
                    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {world.tokens[role]}"
                elif role != "visitor":
                    client.force_login(world.users[role].account)
                before = record()
                response = request(client, name, visit, world.pks, prefix)
                response.changed = record() != before
                yield name, visit, response
                transaction.set_rollback(True)


def request(client, name, visit, pks, prefix):
    address = prefix + reverse(name, args=[pks.get(each, each) for each in visit.args])
    address += visit.query.format_map(pks)
    if visit.post is None:
        return client.get(address)
    if visit.post is DRAFT:
        return client.post(address, DRAFT, "application/json")
    form = {
        key: SimpleUploadedFile(value[0], value[1].encode())
        if isinstance(value, tuple)
        else str(value).format_map(pks)
        for key, value in visit.post.items()
    }
    return client.post(address, form)


def answer(response):
    to_login = response.status_code == 302 and response.url.startswith(reverse("login"))
    return LOGIN if to_login else response.status_code


def text(response):
    return response.getvalue().decode(errors="replace")


def test_every_route_has_an_expectation():
    assert sorted(route_names(get_resolver().url_patterns)) == sorted(ROUTES)


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_what_it_may_and_no_more(world, role):
    secrets = {
        "visitor": [OWN_CODE, OWN_NAME, OWN_REASON, HIDDEN_INPUT, UNOPENED_TITLE, str(SEED)],
        "student": [HIDDEN_INPUT, UNOPENED_TITLE, str(SEED)],
        "another student": [
            OWN_CODE,
            OWN_NAME,
            OWN_REASON,
            HIDDEN_INPUT,
            UNOPENED_TITLE,
            str(SEED),
        ],
        "assistant": [str(SEED)],
        "instructor": [],
    }[role]
    wrong, seen = [], ""
    for name, visit, response in walk(world, role):
        expected, body = visit.answers[ROLES.index(role)], text(response)
        seen += body
        if answer(response) != expected:
            wrong.append((name, visit.args, f"{answer(response)}, not {expected}"))
        if response.changed and (visit.post is None or expected in (LOGIN, 401, 403, 404)):
            wrong.append((name, visit.args, "changed the record"))
        wrong += [(name, visit.args, f"shows {each}") for each in secrets if each in body]
        if re.search(r"<script(?![^>]* src=)(?![^>]*json)|<style| style=| on[a-z]+=\"", body):
            wrong.append((name, visit.args, "has what the content policy blocks"))
    assert wrong == []
    if role == "instructor":  # Or else the others' not seeing them would prove nothing.
        every = (OWN_CODE, OWN_NAME, OWN_REASON, HIDDEN_INPUT, UNOPENED_TITLE, str(SEED))
        assert [each for each in every if each not in seen] == []


@pytest.mark.parametrize("prefix", ["", "/courses/main", "/courses/other"])
def test_the_instructor_of_another_course_sees_and_changes_nothing_of_this_one(world, prefix):
    for name, visit, response in walk(world, "outsider", prefix):
        secrets = (OWN_CODE, OWN_NAME, OWN_REASON, HIDDEN_INPUT, str(SEED), "colleague")
        assert [each for each in secrets if each in text(response)] == [], name
        own = prefix.endswith("other") and not set(visit.args) & set(world.pks)
        if not own and (visit.args or name.startswith("staff:")) and name != "staff:home":
            assert (response.status_code, response.changed) == (404, False), name
        if name == "staff:remove":
            assert not response.changed


def test_an_assistant_sees_nothing_of_other_sections(world):
    Opening.objects.update(section="")
    for name, visit, response in walk(world, "limited"):
        assert not any(each in text(response) for each in (OWN_CODE, OWN_NAME, OWN_REASON)), name
        assert not (response.changed and "student" in visit.args), name


def test_a_term_that_has_ended_is_read_and_not_changed(world):
    Course.objects.filter(slug="main").update(ended=True)
    changed = set()
    for name, visit, response in walk(world, "instructor", "/courses/main"):
        changed |= {name} if response.changed else set()
        assert visit.post is not None or answer(response) == visit.answers[-1], name
    assert changed == {"language", "staff:course_settings", "staff:new_term"}


def test_a_hidden_case_stays_hidden_after_the_end(world):
    Opening.objects.filter(pk=world.pks["running"]).update(minutes=1, closed_at="2020-01-01 00:00Z")
    assert HIDDEN_INPUT in Submission.objects.get(kind="scored").result
    bodies = [text(response) for _name, _visit, response in walk(world, "student")]
    assert any(OWN_CODE in body for body in bodies)
    assert not any(HIDDEN_INPUT in body for body in bodies)


def test_no_form_is_taken_without_its_csrf_token(world):
    taken = [
        name
        for name, visit, response in walk(world, "instructor", enforce_csrf_checks=True)
        if visit.post is not None and (response.status_code != 403 or response.changed)
    ]
    assert set(taken) == {"api:submissions"}


@pytest.mark.parametrize("change", [{"is_active": False}, {"must_change_password": True}])
def test_an_instructor_who_is_not_let_in_reaches_no_staff_page(world, change):
    instructor = world.users["instructor"]
    changed = instructor if "is_active" in change else instructor.account
    type(changed).objects.filter(pk=changed.pk).update(**change)
    for name, _visit, response in walk(world, "instructor"):
        if name.startswith("staff:"):
            assert not response.changed, name
            assert response.url.startswith((reverse("login"), reverse("password"))), name
