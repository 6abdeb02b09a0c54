"""What a language is given to build and run, and what it gives back."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.languages.classes import Classes, Operation
from judge.languages.conversation import Conversation, Turn
from judge.languages.description import Description
from judge.languages.protocol import Error
from judge.languages.registry import DEFAULT_LANGUAGE
from judge.notes import Note
from judge.results import Verdict
from judge.sandbox.model import Limits
from judge.values import Type, classes_in

NOT_WRITTEN = "not written yet"
"""The message of what a starter file raises."""
SESSION_MARK = ">>> "
"""Before the name of a function that stands for whatever doctests know by that name."""


class Source(Struct, frozen=True):
    name: str
    """Its path from the main file's folder, with forward slashes."""
    text: str
    cells: tuple[tuple[int, int], ...] = ()
    """For a notebook, each code cell's number and its first line in `text`."""


class Part(Source, frozen=True):
    """A file that the lab asks for. It is built whether or not another file names it."""


class Provided(Source, frozen=True):
    """A file that the lab gives. It is always built, and no error is placed in it."""


class Code(Struct, frozen=True):
    language: str
    main: Source
    helpers: tuple[Source, ...] = ()


class Signature(Struct, frozen=True):
    name: str
    params: tuple[tuple[str, Type], ...]
    returns: Type
    may_print: bool = False
    """It may print its answer and return nothing, or return it in another shape."""
    forbid: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    watched: tuple[int, ...] = ()
    """The positions, in order, of the arguments whose values after the call come back too."""

    @property
    def types(self) -> tuple[Type, ...]:
        return self.returns, *(kind for _name, kind in self.params)


class Data(Struct, frozen=True):
    """A lab's data files, which a program finds beside its code and where it runs."""

    folder: Path
    names: tuple[str, ...]
    """Paths from `folder`, with forward slashes."""
    megabytes: int
    linked: bool
    """A link is enough where the sandbox keeps its target from being changed."""


class Demands(Struct, frozen=True):
    """What a bank's `compiler` asks of code, beside right answers."""

    standard: str = ""
    no_warnings: bool = False
    no_leaks: bool = False


class Task(Struct, frozen=True):
    """What a submission is built for."""

    functions: tuple[Signature, ...]
    limits: Limits
    runs_main: bool = False
    """The code is built as a whole program, for RunMain steps in place of calls."""
    common_names: bool = False
    """Supply the imports and includes that LeetCode does."""
    packages: tuple[str, ...] = ()
    """Third-party packages that the code is promised."""
    allowed: tuple[str, ...] | None = None
    """The only ones that it may use, if there is such a list."""
    data: Data | None = None
    demands: Demands = Demands()
    module: str = ""
    """In a lab with doctests, the name by which they may import the code."""
    described: Description | None = None
    """The course's own description of the language, as this version of the lab has it."""
    case_files: frozenset[str] = frozenset()
    """The names that cases give or ask for, which a student's own files never stand for."""
    classes: Classes | None = None
    """Each is also one of `functions`, whose `params` have all the types that the classes use."""

    def is_class(self, name: str) -> bool:
        return self.classes is not None and name in self.classes.named

    def operations(self, step: "Call") -> list[Operation] | None:
        """The calls of a step on one of the lab's classes."""
        if self.classes is None or step.function not in self.classes.named:
            return None
        return self.classes.plan(step.function, step.args)

    @property
    def classes_of_values(self) -> list[Type]:
        """The records and nodes, for which a class is supplied unless the student has one."""
        return classes_in(kind for function in self.functions for kind in function.types)


class Call(Struct, frozen=True):
    """A step that calls one of the task's functions."""

    function: str
    args: list[Any]


class RunMain(Struct, frozen=True):
    """A step that runs the whole program. It ends its process, so it is alone in its list."""

    stdin: str
    argv: tuple[str, ...] = ()
    talk: Callable[[Conversation], None] | None = None
    """Types to the program as it runs, in place of `stdin`."""
    draws: tuple[int, ...] = ()
    """Fixed random numbers: how many outcomes a draw has, and then each draw's."""


class Statement(Struct, frozen=True):
    """A step of a doctest. The list goes on after one that raises an exception."""

    source: str
    functions: tuple[str, ...]
    """Those whose rules it must keep, its subject first."""


Step = Call | RunMain | Statement


class Outcome(Struct, frozen=True):
    """How one step ended: with `value`, or with `failure` for the reason in `problem`.

    A `problem` without a `failure` is one that the program went on after.
    """

    value: Any = None
    failure: Verdict | None = None
    problem: Note | None = None
    printed: bytes = b""
    stderr: bytes = b""
    cpu_seconds: float = 0
    slept_seconds: float = 0
    language: str = DEFAULT_LANGUAGE
    raised: tuple[str, ...] = ()
    """The class of the exception that the code itself let out, and then its base classes."""
    after: tuple[Any, ...] = ()
    """The function's `watched` arguments, as the call left them."""
    status: int = 0
    """The exit status that a whole program chose. An error that ended it is none."""
    written: dict[str, str] = {}
    turns: tuple[Turn, ...] = ()
    """Where it was run as a conversation."""
    runs: tuple[Any, ...] = ()
    """The answer of each run, where the input was run many times."""
    caught: tuple[Error, ...] = ()
    """What the calls of a sequence raised, and last what ended the step, if anything did."""
    code: Code | None = None
    """What ran, in a lab of classes."""


class Mutant(Struct, frozen=True):
    """A solution's `text` with one small wrong edit, of `line` from `before` to `after`."""

    line: int
    before: str
    after: str
    text: str


class Unusable(Exception):
    """The code cannot be run at all, so every case gets this verdict."""

    def __init__(self, problem: Note, verdict: Verdict = "compile_error") -> None:
        super().__init__(problem)
        self.problem = problem
        self.outcome = Outcome(failure=verdict, problem=problem)
