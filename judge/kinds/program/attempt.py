"""Run a whole program on an input, and allow for what works at a terminal.

Most programs pass with their input in a file, which is quickest. One that fails there is run
again as a conversation, if that could change its verdict.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from judge.bank.model import Lab
from judge.kinds.base import Judgement, printed_text
from judge.kinds.program import prompts
from judge.kinds.program.typist import type_lines
from judge.languages.conversation import Turn
from judge.languages.model import Outcome, RunMain
from judge.languages.program import Program
from judge.notes import Note
from judge.sandbox.model import Limits
from judge.values import MAIN

_OUT_OF_INPUT = ("error_input", "error_null")
"""A reader at the end of its input raises, or gives null."""
_WORD = re.compile(r"[^\s\d.+-]+")
_COMPARED_CHARACTERS = 2000


class Attempt:
    """One program on one input. `judge` gives the verdict on an outcome."""

    def __init__(
        self,
        lab: Lab,
        program: Program,
        step: RunMain,
        limits: Limits,
        nonce: int,
        judge: Callable[[Sequence[Outcome]], Judgement],
    ) -> None:
        self._program, self._step = program, step
        self._run: Callable[[RunMain], Outcome] = lambda step: program.run([step], limits, nonce)[
            -1
        ]
        self._judge: Callable[[Outcome], Judgement] = lambda outcome: judge([outcome])
        self._ignores = lab.comparison.prompts == "ignore"
        self._has_checker = bool(lab.functions[MAIN].checker)

    def judgement(self) -> Judgement:
        # A checker may not be able to read prompts, and one prompt foretells the next.
        typed = None
        if self._ignores and (self._has_checker or self._program.has_prompts):
            typed = self._typed()
            if typed.passed or self._has_checker:
                return self._with_enter(typed)
        plain = self._best(self._run(self._step))
        if plain.passed:
            return plain
        if not typed and (_ran_out(plain) or _may_have_prompts(plain)):
            typed = self._typed(every_line=_ran_out(plain))
        # Handing over lines takes time, which is not the program's fault.
        if not typed or typed.verdict == "time_limit":
            return plain
        return self._with_enter(typed)

    def _with_enter(self, typed: Judgement) -> Judgement:
        """A program that wanted more input may be waiting for Enter, to keep its window open."""
        if not _ran_out(typed):
            return typed
        entered = self._typed(every_line=True, enter=True)
        reads_on = any(turn.typed == b"" for turn in entered.outcome.turns)
        return (
            entered if entered.verdict in ("accepted", "wrong_answer") and not reads_on else typed
        )

    def _typed(self, every_line: bool = False, enter: bool = False) -> Judgement:
        talk = partial(type_lines, self._step.stdin, every_line, enter)
        outcome = self._run(replace(self._step, talk=talk))
        turns = outcome.turns
        if not turns or (outcome.failure and not outcome.status):
            return self._judge(outcome)
        if paused := enter and _ends_in_pause(turns, self._step.stdin):
            turns = _less_last_pause(turns)
            outcome = replace(outcome, printed=b"".join(turn.printed for turn in turns))
        judged = self._best(outcome, turns)
        if judged.passed and every_line:
            self._note("pause_allowed" if paused else "line_by_line")
        if self._ignores:
            self._program.has_prompts = prompts.has_prompts(turns)
        elif judged.verdict == "wrong_answer" and self._only_prompts_differ(judged, turns):
            return replace(judged, problem=Note("prompt_differs"))
        return judged

    def _only_prompts_differ(self, wrong: Judgement, turns: tuple[Turn, ...]) -> bool:
        def passes(text: str) -> bool:
            return self._judge(replace(wrong.outcome, printed=text.encode())).passed

        if self._has_checker:
            return False
        expected = wrong.question.expected
        return any(map(passes, prompts.readings(turns))) or (
            passes(expected) and prompts.only_prompts_differ(turns, expected)
        )

    def _best(self, outcome: Outcome, turns: tuple[Turn, ...] = ()) -> Judgement:
        """The first reading of the output that passes, or else the first."""
        first = None
        for text, allowance in self._readings(outcome, turns):
            judged = self._judge(replace(outcome, printed=text))
            if judged.passed and allowance:
                self._note(allowance)
            if judged.verdict != "wrong_answer":
                return judged
            first = first or judged
        assert first is not None
        return first

    def _readings(self, outcome: Outcome, turns: tuple[Turn, ...]) -> Iterator[tuple[bytes, str]]:
        ignored = self._ignores and turns
        if not ignored:
            yield outcome.printed, ""
        texts = [*prompts.readings(turns)] if ignored else [printed_text(outcome)]
        for text in dict.fromkeys(texts):
            if ignored:
                yield text.encode(), ""
            if (plain := prompts.less_screen_codes(text)) != text:
                yield plain.encode(), "screen_codes"
            if (shorter := prompts.less_pause(plain)) != plain:
                yield shorter.encode(), "pause_allowed"

    def _note(self, code: str) -> None:
        self._program.allow(Note(code))


def _ran_out(judged: Judgement) -> bool:
    problem = judged.problem
    if judged.verdict != "runtime_error" or not problem:
        return False
    return problem.code in _OUT_OF_INPUT or "null" in problem.params.get("message", "")


def _may_have_prompts(judged: Judgement) -> bool:
    """Whether a wrong output has words that the right one lacks, or has them more often."""
    if judged.verdict not in ("wrong_answer", "runtime_error"):
        return False
    found, wanted = printed_text(judged.outcome), judged.question.expected
    if len(found) > len(wanted) + 1:
        return bool(_WORD.search(found[:_COMPARED_CHARACTERS]))
    words = [{*_WORD.findall(text[:_COMPARED_CHARACTERS])} for text in (found, wanted)]
    return bool(words[0] - words[1])


def _ends_in_pause(turns: tuple[Turn, ...], stdin: str) -> bool:
    """Whether the program took one line more than the input has, and then ended."""
    typed = b"".join(turn.typed or b"" for turn in turns).decode()
    return len(typed.splitlines()) > len(stdin.splitlines()) and turns[-2].typed == b"\n"


def _less_last_pause(turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
    """The turns, less the words with which the program asked for the Enter that it was given."""
    said = prompts.printed_in(turns[-2])
    # After whole lines any words are a prompt. Alone, they may be an answer without a line end.
    kept = prompts.less_prompt(said, prompts="\n" in said and not said.endswith("\n"))
    return (*turns[:-2], Turn(kept.encode() + turns[-1].printed))
