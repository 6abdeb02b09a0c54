"""Show each case of a checked file as a test."""

import re
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from judge import results
from judge.course.folder import find_course
from judge.errors import UsageError
from judge.grading.own_file import Answer, check, find_labs, warm_sandbox
from judge.grading.service import new_seed
from judge.i18n import _, locale_language, pick, speaking
from judge.reports import terminal
from judge.reports.wording import heading, left_out, verdict_name
from judge.sandbox.choice import native_sandbox, why_no_sandbox
from judge.text import one_line


class Checker:
    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        self.language = option.labjudge_lang or locale_language()
        self.seed = new_seed() if option.labjudge_seed is None else option.labjudge_seed
        self.checked: list[_Checked] = []
        files = [Path(name).resolve() for name in option.labjudge]
        with speaking(self.language):
            try:
                given_course = option.labjudge_course and Path(option.labjudge_course)
                self.course = find_course(given_course, files[0])
                chosen = option.labjudge_lab or ()
                found = {file: find_labs(file, self.course, chosen) for file in files}
            except UsageError as error:
                raise pytest.UsageError(str(error)) from None
        self.answers = {file: answers for file, (answers, _faults) in found.items()}
        self._faults = found[files[0]][1]
        # An editor names the tests that it wants; otherwise only the files' cases are meant.
        given = config.args if config.args_source == pytest.Config.ArgsSource.ARGS else []
        named = {Path(arg.partition("::")[0]).resolve() for arg in given}
        config.args = [*given, *(str(file) for file in files if file not in named)]

    def pytest_report_header(self) -> list[str]:
        with speaking(self.language):
            lines = [heading(self.course.root, self.seed), *map(left_out, self._faults)]
            if reason := why_no_sandbox("landlock"):
                lines.append(_("Running without the sandbox: {reason}.").format(reason=reason))
        return [f"labjudge: {one_line(line)}" for line in lines]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """With no failing test to carry them, notes and unscored failures are shown here."""
        for checked in self.checked:
            if "result" in vars(checked) and checked.result.full_marks:
                with speaking(self.language):
                    terminalreporter.write_line("\n".join(checked.advice()))

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        collectors = yield
        if file_path.resolve() not in self.answers:
            return collectors
        # In place of pytest's own, which would import the file outside the sandbox.
        return [CheckedFile.from_parent(parent, path=file_path, checker=self)]


class _Checked:
    """One lab's result, made when its first test runs."""

    def __init__(self, checker: Checker, answer: Answer) -> None:
        self.checker = checker
        self._answer = answer

    @cached_property
    def result(self) -> results.Result:
        with warm_sandbox(self.checker.course, native_sandbox()) as sandbox:
            return check(self._answer, sandbox, self.checker.seed)

    def advice(self) -> list[str]:
        return [*terminal.advice(self.result, terminal.Colours())]

    def complaint(self, index: int) -> str | None:
        case = self.result.cases[index]
        if case.verdict == "accepted":
            return None
        lines = terminal.case_lines(self.result, case)
        return "\n".join([verdict_name(case.verdict), *lines, *self.advice()])


class CheckedFile(pytest.File):
    def __init__(self, checker: Checker, **settings: Any) -> None:
        super().__init__(**settings)
        self._checker = checker

    def collect(self) -> Iterator[pytest.Item]:
        for answer in self._checker.answers[self.path.resolve()]:
            checked = _Checked(self._checker, answer)
            self._checker.checked.append(checked)
            with speaking(self._checker.language):
                titles = [pick(title) for title in answer.lab.case_titles().values()]
            for index, title in enumerate(titles):
                # pytest would split a node id at "::".
                name = re.sub(":+", ":", one_line(f"{answer.lab.id}: {title}"))
                yield CaseTest.from_parent(self, name=name, checked=checked, index=index)


class CaseTest(pytest.Item):
    def __init__(self, checked: _Checked, index: int, **settings: Any) -> None:
        super().__init__(**settings)
        self._checked = checked
        self._index = index

    def runtest(self) -> None:
        with speaking(self._checked.checker.language):
            try:
                complaint = self._checked.complaint(self._index)
            except UsageError as error:
                complaint = str(error)
        if complaint:
            pytest.fail(complaint, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
