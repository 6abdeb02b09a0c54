import os

import pytest
from hypothesis import settings

from tests.support import EXAMPLE, TWICE, Judge, write

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def example():
    """The three shipped labs."""
    with Judge(EXAMPLE) as judge:
        yield judge


@pytest.fixture(scope="session")
def twice(tmp_path_factory):
    """A lab with small limits that asks for twice(n) on 1, 2 and 3."""
    with Judge(write(tmp_path_factory.mktemp("twice"), TWICE)) as judge:
        yield judge


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report
