"""The student's files as the compiler gets them: with small repairs that move no line."""

import posixpath
import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from judge.languages.cpp.outline import Definition, outline
from judge.languages.model import Code, Part, Source
from judge.languages.registry import language_of


def separate_helpers(code: Code) -> list[Source]:
    """The helper files that are compiled apart: no one includes them, and they are no program."""
    sources = (code.main, *code.helpers)
    included = {posixpath.basename(name) for s in sources for name in outline(s.text).includes}
    return [
        helper
        for helper in code.helpers
        if language_of(helper.name) == code.language
        and posixpath.basename(helper.name) not in included
        and (isinstance(helper, Part) or not _has_main(helper))
    ]


def unit_text(source: Source, everything: Sequence[Source], runs_main: bool) -> str:
    definitions = outline(source.text).definitions
    insertions = {
        (found.start, "int ")
        for found in definitions
        if _is_main(found) and re.match(r"main\b", found.declaration)
    }
    insertions.update(_undeclared_solution(definitions, everything))
    text = source.text
    for at, addition in sorted(insertions, reverse=True):
        text = text[:at] + addition + text[at:]
    name = "".join(f"\\{byte:03o}" for byte in source.name.encode(errors="replace"))
    # Under another name it may return anything, `void` included.
    ignore_main = "" if runs_main else "#define main labjudge_main\n"
    if isinstance(source, Part) and source is not everything[0] and _has_main(everything[0]):
        # The student's own, for trying their part, must not clash with the lab's.
        ignore_main = f"#define main labjudge_main{everything.index(source)}\n"
    return f'{ignore_main}#line 1 "{name}"\n{text}'


def with_public_methods(code: Code, names: Collection[str]) -> Code:
    """Make the lab's functions public, which in a `class` they are only if it says so."""

    def opened(source: Source) -> Source:
        text, found = source.text, outline(source.text)
        starts = {
            at for name, at in found.private_methods if name in names and name not in found.classes
        }
        for at in sorted(starts, reverse=True):
            text = f"{text[:at]}public: {text[at:]}"
        return replace(source, text=text)

    if not names:
        return code
    helpers = (opened(h) if language_of(h.name, headers=True) else h for h in code.helpers)
    return replace(code, main=opened(code.main), helpers=tuple(helpers))


def _has_main(source: Source) -> bool:
    return any(map(_is_main, outline(source.text).definitions))


def _is_main(found: Definition) -> bool:
    return found.name == "main" and found.scope == () and not found.qualifier


def _undeclared_solution(
    definitions: Sequence[Definition], everything: Sequence[Source]
) -> list[tuple[int, str]]:
    """Some sites declare `class Solution` themselves, and show only `string Solution::f(...)`."""
    methods = [found for found in definitions if found.qualifier == ("Solution",)]
    outlines = (outline(source.text) for source in everything)
    if not methods or any("Solution" in each.classes | each.namespaces for each in outlines):
        return []
    declarations = " ".join(dict.fromkeys(f"{method.declaration};" for method in methods))
    return [(methods[0].start, f"struct Solution {{ {declarations} }}; ")]
