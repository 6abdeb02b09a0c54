"""Type a fixed input into a program, a line each time that it waits."""

from judge.kinds.program.prompts import has_prompts
from judge.languages.conversation import Conversation

MOST_LINES = 5000
_MOST_UNASKED_LINES = 50


def type_lines(stdin: str, every_line: bool, enter: bool, talk: Conversation) -> None:
    """Long input goes in at once after MOST_LINES, or sooner where the program asks for nothing.

    `every_line` keeps it from going sooner. `enter` answers one wait after the input has ended.
    """
    *lines, rest = stdin.encode().split(b"\n", MOST_LINES)
    for number, line in enumerate(lines):
        if talk.ended:
            return
        if number == _MOST_UNASKED_LINES and not (every_line or has_prompts(talk.turns)):
            rest = b"\n".join([*lines[number:], rest])
            break
        talk.type(line + b"\n")
    if rest:
        talk.type(rest.removesuffix(b"\n") + b"\n" if enter else rest, last=not enter)
    if enter:
        talk.type(b"\n")
