"""Labs of classes, in Python, Java and C++ from one bank."""

import json
import re
import subprocess
import sys

import pytest

from judge.audience import Audience, for_student
from judge.authoring.starter import starters
from judge.course.folder import Course
from judge.errors import UsageError
from judge.intake.students import Student
from judge.intake.submission import read_student
from judge.reports.terminal import case_lines
from judge.results import decode, encode
from tests.support import FIXTURES, ROOT, Judge, codes, labjudge, write

EXAMPLES = ROOT / "examples" / "course"
LUGGAGE = FIXTURES / "classes" / "reference" / "luggage"
SUFFIXES = {"python": "py", "java": "java", "cpp": "cpp"}


@pytest.fixture(scope="module")
def luggage():
    with Judge(FIXTURES / "classes") as judge:
        yield judge


@pytest.fixture(scope="module")
def examples():
    with Judge(EXAMPLES) as judge:
        yield judge


def edited(folder, language, old, new):
    text = (LUGGAGE / f"solution.{SUFFIXES[language]}").read_text(encoding="utf-8")
    assert old in text
    name = f"luggage.{SUFFIXES[language]}"
    return write(folder, {name: text.replace(old, new).encode()}) / name


def queue_of(student):
    return next((EXAMPLES / "submissions" / student).glob("[Bb]ounded*"))


def pasted(file, code, folder):
    """What `code` prints after the file's own, and what its comments say that it should."""
    (own := folder / f"Try{file.suffix}").write_text(
        f"{file.read_text('utf-8')}\n{code}\n", "utf-8"
    )
    commands = {
        ".py": [[sys.executable, own]],
        ".java": [["javac", "-encoding", "utf8", own], ["java", "-Dfile.encoding=utf8", "Try"]],
        ".cpp": [["g++", "-std=c++17", own], ["./a.out"]],
    }
    for command in commands[file.suffix]:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, code + done.stderr
    return done.stdout.splitlines(), re.findall(r"(?:^|  )(?:#|//) (.*)", code, re.MULTILINE)


def passes_and_can_be_pasted(luggage, file, folder):
    """The result, and what the code of its first case prints."""
    result = luggage.grade(file)
    assert result.score == 5
    printed, comments = pasted(file, result.cases[0].code, folder)
    assert printed == comments
    return result, printed


@pytest.mark.parametrize("language", SUFFIXES)
def test_a_right_class_passes_and_prints_what_the_comments_say(
    luggage, both_ways, language, tmp_path
):
    file = LUGGAGE / f"solution.{SUFFIXES[language]}"
    result, printed = passes_and_can_be_pasted(luggage, file, tmp_path)
    assert codes(result) == []
    assert 'ก"b (5 kg)' in printed and len(printed) == 11
    assert decode(encode(result)) == result


@pytest.mark.parametrize(
    ("student", "calls", "mistake"),
    [
        ("python-wrong", ["put", "b = Queue", "b.__len__"], "shared_items"),
        ("java-wrong", ["put", "put"], "one_too_many"),
        ("cpp-wrong", ["put", "get", "put", "get"], None),
    ],
)
def test_the_shortest_sequence_fails_when_pasted(examples, student, calls, mistake, tmp_path):
    result = examples.grade(queue_of(student), "queue")
    smallest = result.counterexample
    assert len(smallest.calls) == len(calls)
    assert (result.diagnosis and result.diagnosis.mistake) == mistake
    printed, comments = pasted(queue_of(student), smallest.code, tmp_path)
    assert printed[:-1] == comments[:-1]
    assert printed[-1] != comments[-1]
    shown = "\n".join(case_lines(result, smallest))
    assert all(line in shown for line in smallest.code.splitlines())


@pytest.mark.parametrize("student", ["python-right", "java-right", "cpp-right"])
def test_a_right_queue_gets_full_marks(examples, student):
    result = examples.grade(queue_of(student), "queue", practise=True)
    assert result.score == 10
    assert {*codes(result)} <= {"top_level_demo", "unscored_passed"}


@pytest.mark.parametrize(
    ("before", "after"),
    [("namespace my::own {", "}"), ("namespace my { namespace {", "} }\nusing namespace my;")],
)
def test_a_class_is_found_in_the_students_own_namespace(luggage, before, after, tmp_path):
    file = edited(tmp_path, "cpp", "struct Item {", f"{before}\nstruct Item {{")
    file.write_text(f"{file.read_text('utf-8')}{after}\n", "utf-8")
    passes_and_can_be_pasted(luggage, file, tmp_path)


@pytest.mark.parametrize("modifier", ["", "static final "])
def test_a_java_class_is_found_inside_another(luggage, modifier, tmp_path):
    file = edited(tmp_path, "java", "class Item", "class Main {\nclass Item")
    text = re.sub("class (?=Item|Bag)", f"{modifier}class ", file.read_text("utf-8"))
    file.write_text(f"{text}}}\n", "utf-8")
    passes_and_can_be_pasted(luggage, file, tmp_path)


FAULTS = [
    ("python", "def load(", "def loads(", "misspelt_function", None),
    ("python", "def __lt__(", "def less(", "missing_member", None),
    (
        "python",
        "self.limit, self.items,",
        "self.load = 0; self.limit, self.items,",
        "member_hidden",
        1,
    ),
    ("python", "def label(self, names)", "def label(self)", "member_signature", 1),
    ("python", "return sum(self) / self.limit", "print(sum(self))", "printed_not_returned", 1),
    ("python", "print(name, weight)", "print(weight, name)", "call_prints", 3),
    ("python", "raise ValueError(weight)", "pass", "exception_missing", 1),
    ("python", "raise ValueError(weight)", "raise KeyError", "exception_wrong", 1),
    ("python", "if weight < 0:", "if weight < 1:", "exception_unexpected", 1),
    ("python", "sum(self) / self.limit", "self.limit / sum(self)", "error_zero_division", 1),
    ("python", "return self.names", "return tuple(map(len, self.names)) or 0", "wrong_type", 1),
    ("python", "class Bag:", "from queue import Queue as Bag\nclass Sack:", "missing_class", None),
    ("python", "def labels(self)", "def labels()", "missing_self", 1),
    ("python", "def __init__(self, limit)", "def __init__(limit)", "missing_self", 1),
    ("python", "def __init__(self, limit)", "def _init_(self, limit)", "misspelt_constructor", 1),
    ("python", "def __init__(self, limit)", "def __int__(self, limit)", "misspelt_constructor", 1),
    ("python", "def __init__(self, limit)", "def Bag(self, limit)", "missing_constructor", 1),
    ("python", "def __init__(self, limit)", "def __init__(self)", "member_signature", 1),
    ("java", "    Bag(long", "    Bag(String name, long", "member_signature", 1),
    (
        "java",
        "final long limit;\n\n    Bag(",
        "long limit;\n\n    void Bag(",
        "void_constructor",
        1,
    ),
    (
        "cpp",
        "public:\n    Bag(size_t limit) : limit(limit) {}",
        "Bag(int) {} public:",
        "private_member",
        1,
    ),
    ("cpp", "    double load(", "private: double load(", "private_member", 1),
    ("cpp", "double load(", "double load(char*", "member_signature", 1),
    ("java", "    double load", "    private double load", "missing_member", None),
    ("java", "(double) total() / limit", "limit / total()", "error_zero_division", 1),
    ("cpp", "double load(", "double weigh(", "missing_member", None),
    ("cpp", "double(total()) / limit", "limit / total()", "error_zero_division", 1),
]


@pytest.mark.parametrize(("language", "old", "new", "code", "calls"), FAULTS)
def test_a_fault_is_named(luggage, language, old, new, code, calls, tmp_path):
    result = luggage.grade(edited(tmp_path, language, old, new))
    failures = result.counterexamples or [case for case in result.cases if case.problem]
    seen = next(each for each in failures if each.problem.code == code)
    assert result.score < 5
    if calls:
        assert len(seen.calls) <= calls
    assert "Expected: \n" not in "".join(f"{line}\n" for line in case_lines(result, seen))
    if code.startswith("error"):
        assert new in seen.problem.params["source"]


@pytest.mark.parametrize("language", SUFFIXES)
def test_a_starter_builds_and_earns_nothing(luggage, language, tmp_path):
    files = starters(luggage.labs["luggage"])
    name = next(name for name in files if name.endswith(SUFFIXES[language]))
    result = luggage.grade(write(tmp_path, files) / name)
    assert (result.score, {case.problem.code for case in result.cases}) == (0, {"not_written"})


def test_a_sealed_case_shows_no_calls(examples):
    examples.grade(queue_of("python-right"), "queue")
    found, _ = read_student(Student("s", (queue_of("python-wrong"),)), [examples.labs["queue"]], [])
    result = for_student(examples.graders["queue"].grade(found["queue"], Audience.RESUBMITTING))
    assert {(case.calls, case.code) for case in result.cases[1:]} == {(None, "")}
    assert result.counterexample.code


def test_the_example_is_proven_and_its_handout_gives_code_and_a_hint(tmp_path):
    for arguments in (["verify", "queue", "--seeds", 2], ["handout", tmp_path, "--lab", "queue"]):
        done = labjudge(*arguments, "--course", EXAMPLES)
        assert done.returncode == 0, done.stdout + done.stderr
    done = labjudge("check", queue_of("python-wrong"), "--course", tmp_path, "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert result["diagnosis"]["mistake"] == "shared_items"
    assert len(result["counterexample"]["calls"]) == 3
    assert "queue2 = Queue(" in result["counterexample"]["code"]


STACK = {
    "testcases/stack.yaml": """\
        format: 1
        limits: {cpu_seconds: 0.2}
        classes:
          Stack:
            methods: {push: {params: {x: int}, returns: None}, pop: {returns: int}}
            rules: {forbid: [sorted]}
        cases: [{random: true, calls: 10..20, inputs_each: 10}]
        """,
    "reference/stack/solution.py": """\
        class Stack:
            def __init__(self): self.items = []
            def push(self, x): self.items.append(x)
            def pop(self): return self.items.pop()
        """,
}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Judge(write(tmp_path_factory.mktemp("stack"), STACK)) as judge:

        def grade(pop):
            text = STACK["reference/stack/solution.py"].replace("return self.items.pop()", pop)
            return judge.grade(write(tmp_path_factory.mktemp("s"), {"s.py": text}) / "s.py")

        yield grade


def test_a_call_that_the_reference_refuses_is_never_asked(stack):
    assert stack("return self.items.pop() if self.items else exit()").score == 1


def test_an_endless_loop_gets_its_shortest_sequence(stack):
    smallest = stack("return next(x for x in iter(int, 1) if x)").counterexample
    assert (smallest.verdict, [call[0] for call in smallest.calls]) == (
        "time_limit",
        ["push", "pop"],
    )


def test_a_right_answer_in_another_type_is_not_taken_for_one_seen_before(stack):
    assert stack("return self.items.pop()").score == 1
    assert stack("return float(self.items.pop())").counterexample.problem.code == "wrong_type"


def test_rules_hold_in_every_method(stack):
    assert stack("sorted([]); return self.items.pop()").cases[0].rule_broken


BANK = """\
format: 1
classes:
  Queue:
    init: {capacity: int}
    methods:
      put: {params: {x: int}, returns: bool}
      get: {params: {}, returns: int, raises: IndexError}
cases:
  - {args: [2], calls: [[put, 5], [get]]}
  - {class: Queue, random: {capacity: 1..4}, calls: 1..30}
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ("[put, 5]", "[putt, 5]", 9, "Did you mean `put`"),
        ("[put, 5]", "[put]", 9, "one value for each parameter: [x]"),
        ("[put, 5]", "[put, five]", 9, "number"),
        ("[put, 5]", "[b.put, 5]", 9, "No object is named `b`"),
        ("[put, 5]", "[Queue, 5]", 9, "[b = Queue, …]"),
        ("[put, 5]", "[b = put, 5]", 9, "remove the name"),
        ("[put, 5]", "[put(5)]", 9, "Write a call as"),
        ("[[put, 5], [get]]", "1..5", 9, "`random`"),
        ("args: [2], ", "", 9, "[capacity]"),
        ("[get]]", "[get]], expected: [true]", 9, "one answer for each call"),
        ("[get]]", "[get]], expected: [true, {raises: KeyError}]", 9, "raises: KeyError"),
        ("1..30", "[[get]]", 10, "how many calls"),
        ("capacity: 1..4", "capacty: 1..4", 10, "`capacity`"),
        ("class: Queue", "class: Stack", 10, "Queue"),
        ("calls: 1..30", "methods: [pop]", 10, "get"),
        ("{x: int}", "{self: int}", 6, "Leave `self` out"),
        ("{x: int}", '{x: "list[Queue]"}', 6, "An object is passed as `Queue`"),
        (", returns: bool", "", 6, "`returns` is missing"),
        ("put: ", "__call__: ", 6, "doctest"),
        ("put: ", "__init__: ", 6, "under `init`"),
        ("{capacity: int}", "{capacity: Queue}", 3, "No first `Queue`"),
    ],
)
def test_a_misuse_gets_its_line_and_cure(old, new, line, cure, tmp_path):
    write(tmp_path, {"testcases/q.yaml": BANK.replace(old, new), "reference/q/solution.py": ""})
    with pytest.raises(UsageError) as raised:
        Course(tmp_path).labs()
    assert f"q.yaml:{line}: " in str(raised.value)
    assert cure in str(raised.value)
