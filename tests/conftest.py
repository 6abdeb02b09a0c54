import compileall
import os
from functools import cache

import pytest
from hypothesis import settings

from judge.grading import service
from judge.grading.scoring import nonce_of, run_cases
from tests.support import EXAMPLE, ROOT, TWICE, Judge, write

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# These go first, longest first, so that no worker is left with a long module at the end.
# `make test ARGS=--durations=50` shows which they are.
LONG_MODULES = (
    "test_faults",
    "test_examples",
    "test_docs",
    "test_wasm",
    "test_routes",
    "test_accessibility",
    "test_editor",
    "test_suites",
    "test_classes",
    "test_student_browser",
    "test_guards",
    "test_nothing_lost",
    "test_autograder",
    "test_example_handout",
    "test_java",
    "test_forms",
    "test_cpp",
    "test_export",
    "test_commands",
    "test_example_labs",
    "test_example_class",
    "test_verify",
    "test_whole_program",
    "test_whole_lab",
    "test_term",
)


def pytest_configure():
    # Under PYTHONDONTWRITEBYTECODE each of hundreds of commands would compile what was edited.
    if "PYTEST_XDIST_WORKER" not in os.environ:
        compileall.compile_dir(ROOT / "judge", quiet=2)


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(LONG_MODULES)}
    items.sort(key=lambda item: (places.get(item.path.stem, len(places)), item.path))


@pytest.fixture(scope="session")
def example():
    """The three shipped labs."""
    with Judge(EXAMPLE) as judge:
        yield judge


@pytest.fixture(scope="session")
def known_mistake(example):
    """The result of a file in an example lab's `mistakes/`, which is graded only once."""
    return cache(lambda path: example.grade(path, lab=path.parts[-3]))


@pytest.fixture(scope="session")
def twice(tmp_path_factory):
    """A lab with small limits that asks for twice(n) on 1, 2 and 3."""
    with Judge(write(tmp_path_factory.mktemp("twice"), TWICE)) as judge:
        yield judge


@pytest.fixture
def both_ways(monkeypatch):
    """Each scored input of the test is run again in a fresh process, and must end the same."""
    differences = []

    def seen(judgement):
        output = None if judgement.outcome.failure else judgement.outcome.printed
        code = judgement.problem and judgement.problem.code
        return judgement.verdict, repr(judgement.actual), code, output

    def run_twice(runner, program, drawn):
        runs = run_cases(runner, program, drawn)
        scored = [(run.case, *each) for run in runs for each in enumerate(run.judgements)]
        # Starting a JVM is slow, so there it is only the input that came last.
        for case, index, judgement in scored if program.restarts_quickly else scored[-1:]:
            if judgement.verdict != "time_limit":
                program.restart()
                nonce = nonce_of(drawn.seed, case, index)
                fresh = runner.run(program, judgement.question, program.task.limits, nonce)
                if seen(fresh) != seen(judgement):
                    differences.append((case.name, seen(judgement), seen(fresh)))
        program.restart()
        return runs

    monkeypatch.setattr(service, "run_cases", run_twice)
    yield
    assert not differences


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report
