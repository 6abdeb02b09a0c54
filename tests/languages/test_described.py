"""JavaScript, Go, Rust and a course's own language, with their real tools.

`fixtures/described/forms/<what>__<anything>` answers the lab `sum`, and is named as in
`test_forms`. Its error must be placed on the line that ends in "here".
"""

import csv
import os
import shutil
import time
import zipfile
from contextlib import ExitStack

import pytest

from judge.authoring.starter import starters
from judge.course.fingerprint import lab_fingerprint
from judge.course.folder import Course
from judge.errors import UsageError
from judge.gradescope.package import write_autograder
from judge.intake.students import Student
from judge.intake.submission import read_student, read_upload
from judge.languages import toolchain
from judge.languages.described.description import SHIPPED
from judge.languages.model import RunMain, Task
from judge.languages.program import built
from judge.sandbox.choice import open_sandbox
from judge.sandbox.model import Limits
from tests.sandbox.guards import make_target
from tests.support import FIXTURES, ROOT, TWICE, Judge, codes, labjudge, write

PERL = """\
title: Perl
suffixes: [.pl]
tool: perl
package: perl
reads: [/usr/share/perl]
build: ["{tool}", -c, "{main}"]
run: ["{tool}", "{main}"]
errors: {zero_division: Illegal division}
comment: "#"
starter: "# {comment}\\n"
sample: print 2 * <STDIN>;
"""
BANK = """\
format: 1
program: {}
limits: {cpu_seconds: 0.3}
cases: [{stdin: "1 2", visible: true}]
"""
SUM = {
    "testcases/sum.yaml": BANK,
    "reference/sum/solution.py": "print(sum(map(int, input().split())))\n",
}
WITH_PERL = SUM | {"languages/perl.yaml": PERL}
FORMS = FIXTURES / "described" / "forms"
GUARDS = "read list write create delete truncate chmod utime xattr spawn signal tcp udp"
TASK = Task((), Limits(cpu_seconds=5), runs_main=True)


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with Judge(write(tmp_path_factory.mktemp("sum"), WITH_PERL)) as judge:
        yield judge


def lab_of(folder, files):
    return Course(write(folder, files)).labs()[0]


@pytest.mark.parametrize("path", sorted(FORMS.iterdir()), ids=lambda path: path.name)
def test_form(judge, path):
    result = judge.grade(path)
    assert result.status == "graded", result.notes
    (case,) = result.cases
    outcome = f"{case.verdict}.{case.problem.code}" if case.problem else "full"
    assert outcome == path.name.partition("__")[0], case.problem
    if path.is_file() and " here" in path.read_text():
        place = case.problem.params
        assert (place["file"], place["source"][-4:]) == (path.name, "here")
        assert place["message"] and "labjudge" not in place["message"]


@pytest.mark.parametrize(
    "file", sorted((FIXTURES / "described" / "guards").iterdir()), ids=lambda file: file.name
)
def test_each_guard_stops_a_program_that_gets_through_without_it(judge, file, tmp_path_factory):
    code = read_upload(file.name, file.read_bytes()).code
    guards = [guard for guard in GUARDS.split() if guard.encode() in file.read_bytes()]
    assert len(guards) >= 12  # Node.js has no call for extended attributes.

    def getting_through(sandbox):
        with built(code, TASK, sandbox) as program:
            for guard in guards:
                with ExitStack() as stack:
                    target, reached = make_target(guard, tmp_path_factory.mktemp("aim"), stack)
                    (outcome,) = program.run([RunMain(f"{guard}\n{target}\n")], TASK.limits)
                    assert outcome.failure in (None, "runtime_error")
                    if reached(outcome.printed.decode()):
                        yield guard

    assert [*getting_through(judge.sandbox)] == []
    with open_sandbox(None) as portable:
        assert [*getting_through(portable)] == guards


def test_a_compiler_cannot_read_other_files(judge, tmp_path):
    write(tmp_path, {"secret": "3"})
    text = f'fn main() {{ println!("{{}}", include_str!("{tmp_path}/secret")); }}'
    (case,) = judge.grade(write(tmp_path, {"sum.rs": text}) / "sum.rs").cases
    assert case.verdict == "compile_error"
    assert "Permission denied" in case.problem.params["message"]


def test_a_build_starts_with_the_samples_cache_and_leaves_it_as_it_was(tmp_path):
    """Perl runs a BEGIN block as it compiles, so this build does what a compiler would not."""
    mark = 'BEGIN { mkdir $ENV{C}; open F, ">", "$ENV{C}/%s" or die; %s } '
    sample = mark % ("warm", "") + "print 2 * <STDIN>;"
    perl = PERL.replace("print 2 * <STDIN>;", repr(sample)) + 'environment: {C: "{cache}"}\n'
    check = 'die unless -e "$ENV{C}/warm" xor !$^C;'
    student = 'BEGIN { die if -e "$ENV{C}/mine" }' + mark % ("mine", check) + "print 3;"
    write(tmp_path, WITH_PERL | {"languages/perl.yaml": perl, "sum.pl": student})
    with Judge(tmp_path) as judge:
        assert [judge.grade(tmp_path / "sum.pl").score for _ in range(2)] == [1, 1]


def test_random_numbers_are_the_same_on_every_run(judge):
    with built(read_upload("a.js", b"console.log(Math.random())").code, TASK, judge.sandbox) as js:
        a, b, c = (js.run([RunMain("")], TASK.limits, seed)[0].printed for seed in (0, 0, 1))
    assert a == b != c


def test_a_missing_tool_is_the_judges_fault_and_names_its_package(judge, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = judge.grade(FORMS / "compile_error.error_syntax__unused.go")
    assert (result.status, result.score) == ("judge_error", None)
    assert result.judge_fault.params == {"tool": "go", "package": "golang-go"}


@pytest.mark.parametrize(
    ("old", "new", "code"), [("-c,", "--no-such,", "system"), ("2 *", "3 *", "sample_wrong")]
)
def test_a_description_that_does_not_work_is_never_a_zero(tmp_path, old, new, code):
    with Judge(write(tmp_path, SUM | {"languages/perl.yaml": PERL.replace(old, new)})) as judge:
        result = judge.grade(FORMS / "full__own_language.pl")
    assert (result.score, codes(result)) == (None, [code])


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ("suffixes:", "sufixes:", 2, "Did you mean `suffixes`?"),
        ("[.pl]", "[pl]", 2, "such as .rb"),
        ("[.pl]", "[.py]", 2, "belongs to Python"),
        ("package: perl", "package: perl; ls", 4, "one name"),
        ("[/usr/share/perl]", "[/]", 5, "whole path"),
        ('-c, "{main}"', '-c, "{mian}"', 6, "Did you mean `{main}`?"),
        ('-c, "{main}"', "-c, {main}", 6, "Put quotes"),
        ('run: ["{tool}"', "run: [perl", 7, 'Start the command with "{tool}"'),
        ('run: ["{tool}"', 'run: ["{program}"', 7, "Add a `build`"),
        ("Illegal division", "(Illegal", 8, "no regular expression"),
        ("zero_division", "zero", 8, "Unknown key"),
        ('comment: "#"', "lexer: pearl", 9, "Did you mean `perl`?"),
        ("sample: print 2 * <STDIN>;", "", 1, "`sample` is missing"),
    ],
)
def test_a_faulty_description_gets_its_line_and_cure(tmp_path, old, new, line, cure):
    files = SUM | TWICE | {"languages/perl.yaml": PERL.replace(old, new)}
    labs, faults = Course(write(tmp_path, files)).read_each()
    assert [lab.id for lab in labs] == ["twice"]
    assert f"perl.yaml:{line}: " in str(faults["sum"])
    assert cure in str(faults["sum"])


def test_the_shipped_descriptions_are_ones_that_a_course_could_write(tmp_path):
    shutil.copytree(ROOT / "judge/languages/described", tmp_path / "languages")
    assert lab_of(tmp_path, SUM).described == SHIPPED


def test_a_lab_of_functions_cannot_name_one(tmp_path):
    bank = TWICE["testcases/twice.yaml"] + "languages: [python, js]\n"
    with pytest.raises(UsageError, match=r"yaml:9: JavaScript can answer only whole programs"):
        lab_of(tmp_path, TWICE | {"testcases/twice.yaml": bank})


def test_a_lab_offers_those_that_it_names_and_their_starters_run(judge, tmp_path):
    assert {"sum.pl", "sum.js"} & {*starters(judge.labs["sum"])} == {"sum.pl"}
    lab = lab_of(tmp_path, SUM | {"testcases/sum.yaml": BANK + "languages: [JS, golang, rust]"})
    files = starters(lab)
    assert sorted(files) == ["sum.go", "sum.js", "sum.rs"]
    for name in files:
        assert judge.grade(write(tmp_path, files) / name).cases[0].verdict == "wrong_answer"


def test_a_changed_description_changes_the_labs_fingerprint(tmp_path):
    before = lab_fingerprint(lab_of(tmp_path, WITH_PERL))
    after = lab_of(tmp_path, {"languages/perl.yaml": PERL.replace("-c,", "-wc,")})
    assert lab_fingerprint(after) != before


@pytest.mark.parametrize("stray", ["sum.js", "main.go", "a.rs"])
def test_a_stray_script_never_takes_the_place_of_an_answer(judge, tmp_path, stray):
    student = Student("s", (write(tmp_path, {"deep/my_answer.py": "print(3)", stray: "x"}),))
    submissions, ungraded = read_student(student, [judge.labs["sum"]], [])
    assert (submissions["sum"].language, submissions["sum"].notes) == ("python", ())
    assert len(ungraded) == 1


def test_a_stray_script_is_no_student_and_a_student_describes_no_language(tmp_path):
    files = {
        "submissions/ann.py": "def twice(n): return 2 * n",
        "submissions/notes.js": "",
        "submissions/bob/twice.pl": "print 2",
        "submissions/bob/languages/perl.yaml": PERL,
    }
    assert labjudge("grade", cwd=write(tmp_path, TWICE | files)).returncode == 0
    rows = csv.DictReader((tmp_path / "out/scores.csv").open(encoding="utf-8-sig"))
    assert {row["student"]: row["total"] for row in rows} == {"ann": "3", "bob": "0"}


def test_a_description_travels_with_a_handout_and_an_autograder(judge, tmp_path):
    course = judge.course
    assert labjudge("handout", tmp_path / "h", "--course", course.root).returncode == 0
    shutil.copy(FORMS / "full__own_language.pl", tmp_path / "h/sum/sum.pl")
    checked = labjudge("check", "sum/sum.pl", cwd=tmp_path / "h")
    assert checked.returncode == 0, checked.stdout + checked.stderr
    with zipfile.ZipFile(write_autograder(course, course.labs(), tmp_path, 1, False)) as made:
        assert made.read("course/languages/perl.yaml").decode() == PERL
        assert b"need perl perl\n" in made.read("setup.sh")
        assert b"rustc" not in made.read("setup.sh")


def test_similar_sees_through_new_names(judge):
    from judge.similarity.normalising import normalise

    for file in (*(FIXTURES / "described" / "guards").iterdir(), FORMS / "full__own_language.pl"):
        own = file.read_bytes()
        copy = own.replace(b"target", b"aim").replace(b"$a", b"$first").replace(b"\n", b"\n\n")
        codes = [read_upload(file.name, text).code for text in (own, copy)]
        first, second = (normalise(code.language, [code.main]).text for code in codes)
        assert len(first) > 20
        assert first == second or "{target}" in own.decode(), file


def test_what_was_not_used_for_a_month_leaves_the_cache(judge, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    tool = write(tmp_path, {"tool": ""}) / "tool"

    def cached(recipe):
        return toolchain.cached(judge.sandbox, tool, recipe, lambda made: write(made, {"f": ""}))

    folders = unused, used, recent = [*map(cached, (b"unused", b"used", b"recent"))]
    for folder, days in ((unused, 31), (used, 31), (recent, 29)):
        os.utime(folder, (time.time() - days * 86400,) * 2)
    cached(b"used")
    cached(b"new")
    assert [(folder / "f").exists() for folder in folders] == [False, True, True]
