"""A language is one folder and one line: no other code of the judge names one."""

import ast
import re

from judge.languages.registry import BUILT_IN, is_header, is_notebook, language_of
from tests.support import ROOT

PACKAGE = ROOT / "judge"
WORDS = {
    word.lower()
    for name, each in BUILT_IN.items()
    for word in (name, each.title, *each.spellings, *each.suffixes, *each.header_suffixes)
}
WORDS |= {each.tool.command for each in BUILT_IN.values() if each.tool}
WORDS -= {".py"}  # A lab's hooks and the judge itself are Python, whatever students write in.
WORDS -= {"c"}  # It is also the tag of a spreadsheet's cell.
FOLDERS = tuple(f"judge.languages.{name}." for name in BUILT_IN)
OTHER_TOOLS = (
    *("judge.authoring.importing.", "judge.languages.suites."),
    *("judge.sandbox.wasm.", "judge.web.static.codemirror."),
)
"""Their formats, test frameworks, interpreters and grammars each belong to a language."""


def named_in_python(text):
    """The strings that are a language's name, suffix or compiler, and imports from its folder."""
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Constant(str(word)) if word.lower() in WORDS or word.startswith(FOLDERS):
                yield word
            case ast.Import(names) | ast.ImportFrom(names=names):
                for alias in names:
                    path = ".".join(filter(None, (getattr(node, "module", ""), alias.name)))
                    if f"{path}.".startswith(FOLDERS):
                        yield path


def named_in_page(text):
    """The same words in a script or a template, as a string or a key."""
    found = re.findall(r"""["'`]([\w.+]+)["'`]|\b(\w+): """, text)
    return [word for pair in found for word in pair if word.lower() in WORDS]


def test_only_its_folder_and_the_registry_name_a_language():
    searches = {".py": named_in_python, ".js": named_in_page, ".html": named_in_page}
    named = {}
    for file in PACKAGE.rglob("*"):
        path = file.relative_to(PACKAGE.parent).as_posix()
        if file.suffix not in searches or path.replace("/", ".").startswith(FOLDERS + OTHER_TOOLS):
            continue
        if words := sorted(searches[file.suffix](file.read_text(encoding="utf-8"))):
            named[path] = words
    assert named == {
        "judge/languages/registry.py": sorted(WORDS & {*BUILT_IN}),
        "judge/kinds/classes/members.py": ["cpp"],  # A key of the bank.
        "judge/web/static/labjudge/editor.js": ["cpp", "java", "python"],  # CodeMirror's grammars.
    }


def test_the_search_sees_each_way_of_naming_one():
    code = "import judge.languages.java\nfrom judge.languages.cpp import glue\nx == 'C++'"
    assert [*named_in_python(code)] == ["judge.languages.java", "judge.languages.cpp.glue", "C++"]
    assert named_in_page('{ java: 1 }; name === ".ipynb"') == ["java", ".ipynb"]


def test_a_file_is_known_by_its_suffix_in_any_case():
    files = ("A.JAVA", "a.ipynb", "a.c++", "a.H", "a.txt", "py")
    assert [*map(language_of, files)] == ["java", "python", "cpp", None, None, None]
    assert language_of("a.H", headers=True) == "cpp"
    assert [*filter(is_header, files)] == ["a.H"]
    assert [*filter(is_notebook, files)] == ["a.ipynb"]
