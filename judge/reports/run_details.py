"""Show what a run had beside its input and answer: a command line, files and a conversation."""

import shlex

from judge.i18n import _
from judge.results import Observation, RunDetails
from judge.text import visible
from judge.values import clip

Facts = list[tuple[str, str]]
_MOST_CHARACTERS, _MOST_FILES = 2000, 5


def with_details(seen: Observation, facts: Facts, runs_main: bool) -> Facts:
    """`facts` are the input and then the answers."""
    if not (run := seen.run):
        return facts
    given, *answers = facts
    before = [(_("Arguments"), shlex.join(run.argv))] if run.argv else []
    before += _files(_("The file {name}"), run.given)
    before += [(_("Random numbers"), " ".join(map(str, run.draws)))] if run.draws else []
    after = [(_("Expected exit status"), str(run.expected_status))] if run.expected_status else []
    # The file that is wrong comes first, as only a few are shown.
    wrong = seen.problem.params.get("name") if seen.problem else None
    names = sorted(run.expected_written | run.written, key=lambda name: name != wrong)
    for name in names[:_MOST_FILES]:
        for label, files in (
            (_("Expected {name}"), run.expected_written),
            (_("Your {name}"), run.written),
        ):
            after += _files(label, {name: files[name]} if name in files else {})
    after += conversation(run)
    if run.interactive:
        given, answers = (_("Given to the other side"), given[1]), []
    elif run.runs:
        label = _("Your answers in {count} runs").format(count=len(run.runs))
        answers = _shown([(label, ", ".join(run.runs))])
    elif runs_main and not (seen.expected or seen.actual):
        answers = answers[2:]
    return [
        *_shown(before),
        *([given] if given[1] or not (before or run.runs) else []),
        *answers,
        *_shown(after),
    ]


def _files(label: str, files: dict[str, str]) -> Facts:
    return [(label.format(name=name), text) for name, text in files.items()][:_MOST_FILES]


def conversation(run: RunDetails | None) -> Facts:
    """It is left out where all input came before any output, as it would then say nothing new."""
    turns = run.conversation if run else []
    if not any(printed for printed, typed in turns if typed or (run and run.interactive)):
        return []
    text = "".join(
        printed + "".join(f"«{line}»\n" for line in typed.splitlines()) for printed, typed in turns
    )
    return [(_("The run, with input in « »"), text)]


def _shown(facts: Facts) -> Facts:
    return [(visible(label), visible(clip(text, _MOST_CHARACTERS))) for label, text in facts]
