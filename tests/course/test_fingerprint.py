from judge.course.fingerprint import lab_fingerprint
from judge.course.folder import Course
from tests.support import FIXTURES


def test_an_unchanged_lab_keeps_the_fingerprint_that_release_0_2_stored():
    labs = Course(FIXTURES / "stored/course-0.1").read_banks([])
    assert {lab.id: lab_fingerprint(lab) for lab in labs} == {
        "thrice": "f379c15e58162c92eeee2784d2a93a19",
        "twice": "59d617495daac49ace7eaf604798ec6f",
    }
