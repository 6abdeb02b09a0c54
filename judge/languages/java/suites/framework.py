"""Compile a JUnit suite with each submission in a warm javac, and run it in a JVM of their own."""

import base64
import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from judge.languages import failures, protocol
from judge.languages.failures import Failure
from judge.languages.java import program, sources
from judge.languages.java.compiler import Compiler, Diagnostic
from judge.languages.java.jdk import Jdk
from judge.languages.java.suites import jars
from judge.languages.java.suites.outline import pieces
from judge.languages.java.suites.repair import Beyond, Repair, is_syntax
from judge.languages.model import Code, Outcome, Provided, Source, Task, Unusable
from judge.languages.protocol import Error
from judge.languages.suites.model import Suite
from judge.languages.suites.session import Ending, Framework, Member, Session, broken
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import MB, Limits
from judge.sandbox.process import Process

_USES = {
    "Junit4": r"\borg\.junit\.(?!jupiter|platform)|\bjunit\.framework",
    "Junit5": r"\.jupiter\.",
}
_SAMPLES = {
    "Junit4": "@org.junit.Test(timeout = 9000) public void a() { org.junit.Assert.fail(); }",
    "Junit5": "@org.junit.jupiter.api.Test void b() { org.junit.jupiter.api.Assertions.fail(); }"
    "@org.junit.jupiter.params.ParameterizedTest"
    '@org.junit.jupiter.params.provider.CsvSource("1") void c(int n) {}',
}
_CHECKING = {"Assert", "Assertions", "MatcherAssert", "Arrays", "Math", "Objects", "String"}
"""A student's class of such a name would be used in place of the real one."""
_EQUALS = re.compile(
    r"(?<!static )\bboolean\s+equals\s*\(\s*(?:final\s+)?[\w.]*Object\s+\w+\s*\)\s*\{"
)
_PACKAGE = re.compile(r"\s*(package\s+([\w.]+)\s*;)")
_TEST = re.compile(
    r"@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b|extends [\w.]*TestCase\b"
)
_STANDARD = re.compile(
    r"System|String|Math|Objects?|Integer|Long|Double|Boolean|Character|Arrays|Collect\w+|Random"
    r"|Scanner|Optional|Thread|Duration|Big\w+|Files?|Paths?|Ass(?:ert|um)\w*|Before\w*|After\w*"
    r"|\w*(?:List|Map|Set|Deque|Stream|Reader|Writer|Builder|Exception|Error|Test|Source|Name)"
)
"""The classes that tests mostly take from Java and JUnit without naming their packages."""
_IMPLICIT = re.compile(r"setUp|tearDown|suite|test\w*")


class _Tools(NamedTuple):
    jdk: Jdk
    archive: Path
    compiler: Compiler


_tools: WeakKeyDictionary[Sandbox, dict[object, _Tools]] = WeakKeyDictionary()


class Junit(Framework):
    def title(self, suite: Suite) -> str:
        return "JUnit"

    def is_tests(self, text: str) -> bool:
        return bool(_TEST.search(sources.code_only(text)))

    def used(self, name: str, text: str, others: Collection[str]) -> Iterator[str]:
        present = [*self.helpers(name, text, others)]
        yield from present
        code = sources.code_only(text)
        known = {PurePosixPath(each).stem for each in present}
        known |= {*re.findall(r"\b(?:javax?|org|junit)\.[a-z\d.]*(\w+)", code)}
        called = {*re.findall(r"(?:\bnew [a-z_.]*|\b)([A-Z]\w*)(?=[<(]|\.[a-z*])", code)}
        for stem in called & sources.foreign_names(text) - known:
            if not _STANDARD.fullmatch(stem) or f"{stem}Test" == PurePosixPath(name).stem:
                yield f"{stem}.java"

    def helpers(self, name: str, text: str, others: Collection[str]) -> Iterator[str]:
        names = sources.foreign_names(text)
        named = [each for each in others if PurePosixPath(each).stem in names]
        for stem in {PurePosixPath(each).stem for each in named}:
            # Of several, the one whose package is named, or else the nearest.
            rivals = [PurePosixPath(each) for each in named if PurePosixPath(each).stem == stem]
            home = PurePosixPath(name).parent
            packages = re.findall(rf"(\w+)\.(?:{re.escape(stem)}\b|\*)", text)
            yield str(max(rivals, key=lambda p: (p.parent.name in packages, p.parent == home)))

    def members(self, text: str) -> list[Member]:
        def end_of(end: int) -> int:
            comment = re.compile(r"[ \t]*//.*").match(text, end)
            return comment.end() if comment else end

        return [
            Member(
                each.owner,
                each.names,
                end_of(each.start),
                end_of(each.end),
                bool(each.annotations - {"SuppressWarnings"})
                or each.owner in each.names
                or (each.kind == "method" and any(map(_IMPLICIT.fullmatch, each.names))),
            )
            for each in pieces(text)
            if each.names - {"*"}
        ]

    def libraries(self, others: Collection[str]) -> tuple[str, ...]:
        return tuple(name for name in others if name.endswith(".jar"))

    def system_packages(self, suite: Suite) -> list[str]:
        return [runner.lower() for runner in _runners(suite) or _USES]

    def wanted_names(self, suite: Suite) -> frozenset[str]:
        stems = "|".join(re.escape(PurePosixPath(path).stem) for path in suite.subjects)
        return frozenset(re.findall(rf"\b(?:{stems})\.(\w+)\(", " ".join(suite.code.values())))

    def open(
        self,
        suite: Suite,
        code: Code | None,
        task: Task,
        sandbox: Sandbox,
        resources: ExitStack,
        sealed: str = "",
    ) -> Session:
        session = _JunitSession(suite, code, task, sandbox, resources, sealed)
        resources.callback(session.stop)
        return session


class _JunitSession(Session):
    def __init__(
        self,
        suite: Suite,
        code: Code | None,
        task: Task,
        sandbox: Sandbox,
        resources: ExitStack,
        sealed: str,
    ) -> None:
        super().__init__(suite, code)
        self._task, self._sealed, self._stands_in = task, sealed, code is None
        self._runners = _runners(suite) or ("Junit4",)
        self._tools = _tools_for(sandbox, suite, self._runners)
        self._box = resources.enter_context(sandbox.box(self._tools.jdk.access))
        self._waiting: list[str] = []
        texts = suite.code
        if sealed and code:  # The student's tests join the package of the program.
            texts = {n: _in_package(text, _package(code.main.text)) for n, text in texts.items()}
        own = self._submitted(code) if code else []
        self._repair = Repair([*(Provided(*each) for each in texts.items()), *own], code is None)
        try:
            self._classes = self._repair.compiled(self._tools.compiler.attempt, self._look)
        except Beyond as beyond:
            raise self._unusable(beyond.error) from None
        for error in self._repair.lost_tests if self._stands_in else ():
            raise self._unusable(error)

    def _submitted(self, code: Code) -> list[Source]:
        """Its sources, in the package where the tests look, and with `equals` guarded."""
        found = sources.needed(code)
        if self._sealed:
            return found
        suite, tests = self.suite, sources.code_only("\n".join(self.suite.code.values()))
        stems = {PurePosixPath(path).stem for path in suite.subjects}
        taken = {name for text in suite.code.values() for name in _top_types(text)}
        found = [s for s in found if s is code.main or taken.isdisjoint(_top_types(s.text))]
        closed = (name for name in suite.code if name in suite.tests or suite.gives_answers(name))
        barred = {PurePosixPath(name).stem for name in closed} - stems
        named = re.search(rf"\b((?:[a-z]\w*\.)+)(?:{'|'.join(map(re.escape, stems))})\b", tests)
        starred = _package(code.main.text) + ".*" in tests and _package(code.main.text)
        package = named[1][:-1] if named else starred or _package(suite.code[suite.tests[0]])
        before, own = _package(code.main.text), []
        for source in found:
            if not isinstance(source, Provided):
                hiding = (
                    _top_types(source.text) & (_CHECKING - stems) & sources.foreign_names(tests)
                )
                if hiding or barred & sources.foreign_names(source.text):
                    raise Unusable(Note("test_tampered"), "wrong_answer")
                text = _guarded(sources.with_void_main(source).text)
                moved = _in_package(text, package) if _package(text) == before else text
                source = replace(source, text=moved)
            own.append(source)
        return own

    def _look(self, found: list[Diagnostic]) -> None:
        """Refuse what leaving code out must not hide."""
        for each in found:
            if self._sealed or (self._stands_in and self._is_suites_own(each)):
                raise self._unusable(each.error)

    def _is_suites_own(self, found: Diagnostic) -> bool:
        """Whether it is an error whatever is handed in."""
        text, message = self.suite.code.get(found.file[1:], ""), found.error.message
        stems = "|".join(re.escape(PurePosixPath(path).stem) for path in self.suite.subjects)
        if absent := re.match(r"package ((?:org|com|net|io)\.[a-z\d_.]+) does not", message):
            return not re.search(rf"{re.escape(absent[1])}\.(?:{stems}|\*)\b", text + " ")
        inherits = re.search(rf"(?:extends|implements|import static [\w.]*?)\s*(?:{stems})\b", text)
        unknown = re.search(r"symbol:\s+(?:variable|method) [a-z]", message) and not inherits
        return bool(unknown) or is_syntax(found) or "prob.found.req" in found.code

    def _unusable(self, error: Error) -> Exception:
        is_tests, error = error.file[:1] == "/", replace(error, file=error.file.lstrip("/"))
        if self._sealed and is_tests:
            own = [Source(*each) for each in self.suite.code.items()]
            return Unusable(failures.of_error(error, Code("java", own[0], tuple(own)))[1])
        if self._sealed or self._stands_in:
            return broken(self._sealed or error.file, error.line, error)
        return Unusable(failures.of_error(error, self.code)[1])

    def allowance(self, limits: Limits) -> Limits:
        sizes = [(self.suite.folder / name).stat().st_size for name in self.suite.data]
        return replace(
            program.allowance(limits),
            scratch_mb=limits.scratch_mb + sum(sizes) // MB + 1,
            scratch_entries=limits.scratch_entries + 2 * len(sizes),
        )

    def start(self, only: Sequence[str] | None) -> Process:
        for name in self.suite.data:
            (self._box.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.suite.folder / name, self._box.scratch / name)
        self.preamble = _request(self._classes, self.suite.tests, only or ())
        command = self._tools.jdk.command(
            self._box,
            *program.heap_flags(self._task.limits),
            *("-XX:+IgnoreUnrecognizedVMOptions", f"-XX:SharedArchiveFile={self._tools.archive}"),
            *("labjudge.SuiteRun", *self._runners),
        )
        return self._box.start(command, self.allowance(self._task.limits))

    def failure(self, ending: Ending) -> Failure:
        errors, number = self._repair.errors, ending.error.message
        if ending.how == "uncompiled" and number.isdecimal() and int(number[:9]) < len(errors):
            ending = replace(ending, error=errors[int(number[:9])])
        return super().failure(ending)

    def why_not_run(self, test: str) -> Outcome | None:
        for error in self._repair.lost_tests:
            _verdict, note = super().failure(Ending("uncompiled", error))
            return super().why_not_run(test) or Outcome(failure="compile_error", problem=note)
        return super().why_not_run(test)

    def loaded_together(self, test: str) -> str:
        return test[: test.find("::") + 2]


def _runners(suite: Suite) -> tuple[str, ...]:
    text = "\n".join(suite.code.values())
    return tuple(runner for runner, sign in _USES.items() if re.search(sign, text))


def _tools_for(sandbox: Sandbox, suite: Suite, runners: tuple[str, ...]) -> _Tools:
    known, own = _tools.setdefault(sandbox, {}), [suite.folder / n for n in suite.libraries]
    if (key := (*runners, *own)) not in known:
        jdk = jars.open_junit(sandbox, own, runners)
        compiler = Compiler(sandbox, jdk)
        sandbox.resources.callback(known.pop, key, None)
        members = " ".join(_SAMPLES[each] for each in runners)
        sample = compiler.attempt([Provided("Sample.java", f"public class Sample {{ {members} }}")])
        request = _request(sample if isinstance(sample, bytes) else b"", ["Sample.java"], ())
        known[key] = _Tools(
            *jars.with_archive(sandbox, jdk, runners, request + b"0" * 160), compiler
        )
    return known[key]


def _request(classes: bytes, files: Sequence[str], only: Sequence[str]) -> bytes:
    return protocol.tokens([base64.b64encode(classes).decode(), [f"/{f}" for f in files], [*only]])


def _top_types(text: str) -> set[str]:
    return {
        name
        for each in pieces(text)
        if each.kind == "type" and not each.owner
        for name in each.names
    }


def _package(text: str) -> str:
    found = _PACKAGE.match(sources.code_only(text))
    return found[2] if found else ""


def _in_package(text: str, package: str) -> str:
    found = _PACKAGE.match(sources.code_only(text))
    start, end = found.span(1) if found else (0, 0)
    line = f"package {package};" if package else ""
    return text[:start] + line + "\n" * text.count("\n", start, end) + text[end:]


def _guarded(text: str) -> str:
    for found in reversed([*_EQUALS.finditer(sources.code_only(text))]):
        text = f"{text[: found.end()]}labjudge.Guard.compared(this);{text[found.end() :]}"
    return text


FRAMEWORK = Junit()
