"""A Kattis package's statements as Markdown. Of LaTeX, only what statements usually have."""

import re
from pathlib import Path

from judge.authoring.importing.model import Imported, is_inside, read_bytes, read_text
from judge.i18n import LANGUAGES, _

_KEPT = re.compile(
    r"(?s)(\\begin\{verbatim\}.*?\\end\{verbatim\}|(?<!\\)\$\$.*?\$\$|(?<!\\)\$.*?\$"
    r"|\\\(.*?\\\)|(?<!\\)\\\[.*?\\\])"
)
_ARGUMENT = r"\{([^{}]*)\}"
_TO_MARKDOWN = {
    r"(?m)^[ \t]+": "",
    rf"\\(?:problemname|label){_ARGUMENT}": "",
    rf"\\section\*?{_ARGUMENT}": r"\n## \1\n",
    rf"\\(?:subsection|paragraph)\*?{_ARGUMENT}": r"\n### \1\n",
    rf"\\textbf{_ARGUMENT}": r"**\1**",
    rf"\\(?:emph|textit|caption){_ARGUMENT}": r"*\1*",
    r"``(.*?)''": r"“\1”",
    rf"\\texttt{_ARGUMENT}": r"`\1`",
    rf"\\url{_ARGUMENT}": r"<\1>",
    rf"\\href{_ARGUMENT}{_ARGUMENT}": r"[\2](\1)",
    rf"\\illustration{_ARGUMENT}{_ARGUMENT}{_ARGUMENT}": r"![\3](\2)\n",
    rf"\\includegraphics(?:\[[^]]*\])?{_ARGUMENT}": r"![](\1)",
    r"\\(?:begin|end)\{(?:itemize|enumerate|center|figure|table|quote)\}(?:\[[^]]*\])?": "",
    r"\\item\s*": "- ",
    r"\\(?:noindent|centering|hline|medskip|bigskip|nextsample|remainingsamples)\b": "",
    r"\\l?dots\b": "…",
    r"(?<!\\)~": " ",
}
_TABLE = re.compile(r"(?s)\\begin\{tabular\}\{(?:[^{}]|\{[^{}]*\})*\}(.*?)\\end\{tabular\}")


def add_statements(top: Path, imported: Imported) -> str | None:
    """Copy them with their images, and give the name that one of them has for the problem."""
    files = [file for file in sorted(top.glob("*statement/**/*")) if is_inside(file, top)]
    written = {
        (file.suffixes[0][1:] if file.suffixes[1:] else "en"): file
        for suffix in (".tex", ".md")
        for file in files
        if file.suffix == suffix and file.name.startswith("problem.")
    }
    names = {f"statement.{code}.md": written[code] for code in LANGUAGES if code in written}
    names = names or dict(zip(["statement.md"], written.values(), strict=False))
    talks = [f for f in sorted(top.glob("data/sample/*.interaction")) if is_inside(f, top)]
    title = None
    for name, file in names.items():
        text = read_text(file)
        if file.suffix == ".tex":
            title = title or next(iter(re.findall(rf"\\problemname{_ARGUMENT}", text)), None)
            text, unknown = _markdown(text)
            if unknown:
                message = _("{file}: the LaTeX {names}. Rewrite that in Markdown.")
                imported.left_out.append(message.format(file=name, names=", ".join(unknown)))
        text += "".join(f"\n```text\n{read_text(each).rstrip()}\n```\n" for each in talks)
        imported.files[name] = re.sub(r"\{\{(nextsample|remainingsamples)\}\}", "", text).encode()
        for image in (f for f in files if f.suffix.lower() in (".png", ".jpg", ".jpeg", ".svg")):
            if (own := image.relative_to(file.parent).as_posix()) in text:
                imported.files[own] = read_bytes(image)
    used = names.values()
    rest = [f.name for f in files if f.name.startswith("problem.") and f not in used]
    if rest:
        imported.left_out.append(_("Other statements: {names}.").format(names=", ".join(rest)))
    return title


def _markdown(latex: str) -> tuple[str, list[str]]:
    """Also the commands that are left as they were."""
    parts = _KEPT.split(re.sub(r"(?<!\\)%.*\n?", "", latex))
    text = "\0".join(parts[::2])  # Formulas and verbatim text wait outside.
    for pattern, markdown in _TO_MARKDOWN.items():
        text = re.sub(pattern, markdown, text)
    text = re.sub(r"\n{3,}", "\n\n", _TABLE.sub(_table, text))
    unknown = sorted({*re.findall(r"\\(?:begin\{\w+\}|(?!end\b)[A-Za-z]+)", text)})
    kept = iter(parts[1::2])
    return re.sub("\0", lambda _mark: _as_markdown(next(kept)), text).strip() + "\n", unknown


def _table(found: re.Match[str]) -> str:
    rows = [re.split(r"(?<!\\)&", row) for row in found[1].split("\\\\") if row.strip()]
    rows.insert(1, ["---"] * len(rows[0]))
    lines = (" | ".join(" ".join(cell.split()) for cell in row) for row in rows)
    return "\n" + "".join(f"| {line} |\n" for line in lines)


def _as_markdown(kept: str) -> str:
    if kept.startswith("\\begin"):
        return re.sub(r"\\(begin|end)\{verbatim\}", "```", kept)
    marks = {"\\(": "$", "\\[": "$$"}.get(kept[:2])
    return f"{marks}{kept[2:-2].strip()}{marks}" if marks else kept
