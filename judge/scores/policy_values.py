"""Read the times, zones, spans, percentages and scores that people type in a policy file."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import NoReturn
from unicodedata import normalize
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from judge.bank.document import Node
from judge.i18n import _
from judge.times import day_comes_first, read_date
from judge.values import clip

_LONGEST = 100
_LONGEST_SPAN = timedelta(days=3660)
_NUMBER = r"\d+(?:\.\d+|,\d\d?)?"
_UNITS = {
    "weeks": "w|wks?|weeks?|สัปดาห์",
    "days": "d|days?|วัน",
    "hours": r"h|hrs?|hours?|ชั่วโมง|ชม\.?",
    "minutes": "m|mins?|minutes?|นาที",
    "seconds": "s|secs?|seconds?|วินาที",
}
_PART = rf"({_NUMBER}) ?({'|'.join(_UNITS.values())})(?![a-z])"
_OFFSET = r"(?:utc|gmt)? ?([+-])(\d\d?)(?::?([0-5]\d))?"
_CLOCK = re.compile(
    r"(?P<date>.*?\d\.?)(?:t|,? (?:at |เวลา ?|- )?)"
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?|(?= ?[ap]\.?m))"
    r"(?: ?(?:(?P<half>[ap])\.?m\b\.?|น\.?))?(?P<zone> .+|z|[+-].+)?"
)
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)[/.-] ?(\d\d?)[/.-] ?(\d{4})")


def zone_of(node: Node) -> tzinfo:
    return _zone(node, typed(node))


def moment_of(node: Node, zone: tzinfo | None) -> datetime:
    """A time with its zone. A date alone means the end of that day."""
    text = typed(node)
    clock = _CLOCK.fullmatch(text)
    day = _date(node, clock["date"] if clock else text)
    naive = datetime.combine(day, time()) + _time(node, clock)
    if clock and clock["zone"]:
        zone = _zone(node, clock["zone"].strip(" ()"))
    if zone is None:
        node.fail(
            _("This time has no zone. Add a line such as `timezone: Asia/Bangkok` at the top.")
        )
    moment = naive.replace(tzinfo=zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        message = _("The clocks change at `{found}`. Add its offset from UTC, such as -05:00.")
        node.fail(message.format(found=_found(node)))
    return moment


def is_span(node: Node) -> bool:
    return bool(re.fullmatch(rf"\+? ?(?:{_PART}[,.]? ?(?:and )?)+|{_NUMBER}", typed(node)))


def span_of(node: Node) -> timedelta:
    text = typed(node)
    parts = re.findall(_PART, text)
    if text not in ("0", "none") and not (is_span(node) and parts):
        message = _("Write a time with its unit, such as `15 min` or `2 days`, not `{found}`.")
        node.fail(message.format(found=_found(node)))
    seconds = sum(
        _number(count) * timedelta(**{unit: 1}).total_seconds()
        for count, word in parts
        for unit, words in _UNITS.items()
        if re.fullmatch(words, word)
    )
    if seconds > _LONGEST_SPAN.total_seconds():
        node.fail(_("Write at most {count} days here.").format(count=_LONGEST_SPAN.days))
    return timedelta(seconds=seconds)


def percent_of(node: Node) -> float:
    """A percentage, with its sign: a bare 0.1 or 10 might be a fraction, a percentage or points."""
    found = re.fullmatch(rf"-?({_NUMBER}) ?(?:%|percent)|(0)", typed(node))
    if not found or (percent := _number(found[1] or found[2])) > 100:
        message = _("Write a percentage from 0% to 100% with its sign, not `{found}`.")
        node.fail(message.format(found=_found(node)))
    return percent


def score_of(node: Node) -> tuple[float, float | None]:
    """A score, with what it is out of if it is written like `6/10` or `6 of 10`."""
    found = re.fullmatch(rf"({_NUMBER})(?: ?(?:/|(?:out )?of|จาก) ?({_NUMBER}))?", typed(node))
    if not found:
        _not_a_number(node)
    score, out_of = _number(found[1]), _number(found[2]) if found[2] else None
    if out_of is not None and (score > out_of or not out_of):
        node.fail(_("Write the score first and the maximum second, as in `6/10`."))
    return score, out_of


def change_of(node: Node) -> float:
    """Points with or without a sign. A word processor may have made the minus a dash."""
    found = re.fullmatch(rf"(?:\+|([-\N{{MINUS SIGN}}\N{{EN DASH}}]))? ?({_NUMBER})", typed(node))
    if not found:
        _not_a_number(node)
    return -_number(found[2]) if found[1] else _number(found[2])


def _not_a_number(node: Node) -> NoReturn:
    node.fail(_("Write a number such as 1.5 here, not `{found}`.").format(found=_found(node)))


def _date(node: Node, text: str) -> date:
    if numeric := _YEAR_LAST.search(text):
        text = text.replace(numeric[0], "/".join(numeric.groups()))
        first, second = int(numeric[1]), int(numeric[2])
        if first != second and max(first, second) <= 12:
            message = _("`{found}` could be either of two days. Write {one} or {other}.")
            one, other = (
                f"{numeric[3]}-{month:02}-{day:02}"
                for month, day in ((second, first), (first, second))
            )
            node.fail(message.format(found=_found(node), one=one, other=other))
    read = read_date(text, day_comes_first([text]))
    if read is None or read.unknown_words or not 1970 < read.date.year < 2400:
        _unreadable(node)
    if read.wrong_weekday:
        message = _("In `{found}`, the weekday is not that of the date. Correct one of them.")
        node.fail(message.format(found=_found(node)))
    return read.date


def _time(node: Node, clock: re.Match[str] | None) -> timedelta:
    if clock is None:
        return timedelta(days=1, seconds=-1)
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"]:
        if not 1 <= hour <= 12:
            _unreadable(node)
        hour = hour % 12 + 12 * (clock["half"] == "p")
    since_midnight = timedelta(hours=hour, minutes=minute, seconds=second)
    if max(minute, second) > 59 or since_midnight > timedelta(days=1):
        _unreadable(node)
    return since_midnight


def _zone(node: Node, text: str) -> tzinfo:
    if text in ("z", "utc", "gmt"):
        return timezone.utc
    if (offset := re.fullmatch(_OFFSET, text)) and int(offset[2]) <= 14:
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    # An abbreviation is refused: CST is three zones, and EST is typed for EDT all summer.
    name = text.replace(" ", "_")
    if re.fullmatch(r"[a-z]+/[a-z_]+", name):
        with suppress(ZoneInfoNotFoundError, OSError):
            return ZoneInfo(name.title())
    places = [key for key in available_timezones() if "/" in key]
    found = [key for key in places if key.lower() == name] or [
        key for key in places if key.lower().endswith(f"/{name}") and not key.startswith("Etc/")
    ]
    if len(found) != 1:
        message = _("`{found}` does not name one time zone. Write one like Asia/Bangkok or UTC+7.")
        node.fail(message.format(found=_found(node)))
    return ZoneInfo(found[0])


def _unreadable(node: Node) -> NoReturn:
    message = _("Write a date and time such as 2026-03-02 23:59 here, not `{found}`.")
    node.fail(message.format(found=_found(node)))


def typed(node: Node) -> str:
    """The text in one case and spacing. What is too long becomes what no pattern takes."""
    text = " ".join(normalize("NFKC", node.string()[: 10 * _LONGEST]).casefold().split())
    return text if len(text) <= _LONGEST else "…"


def _found(node: Node) -> str:
    return clip(node.string(), 60)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
