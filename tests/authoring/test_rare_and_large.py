"""Feedback on labs whose telling inputs are rare, large or answered by an exception."""

import json

import pytest

from tests.support import labjudge, write

COURSE = {
    "testcases/root.yaml": """\
        format: 1
        functions:
          root: {params: {xs: "list[int]"}, returns: int, raises: RuntimeError}
        cases:
          - {name: none, args: [[]], visible: true}
          - {name: small, random: {xs: {length: 1..3, of: 1..150}}, count: 4, inputs_each: 5}
          - {name: large, random: {xs: {length: 30000, of: 1000..9999}}}
        """,
    "reference/root/solution.py": """\
        def root(xs):
            if not xs:
                raise RuntimeError
            return xs[0]
        """,
    "reference/root/mistakes/at_77.py": """\
        def root(xs):
            if not xs:
                raise RuntimeError
            return 0 if xs[0] in (77, 78) else xs[0]
        """,
    "reference/root/mistakes/hints.yaml": "at_77: {hint: Mind 77.}",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("course"), COURSE)
    assert labjudge("handout", "give", cwd=folder).returncode == 0
    return folder


def result_of(course, file, where):
    run = labjudge("check", file, "--json", "--seed", 1, "--course", where, cwd=course)
    return json.loads(run.stdout)["results"][0]


def test_a_large_entry_is_drawn_once(course):
    assert (course / "give/reference/root/pool.jsonl.gz").stat().st_size < 150_000


def test_a_mistake_that_seldom_shows_gets_its_hint(course):
    result = result_of(course, "reference/root/mistakes/at_77.py", "give")
    assert result["diagnosis"]["mistake"] == "at_77"


@pytest.mark.parametrize("where", [".", "give"])
def test_a_right_exception_draws_no_remark(course, where):
    result = result_of(course, "reference/root/solution.py", where)
    assert [note["code"] for note in result["notes"]] == ["unscored_passed"]


@pytest.mark.parametrize("name", ["root.py", "Root.java", "root.cpp"])
def test_a_starter_names_the_exception_and_earns_nothing_by_its_own(course, name):
    assert "raise: " in (course / "give/root" / name).read_text()
    result = result_of(course, f"give/root/{name}", "give")
    assert {case["problem"]["code"] for case in result["cases"]} == {"not_written"}
    assert (result["score"], result["notes"]) == (0, [])
