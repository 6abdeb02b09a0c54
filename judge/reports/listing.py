"""A student's code for a page, line by line."""

from collections.abc import Callable, Iterable
from functools import cache

from markupsafe import Markup, escape
from msgspec.structs import replace

from judge.languages.model import Source
from judge.languages.registry import LANGUAGES
from judge.results import Result
from judge.text import visible

_MOST_CHARACTERS = 60_000
# Some lexers take quadratic time on a long line.
_LONGEST_COLOURED_LINE = 500


def listing(code: Source, result: Result) -> Markup:
    """The code, coloured where there is a mistake to find in it, with faulty lines marked."""
    return Markup("".join(listed_lines(code, result, coloured=result.has_fault)))


def listed_lines(code: Source, result: Result, coloured: bool) -> list[Markup]:
    """An item for each line. The first of a notebook's cell has that cell's number too."""
    text = visible(code.text[:_MOST_CHARACTERS]).rstrip("\n")
    text += "\n…" if len(code.text) > _MOST_CHARACTERS else ""
    lines = str(escape(text)).split("\n")
    if coloured and max(map(len, lines)) <= _LONGEST_COLOURED_LINE:
        lexer = LANGUAGES[result.language].lexer if result.language in LANGUAGES else "text"
        lines = _colourer(lexer)(text).removesuffix("\n").split("\n")
    seen = (*result.counterexamples, *result.cases)
    places = [each.problem.params for each in seen if each.problem]
    own = [p for p in places if f"/{result.file}".endswith(f"/{p.get('file')}")]
    faulty = {(place.get("cell"), place.get("line")) for place in own}
    cure = result.shown_place
    is_here = cure and cure.file == code.name
    placed = {(spot.cell, spot.line) for spot in cure.spots} if cure and is_here else set()
    starts = {start: cell for cell, start in code.cells}
    html, cell, first = [], None, 1
    for index, line in enumerate(lines, 1):
        if index in starts:
            cell, first = starts[index], index
        head = f'<span class="cell">[{cell}]</span>' if index in starts else ""
        number = index - first + 1
        style = "line faulty" if (cell, number) in faulty else "line"
        style = "line placed" if (cell, number) in placed else style
        html.append(Markup(f'{head}<span class="{style}" data-n="{number}">{line}\n</span>'))
    return html


def listings(sources: Iterable[Source], result: Result) -> dict[str, Markup]:
    """The `listing` of each file of a submission, by its name."""
    return {each.name: listing(each, replace(result, file=each.name)) for each in sources}


@cache
def _colourer(name: str) -> Callable[[str], str]:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name

    lexer, formatter = get_lexer_by_name(name, stripnl=False), HtmlFormatter(nowrap=True)
    return lambda text: highlight(text, lexer, formatter)
