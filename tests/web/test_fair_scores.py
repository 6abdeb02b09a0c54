from contextlib import closing

import pytest
from django.utils import timezone

from judge.results import encode
from judge.web.course import is_stale, statement_of
from judge.web.models import ExtraTime, Submission
from judge.web.openings import rejudge
from judge.web.submitting import receive
from judge.web.viewing import result_for, stored_result
from judge.web.workers import claims
from judge.web.workers.grading import SubmissionGrader
from judge.web.workers.scheduler import Scheduler
from tests.support import FIXTURES, ROOT, TWICE, Judge, codes, write
from tests.web.site import RIGHT, WRONG, opened, person

pytestmark = pytest.mark.usefixtures("db")
DOUBLE = TWICE["reference/twice/solution.py"].encode()


@pytest.fixture
def graded(grade_queued):
    def grade(user, opening, content, kind="scored", name="answer.py"):
        pk = receive(user, opening, name, content, kind).pk
        grade_queued()
        return Submission.objects.get(pk=pk)

    return grade


@pytest.fixture
def drawn(tmp_path, use_course):
    """`twice`, with an example, a hidden case and three cases from the given generator."""

    def make(expression):
        bank = """\
            format: 1
            functions:
              twice: {params: {n: int}, returns: int}
            cases:
              - {name: example, args: [1], visible: true, points: 0}
              - {name: secret, args: [424242]}
              - {name: drawn, generator: numbers, count: 3}
            """
        code = (
            f"import os\ndef numbers(rng, count):\n return [[{expression}] for _ in range(count)]"
        )
        files = {"testcases/twice.yaml": bank, "reference/twice/generators.py": code}
        use_course(write(tmp_path, TWICE | files))
        return opened("twice")

    return make


@pytest.mark.parametrize("name", ["blank_counted", "row_left_out", "stops_short"])
def test_the_score_is_that_of_grade_and_the_hint_comes_from_other_draws(name, graded):
    file = ROOT / f"reference/fifteen/mistakes/{name}.py"
    ann = person("ann")
    submission = graded(ann, opened(), file.read_bytes())
    with Judge(ROOT, seed=7) as judge:
        expected = judge.grade(file, "fifteen")
    whole, shown = stored_result(submission), result_for(ann, submission)
    assert [(c.args, c.verdict) for c in whole.cases] == [
        (c.args, c.verdict) for c in expected.cases
    ]
    assert (submission.score, submission.mistake) == (expected.score, name)
    assert [case.args is None for case in shown.cases] == [False] + [True] * 10
    assert shown.counterexample.args not in [case.args for case in whole.cases[1:]]


@pytest.mark.parametrize(
    "body", ["print(n); return -n", "raise ValueError(n)", "return str(n)", "assert n < 9, n"]
)
def test_scoring_inputs_are_shown_only_once_everyone_has_finished(body, drawn, graded):
    opening, ann = drawn("rng.randrange(10**8, 10**9)"), person("ann")
    submission = graded(ann, opening, f"def twice(n):\n    {body}\n".encode())
    secret, *numbers = (b"%d" % case.args[0] for case in stored_result(submission).cases[1:])

    def seen():
        text = encode(result_for(ann, Submission.objects.get()))
        return [number in text for number in (secret, *numbers)]

    assert seen() == [False] * 4
    extra = ExtraTime.objects.create(opening=opening, member=person("bo"), minutes=30)
    opening.minutes = 0
    opening.save()
    assert seen() == [False] * 4
    extra.delete()
    assert seen() == [False, True, True, True]


def test_full_marks_that_fail_unscored_inputs_are_pointed_out(drawn, graded):
    opening, ann = drawn("rng.randrange(10**8, 10**9)"), person("ann")
    right = graded(ann, opening, DOUBLE)
    known = [case.args[0] for case in stored_result(right).cases]
    lucky = graded(ann, opening, b"def twice(n):\n    return 2 * n * (n in %r)\n" % known)
    assert (right.score, right.fails_unscored) == (4, False)
    assert (lucky.score, lucky.fails_unscored) == (4, True)
    assert "unscored_failure" in codes(result_for(ann, lucky))


@pytest.mark.parametrize(
    "name", ["cpp/fifteen/full__c_array.cpp", "java/fifteen/full__inner_class.java"]
)
def test_compiled_languages_are_graded(name, graded):
    file = FIXTURES / "forms" / name
    assert graded(person("ann"), opened(), file.read_bytes(), name=file.name).score == 10


def test_a_trial_runs_only_the_examples(graded):
    ann, opening = person("ann"), opened()
    assert [c.verdict for c in stored_result(graded(ann, opening, RIGHT, "trial")).cases] == [
        "accepted"
    ]
    assert graded(ann, opening, b"def isBoardLegal(b): return True", "trial").verdict != ""


def test_the_same_code_gets_no_second_roll_of_the_dice(graded):
    ann, opening = person("ann"), opened()
    guess = b"import os\ndef isBoardLegal(b):\n    return os.urandom(1)[0] < 128\n"
    sent = [graded(ann, opening, guess, name=f"try{number}.py") for number in range(4)]
    assert all(stored_result(each).cases == stored_result(sent[0]).cases for each in sent)


def test_all_graders_share_one_draw_though_the_generator_ignores_its_seed(drawn, graded):
    opening = drawn("int.from_bytes(os.urandom(4), 'big')")
    first = graded(person("ann"), opening, DOUBLE)
    receive(person("bo"), opening, "answer.py", DOUBLE)
    with closing(SubmissionGrader("landlock", [])) as other:
        assert Scheduler("other", other).grade_next(wait=False)
    assert stored_result(Submission.objects.last()).cases == stored_result(first).cases


def test_an_edit_changes_no_score_until_a_rejudge(tmp_path, use_course, graded, grade_queued):
    use_course(write(tmp_path, TWICE | {"reference/twice/solution.py": "twice = lambda n: n * n"}))
    opening, ann, bo = opened("twice"), person("ann"), person("bo")
    assert graded(ann, opening, DOUBLE).score == 1
    write(tmp_path, {"reference/twice/statement.en.md": "Double it."})
    assert statement_of(opening)[0] == "Double it." and not is_stale(opening)
    write(tmp_path, TWICE)
    assert is_stale(opening) and graded(bo, opening, DOUBLE).score == 1

    made = rejudge(opening, person("teacher", "instructor"))
    assert [each.score for each in Submission.objects.all()] == [1, 1]
    grade_queued()
    assert list(made.rows.values_list("before", "after", "done")) == [(1, 3, True)] * 2
    assert not is_stale(opening)


def test_a_result_from_before_a_rejudge_is_thrown_away(grader):
    opening = opened()
    held = claims.claim(receive(person("ann"), opening, "a.py", WRONG).pk, "slow", [0])
    with grader.score(held) as scored:
        result = scored.explain()
    rejudge(opening, person("teacher", "instructor"))
    assert not claims.finish(held, result)
    assert Submission.objects.get().state == "queued"


def test_a_broken_lab_gives_no_score_and_says_nothing_secret(drawn, graded):
    ann = person("ann")
    submission = graded(ann, drawn("int('top secret')"), DOUBLE)
    assert (submission.score, submission.verdict) == (None, "judge_error")
    assert "top secret" in submission.result
    submission.opening.closed_at = timezone.now()
    assert b"top secret" not in encode(result_for(ann, submission))
