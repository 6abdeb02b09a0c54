"""What one statement gave, and whether that is what the bank or the reference says."""

import doctest
import re

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Comparison, Lab
from judge.kinds.base import printed_text
from judge.kinds.doctests.compare import looks_plain, same_text, same_value
from judge.kinds.doctests.session import IGNORE_OUTPUT, Example, traceback
from judge.languages.model import Outcome
from judge.notes import Note

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+\b(?!\.)")


class Output(Struct, frozen=True, omit_defaults=True):
    printed: str = ""
    shown: str | None = None
    """Its value as Python shows it, if it has one."""
    exact: str = ""
    """The value whole and unrounded, where `shown` is not."""
    objects: tuple[str, ...] = ()
    """The classes in the value that are not plain data."""
    equals_everything: str | None = None
    """The class of an object that claimed so."""
    raised: tuple[str, ...] = ()
    """The class of its exception, and then the base classes."""
    message: str = ""

    @property
    def text(self) -> str:
        """As in a session."""
        if self.raised:
            return traceback(": ".join(filter(None, (self.raised[0], self.message))))
        return self.printed + ("" if self.shown is None else f"{self.shown}\n")


def output_of(outcome: Outcome, lab: Lab) -> Output:
    if outcome.problem:
        return Output(raised=outcome.raised, message=outcome.problem.params.get("message", ""))
    try:
        given = msgspec.convert(outcome.value, Output)
    except msgspec.ValidationError:  # The student's code has tampered with the harness.
        given = Output(shown="?")
    return Output(
        _lines(printed_text(outcome), lab),
        None if given.shown is None else _lines(given.shown, lab),
        _lines(given.exact, lab),
        given.objects,
        given.equals_everything,
    )


def wanted_text(example: Example, lab: Lab) -> str:
    if example.flags & doctest.DONT_ACCEPT_BLANKLINE:
        return _lines(example.want, lab)
    return _lines(re.sub(r"(?m)^<BLANKLINE>[ \t]*$", "", example.want), lab)


def _lines(text: str, lab: Lab) -> str:
    """The text without what a bank cannot know or show: modules, addresses, spaces at an end."""
    text = re.sub(rf"(<|<class ')(?:submission|__main__|{re.escape(lab.file)})\.", r"\1", text)
    return "\n".join(line.rstrip(" \t") for line in _ADDRESS.sub(" at 0x...", text).split("\n"))


def difference(
    lab: Lab, session: str, example: Example, right: Output | None, actual: Output
) -> Note | None:
    """What is wrong with `actual`, if anything. `right` is the reference's, if the lab has one."""
    if actual.equals_everything is not None:
        return Note("equals_everything", {"class": actual.equals_everything})
    if example.exception or (right and right.raised):
        return _of_exception(example, right, actual)
    if example.flags & IGNORE_OUTPUT:
        return None
    if _is_forged(session, right, actual):
        return Note("only_looks_right", {"class": actual.objects[0]})
    if right and (right.shown is None) != (actual.shown is None):
        if actual.shown is not None:
            return Note("should_print" if right.printed and not actual.printed else "unasked_value")
        return Note("should_return" if actual.printed != right.printed else "no_value")
    if right and not example.want:
        same = same_text(right.printed, actual.printed, lab.comparison)
        same = same and _is_value(right.exact or right.shown or "", actual, lab.comparison, False)
    else:
        same = _is_as_written(lab, example, actual)
    if same:
        return None
    if actual.printed and not difference(lab, session, example, right, replace(actual, printed="")):
        return Note("unasked_print")
    return Note("statement_differs" if actual.text else "no_output")


def _is_forged(session: str, right: Output | None, actual: Output) -> bool:
    """Whether an object only shows as plain data. A class that the session asks for may do so."""
    if not actual.objects or not looks_plain(actual.shown or ""):
        return False
    if right:
        return not right.objects
    named = set(re.findall(r"\b[A-Z]\w*", session)) - {"True", "False", "None"}
    return not named.issuperset(actual.objects)


def _is_value(expected: str, actual: Output, how: Comparison, written: bool) -> bool:
    # A class's `__repr__` may be what the lab is about, so its spelling counts.
    same = same_text if written and actual.objects else same_value
    forms = (actual.exact, actual.shown) if written else (actual.exact or actual.shown or "",)
    return any(same(expected, form, how) for form in forms if form is not None)


def _is_as_written(lab: Lab, example: Example, actual: Output) -> bool:
    want, how = wanted_text(example, lab), lab.comparison
    # As in `doctest`, the last printed line need not be ended.
    got = actual.text.removesuffix("\n") + "\n" if actual.text else ""
    if doctest.OutputChecker().check_output(want, got, example.flags):
        return True
    if actual.shown is None:
        return same_text(want, got, how)
    *lines, value = want.split("\n", actual.printed.count("\n"))
    printed = "".join(f"{line}\n" for line in lines)
    value = value.removesuffix("\n")
    return (
        bool(value)
        and same_text(printed, actual.printed, how)
        and _is_value(value, actual, how, True)
    )


def _of_exception(example: Example, right: Output | None, actual: Output) -> Note | None:
    """A message counts only where it is written, as nobody could guess the reference's."""
    name, _colon, message = (example.exception or (right.raised[0] if right else "")).partition(":")
    name, message = name.strip().rpartition(".")[2], message.strip()
    if not actual.raised:
        return Note("should_raise", {"wanted": name})
    if name not in actual.raised:
        return Note("raised_another", {"wanted": name, "found": actual.raised[0]})
    if not message or example.flags & doctest.IGNORE_EXCEPTION_DETAIL:
        return None
    same = doctest.OutputChecker().check_output(message, actual.message.strip(), example.flags)
    return None if same else Note("message_differs", {"wanted": name})
