"""The pytest plugin. pytest loads this in every project, so it imports nothing until asked."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("labjudge")
    group.addoption(
        "--labjudge", action="append", metavar="FILE", help="check FILE, with a test for each case"
    )
    group.addoption("--labjudge-course", metavar="DIR", help="as labjudge's --course")
    group.addoption("--labjudge-lab", action="append", metavar="ID", help="as labjudge's --lab")
    group.addoption("--labjudge-seed", type=int, metavar="N", help="as labjudge's --seed")
    group.addoption("--labjudge-lang", choices=("en", "th"), help="as labjudge's --lang")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.labjudge:
        from judge.plugin.collect import Checker

        config.pluginmanager.register(Checker(config))
