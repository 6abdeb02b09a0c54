"""The place of a cure: found in each language, proven, and never more than the bank allows."""

import json
import re

import pytest

from judge.audience import Audience, for_student
from judge.grading.service import Grader
from judge.intake.submission import read_upload
from judge.languages.python.variants import PythonVariants
from tests.grading.labs import open_lab, write_lab
from tests.support import labjudge, write

BANK = """
    functions:
      above: {params: {xs: "list[int]", least: int}, returns: int}
    limits: {cpu_seconds: 0.3}
    cases:
      - {args: [[3, 9, 4, 12], 4], visible: true}
      - {args: [[], 2], visible: true}
      - {args: [[7, 1, 7, 8], 7], visible: true}
      - {args: [[5], 0], visible: true}
      - {name: secret, args: [[4242, 1, 6], 5]}
"""
RIGHT = """\
def above(xs, least):
    total = 0
    for x in xs:
        if x > least:
            total += x
    return total
"""
WHILE = """\
def above(xs, least):
    total = i = 0
    while i < len(xs):
        if xs[i] > least: total += xs[i]
        i += 1
    return total
"""
SLIPS = {
    "comparison": (RIGHT, "x > least", "x >= least", [4]),
    "constant": (RIGHT, "total = 0", "total = 1", [2]),
    "variable": (RIGHT, "+= x", "+= least", [5]),
    "operator": (WHILE, "total += xs", "total -= xs", [4]),
    "indentation": (RIGHT, "    return", "        return", [6]),
    "after_loop": (RIGHT, "    return total\n", "", [5]),
    "print": (RIGHT, "return total", "print(total)", [6]),
    "bound": (RIGHT, "in xs", "in range(len(xs))", [3]),
    "empty_case": (RIGHT, "total = 0", "total = xs[0] - max(xs[:1])", [1]),
    "call": (RIGHT, "+= x", "+= abs[x]", [5]),
    "missing_step": (WHILE, "        i += 1\n", "", [4]),
}
C_BODY = """\
    int total = 0;
    for (int i = 0; i < SIZE; i++) {
        if (xs[i] > least) total += xs[i];
    }
    return total;
}
"""
FUNCTIONS = {
    "java": "class A { static int above(int[] xs, int least) {\n"
    + C_BODY.replace("SIZE", "xs.length")
    + "}\n",
    "cpp": "#include <vector>\nint above(std::vector<int> xs, int least) {\n"
    + C_BODY.replace("SIZE", "xs.size()"),
    "c": "int above(int* xs, int n, int least) {\n" + C_BODY.replace("SIZE", "n"),
}
PROGRAM_BANK = """
    program: {}
    compare: {prompts: ignore}
    feedback: {smallest: false, pattern: false, groups: false}  # These start a JVM for each input.
    cases:
      - {stdin: "4\\n", visible: true}
      - {random: {n: 1..30}, count: 3}
"""
PROGRAMS = {
    "python": """\
n = int(input("Number: "))
total = 0
for i in range(1, n + 1):
    total += i * i
print(f"Sum {total}")
""",
    "java": """\
public class Lab { public static void main(String[] words) {
    int n = new java.util.Scanner(System.in).nextInt(), total = 0;
    for (int i = 1; i <= n; i++)
        total += i * i;
    System.out.println("Sum " + total);
    System.exit(0);
} }
""",
    "c": """\
#include <stdio.h>
int main(void) { int n, total = 0; printf("Number: "); scanf("%d", &n);
    for (int i = 1; i <= n; i++)
        total += i * i;
    printf("Sum %d\\n", total);
}
""",
}


def graded(lab, text, language="python", audience=Audience.CLASS):
    judge, suffix = lab.judge, {"python": "py"}.get(language, language)
    grader = judge.graders.setdefault("lab", Grader(judge.labs["lab"], judge.sandbox, 1))
    result = grader.grade(read_upload(f"Lab.{suffix}", text.encode(), language), audience)
    assert "extra_lost" not in [note.code for note in result.notes], result.notes
    return result


def cured(text, place):
    """The text after a change of one line."""
    old, new = (line[1:] for line in place.change)
    return text.replace(old, new)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("place"), BANK, RIGHT) as opened:
        yield opened


@pytest.fixture(scope="module")
def program_lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("place"), PROGRAM_BANK, PROGRAMS["python"]) as opened:
        yield opened


@pytest.mark.parametrize("kind", SLIPS)
def test_a_slip_is_placed(lab, kind):
    right, old, new, lines = SLIPS[kind]
    place = graded(lab, right.replace(old, new)).place
    assert (place.file, place.lines) == ("Lab.py", lines)
    assert place.kind == kind


def test_two_slips_are_placed_together_and_another_program_gets_no_place(lab):
    text = RIGHT.replace("x > least", "x >= least").replace("return total", "print(total)")
    assert graded(lab, text).place.lines == [4, 6]
    unrelated = "def above(xs, least):\n    return len(xs) * least\n"
    assert graded(lab, unrelated).place is None


def test_a_right_program_has_no_place_or_steps(lab):
    for text in (RIGHT, WHILE):
        result = graded(lab, text, audience=Audience.OWN_CHECK)
        assert (result.full_marks, result.shown_place, result.steps) == (True, None, [])


@pytest.mark.parametrize(
    "text",
    [
        RIGHT.replace("    ", "\t"),
        RIGHT.replace("total", "ผลรวม").replace("= 0", "= 0  # เริ่ม").rstrip(),
        RIGHT.replace("if x > least:\n            total += x", "if(x > least):total += x; x = 0"),
        f'"""Lab."""\nimport math\n{RIGHT}\nprint(above([int(input())], 1))\n',
        "class Solution:\n    " + RIGHT.replace("(xs", "(self, xs").replace("\n", "\n    "),
        "above = 0\ndef above(xs, least): return sum(x for x in xs if x > least)",
    ],
    ids=["tabs", "thai", "one line", "demo", "method", "generator"],
)
def test_any_way_of_writing_it_is_cured(lab, text):
    wrong = text.replace("x > least", "x >= least")
    assert cured(wrong, graded(lab, wrong).place) == text


def test_a_place_in_a_notebook_names_its_cell(lab):
    sources = ("import math", RIGHT.replace("    return total\n", ""), "x = 1")
    cells = [{"cell_type": "code", "source": source} for source in sources]
    folder = write(lab._folder / "notebook", {"lab.ipynb": json.dumps({"cells": cells})})
    result = lab.judge.grade(folder)
    assert "the loop that ends on line 5 of cell 2" in lab.told(result)


def test_a_place_may_be_in_a_helper_file(lab):
    main = "from sums import add\ndef above(xs, least):\n    return add(xs, least)\n"
    helper = RIGHT.replace("above", "add").replace("total = 0", "total = 1")
    place = lab.grade(main, **{"sums.py": helper}).place
    assert (place.file, place.lines) == ("sums.py", [2])


def test_a_variant_that_swells_or_hangs_costs_only_itself(lab):
    text = WHILE.replace("    total = i = 0", "    total = i = 0\n    big = 9\n    n = 2")
    text = text.replace("        i += 1", "        i += 1\n        big = big * big % 7")
    text = text.replace("    return total", "    n = n ** n ** n ** 1 % 2\n    return total + 1")
    assert graded(lab, text).place is not None


def test_the_search_stops_when_its_work_is_spent(lab, monkeypatch):
    monkeypatch.setattr(PythonVariants, "most_work", 20)
    assert graded(lab, RIGHT.replace("x > least", "x >= least")).place is None


def test_a_change_that_fails_a_hidden_case_is_no_cure(lab):
    text = RIGHT.replace("x > least", "x >= least")
    assert graded(lab, text.replace("= 0\n", "= 0\n    assert 4242 not in xs\n")).place is None


def test_a_program_that_fails_only_a_hidden_case_is_not_searched(lab):
    result = graded(lab, RIGHT.replace("x > least", "x > least and x != 4242"))
    assert (result.full_marks, result.shown_place, result.steps) == (False, None, [])


def test_a_change_that_breaks_a_rule_is_no_cure(tmp_path):
    bank = """
        functions:
          down: {params: {xs: "list[int]"}, returns: "list[int]"}
        cases: [{args: [[1, 3, 2, 9, 5]], visible: true}, {args: [[4, 7]], visible: true}]
    """
    right, text = "def down(xs): return sorted(xs)[::-1]", "def down(xs):\n    return xs\n"
    with open_lab(tmp_path / "free", bank, right) as free:
        assert "sorted" in graded(free, text).place.change[1]
    own = "import heapq\ndef down(xs): return heapq.nlargest(len(xs), xs)"
    with open_lab(tmp_path / "ruled", bank + "    rules: {forbid: [sorted, sort]}", own) as ruled:
        assert graded(ruled, text).place is None


def test_staff_see_the_change_and_students_only_the_place(lab):
    result = graded(lab, RIGHT.replace("x > least", "x >= least"))
    assert "+        if x > least:" in lab.told(result)
    told = lab.told(for_student(result))
    assert "Next step: Look at the comparison on line 4." in told and "x > least" not in told
    assert "ให้ดู" in lab.told(for_student(result), "th")


@pytest.mark.parametrize(
    ("feedback", "has"),
    [
        ("{}", (True, False, True)),
        ("{change: true, steps: false}", (True, True, False)),
        ("{place: false}", (False, False, True)),
        ("false", (False, False, False)),
    ],
)
def test_check_gives_what_the_bank_allows(feedback, has, tmp_path):
    course = write_lab(tmp_path, f"{BANK}    feedback: {feedback}", RIGHT)
    write(course, {"mine.py": RIGHT.replace("x > least", "x >= least")})
    (result,) = json.loads(labjudge("check", "mine.py", "--json", cwd=course).stdout)["results"]
    place = result["place"]
    assert (bool(place), "change" in (place or {}), bool(result["steps"])) == has
    assert result["score"] == 3


def test_check_tells_the_score_the_hint_the_place_and_then_the_input(tmp_path):
    wrong = RIGHT.replace("total = 0", "total = 1")
    mistake = {
        "mistakes/one.py": wrong,
        "mistakes/hints.yaml": "one: {label: a, hint: No.}",
    }
    course = write(write_lab(tmp_path, BANK, RIGHT, mistake), {"mine.py": wrong})
    told = labjudge("check", "mine.py", cwd=course).stdout
    marks = ("Score:", "Hint:", "Where to look:", "The smallest failing", "--steps")
    assert re.findall("|".join(marks), told) == [*marks]
    assert "│ total = " in labjudge("check", "mine.py", "--steps", cwd=course).stdout


def test_a_handout_gives_the_place_with_no_reference_or_sandbox(tmp_path):
    course = write_lab(tmp_path / "course", BANK, RIGHT)
    home = tmp_path / "handout"
    assert labjudge("handout", home, cwd=course).returncode == 0
    write(home, {"mine.py": RIGHT.replace("x > least", "x >= least")})
    told = labjudge("check", "mine.py", "--no-sandbox", cwd=home).stdout
    assert "Look at the comparison on line 4." in told


def test_each_function_is_cured_in_turn(tmp_path):
    bank = """
        functions:
          half: {params: {n: int}, returns: int}
          odd: {params: {n: int}, returns: bool}
        cases:
          - {function: half, random: {n: 0..40}, count: 2, inputs_each: 4}
          - {function: odd, random: {n: 0..40}, count: 2, inputs_each: 4}
    """
    right = "def half(n):\n    return n // 2\ndef odd(n):\n    return n % 2 == 1\n"
    with open_lab(tmp_path, bank, right) as lab:
        wrong = right.replace("// 2", "// 3")
        assert graded(lab, wrong.replace("== 1", "!= 1")).place.lines == [2, 4]
        unfinished = graded(lab, wrong.partition("def odd")[0])
        assert (unfinished.place, unfinished.partial_place.lines) == (None, [2])
        assert "makes half pass every input" in lab.told(unfinished)


@pytest.mark.parametrize(
    "bank",
    [
        """
        classes:
          Tally: {methods: {add: {params: {n: int}, returns: int}}}
        cases: [{class: Tally, calls: [[add, 2], [add, 3], [add, 7]], visible: true}]
        """,
        """
        cases:
          - {visible: true, doctest: ">>> t = Tally()\\n>>> t.add(2), t.add(3), t.add(7)"}
        """,
    ],
    ids=["class", "doctest"],
)
def test_classes_and_doctests_get_a_place(bank, tmp_path):
    right = (
        "class Tally:\n    n = 0\n    def add(self, n):\n        self.n += n\n        return self.n"
    )
    with open_lab(tmp_path, bank, right) as lab:
        result = graded(lab, right.replace("+=", "-="))
    assert result.place.lines == [4]
    assert any(step.changed.get("self", "").startswith("Tally(n=") for step in result.steps)


SHELF = """\
class Shelf:
    kind = "wood"
    def __init__(self, books=None):
        self.books = []
        self.width = 0
    def add(self, width):
        if width < 1:
            raise ValueError(width)
        self.books.append(width)
        self.width += width
    def count(self):
        return len(self.books)
    def used(self):
        return self.width
"""


@pytest.fixture(scope="module")
def class_lab(tmp_path_factory):
    bank = """
        classes:
          Shelf:
            methods:
              add: {params: {width: int}, returns: None, raises: ValueError}
              count: {returns: int}
              used: {returns: int}
        cases: [{random: {width: 0..9}, calls: 8..20, count: 3, inputs_each: 10}]
    """
    with open_lab(tmp_path_factory.mktemp("place"), bank, SHELF) as opened:
        yield opened


@pytest.mark.parametrize(
    ("edits", "kind", "line"),
    [
        ({"self.width += width": "width += width"}, "variable", 10),
        ({"self.books = []": "books = []"}, "variable", 4),
        ({"len(self.books)": "len(books)"}, "variable", 12),
        ({"return self.width": "return self.books"}, "variable", 14),
        ({"raise": "return"}, "branch", 8),
        ({'kind = "wood"': "books = []", "self.books = []": "self.kind = 1"}, "sharing", 2),
        ({"books=None": "books=[]", "self.books = []": "self.books = books"}, "sharing", 3),
    ],
)
def test_the_usual_slips_in_a_class_are_placed(class_lab, edits, kind, line):
    text = SHELF
    for old, new in edits.items():
        text = text.replace(old, new)
    place = graded(class_lab, text).place
    assert (place.kind, place.lines) == (kind, [line])


def test_a_misspelt_constructor_is_named_though_it_takes_nothing(class_lab):
    result = graded(class_lab, SHELF.replace("__init__", "__init_"))
    assert result.counterexample.problem.params["found"] == "__init_"
    unset = SHELF.replace("def __init__(self, books=None)", "def __int__(self)")
    result = graded(class_lab, unset.replace("self.width = 0", "return 0"))
    assert result.counterexample.problem.params["type"] == "AttributeError"


@pytest.mark.parametrize("language", FUNCTIONS)
def test_a_compiled_function_is_placed(lab, language):
    right = FUNCTIONS[language]
    wrong = right.replace("xs[i] > least", "xs[i] >= least")
    place = graded(lab, wrong, language).place
    assert (place.kind, cured(wrong, place)) == ("comparison", right)


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_whole_program_is_placed(program_lab, language):
    for old, new, line in (("i * i", "i + i", 4), ("Sum", "sum", 5)):
        wrong = PROGRAMS[language].replace(old, new)
        place = graded(program_lab, wrong, language).place
        assert (place.lines, cured(wrong, place)) == ([line], PROGRAMS[language])


def test_a_program_that_sets_up_its_streams_is_never_shown_a_false_error(program_lab):
    wrong = PROGRAMS["python"].replace("i * i", "i + i")
    result = graded(program_lab, f"import sys; sys.stdout.reconfigure(encoding='utf-8'); {wrong}")
    assert result.place.lines == [4] and result.steps[-1].printed.startswith("Sum")
    assert graded(program_lab, f"import sys; sys.stdin = open(0); {wrong}").steps == []


def test_a_change_that_does_not_compile_is_left_out(lab):
    wrong = FUNCTIONS["java"].replace("total = 0", "total = 1")
    wrong = wrong.replace(
        "    return", "    int one; if (total > 0) { one = 1; } else return 0;\n    return"
    )
    wrong = wrong.replace(
        "int total", "int k = 0; Runnable r = () -> above(xs, k); int m = 0; m++; int total"
    )
    assert graded(lab, wrong, "java").place.lines == [2]


def test_steps_have_each_line_and_what_it_changed(lab):
    result = graded(lab, RIGHT.replace("+= x", "+= x + 1"))
    xs, least = result.counterexample.args
    found = [(step.line, step.changed, step.returned) for step in result.steps]
    assert found == [
        (1, {"xs": repr(xs), "least": repr(least)}, ""),
        (2, {"total": "0"}, ""),
        (3, {"x": repr(xs[0])}, ""),
        (4, {}, ""),
        (5, {"total": repr(xs[0] + 1)}, ""),
        (3, {}, ""),
        (6, {}, repr(xs[0] + 1)),
    ]


def test_steps_end_with_an_error_or_say_that_the_run_goes_on(lab):
    assert graded(lab, WHILE.replace("i < len", "i <= len")).steps[-1].raised == "IndexError"
    endless = graded(lab, WHILE.replace("i += 1", "i += 0")).steps
    assert (len(endless), endless[-1].goes_on) == (60, True)
    assert graded(lab, "def above(xs, least):\n    while True: pass\n").steps[-1].goes_on


def test_steps_run_none_of_the_students_methods_and_stay_short(lab):
    text = """\
class Loud:
    def __repr__(self): raise SystemExit
def above(xs, least):
    loud, long = Loud(), [["\\x1b" * 500] * 500]
    loud.me = loud
    for i in range(100): pass
    return -1
"""
    steps = graded(lab, text).steps
    assert steps[1].changed["loud"] == "<Loud>" and len(steps[1].changed["long"]) == 80
    assert len(steps) == 60 and steps[-1].returned == "-1" and any(s.skipped for s in steps)
