"""A described language's source: its names and starter files."""

import re
from collections.abc import Sequence

from judge.languages import toolchain
from judge.languages.base import Language, Stub
from judge.languages.described.builder import locate
from judge.languages.description import Description, Tool
from judge.languages.model import Source


class Described(Language):
    """It has no functions that a lab can call."""

    def __init__(self, description: Description) -> None:
        assert description.commands
        self._description, self._commands = description, description.commands
        self.sample = Source(f"sample{description.suffixes[0]}", self._commands.sample)

    def definitions(self, text: str) -> set[str]:
        return set()

    def mentions(self, text: str) -> set[str]:
        imports = self._commands.imports
        return set(re.findall(imports, text, re.MULTILINE)) if imports else set()

    def functions_starter(self, stem: str, stubs: Sequence[Stub]) -> str:
        return ""

    def program_starter(self, stem: str, comment: str) -> str:
        return self._commands.starter.replace("{comment}", comment)

    def normalise(self, text: str) -> str:
        """Some lexers, such as Go's, class every name as "other", which copydetect would keep."""
        from pygments.lexers import get_lexer_by_name
        from pygments.token import Name

        tokens = get_lexer_by_name(self._description.lexer, stripnl=False).get_tokens(text)
        return "".join("V" if kind is Name.Other else word for kind, word in tokens)

    def installed(self, tool: Tool | None) -> str:
        return toolchain.identity(locate(self._description)[0])
