"""What a handout keeps back, and what it refuses to do."""

import gzip
import json
import shutil

import pytest

from tests.support import FIXTURES, labjudge, write

BANK = """\
    # The secret comment.
    format: 1
    functions:
      tally: {params: {numbers: "list[int]"}, returns: "dict[int, tuple[int, float]]"}
    cases:
      - &secret {name: classified, args: [[987654]], points: 3}
      - {<<: *secret, name: shown, args: [[1, 1]], visible: true, points: 0}
      - {generator: lists, count: 2, inputs_each: 4}
      - {name: undisclosed, generator: large, visible: false, points: 2}
    """
COURSE = {
    "testcases/tally.yaml": BANK,
    "reference/tally/solution.py": """\
        def tally(numbers):
            return {n: (numbers.count(n), float("inf") if n == 0 else 1 / n) for n in numbers}
        """,
    "reference/tally/generators.py": """\
        def lists(rng, count):
            for _ in range(count):
                yield [rng.choice([[987654], rng.choices(range(5), k=rng.randint(2, 7))])]
        def large(rng, count):
            return [[[876543]]] * count
        """,
    "reference/tally/smaller.py": """\
        def smaller(case):
            (numbers,) = case.args
            for index in range(len(numbers)):
                yield [numbers[:index] + numbers[index + 1:]]
        """,
    "reference/tally/mistakes/once.py": """\
        def tally(numbers):
            return {n: (1, float("inf") if n == 0 else 1 / n) for n in numbers}
        """,
    "reference/tally/mistakes/hints.yaml": "once: {hint: Count every copy.}",
    "reference/tally/statement.md": "Tally them.",
}
CHECKED = {
    "testcases/any.yaml": """\
        format: 1
        functions:
          even: {params: {n: int}, returns: int, checker: is_even}
        cases: [{args: [3], visible: true}]
        """,
    "reference/any/solution.py": "def even(n):\n    return 2 * n\n",
    "reference/any/checker.py": """\
        from judge.lab import Fault
        def is_even(case):
            return Fault("It is odd.") if case.actual % 2 else None
        """,
}


def text_of(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.relative_to(folder).as_posix(): (
            gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        ).decode()
        for path in files
    }


def check(file, *more, cwd=None):
    run = labjudge("check", file, "--json", *more, cwd=cwd)
    return run.returncode, json.loads(run.stdout)["results"][0]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    course = write(tmp_path_factory.mktemp("course"), COURSE)
    handout = tmp_path_factory.mktemp("students") / "handout"
    run = labjudge("handout", handout, cwd=course)
    assert run.returncode == 0, run.stderr
    return course, handout


@pytest.fixture
def copy(made, tmp_path):
    return shutil.copytree(made[1], tmp_path / "handout")


def test_no_code_and_no_hidden_case_is_in_it(made):
    files = text_of(made[1])
    assert [name for name in files if name.endswith(".py")] == ["tally/tally.py"]
    everything = "".join(text for name, text in files.items() if name != "labjudge-handout.json")
    for secret in ("987654", "876543", "classified", "undisclosed", "secret", "numbers.count"):
        assert secret not in everything
    assert files["tally/statement.md"] == "Tally them."


def test_a_right_program_passes_and_is_told_what_was_withheld(made):
    course, handout = made
    status, result = check(course / "reference/tally/solution.py", cwd=handout)
    assert (status, result["score"], result["max_score"]) == (0, 2, 2)
    assert [case["name"] for case in result["cases"]] == ["shown", "case 3 1", "case 3 2"]
    assert {"code": "cases_withheld", "params": {"points": 5}} in result["notes"]


def test_a_known_mistake_gets_its_hint_and_the_smallest_input(made):
    course, handout = made
    status, result = check(course / "reference/tally/mistakes/once.py", cwd=handout)
    assert (status, result["diagnosis"]["hint"]) == (1, {"en": "Count every copy."})
    (numbers,) = result["counterexample"]["args"]
    assert (len(numbers), len(set(numbers))) == (2, 1)


def test_a_seed_repeats_a_check_and_others_vary_it(made):
    course, handout = made
    file = course / "reference/tally/solution.py"
    results = [check(file, "--seed", seed, cwd=handout)[1]["cases"] for seed in (1, 1, 2, 3, 4)]
    assert results[0] == results[1]
    assert any(other != results[0] for other in results[2:])


def test_a_file_in_a_handout_finds_it_from_anywhere(made, tmp_path):
    assert check(made[1] / "tally/tally.py", cwd=tmp_path)[1]["lab"] == "tally"


def test_a_failed_example_counts_where_all_the_points_are_withheld(tmp_path):
    bank = """\
        format: 1
        program: {}
        cases:
          - {files: sum/sample*.in, visible: true, points: 0}
          - {files: sum/real*.in}
        """
    files = {"sample1.in": "1 2", "sample1.out": "3", "real1.in": "40 2", "real1.sol": "42"}
    write(tmp_path, {"testcases/sum.yaml": bank, "sum.py": "print(4)"})
    write(tmp_path / "testcases/sum", files)
    assert labjudge("handout", "give", cwd=tmp_path).returncode == 0
    assert sorted(text_of(tmp_path / "give/testcases/sum")) == ["sample1.in", "sample1.out"]
    assert check("sum.py", "--course", "give", cwd=tmp_path)[0] == 1
    write(tmp_path, {"sum.py": "print(3)"})
    assert check("sum.py", "--course", "give", cwd=tmp_path)[0] == 0


@pytest.mark.parametrize("command", [["grade"], ["verify"], ["new", "x"], ["handout", "again"]])
def test_only_check_works_on_it(copy, command):
    run = labjudge(*command, cwd=copy)
    assert (run.returncode, "only `check`" in run.stderr) == (2, True)


def test_making_it_again_replaces_it_with_the_same(made, copy):
    assert labjudge("handout", copy, cwd=made[0]).returncode == 0
    assert text_of(copy) == text_of(made[1])


@pytest.mark.parametrize("name", ["tally/statement.md", "tally/extra.md"])
def test_an_edited_handout_is_not_replaced(made, copy, name):
    before = text_of(write(copy, {name: "Mine."}))
    run = labjudge("handout", copy, cwd=made[0])
    assert (run.returncode, name in run.stderr, text_of(copy)) == (2, True, before)


@pytest.mark.parametrize("folder", [".", "reference/out", "testcases/tally.yaml"])
def test_it_is_never_written_into_the_course(made, folder):
    before = text_of(made[0])
    assert labjudge("handout", folder, cwd=made[0]).returncode == 2
    assert text_of(made[0]) == before


@pytest.mark.parametrize(
    ("share", "first_line", "complaint"),
    [
        ("", "", "share: [checker.py]"),
        ("share: [checker.py, solution.py]", "", "Take it out"),
        ("share: [checker.py, gone.py]", "", "gone.py"),
        ("share: [checker.py]", "import solution", "No module named 'solution'"),
    ],
)
def test_a_checker_is_shared_only_by_name_and_without_the_solution(
    tmp_path, share, first_line, complaint
):
    write(tmp_path, CHECKED)
    for name, line in ("testcases/any.yaml", share), ("reference/any/checker.py", first_line):
        (tmp_path / name).write_text(f"{line}\n{(tmp_path / name).read_text()}")
    run = labjudge("handout", "give", cwd=tmp_path)
    assert (run.returncode, complaint in run.stderr) == (2, True), run.stderr
    assert not (tmp_path / "give").exists()


def test_a_lab_with_nothing_to_show_is_refused(tmp_path):
    bank = CHECKED["testcases/any.yaml"].replace(", visible: true", "")
    run = labjudge("handout", "give", cwd=write(tmp_path, CHECKED | {"testcases/any.yaml": bank}))
    assert (run.returncode, "visible: true" in run.stderr) == (2, True)


@pytest.mark.parametrize(
    ("manifest", "bank_line", "status"),
    [({"format": 2, "files": 0}, "", 2), ({}, "later_key: 1\n", 2), ({}, "", 1)],
)
def test_a_later_versions_handout_works_or_names_that_version(copy, manifest, bank_line, status):
    file = copy / "labjudge-handout.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"made_by": "99.1.0"} | manifest))
    with (copy / "testcases/tally.yaml").open("a") as bank:
        bank.write(bank_line)
    run = labjudge("check", "tally/tally.py", cwd=copy)
    assert (run.returncode, "needs labjudge 99.1.0" in run.stderr) == (status, status == 2)


@pytest.mark.parametrize("name", ["labjudge-handout.json", "reference/tally/pool.jsonl.gz"])
@pytest.mark.parametrize(
    "harm", [lambda f: f.unlink(), lambda f: f.write_bytes(f.read_bytes()[:40])]
)
def test_a_damaged_handout_says_so(copy, name, harm):
    harm(copy / name)
    run = labjudge("check", "tally/tally.py", cwd=copy)
    assert (run.returncode, name in run.stderr, "again" in run.stderr) == (2, True, True)


def test_a_handout_of_format_1_still_teaches(made):
    stored = FIXTURES / "stored/handout-format-1"
    assert check(made[0] / "reference/tally/solution.py", "--course", stored)[0] == 0
    result = check(made[0] / "reference/tally/mistakes/once.py", "--course", stored)[1]
    assert result["diagnosis"]["mistake"] == "once"
