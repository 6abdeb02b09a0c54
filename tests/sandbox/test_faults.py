"""A program that misbehaves on one input loses that case alone, with the right verdict.

`fixtures/faults/<language>/<verdict>.<problem>__<anything>` is right but for twice(2). Each is
bounded, so it harms nothing if a limit fails. One named `*_confined` needs the real sandbox.
"""

import pytest

from tests.support import FIXTURES, Judge, verdicts

FAULTS = sorted((FIXTURES / "faults").glob("*/*__*"))


@pytest.fixture(scope="module")
def portable(twice):
    with Judge(twice.course, confined=False) as judge:
        yield judge


def name_of(path):
    return f"{path.parent.name}/{path.name}"


def assert_loses_one_case(result, path):
    verdict, problem = path.name.partition("__")[0].split(".")
    assert verdicts(result) == ["accepted", verdict, "accepted"], result
    assert result.cases[1].problem.code == problem
    assert result.score == 2


@pytest.mark.parametrize("path", FAULTS, ids=name_of)
def test_in_the_sandbox(twice, both_ways, path):
    assert_loses_one_case(twice.grade(path), path)


@pytest.mark.parametrize("path", [p for p in FAULTS if "_confined" not in p.name], ids=name_of)
def test_the_portable_sandbox_gives_the_same_verdict(portable, path):
    assert_loses_one_case(portable.grade(path), path)
