"""What a student wrote stays text, and what a student may not see stays unseen."""

import re

import pytest

from tests.cli.classroom import (
    HIDDEN,
    SECRET_INPUT,
    TELLTALE,
    TELLTALE_WORDS,
    WRONG,
    course_with,
    grade,
)
from tests.support import labjudge

NAME = "<blink id=x>\"'&amp;{{7}}#%41?`a`\x1b[31m\u202e" + "w" * 80
TEXT = "</pre></style><blink>`a`{0}\x1b]0;title\x07\r\x9b\u202e" + "w" * 300
SHOWN = r"</pre></style><blink>`a`{0}\x1b]0;title\x07"
STUDENTS = {
    f"{NAME}/{NAME}.py": f"# </pre><blink>\ndef twice(n):\n    print({TEXT!r})\n"
    f"    raise ValueError({TEXT!r})\n",
    f"{NAME}/{NAME}.txt": "",
    "loading.py": f"raise ValueError({TEXT!r})\ndef twice(n):\n    return {TEXT!r}\n",
    f"broken/twice{NAME}.py": "def twice(n): </pre><blink>\x1b[2J",
    f"{NAME}.pdf": "",
}
CONTROL = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture(scope="module", params=["en", "th"])
def graded(request, tmp_path_factory):
    return grade(course_with(tmp_path_factory.mktemp("text"), STUDENTS), "--lang", request.param)


def test_no_text_becomes_markup_or_widens_a_page(graded, visit, phone_width):
    files = [*graded.out.rglob("*.html")]
    assert (graded.status, len(files)) == (0, 4)
    for file in files:
        assert phone_width(file) == 360, file
        page = visit(file)
        assert page.locator("blink").count() == 0
        assert "a" not in page.locator("code").all_text_contents()
        assert "<blink" in page.locator("main").text_content()
        assert not CONTROL.search(page.locator("main").text_content())
    assert not CONTROL.search(graded.stdout)


def test_an_odd_name_still_links_to_its_page(graded, visit):
    page = visit(graded.out / "index.html")
    page.locator("#students").get_by_role("link", name="blink").click()
    assert page.locator("h1").inner_text().startswith("<blink id=x>\"'&amp;{{7}}#%41?")
    assert SHOWN in page.locator(".error").first.inner_text()
    assert SHOWN in page.locator("dd").last.text_content()


@pytest.mark.parametrize("file", [name for name in STUDENTS if name.endswith(".py")], ids=len)
def test_no_text_acts_on_a_terminal(tmp_path, file):
    done = labjudge("check", f"submissions/{file}", cwd=course_with(tmp_path, STUDENTS))
    assert (done.returncode, done.stderr) == (1, "")
    assert "<blink>" in done.stdout
    assert not CONTROL.search(done.stdout)


def test_a_hidden_case_shows_the_student_only_its_name_and_verdict(tmp_path):
    near = "def twice(n):\n    return 2 * n + (n > 1000)\n"
    hooks = {
        "reference/twice/smaller.py": "def smaller(case):\n    yield [case.args[0] - 1]\n",
        "reference/twice/picture.py": """\
            from judge.lab import Picture

            def picture(case, say):
                return [Picture(str(case.args), 1, 1, [], "")]
            """,
    }
    students = {"loud.py": TELLTALE, "near.py": near, "wrong.py": WRONG}
    course = course_with(tmp_path, students, HIDDEN | hooks)
    graded = grade(course, "--seed", 1)
    instructors = (graded.out / "results.json").read_text()
    assert all(word in instructors for word in TELLTALE_WORDS if word != "line 7")
    for name in ("loud", "near", "wrong"):
        check = ("check", f"submissions/{name}.py", "--seed", 1)
        done = [labjudge(*check, *flags, cwd=course) for flags in ([], ["--json"])]
        for seen in (graded.page(name), *(each.stdout + each.stderr for each in done)):
            assert "secret" in seen
            assert not [word for word in (*TELLTALE_WORDS, "14703") if word in seen]
        assert 'class="line faulty"' not in graded.page(name)


def test_a_course_fault_on_a_hidden_case_does_not_quote_it(tmp_path):
    solution = {"reference/twice/solution.py": "def twice(n):\n    return {1: 2}[n]\n"}
    course = course_with(tmp_path, {"a.py": WRONG}, HIDDEN | solution)
    graded = grade(course, "--seed", 1)
    assert SECRET_INPUT in graded.stdout
    assert SECRET_INPUT not in graded.page("a")
    for flags in ([], ["--json"]):
        done = labjudge("check", "submissions/a.py", "--seed", 1, *flags, cwd=course)
        assert (done.returncode, "solution.py" in done.stdout) == (3, True)
        assert SECRET_INPUT not in done.stdout + done.stderr


def test_one_students_pass_never_appears_on_anothers_page(tmp_path):
    code = "def twice(n):\n    print({!r}.upper(), end='')\n    return 2 * n\n"
    students = {f"{n}.py": code.format(word) for n, word in enumerate(["ann", "", "bob"])}
    graded = grade(course_with(tmp_path, students), "--jobs", 1)
    found = [set(re.findall("ANN|BOB", graded.page(n))) for n in range(3)]
    assert found == [{"ANN"}, set(), {"BOB"}]
