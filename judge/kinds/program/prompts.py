"""Tell a program's prompts from its answer, by where it waited for input.

The expected answer never chooses which text is a prompt. A run has a few readings, and each only
leaves out more than the one before, so printing several guesses earns nothing.
"""

import re
from collections.abc import Iterator, Sequence

from judge.languages.conversation import Turn

_ASKS = re.compile(
    r"^\W*(?:please|enter|input|type|give|insert|provide|choose|select|press)\b"
    r"|^\W*(?:กรุณา|โปรด|กรอก|ป้อน|ใส่|รับค่า|เลือก|กด)|[:?>=\uff1a\uff1f]\s*$",
    re.IGNORECASE,
)
_PAUSE = re.compile(
    r"\W*(?:please |กรุณา|โปรด)?(?:(?:press|hit)\b|กด).{0,12}?(?:enter|return|key|ปุ่ม).{0,40}",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d]")
_SCREEN_CODES = re.compile(r"\x1b(?:\[[0-9;]{0,20}[HJKm]|c)")
_LONGEST_PROMPT = 500


def printed_in(turn: Turn) -> str:
    return turn.printed.decode(errors="replace").replace("\r\n", "\n")


def without_prompts(turns: Sequence[Turn]) -> str:
    """The strictest reading, which gives the reference's answer."""
    return "".join(_answer_parts(turns))


def has_prompts(turns: Sequence[Turn]) -> bool:
    """Whether a run has greeted or asked for input so far."""
    whole = "".join(map(printed_in, turns))
    return bool(turns[1:] and turns[0].printed.strip()) or without_prompts(turns) != whole


def readings(turns: Sequence[Turn]) -> Iterator[str]:
    """What a run may have answered: less its prompts, and then less its greeting too."""
    parts = _answer_parts(turns)
    yield "".join(parts)
    if len(turns) == 1:
        return
    *waits, last = map(printed_in, turns)
    rest = [_less_asking_lines(part) for part in parts[1:-1]]
    loose = ["".join([*rest, last])]
    if all(text.endswith("\n") and _LETTER.search(_last_line(text)) for text in waits):
        loose.append("".join([*map(_less_last_line, waits[1:]), last]))
    # What is all that a program says is no greeting.
    yield from (text for text in loose if text.strip())


def only_prompts_differ(turns: Sequence[Turn], expected: str) -> bool:
    """Whether the run has prompts, and would give `expected` with other prompts or with none."""
    parts = _answer_parts(turns)
    if parts == [*map(printed_in, turns)]:
        return False
    left, after_read = " ".join(expected.split()), False
    for index, part in enumerate(parts):
        if words := " ".join(part.split()):
            gap, found, left = left.partition(words)
            if not found or (gap.strip() and not (after_read and _ASKS.search(gap))):
                return False
        after_read = index < len(parts) - 1
    return not left.strip() or (not parts[-1].strip() and bool(_ASKS.search(left)))


def less_prompt(text: str, prompts: bool) -> str:
    """What was printed before a read, less the text that asks for it.

    Where a program is known to prompt, any words count as that if no new line follows them.
    """
    lines, mark, tail = text.rpartition("\n")
    if len(tail) <= _LONGEST_PROMPT and (_asks(tail) or (prompts and _LETTER.search(tail))):
        return lines + mark
    return _less_asking_lines(text) if prompts else text


def less_pause(text: str) -> str:
    """Output less a last line such as "Press Enter to exit"."""
    line = _last_line(text)
    return _less_last_line(text) if len(line) < 100 and _PAUSE.fullmatch(line.strip()) else text


def less_screen_codes(text: str) -> str:
    """Output less what clears or colours a terminal."""
    return _SCREEN_CODES.sub("", text)


def _answer_parts(turns: Sequence[Turn]) -> list[str]:
    *waits, last = map(printed_in, turns)
    # Nothing that comes before the first read can be an answer to it.
    prompts = bool(waits and waits[0].strip())
    return [*(less_prompt(text, prompts) for text in waits), last]


def _asks(line: str) -> bool:
    return len(line) <= _LONGEST_PROMPT and bool(_ASKS.search(line))


def _less_asking_lines(text: str) -> str:
    return _less_last_line(text) if _asks(_last_line(text)) else text


def _last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2]


def _less_last_line(text: str) -> str:
    return "".join(text.rstrip().rpartition("\n")[:2])
