"""List a suite's tests by running it, and remember the list until the suite changes.

Only its framework knows a test's parameters. The suite runs on a stand-in, and each test stops
when it comes to that. So no reference is needed, and a test that is skipped or breaks before then
is known to do so for everyone.
"""

import os
import sys
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path, PurePosixPath

import msgspec
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.errors import JudgeFault
from judge.languages.model import Code, Outcome, Part, Provided, Source, Task, Unusable
from judge.languages.protocol import Error
from judge.languages.suites.model import Suite, Test
from judge.languages.suites.session import broken, framework
from judge.sandbox.base import Sandbox
from judge.sandbox.cache import cache_folder
from judge.sandbox.choice import native_sandbox, open_sandbox
from judge.sandbox.runtime import PACKAGE
from judge.text import decode

MAX_TESTS = 2000


def tests_of(lab: Lab, suite: Suite) -> list[Test]:
    """Those that count, in the order in which they run. Raises JudgeFault for a broken suite."""
    provided = [Provided(name, _text(lab.folder / name)) for name in lab.provides]
    reference = _reference(suite)
    cache = cache_folder()
    file = cache and cache / f"suite-{_digest(suite, lab.packages, provided, reference)}.json"
    with suppress(OSError, msgspec.DecodeError):
        if file:
            return msgspec.json.decode(file.read_bytes(), type=list[Test])
    limits = lab.limits_in(suite.language)
    limits = replace(limits, cpu_seconds=5 * limits.cpu_seconds)
    task = Task((), limits, packages=(*lab.needed_packages, *(lab.packages or ())))
    with open_sandbox(native_sandbox(), [lab.folder.parents[1]]) as sandbox:
        try:
            alone = replace(suite, code=suite.code | {each.name: each.text for each in provided})
            tests = _listed(alone, None, task, sandbox)
        except JudgeFault:
            if not reference:
                raise
            code = Code(suite.language, reference[0], (*reference[1:], *provided))
            tests = _listed(suite, code, task, sandbox)
    with suppress(OSError):
        if file:
            (aside := file.with_suffix(f".{os.urandom(4).hex()}")).write_bytes(
                msgspec.json.encode(tests)
            )
            aside.replace(file)
    return tests


def _listed(suite: Suite, code: Code | None, task: Task, sandbox: Sandbox) -> list[Test]:
    tests = []
    with ExitStack() as resources:
        try:
            session = framework(suite.language).open(suite, code, task, sandbox, resources)
        except Unusable as unusable:
            raise _fault(suite.tests[0], unusable.outcome) from None
        for test, outcome in session.all_tests(task.limits):
            if not session.running or outcome.value.how == "broken":
                raise _fault(f"{test.file}, {test.function}", outcome)
            if test.scored and outcome.value.how != "skipped":
                tests.append(test)
            if len(tests) > MAX_TESTS:
                raise JudgeFault("suite_too_large", {"limit": MAX_TESTS})
        for ids, outcome in session.lost.items():
            raise _fault(ids.partition("::")[0] or suite.tests[0], outcome)
    if not tests:
        raise JudgeFault("suite_empty", {"file": ", ".join(suite.tests)})
    return tests


def _fault(where: str, outcome: Outcome) -> JudgeFault:
    if ending := outcome.value:
        error: Error = ending.error
        return broken(ending.file or where, ending.line, error)
    assert outcome.problem is not None
    return JudgeFault("suite_stopped", {"file": where} | outcome.problem.as_cause())


def _reference(suite: Suite) -> list[Source]:
    """The instructor's versions of the students' files, if there is one of each."""
    parts: list[Source] = []
    for name in (PurePosixPath(path).name for path in suite.subjects):
        usual = f"solution{PurePosixPath(name).suffix}"
        places = (usual, usual.capitalize()) if not parts else ()
        files = (suite.folder / each for each in (*places, f"solution/{name}", name))
        if not (file := next(filter(Path.is_file, files), None)):
            return []
        parts.append(Part(name, _text(file)))
    return parts


def _text(file: Path) -> str:
    return decode(file.read_bytes()) or ""


def _digest(suite: Suite, *more: object) -> str:
    found = sha256(ascii((sys.version, suite.tests, suite.subjects, suite.code, more)).encode())
    harness = sorted((PACKAGE / "languages" / suite.language / "suites").rglob("*.[pj][ya]*"))
    own = (suite.folder / name for name in (*suite.data, *suite.libraries))
    for file in (*own, *(each for each in harness if each.suffix != ".pyc")):
        found.update(file.name.encode(errors="replace") + file.read_bytes())
    return found.hexdigest()[:32]
