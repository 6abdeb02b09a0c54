"""The time of a submission, as a Moodle worksheet spells it or a spreadsheet respells it."""

import re
from collections.abc import Iterable
from datetime import datetime

_MONTHS = (
    "jan มกราคม ม.ค.",
    "feb กุมภาพันธ์ ก.พ.",
    "mar มีนาคม มี.ค.",
    "apr เมษายน เม.ย.",
    "may พฤษภาคม พ.ค.",
    "jun มิถุนายน มิ.ย.",
    "jul กรกฎาคม ก.ค.",
    "aug สิงหาคม ส.ค.",
    "sep กันยายน ก.ย.",
    "oct ตุลาคม ต.ค.",
    "nov พฤศจิกายน พ.ย.",
    "dec ธันวาคม ธ.ค.",
)
_CLOCK = re.compile(
    r"(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(?:([ap])\.?m\b\.?)?\s*(z$|[+-]\d\d:?\d\d$)?"
)
_SLASHED = re.compile(r"(?<!\d)(\d{1,2})[/-](\d{1,2})[/-](\d{4})")
_BUDDHIST_ERA = 543


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """In dates such as 5/10/2026, if one of them shows it."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _SLASHED.search(text))]
    first, second = (any(pair[side] > 12 for pair in pairs) for side in (0, 1))
    return first if first != second else None


def read_time(text: str, day_first: bool | None) -> datetime | None:
    """Without a zone unless it states one. None if it is unknown or could be two times."""
    text = text[:100].casefold()
    clock = _CLOCK.search(text)
    date = clock and _date(text[: clock.start()] + " " + text[clock.end() :], day_first)
    if not clock or not date:
        return None
    year, month, day = date
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4] == "p")
    try:
        zone = datetime.strptime(clock[5].upper(), "%z").tzinfo if clock[5] else None
        year -= _BUDDHIST_ERA * (year > 2400)
        return datetime(year, month, day, hour, minute, second, tzinfo=zone)
    except ValueError:
        return None


def _date(text: str, day_first: bool | None) -> tuple[int, int, int] | None:
    if found := re.search(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})", text):
        return int(found[1]), int(found[2]), int(found[3])
    if found := re.search(r"(\d{1,2})\.(\d{1,2})\.(\d{4})", text):
        return int(found[3]), int(found[2]), int(found[1])
    if found := _SLASHED.search(text):
        first, second, year = map(int, found.groups())
        if day_first is None and first != second:
            return None
        return (year, second, first) if day_first else (year, first, second)
    months = [
        number
        for number, names in enumerate(_MONTHS, 1)
        if any(re.search(f"(?<![a-z]){re.escape(name)}", text) for name in names.split())
    ]
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    if len(months) == 1 and len(numbers) == 2 and numbers[1] > 1900:
        return numbers[1], months[0], numbers[0]
    return None
