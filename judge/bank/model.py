"""A lab, as its bank describes it."""

import marshal
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from judge.bank.recipe.model import Recipe
from judge.i18n import Text
from judge.lab import Case
from judge.languages.classes import Class
from judge.languages.description import Description
from judge.languages.model import Demands
from judge.languages.registry import BUILT_IN, language_of
from judge.languages.suites.model import LabSuite
from judge.results import Scoring, add_points
from judge.sandbox.model import Limits
from judge.values import NODES, Raised, Tolerance, Type, answer_type


class Draws(Struct, frozen=True):
    """The random numbers that a program gets, each from `low` to `high`."""

    low: int
    high: int
    numbers: tuple[str, ...]

    def outcomes(self) -> tuple[int, ...]:
        """How many outcomes a draw has, and then each draw's, counted from 0."""
        count = self.high - self.low + 1
        return count, *((int(number) - self.low) % count for number in self.numbers)


class Setup(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True):
    """What a run is given beside its input, and what is asked of it beside its answer."""

    argv: tuple[str, ...] = ()
    given: dict[str, str] = {}
    writes: tuple[str, ...] = ()
    status: int | None = 0
    """None for the reference's."""
    draws: Draws | None = None
    runs: int = 1

    @property
    def varies_a_run(self) -> bool:
        return bool(self.argv or self.given or self.draws) or self.runs > 1

    def __bool__(self) -> bool:
        return self is not NO_SETUP and self != NO_SETUP


NO_SETUP = Setup()


class Input(Struct, frozen=True):
    """What one call is given."""

    function: str
    args: list[Any]
    setup: Setup = NO_SETUP

    @property
    def key(self) -> str:
        return f"{self.function}{self.args!r}{self.setup or ''}"

    def stored(self) -> list[Any]:
        """As plain values, which `from_stored` takes as its arguments."""
        setup = [msgspec.to_builtins(self.setup)] if self.setup else []
        return [self.function, self.args, *setup]

    @staticmethod
    def from_stored(function: str, args: list[Any], setup: Any = None) -> "Input":
        return Input(function, args, msgspec.convert(setup, Setup) if setup else NO_SETUP)

    def as_case(self, expected: Any = None, **outcome: Any) -> Case:
        """A copy for a hook, as what it changes must not reach the next student."""
        expected = None if isinstance(expected, Raised) else expected
        if isinstance(outcome.get("actual"), Raised):
            del outcome["actual"]
        outcome |= {"argv": [*self.setup.argv], "given": {**self.setup.given}}
        return Case(self.function, *marshal.loads(marshal.dumps((self.args, expected))), **outcome)


class HookName(Struct, frozen=True):
    """A function in one of the lab's own modules, such as `checker.py`."""

    module: str
    function: str
    place: str = ""
    """Where the bank names it."""


class CourseFile(Struct, frozen=True):
    """A file in the lab's folder, and where the bank names it."""

    name: str
    place: str


class Comparison(Struct, frozen=True):
    """When an answer equals the expected one."""

    tolerance: Tolerance | None = None
    ignore_case: bool = False
    space: str = "tokens"
    order: str = "fixed"
    prompts: str = "exact"


class FeedbackParts(Struct, frozen=True):
    """Which parts of the feedback on a wrong program are given."""

    smallest: bool = True
    pattern: bool = True
    place: bool = True
    change: bool = False
    """Students see the change that cures their program, and not only its place."""
    steps: bool = True
    groups: bool = True


class Rules(Struct, frozen=True):
    """Names and constructs that code must do without, and those that it must use."""

    forbid: tuple[str, ...] = ()
    require: tuple[str, ...] = ()


class Function(Struct, frozen=True):
    """A function that students write."""

    name: str
    params: tuple[tuple[str, Type], ...]
    returns: Type
    reader: HookName | None = None
    checker: HookName | None = None
    comparison: Comparison | None = None
    """Where it is not the lab's."""
    raises: dict[str, dict[str, str]] = {}
    """The exceptions that it declares as answers, each with its name in every language."""
    rules: Rules = Rules()
    kind: str = ""
    """That of its cases, where it is not the lab's."""
    changes: tuple[str, ...] = ()
    """The parameters whose values after the call are part of the answer."""
    keeps: tuple[str, ...] = ()
    """Those that the call must leave as they were."""
    prints: bool = False
    """What it prints is part of the answer."""
    interactor: CourseFile | None = None
    setup: str = ""
    """For doctests: the statements that come first in each."""
    module: str = ""
    """For doctests: the name by which they may import the student's file."""
    classes: tuple[Class, ...] = ()
    """For a class, whose constructor has the `params`: all the lab's classes."""

    @property
    def member_types(self) -> tuple[Type, ...]:
        members = (member for each in self.classes for member in each.members)
        return (*dict.fromkeys(kind for member in members for kind in member.types),)

    @property
    def watched(self) -> tuple[int, ...]:
        """The positions of the arguments that are looked at after the call."""
        names = (*self.changes, *self.keeps)
        return tuple(at for at, (name, _kind) in enumerate(self.params) if name in names)

    @property
    def answer(self) -> Type:
        return answer_type(self.returns, dict(self.params), self.changes, self.prints)

    @property
    def has_nodes(self) -> bool:
        return any(kind.name in NODES for kind in (self.returns, *dict(self.params).values()))

    @property
    def has_arrays(self) -> bool:
        kinds = (self.returns, *(kind for _name, kind in self.params), *self.member_types)
        return any(part.array for kind in kinds for part in kind.parts())

    @property
    def needed_packages(self) -> tuple[str, ...]:
        return ("numpy",) if self.has_arrays else ()


class Fixed(Struct, frozen=True):
    """An input that the bank spells out."""

    input: Input
    place: str
    expected: Any = None
    """As written in the bank, if it is."""
    expects_none: bool = False
    written: dict[str, str] = {}
    """The right text of files that it must write, where the bank has it."""

    @property
    def has_answer(self) -> bool:
        return self.expects_none or self.expected is not None

    @property
    def stands_alone(self) -> bool:
        """Whether the bank has all that is right for it, so that it needs no reference."""
        setup = self.input.setup
        return self.has_answer and setup.status is not None and {*setup.writes} <= {*self.written}


class Entry(Struct, frozen=True):
    """One item of a bank's `cases`, which makes one case for each of `names`."""

    names: tuple[Text, ...]
    function: str
    points: float
    hidden: bool
    fixed: tuple[Fixed, ...] = ()
    generator: HookName | None = None
    inputs_each: int = 1
    recipe: Recipe | None = None
    group: str = ""
    setup: Setup = NO_SETUP
    """Of the inputs that are drawn. With a recipe, it holds the names of values."""

    def setups(self) -> list[Setup]:
        """Those of its inputs that have one."""
        return [*filter(None, (self.setup, *(fixed.input.setup for fixed in self.fixed)))]


class Group(Struct, frozen=True):
    """Cases that are scored together. Its points are the sum of theirs."""

    title: Text
    score: Scoring


class Criterion(Struct, frozen=True):
    """A part of the work that staff mark by hand."""

    name: str
    points: float
    deductions: dict[str, float] = {}


class Lab(Struct, frozen=True):
    """All that a bank says about its lab."""

    id: str
    folder: Path
    """`reference/<id>`, which need not exist."""
    title: Text
    file: str
    functions: dict[str, Function]
    kind: str
    """What it asks for: the name of a folder of `judge.kinds`. Of several, the first."""
    common_names: bool
    limits: Limits
    comparison: Comparison
    mutant_pass_rate: float
    entries: tuple[Entry, ...]
    languages: tuple[str, ...] = tuple(BUILT_IN)
    """Those that it offers to students, with a starter file each."""
    data_files: tuple[Path, ...] = ()
    """Files below `folder`. A program finds each at the same path from its own working folder."""
    shared: tuple[str, ...] = ()
    """The hooks and their helper modules that a handout may give to students."""
    minutes: int | None = None
    """The length that the website offers when the lab is opened."""
    language_limits: dict[str, Limits] = {}
    packages: tuple[str, ...] | None = None
    """What code may import beside the standard library. None allows all that is there.

    A dotted name allows its whole package, and has that part imported ahead.
    """
    hand_in: tuple[str, ...] = ()
    """The names of the files that students write, in all languages."""
    groups: dict[str, Group] = {}
    provides: tuple[str, ...] = ()
    """Paths from `folder` of the code that is built with every answer."""
    demands: dict[str, Demands] = {}
    """By language."""
    names_languages: bool = False
    unoffered: tuple[str, ...] = ()
    """Further languages that it takes, as its bank names none."""
    described: dict[str, Description] = {}
    """Those of `languages` that the course describes itself."""
    feedback: FeedbackParts = FeedbackParts()
    rubric: tuple[Criterion, ...] = ()
    """Its points are not in `max_score`, which is the judge's."""
    suite: LabSuite | None = None

    def takes(self, language: str | None) -> bool:
        return language in self.languages or language in self.unoffered

    @property
    def needed_packages(self) -> tuple[str, ...]:
        implied = (name for each in self.functions.values() for name in each.needed_packages)
        tops = (name.partition(".")[0] for name in self.packages or ())
        return tuple(dict.fromkeys((*tops, *implied)))

    @property
    def classes(self) -> tuple[Class, ...]:
        return next((each.classes for each in self.functions.values() if each.classes), ())

    def functions_of(self, kind: str) -> dict[str, Function]:
        return {name: f for name, f in self.functions.items() if (f.kind or self.kind) == kind}

    @property
    def interactor(self) -> CourseFile | None:
        return next((each.interactor for each in self.functions.values()), None)

    @property
    def needed_languages(self) -> set[str]:
        """Those that it offers, and that of its interactor."""
        own = language_of(self.interactor.name) if self.interactor else None
        return {*self.languages, *([own] if own else [])}

    def setups(self) -> list[Setup]:
        return [setup for entry in self.entries for setup in entry.setups()]

    def limits_in(self, language: str) -> Limits:
        return self.language_limits.get(language, self.limits)

    @property
    def max_score(self) -> float:
        return add_points(entry.points * len(entry.names) for entry in self.entries)

    def case_titles(self) -> dict[str, Text]:
        return {case_name(title): title for entry in self.entries for title in entry.names}


def case_name(title: Text) -> str:
    """The name that results use, whatever the reader's language."""
    return title.get("en") or next(iter(title.values()))
