"""A lab's statement as HTML: Markdown, with formulas and the lab's own images."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup, escape

from judge.bank.model import Lab
from judge.course import images
from judge.course.lab_files import read_statement
from judge.i18n import _
from judge.text import decode, one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_IMAGES = 30
Address = Callable[[str, Path], str]
"""Where a page finds an image, given its name and its file."""


class Statement(NamedTuple):
    html: Markup
    images: dict[str, Path]
    """Those that it shows, by their paths from the lab's folder."""
    faults: list[tuple[int, str]]
    """The line and the cure of each image or formula that is left as text."""


def embedded(_name: str, file: Path) -> str:
    return f"data:{images.media_type(file)};base64,{b64encode(file.read_bytes()).decode()}"


def statement_html(lab: Lab) -> Markup:
    """The statement in the reader's language, for a page that is one file; empty if it has none."""
    return render(read_statement(lab), lab.folder, embedded).html


def statement_faults(lab: Lab) -> Iterator[str]:
    for file in sorted(lab.folder.glob("statement*.md")):
        for line, fault in render(decode(file.read_bytes()) or "", lab.folder).faults:
            yield one_line(f"{file}:{line}: {fault}")


def render(text: str, folder: Path, address: Address = lambda name, _file: name) -> Statement:
    if not text:
        return Statement(Markup(), {}, [])
    reader, found = markdown(), Statement(Markup(), {}, [])
    tokens, line, shown = reader.parse(text), 1, 0
    for block in tokens:
        line = block.map[0] + 1 if block.map else line
        for token in block.children or [block]:
            if token.type.endswith("break"):
                line += 1
            elif token.type.startswith("math_"):
                _draw_formula(token, line, found)
            elif token.type == "image":
                shown += 1
                _place_image(token, line, found, folder, address if shown <= MAX_IMAGES else None)
    html = reader.renderer.render(tokens, reader.options, {})
    # The website's content policy refuses a style attribute.
    html = re.sub(r'<(t[hd]) style="text-align:(\w+)">', r'<\1 class="to-\2">', html)
    return found._replace(html=Markup(html))


@cache
def markdown() -> "MarkdownIt":
    """It takes no raw HTML. A dollar beside a digit or a space is money: `$5 or $10`."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    options = {"allow_labels": False, "allow_space": False, "allow_digits": False}
    return MarkdownIt("js-default").use(dollarmath_plugin, double_inline=True, **options)


def _draw_formula(token: "Token", line: int, found: Statement) -> None:
    from judge.reports.formulas import mathml

    latex = token.content.strip()
    html = mathml(latex, display=token.markup == "$$")
    if html is None:
        html = Markup("<code>{0}{1}{0}</code>").format(token.markup, latex)
        fault = _("This formula cannot be drawn. Correct its LaTeX, or write a dollar as \\$.")
        found.faults.append((line, fault))
    token.type, token.content = "html_inline", html


def _place_image(
    token: "Token", line: int, found: Statement, folder: Path, address: Address | None
) -> None:
    written = str(token.attrs["src"])
    name = images.image_name(written)
    try:
        if address is None:
            raise images.Refused(_("Use at most {limit} images.").format(limit=MAX_IMAGES))
        found.images[name] = file = images.image_file(folder, written)
        token.attrs["src"] = address(name, file)
    except images.Refused as cure:
        found.faults.append((line, _("An image is not shown.") + f" {cure}"))
        if images.is_elsewhere(written):
            html = Markup('<a href="{}">{}</a>').format(written, token.content or written)
        else:
            html = escape(f"[{token.content or name}]")
        token.type, token.content = "html_inline", html
