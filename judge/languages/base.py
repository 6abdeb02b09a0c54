"""What a language does with source text, and how to get the one of a given name."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from judge.languages import mutator, toolchain
from judge.languages.description import Tool
from judge.languages.model import Mutant, Signature, Source, Unusable
from judge.languages.registry import LANGUAGES, language_of
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.text import decode
from judge.values import Type


class Stub(NamedTuple):
    """A function of a starter file, with the comments that go in its body."""

    function: Signature
    comments: Sequence[str]

    def commented(self, mark: str) -> str:
        return "".join(f"{mark}{line}\n" for line in self.comments)

    def typed_heading(
        self,
        spell: Callable[[Type], str],
        wide_int: str,
        changeable: Callable[[Type], str] | None = None,
    ) -> str:
        """Its heading where types precede names.

        A whole number is returned in 64 bits, as the bank does not say how large it gets.
        `changeable` spells a watched parameter's type, so that the call can change the original.
        """
        name, returns = self.function.name, self.function.returns
        watched = self.function.watched
        params = ", ".join(
            f"{(changeable if changeable and at in watched else spell)(kind)} {param}"
            for at, (param, kind) in enumerate(self.function.params)
        )
        return f"{wide_int if returns.name == 'int' else spell(returns)} {name}({params})"


class ProtectionTargets(NamedTuple):
    """What `doctor` has made for graded code to try to reach."""

    file: Path
    port: int
    pid: int
    variable: str


class ProtectionTrial(NamedTuple):
    """A `twice(n)` that first tries what `name` says, and must end in a note of code `problem`."""

    name: str
    source: Source
    problem: str


class UnknownWord(Exception):
    """A word of a lab's `rules` or `packages` that no code could match."""

    def __init__(self, message: str, word: str = "", known: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.word, self.known = word, known


class Language(ABC):
    """The `LANGUAGE` of a folder's `language.py`. Importing one starts no compiler."""

    sample: Source
    """What `doctor` tries: `twice(n)` or, in a described language, a program that doubles n."""
    grammar = ""
    """The module of its tree-sitter grammar, if `mutator` can edit it."""

    @abstractmethod
    def definitions(self, text: str) -> set[str]:
        """The functions that `text` defines, by a search that works on broken code too."""

    @abstractmethod
    def mentions(self, text: str) -> set[str]:
        """Names by which `text` may be using a neighbouring file (its stem) or folder."""

    @abstractmethod
    def functions_starter(self, stem: str, stubs: Sequence[Stub]) -> str:
        """A starter file in which each function raises `NOT_WRITTEN`."""

    @abstractmethod
    def program_starter(self, stem: str, comment: str) -> str:
        """A starter file for a whole program."""

    def with_imports(self, starter: Source, provided: Sequence[Source]) -> str:
        """A starter file's text, with what it needs in order to use the lab's provided files."""
        return starter.text

    def file_stem(self, wanted: str) -> str:
        """The nearest that a file in this language can come to the name that a lab asks for."""
        return wanted

    def read(self, name: str, text: str) -> Source:
        """The code in a file's text. Raises Unusable for a damaged file."""
        return Source(name, text)

    def mutants(self, source: Source) -> list[Mutant]:
        """Small wrong edits of a solution, with which `verify` tries a lab's cases."""
        return mutator.mutants(source.text, self.grammar) if self.grammar else []

    def normalise(self, text: str) -> str:
        """Undo disguises of a copy that its lexer would not. Every line keeps its number."""
        return text

    def rule_word(self, written: str, packages: tuple[str, ...], required: bool) -> str:
        """A word of a lab's `rules`, spelt as code is matched against it. Raises UnknownWord."""
        return written

    def package_name(self, written: str) -> str | None:
        """A package as code names it, or None for one that is always there. Raises UnknownWord."""
        return written

    def pip_requirements(self, packages: Iterable[str]) -> list[str]:
        """What pip must install for code to have a lab's packages."""
        return []

    def check_packages(self, packages: Iterable[str]) -> None:
        """Raise JudgeFault if this machine lacks one of a lab's packages."""
        return

    def installed(self, tool: Tool | None) -> str:
        """Text that changes when its compiler or interpreter does. Raises JudgeFault for none."""
        return toolchain.identity(toolchain.find(tool)) if tool else sys.version

    def warm_up(self, sandbox: Sandbox, side_by_side: int = 1) -> None:
        """Start now, without waiting, what that many programs at once will need."""
        return

    def build_caches(self, sandbox: Sandbox) -> None:
        """Build what is kept between runs, but that grading `sample` would not build."""
        return

    def protection_trials(self, targets: ProtectionTargets) -> Iterator[ProtectionTrial]:
        """Bounded programs with which `doctor` tries the sandbox."""
        return iter(())


def language(name: str) -> Language:
    module, description = import_module(f"{package_of(name)}.language"), LANGUAGES[name]
    found: Language = module.Described(description) if description.commands else module.LANGUAGE
    return found


def package_of(name: str) -> str:
    """Where a language's `language.py` and `program.py` are."""
    return f"judge.languages.{'described' if LANGUAGES[name].commands else name}"


def read_source(name: str, data: bytes) -> Source:
    """The code in a handed-in file. Raises Unusable for one that is not text, or is damaged."""
    text = decode(data)
    if text is None:
        raise Unusable(Note("not_text", {"file": name}))
    written_in = language_of(name)
    if not written_in:
        return Source(name, text)
    return language(written_in).read(name, text.rstrip("\x1a"))  # DOS editors end with Ctrl-Z.
