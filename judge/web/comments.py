"""Comments on lines of code: show them in place, carry them to other code, and offer them again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from django import forms
from django.db.models import QuerySet
from markupsafe import Markup

from judge.reports.listing import listed_lines
from judge.web import limits
from judge.web.models import Mark, Member, Opening, Submission
from judge.web.viewing import sources_of, ungraded_result

_MOST_OFFERED = 200
_MOST_COMPARED = 2000
"""Lines of a file. Comparing them can take quadratic time."""


class Comment(NamedTuple):
    file: str
    line: int
    """From 1. With 0, it is on the file as a whole."""
    text: str


class CommentedLine(NamedTuple):
    number: int
    html: Markup
    comments: list[str]


class Writing(forms.CharField):
    """Some sentences, whose lines end as they did in the browser."""

    def __init__(self, label: str, required: bool = False) -> None:
        widget = forms.Textarea({"rows": 2})
        super().__init__(label=label, required=required, max_length=limits.COMMENT, widget=widget)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


def comments_of(mark: Mark | None) -> list[Comment]:
    return [Comment(*each) for each in mark.comments] if mark else []


def commented(sent: Submission, comments: Sequence[Comment]) -> dict[str, list[CommentedLine]]:
    """By file, its lines with their comments. Line 0 has those that are on none of them."""
    plain = ungraded_result(sent)  # Where a hidden case failed is not for a student's eyes.
    files = {
        source.name: [
            CommentedLine(number, html, [])
            for number, html in enumerate([Markup(), *listed_lines(source, plain, coloured=True)])
        ]
        for source in sources_of(sent)
    } or {sent.file_name: [CommentedLine(0, Markup(), [])]}
    for file, line, text in comments:
        lines = files.get(file) or next(iter(files.values()))
        lines[line if file in files and line < len(lines) else 0].comments.append(text)
    return files


def carried(comments: Sequence[Comment], old: Submission, new: Submission) -> Iterator[Comment]:
    """Each comment on the same line of other code, or on line 0 where that has no such line."""
    theirs = {source.name: source.text for source in sources_of(new)}
    places: dict[tuple[str, int], tuple[str, int]] = {}
    for index, source in enumerate(sources_of(old) if comments and theirs else ()):
        name = source.name if source.name in theirs or index else next(iter(theirs))
        before, after = _lines(source.text), _lines(theirs.get(name, ""))
        for at, to, size in SequenceMatcher(None, before, after).get_matching_blocks():
            places |= {(source.name, at + n): (name, to + n) for n in range(1, size + 1)}
    for file, line, text in comments:
        yield Comment(*places.get((file, line), (file, 0)), text)


def offered(opening: Opening, people: QuerySet[Member]) -> list[str]:
    """The comments made on these people's work in this lab, the commonest first."""
    marks = Mark.objects.filter(opening__lab=opening.lab, member__in=people)
    made = marks.order_by("-marked_at").values_list("comments", flat=True)
    counts = Counter(text for comments in made for _file, _line, text in comments)
    return [text for text, _count in counts.most_common(_MOST_OFFERED)]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n")[:_MOST_COMPARED]]
