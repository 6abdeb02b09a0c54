"""The record of a run: what happened, without the sentences that reports say about it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from judge import codec
from judge.errors import JudgeFault
from judge.i18n import Text
from judge.lab import Picture
from judge.notes import Note

FORMAT = 1
MOST_KEPT = 64 * 1024
"""Of each value and each stream of output."""
Status = Literal["graded", "missing", "judge_error"]
Scoring = Literal["all", "share", "worst"]
Verdict = Literal[
    "accepted",
    "wrong_answer",
    "time_limit",
    "memory_limit",
    "output_limit",
    "runtime_error",
    "compile_error",
    "judge_error",
]


class RunDetails(Struct, frozen=True, omit_defaults=True):
    """What a run was given beside its input, and what came of it beside its answer."""

    argv: list[str] = []
    given: dict[str, str] = {}
    draws: list[int] = []
    expected_written: dict[str, str] = {}
    written: dict[str, str] = {}
    expected_status: int = 0
    conversation: list[tuple[str, str]] = []
    """In order, what the program printed and what was then typed to it."""
    interactive: bool = False
    runs: list[str] = []
    """The start of each answer as text, where the input was run many times."""


class Observation(Struct, frozen=True, kw_only=True):
    """What a program did with one input."""

    verdict: Verdict
    function: str = ""
    args: list[Any] | None = None
    expected: Any = None
    actual: Any = None
    actual_text: str | None = None
    """The answer as Python shows it, where it is too long or of a wrong type for `actual`."""
    printed: str = ""
    printed_bytes: int = 0
    stderr: str = ""
    problem: Note | None = None
    raises: str | None = None
    """The exception that is the right answer, by its name in the program's language."""
    message: Text = {}
    """The lab's own words for the `problem` that its checker found."""
    pictures: dict[str, list[Picture]] = {}
    """By language."""
    exact: dict[str, Any] | UnsetType = UNSET
    """Only in JSON: those of `args`, `expected` and `actual` that it alters, as tagged values."""
    run: RunDetails | None = None
    calls: list[list[Any]] | None = None
    """For a class: those made on the object that `args` makes, up to the first wrong one."""
    code: str = ""
    """The same in the student's language, to paste and run."""


class CaseResult(Observation, frozen=True, kw_only=True):
    name: str
    points: float
    max_points: float
    hidden: bool = False
    sealed: bool = False
    """It is hidden only while the student can still hand in."""
    rule_broken: bool = False
    title: Text = {}
    group: str | None = None
    credit: float | None = None
    """The share that a checker gave to an answer that is partly right."""


class GroupResult(Struct, frozen=True):
    """Cases that are scored together. Its points are the sum of theirs."""

    name: str
    title: Text
    score: Scoring
    points: float
    max_points: float


class Signature(Struct, frozen=True, omit_defaults=True):
    """A function's parameters and what it returns, with their types as a bank writes them."""

    params: dict[str, str]
    returns: str
    kind: str = ""
    """That of its cases, where it is not the result's."""
    changes: list[str] = []
    prints: bool = False
    records: dict[str, dict[str, str]] = {}
    """The fields of each record that these types name."""


class Diagnosis(Struct, frozen=True):
    mistake: str
    hint: Text
    label: Text


Behaviour = str | int
"""What a program did with an input: RIGHT, the kind of failure, or a digest of its answer."""
RIGHT = "right"


class BehaviourRecord(Struct, frozen=True):
    """What one wrong function did, by which a later program is known to be of its group."""

    function: str
    inputs: dict[str, Behaviour]
    """By the input, as JSON."""
    cases: dict[str, Behaviour]
    """By a digest of a case's input, which may be hidden."""


class Finding(Struct, frozen=True):
    """What was found out about one wrong function."""

    function: str
    counterexample: Observation | None = None
    diagnosis: Diagnosis | None = None


PlaceKind = Literal[
    "comparison",
    "condition",
    "operator",
    "constant",
    "text",
    "variable",
    "index",
    "bound",
    "call",
    "value",
    "assignment",
    "return",
    "print",
    "statement",
    "branch",
    "order",
    "indentation",
    "start",
    "empty_case",
    "after_loop",
    "missing_return",
    "missing_step",
    "sharing",
]


class Spot(Struct, frozen=True, omit_defaults=True):
    """One line of a place."""

    line: int
    kind: PlaceKind
    source: str
    cell: int | None = None
    """In a notebook, the cell within which `line` counts."""


class Place(Struct, frozen=True, omit_defaults=True):
    """Where a small change is proven to cure a program."""

    file: str
    lines: list[int]
    kind: PlaceKind
    """That of its first line."""
    spots: list[Spot] = []
    change: list[str] = []
    """The lines that go, after `-`, and those that come, after `+`."""
    change_shown: bool = False
    """The bank lets students see the change."""
    function: str = ""
    """The one that it cures, where others stay wrong."""


class TraceStep(Struct, frozen=True, omit_defaults=True):
    """One line of a run, and what it did. Values are text."""

    line: int
    depth: int = 0
    call: str = ""
    """The function that starts here, whose arguments are `changed`."""
    changed: dict[str, str] = {}
    printed: str = ""
    returned: str = ""
    raised: str = ""
    skipped: int = 0
    """So many steps before it are left out."""
    goes_on: bool = False
    """The run was followed no further."""
    source: str = ""
    cell: int | None = None


class Result(Struct, frozen=True, kw_only=True):
    """One student's work on one lab, with all that is needed to show it."""

    student: str
    lab: str
    file: str | None = None
    language: str | None = None
    status: Status
    score: float | None
    max_score: float
    notes: list[Note] = []
    cases: list[CaseResult] = []
    counterexample: Observation | None = None
    diagnosis: Diagnosis | None = None
    """It is about the same function as `counterexample`."""
    title: Text = {}
    """The lab's. Release 0.2 stored none of this and what follows."""
    place: Place | None = None
    partial_place: Place | None = None
    """Where no small change cures the program, one that cures one of its functions."""
    steps: list[TraceStep] = []
    """The run on the input of `main_failure`."""
    findings: list[Finding] = []
    """Where several functions are wrong, one for each. The first repeats the two fields above."""
    kind: str = "functions"
    signatures: dict[str, Signature] = {}
    groups: list[GroupResult] = []
    patterns: list[Note] = []
    """What the failures of each wrong function share."""
    group: int | None = None
    """The same for the wrong programs of a lab that behave alike."""
    behaviour: BehaviourRecord | None = None
    """For staff: that from which a hint for the group is recognised."""

    def patterns_of(self, function: str) -> list[Note]:
        """Those of one function or, given no name, all."""
        return [note for note in self.patterns if function in ("", note.params["function"])]

    @property
    def grouped_cases(self) -> list[tuple[GroupResult | None, list[CaseResult]]]:
        """The cases in order, but with those of a group together, where its first one stands."""
        groups = {group.name: group for group in self.groups}
        found: dict[str | int, tuple[GroupResult | None, list[CaseResult]]] = {}
        for index, case in enumerate(self.cases):
            group = groups.get(case.group or "")
            found.setdefault(group.name if group else index, (group, []))[1].append(case)
        return [*found.values()]

    @property
    def counterexamples(self) -> list[Observation]:
        found = [each.counterexample for each in self.findings] or [self.counterexample]
        return [each for each in found if each]

    @property
    def main_failure(self) -> Observation | None:
        """The first counterexample, or else the first case that ran, failed and is not hidden."""
        failed = (case for case in self.cases if case.problem and not case.hidden)
        ran = (case for case in failed if case.verdict != "compile_error")
        return next(iter(self.counterexamples or ran), None)

    @property
    def hints(self) -> list[tuple[str, Diagnosis]]:
        """The instructor's own, each with its function if several are wrong."""
        found = self.findings or [Finding("", diagnosis=self.diagnosis)]
        return [(each.function, each.diagnosis) for each in found if each.diagnosis]

    @property
    def shown_place(self) -> Place | None:
        return self.place or self.partial_place

    @property
    def judge_fault(self) -> Note | None:
        """Why there is no score, if there is none."""
        return next((note for note in reversed(self.notes) if note.type.topic == "judge"), None)

    @property
    def full_marks(self) -> bool:
        return self.score == self.max_score

    @property
    def has_fault(self) -> bool:
        """Whether anything failed, if only a case that is worth nothing."""
        return not self.full_marks or any(case.verdict != "accepted" for case in self.cases)


class Ungraded(Struct, frozen=True):
    """A file that was handed in and not used, and why."""

    student: str
    file: str
    reason: Note


class Run(Struct, frozen=True, kw_only=True):
    """The results document, but for its `results`, which are written one at a time."""

    format: int = FORMAT
    seed: int
    sandbox: bool = True
    sandboxes: list[str] = []
    """Those that the results came from."""
    ungraded: list[Ungraded] = []


class Adjustment(Struct, frozen=True):
    """What the course's policy made of one result's score."""

    student: str
    lab: str
    raw: float | None
    final: float | None
    why: Note


class MarksGiven(Struct, frozen=True):
    """One student's marks by hand in a lab that has a rubric."""

    student: str
    lab: str
    points: dict[str, float]
    comment: str
    final: float | None
    """None while some are still to come."""


class ClassRun(Run, frozen=True, kw_only=True):
    """What the document of `grade` has beyond that of `check`."""

    seeds: dict[str, int] = {}
    """Of the labs that were not graded on `seed`."""
    adjustments: list[Adjustment] = []
    marks: list[MarksGiven] | UnsetType = UNSET

    def including(self, sandboxes: Iterable[str | None]) -> "ClassRun":
        """With results from these sandboxes too. None is no sandbox."""
        used = {*self.sandboxes, *sandboxes}
        confined, names = self.sandbox and None not in used, sorted(filter(None, used))
        return msgspec.structs.replace(self, sandbox=confined, sandboxes=names)


_DECODER = msgspec.json.Decoder(Result)


def lost_extra(fault: JudgeFault) -> Note:
    """The note for a fault that cost some feedback, and no score."""
    return Note("extra_lost", Note.of(fault).as_cause())


def add_points(points: Iterable[float]) -> float:
    """The sum, without the noise of binary fractions, and whole where it can be."""
    total = round(sum(points), 6)
    return int(total) if total == int(total) else total


def encode(result: Result) -> bytes:
    """The result as JSON, which `decode` reads back without loss."""
    return msgspec.json.encode(_each_observation(result, _with_exact))


def decode(data: bytes | str) -> Result:
    return _each_observation(_DECODER.decode(data), _from_exact)


def with_counterexamples(result: Result, change: Callable[[Any], Any]) -> Result:
    """The result with `change` applied to each of its counterexamples."""
    findings = [
        replace(each, counterexample=each.counterexample and change(each.counterexample))
        for each in result.findings or [Finding("", result.counterexample)]
    ]
    first = findings[0].counterexample
    return replace(result, counterexample=first, findings=findings if result.findings else [])


def _each_observation(result: Result, change: Callable[[Any], Any]) -> Result:
    return replace(with_counterexamples(result, change), cases=[*map(change, result.cases)])


def _with_exact(seen: Observation) -> Observation:
    """Scripts read the three values as plain JSON, so the lossless form stands beside them."""
    values = {"args": seen.args, "expected": seen.expected, "calls": seen.calls}
    values |= {} if seen.actual_text else {"actual": seen.actual}
    exact = {key: form for key in values if (form := codec.encode(values[key])) != values[key]}
    plain = {key: codec.with_text_keys(values[key]) for key in exact}
    return replace(seen, exact=exact, **plain) if exact else seen


def _from_exact(seen: Observation) -> Observation:
    if seen.exact is UNSET:
        return seen
    return replace(seen, exact=UNSET, **{key: codec.decode(v) for key, v in seen.exact.items()})


def document(run: Run, encoded_results: Iterable[bytes]) -> Iterator[bytes]:
    """The pieces of results.json, with a line for each result."""
    yield msgspec.json.encode(run)[:-1] + b',"results":['
    for index, result in enumerate(encoded_results):
        yield (b",\n" if index else b"\n") + result
    yield b"\n]}\n"
