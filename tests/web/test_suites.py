"""Labs with a test suite, and with students' own tests, on the website."""

import pytest

from judge.web.models import Opening
from tests.kinds.test_suites import COURSE, SECRETS, SUITES, small_lab
from tests.web.site import logged_in, opened, person
from tests.web.staff import Staff, words
from tests.web.test_rush import TIMES


@pytest.mark.parametrize(
    ("answer", "score", "said"),
    [
        ("shop/*divides.py", 1, "assert price(2) == 6"),
        ("till/*unknown_name.java", 2, "cannot find symbol"),
        ("own/*forgets_the_limit.py", 1, "Is free at the limit"),
    ],
)
def test_a_student_sees_what_failed_and_nothing_hidden(
    db, use_course, grade_queued, answer, score, said
):
    use_course(COURSE)
    (file,) = SUITES.glob(answer)
    student, opening = person("1001"), opened(file.parent.name)
    client = logged_in(student)
    pages = client.get(f"/labs/{opening.pk}/").text
    form = {"language": "java" if file.suffix == ".java" else "python", "code": file.read_text()}
    sent = client.post(f"/labs/{opening.pk}/submit/", form)
    grade_queued()
    pages += client.get(sent.url).text
    assert (student.submissions.get().score, said in pages) == (score, True)
    assert not SECRETS.search(pages)


def test_a_suite_that_does_not_load_cannot_be_opened(db, use_course, tmp_path):
    use_course(small_lab(tmp_path, "import not_installed_here\n"))
    page = words(Staff().post("open_new", query="?lab=shop", **TIMES))
    assert "not_installed_here" in page and not Opening.objects.exists()
