"""A stored result is shown as it was graded, also one that release 0.2 stored."""

import json

import pytest

from judge.web.models import Submission
from judge.web.submitting import receive
from judge.web.tokens import issue_token
from judge.web.workers.grading import upgrade_old_results
from tests.support import write
from tests.web.site import WRONG, logged_in, opened, person
from tests.web.staff import Staff, send, words

pytestmark = pytest.mark.usefixtures("db")


@pytest.mark.parametrize(
    ("returns", "expected", "value"),
    [
        ("dict[int, int]", "{1: 3}", "{1: 2}"),
        ("int", "1", "{1: 2}"),
        ("int", "1", "(1, 2)"),
        ("int", "1", "{(1, 2): 3}"),
        ("tuple[int, int]", "(1, 3)", "(1, 2)"),
        ("float", "1.5", "inf"),
    ],
)
def test_a_value_is_shown_as_it_was_returned(
    returns, expected, value, tmp_path, use_course, grade_queued
):
    bank = f"format: 1\nfunctions: {{f: {{params: {{n: int}}, returns: '{returns}'}}}}\n"
    bank += "cases: [{args: [1], visible: true}]"
    solution = f"def f(n): return {expected}"
    use_course(write(tmp_path, {"testcases/a.yaml": bank, "reference/a/solution.py": solution}))
    ann, opening = person("ann"), opened("a")
    sent = send(ann, opening, f"from math import inf\ndef f(n): return {value}")
    grade_queued()
    client = logged_in(ann, headers={"Authorization": f"Bearer {issue_token(ann.account)}"})
    report = client.get(f"/api/v1/submissions/{sent.pk}").json()["report"]
    # The lab's page, as it does not list the code.
    for text in (
        words(client.get(f"/labs/{opening.pk}/").text.partition('id="result"')[2]),
        report,
    ):
        assert all(each.replace(" ", "") in text.replace(" ", "") for each in (value, expected))


def as_release_0_2_stored_it(text):
    def without(record, *keys):
        return {key: value for key, value in record.items() if key not in keys}

    later = ("title", "message", "pictures", "exact", "sealed", "rule_broken")
    result = without(json.loads(text), "title", "kind", "signatures")
    result["cases"] = [without(case, *later) for case in result["cases"]]
    result["counterexample"] = without(result["counterexample"], *later)
    return json.dumps(result, separators=(",", ":"))


def test_an_old_result_is_shown_at_once_and_gets_its_pictures_from_a_worker(grade_queued):
    ann, teacher = person("ann"), Staff()
    sent = receive(ann, opened(), "lab7.py", WRONG)
    grade_queued()

    def shown():
        pages = logged_in(ann).get(f"/submissions/{sent.pk}/"), teacher.get("submission", sent)
        return [words(page) for page in pages]

    new = shown()
    Submission.objects.update(result=as_release_0_2_stored_it(Submission.objects.get().result))
    for old, whole in zip(shown(), new, strict=True):
        assert "L + B" in whole and "The smallest failing input" in old and len(old) < len(whole)
    list(upgrade_old_results())
    assert shown() == new
