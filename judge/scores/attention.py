"""What the instructor should look at, the gravest first."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from judge.i18n import N_, _
from judge.reports.adjustments import account
from judge.reports.wording import Dress, error_line, sentence
from judge.results import Ungraded
from judge.scores.sheet import ResultBrief, Row
from judge.text import one_line

TOPICS = {
    "judge": N_("The judge failed, so these have no score"),
    "extra": N_("A lab's feedback hook failed"),
    "unmatched": N_("Not matched with the roster"),
    "policy": N_("Lines of the policy to check"),
    "outdated": N_("Results that are out of date"),
    "unmarked": N_("Waiting for marks by hand"),
    "untimed": N_("No record of when it was handed in"),
    "unrunnable": N_("Code that could not be run"),
    "trespass": N_("Code that the sandbox stopped"),
    "chance": N_("Points that may have come by chance"),
    "files": N_("Files that were not graded"),
    "missing": N_("Not handed in"),
    "attempts": N_("Students who handed in more than once"),
    "group": N_("Group work"),
    "adjusted": N_("Late or overridden"),
}


class Concern(Struct, frozen=True):
    """One thing to look at, with its lab or an empty one."""

    topic: str
    lab: str
    text: str


class Topic(Struct, frozen=True):
    """The class's concerns of one kind."""

    key: str
    title: str
    count: int
    items: dict[Concern, list[Row]]
    """The students who share each concern."""


def concerns_of(row: Row, dress: Dress = str) -> Iterator[Concern]:
    for lab, note in row.notes:
        yield Concern(note.type.topic or "unmatched", lab, sentence(note, dress))
    for lab, score in row.scores.items():
        if score.group:
            words = dress(_("The work of the group {group}."))
            yield Concern("group", lab, words.format(group=one_line(score.group)))
        if score.awaits_marks:
            yield Concern("unmarked", lab, _("Marks by hand are still to come."))
        if score.adjusted.why:
            yield Concern("adjusted", lab, account(score.adjusted, dress))
        yield from (Concern(topic, lab, text) for topic, text in _of_result(score.result, dress))
    yield from (_of_file(each, dress) for each in row.ungraded)


def topics(rows: Sequence[Row], ungraded: Sequence[Ungraded], dress: Dress = str) -> list[Topic]:
    grouped: dict[str, dict[Concern, list[Row]]] = {key: {} for key in TOPICS}
    for stray in (each for each in ungraded if not each.student):
        grouped["files"][_of_file(stray, dress)] = []
    for row in rows:
        for concern in dict.fromkeys(concerns_of(row, dress)):
            grouped[concern.topic].setdefault(concern, []).append(row)
    return [
        Topic(key, _(TOPICS[key]), sum(len(each) or 1 for each in items.values()), items)
        for key, items in grouped.items()
        if items
    ]


def _of_result(result: ResultBrief, dress: Dress) -> Iterator[tuple[str, str]]:
    if result.status == "missing":
        yield "missing", _("not handed in")
    for topic, problem in (("unrunnable", result.unrunnable), ("trespass", result.trespass)):
        if problem:
            yield topic, one_line(error_line(problem)) or sentence(problem, dress)
    for note in result.notes:
        if note.type.topic in ("judge", "extra", "chance"):
            yield note.type.topic, sentence(note, dress)


def _of_file(ungraded: Ungraded, dress: Dress) -> Concern:
    if ungraded.student and ungraded.reason.type.topic == "attempts":
        return Concern("attempts", "", _("Files of another attempt were passed over."))
    text = dress(_("{file} was not graded. {reason}"))
    reason = sentence(ungraded.reason, dress)
    return Concern("files", "", text.format(file=one_line(ungraded.file), reason=reason))
