"""Programs that work at a terminal: prompts, a last Enter, a reader for each line, own files."""

import pytest

from judge.audience import for_student
from judge.reports.terminal import Colours, report
from judge.reports.wording import sentence
from judge.sandbox.waiting import WaitWatcher
from tests.support import Judge, codes, verdicts, write

BANK = """\
format: 1
program: {{}}
compare: {{prompts: {}}}
cases:
  - {{stdin: "1\\n2\\n", stdout: "3\\n", visible: true}}
  - {{stdin: "30\\n4\\n"}}
"""
READ = "a = int(input())\nb = int(input())\n"
ASK = 'a = int(input("First: "))\nb = int(input("Second: "))\n'
COURSE = {
    "testcases/ignore.yaml": BANK.format("ignore"),
    "testcases/exact.yaml": BANK.format("exact"),
    "testcases/greet.yaml": "format: 1\n"
    "functions: {greet: {params: {n: int}, returns: None, prints: true}}\n"
    "cases: [{args: [1], expected: ก 1}, {args: [2], expected: ก 2}]",
    "reference/ignore/solution.py": 'print(int(input("a? ")) + int(input("b? ")))',
    "reference/exact/solution.py": READ + "print(a + b)",
}
JAVA = "import java.util.*;\nclass Add {{ public static void main(String[] x) {{\n{}\n}} }}"
PROMPTING = {
    "input.py": ASK + "print(a + b)",
    "thai.py": 'print(int(input("ตัวแรก ")) + int(input("ตัวที่สอง ")))',
    "lines.py": 'print("First number")\na = int(input())\nprint("Second number")\n'
    "print(a + int(input()))",
    "greeting.py": 'print("The adder")\n' + ASK + "print(a + b)",
    "stdin.py": 'import sys\nprint("Numbers:", end="")\n'
    "print(sum(map(int, sys.stdin.read().split())))",
    "printf.cpp": '#include <cstdio>\nint main() { int a, b; printf("a = "); scanf("%d", &a);\n'
    'printf("b = "); scanf("%d", &b); printf("%d", a + b); }',
    "cout.cpp": "#include <iostream>\nusing namespace std;\nint main() { int a, b;\n"
    'cout << "Enter two numbers" << endl; cin >> a >> b; cout << a + b; }',
    "Add.java": JAVA.format(
        'Scanner in = new Scanner(System.in); System.out.print("First: "); int a = in.nextInt();'
        'System.out.print("Second: "); System.out.println(a + in.nextInt());'
    ),
    "readline.js": 'const io = require("readline").createInterface(process.stdin, process.stdout);'
    '\nio.question("a: ", a => io.question("b: ", b => { console.log(+a + +b); io.close(); }));',
}
ALLOWED = {
    "enter.py": (READ + 'print(a + b)\ninput("Press Enter")', "pause_allowed"),
    "bare.py": (READ + "print(a + b)\ninput()", "pause_allowed"),
    "any_words.py": (READ + 'print(a + b)\ninput("Bye ")', "pause_allowed"),
    "getch.py": (
        "import msvcrt\n" + READ + 'print(a + b, "\\nPress any key")\nmsvcrt.getch()',
        "pause_allowed",
    ),
    "cls.py": ('import os\nos.system("cls")\n' + READ + "print(a + b)", "console_calls"),
    "clear.py": ('print("\\033[2J", end="")\n' + READ + "print(a + b)", "screen_codes"),
    "Add.java": (
        JAVA.format(
            "int a = new Scanner(System.in).nextInt();"
            "System.out.println(a + new Scanner(System.in).nextInt());"
        ),
        "line_by_line",
    ),
}
SET_UPS = {
    "reconfigure": "sys.stdout.reconfigure(encoding='utf-8'); sys.stderr.reconfigure()",
    "wrapper": "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
    "stdin": "sys.stdin = open('/dev/stdin')",
    "stack": "import resource; resource.setrlimit(resource.RLIMIT_STACK, (2**29, -1))",
    "asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
}
WRONG = {
    "difference": (ASK + "print(a - b)", "wrong_answer"),
    "guesses": (ASK + "print(a - b)\nprint(a + b)", "wrong_answer"),
    "labelled": (ASK + 'print("Sum:", a + b)', "wrong_answer"),
    "three numbers": (ASK + 'print(a + b + int(input("Third: ")))', "runtime_error"),
    "reads for ever": (READ + "print(a + b)\nwhile True: input()", "runtime_error"),
    "crash after": (READ + "print(a + b)\n1 / 0", "runtime_error"),
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with Judge(write(tmp_path_factory.mktemp("course"), COURSE)) as made:
        yield made


def grade(judge, folder, lab, name, text, **others):
    write(folder, {f"{lab}.{name.partition('.')[2]}": text, **others})
    return judge.grade(folder, lab)


@pytest.mark.parametrize("name", PROMPTING)
def test_prompts_are_no_part_of_the_answer(judge, tmp_path, name):
    assert verdicts(grade(judge, tmp_path, "ignore", name, PROMPTING[name])) == ["accepted"] * 2


@pytest.mark.parametrize("name", ["input.py", "lines.py", "printf.cpp"])
def test_without_the_key_a_prompt_fails_and_is_named(judge, tmp_path, name):
    result = grade(judge, tmp_path, "exact", name, PROMPTING[name])
    assert (result.score, result.cases[0].problem.code) == (0, "prompt_differs")


def test_a_wrong_answer_is_not_blamed_on_its_prompt(judge, tmp_path):
    result = grade(judge, tmp_path, "exact", "a.py", WRONG["difference"][0])
    assert result.cases[0].problem.code == "output_differs"


@pytest.mark.parametrize("lab", ["exact", "ignore"])
@pytest.mark.parametrize("name", ALLOWED)
def test_what_works_at_a_terminal_scores_with_a_note(judge, tmp_path, lab, name):
    text, note = ALLOWED[name]
    result = grade(judge, tmp_path, lab, name, text)
    assert result.full_marks and note in codes(result)


@pytest.mark.parametrize("name", SET_UPS)
def test_a_usual_first_line_works_in_a_program_and_a_function(judge, tmp_path, name):
    first = f"import io, sys\n{SET_UPS[name]}\n"
    for lab, text in (
        ("exact", f"{first}{READ}print(a + b)"),
        ("ignore", f"{first}{ASK}print(a + b)"),
        ("greet", f"{first}def greet(n):\n    print('ก', n)"),
        ("greet", f"import io, sys\ndef greet(n):\n    {SET_UPS[name]}\n    print('ก', n)"),
    ):
        result = grade(judge, tmp_path / lab, lab, "a.py", text)
        assert result.full_marks and "top_level_error" not in codes(result), text


def test_a_c_program_can_have_temporary_files(judge, tmp_path):
    text = "#include <stdio.h>\nint main() { FILE *f = tmpfile(), *g = tmpfile(); int a, b;\n"
    text += 'scanf("%d%d", &a, &b); putw(a, f); putw(b, g); rewind(f); rewind(g);\n'
    text += 'printf("%d", getw(f) + getw(g)); }'
    assert grade(judge, tmp_path, "exact", "a.c", text).full_marks


@pytest.mark.parametrize("name", WRONG)
def test_no_allowance_passes_a_wrong_program(judge, tmp_path, name):
    text, verdict = WRONG[name]
    assert verdicts(grade(judge, tmp_path, "ignore", "a.py", text)) == [verdict] * 2


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.py", 'print(int(input() + " " + input()))', "Split it first."),
        ("a.py", "print(int(str(float(input()))))", "with a decimal point"),
        ("a.py", 'print(int("a b"))', "stopped with an error"),
        ("Add.java", JAVA.format('Integer.parseInt("1 2");'), "Split it first."),
        (
            "Add.java",
            JAVA.format("var s = new Scanner(System.in); s.nextInt(); Long.valueOf(s.nextLine());"),
            "the rest of that number's line",
        ),
    ],
)
def test_a_number_that_is_misread_is_explained(judge, tmp_path, name, text, words):
    problem = judge.grade(write(tmp_path, {name: text}) / name, "exact").cases[0].problem
    assert problem.code == "error_other" and words in sentence(problem)


def test_a_run_is_shown_as_a_conversation_but_not_a_hidden_one(judge, tmp_path):
    result = for_student(grade(judge, tmp_path, "ignore", "a.py", WRONG["difference"][0]))
    text = "\n".join(report(result, Colours()))
    assert "    First: «1»\n    Second: «2»\n    -1" in text
    assert result.cases[1].run is None


def test_a_program_without_prompts_is_shown_as_a_conversation_too(judge, tmp_path):
    result = grade(judge, tmp_path, "exact", "a.py", "print(input())\nprint(input())")
    assert result.main_failure.run.conversation == [("", "1\n"), ("1\n", "2\n"), ("2\n", "")]


def test_prompts_are_found_without_the_sandbox(judge, tmp_path):
    with Judge(judge.course, confined=False) as plain:
        assert grade(plain, tmp_path, "ignore", "a.py", ASK + "print(a + b)\ninput()").full_marks


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (READ + 'print(a + b + int(open("data.txt").read().split()[0]))', "own_files"),
        (
            READ
            + 'open("data.txt", "a").write("1")\nprint(a + b + len(open("data.txt").read()) - 4)',
            "own_files",
        ),
        (
            'import os, sys\nif os.path.exists("data.txt"): sys.stdin = open("data.txt")\n'
            + READ
            + "print(a + b)",
            "own_files_left_out",
        ),
    ],
)
def test_a_students_own_file_is_there_unless_it_does_harm(judge, tmp_path, text, note):
    result = grade(judge, tmp_path, "exact", "a.py", text, **{"data.txt": "0\n0"})
    assert result.full_marks and codes(result) == [note]


def test_waiting_to_be_typed_to_is_not_the_programs_sleep(tmp_path, monkeypatch):
    """As on macOS and Windows, where each wait takes a while to be seen."""
    monkeypatch.setattr(WaitWatcher, "_by_kernel", lambda self: None)
    bank = "format: 1\nprogram: {}\ncompare: {prompts: ignore}\nlimits: {sleep_seconds: 0.4}\n"
    bank += 'cases: [{stdin: "%s", stdout: 10}]' % ("1\\n" * 10)
    write(tmp_path, {"testcases/ten.yaml": bank})
    with Judge(tmp_path) as judge:
        text = 'print(sum(int(input("Next: ")) for _ in range(10)))'
        assert grade(judge, tmp_path / "s", "ten", "a.py", text).full_marks
