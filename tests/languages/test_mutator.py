"""Edits of Java, C and C++, and `verify` with them."""

import pytest

from judge.languages.mutator import apply, edits, mutants
from tests.support import labjudge, write

BODY = """\
// ไทย: a < 1
int f(int a, int b) {
    if (a < b && !g(a))
        a += max(a,
            0);
    return a * b;
}
"""


@pytest.mark.parametrize("grammar", ["java", "c", "cpp"])
def test_each_grammar_gives_the_same_edits(grammar):
    text = f"class A {{ {BODY}}}" if grammar == "java" else BODY
    data, made = text.encode(), [*edits(text, f"tree_sitter_{grammar}")]
    assert {(e.line, data[e.start : e.end].decode(), e.replacement, e.kind) for e in made} == {
        (3, "if (a < b && !g(a))\n        a += max(a,\n            0);", ";\n\n", "statement"),
        (3, "&&", "||", "condition"),
        (3, "a < b && !g(a)", "a < b", "condition"),
        (3, "a < b && !g(a)", "!g(a)", "condition"),
        (3, "<", "<=", "comparison"),
        (3, "<", ">", "comparison"),
        (3, "!", " ", "condition"),
        (4, "a += max(a,\n            0);", ";\n", "statement"),
        (4, "+=", "-=", "operator"),
        (4, "max", "min", "call"),
        (5, "0", "1", "constant"),
        (5, "0", "(-1)", "constant"),
        (6, "*", "+", "operator"),
    }
    both = apply(text, *(each for each in made if each.replacement in ("<=", "+")))
    assert both == text.replace("a < b", "a <= b").replace("a * b", "a + b")


def test_streams_and_the_sizes_of_arrays_are_left_alone():
    text = "int xs[100];\nint f() { return cin >> n, n << k, v.size(); }"
    assert [each.after[17:-3] for each in mutants(text, "tree_sitter_cpp")] == [
        "cin >> n, n >> k, v.size()",
        "cin >> n, n << k, (v.size() + 1)",
        "cin >> n, n << k, (v.size() - 1)",
    ]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("solution.cpp", "bool f(int n) {\n  return n > 5;\n}"),
        ("solution.c", "int f(new) int new; {\n  return new > 5;\n}"),
        ("Solution.java", 'class A { boolean f(int n) { String s = "" + n;\n return n > 5; } }'),
    ],
)
def test_verify_finds_the_case_that_a_bank_lacks(tmp_path, file, text):
    bank = "format: 1\nfunctions: {f: {params: {n: int}, returns: bool}}\ncases:\n"
    bank += "- {args: [4]}\n- {args: [6]}\n- {args: [5], points: 0}\n"
    write(tmp_path, {"testcases/f.yaml": bank, f"reference/f/{file}": text})
    done = labjudge("verify", "--seeds", 1, "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 1, done.stdout + done.stderr
    assert "Mutants: 4. Caught in every draw: 2." in done.stdout  # `"" - n` does not compile.
    assert f"{file}, line 2: `return n" in done.stdout
    assert "args: [5]" in done.stdout
