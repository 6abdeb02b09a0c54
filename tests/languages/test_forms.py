"""What students really hand in. A new form is a new fixture, not new test code.

`fixtures/forms/<language>/<lab>/<what>__<anything>` is a file or a student's folder. `<what>` is
`full` for full marks, or the problem that its first failing case must have, after its verdict.
"""

import pytest

from tests.support import FIXTURES

FORMS = sorted((FIXTURES / "forms").glob("*/*/*__*"))


@pytest.mark.parametrize("path", FORMS, ids=lambda path: "/".join(path.parts[-3:]))
def test_form(example, both_ways, path):
    result = example.grade(path, lab=path.parent.name)
    failures = [f"{c.verdict}.{c.problem.code}" for c in result.cases if c.problem]
    assert result.status == "graded", result.notes
    assert [*failures, "full"][0] == path.name.partition("__")[0]
    assert result.full_marks == (not failures)
    assert result.language == path.parts[-3]
