"""Read a bank's `suite` and `tests`, and make a case of each test."""

from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any, NoReturn

from msgspec.structs import replace

from judge.bank import keys
from judge.bank.cases import KindReader
from judge.bank.document import Node, choose_from
from judge.bank.files import matching_files, path_inside
from judge.bank.keys import FLAG, TRANSLATED, WORDS, Key, Section, Values
from judge.bank.model import Comparison, Entry, Fixed, Function, Input, Lab, Rules, case_name
from judge.errors import JudgeFault
from judge.i18n import _
from judge.languages.registry import LANGUAGES, is_notebook, language_of
from judge.languages.suites import model
from judge.languages.suites.model import LabSuite, Suite, Test
from judge.notes import Note
from judge.values import Type, clip

SUITE = "suite"
"""The one function of such a lab, whose argument names a test."""
_TEST = Section(
    "A test",
    "Each value of `tests`. It overrides what the suite says, and a later one an earlier.",
    Key("points", keys.number(0, 10_000), "For each test that it names."),
    Key("visible", FLAG, "Whether students see more than its name and verdict. Usually true."),
    Key("name", TRANSLATED, "What students see in place of its own name."),
)
TESTS = Key(
    "tests",
    keys.names_with(_TEST),
    "With `suite`: settings for a test, a class or a file, by its name. `*` is a wildcard. "
    "With `tests_for`: settings for a wrong program, by its file's name.",
)


class SuiteReader(KindReader):
    key = Key(
        "suite",
        WORDS,
        "Files of pytest, unittest or JUnit tests in `reference/<lab>/`. Each test is a case.",
    )
    input_keys = ()
    needs_cases = False
    mixes = False

    def functions(
        self, bank: Values, comparison: Comparison, rules: Rules, packages: tuple[str, ...]
    ) -> dict[str, Function]:
        return {SUITE: Function(SUITE, (("test", Type("str")),), Type("bool"), rules=rules)}

    def sources(self) -> dict[str, Any]:
        return {}

    def fixed(self, *_given: object) -> NoReturn:
        raise TypeError("a suite's cases are its tests")

    recipe = fixed  # type: ignore[assignment]

    def entries(self, bank: Values, functions: dict[str, Function], folder: Path) -> list[Entry]:
        if "cases" in bank:
            message = _("With `{key}` there are no `cases`. Set points under `tests`.")
            bank["cases"].fail(message.format(key=self.key.name))
        return []

    def finished(self, lab: Lab, bank: Values) -> Lab:
        from judge.kinds.suite import discovery, files

        node = bank["suite"]
        lab, names = self.in_one_language(lab, bank, node)
        subjects = _subjects(lab, bank)
        lab = replace(lab, hand_in=tuple(PurePosixPath(each).name for each in subjects))
        if tested := [name for name in names if name in subjects]:
            message = _("{file} is what students write. Name only files of tests here.")
            node.fail(message.format(file=tested[0]))
        whole = files.gathered(lab, Suite(lab.languages[0], lab.folder, names, subjects), node)
        try:
            tests = discovery.tests_of(lab, whole)
        except JudgeFault as fault:
            entry = make_entry(Test(SUITE), {"en": names[0]}, node.place)
            return replace(lab, entries=(entry,), suite=LabSuite(whole, fault=Note.of(fault)))
        tests, titles, shown = with_settings(tests, bank)
        made = (make_entry(test, titles[test.id], node.place) for test in _by_number(tests))
        suite = replace(files.divided(lab, whole, tests), shown_patterns=shown)
        return replace(lab, entries=tuple(made), suite=suite)

    def in_one_language(self, lab: Lab, bank: Values, node: Node) -> tuple[Lab, tuple[str, ...]]:
        """The files that `node` names, and the lab in their language alone."""
        found: dict[str, str | None] = {}
        for item in node.one_or_more() or node.fail(_("Add at least one value.")):
            named = lab.folder / path_inside(item)
            for file in matching_files(item, lab.folder):
                if file == named or _may_hold_tests(file, named):
                    found[file.relative_to(lab.folder).as_posix()] = language_of(file.name)
        language, *others = {*found.values()} or {None}
        if others or language not in model.LANGUAGES or any(map(is_notebook, found)):
            names = ", ".join(LANGUAGES[each].suffixes[0] for each in model.LANGUAGES)
            node.fail(_("Name files that all end in one of: {names}.").format(names=names))
        assert language is not None
        if "languages" in bank and lab.languages != (language,):
            message = _("This lab can be answered only in {languages}. Remove `languages`.")
            bank["languages"].fail(message.format(languages=LANGUAGES[language].title))
        return replace(lab, languages=(language,), unoffered=(), names_languages=True), (*found,)


def with_tests(lab: Lab, bank: Values, reader: KindReader) -> Lab:
    """The lab with its tests as its cases, if it has a suite. That needs all the rest of it."""
    if isinstance(reader, SuiteReader):
        return reader.finished(lab, bank)
    if "tests" in bank:
        bank["tests"].fail(_("`tests` goes with `suite`. In this lab, write `cases`."))
    return lab


def _may_hold_tests(file: Path, named: Path) -> bool:
    """In a folder, only a file with `test` in its name does."""
    fits = "test" in file.stem.lower() or not named.is_dir()
    return fits and file.stem not in ("conftest", "__init__") and bool(language_of(file.name))


def _subjects(lab: Lab, bank: Values) -> tuple[str, ...]:
    """The paths of the students' files. `file` may give their folder."""
    language = LANGUAGES[lab.languages[0]]
    path = PurePosixPath(path_inside(bank.nodes["file"]) if "file" in bank else lab.id)
    return tuple(str(path.parent / n) for n in lab.hand_in or [path.stem + language.suffixes[0]])


def make_entry(test: Test, title: dict[str, str], place: str) -> Entry:
    points = 1 if test.points is None else test.points
    fixed = Fixed(Input(SUITE, [test.id]), place, True)
    return Entry((title,), SUITE, int(points) if points % 1 == 0 else points, test.hidden, (fixed,))


def with_settings(
    tests: Sequence[Test], bank: Values
) -> tuple[list[Test], dict[str, dict[str, str]], tuple[str, ...]]:
    """The tests as `tests` changes them, their titles, and the patterns that name visible ones."""
    by_id, given, matched = {test.id: test for test in tests}, {}, {}
    for pattern, (key, node) in (bank["tests"].entries() if "tests" in bank else {}).items():
        values = _TEST.values(node)
        matched[pattern] = [test.id for test in tests if _fits(pattern, test)]
        if not matched[pattern]:
            message = _("No test has the name `{name}`.").format(name=clip(pattern, 60))
            known = [*dict.fromkeys(name for t in tests for name in (t.function, t.file) if name)]
            key.fail(f"{message} {choose_from(pattern, known, known[:8])}")
        for each in matched[pattern]:
            if "points" in values:
                by_id[each] = replace(by_id[each], points=values["points"])
            if "visible" in values:
                by_id[each] = replace(by_id[each], hidden=not values["visible"])
            if "name" in values:
                given[each] = values["name"]
    tests = [*by_id.values()]
    shown = tuple(p for p, ids in matched.items() if not all(by_id[each].hidden for each in ids))
    return tests, _titles(tests, given), shown


def _fits(pattern: str, test: Test) -> bool:
    """By its function, class or file, or by several of them as in `TestStack.test_pop`."""
    file, pattern = PurePosixPath(test.file), pattern.replace("::", ".").replace("#", ".")
    inner = [test.function, test.owner, f"{test.owner}.{test.function}"]
    names = [*inner, *(f"{each}.{name}" for each in (file, file.name) for name in inner)]
    names += [str(file), file.name, file.stem, *map(str, file.parents[:-1])]
    return any(fnmatchcase(name, pattern.rstrip("/")) for name in names if name)


def _titles(tests: Sequence[Test], given: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """Each test's shortest name that no other has. A hidden test's parameters are numbers."""
    places = {(test.file, test.owner, test.function) for test in tests}
    same_function = Counter(place[2] for place in places)
    same_class = Counter(place[1:] for place in places)
    seen, titles = Counter[object](), {}
    for test in tests:
        place = test.file, test.owner, test.function
        seen[place] += 1
        parts = [test.file] if same_class[place[1:]] > 1 else []
        parts += [test.owner] if test.owner and same_function[test.function] > 1 else []
        label = f"[{seen[place]}]" if test.label and test.hidden else clip(test.label, 80)
        name = "::".join([*parts, test.function])
        name = f"{clip(test.title, 120)} ({name}{label})" if test.title else name + label
        title = {code: text + label for code, text in given.get(test.id, {}).items()}
        title = title or {"en": f"{test.number} {name}".strip()}
        seen[case_name(title)] += 1
        again = f" ({seen[case_name(title)]})" if seen[case_name(title)] > 1 else ""
        titles[test.id] = {code: text + again for code, text in title.items()}
    return titles


def _by_number(tests: Sequence[Test]) -> list[Test]:
    """Numbered tests come first, with 1.2 before 1.10."""
    return sorted(tests, key=lambda t: (not t.number, [n.zfill(9) for n in t.number.split(".")]))


READER = SuiteReader()
