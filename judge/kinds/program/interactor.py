"""Have the course's interactor or validator judge a program, from a sandbox of its own.

Either is started as in Kattis's problem format: its arguments are the file of the case's input,
the file of its answer, and a folder for messages.
"""

from functools import partial

from msgspec.structs import replace

from judge.bank.model import Lab
from judge.errors import JudgeFault
from judge.kinds.base import Judgement, Question, printed_text
from judge.kinds.program.bank import Validator
from judge.kinds.program.kind import KIND, main_step
from judge.kinds.program.prompts import less_pause, less_prompt
from judge.languages.conversation import Conversation
from judge.languages.model import Outcome, RunMain
from judge.languages.program import Program
from judge.notes import Note
from judge.sandbox.model import Limits
from judge.values import clip

ACCEPTS, REJECTS = 42, (1, 43)
"""Exit statuses. So is 0 for an interactor that accepts, as it is no failure."""
_INPUT, _ANSWER, _MESSAGE = "input.txt", "answer.txt", "teammessage.txt"
_SCORE, _SHARE = "score.txt", "score_multiplier.txt"
_MISREAD = ("ValueError", "NumberFormatException", "InputMismatchException")
"""What reading a number raises where the student printed something else."""
_TIMES_THE_LIMIT = 5


def interact(
    lab: Lab, interactor: Program, program: Program, question: Question, limits: Limits, nonce: int
) -> Judgement:
    given, drop_prompts = question.input, lab.comparison.prompts == "ignore"
    assert isinstance(lab.interactor, Validator)
    talk = _Interaction(interactor, lab.interactor, given.args[0], question.expected, drop_prompts)
    if not lab.interactor.talks:
        (outcome,) = KIND.run(lab, program, given, limits, nonce)
        return talk.validate(question, outcome, nonce)
    judged = talk.judge(program, main_step(given), question, limits, nonce)
    return replace(judged, interactive=True)


class _Interaction:
    """One input's talk between a program and the interactor. They run in turn, never at once."""

    def __init__(
        self, interactor: Program, settings: Validator, given: str, answer: str, drop_prompts: bool
    ) -> None:
        self._settings = settings
        self._interactor, self._drop_prompts = interactor, drop_prompts
        self._files = {_INPUT: given, _ANSWER: answer}
        self._outcome = Outcome()
        self._heard = bytearray()
        self._stuck = False
        """Each waited for the other."""
        self._paused = False
        """The program waited for Enter after the talk was over."""
        self._ended_first = False
        """The interactor had its verdict while the program still ran."""

    def judge(
        self, program: Program, step: RunMain, question: Question, limits: Limits, nonce: int
    ) -> Judgement:
        """The verdict of whichever side ended first. Raises JudgeFault if the interactor fails."""
        (outcome,) = program.run([replace(step, talk=partial(self._talk, nonce))], limits, nonce)
        failed_first = outcome.failure and not (self._ended_first or self._stuck)
        if not failed_first and (problem := self._problem()):
            return Judgement(
                question, outcome, "wrong_answer", self._heard.decode(errors="replace"), problem
            )
        if outcome.failure:
            return Judgement(question, outcome, outcome.failure, problem=outcome.problem)
        if self._paused:
            program.allow(Note("pause_allowed"))
        return Judgement(question, outcome, "accepted", self._heard.decode(errors="replace"))

    def validate(self, question: Question, outcome: Outcome, nonce: int) -> Judgement:
        """The verdict on a run that is over."""
        if outcome.failure:
            return Judgement(question, outcome, outcome.failure, problem=outcome.problem)
        self._run(RunMain(printed := printed_text(outcome)), nonce)
        problem = self._problem()
        return Judgement(
            question, outcome, "wrong_answer" if problem else "accepted", printed, problem
        )

    def _talk(self, nonce: int, student: Conversation) -> None:
        self._stuck = self._ended_first = self._paused = False
        self._heard.clear()
        self._run(RunMain("", talk=partial(self._relay, student)), nonce)

    def _run(self, step: RunMain, nonce: int) -> None:
        limits = self._interactor.task.limits
        limits = replace(limits, cpu_seconds=_TIMES_THE_LIMIT * limits.cpu_seconds)
        step = replace(step, argv=(_INPUT, _ANSWER, "./", *self._settings.flags))
        with self._interactor.with_files(self._files, [_MESSAGE, _SCORE, _SHARE]):
            (self._outcome,) = self._interactor.run([step], limits, nonce)

    def _problem(self) -> Note | None:
        outcome, file = self._outcome, self._interactor.code.main.name
        if self._stuck:
            return Note("interaction_stuck")
        failure = outcome.problem
        if not failure or outcome.status == ACCEPTS:
            credit = self._credit()
            return None if credit >= 1 else Note("partly_right", {"credit": credit})
        if outcome.status in REJECTS:
            said = outcome.written.get(_MESSAGE) or outcome.stderr.decode(errors="replace")
            message = clip(said.strip(), 500)
            if not self._settings.talks:
                return Note("validator_says", {"text": message}) if message else Note("not_valid")
            return Note("interactor_says", {"text": message}) if message else Note("rejected")
        if failure.code == "error_input":
            return Note("interaction_cut_short")
        if failure.params.get("type") in _MISREAD:
            return Note("not_understood")
        raise JudgeFault("reference_failed", {"file": file, "args": "-"} | failure.as_cause())

    def _credit(self) -> float:
        written, full = self._outcome.written, self._settings.full_score
        try:
            if _SCORE in written and full:
                return max(0, float(written[_SCORE]) / full)
            return max(0, float(written.get(_SHARE, 1)))
        except ValueError as error:
            raise JudgeFault("system", {"detail": f"{self._settings.name}: {error}"}) from None

    def _relay(self, student: Conversation, interactor: Conversation) -> None:
        has_prompts = bool(student.printed.rpartition(b"\n")[2].strip()) and not student.ended
        unsent, said = interactor.printed, self._said(student, has_prompts)
        while True:
            if said and not interactor.ended:
                self._heard += said
                interactor.type(said)
                unsent += interactor.printed
            if student.ended:
                return
            if (
                not unsent
                and interactor.ended
                and not less_pause(said.decode(errors="replace")).strip()
            ):
                self._paused = True
                student.type(b"\n")
            if not unsent:
                self._ended_first, self._stuck = interactor.ended, not interactor.ended
                return
            line, mark, unsent = unsent.partition(b"\n")
            self._ended_first = interactor.ended
            student.type(line + mark)
            said = self._said(student, has_prompts)

    def _said(self, student: Conversation, has_prompts: bool) -> bytes:
        if student.ended or not self._drop_prompts:
            return student.printed
        return less_prompt(student.printed.decode(errors="replace"), has_prompts).encode()
