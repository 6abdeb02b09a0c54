"""A lab with provided code, an image and formulas, on the website."""

import pytest

from judge.web.submitting import Refused, receive
from tests.support import ROOT
from tests.web.site import logged_in, opened, person

COURSE = ROOT / "examples/course"


def test_a_student_sees_the_provided_files_and_sends_the_one_part(db, use_course, grade_queued):
    use_course(COURSE)
    student, opening = person("1001"), opened("ring")
    client = logged_in(student)
    page = client.get(f"/labs/{opening.pk}/").text
    shown = ('data-name="student.h"', " items;", "provided/main.cpp", "<math", "images/ring.svg")
    assert [part for part in shown if part not in page] == []
    assert "sandbox" in client.get(f"/labs/{opening.pk}/images/ring.svg")["Content-Security-Policy"]
    for name, reason in (("main.cpp", "The lab provides main.cpp"), ("mine.cpp", r"one of: \.h")):
        with pytest.raises(Refused, match=reason):
            receive(student, opening, name, b"int main() {}")
    code = (COURSE / "reference/ring/solution.h").read_text()
    client.post(f"/labs/{opening.pk}/submit/", {"language": "cpp", "code": code})
    grade_queued()
    sent = student.submissions.get()
    assert (sent.file_name, sent.score) == ("student.h", 7)
