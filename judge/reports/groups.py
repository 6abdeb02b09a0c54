"""A group of wrong programs that behave alike, as staff are shown it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from judge.i18n import _, pick
from judge.languages.model import Source
from judge.notes import Note
from judge.reports import wording
from judge.reports.explanation import explain
from judge.results import CaseResult, Observation, Result
from judge.text import one_line
from judge.values import clip

MOST_COMPARED = 24
"""Of a large group, so many programs are read to find a typical one."""


class Example(Struct, frozen=True):
    """One member's work, which stands for the group."""

    student: str
    result: Result
    source: Source | None

    @property
    def failure(self) -> Observation | None:
        """The group's input. Staff may see a hidden one."""
        result = self.result
        function = result.behaviour.function if result.behaviour else None
        own = (each for each in result.counterexamples if each.function == function)
        failed = (case for case in result.cases if case.problem)
        return next(own, None) or result.main_failure or next(failed, None)

    @property
    def public(self) -> bool:
        """Whether students may see the group's input."""
        return not (isinstance(self.failure, CaseResult) and self.failure.hidden)

    @property
    def brief(self) -> str:
        """Its input and answer on one short line, which tells groups of one title apart."""
        facts = explain(self.result, self.failure).facts if self.failure else []
        texts = [", ".join(filter(None, text.split("\n"))) for _label, text in facts]
        return clip(one_line(" → ".join(texts[:1] + texts[2:3])), 80)

    @property
    def patterns(self) -> list[Note]:
        """But for one that names a line, which is another in each program."""
        own = self.result.patterns_of(self.failure.function) if self.failure else []
        return [note for note in own if "line" not in note.params]

    def title(self, dress: wording.Dress = str) -> str:
        """The instructor's name for the mistake, or else what was seen of it."""
        diagnosis, failure = self.result.diagnosis, self.failure
        if diagnosis and diagnosis.label:
            label = dress(one_line(pick(diagnosis.label)))
            return dress(_("Programs that {mistake}")).format(mistake=label)
        verdict = dress(wording.verdict_name(failure.verdict if failure else "wrong_answer"))
        if failure and failure.problem and (error := failure.problem.params.get("type")):
            verdict += dress(": " + one_line(error))
        return dress(" ").join(wording.sentence(each, dress) for each in self.patterns) or verdict


def typical(members: Sequence[Example]) -> Example:
    """The one whose code has the most in common with that of the others."""
    pieces = [_pieces(each.source) for each in members]

    def likeness(at: int) -> float:
        return sum(len(pieces[at] & other) / (len(pieces[at] | other) or 1) for other in pieces)

    return members[max(range(len(members)), key=likeness)]


def _pieces(source: Source | None) -> set[tuple[str, str]]:
    tokens = re.findall(r"\w+|\S", source.text[:20_000]) if source else []
    return {*pairwise(tokens)}
