"""The place and the steps on the website, where only staff see the change."""

from django.urls import reverse

from tests.grading.labs import write_lab
from tests.grading.test_place import BANK, RIGHT
from tests.web.site import logged_in, opened, person
from tests.web.staff import Staff, send, words


def test_a_student_gets_the_place_and_staff_the_change(db, tmp_path, use_course, grade_queued):
    use_course(write_lab(tmp_path, BANK, RIGHT))
    student = person("ann")
    sent = send(student, opened("lab"), RIGHT.replace("x > least", "x >= least"))
    grade_queued()
    own = words(logged_in(student).get(reverse("submission", args=[sent.pk])))
    assert "Look at the comparison on line 4." in own and "The run, step by step" in own
    assert "The change" not in own
    assert "The change (students do not see it)" in words(Staff().get("submission", sent))
