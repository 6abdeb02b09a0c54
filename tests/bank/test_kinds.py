"""A new kind of lab needs only its own module and its name."""

import json
import runpy
import sys
from types import SimpleNamespace

import pytest
from jsonschema import Draft202012Validator

from judge import kinds
from judge.bank.keys import WORDS, Key
from judge.bank.model import Entry
from judge.errors import UsageError
from judge.kinds.program.bank import ProgramReader
from tests.support import ROOT


class QuizReader(ProgramReader):
    key = Key("quiz", WORDS, "The questions.")
    needs_cases = False

    def functions(self, bank, comparison, rules, packages):
        return {}

    def entries(self, bank, functions, folder):
        return [Entry(({"en": each.string()},), "", 1, False) for each in bank["quiz"].items()]


def test_the_reader_and_the_schema_take_in_a_new_kind(tmp_path, monkeypatch):
    monkeypatch.setattr(kinds, "NAMES", (*kinds.NAMES, "quiz"))
    monkeypatch.setitem(sys.modules, "judge.kinds.quiz.bank", SimpleNamespace(READER=QuizReader()))
    module = SimpleNamespace(**runpy.run_path(str(ROOT / "judge/course/bank.py")))
    bank, file = {"format": 1, "quiz": ["first", "second"]}, tmp_path / "lab.yaml"
    file.write_text(json.dumps(bank))

    lab = module.read_bank(file, tmp_path)
    assert (lab.kind, [*lab.case_titles()]) == ("quiz", ["first", "second"])
    Draft202012Validator(json.loads(module.schema_json())).validate(bank)

    file.write_text("format: 1\nprogram: {}")
    with pytest.raises(UsageError, match="`cases` is missing"):
        module.read_bank(file, tmp_path)
