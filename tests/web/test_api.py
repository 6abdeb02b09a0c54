import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from judge.web import limits
from judge.web.models import Submission, Token
from judge.web.tokens import issue_token
from tests.web.site import RIGHT, WRONG, logged_in, opened, person

pytestmark = pytest.mark.usefixtures("db")


def api(user, **headers):
    headers["Authorization"] = f"Bearer {issue_token(user.account)}"
    return Client(enforce_csrf_checks=True, headers=headers)


def post(client, opening, content, **fields):
    form = {"file": SimpleUploadedFile("lab7.py", content), **fields}
    return client.post(f"/api/v1/labs/{opening.pk}/submissions", form)


def test_a_submission_from_receipt_to_result(grade_queued):
    opening, client = opened(attempt_limit=3), api(person("ann"))
    opened(minutes_ago=-5)
    sent = post(client, opening, WRONG)
    assert (sent.status_code, sent.json()["state"], sent.json()["result"]) == (201, "queued", None)
    grade_queued()
    done = client.get(f"/api/v1/submissions/{sent.json()['id']}").json()
    assert (done["state"], done["score"], done["result"]["score"]) == ("done", 5, 5)
    assert done["result"]["diagnosis"]["hint"]["en"][:30] in done["report"]
    assert all(case["args"] is None for case in done["result"]["cases"][1:])
    (lab,) = client.get("/api/v1/labs").json()["labs"]
    wanted = {"lab": "fifteen", "state": "open", "attempts_used": 1, "score": 5, "max_score": 10}
    assert wanted.items() <= lab.items()
    (listed,) = client.get(f"/api/v1/labs/{opening.pk}/submissions").json()["submissions"]
    assert listed.items() <= done.items()


def test_the_report_of_a_trial_claims_no_score(grade_queued):
    client = api(person("ann"))
    pk = post(client, opened(), RIGHT, kind="trial").json()["id"]
    grade_queued()
    report = client.get(f"/api/v1/submissions/{pk}").json()["report"]
    assert "give no score" in report and "Score:" not in report


def test_only_a_live_token_lets_anyone_in():
    ann, opening = person("ann"), opened()
    token = issue_token(ann.account)
    assert token not in str(list(Token.objects.values()))
    assert post(logged_in(ann), opening, RIGHT).status_code == 401
    for header in ("", "Bearer", f"Basic {token}", f"Bearer {token}x", "Bearer é"):
        assert Client().get("/api/v1/labs", headers={"Authorization": header}).status_code == 401
    client = api(ann)
    assert client.get("/api/v1/labs").status_code == 200
    ann.is_active = False
    ann.save()
    assert client.get("/api/v1/labs").json()["error"] == "token"


def test_others_work_and_unopened_labs_do_not_exist():
    opening, bo = opened(), api(person("bo"))
    pk = post(api(person("ann")), opening, RIGHT).json()["id"]
    assert bo.get(f"/api/v1/labs/{opening.pk}/submissions").json() == {"submissions": []}
    for number in (pk, 10**30):
        assert bo.get(f"/api/v1/submissions/{number}").status_code == 404
    for hidden in (opened(minutes_ago=-5), opened(section="2")):
        assert post(bo, hidden, RIGHT).status_code == 404


def test_each_refusal_has_a_code_and_a_sentence_in_the_readers_language():
    opening, client = opened(), api(person("ann"), **{"Accept-Language": "th"})
    answers = [
        post(client, opening, RIGHT, kind="other"),
        client.post(f"/api/v1/labs/{opening.pk}/submissions", "{}", "application/json"),
        client.delete("/api/v1/labs"),
        post(client, opening, b"#" * (limits.FILE_BYTES + 1)),
        post(client, opening, b"#" * limits.REQUEST_BYTES),
        post(client, opened(minutes_ago=50), RIGHT),
    ]
    assert not Submission.objects.exists()
    answers += [post(client, opening, RIGHT + b"#" * n) for n in range(limits.WAITING + 1)][-1:]
    assert [(each.status_code, each.json()["error"]) for each in answers] == [
        *[(400, "form")] * 2,
        (405, "method"),
        *[(413, "size")] * 2,
        (403, "closed"),
        (429, "rate"),
    ]
    assert not any(each.json()["message"].isascii() for each in answers)
    assert answers[-1]["Retry-After"].isdecimal()


def test_pages_forbid_foreign_scripts_frames_caches_and_forms():
    client = logged_in(person("ann"), enforce_csrf_checks=True)
    for address in ("/", "/nowhere/", "/api/v1/labs"):
        headers = client.get(address).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert "no-store" in headers["Cache-Control"] and headers["X-Frame-Options"] == "DENY"
    form = {"language": "python", "code": RIGHT.decode(), "kind": "scored"}
    assert client.post(f"/labs/{opened().pk}/submit/", form).status_code == 403
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert client.get("/static/reports/base.css").status_code == 200
    assert client.get("/static/reports/base.html").status_code == 404
    assert not Submission.objects.exists()
