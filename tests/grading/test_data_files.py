"""Files that programs may read, and limits for each language."""

import pytest

from tests.grading.labs import open_lab, problems
from tests.support import verdicts

BANK = """\
    functions: {size: {params: {name: str}, returns: int}}
    limits: {scratch_mb: 1}
    data: [คะแนน.csv, texts]
    cases:
      - inputs: [{args: [คะแนน.csv]}, {args: [texts/a.txt]}, {args: [คะแนน.csv]}]
        visible: true
      - {args: [texts/large.txt], visible: true}
    """
FILES = {"คะแนน.csv": b"a,1\r\n", "texts/a.txt": "ก", "texts/large.txt": b"x" * (2 << 20)}
FILES |= {"private.txt": "an answer"}
RIGHT = "def size(name):\n    return len(open(name, 'rb').read())\n"
JAVA = """\
    import java.nio.file.*;
    class A {
        int size(String name) throws Exception { return Files.readAllBytes(Path.of(name)).length; }
    }
    """
CPP = """\
    #include <fstream>
    #include <string>
    long size(std::string name) { return std::ifstream(name, std::ios::ate).tellg(); }
    """


@pytest.fixture(scope="module", params=[True, False], ids=["confined", "portable"])
def lab(request, tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("data"), BANK, RIGHT, FILES, request.param) as opened:
        yield opened


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", RIGHT),
        ("python", RIGHT.replace("(name,", "(__file__.replace('lab.py', name),")),
        ("python", "TOP = open('texts/a.txt').read()\n" + RIGHT.replace("))\n", ")) * len(TOP)\n")),
        ("java", JAVA),
        ("cpp", CPP),
    ],
    ids=["python", "beside the code", "while loading", "java", "cpp"],
)
def test_a_program_reads_the_files_as_they_are(lab, language, text):
    result = lab.grade(text, language)
    assert verdicts(result) == ["accepted"] * 2
    assert [case.expected for case in result.cases] == [5, 2 << 20]


@pytest.mark.parametrize("harm", ["open(name, 'w').close()", "os.remove(name)"])
def test_no_input_sees_what_an_earlier_one_did_to_a_file(lab, harm):
    text = f"""\
        import os
        def size(name):
            found = os.path.getsize(name)
            try:
                {harm}
            except OSError:
                pass
            return found
        """
    assert verdicts(lab.grade(text)) == ["accepted"] * 2
    assert (lab.judge.labs["lab"].folder / "texts/a.txt").read_text(encoding="utf-8") == "ก"


def test_a_wrong_path_is_answered_with_the_right_ones(lab):
    result = lab.grade(RIGHT.replace("(name,", "('private.txt',"))
    assert problems(result) == ["data_not_found"] * 2
    assert "these paths: คะแนน.csv, texts/a.txt, texts/large.txt." in lab.told(result)


def test_a_whole_program_reads_them_too(tmp_path):
    bank = """\
        program: {}
        data: "*.txt"
        cases: [{stdin: a.txt, stdout: one}, {stdin: b.txt, stdout: two}]
        """
    with open_lab(tmp_path, bank, files={"a.txt": "one", "b.txt": "two"}) as lab:
        assert lab.grade("print(open(input()).read())").score == 2


def test_a_language_has_its_own_limits(tmp_path):
    bank = """\
        functions: {fill: {params: {mb: int}, returns: int}}
        limits: {memory_mb: 64, cpu_seconds: 5, python: {memory_mb: 200}, java: {cpu_seconds: 0.1}}
        cases: [{args: [100], expected: 100, visible: true}]
        """
    cpp = "#include <string>\nint fill(int mb) { return std::string(mb << 20, 'x').size() >> 20; }"
    with open_lab(tmp_path, bank) as lab:
        assert lab.grade("def fill(mb): return len('x' * (mb << 20)) >> 20").score == 1
        assert verdicts(lab.grade(cpp, "cpp")) == ["memory_limit"]
        endless = lab.grade("class A { int fill(int mb) { while (true) {} } }", "java")
        assert "still running after 0.1 s" in lab.told(endless)
