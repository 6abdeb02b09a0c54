"""Python variants: one text with a switch wherever a change lies, run by `harness.variants`."""

import ast
import bisect
import marshal
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.languages.model import Call, Outcome, RunMain, Source, Statement, Step
from judge.languages.program import Program
from judge.languages.protocol import read_reply
from judge.languages.python.changes.finder import Seen
from judge.languages.python.changes.statements import changes
from judge.languages.python.changes.text import Text, parse
from judge.languages.python.harness import statements
from judge.languages.python.harness.channel import frame
from judge.languages.python.harness.tracing import MOST_CHARACTERS, MOST_STEPS, MOST_VARIABLES
from judge.languages.python.harness.variants import EACH, NUMBER, TURN, TURNS_A_RUN
from judge.languages.python.program import PythonProgram
from judge.languages.variants import ENDLESS, Change, Clues, Switch, Trial, Variants
from judge.results import TraceStep
from judge.sandbox.base import Sandbox
from judge.sandbox.model import ProcessResult, Script
from judge.values import MAIN, clip

_HARNESS = "judge.languages.python.harness.variants"
_SECONDS = 1.0
"""For one request. Only a variant that is stuck inside one operation takes so long."""
_CHANGE_WORK, _COPY_WORK_A_LINE, _DEATH_WORK = 4, 2, 5000
_LIKELY_RANK, _MOST_CHANGES = 3, 1000
Answer = TypeVar("Answer")
Part = tuple[int, int]
"""The first line of some whole statements, and the line after their last."""


class _Ran(Struct):
    answers: list[list[tuple[str, str]]]
    rows: list[list[int]]
    work: int


class _Traced(Struct):
    seen: Seen
    steps: list[TraceStep]


class _Harness(PythonProgram):
    """A process that has a program's files and modules, and runs variants of one file."""

    def __init__(self, program: PythonProgram, name: str) -> None:
        script = Script(_HARNESS, program._script.preload)
        super().__init__(program.code, program.task, program.box, script)
        self._name = name
        self._limits = replace(self.task.limits, cpu_seconds=_SECONDS, sleep_seconds=_SECONDS)

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def preamble(self) -> bytes:
        return frame((self._setting, self._name))

    def ask(self, request: bytes) -> ProcessResult:
        return self._ask(request, self._limits if self._process else self._prepare(self._limits))

    def outcome(self, step: Step, answer: tuple[str, str]) -> Outcome:
        """What a step would have come to, from its reply and its output."""
        line, printed = (each.encode() for each in answer)
        result, reply = ProcessResult(line, printed, b"", 0, 0, None, None), read_reply(line)
        function = step.function if isinstance(step, Call) else MAIN
        outcome = self._with_caught(self._outcome(function, result, reply, self._limits), reply)
        if isinstance(step, Statement) and reply and reply.error:
            return replace(outcome, failure=None, raised=reply.error.classes)
        return outcome


class PythonVariants(Variants):
    most_work, turns_a_run = 16_000, TURNS_A_RUN

    def __init__(self, program: Program, source: Source, sandbox: Sandbox) -> None:
        super().__init__(program, source, sandbox)
        assert isinstance(program, PythonProgram)
        program.restart()  # The two share a box.
        self._python = _Harness(program, source.name)
        self._built = b""
        self._texts: dict[str, tuple[Text, list[Part]] | None] = {}
        self._outcomes: dict[object, list[Outcome]] = {}
        self._said = b""

    def changes(self, text: str, clues: Clues) -> list[Change]:
        parsed, traced = self._parsed(text), self._trace(text, clues.steps, shown=False)
        try:
            found = changes(parsed[0], traced.seen, clues) if parsed and traced else []
        except RecursionError:
            return []
        self.work += len(found)
        return found

    def batches(self, changes: Sequence[Change]) -> Iterator[Sequence[Change]]:
        """Most cures are among the likeliest changes, so the others are often never built."""
        likely = [change for change in changes if change.rank <= _LIKELY_RANK][:_MOST_CHANGES]
        yield from islice(
            filter(None, (likely, changes[len(likely) : _MOST_CHANGES])), self.most_builds
        )

    def trace(self, steps: Sequence[Step]) -> list[TraceStep]:
        traced = self._trace(self.source.text, steps, shown=True)
        return [*map(_bounded, traced.steps[:MOST_STEPS])] if traced else []

    def _trace(self, text: str, steps: Sequence[Step], shown: bool) -> _Traced | None:
        if not (parsed := self._parsed(text)):
            return None
        data, starts = parsed[0].data, parsed[0].starts
        parts = [(first, data[starts[first] : starts[end]].decode()) for first, end in parsed[1]]
        return self._ask(frame(("trace", parts, self._encoded(steps), shown)), _Traced)

    def build(self, text: str, changes: Sequence[Change]) -> list[int]:
        parsed = self._parsed(text)
        assert parsed
        numbered = dict(enumerate(changes, 1))
        built = self._build(*parsed, numbered)
        if built is None:  # Some change is no Python where it stands, which is rare.
            data = parsed[0].data
            self.work += _COPY_WORK_A_LINE * len(parsed[0].lines) * len(changes) // 4
            sound = {n: c for n, c in numbered.items() if not self.spent and _compiles(c, data)}
            built = self._build(*parsed, sound)
        return built or []

    def _build(self, text: Text, parts: list[Part], changes: dict[int, Change]) -> list[int] | None:
        bounds = [(text.starts[first], text.starts[end]) for first, end in parts]
        copies, built = {}, [0]
        for number, change in changes.items():
            at = bisect.bisect(bounds, change.start, key=lambda each: each[0]) - 1
            if change.switch:
                self.work += _CHANGE_WORK
            elif at >= 0 and change.end <= bounds[at][1]:
                copies[number] = at, (parts[at][0], change.within(text.data, *bounds[at]))
                self.work += _COPY_WORK_A_LINE * (parts[at][1] - parts[at][0])
            else:
                continue
            built.append(number)
        texts = [(1, each) for each in with_switches(text, changes, bounds)]
        request = frame(("build", texts, copies))
        refused = self._ask(request, list[int])
        self._built = request
        return None if refused is None else [number for number in built if number not in refused]

    def run(self, numbers: Sequence[int], trials: Sequence[Trial]) -> list[list[list[Outcome]]]:
        inputs = [(self._encoded(trial.steps), trial.turns) for trial in trials]
        alive, ran, told = [*numbers], None, False
        while alive and not self.spent:
            if not self._python.is_running:
                self._ask(self._built, list[int])
            request = frame(("run", alive, inputs, self.most_work - self.work, told))
            if ran := self._ask(request, _Ran):
                self.work += max(0, ran.work)
                break
            last = re.search(rb"@(\d{1,9})$", self._said)
            alive = [number for number in alive if not last or number != int(last[1])]
            told = True
        rows = dict(zip(alive, ran.rows if ran else (), strict=False))
        known: dict[tuple[int, int], list[Outcome]] = {}

        def outcomes(at: int, index: int) -> list[Outcome]:
            if (at, index) not in known:
                answer = ran.answers[index] if ran and 0 <= index < len(ran.answers) else []
                known[at, index] = self._outcomes_of(trials[at].steps, answer)
            return known[at, index]

        reached = [number for number in numbers if number in rows or number not in alive]
        return [
            [outcomes(*each) for each in enumerate(rows[number][: len(trials)])]
            if number in rows
            else [ENDLESS]
            for number in numbers[: len(reached)]
        ]

    def _outcomes_of(self, steps: Sequence[Step], answer: list[tuple[str, str]]) -> list[Outcome]:
        if not answer:
            return ENDLESS
        key = getattr(steps[0], "function", len(steps)), *answer
        if key not in self._outcomes:
            self._outcomes[key] = [*map(self._python.outcome, steps, answer)]
        return self._outcomes[key]

    def _encoded(self, steps: Sequence[Step]) -> bytes:
        def plain(step: Step) -> Any:
            if isinstance(step, RunMain):
                return False, 0, "main", step.stdin.encode()
            if isinstance(step, Call):
                return marshal.loads(self._python.encode_step(step, 0, False)[4:])
            return marshal.loads(self._python.encode_statement(step, 0, False)[4:])

        return marshal.dumps([*map(plain, steps)])

    def _ask(self, request: bytes, form: type[Answer]) -> Answer | None:
        result = self._python.ask(request)
        self._said = result.stderr
        if result.reply == b"null":
            return None
        try:
            return msgspec.json.decode(b"" if result.breach else result.reply or b"", type=form)
        except (msgspec.DecodeError, ValueError, RecursionError):
            self.work += _DEATH_WORK
            self.close()
            return None

    def close(self) -> None:
        self._python.restart()

    def _parsed(self, text: str) -> tuple[Text, list[Part]] | None:
        if text not in self._texts:
            tree = parse(text)
            source = tree and tree.body and Text(text.removesuffix("\n") + "\n", tree)
            self._texts[text] = (source, self._parts(source)) if source else None
        return self._texts[text]

    def _parts(self, text: Text) -> list[Part]:
        """What is loaded, as the harness would: a statement at a time, and none that is a demo."""
        task, body, end = self.program.task, text.tree.body, len(text.lines)
        if task.runs_main:
            return [(1, end)]
        names = [function.name for function in task.functions]
        demos = {} if task.module else statements.demos(body, names)
        firsts = [
            min(n.lineno for n in (each, *getattr(each, "decorator_list", ()))) for each in body
        ]
        parts = zip(firsts, [*firsts[1:], end], strict=True)
        return [part for at, part in enumerate(parts) if at not in demos and part[0] < part[1]]


def _bounded(step: TraceStep) -> TraceStep:
    """The reply is trusted no more than the code that ran beside the harness."""
    short = partial(clip, most=MOST_CHARACTERS)
    changed = islice(step.changed.items(), MOST_VARIABLES)
    texts = {name: short(getattr(step, name)) for name in ("call", "printed", "returned", "raised")}
    return replace(step, changed={short(name): short(value) for name, value in changed}, **texts)


def _compiles(change: Change, data: bytes) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            compile(change.within(data), "", "exec", dont_inherit=True)
        except SyntaxError:
            return False
    return True


def with_switches(
    text: Text, changes: dict[int, Change], bounds: Sequence[tuple[int, int]]
) -> list[str]:
    """These ranges of the text's bytes, in which the variant's number chooses among the changes."""
    switched: dict[Switch, dict[int, str]] = {}
    for number, change in changes.items():
        if switch := change.switch:
            switched.setdefault(switch, {})[number] = change.within(text.data, *switch[:2])
    patches = sorted(_patches(text, switched), key=_in_order)
    return [_patched(text.data, start, end, patches) for start, end in bounds]


def _patches(text: Text, switched: dict[Switch, dict[int, str]]) -> Iterator[tuple[Switch, str]]:
    """What stands in place of each switch. Every loop and function counts its turns."""
    counted: dict[Switch, str] = {}
    waiting: list[ast.AST] = [text.tree]
    for node in waiting:
        waiting += (c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.expr))
        if isinstance(node, ast.While):
            counted[Switch(*text.span(node.test), "expression")] = f"({TURN}() and ({{}}))"
        elif isinstance(node, ast.For):
            counted[Switch(*text.span(node.iter), "expression")] = f" {EACH}(({{}}))"
        elif isinstance(node, ast.FunctionDef) and (gap := text.opening(node.body)):
            counted[gap] = f"{gap.indent}{TURN}()\n{{}}"
    for switch in {**switched, **counted}:
        original, others = text.data[switch.start : switch.end].decode(), switched.get(switch)
        new = _switched(switch, original, others) if others else original
        yield switch, counted.get(switch, "{}").format(new)


def _switched(switch: Switch, original: str, others: dict[int, str]) -> str:
    is_other = f"{NUMBER} in {{{','.join(map(str, others))}}}"
    if switch.form == "expression":
        chain = "".join(f"({text}) if {NUMBER}=={n} else " for n, text in others.items())
        return f"(({original}) if not {is_other} else {chain}None)"
    indent = switch.indent.removeprefix("\n")
    if switch.form == "gap":
        cases = (
            f"{indent} if {NUMBER}=={n}:\n{indent}  {text.lstrip()}" for n, text in others.items()
        )
        return f"{indent}if {is_other}:\n{''.join(cases)}"
    cases = (f"{indent} if {NUMBER}=={n}: {text}\n" for n, text in others.items())
    opening = switch.indent if indent != switch.indent else ""
    return f"{opening}if {is_other}:\n{''.join(cases)}{indent}else: {original}"


def _in_order(patch: tuple[Switch, str]) -> tuple[int, int, int]:
    """Where blocks end together, the gap of the inner one comes first."""
    switch = patch[0]
    return switch.start, switch.end, -len(switch.indent)


def _patched(data: bytes, start: int, end: int, patches: list[tuple[Switch, str]]) -> str:
    pieces, at = list[str](), start
    for switch, new in patches:
        # A gap at the end of a part is its own if it is indented.
        is_own = (
            start < switch.start
            if switch.form == "gap" and switch.indent
            else start <= switch.start
        )
        if (
            is_own
            and switch.end <= end
            and (switch.start < end or switch.indent or end == len(data))
        ):
            pieces += (data[at : switch.start].decode(), new)
            at = switch.end
    return "".join([*pieces, data[at:end].decode()])


VARIANTS = PythonVariants
