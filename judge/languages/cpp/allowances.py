"""Make code from Dev-C++, Code::Blocks or Visual Studio compile here, by edits that move no line.

A name that the student defines is left alone, so their own `strrev` or `getch` is the one called.
"""

import posixpath
import re
from typing import NamedTuple

from msgspec.structs import replace

from judge.languages.cpp.outline import outline
from judge.languages.model import Code, Source

HEADER = "allowances.h"
"""In the harness. It has the functions whose names start with `labjudge_`."""

_HEADERS = {
    "conio.h dos.h io.h direct.h tchar.h sdkddkver.h targetver.h crtdbg.h": "",
    "windows.h process.h alloc.h": "#include <stdlib.h>",
    "iostream.h iomanip.h fstream.h": "#include <turbo/iostream.h>",
    "stdafx.h pch.h": "#include <stdio.h>",
}
_FUNCTIONS = {
    "clrscr gotoxy textcolor textbackground delay Sleep _sleep Beep SetConsoleOutputCP SetConsoleCP"
    " SetConsoleTitle SetConsoleTextAttribute": "labjudge_nothing",
    "getch _getch getche _getche": "labjudge_getch",
    "flushall _flushall": "labjudge_flushall",
    "kbhit _kbhit": "labjudge_kbhit",
    "itoa _itoa ltoa _ltoa": "labjudge_itoa",
    "strrev _strrev": "labjudge_strrev",
    "strlwr _strlwr": "labjudge_strlwr",
    "strupr _strupr": "labjudge_strupr",
    "stricmp _stricmp strcmpi _strcmpi": "__builtin_strcasecmp",
    "strnicmp _strnicmp": "__builtin_strncasecmp",
    "printf_s": "printf",
    "fprintf_s": "fprintf",
    "sprintf_s": "snprintf",
    "strtok_s": "strtok_r",
    "_strdup": "strdup",
    "_tmain": "main",
    **{
        name: f"labjudge_{name}"
        for name in "gets gets_s scanf_s fscanf_s sscanf_s strcpy_s strcat_s fopen_s".split()  # noqa: SIM905
    },
}
_TYPES = {"__int64": "long long", "__int32": "int", "_TCHAR": "char", "errno_t": "int"}
_STANDARD_HEADER = re.compile(
    r"(?:std(?:io|lib|bool|int)|string|math|ctype|time|limits|float)\.h|iostream|iomanip|string"
)
_BY_HEADER = {name: line for names, line in _HEADERS.items() for name in names.split()}
_BY_FUNCTION = {name: new for names, new in _FUNCTIONS.items() for name in names.split()}
_CONSOLE_COMMAND = r'"\s*(?i:pause|cls|clear|color|title|chcp|mode)\b[^"\n]{0,200}"'
_TOKEN = re.compile(
    rf"""
      //[^\n]* | /\*.*?(?:\*/|\Z) | '(?:\\.|[^'\\\n]){{1,8}}'
    | (?P<text> "(?:\\.|[^"\\\n])*"? )
    | \#[ \t]*include[ \t]*[<"] (?P<header> [^>"\n]+ ) [>"]
    | (?:\.|->) \w+
    | (?:\bstd::)? \b(?:
          (?P<system> system ) (?=\s*\(\s*{_CONSOLE_COMMAND}\s*\))
        | (?P<fflush> fflush ) (?=\s*\(\s*stdin\s*\))
        | (?P<function> {"|".join(_BY_FUNCTION)} ) (?=\s*\()
        | (?P<type> {"|".join(_TYPES)} ) \b
    )
    """,
    re.VERBOSE | re.DOTALL,
)
_WIDE_FORMAT = re.compile(r"(%[-+ 0-9.*]{0,8})I64(?=[diuxXo])")
_VOID_MAIN = re.compile(r"\bvoid\s+(?:main|_tmain)\s*\(")
_OWN_MAIN = "labjudge_void_main"


class Allowed(NamedTuple):
    code: Code
    """As the compiler gets it."""
    names: tuple[str, ...]
    """What was allowed, as the student wrote it."""
    needs_header: bool


def allow(code: Code, runs_main: bool) -> Allowed:
    editor = _Editor(code)
    main, *helpers = map(editor.edited, (code.main, *code.helpers))
    needs_header = editor.calls_ours
    if runs_main and (void := _void_main(main.text)):
        editor.names["void main()"] = None
        main = replace(main, text=void)
    return Allowed(replace(code, main=main, helpers=(*helpers,)), (*editor.names,), needs_header)


def _void_main(text: str) -> str | None:
    """The text with a real `main`, which calls the student's and so ends with status 0."""
    if not _VOID_MAIN.search(text):
        return None
    heads = [each.declaration for each in outline(text).definitions if each.name == "main"]
    if not heads or not all(head.startswith("void") for head in heads):
        return None
    call = f"((void (*)(int, char**)){_OWN_MAIN})(labjudge_count, labjudge_words)"
    real = f"int main(int labjudge_count, char** labjudge_words) {{ {call}; return 0; }}"
    renamed = re.sub(r"(?<![\w.>:\"])main(?=\s*\()", _OWN_MAIN, text)
    return f"{renamed}\n\n{real}\n"


class _Editor:
    def __init__(self, code: Code) -> None:
        self.names: dict[str, None] = {}
        self.calls_ours = False
        self._sources = (code.main, *code.helpers)
        self._files = {posixpath.basename(source.name) for source in self._sources}
        self._is_own: dict[str, bool] = {}

    def edited(self, source: Source) -> Source:
        return replace(source, text=_TOKEN.sub(self._edit, source.text))

    def _edit(self, token: re.Match[str]) -> str:
        kind = token.lastgroup
        word = token[kind] if kind else ""
        name, new = word, None
        if kind == "text":
            name, new = "%I64d", _WIDE_FORMAT.sub(r"\1ll", word)
        elif kind == "header" and word not in self._files:
            new = _BY_HEADER.get(word.lower())
            if word != word.lower() and _STANDARD_HEADER.fullmatch(word.lower()):
                new = f"#include <{word.lower()}>"
        elif kind == "system":
            name, new = 'system("…")', "labjudge_nothing"
        elif kind == "fflush":
            name, new = "fflush(stdin)", "labjudge_fflush"
        elif kind in ("function", "type") and not self._defines(word):
            new = _BY_FUNCTION.get(word) or _TYPES[word]
        if new is None or new == token[0]:
            return token[0]
        self.names[name] = None
        self.calls_ours |= new.startswith("labjudge_")
        return new

    def _defines(self, name: str) -> bool:
        """Whether the code has a function, macro, type or object of this name."""
        if name not in self._is_own:
            own = re.compile(
                rf"#[ \t]*define[ \t]+{name}\b|\btypedef\b[^;]{{0,200}}\b{name}\s*;"
                rf"|\b(?:class|struct|auto|using)\s+{name}\b|>[ \t]{name}\s*\(\w+\);"
            )
            self._is_own[name] = name != "_tmain" and any(
                own.search(source.text)
                or name in {each.name for each in outline(source.text).definitions}
                for source in self._sources
            )
        return self._is_own[name]
