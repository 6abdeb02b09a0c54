"""The copy of a lab that an opening keeps."""

import pytest

from judge.course.fingerprint import lab_fingerprint
from judge.course.folder import Course
from judge.errors import UsageError
from judge.web.models import Opening
from judge.web.openings import rejudge
from judge.web.submitting import receive
from judge.web.tokens import issue_token
from judge.web.versions import lab_of
from tests.support import ROOT, TWICE, write
from tests.web.site import logged_in, opened, person

pytestmark = pytest.mark.usefixtures("db")
EXAMPLES = [
    (root, lab) for root in (ROOT, ROOT / "examples/course") for lab in Course(root).banks()
]
ECHO = "format: 1\nprogram: {{}}\ncases:\n  - files: {pattern}\n"
SOLUTION = {"reference/echo/solution.py": "print(input())"}


@pytest.mark.parametrize(("root", "lab"), EXAMPLES, ids=[lab for _root, lab in EXAMPLES])
def test_the_copy_of_each_example_is_the_same_lab(root, lab, use_course):
    use_course(root)
    assert lab_fingerprint(lab_of(opened(lab))) == lab_fingerprint(Course(root).labs([lab])[0])


def test_case_files_are_kept_wherever_they_lie_and_no_others(tmp_path, use_course):
    cases = {f"testcases/{name}": "1" for name in ("a.in", "a.ans", "x/b.1.in", "x/c.txt")}
    bank = {"testcases/echo.yaml": ECHO.format(pattern='"**/*.in"')}
    use_course(write(tmp_path, SOLUTION | bank | cases))
    kept = lab_of(opened("echo")).folder.parents[1] / "testcases"
    names = {file.name for file in kept.rglob("*.*")}
    assert names == {"echo.yaml", "a.in", "a.ans", "b.1.in"}


def test_a_lab_whose_copy_cannot_be_read_is_not_opened(tmp_path, use_course):
    files = {"testcases/echo.yaml": ECHO.format(pattern=".old/*.in"), "testcases/.old/a.in": "1"}
    use_course(write(tmp_path, SOLUTION | files))
    with pytest.raises(UsageError, match="No file in"):
        opened("echo")
    assert not Opening.objects.exists()


def test_an_old_result_is_shown_after_its_cases_and_function_are_renamed(
    tmp_path, use_course, grade_queued
):
    def course(word):
        bank = f"""\
            format: 1
            functions:
              {word}: {{params: {{n: int}}, returns: int}}
            cases:
              - {{name: {word}, args: [1], visible: true}}
            """
        files = {"reference/twice/solution.py": f"def {word}(n): return 2 * n"}
        return write(tmp_path, TWICE | files | {"testcases/twice.yaml": bank})

    use_course(course("twice"))
    opening, ann = opened("twice"), person("ann")
    pk = receive(ann, opening, "twice.py", b"def twice(n): return 777", "trial").pk
    grade_queued()
    course("double")
    rejudge(opening, person("teacher", "instructor"))
    client = logged_in(ann, headers={"Authorization": f"Bearer {issue_token(ann.account)}"})
    assert "777" in client.get(f"/api/v1/submissions/{pk}").json()["report"]
    assert "777" in client.get(f"/labs/{opening.pk}/").text
