"""One process serves several inputs, each with the verdict that a fresh process would give.

`fixtures/state/<how>__<where>` is right only if nothing is left from an earlier input. `<how>` is
`shared` where its inputs may share a process, and `fresh` where each must have its own. The other
folders of fixtures are graded both ways by their own tests.
"""

import pytest

from judge.languages.program import Program
from tests.grading.courses import bank_with, grade
from tests.support import FIXTURES, Judge, verdicts

STATE = sorted((FIXTURES / "state").iterdir())


@pytest.fixture
def asked(monkeypatch):
    """For each process that has served an input, all that it was sent for them."""
    sent, ask = {}, Program._ask

    def recording(program, request, limits):
        result = ask(program, request, limits)
        sent[program._process] = sent.get(program._process, b"") + request
        return result

    monkeypatch.setattr(Program, "_ask", recording)
    return sent


@pytest.mark.parametrize("path", STATE, ids=lambda path: path.name)
def test_nothing_is_left_for_the_next_input(twice, both_ways, path):
    assert verdicts(twice.grade(path)) == ["accepted"] * 3


@pytest.mark.parametrize("path", STATE, ids=lambda path: path.name)
def test_a_process_is_kept_only_where_that_is_safe(twice, asked, path):
    twice.grade(STATE[0])  # The reference answers only once.
    asked.clear()
    twice.grade(path)
    # A batch that is cut short is one more.
    assert len(asked) in ((1, 2) if path.name.startswith("shared") else (3, 4))


def test_the_portable_sandbox_does_the_same(twice):
    with Judge(twice.course, confined=False) as judge:
        for name in ("shared__global.py", "fresh__module_attribute.py", "fresh__builtins.py"):
            assert judge.grade(FIXTURES / "state" / name).full_marks


def test_names_that_the_lab_supplies_are_watched_too(tmp_path):
    bank = bank_with("[{args: [[1]]}, {args: [[2]]}]") + "        common_names: true\n"
    program = """\
        def largest(xs):
            Counter.first = Counter.first if hasattr(Counter, "first") else max(xs)
            return Counter.first
        """
    assert grade(tmp_path, program, bank=bank).full_marks


@pytest.mark.parametrize(
    "body", ["return max(xs)", "print(xs); return 0", "while len(xs[0:]) < 9: pass"]
)
def test_no_process_goes_from_a_hidden_input_to_a_visible_one(tmp_path, asked, body):
    """Not in a batch, in feedback, or when cases are tried again."""
    numbers = [(0x7A7A7A00 + n, False) if n % 3 else (0x6B6B6B00 + n, True) for n in range(7)]
    cases = [{"args": [[n]], "expected": n, "visible": visible} for n, visible in numbers]
    program = f"def largest(xs):\n    {body}\n"
    grade(tmp_path, program, practise=True, bank=bank_with(str(cases)), solution=None)
    with_hidden = [sent[sent.index(b"zzz") :] for sent in asked.values() if b"zzz" in sent]
    assert with_hidden
    assert any(b"kkk" in sent for sent in asked.values())
    assert not any(b"kkk" in sent for sent in with_hidden)


def test_memory_that_earlier_inputs_left_is_not_held_against_a_later_one(twice, tmp_path):
    """The list holds itself, so it is still there when the next input starts."""
    (file := tmp_path / "a.py").write_text(
        "def twice(n):\n    held = [b'x' * 30_000_000]\n    held.append(held)\n    return 2 * n\n"
    )
    assert twice.grade(file).full_marks
