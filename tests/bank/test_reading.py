import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.bank import document
from judge.bank.model import FeedbackParts, Rules
from judge.course.folder import Course, find_course
from judge.errors import UsageError
from judge.sandbox.model import Limits
from judge.values import Raised
from tests.support import TWICE, Judge, write

BANK = """\
format: 1
title: {en: Twice, th: สองเท่า}
functions:
  twice:
    params: {n: int}
    returns: int
limits: {cpu_seconds: 1}
cases:
  - name: one
    args: [1]
    expected: 2
    points: 1.5
"""
GIVEN = "args: [1]\n    expected: 2"
LIMITS = "limits: {cpu_seconds: 1}"


def read(folder, bank):
    (lab,) = Course(write(folder, TWICE | {"testcases/twice.yaml": bank})).labs()
    return lab


def refusal(folder, bank):
    with pytest.raises(UsageError) as raised:
        read(folder, bank)
    return str(raised.value).removeprefix(f"{folder}/testcases/")


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ("format: 1", "format: 2\nnovel: 1", 1, "upgrade labjudge"),
        ("format: 1\n", "", 1, "`format` is missing"),
        ("limits", "limit", 7, "Did you mean `limits`?"),
        ("points", "Points", 12, "Did you mean `points`?"),
        ("th: ", "fr: ", 2, "Use one of: en, th"),
        ("limits: {cpu_seconds: 1}", "program: {}", 1, "Give either `functions`"),
        ("twice:", "twice(n):", 4, "only the function's name"),
        ("returns: int", "returns: integer", 6, "`integer` is not a type"),
        ("returns: int", "returns: [int]", 6, "in quotes"),
        ("{n: int}", "{n: list[int]}", 5, 'quotes around them: "list[int]"'),
        ("    returns", "\treturns", 6, "indentation"),
        ("returns: int", "returns: int\n    checker: judge", 7, "no function `judge`"),
        ("cpu_seconds: 1", "cpu_seconds: 0", 7, "from 0.05 to 600"),
        ("cpu_seconds: 1", "cpu_seconds: 1s", 7, "not `1s`"),
        ("limits: {cpu_seconds: 1}", "compare: {space: line}", 7, "Did you mean `lines`?"),
        ("[1]", "1", 10, "Write a list"),
        ("[1]", "[1, 2]", 10, "one value for each parameter, in one list: [n]"),
        ("[1]", "[1.5]", 10, "whole number"),
        ("[1]", "[1]\n    generator: g", 9, "exactly one of"),
        (GIVEN, "generator: numbers", 10, "no function `numbers`"),
        (GIVEN, "inputs: []", 10, "at least one input"),
        (GIVEN, "generator: g\n    count: 200\n    inputs_each: 200", 9, "Use fewer"),
        ("expected: 2", "expected:", 11, "whole number"),
        ("expected: 2", "expected: \x07", 11, "UTF-8"),
        ("1.5", "1,5", 12, "such as 1.5"),
        ("1.5", "-1", 12, "from 0 to"),
        ("1.5", "nan", 12, "from 0 to"),
        ("1.5", "1\n    points: 2", 13, "given twice"),
        ("points: 1.5", "visible: maybe", 12, "true or false"),
        ("points: 1.5", "function: twise", 12, "Did you mean `twice`?"),
        ("1.5", "1\n  - {name: one, args: [2]}", 13, "Rename one"),
        (BANK[BANK.index("cases") :], "cases: []", 8, "at least one case"),
        ("    expected", "\texpected", 11, "Use spaces"),
        ("  - name", "\t- name", 9, "Use spaces"),
        ("    returns", "\xa0\xa0\xa0\xa0returns", 6, "special spaces"),
        ("format: 1", "format:\xa01", 1, "special space beside this colon"),
        ("points: 1.5", "points:\xa01.5", 12, "special space beside this colon"),
        (BANK, f"```yaml\n{BANK}```\n", 1, "Markdown"),
        ("returns: int", "returns: “int”", 6, "curly quotes"),
        ("{n: int}", "{n: “list[int]”}", 5, "curly quotes"),
        ("{n: int}", "{n:int}", 5, "space after the colon in `n:int`"),
        ("cpu_seconds: 1", "cpu_seconds:1", 7, "space after the colon"),
        ("points: 1.5", "points:1.5", 12, "space after the colon"),
        ("format: 1", "format:1", 1, "space after the colon"),
        (LIMITS, "tolerance: 0.1", 7, "belongs under `compare`"),
        (LIMITS, "inputs_each: 5", 7, "belongs under `cases`"),
        (LIMITS, "returns: int", 7, "belongs under `functions`"),
        (LIMITS, "function: {}", 7, "Did you mean `functions`?"),
        (LIMITS, "limits: {jaava: {}}", 7, "Did you mean `java`?"),
        (LIMITS, "limits: {java: {java: {}}}", 7, "Unknown key `java`"),
        (LIMITS, "compare: {order: any}", 7, "No list is returned"),
        (LIMITS, "compare: {order: no}", 7, "fixed, any, any_deep"),
        (LIMITS, "compare: {tolerance: {abs: 1}}", 7, "relative, absolute"),
        (LIMITS, "languages: [pyton]", 7, "Did you mean `python`?"),
        (LIMITS, "languages: []", 7, "at least one"),
        (LIMITS, "languages: [java]\nrules: {recursive: true}", 7, "only in Python"),
        (LIMITS, "packages: [numpy>=2]", 7, "no version"),
        (LIMITS, "rules: {forbid: [sortd]}", 7, "Did you mean `sort"),
        (LIMITS, "rules: {forbid: [math.sqr]}", 7, "Did you mean `math.sqrt`?"),
        (LIMITS, "rules: {forbid: [list.sorted]}", 7, "no part of Python"),
        (LIMITS, "rules: {forbid: [no sorted]}", 7, "Did you mean `sorted`?"),
        (LIMITS, "rules: {forbid: [**]}", 7, 'quotes around them: "**"'),
        (LIMITS, "rules: {recursive: true, forbid: recursion}", 7, "required and forbidden"),
        (LIMITS, "data: [marks.csv]", 7, "no file `marks.csv`"),
        (LIMITS, "data: [../../testcases/twice.yaml]", 7, "without `..`"),
        (LIMITS, "data: ['*']", 7, "let students read solution.py"),
        (LIMITS, "data: ['**.txt']", 7, "has no file"),
        (LIMITS, "share: [/checker.py]", 7, "inside the lab's folder"),
        (LIMITS, "minutes: 0", 7, "from 1 to"),
        ("{n: int}", '{n: "array[str]"}', 5, "array[float]"),
        ("expected: 2", "raises: yes", 11, "name of an exception"),
        ("expected: 2", "expected: 2\n    raises: KeyError", 12, "expected, raises"),
        (BANK, "# To do\n", 1, "empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_refused_with_file_line_and_cure(tmp_path, old, new, line, cure):
    message = refusal(tmp_path, BANK.replace(old, new))
    assert message.startswith(f"twice.yaml:{line}: ")
    assert cure in message


def test_a_workbook_is_refused(tmp_path):
    assert refusal(tmp_path, b"PK\3\4\0\0") == "twice.yaml:1: Save this file as UTF-8 text."


def test_an_oversized_bank_is_refused(tmp_path):
    assert "generator" in refusal(tmp_path, b"#" * (document.MAX_BYTES + 1))


def multiplying(first, levels):
    rows = (f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 10)}]" for n in range(levels))
    return "\n".join([f"k0: &k0 {first}", *rows])


@pytest.mark.parametrize(
    "bomb",
    [
        multiplying("x", 9),
        multiplying("x" * 100_000, 4),
        "a: &a [*a]",
        "a: " + "[" * 100 + "]" * 100,
    ],
    ids=["aliases", "aliases of a long text", "a cycle", "depth"],
)
def test_a_bomb_is_refused_before_it_is_built(tmp_path, bomb):
    assert "Make large inputs with a generator" in refusal(tmp_path, bomb)


def test_a_python_tag_runs_nothing(tmp_path):
    made = tmp_path / "made"
    refusal(tmp_path, BANK.replace("[1]", f"!!python/object/apply:os.mkdir ['{made}']"))
    assert not made.exists()


@pytest.mark.parametrize(
    "saved",
    [
        *(BANK.replace("\n", "\r\n").encode(e) for e in ("utf-8-sig", "utf-16", "cp874")),
        f"---\n# ข้อ 1\n{BANK}\n\n...\n",
        BANK.replace("\n", "  \n"),
        BANK.replace("[1]", "['1']").replace("format: 1", 'format: "1"'),
        BANK.replace("[1]", "[๑]"),
        BANK.replace("returns: int", "returns: Int") + "compare:\n",
    ],
    ids=["bom", "utf-16", "cp874", "marks", "spaces", "quotes", "thai digits", "empty section"],
)
def test_a_bank_as_people_save_or_type_it(tmp_path, saved):
    lab = read(tmp_path, saved)
    (fixed,) = lab.entries[0].fixed
    assert (lab.title["th"], lab.max_score) == ("สองเท่า", 1.5)
    assert (fixed.input.args, fixed.expected) == ([1], 2)


def test_the_declared_type_decides_what_a_value_is(tmp_path):
    params = '{a: "list[str]", b: int, c: float, d: "dict[int, tuple[bool, str]]"}'
    args = "[[no, 007, 1:30, null], 010, 1e3, {1: [Yes, 2]}]"
    lab = read(tmp_path, BANK.replace("{n: int}", params).replace("[1]", args))
    wanted = [["no", "007", "1:30", "null"], 10, 1000.0, {1: (True, "2")}]
    assert repr(lab.entries[0].fixed[0].input.args) == repr(wanted)


def test_keys_as_people_type_them(tmp_path):
    keys = """\
packages: [NumPy, scikit-learn, math]
languages: Python
rules: {recursive: Yes, forbid: [sorted(), list.sort, import heapq, np.linalg, loop]}
share: checker.py
minutes: 045
"""
    lab = read(tmp_path, BANK.replace("expected: 2", "raises: valueerror") + keys)
    assert (lab.packages, lab.languages) == (("numpy", "sklearn"), ("python",))
    assert (lab.shared, lab.minutes) == (("checker.py",), 45)
    forbidden = ("sorted", ".sort", "heapq", "numpy.linalg", "loops")
    assert lab.functions["twice"].rules == Rules(forbidden, ("recursion",))
    assert lab.entries[0].fixed[0].expected == Raised("ValueError")


def test_an_id_and_a_name_keep_their_zeros(tmp_path):
    bank = BANK.replace("name: one", "name: 007")
    (lab,) = Course(write(tmp_path, {"testcases/007.yaml": bank})).labs(["007"])
    assert (lab.id, lab.file, [*lab.case_titles()]) == ("007", "007", ["007"])


def test_a_language_keeps_the_limits_that_it_does_not_change(tmp_path):
    lab = read(tmp_path, BANK.replace(LIMITS, "limits: {memory_mb: 99, java: {cpu_seconds: 4}}"))
    assert (lab.limits_in("java"), lab.limits_in("cpp")) == (Limits(4, 6, 99), Limits(1, 3, 99))


def test_floats_that_are_not_finite(tmp_path):
    bank = BANK.replace("{n: int}", '{n: "list[float]"}').replace("[1]", "[[.inf, -inf, .NaN]]")
    assert repr(read(tmp_path, bank).entries[0].fixed[0].input.args) == "[[inf, -inf, nan]]"


def test_an_array_with_ragged_rows_is_refused(tmp_path):
    bank = BANK.replace("{n: int}", '{n: "array[array[int]]"}').replace("[1]", "[[[1], []]]")
    assert refusal(tmp_path, bank).startswith("twice.yaml:10: An array needs rows of one length")


def test_too_much_data_is_refused(tmp_path):
    write(tmp_path, {f"reference/twice/texts/{n}.txt": "" for n in range(201)})
    assert "More than 200 data files" in refusal(tmp_path, BANK + "data: texts")


def test_cases_may_share_settings(tmp_path):
    cases = "  - &a {args: [2], points: 3, visible: true}\n  - {<<: *a, args: [4]}\n"
    entries = read(tmp_path, BANK + cases).entries
    found = [(each.fixed[0].input.args, each.points, each.hidden) for each in entries]
    assert found == [([1], 1.5, True), ([2], 3, False), ([4], 3, False)]


@given(
    st.integers(0, len(BANK)), st.integers(0, 9), st.text("[]{}:,-&*!|>'\"#?\n\t a1", max_size=3)
)
def test_a_slip_never_ends_in_a_traceback(tmp_path_factory, at, cut, typed):
    try:
        read(tmp_path_factory.getbasetemp() / "slips", BANK[:at] + typed + BANK[at + cut :])
    except UsageError as error:
        assert "twice.yaml:" in str(error)


def test_a_written_answer_must_agree_with_the_reference(tmp_path):
    read(tmp_path, BANK.replace("expected: 2", "expected: 3"))
    with Judge(tmp_path) as judge, pytest.raises(UsageError, match=r"yaml:11: .* 3, but .* 2"):
        judge.grade(tmp_path / "reference/twice/solution.py")


def test_a_case_needs_an_answer_from_somewhere(tmp_path):
    write(tmp_path, {"testcases/twice.yaml": TWICE["testcases/twice.yaml"]})
    with pytest.raises(UsageError, match=r"yaml:6: .*solution\.py"):
        Course(tmp_path).labs()


def test_a_broken_bank_stops_only_its_own_lab(tmp_path):
    course = Course(write(tmp_path, TWICE | {"testcases/draft.yml": "[", "testcases/.a.yaml": ""}))
    assert list(course.banks()) == ["draft", "twice"]
    assert course.other_labs(course.labs(["twice"])) == []
    with pytest.raises(UsageError, match="Did you mean `twice`"):
        course.labs(["Twice"])


@pytest.mark.parametrize("name", ["twice.yml", "total.yaml"])
def test_a_lab_id_is_not_taken_twice(tmp_path, name):
    with pytest.raises(UsageError, match="is taken"):
        Course(write(tmp_path, TWICE | {f"testcases/{name}": BANK})).labs()


def test_the_nearest_course_is_found(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, TWICE) / "reference" / "twice")
    assert find_course(None).root == tmp_path
    with pytest.raises(UsageError, match="no testcases folder"):
        find_course(tmp_path / "reference")


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("", FeedbackParts()),
        ("true", FeedbackParts()),
        ("false", FeedbackParts(*[False] * 6)),
        ("{place: false, change: true}", FeedbackParts(place=False, change=True)),
    ],
)
def test_feedback_is_turned_off_whole_or_in_parts(written, parts, tmp_path):
    assert read(tmp_path, f"{BANK}feedback: {written}\n").feedback == parts
