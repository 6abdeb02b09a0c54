"""Everything that is said is said in both languages."""

import ast
import gettext
import re
from typing import get_args

import pytest
from babel.messages.pofile import read_po

from judge.course.lab_files import mistake_files, mistake_name, read_hints, read_messages
from judge.i18n import LANGUAGES
from judge.notes import Note, declarations, note_type
from judge.reports.wording import VERDICTS
from judge.results import Verdict
from scripts.messages import CATALOGUE, PACKAGE, messages_in_code
from tests.support import EXAMPLE, FIXTURES, ROOT

THAI = re.compile("[ก-๛]")


def fields(text):
    return set(re.findall(r"\{\w+\}|%\(\w+\)\w|%s", text))


def forms(text):
    return [text] if isinstance(text, str) else [*text]


@pytest.fixture(scope="module")
def catalogue():
    with CATALOGUE.open("rb") as file:
        return {forms(each.id)[0]: each for each in read_po(file) if each.id}


def test_the_catalogue_has_exactly_the_messages_in_the_code(catalogue):
    assert {forms(each.id)[0] for each in messages_in_code() if each.id} == catalogue.keys()


def test_every_message_is_translated_with_the_same_fields(catalogue):
    for english, message in catalogue.items():
        for thai in forms(message.string):
            assert thai and not message.fuzzy, english
            assert fields(thai) == fields(english)
            assert thai.count("`") % 2 == 0, english
            assert THAI.search(thai) or not re.search("[a-z]{2}", re.sub(r"\{\w+\}", "", english))


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    with CATALOGUE.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for english, message in catalogue.items():
        thai = compiled.ngettext(*message.id, 2) if message.pluralizable else None
        assert (thai or compiled.gettext(english)) == forms(message.string)[0]


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) | literals(node.orelse)
    return {node.value} if isinstance(node, ast.Constant) and node.value else set()


def codes_in_python(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.Call(ast.Name("Note" | "JudgeFault"), [code, *_]):
                yield from literals(code)
            case ast.Assign([ast.Name("code")], code):
                yield from literals(code)


def test_every_note_code_and_verdict_has_its_words():
    codes = {code for file in PACKAGE.rglob("*.py") for code in codes_in_python(file)}
    # Harnesses name their errors in strings, and a fixture's name has the code that it must get.
    for file in (PACKAGE / "languages").rglob("*"):
        if file.suffix in (".py", ".java", ".cpp", ".h"):
            codes |= set(re.findall(r'"(error_[a-z_]+)"', file.read_text(encoding="utf-8")))
    for file in (FIXTURES / "faults").glob("*/*.*__*"):
        codes.add(file.name.partition("__")[0].partition(".")[2])
    assert {"differs", "output_extra", "error_index", "cpu_limit", "stray"} <= codes
    assert [code for code in codes if not note_type(code)] == []
    assert VERDICTS.keys() == set(get_args(Verdict))


def test_a_note_is_declared_once():
    codes = [code for table in declarations() for code in table]
    assert sorted(codes) == sorted({*codes})


def test_a_note_is_given_the_parameters_that_its_words_name():
    written = {}
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Call(
                    ast.Name("Note" | "JudgeFault"), [ast.Constant(code), ast.Dict(keys)]
                ):
                    written[file, node.lineno, code] = {key and key.value for key in keys}
    made_by_reports = {"place", "delay"}
    lacking = {
        where: missing
        for where, given in written.items()
        if None not in given and (missing := Note(where[2]).type.params - given - made_by_reports)
    }
    assert len(written) > 20
    assert lacking == {}


def test_an_undeclared_note_is_for_staff_only():
    assert not Note("from_a_later_release").type.for_students


@pytest.mark.parametrize("lab", EXAMPLE.labs(), ids=lambda lab: lab.id)
def test_a_lab_speaks_both_languages(lab):
    hints = read_hints(lab)
    assert hints.keys() == set(map(mistake_name, mistake_files(lab)))
    statement = {
        code: (lab.folder / f"statement.{code}.md").read_text(encoding="utf-8")
        for code in LANGUAGES
    }
    texts = [lab.title, statement, *lab.case_titles().values(), *read_messages(lab).values()]
    for text in texts + [text for hint in hints.values() for text in (hint.label, hint.hint)]:
        assert text.keys() == set(LANGUAGES), text
        assert THAI.search(text["th"]) or text["th"] == text["en"], text
        assert fields(text["th"]) == fields(text["en"]), text


def test_no_message_hides_in_an_f_string():
    """Before Python 3.12, the extractor cannot see into one."""
    hidden = [
        f"{file}:{call.lineno}"
        for file in (ROOT / "judge").rglob("*.py")
        for text in ast.walk(ast.parse(file.read_text()))
        if isinstance(text, ast.JoinedStr)
        for call in ast.walk(text)
        if isinstance(call, ast.Call)
        and ast.unparse(call.func) in ("_", "ngettext")
        and isinstance(call.args[0], ast.Constant)
    ]
    assert hidden == []
