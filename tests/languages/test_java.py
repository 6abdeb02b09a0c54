"""What is particular to Java. Forms, faults and guards are fixtures that all languages share."""

import os
import shutil
import sys
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.languages.java import compiler
from judge.languages.java.language import LANGUAGE
from judge.languages.model import Call, Code, RunMain, Signature, Source, Task, Unusable
from judge.languages.program import built
from judge.sandbox.choice import open_sandbox
from judge.sandbox.model import Limits
from judge.values import MAIN, Opaque, conform, parse_type
from tests.support import ROOT, Judge, verdicts, write

LIMITS = Limits(cpu_seconds=3, memory_mb=64)
EXAMPLES = ROOT / "examples" / "submissions"


@pytest.fixture(scope="module")
def sandbox(example):
    return example.sandbox


@pytest.fixture(scope="module")
def portable():
    with open_sandbox(None) as opened:
        yield opened


@pytest.fixture(params=["sandbox", "portable"])
def either(request):
    return request.getfixturevalue(request.param)


@contextmanager
def functions(sandbox, members, types=None, name="Work.java", helpers=()):
    """Build a class, and give a way to call it. `types` has each function's one bank type."""
    kinds = {function: parse_type(kind) for function, kind in (types or {"f": "int"}).items()}
    task = Task(tuple(Signature(f, (("x", kind),), kind) for f, kind in kinds.items()), LIMITS)
    main = Source(name, f"import java.util.*; public class Work {{ {members} }}")
    with built(Code("java", main, helpers), task, sandbox) as program:
        yield lambda value, function="f": program.run([Call(function, [value])], LIMITS)[0]


def problem_of(sandbox, members, **options):
    with pytest.raises(Unusable) as raised, functions(sandbox, members, **options):
        pass
    assert raised.value.outcome.failure == "compile_error"
    return raised.value.problem


def integers(bits):
    return st.integers(-(1 << bits - 1), (1 << bits - 1) - 1)


INTS, LONGS, TEXTS = integers(32), integers(64), st.text()
LETTERS = st.characters(codec="utf-8", max_codepoint=0xFFFF)
DECLARED = {
    "boolean": ("bool", st.booleans()),
    "Boolean": ("bool", st.booleans()),
    "byte": ("int", integers(8)),
    "short": ("int", integers(16)),
    "int": ("int", INTS),
    "Integer": ("int", INTS),
    "long": ("int", LONGS),
    "java.math.BigInteger": ("int", integers(200)),
    "double": ("float", st.floats()),
    "Float": ("float", st.sampled_from([0.1, -2.5, 1e10])),
    "String": ("str", TEXTS),
    "StringBuilder": ("str", TEXTS),
    "char": ("str", LETTERS),
    "char[]": ("str", TEXTS),
    "Peg": ("str", st.sampled_from("AB")),
    "char[][]": ("list[list[str]]", st.lists(st.lists(LETTERS))),
    "long[][]": ("list[list[int]]", st.lists(st.lists(LONGS))),
    "List<List<Long>>": ("list[list[int]]", st.lists(st.lists(LONGS))),
    "List<Integer>[]": ("list[list[int]]", st.lists(st.lists(INTS))),
    "Deque<? extends Double>": ("list[float]", st.lists(st.floats())),
    "Stack<String>": ("list[str]", st.lists(TEXTS)),
    "ArrayList": ("list[int]", st.lists(LONGS)),
    "int[]": ("tuple[int, int]", st.tuples(INTS, INTS)),
    "java.awt.Point": ("tuple[int, int]", st.tuples(INTS, INTS)),
    "Map.Entry<String, long[]>": ("tuple[str, list[int]]", st.tuples(TEXTS, st.lists(LONGS))),
    "List<Two<Long, Character>>": ("list[tuple[int, str]]", st.lists(st.tuples(LONGS, LETTERS))),
    "Map<String, int[]>": ("dict[str, list[int]]", st.dictionaries(TEXTS, st.lists(INTS))),
    "HashMap<Long, Boolean>": ("dict[int, bool]", st.dictionaries(LONGS, st.booleans())),
}


@pytest.fixture(scope="module")
def echo(sandbox):
    names = {declared: f"f{number}" for number, declared in enumerate(DECLARED)}
    members = "enum Peg { A, B } static class Two<A, B> { A a; B b; Two(A x, B y) { a=x; b=y; } }"
    members += "".join(f"{kind} {name}({kind} x) {{ return x; }}" for kind, name in names.items())
    types = {name: DECLARED[kind][0] for kind, name in names.items()}
    with functions(sandbox, members, types) as call:
        yield lambda declared, value: call(value, names[declared])


@pytest.mark.parametrize("declared", DECLARED)
@given(data=st.data())
def test_a_value_comes_back_through_its_declared_type(echo, declared, data):
    kind, values = DECLARED[declared]
    value = data.draw(values)
    outcome = echo(declared, value)
    assert outcome.problem is None
    back = conform(outcome.value, parse_type(kind))
    assert back == value if isinstance(value, dict) else repr(back) == repr(value)


@pytest.mark.parametrize(
    ("declared", "value"),
    [("int", 1 << 31), ("long", -(1 << 63) - 1), ("char", "AB"), ("long[][]", [[1 << 63]])],
)
def test_an_argument_is_never_cut_to_fit(echo, declared, value):
    assert echo(declared, value).problem.code == "error_narrow_argument"


def test_the_overload_that_can_hold_the_argument_is_called(sandbox):
    with functions(sandbox, "int f(int x) { return 32; } int f(long x) { return 64; }") as call:
        assert [call(1).value, call(1 << 40).value] == [32, 64]


def test_what_is_not_plain_data_comes_back_by_name(sandbox):
    things = 'new Work(), Set.of(1), Set.of(List.of(1)), "\\ud800"'
    with functions(sandbox, f"Object f(int x) {{ return List.of({things}).get(x); }}") as call:
        assert [call(n).value for n in range(4)] == [Opaque("Work"), {1}, Opaque("Set12"), "?"]


def test_a_missing_function_costs_only_its_own_calls(sandbox):
    with functions(sandbox, "int f(int x) { return x; }", {"f": "int", "other": "int"}) as call:
        assert call(1, "other").problem.code == "missing_function"
        assert call(1).value == 1


CHANGES = {
    "static field": ("count++", "count != 0"),
    "property": ('System.setProperty("mark", "1")', 'System.getProperty("mark") != null'),
    "locale": ("Locale.setDefault(Locale.FRANCE)", "Locale.getDefault() == Locale.FRANCE"),
    "time zone": (
        'TimeZone.setDefault(TimeZone.getTimeZone("GMT+7"))',
        "TimeZone.getDefault().getRawOffset() != 0",
    ),
    "interrupt": ("Thread.currentThread().interrupt()", "Thread.interrupted()"),
    "thread": (
        'new Timer("left").schedule(new TimerTask() { public void run() {} }, 20_000)',
        'Thread.getAllStackTraces().keySet().toString().contains("left")',
    ),
    "file": ('new java.io.File("mark").createNewFile()', 'new java.io.File("mark").exists()'),
    "closed stream": ("System.out.close()", "System.out.checkError()"),
    "closed descriptor": (
        "new java.io.FileOutputStream(java.io.FileDescriptor.out).close()",
        "!java.io.FileDescriptor.out.valid()",
    ),
}


@pytest.mark.parametrize(("change", "changed"), CHANGES.values(), ids=CHANGES)
def test_nothing_passes_from_one_input_to_the_next(sandbox, change, changed):
    members = f"""
        static int count;
        boolean f(int x) throws Exception {{
            if (x == 1) {change};
            System.out.print(x);
            return {changed};
        }}"""
    with functions(sandbox, members) as call:
        assert call(1).value is True
        after = call(2)
        assert (after.value, after.printed) == (False, b"2")


def test_inputs_share_a_jvm_but_submissions_do_not(either):
    members = "long f(int x) { return ProcessHandle.current().pid(); }"
    with functions(either, members) as call:
        first = call(1).value
        assert call(2).value == first
    with functions(either, members) as call:
        assert call(1).value not in (first, None)


def test_only_what_the_call_prints_is_kept(either):
    members = """
        static java.io.PrintStream out = System.out;
        static { out.println("loading"); }
        void f(String x) { out.print(x + "ครับ"); System.err.print("aside"); }"""
    with functions(either, members, {"f": "str"}) as call:
        outcome = call("สวัสดี")
    assert (outcome.printed.decode(), outcome.stderr) == ("สวัสดีครับ", b"aside")


SLIPS = {
    "int y = (new int[1])[x];": "index",
    "new ArrayDeque<Integer>().pop();": "index",
    "int y = 1 / (x - x);": "zero_division",
    "int y = new HashMap<Integer, Integer>().get(x);": "null",
    'Object y = (Integer) (Object) "1";': "type",
    "f(x);": "recursion",
    "long[] y = new long[1 << 25];": "memory",
    "new Scanner(System.in).nextLine();": "input",
    "System.exit(0);": "exit",
    'Integer.parseInt("one");': "other",
}


def test_an_error_has_its_kind_and_the_students_line(sandbox):
    lines = "".join(f"\nif (x == {n}) {{ {slip} }}" for n, slip in enumerate(SLIPS, 2))
    with functions(sandbox, f"void f(int x) {{ {lines} }}", name="งาน 7 (1).java") as call:
        for line, kind in enumerate(SLIPS.values(), 2):
            problem = call(line).problem
            assert problem.code == f"error_{kind}"
            assert (problem.params["file"], problem.params["line"]) == ("งาน 7 (1).java", line)
            assert "labjudge" not in str(problem)


def test_an_error_in_a_helpers_initialiser_is_placed_there(sandbox):
    helper = Source("Table.java", "class Table {\n static int first = (new int[0])[0]; }")
    with functions(sandbox, "int f(int x) { return Table.first; }", helpers=(helper,)) as call:
        problem = call(1).problem
    assert problem.code == "error_index"
    assert (problem.params["file"], problem.params["line"]) == ("Table.java", 2)


def test_one_array_may_take_nearly_all_of_the_labs_memory(sandbox):
    with functions(sandbox, "int f(int mb) { return new byte[mb << 20].length >> 20; }") as call:
        assert [call(60).value for _ in range(3)] == [60] * 3
        assert call(70).failure == "memory_limit"


def test_a_data_file_is_a_resource(sandbox):
    members = (
        'int f(int x) throws Exception { return Work.class.getResourceAsStream("a.txt").read(); }'
    )
    with functions(sandbox, members, helpers=(Source("a.txt", "A"),)) as call:
        assert call(0).value == ord("A")


@pytest.mark.parametrize("name", ["-d.java", "@f.java", "LAB7.JAVA", "module-info.java", "é%.java"])
def test_a_file_may_have_any_name(sandbox, name):
    with functions(sandbox, "int f(int x) { return x; }", name=name) as call:
        assert call(5).value == 5


def test_a_compile_error_names_the_students_own_line(example, tmp_path):
    text = "package a;\nclass Solution {\n  static main() {}\n  List<String> findShortestWay() {\n"
    write(tmp_path, {"-maze.java": text + "    return 1;\n  }\n}\n"})
    assert example.grade(tmp_path, "maze").cases[0].problem.params == {
        "type": "",
        "message": "incompatible types: int cannot be converted to List<String>",
        "file": "-maze.java",
        "line": 5,
        "source": "return 1;",
    }


def test_the_compiler_knows_no_class_of_a_classmate_or_of_the_harness(sandbox):
    helper = Source("Secret.java", "class Secret { static int value = 7; }")
    members = "int f(int x) { return Secret.value; }"
    with functions(sandbox, members, helpers=(helper,)) as call:
        assert call(0).value == 7
    assert "cannot find symbol" in problem_of(sandbox, members).params["message"]
    assert "does not exist" in problem_of(sandbox, "labjudge.StepServer x;").params["message"]


def test_the_compilers_box_cannot_read_a_file_outside_it(sandbox, portable, tmp_path):
    file = write(tmp_path, {"Secret.java": "made-up-secret-4711"}) / "Secret.java"

    def javac_says(runner):
        jdk = compiler.compiler_of(runner).jdk
        with runner.box(jdk.access) as box:
            command = jdk.command(box, "com.sun.tools.javac.Main", str(file))
            with box.start(command, compiler.LIMITS) as process:
                return process.finish(compiler.LIMITS).stderr

    assert b"made-up-secret" in javac_says(portable)
    assert b"made-up-secret" not in javac_says(sandbox)


def test_code_that_exhausts_the_compiler_spoils_nobody_else(sandbox, monkeypatch):
    nested = "int f(int x) { return " + "(" * 200_000 + "x" + ")" * 200_000 + "; }"
    assert problem_of(sandbox, nested).code == "compile_limit"
    long = "".join(f"int f{n}(int x) {{ return List.of(x).get({n}); }}" for n in range(20_000))
    with monkeypatch.context() as patch:
        patch.setattr(compiler, "LIMITS", replace(compiler.LIMITS, cpu_seconds=0.2))
        assert problem_of(sandbox, long).code == "compile_limit"
    with functions(sandbox, "int f(int x) { return x; }") as call:
        assert call(5).value == 5


def test_a_compiler_that_died_is_replaced(sandbox):
    with functions(sandbox, ""):
        os.kill(compiler.compiler_of(sandbox)._server.pid, 9)
    with functions(sandbox, "int f(int x) { return x; }") as call:
        assert call(5).value == 5


def test_without_a_jdk_there_is_no_score(twice, tmp_path, monkeypatch):
    write(tmp_path, {"Twice.java": LANGUAGE.sample.text})
    assert twice.grade(tmp_path).full_marks
    monkeypatch.setenv("PATH", str(tmp_path))
    with Judge(twice.course) as judge:
        result = judge.grade(tmp_path)
    assert (result.status, result.score) == ("judge_error", None)
    assert result.notes[0].params == {"tool": "javac", "package": "default-jdk"}


def test_a_broken_harness_is_the_judges_fault(sandbox, tmp_path, monkeypatch):
    harness = compiler.compiler_of(sandbox).jdk.harness
    copy = shutil.copytree(harness, tmp_path / "labjudge" / harness.name)
    (copy / "labjudge" / "StepServer.class").write_bytes(b"")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with open_sandbox("landlock") as fresh:
        with pytest.raises(JudgeFault), functions(fresh, "int f(int x) { return x; }") as call:
            call(1)
        with pytest.raises(JudgeFault):
            run_whole(fresh, "")


def test_a_stand_in_on_the_path_leads_to_the_jdk(twice, tmp_path, monkeypatch):
    stand_in = f"#!{sys.executable}\nimport os, sys\nos.execv({shutil.which('javac')!r}, "
    write(tmp_path, {"bin/javac": stand_in + f"[{shutil.which('javac')!r}, *sys.argv[1:]])"})
    (tmp_path / "bin" / "javac").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    with Judge(twice.course) as judge:
        assert judge.grade(write(tmp_path / "s", {"T.java": LANGUAGE.sample.text})).full_marks


def run_whole(sandbox, body, stdin=""):
    text = (
        f"class Main {{ public static void main(String[] args) throws Exception {{\n{body}\n}} }}"
    )
    string = parse_type("str")
    task = Task((Signature(MAIN, (("stdin", string),), string),), LIMITS, runs_main=True)
    with built(Code("java", Source("Main.java", text)), task, sandbox) as program:
        return program.run([RunMain(stdin)], LIMITS)[0]


@pytest.mark.parametrize(
    ("body", "printed", "problem"),
    [
        ('System.out.print(new java.util.Scanner(System.in).next() + "ค่ะ");', "ไทยค่ะ", None),
        ("System.out.print(args.length); System.exit(0);", "0", None),
        (
            "Thread main = Thread.currentThread(); new Thread(() -> {"
            "try { main.join(); } catch (Exception e) {} System.out.print(1); }).start();",
            "1",
            None,
        ),
        ("System.out.print(1); System.exit(3);", "1", "exited"),
        ("System.out.print(1); System.out.print(args[0]);", "1", "error_index"),
    ],
)
def test_a_whole_program_runs_as_at_home(either, body, printed, problem):
    outcome = run_whole(either, body, "ไทย\n")
    assert outcome.printed.decode() == printed
    assert (outcome.problem and outcome.problem.code) == problem


def test_a_whole_program_lab_with_a_helper_class(tmp_path):
    files = {
        "testcases/sum.yaml": """\
            format: 1
            program: {}
            cases:
              - {name: small, stdin: "1 2", stdout: "3"}
              - {name: large, stdin: "2000000000 2000000000", stdout: "4000000000"}
            """,
        "s/Main.java": """\
            public class Main {
                public static void main(String[] args) {
                    java.util.Scanner in = new java.util.Scanner(System.in);
                    System.out.println(Add.of(in.nextInt(), in.nextInt()));
                }
            }""",
        "s/Add.java": "class Add { static int of(int a, int b) { return a + b; } }",
    }
    with Judge(write(tmp_path, files)) as judge:
        assert verdicts(judge.grade(tmp_path / "s")) == ["accepted", "wrong_answer"]


@pytest.mark.parametrize("lab", ["fifteen", "maze", "hanoi"])
def test_the_right_examples_get_full_marks(example, lab):
    assert example.grade(EXAMPLES / "java-mali", lab).full_marks


@pytest.mark.parametrize(
    ("lab", "mistake"),
    [("fifteen", "blank_counted"), ("maze", "fewest_moves"), ("hanoi", "overflow.shift")],
)
def test_a_mistake_is_judged_as_in_python(example, known_mistake, lab, mistake):
    java = example.grade(EXAMPLES / "java-tonkla", lab)
    python = known_mistake(ROOT / "reference" / lab / "mistakes" / f"{mistake}.py")
    assert verdicts(java) == verdicts(python)
    assert java.counterexample.args == python.counterexample.args
    assert java.counterexample.actual == python.counterexample.actual
    assert java.diagnosis == python.diagnosis
    assert java.diagnosis.mistake == mistake.partition(".")[0]


def test_definitions_are_found_in_broken_code_but_not_in_calls_or_comments():
    text = """
        // static int old(int n) {
        static List<int[]> first(int n) throws Exception { if (called(n)) { return "void s() {";
        int second(int[][] b) { }
        public static boolean third(int[][] b {"""
    assert LANGUAGE.definitions(text) == {"first", "second", "third"}
