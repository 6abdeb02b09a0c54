"""Results in Gradescope's format. All of it is for the student's eyes, sooner or later."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from judge.audience import for_student
from judge.bank.model import Lab, case_name
from judge.i18n import _, pick
from judge.notes import Note
from judge.reports import terminal
from judge.reports.explanation import case_verdict, group_title
from judge.reports.wording import sandbox_line, sentence
from judge.results import CaseResult, GroupResult, Result, Ungraded, add_points
from judge.text import one_line

_MOST_UNGRADED = 20


class Test(Struct, frozen=True):
    name: str
    score: float
    max_score: float
    status: Literal["passed", "failed"]
    output: str
    visibility: Literal["visible", "after_published"]
    # As plain text, a student's `<b>` stays what it is.
    name_format: str = "text"
    output_format: str = "text"


class Report(Struct, frozen=True):
    output: str
    tests: list[Test]
    score: float | UnsetType = UNSET
    output_format: str = "text"
    stdout_visibility: str = "hidden"


def failure(cause: Note | None = None) -> Report:
    """The report without a score, with one empty test as the format requires a score or tests."""
    reason = sentence(cause) if cause else _("No score: the judge failed, which is not your fault.")
    advice = _(
        "Any total shown here is not your score. Tell your instructor, who can grade it again."
    )
    return Report(f"{reason} {advice}", tests=[Test(reason, 0, 0, "failed", advice, "visible")])


def report(
    graded: Sequence[tuple[Lab, Result]], ungraded: Sequence[Ungraded], sandbox: str | None
) -> Report:
    paragraphs = []
    tests: list[Test] = []
    if not sandbox:
        paragraphs.append(_("Graded without the sandbox."))
    elif sandbox == "wasm":
        paragraphs.append(sandbox_line([sandbox]))
    for lab, whole in graded:
        result = for_student(whole)
        paragraphs.append("\n".join(_advice(lab, result)))
        tests += _tests(lab, result, f"{lab.id}: " if len(graded) > 1 else "")
    if ungraded:
        lines = [f"  {one_line(each.file)}: {sentence(each.reason)}" for each in ungraded]
        lines[_MOST_UNGRADED:] = ["  …"] if lines[_MOST_UNGRADED:] else []
        paragraphs.append("\n".join([_("Files that were not graded:"), *lines]))
    return Report("\n\n".join(paragraphs), tests, add_points(test.score for test in tests))


def _advice(lab: Lab, result: Result) -> Iterator[str]:
    yield one_line(f"{pick(lab.title)} ({lab.id}): {result.file or _missing(lab)}")
    yield from terminal.advice(result, terminal.Colours())


def _tests(lab: Lab, result: Result, prefix: str) -> Iterator[Test]:
    """A test for each case of the bank, so that a lab that is missing loses its points too.

    A group is one more test, which holds the points of its cases.
    """
    cases = {case.name: case for case in result.cases}
    groups = dict(lab.groups)
    for entry in lab.entries:
        if groups.pop(entry.group, None):
            yield _group_test(lab, entry.group, cases, prefix)
        within = f"{pick(lab.groups[entry.group].title)}: " if entry.group else ""
        for title in entry.names:
            case = cases.get(case_name(title))
            passed = case is not None and case.verdict == "accepted"
            lines = [case_verdict(case) if case else _missing(lab)]
            if case and not passed:
                lines += terminal.case_lines(result, case)
            yield Test(
                name=prefix + one_line(within + pick(title)),
                score=case.points if case and not within else 0,
                max_score=0 if within else entry.points,
                status="passed" if passed else "failed",
                output="\n".join(lines),
                visibility="after_published" if entry.hidden else "visible",
            )


def _group_test(lab: Lab, name: str, cases: dict[str, CaseResult], prefix: str) -> Test:
    entries = [entry for entry in lab.entries if entry.group == name]
    own = [case for case in cases.values() if case.group == name]
    score = add_points(case.points for case in own)
    most = add_points(entry.points * len(entry.names) for entry in entries)
    group = GroupResult(name, lab.groups[name].title, lab.groups[name].score, score, most)
    passed = sum(case.verdict == "accepted" for case in own)
    count = sum(len(entry.names) for entry in entries)
    return Test(
        name=prefix + group_title(group),
        score=score,
        max_score=most,
        status="passed" if passed == count else "failed",
        output=_("Cases passed: {passed} of {count}").format(passed=passed, count=count),
        visibility="after_published" if any(entry.hidden for entry in entries) else "visible",
    )


def _missing(lab: Lab) -> str:
    name = ", ".join(lab.hand_in) or lab.file
    return _("No file for this lab was found. Name yours `{name}`.").format(name=name)
