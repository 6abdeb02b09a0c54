"""Read dates and times as course systems, spreadsheets and people write them, in any language.

Month and weekday names come from Babel. A text is read in every language that has one of its
words, and the languages that leave the fewest words unknown must agree. Otherwise it is unread.
English and Thai come first: another language is taken only if it knows more of the words.
"""

import pickle
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache
from itertools import groupby, product
from typing import Any, NamedTuple

_CLOCK = re.compile(
    r"(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(?:([ap])\.? ?m\b\.?)?\s*(z$|[+-]\d\d:?\d\d$)?"
)
_OTHER_CLOCK = re.compile(r"(?<= )(\d{1,2})(?:\.| ?h ?)(\d\d)()()()$")
_CLOCK_MARK = "\0"
_YEAR_FIRST = re.compile(r"(\d{4})[-/._ ]+(\d{1,2})[-/._ ]+(\d{1,2})")
_DOTTED = re.compile(r"(\d{1,2})\. ?(\d{1,2})\. ?(\d{4})")
_SLASHED = re.compile(r"(?<!\d)(\d{1,2})[/-](\d{1,2})[/-](\d{4})")
# Words that Babel's patterns lack, or that Thai writes with no space before the next.
_FILLER = re.compile(
    r"(?<=\d)(?:st|nd|rd|th|t)\b|\b(?:of|at)\b|(?:วัน)?ที่|เดือน|เวลา|[พค]\.ศ\.|(?<![ก-๙])น\."
)
_INFORMAL = (("tues", 1), ("weds", 2), ("thur", 3), ("thurs", 3))
_USUAL_LOCALES = ("en", "en_001", "en_GB", "th")
_HALVES = {"am": 0, "morning": 0, "pm": 12, "afternoon": 12, "evening": 12}
_UNCLEAR_HALF = -1
_BUDDHIST_ERA = 543
_MAX_WORDS = 24
_MAX_WORDS_IN_NAME = 8


class WrittenDate(NamedTuple):
    date: date
    half: int | None
    """The hours, 0 or 12, that a word beside the clock adds."""
    unknown_words: int
    wrong_weekday: bool


class _Meaning(NamedTuple):
    language: str
    kind: str
    """One of month, weekday, half and literal."""
    value: int


class _Name(NamedTuple):
    """A name that was found in a text, with the positions of its words."""

    positions: range
    value: int | None


_NO_NAME = _Name(range(0), None)


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """Whether the day is first in dates such as 5/10/2026, if one of them shows it."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _SLASHED.search(text))]
    first, second = (any(pair[side] > 12 for pair in pairs) for side in (0, 1))
    return first if first != second else None


def read_time(text: str, day_first: bool | None = None) -> datetime | None:
    """A date and time, with a zone only if it states one. None if unknown or ambiguous."""
    text = unicodedata.normalize("NFKC", text[:100]).casefold()
    if not (clock := _CLOCK.search(text) or _OTHER_CLOCK.search(text)):
        return None
    written = read_date(f"{text[: clock.start()]} {_CLOCK_MARK} {text[clock.end() :]}", day_first)
    if written is None:
        return None
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4] == "p")
    elif written.half is not None and hour <= 12:
        if written.half == _UNCLEAR_HALF:
            return None
        hour = hour % 12 + written.half
    try:
        zone = datetime.strptime(clock[5].upper(), "%z").tzinfo if clock[5] else None
        return datetime.combine(written.date, time(hour, minute, second), zone)
    except ValueError:
        return None


def read_date(text: str, day_first: bool | None = None) -> WrittenDate | None:
    """A date, whose year may be Buddhist. None if it is unknown or ambiguous."""
    text, numeric = text.casefold(), None
    if found := _YEAR_FIRST.search(text):
        numeric = int(found[1]), int(found[2]), int(found[3])
    elif found := _DOTTED.search(text) or _SLASHED.search(text):
        day, month, year = map(int, found.groups())
        if found.re is _SLASHED and not day_first:
            if day_first is None and day != month:
                return None
            day, month = month, day
        numeric = year, month, day
    text = _FILLER.sub(" ", text)
    words = _words(text.replace(found[0], " ", 1) if found else text)
    if len(words) > _MAX_WORDS:
        return None
    readings = list(_readings(words, numeric, everywhere=False))
    # Loading every language takes about a second, which English and Thai are spared.
    if _fewest_unknown(readings) != 0 and any(map(_has_letter, words)):
        wider = list(_readings(words, numeric, everywhere=True))
        readings = readings if _fewest_unknown(wider) == _fewest_unknown(readings) else wider
    if not readings:
        return None
    best = min(readings, key=_doubt)
    rivals = {(each.date, each.half) for each in readings if _doubt(each) == _doubt(best)}
    return best if len(rivals) == 1 else None


def _fewest_unknown(readings: list[WrittenDate]) -> int | None:
    return min((each.unknown_words for each in readings), default=None)


def _doubt(reading: WrittenDate) -> tuple[int, bool]:
    return reading.unknown_words, reading.wrong_weekday


def _readings(
    words: list[str], numeric: tuple[int, int, int] | None, everywhere: bool
) -> Iterator[WrittenDate]:
    """Each way in which one language takes the words for a month, a weekday and a half day."""
    languages = _names_in(words, everywhere)
    weekdays = {name.positions for each in languages.values() for name in each["weekday"]}
    halves = {at for each in languages.values() for name in each["half"] for at in name.positions}
    clock = words.index(_CLOCK_MARK) if _CLOCK_MARK in words else len(words)
    for names in languages.values():
        literals = {at for name in names["literal"] for at in name.positions}
        months = [_NO_NAME] if numeric else names["month"]
        for choice in product(months, [_NO_NAME, *names["weekday"]], [_NO_NAME, *names["half"]]):
            month, weekday, half = choice
            taken = [at for name in choice for at in name.positions]
            rest = {at: words[at] for at in set(range(len(words))) - {*taken, *literals, clock}}
            unknown = {at for at, word in rest.items() if numeric or not word.isdecimal()}
            # In a date with a word that is not known, `mar` may as well be a Tuesday.
            doubtful = month.positions in weekdays and min(unknown, default=clock) < clock
            if doubtful or len(set(taken)) < len(taken):
                continue
            if day := _date(numeric, month.value, rest.values()):
                wrong_weekday = weekday.value not in (None, day.weekday())
                hours = _UNCLEAR_HALF if unknown & halves else half.value
                yield WrittenDate(day, hours, len(unknown), wrong_weekday)


def _date(
    numeric: tuple[int, int, int] | None, month: int | None, rest: Iterable[str]
) -> date | None:
    numbers = sorted(int(word) for word in rest if word.isdecimal())
    if month and len(numbers) == 2 and numbers[1] > 1900:
        numeric = numbers[1], month, numbers[0]
    if numeric:
        year, month, day = numeric
        with suppress(ValueError, OverflowError):
            return date(year - _BUDDHIST_ERA * (year > 2400), month, day)
    return None


def _names_in(words: list[str], everywhere: bool) -> dict[str, dict[str, list[_Name]]]:
    """The names among `words`, by language and kind."""
    languages: dict[str, dict[str, list[_Name]]] = defaultdict(lambda: defaultdict(list))
    languages[""] = defaultdict(list)  # A date in figures needs none.
    if not any(map(_has_letter, words)):
        return languages
    vocabulary = _vocabulary(everywhere)
    for start in range(len(words)):
        for stop in range(start + 1, min(start + _MAX_WORDS_IN_NAME, len(words)) + 1):
            beside = words[max(start - 1, 0) : stop + 1]
            for language, kind, value in vocabulary.get("".join(words[start:stop]), ()):
                # Away from the clock, German's `am` means "on".
                if kind != "half" or _CLOCK_MARK in beside:
                    languages[language][kind].append(_Name(range(start, stop), value))
    return languages


@cache
def _vocabulary(everywhere: bool) -> dict[str, set[_Meaning]]:
    """What each name means, in every language or in English and Thai, which people mix."""
    from babel import localedata

    vocabulary = defaultdict(set)
    for locale in localedata.locale_identifiers() if everywhere else _USUAL_LOCALES:
        # A `Locale` would keep all its data for good, which for every language is over 100 MB.
        with open(localedata.resolve_locale_filename(locale), "rb") as file:
            data = pickle.load(file)
        language = locale.partition("_")[0] if everywhere else ""
        for name, kind, value in set(_names_of(data)):
            if _has_letter(key := "".join(_words(name))):
                vocabulary[key].add(_Meaning(language, kind, value))
    for name, value in _INFORMAL:
        vocabulary[name].add(_Meaning("en" if everywhere else "", "weekday", value))
    return dict(vocabulary)


def _names_of(data: dict[str, Any]) -> Iterator[tuple[str, str, int]]:
    """The names in one locale's own data, each with its kind and its value."""

    def spellings(section: str) -> Iterator[tuple[Any, str]]:
        for widths in data.get(section, {}).values():
            for width in ("wide", "abbreviated"):
                if isinstance(names := widths.get(width), dict):
                    yield from names.items()

    forms = {"{}"}
    for pattern in data.get("date_formats", {}).values():
        # The pattern's own words, which may cling to the month, as in Hebrew and Basque.
        literal = re.sub(r"%\(\w+\)s", " ", pattern.format.replace("%(MMMM)s", "{}"))
        forms |= {each for each in literal.split() if "{}" in each}
        yield from ((word, "literal", 0) for word in _words(literal))
    for (number, name), form in product(spellings("months"), forms):
        yield form.format(name), "month", number
    for number, name in spellings("days"):
        yield from ((each, "weekday", number) for each in {name, name.removeprefix("วัน")})
    for period, name in spellings("day_periods"):
        yield name, "half", _HALVES.get(period.rstrip("12"), _UNCLEAR_HALF)


def _words(text: str) -> list[str]:
    """Split into numbers and words, without case. Each Chinese character is a word."""
    words = []
    for kind, run in groupby(unicodedata.normalize("NFKC", text).casefold(), _kind_of_character):
        if kind == "digit":
            words.append(str(int("".join(run))))
        elif kind == "letter":
            # Turkish has an i with no dot and an I with one, which change with the case.
            words.append("".join(run).replace("i\u0307", "i").replace("\u0131", "i"))
        elif kind == "single":
            words += run
    return words


def _kind_of_character(character: str) -> str:
    if character == _CLOCK_MARK or "\u4e00" <= character <= "\u9fff":
        return "single"
    if character.isdecimal():
        return "digit"
    return "letter" if unicodedata.category(character)[0] in "LM" else "gap"


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))
