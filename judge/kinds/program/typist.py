"""Type a fixed input into a program, a line each time that it waits."""

from judge.languages.conversation import Conversation

MOST_LINES = 5000
_MOST_SILENT_LINES = 50


def type_lines(stdin: str, every_line: bool, enter: bool, talk: Conversation) -> None:
    """Long input goes in at once after MOST_LINES, or sooner where the program says nothing.

    `every_line` keeps it from going sooner. `enter` answers one wait after the input has ended.
    """
    *lines, rest = stdin.encode().split(b"\n", MOST_LINES)
    for number, line in enumerate(lines):
        every_line = every_line or bool(talk.printed)
        if talk.ended:
            return
        if number == _MOST_SILENT_LINES and not every_line:
            rest = b"\n".join([*lines[number:], rest])
            break
        talk.type(line + b"\n")
    if rest:
        talk.type(rest.removesuffix(b"\n") + b"\n" if enter else rest, last=not enter)
    if enter:
        talk.type(b"\n")
