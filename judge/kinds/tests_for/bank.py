"""Read a bank's `tests_for`, and make a case of each wrong program."""

from pathlib import PurePosixPath

from msgspec.structs import replace

from judge.bank.keys import NAME, Key, Values
from judge.bank.model import Lab
from judge.i18n import _
from judge.kinds.suite.bank import SuiteReader, make_entry, with_settings
from judge.languages.suites.model import LabSuite, Suite, Test

WRONG = "wrong"
_RIGHT = {"en": "Passes on a right program", "th": "ผ่านกับโปรแกรมที่ถูกต้อง"}


class TestsForReader(SuiteReader):
    key = Key(
        "tests_for",
        NAME.read_by(lambda node: node),
        "A right program in `reference/<lab>/`, for which students write tests. Each program in "
        f"`{WRONG}/` there is a case, which they pass by catching it.",
    )

    def finished(self, lab: Lab, bank: Values) -> Lab:
        from judge.kinds.suite.files import files_in
        from judge.languages.suites.session import framework

        node = bank["tests_for"]
        lab, (right, *others) = self.in_one_language(lab, bank, node)
        path = PurePosixPath(right)
        hand_in = lab.hand_in or (lab.file + path.suffix,)
        if others or path.name in hand_in or path.stem.lower() == "solution":
            message = _(
                "Name one program here, by the name under which tests use it. In `file`, name "
                "the students' file of tests."
            )
            node.fail(message)
        files = sorted(lab.folder.glob(f"{WRONG}/[!._]*{path.suffix}"))
        if not files:
            message = _("{folder} has no wrong program. Put one there for each kind of mistake.")
            node.fail(message.format(folder=lab.folder / WRONG))
        found = [Test(f"{WRONG}/{file.name}", file.name, function=file.stem) for file in files]
        tests, titles, _shown = with_settings(found, bank)
        entries = [make_entry(Test(right, points=0), _RIGHT, node.place)]
        entries += [make_entry(test, titles[test.id], node.place) for test in tests]
        data = tuple(file.relative_to(lab.folder).as_posix() for file in lab.data_files)
        libraries = framework(lab.languages[0]).libraries(files_in(lab.folder))
        suite = Suite(lab.languages[0], lab.folder, (), (right,), data=data, libraries=libraries)
        return replace(lab, entries=tuple(entries), hand_in=hand_in, suite=LabSuite(suite))


READER = TestsForReader()
