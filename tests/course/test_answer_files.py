"""The file beside an input that holds its answer."""

import pytest

from judge.course.folder import Course
from judge.errors import UsageError
from tests.support import write

FILES = {
    "testcases/sum.yaml": "format: 1\nprogram: {}\ncases: [{files: sum/*}]",
    "testcases/sum/1.in": "1 2",
}


@pytest.mark.parametrize("ending", ["ans", "out", "sol"])
def test_each_usual_ending_is_the_answer_and_no_input(tmp_path, ending):
    (lab,) = Course(write(tmp_path, FILES | {f"testcases/sum/1.{ending}": "3"})).read_banks(())
    (entry,) = lab.entries
    assert entry.fixed[0].place.endswith(f"1.{ending}:1")


def test_two_answers_that_differ_are_refused(tmp_path):
    write(tmp_path, FILES | {"testcases/sum/1.ans": "3", "testcases/sum/1.out": "4"})
    with pytest.raises(UsageError, match="different answers"):
        Course(tmp_path).read_banks(())
