"""Run on a student's own input, in each kind of lab; and what the server does with a draft."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.db.models import F

from judge.grading.own_input import example_input, read_own_input
from judge.web import limits
from judge.web.models import Draft, RunInput, Submission
from judge.web.standings import standing
from judge.web.versions import lab_of
from tests.kinds.test_setups import COURSE as PROGRAMS
from tests.support import TWICE, write
from tests.web.site import logged_in, opened, person
from tests.web.test_api import api

COURSE = {
    **TWICE,
    **PROGRAMS,
    "testcases/values.yaml": """\
        format: 1
        types: {Point: {x: int, y: float}}
        functions:
          echo:
            params: {p: Point, t: "tree[int]", s: "set[str]", d: "dict[str, bool]"}
            returns: Point
          flip: {params: {xs: "list[int]"}, returns: None, changes: [xs]}
        cases:
          - {function: echo, args: [{x: 1, y: 2}, [1, null, 2], [], {a: true}], visible: true,
             expected: {x: 1, y: 2}}
          - {function: flip, args: [[8642097]], expected: [8642097]}
        """,
    "testcases/box.yaml": """\
        format: 1
        classes:
          Box:
            init: {n: int}
            attributes: {n: int}
            methods:
              take: {params: {k: int}, returns: int, raises: ValueError}
              plus: {params: {other: Box}, returns: Box}
              __len__: {params: {}, returns: int}
        cases:
          - {class: Box, args: [2], calls: [[take, 1], [b = plus, a], [b.n]], visible: true,
             expected: [1, true, 2]}
        """,
    "testcases/session.yaml": """\
        format: 1
        cases:
          - {doctest: ">>> adder(1)(2)\\n3", visible: true}
        """,
    "testcases/greet.yaml": "{format: 1, program: {}, cases: [{stdin: Al, stdout: Hi}]}",
    "testcases/copy.yaml": """\
        format: 1
        program: {}
        cases:
          - {argv: [in.txt], given: {in.txt: ab}, writes: {out.txt: AB}, stdout: "", visible: true}
        """,
}
VALUES = "def echo(p, t, s, d):\n    print(t.right.val, s, d)\n    return p\n"
VALUES += "def flip(xs):\n    xs.reverse()\n"
BOX = """class Box:
    def __init__(self, n): self.n = n
    def take(self, k):
        if k > self.n: raise ValueError("few")
        self.n -= k
        return self.n
    def plus(self, other): return Box(self.n + other.n)
    def __len__(self): return self.n
"""
JAVA = 'class Twice { static int twice(int n) { System.out.println("ok"); return 2 * n; } }'


@pytest.fixture
def ann(db, use_course, tmp_path):
    use_course(write(tmp_path, COURSE))
    return person("ann")


def post(client, opening, code, text="", kind="run", language="python", **more):
    form = {"kind": kind, "language": language, "code": code, "input": text} | more
    return client.post(f"/labs/{opening.pk}/submit/", form, headers={"Accept": "application/json"})


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def test_each_kind_shows_what_the_code_did(ann, grade_queued):
    client = logged_in(ann)
    for lab, code, text, more, shown in [
        ("twice", JAVA, "twice(n=-4);", {"language": "java"}, r"twice\(n=-4\) ok -8"),
        ("twice", "def twice(n): return '<b>'", "twice(1)", {}, r"\) '<b>' .*int"),
        ("twice", "def twice(:", "twice(1)\ntwice(2)", {}, "^(?!.*twice.2).*line 1: SyntaxError"),
        (
            "twice",
            "def twice(n):\n  for i in range(10**9): pass",
            "twice(1)\ntwice(2)",
            {},
            r"^twice\(1\) (?!.*twice.2).*used up the time",
        ),
        (
            "values",
            VALUES,
            "echo(Point(x=1, y=2), tree([1, null, 7]), {'ก'}, {'a': true})\nflip({1, 2})",
            {},
            r"7 {'ก'} {'a': True} Point\(x=1, y=2.0\) flip\({1, 2}\) xs = \[2, 1\]$",
        ),
        (
            "box",
            BOX,
            "q = Box(2)\na = Box(5)\nc = q.plus(a)\nprint(len(c))\nq.take(3)\nq.take(1)\na.n",
            {},
            r"len\(c\)\) 7 q.take\(3\) .*line 4: ValueError: few.* q.take\(1\) 1 a.n 5$",
        ),
        (
            "session",
            "adder = lambda a: lambda b: a + b",
            "f = adder(2)\nfor i in 1, 2:\n    print(f(i))\n1 / 0\nf(5)",
            {},
            r"print\(f\(i\)\) 3 4 1 / 0 .*ZeroDivisionError.* f\(5\) 7$",
        ),
        ("greet", "print('Hi', input('Name? '))", "Bo", {}, r"^Name\? Bo Hi Bo$"),
        ("guess", "print(50)\nprint(input())", "higher", {}, "^50 higher higher$"),
        (
            "copy",
            "import sys\nopen('out.txt', 'w').write(open(sys.argv[1]).read() + sys.argv[2])",
            "",
            {"argv": "in.txt 'y z'", "given:in.txt": "x", "given:../other": "no"},
            "^The file out.txt xy z$",
        ),
    ]:
        address = post(client, opened(lab), code, text, **more).json()["run"]
        assert client.get(address).status_code == 204
        grade_queued()
        told = words(client.get(address).json()["html"])
        assert re.search(shown, told), told
        Submission.objects.update(received_at=F("received_at") - timedelta(minutes=2))
    assert (Submission.objects.count(), RunInput.objects.count()) == (1, 1)


def test_the_example_is_a_visible_input_as_it_would_be_typed(ann):
    for name in ("twice", "values", "box", "copy"):
        lab = lab_of(opened(name))
        own = example_input(lab)
        assert [each.input for each in read_own_input(own, lab)] == [lab.entries[0].fixed[0].input]
        assert "8642097" not in own.text
    assert example_input(lab_of(opened("greet"))).text == ""
    assert example_input(lab_of(opened("session"))).text == "adder(1)(2)\n"


def test_an_input_that_cannot_be_read_is_refused_with_its_line(ann):
    client, labs = logged_in(ann), {name: opened(name) for name in ("twice", "box", "session")}
    for lab, text, told in [
        ("twice", "twice(1)\ntwice(2", "line 2: This cannot be read"),
        ("twice", "twise(1)", "Did you mean twice?"),
        ("twice", "twice(1.5)", "n: Write a whole number here, not 1.5"),
        ("twice", "twice(1, n=1)", "one value for each parameter"),
        ("twice", "twice(open('x'))", "Write each value out"),
        ("twice", "import os", "one call on each line"),
        ("twice", "5", "one call on each line"),
        ("twice", "twice(" + "-" * 4000 + "1)", "line 1"),
        ("twice", "twice(" + "[" * 150 + "]" * 150 + ")", "line 1"),
        ("twice", "\0", "cannot be read"),
        ("twice", "# nothing", "from 1 to 50 calls"),
        ("twice", "twice(1)\n" * 51, "from 1 to 50 calls"),
        ("twice", " " * 5001, "5000 characters"),
        ("box", "Box(1)", "Give the new object a name"),
        ("box", "q = Box(1)\na.take(1)", "line 2: No object is named a."),
        ("box", "q = Box(1)\nq.tak(1)", "Did you mean take?"),
        ("box", "q = Box(1)\nq.plus(3)", "an object of the class Box"),
        ("session", "return 1", "line 1"),
    ]:
        answer = post(client, labs[lab], "x = 1", text)
        assert answer.status_code == 400 and told in answer.json()["refusal"], text[:40]
    assert "not closed" in post(client, opened("copy"), "x = 1", argv="'").json()["refusal"]
    assert not Submission.objects.exists()


def test_runs_are_limited_and_cost_nothing_else(ann, grade_queued):
    client, opening = logged_in(ann), opened("twice", attempt_limit=1)
    code = "def twice(n): return 2 * n"

    def run():
        return post(client, opening, code, "twice(1)")

    assert [run().status_code for _each in range(3)] == [200, 200, 429]
    for _each in range(limits.RUNS_EACH_MINUTE - 2):
        grade_queued()
        assert run().status_code == 200
    assert "10 times a minute" in run().json()["refusal"]
    assert standing(ann, opening).attempts == 0
    assert post(client, opening, code, kind="scored").status_code == 200
    listed = api(ann).get(f"/api/v1/labs/{opening.pk}/submissions").json()["submissions"]
    assert [each["kind"] for each in listed] == ["scored"]
    assert post(client, opened("twice", minutes_ago=50), code, "twice(1)").status_code == 403


def test_a_draft_is_saved_only_over_one_that_its_sender_knows(ann):
    client, address = logged_in(ann), f"/labs/{opened('twice').pk}/drafts/python/"

    def save(writer, base, revision, text="\0 ก"):
        body = {"files": [["a.py", text]], "base": base, "revision": revision, "writer": writer}
        return client.post(address, body, "application/json").status_code

    assert [save("a", 0, 1), save("b", 0, 1), save("b", 0, 9)] == [204, 409, 409]
    assert [save("a", 0, 3, "answer lost"), save("a", 0, 2, "late")] == [204, 409]
    assert client.get(address).json()["files"] == [["a.py", "answer lost"]]
    assert [save("b", 3, 4), save("a", 3, 5)] == [204, 409]
    refused = [
        save("b", 4, 2**31),
        save("\0", 4, 5),
        save("b", 4, 5, "x" * limits.FILE_BYTES + "x"),
    ]
    assert (refused, Draft.objects.get().revision) == ([400, 400, 413], 4)
