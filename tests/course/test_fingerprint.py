from msgspec import defstruct
from msgspec.structs import replace

from judge.bank.model import Rules
from judge.course.fingerprint import lab_fingerprint
from judge.course.folder import Course
from tests.support import FIXTURES


def test_an_unchanged_lab_keeps_the_fingerprint_that_release_0_2_stored():
    labs = Course(FIXTURES / "stored/course-0.1").read_banks([])
    assert {lab.id: lab_fingerprint(lab) for lab in labs} == {
        "thrice": "f379c15e58162c92eeee2784d2a93a19",
        "twice": "59d617495daac49ace7eaf604798ec6f",
    }


def test_a_new_field_counts_only_where_it_is_set():
    (lab,) = Course(FIXTURES / "stored/course-0.1").read_banks(["twice"])
    later = defstruct("Rules", [("hints", bool, True), ("names", dict, {})], bases=(Rules,))

    def with_rules(rules):
        function = replace(lab.functions["twice"], rules=rules)
        return lab_fingerprint(replace(lab, functions={"twice": function}))

    assert with_rules(later()) == lab_fingerprint(lab)
    assert with_rules(later(hints=False)) != lab_fingerprint(lab)
    assert with_rules(later(names={"a": 1})) != lab_fingerprint(lab)
