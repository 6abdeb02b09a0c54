"""The schema, the reference page and the manual all say what the reader does."""

import json
import re
from collections import defaultdict

import pytest
import yaml
from jsonschema import Draft202012Validator

from judge.bank.document import Node
from judge.bank.exceptions import usual_names
from judge.bank.rules import CONSTRUCTS
from judge.course.bank import read_bank, schema_json
from judge.errors import UsageError
from judge.languages.registry import LANGUAGES
from scripts.bank_reference import PAGE, page
from tests.support import ROOT, labjudge, write

ROOT_SCHEMA = json.loads(schema_json())
SECTIONS = {"bank": ROOT_SCHEMA} | ROOT_SCHEMA["$defs"]
VALIDATOR = Draft202012Validator(ROOT_SCHEMA)
MANUAL = (ROOT / "docs/banks.md").read_text(encoding="utf-8")

FUNCTIONS = """\
format: 1
functions:
  f:
    params:
      {a: int, b: float, c: str, d: "list[int]", e: "dict[int, int]", g: "tree[int]", h: P | None}
    returns: "list[int]"
    raises: {ValueError: {}}
    compare: {tolerance: {}}
    rules: {}
compare: {}
limits: {java: {}}
verify: {}
feedback: {}
types: {P: {x: int}}
nodes: {linked: {}, tree: {}}
compiler: {}
groups: {g: {}}
rubric: {r: {points: 1}}
cases:
  - random: {a: {}, b: {}, c: {}, d: {}, e: {}, g: {}, h: {}}
    group: g
  - inputs: [{args: [1, 1, x, [], {}, [], null]}]
"""
PROGRAM = """\
format: 1
program: {checker: c}
compiler: {}
cases: [{random: {n: 1}, draws: {range: 1..6, numbers: [1]}}, {inputs: [{stdin: x}]}]
"""
DOCTESTS = """\
format: 1
doctests: {}
cases: [{doctest: ">>> f(1)"}, {inputs: [{doctest: ">>> f(2)"}]}]
"""
CLASSES = """\
format: 1
classes:
  Q: {attributes: {n: {type: int}}, methods: {m: {returns: int}}, named: {}}
cases: [{random: {}}, {inputs: [{calls: [[m]]}]}]
"""
TESTS = """\
format: 1
tests_for: right.py
tests: {one: {}}
"""
BANKS = (FUNCTIONS, PROGRAM, DOCTESTS, CLASSES, TESTS)
PLACES = {
    "bank": [""],
    "a-function": ["functions f"],
    "a-whole-program": ["program"],
    "a-group": ["groups g"],
    "doctests": ["doctests"],
    "a-class": ["classes Q"],
    "an-attribute": ["classes Q attributes n"],
    "a-method": ["classes Q methods m"],
    "a-classs-names": ["classes Q named"],
    "a-test": ["tests one"],
    "a-case": ["cases 0"],
    "an-input": ["cases 1 inputs 0"],
    "fixed-random-numbers": ["cases 0 draws"],
    "a-random-value": [f"cases 0 random {name}" for name in "abcdegh"],
    "comparison": ["compare"],
    "the-compiler": ["compiler"],
    "a-functions-comparison": ["functions f compare"],
    "tolerance": ["functions f compare tolerance"],
    "an-exception": ["functions f raises ValueError"],
    "limits": ["limits"],
    "a-languages-limits": ["limits java"],
    "rules": ["functions f rules"],
    "node-names": ["nodes"],
    "a-list-node": ["nodes linked"],
    "a-tree-node": ["nodes tree"],
    "feedback": ["feedback"],
    "a-criterion": ["rubric r"],
    "verification": ["verify"],
}


def changed(section, key, value):
    """Each bank that results from setting this key in one place where the section stands."""
    for text in BANKS:
        for place in PLACES[section]:
            node = bank = yaml.safe_load(text)
            try:
                for step in place.split():
                    node = node[int(step) if step.isdigit() else step]
            except KeyError:
                continue
            node[key] = value
            yield bank


def read(folder, bank):
    """The lab, or None if the bank is refused."""
    write(folder, {"right.py": "", "wrong/one.py": ""})
    (file := folder / "lab.yaml").write_text(yaml.safe_dump(bank, sort_keys=False))
    try:
        return read_bank(file, folder)
    except UsageError:
        return None


def test_the_schema_is_one():
    Draft202012Validator.check_schema(ROOT_SCHEMA)
    assert SECTIONS.keys() == PLACES.keys()


@pytest.mark.parametrize("section", SECTIONS)
def test_it_has_exactly_the_keys_that_the_reader_takes(section, tmp_path, monkeypatch):
    asked = defaultdict(set)
    fields = Node.fields

    def noting(node, required, optional=(), *rest):
        if "probe" in node.entries():
            asked["required"].update(required)
            asked["all"].update(required, optional)
        return fields(node, required, optional, *rest)

    monkeypatch.setattr(Node, "fields", noting)
    for bank in changed(section, "probe", 1):
        assert not read(tmp_path, bank) and not VALIDATOR.is_valid(bank)
    assert asked["all"] == SECTIONS[section]["properties"].keys()
    if section != "an-input":  # Which key it needs depends on the kind of lab.
        assert asked["required"] - {"cases"} == {*SECTIONS[section].get("required", ())}


@pytest.mark.parametrize("text", BANKS, ids=range(len(BANKS)))
def test_both_need_cases_unless_tests_are_the_cases(text, tmp_path):
    bank = {key: value for key, value in yaml.safe_load(text).items() if key != "cases"}
    assert bool(read(tmp_path, bank)) == VALIDATOR.is_valid(bank) == (text == TESTS)


FIELDS = [
    pytest.param(section, key, field, id=f"{section}.{key}")
    for section, schema in SECTIONS.items()
    for key, field in schema["properties"].items()
]


def having(*words):
    return [each for each in FIELDS if each.values[2].keys() & words]


@pytest.mark.parametrize(("section", "key", "field"), having("minimum", "enum"))
def test_they_take_the_same_values(section, key, field, tmp_path):
    good = field.get("enum") or [field["minimum"], field["maximum"]]
    bad = ["other"] if "enum" in field else [good[0] - 1, good[1] + 1]
    bad += [good[0] + 0.5] if field.get("type") == "integer" else []
    for value in good + bad:
        banks = [*changed(section, key, value)]
        if key in ("count", "inputs_each"):  # The other case would pass the limit of inputs.
            banks = [bank | {"cases": bank["cases"][:1]} for bank in banks]
        if key == "full_score":
            banks = [bank | {"program": {key: value, "validator": "right.py"}} for bank in banks]
        assert any(read(tmp_path, bank) for bank in banks) == (value in good), value
        assert any(map(VALIDATOR.is_valid, banks)) == (value in good), value


@pytest.mark.parametrize(("section", "key", "field"), having("default"))
def test_a_default_changes_nothing(section, key, field, tmp_path):
    def meaning(bank):
        return re.sub(r"lab\.yaml:\d+|\.0\b", "", repr(read(tmp_path, bank)))

    taken = [bank for bank in changed(section, key, field["default"]) if read(tmp_path, bank)]
    plain = {meaning(yaml.safe_load(text)) for text in BANKS}
    assert taken and {*map(meaning, taken)} <= plain


@pytest.mark.parametrize(
    "file",
    sorted([*ROOT.glob("testcases/*.yaml"), *ROOT.glob("examples/*/testcases/*.yaml")]),
    ids=lambda file: file.stem,
)
def test_the_projects_banks_fit_it(file):
    VALIDATOR.validate(yaml.safe_load(file.read_text(encoding="utf-8")))


def test_the_reference_page_is_not_stale():
    assert PAGE.read_text(encoding="utf-8") == page(), "run python -m scripts.bank_reference"


def test_the_manual_names_every_construct_and_counterpart():
    reference = PAGE.read_text(encoding="utf-8")
    assert [word for word in CONSTRUCTS if f"`{word}`" not in reference] == []
    for name in {name for language in LANGUAGES.values() for name in language.exceptions}:
        java, cpp = usual_names(name)["java"], usual_names(name)["cpp"]
        assert re.search(rf"`{name}`.* \| `{java}` \| `{cpp}` \|", MANUAL), name


def test_the_manuals_labs_fit_it_and_are_proven(tmp_path):
    files = dict(re.findall(r"```\w+\n# (\S+/\S+)\n(.*?)```", MANUAL, re.DOTALL))
    files |= dict(re.findall(r"`(reference/\S+)`:\n\n```\w+\n(.*?)```", MANUAL, re.DOTALL))
    banks = [text for name, text in files.items() if name.endswith(".yaml")]
    for text in banks:
        VALIDATOR.validate(yaml.safe_load(text))
    done = labjudge("verify", "--seeds", 3, cwd=write(tmp_path, files))
    assert (done.returncode, done.stdout.count("Proven.")) == (0, 6), done.stdout + done.stderr
    assert done.stdout.count("that is no proof") == 1  # `divisors` has no solution.
    assert banks[0].count("\n") <= 10
