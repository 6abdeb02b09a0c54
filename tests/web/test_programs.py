"""Labs with files, and with an interactor, on the website."""

from tests.kinds.test_setups import COURSE, GUESS, TOTAL
from tests.support import write
from tests.web.site import logged_in, opened, person


def test_drawn_files_are_stored_and_an_interactor_runs(db, use_course, grade_queued, tmp_path):
    use_course(write(tmp_path, COURSE))
    student = person("1001")
    client = logged_in(student)
    for lab, code in (("sums", TOTAL), ("guess", GUESS)):
        client.post(f"/labs/{opened(lab).pk}/submit/", {"language": "python", "code": code})
    grade_queued()
    assert sorted(sent.score for sent in student.submissions.all()) == [2, 3]
