"""A result outlives the bank that it was graded on, and must still be shown."""

from pathlib import Path

from msgspec.structs import replace

from judge.bank.model import Comparison, Entry, Function, Lab
from judge.results import Observation, Result
from judge.sandbox.model import Limits
from judge.values import Type

_UNKNOWN = Type("str")


def has_cases_of(lab: Lab, result: Result) -> bool:
    names = [case.name for case in result.cases]
    return result.max_score == lab.max_score and names in ([], [*lab.case_titles()])


def fitted(lab: Lab, result: Result) -> Lab:
    """`lab` itself, or if it has changed, a copy with the cases and functions of the result."""
    lacking = {
        seen.function: _function(seen)
        for seen in (result.counterexample, *result.cases)
        if seen and seen.args is not None and not _knows(lab, seen)
    }
    if lacking:
        whole_program = lab.whole_program and all(len(f.params) == 1 for f in lacking.values())
        lab = replace(
            lab, functions=lab.functions | lacking, kind="program" if whole_program else "functions"
        )
    if has_cases_of(lab, result):
        return lab
    titles = lab.case_titles()
    entries = tuple(
        Entry((titles.get(case.name, {"en": case.name}),), "", case.max_points, case.hidden)
        for case in result.cases
    )
    return replace(lab, entries=entries or (Entry(({"en": ""},), "", result.max_score, True),))


def stand_in(name: str, folder: Path) -> Lab:
    """For a lab whose bank cannot be read just now, to be `fitted` to its results."""
    return Lab(
        name, folder, {"en": name}, name, {}, "functions", False, Limits(), Comparison(), 0, ()
    )


def _knows(lab: Lab, seen: Observation) -> bool:
    function = lab.functions.get(seen.function)
    return function is not None and len(function.params) == len(seen.args or ())


def _function(seen: Observation) -> Function:
    params = tuple((f"#{number}", _UNKNOWN) for number, _arg in enumerate(seen.args or (), 1))
    return Function(seen.function, params, _UNKNOWN)
