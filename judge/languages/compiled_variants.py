"""Variants in Java, C and C++: one compile, with a switch wherever a change lies."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.languages import mutator, typed_changes
from judge.languages.base import language
from judge.languages.model import Call, Code, Demands, Outcome, Signature, Source, Task, Unusable
from judge.languages.program import Program
from judge.languages.variants import ENDLESS, Change, Clues, Switch, Trial, Variants
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Limits
from judge.values import Type

if TYPE_CHECKING:
    from tree_sitter import Node

INT = Type("int")
CHOOSE = Signature("labjudge_choose", (("variant", INT), ("turns", INT)), INT)
"""A function of ours, whose call is the first step of each run."""
MOST_CHANGES = 300
_SECONDS = 0.5
"""For a run that hangs where no turn is counted."""
_TURNS_FACTOR = 5
"""Turns are cheap here, and no first run has measured how many an input needs."""


class CompiledVariants(Variants):
    number: str
    """The expression for the number of the running variant."""
    turn: str
    """The statement that counts a turn."""
    effect = "({})"
    """Makes an expression into what may stand at the end of a `for` heading."""
    is_strict = False
    most_compiles = 3
    """For one build."""
    run_work = 1
    crash_work = 3

    def __init__(self, program: Program, source: Source, sandbox: Sandbox) -> None:
        super().__init__(program, source, sandbox)
        self._lifetime = ExitStack()
        self._built: Program | None = None
        self._builds = 0

    @abstractmethod
    def compile(self, code: Code, changed: Source, task: Task, lifetime: ExitStack) -> Program:
        """Build `code`, with `changed` for the source and all that its switches need."""

    @abstractmethod
    def run_one(self, built: Program, number: int, trial: Trial, limits: Limits) -> list[Outcome]:
        """The outcomes of the trial's own steps, or ENDLESS."""

    def chosen(self, built: Program, number: int, trial: Trial, limits: Limits) -> list[Outcome]:
        """Run steps after a call of CHOOSE."""
        outcomes = built.run([Call(CHOOSE.name, [number, trial.turns]), *trial.steps], limits)
        return outcomes[1:] or outcomes

    def parse(self, text: str) -> Node:
        return mutator.parse(text, language(self.program.code.language).grammar)

    def changes(self, text: str, clues: Clues) -> list[Change]:
        if self._builds >= self.most_builds:
            return []
        try:
            return typed_changes.changes(self.parse(text), clues, self.is_strict)
        except RecursionError:
            return []

    def batches(self, changes: Sequence[Change]) -> Iterator[Sequence[Change]]:
        yield from filter(None, [changes[:MOST_CHANGES]])

    def build(self, text: str, changes: Sequence[Change]) -> list[int]:
        """Changes at which the compiler points are left out; in the end, all but the plainest."""
        self.close()
        if self._builds >= self.most_builds:
            return []
        self._builds += 1
        kept = dict(enumerate(changes, 1))
        task = replace(self.program.task, demands=Demands())
        for left in reversed(range(self.most_compiles)):
            switched, owners = self._switched(text, kept)
            try:
                changed = replace(self.source, text=switched)
                self._built = self.compile(self.program.code, changed, task, self._lifetime)
                return [0, *kept]
            except Unusable as unusable:
                said = unusable.problem.params.get("source", "")
                blamed = [kept[n] for mark, n in owners.items() if said.startswith(mark)]
                if blamed and left > 1:
                    alike = blamed[0].switch, blamed[0].kind
                    kept = {n: c for n, c in kept.items() if (c.switch, c.kind) != alike}
                elif any(change.rank > 1 for change in kept.values()):
                    kept = {n: c for n, c in kept.items() if c.rank == 1 and c not in blamed}
                else:
                    break
        return []

    def run(self, numbers: Sequence[int], trials: Sequence[Trial]) -> list[list[list[Outcome]]]:
        assert self._built
        limits = replace(self.program.task.limits, cpu_seconds=_SECONDS, sleep_seconds=_SECONDS)
        rows: list[list[list[Outcome]]] = []
        for number in numbers:
            if self.spent:
                break
            rows.append([])
            for trial in trials:
                more = trial._replace(turns=_TURNS_FACTOR * trial.turns)
                outcomes = self.run_one(self._built, number, more, limits)
                self.work += self.crash_work if outcomes[-1].failure else self.run_work
                if outcomes is not ENDLESS and (outcomes[-1].failure or "").endswith("_limit"):
                    self.work, outcomes = self.work + self.most_work // 3, ENDLESS
                rows[-1].append(outcomes)
                if outcomes is ENDLESS:
                    break
        return rows

    def close(self) -> None:
        self._built = None
        self._lifetime.close()

    def _switched(self, text: str, changes: dict[int, Change]) -> tuple[str, dict[str, int]]:
        """The text with its switches, and the mark that begins the line of each change."""
        data, switches = text.encode(), dict[Switch, dict[int, str]]()
        for number, change in changes.items():
            assert change.switch
            switches.setdefault(change.switch, {})[number] = change.within(data, *change.switch[:2])
        patches = [
            (switch.start, 1, switch.end, self._switch(switch, data, others))
            for switch, others in switches.items()
        ]
        pieces, at = list[str](), 0
        for start, _order, end, new in sorted([*patches, *self._counts(self.parse(text))]):
            pieces += (data[at:start].decode(), new)
            at = end
        marks = {f"/*{number}*/": number for number in changes}
        return "".join([*pieces, data[at:].decode()]), marks

    def _switch(self, switch: Switch, data: bytes, others: dict[int, str]) -> str:
        original, first = data[switch.start : switch.end].decode(), next(iter(others))
        cases = [(f"\n/*{n}*/ ", f"{self.number} == {n}", text) for n, text in others.items()]
        last = f"\n/*{first}*/ "
        if switch.form in ("statement", "gap"):
            chain = "".join(f"{mark}if ({test}) {{ {text} }} else" for mark, test, text in cases)
            return f"{{{chain}{last}{{ {original} }}\n}}"
        form = "!!({})" if switch.form == "condition" else "({})"
        chain = "".join(f"{mark}{test} ? {form.format(text)} :" for mark, test, text in cases)
        around = self.effect if switch.form == "effect" else "({})"
        return around.format(f"{chain}{last}{form.format(original)}\n")

    def _counts(self, root: Node) -> Iterator[tuple[int, int, int, str]]:
        """Patches by which each loop and function counts its turns."""
        for node in typed_changes.descendants(root):
            body = node.child_by_field_name("body")
            if not body or _is_in_constant(node):
                continue
            if node.type in typed_changes.LOOPS:
                yield body.start_byte, 0, body.start_byte, f"{{ {self.turn} "
                yield body.end_byte, -1, body.end_byte, " }"
            elif node.type in typed_changes.FUNCTIONS and body.type in (
                "block",
                "compound_statement",
            ):
                yield body.start_byte + 1, -2, body.start_byte + 1, self.turn


def with_source(code: Code, changed: Source, before: str = "", after_main: str = "") -> Code:
    """`code` with `changed` in place of the file of its name."""
    changed = replace(changed, text=before + changed.text)
    main, *helpers = (changed if s.name == changed.name else s for s in (code.main, *code.helpers))
    return Code(code.language, replace(main, text=f"{main.text}\n{after_main}"), tuple(helpers))


def _is_in_constant(node: Node | None) -> bool:
    while node and node.type not in typed_changes.FUNCTIONS:
        node = node.parent
    return bool(node and typed_changes.is_constant_function(node))
