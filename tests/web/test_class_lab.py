"""A lab of classes on the website."""

from tests.support import ROOT
from tests.web.site import logged_in, opened, person

COURSE = ROOT / "examples/course"


def test_a_student_gets_a_starter_and_then_code_to_paste(db, use_course, grade_queued):
    use_course(COURSE)
    student, opening = person("1001"), opened("queue")
    client = logged_in(student)
    assert "def put(self, x):" in client.get(f"/labs/{opening.pk}/").text
    code = (COURSE / "reference/queue/mistakes/one_too_many.py").read_text()
    sent = client.post(f"/labs/{opening.pk}/submit/", {"language": "python", "code": code})
    grade_queued()
    page = client.get(sent.url).text
    assert "queue1 = Queue(1)\nprint(queue1.put(0))  # True\nprint(queue1.put(0))  # False<" in page
    assert "Is there room for one more" in page
